//! The one small form that every language is lowered to.
//!
//! Wrappers that do not change a value are dropped: parentheses, `await`, `as`, `satisfies`, `x!`,
//! `&x`, `*x`, `unsafe {}`, `async {}`. Types are expressions: `Vec<T>`, `Foo<T>` and `list[T]` are
//! all [`ExprKind::Index`]; `&T`, `dyn T` and `impl T` are `T`; `[T]` and `T[]` are `Vec<T>` and
//! `Array<T>`; lifetimes are left out. Whatever has no shape here is [`ExprKind::Other`].

use smol_str::SmolStr;

use crate::base::{FileId, Language, Span};

pub(crate) type Name = SmolStr;

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Module {
    pub file: FileId,
    pub language: Language,
    /// Rust items under `#[cfg(test)]` or `#[test]` are left out.
    pub body: Vec<Stmt>,
    /// What the language's query found, in source order.
    pub sites: Vec<Site>,
    /// Where each member that is read or called with `?.` ends, in order.
    pub optional_links: Vec<u32>,
    /// Where the grammar rejected the text.
    pub errors: Vec<Span>,
}

/// A place that may define or publish a tool. The evaluator decides whether it does.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Site {
    pub kind: SiteKind,
    pub span: Span,
    /// The token that the query knew it by, such as `registerTool`.
    pub word: Span,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum SiteKind {
    /// A server object is made: `FastMCP(..)`, `new McpServer(..)`, `impl ServerHandler`.
    Server,
    /// A call, decorator or attribute that registers a tool or a list handler.
    Registration,
    /// The word `tool` at the start of a group of a macro's tokens.
    Unexpanded,
    /// `Tool(..)`, `Tool::new(..)`, `Tool { .. }`, or the key `inputSchema` in a literal.
    Definition,
    /// The text `"tools/list"` or `"tools/call"`.
    Method,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Ident {
    pub name: Name,
    pub span: Span,
}

/// A Python docstring as `__doc__` holds it; `///` lines without the marker and its one space,
/// joined by newlines; or the text of a `/** */` comment without its frame.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Doc {
    pub text: String,
    pub span: Span,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Stmt {
    pub kind: StmtKind,
    pub span: Span,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum StmtKind {
    Expr(Expr),
    /// `let`, `const`, `var`, `static`, a type alias, and a Python assignment to a name or to a
    /// tuple of names. Several declarators give several statements.
    Let(Box<Let>),
    Function(Box<Function>),
    Class(Box<Class>),
    Impl(Box<Impl>),
    Import(Vec<Import>),
    /// TypeScript only. `export const a = 1` is the declaration, then an `Export`.
    Export(Vec<Export>),
    /// A Rust `mod` or a TypeScript `namespace`.
    Module(Box<Submodule>),
    /// Python `global` and `nonlocal`.
    Global(Vec<Name>),
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Let {
    pub pattern: Pattern,
    pub ty: Option<Expr>,
    pub value: Option<Expr>,
    /// Rust `let .. else`.
    pub otherwise: Option<Block>,
    pub kind: LetKind,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum LetKind {
    /// TypeScript `let` and `var`, Rust `let mut`, and every Python assignment.
    Variable,
    /// TypeScript `const`, Rust `let`.
    Constant,
    /// Rust `const`, which is visible before its line.
    Item,
    /// Rust `static` (also inside `lazy_static!`): an item that may change behind a lock, and outlasts its function.
    Static,
    /// Python `with a as b`, which binds what entering `a` gives.
    Entered,
    /// `type A = B`; the value is the type.
    TypeAlias,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Import {
    /// Python `a.b` or `..a`; a TypeScript specifier; a whole Rust path, `crate::a::B`.
    pub module: Name,
    pub item: Imported,
    /// The name that it binds. Python's `import a.b` binds `a`; see [`Imported::Package`].
    pub local: Option<Ident>,
    /// Marked `type`, and so gone when the code runs.
    pub is_type_only: bool,
    pub span: Span,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Imported {
    /// What `module` names: `import a.b as c`, `import * as c`, `import "x"`, every plain `use`.
    Module,
    /// Python `import a.b`: loads `a.b` and binds `a`.
    Package,
    /// `from a import b`, `import { b }`; a default import is the name `default`.
    Name(Name),
    /// `from a import *`, `use a::*` (where `module` is `a`).
    Glob,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Export {
    /// `export { local as name }`. `export default <expr>` first binds the local `default`.
    Local { name: Name, local: Name },
    /// `export { a as name } from`, `export * as name from`, `export * from`: `local` is `name`.
    From(Import),
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Submodule {
    pub name: Ident,
    /// `None` for `mod a;`.
    pub body: Option<Vec<Stmt>>,
    /// From `#[path = ".."]`.
    pub path: Option<Name>,
}

/// Also a lambda, closure or method. A `macro_rules!` whose first rule only takes a list of
/// `$name:kind` and expands to an expression is a function named `name!` with parameters `$name`.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Function {
    pub name: Option<Ident>,
    /// Python's and Rust's `self` is the first parameter.
    pub params: Vec<Param>,
    /// Rust and TypeScript type parameters.
    pub generics: Vec<Name>,
    pub returns: Option<Expr>,
    /// Without the docstring. An expression body is the tail. `None` for a bare signature.
    pub body: Option<Block>,
    /// Outermost first. A Rust attribute is a name, a path or a call: `#[a(b = 1, c(d))]` has a
    /// named argument `b` and a positional call `c(d)`; `cfg_attr(_, x)` is `x`.
    pub decorators: Vec<Expr>,
    pub doc: Option<Doc>,
    pub kind: FunctionKind,
    pub is_async: bool,
    /// Includes the decorators.
    pub span: Span,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum FunctionKind {
    Plain,
    /// An arrow function, lambda or closure: it keeps the `this` around it.
    Closure,
    /// TypeScript `get x()`.
    Getter,
    /// TypeScript `static`.
    Static,
    /// TypeScript `static get x()`.
    StaticGetter,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Param {
    pub pattern: Pattern,
    pub ty: Option<Expr>,
    pub default: Option<Expr>,
    pub kind: ParamKind,
    pub decorators: Vec<Expr>,
    /// Whether a Rust doc comment stands before it.
    pub is_documented: bool,
    /// With its type and default.
    pub span: Span,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum ParamKind {
    Plain,
    /// After `*` or `*args`.
    KeywordOnly,
    /// `*args`, `...rest`.
    Rest,
    /// `**kwargs`.
    Keywords,
    /// TypeScript `constructor(private x)`, which also sets `this.x`.
    Property,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Class {
    /// An unnamed class expression has an empty name.
    pub name: Ident,
    pub kind: ClassKind,
    pub generics: Vec<Name>,
    /// Bases, `extends` and supertraits. Python's `total=False` is a named argument.
    pub bases: Vec<Arg>,
    /// Also enum members, trait constants and associated types. Tuple fields are named `0`, `1`.
    pub fields: Vec<Field>,
    /// A TypeScript constructor is named `constructor`.
    pub methods: Vec<Function>,
    /// Python classes inside this one.
    pub nested: Vec<Class>,
    pub decorators: Vec<Expr>,
    pub doc: Option<Doc>,
    pub span: Span,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum ClassKind {
    /// Every Python class; a TypeScript class; a Rust struct.
    Class,
    /// A TypeScript or Rust `enum`.
    Enum,
    /// A Rust trait or a TypeScript interface.
    Trait,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Field {
    pub name: Ident,
    pub ty: Option<Expr>,
    /// For an associated type, the type.
    pub value: Option<Expr>,
    /// TypeScript `static`; a Rust associated constant or type.
    pub is_static: bool,
    /// The fields of a Rust enum variant.
    pub payload: Vec<Field>,
    pub decorators: Vec<Expr>,
    /// In Python, a string on the line below.
    pub doc: Option<Doc>,
    pub span: Span,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Impl {
    pub target: Expr,
    pub of_trait: Option<Expr>,
    /// Each type parameter with its bounds, those of a `where` clause included.
    pub generics: Vec<(Name, Vec<Expr>)>,
    /// Associated constants and types.
    pub fields: Vec<Field>,
    pub methods: Vec<Function>,
    pub decorators: Vec<Expr>,
    pub span: Span,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Block {
    pub stmts: Vec<Stmt>,
    /// The value of the block: Rust's last expression, or a lambda's body.
    pub tail: Option<Box<Expr>>,
    pub span: Span,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Expr {
    pub kind: ExprKind,
    /// Without the wrappers that were dropped.
    pub span: Span,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum ExprKind {
    /// `None`, `null`, `()`. Rust's `None` is the name `None`.
    Null,
    Undefined,
    /// Python's `...`.
    Ellipsis,
    Bool(bool),
    Int(i64),
    Float(f64),
    /// With escapes decoded, line ends as `\n`, and adjacent Python literals joined.
    Str(Name),
    Regex {
        pattern: Name,
        flags: Name,
    },
    /// An f-string, a template literal, `format!` or `concat!`: the parts' texts, joined. A part
    /// with a format specification is wrapped in `Other`. A tagged template is a call of the tag
    /// with this as its only argument.
    Template(Vec<Expr>),
    /// Also `self`, `Self`, `this` and `super`.
    Name(Name),
    /// A Rust path of two or more segments, without type arguments. `<T as U>::X` is `T::X`.
    Path(Vec<Ident>),
    /// `a.b`, `a?.b`, `a.0`.
    Member(Box<Expr>, Ident),
    /// `a[b]`, and a generic type with its arguments. Python's `a[b, c]` has two.
    Index(Box<Expr>, Vec<Expr>),
    /// `a[b:c]`, `a[b..c]`.
    Slice {
        object: Box<Expr>,
        start: Option<Box<Expr>>,
        end: Option<Box<Expr>>,
    },
    /// Also `new`, `import(..)`, and a Rust macro, whose callee is named by its last segment and
    /// `!`. `json!(x)` is a call of `json!` whose one argument is an `Object`, a `List` or any
    /// expression. A macro that takes a format string, such as `println!` or `bail!`, has one
    /// `Template` in place of that string and its values. `vec![..]` is a `List`, and
    /// `matches!(a, p)` a `Test`.
    Call(Box<Call>),
    /// Items may be `Spread`.
    List(ListKind, Vec<Expr>),
    Object(Vec<Entry>),
    /// A Rust struct literal; `..base` is a spread, and comes first.
    Struct(Box<Expr>, Vec<Entry>),
    /// `*a` or `...a` in a list.
    Spread(Box<Expr>),
    Function(Box<Function>),
    Class(Box<Class>),
    Unary(UnaryOp, Box<Expr>),
    /// A chain `a < b < c` is `a < b and b < c`.
    Binary(BinaryOp, Box<Expr>, Box<Expr>),
    /// To a name, member or index; with an operator for `+=`, `??=` and `++`. Also Python's `:=`.
    Assign {
        target: Box<Expr>,
        op: Option<BinaryOp>,
        value: Box<Expr>,
        /// Rust's `*target = value`, which changes what the target points to.
        is_through: bool,
    },
    /// `del a[b]`, `delete a.b`.
    Delete(Box<Expr>),
    /// `if let`, `while let`, `matches!`, and a destructuring assignment.
    Test(Box<Expr>, Box<Pattern>),
    /// Also a conditional expression, whose blocks have only a tail. `elif` nests in `otherwise`.
    If {
        condition: Box<Expr>,
        then: Box<Block>,
        otherwise: Option<Box<Block>>,
    },
    /// Also `switch`: empty cases join the next as an `Or` pattern, `default` is the last arm, a
    /// closing `break` is dropped, and a case that falls through holds the next one's statements.
    Match(Box<Expr>, Vec<Arm>),
    /// TypeScript's `for (k in o)` iterates over a call of `Object.keys`.
    For {
        pattern: Box<Pattern>,
        iterable: Box<Expr>,
        body: Box<Block>,
    },
    /// Also `loop`. A three-part `for` and a `do` are a block of an initialiser and this.
    While {
        condition: Option<Box<Expr>>,
        body: Box<Block>,
    },
    Comprehension(Box<Comprehension>),
    Try(Box<Try>),
    /// Python's `with a as b` is a block that starts with `b = a`.
    Block(Box<Block>),
    Return(Option<Box<Expr>>),
    /// `yield from a` and `yield* a` yield a `Spread`.
    Yield(Option<Box<Expr>>),
    /// A bare `raise` has no value. `assert c, m` is `if not c: raise AssertionError(m)`.
    Throw(Option<Box<Expr>>),
    /// Rust's `?`.
    Propagate(Box<Expr>),
    Break,
    Continue,
    /// Anything else, a syntax error included. Its value is unknown; its parts are still read.
    Other(Vec<Expr>),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum ListKind {
    List,
    Tuple,
    Set,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Call {
    pub callee: Expr,
    pub args: Vec<Arg>,
    /// From anywhere in the callee: `f::<T>()`, `Vec::<T>::new()`, `f<T>()`.
    pub type_args: Vec<Expr>,
    pub is_new: bool,
    pub is_awaited: bool,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Arg {
    pub kind: ArgKind,
    pub value: Expr,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum ArgKind {
    Positional,
    /// `&mut variable`, which the callee may change.
    Lent,
    /// `name=value`; in Rust attributes and macros also `"name" = value`.
    Named(Ident),
    /// `*a`, `...a`.
    Spread,
    /// `**a`.
    Keywords,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Entry {
    /// A plain key is a `Str`. Shorthands and methods are pairs too.
    Pair(Expr, Expr),
    Spread(Expr),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum UnaryOp {
    Not,
    Negate,
    TypeOf,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum BinaryOp {
    Add,
    Subtract,
    Multiply,
    Divide,
    FloorDivide,
    Remainder,
    Power,
    ShiftLeft,
    /// `|`, in a type too.
    Union,
    /// `==`, `===`, `is`.
    Equal,
    NotEqual,
    Less,
    LessOrEqual,
    Greater,
    GreaterOrEqual,
    In,
    NotIn,
    InstanceOf,
    And,
    Or,
    /// `??`.
    Coalesce,
    /// Rust's `a..b` and `a..=b`, with both ends.
    Range,
    RangeInclusive,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Arm {
    pub pattern: Pattern,
    pub guard: Option<Expr>,
    pub body: Block,
    pub span: Span,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Comprehension {
    /// Set in a dictionary comprehension.
    pub key: Option<Expr>,
    pub element: Expr,
    pub clauses: Vec<Clause>,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Clause {
    For(Pattern, Expr),
    If(Expr),
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Try {
    pub body: Block,
    pub catches: Vec<Catch>,
    /// Python's `else`.
    pub otherwise: Option<Block>,
    pub finally: Option<Block>,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Catch {
    /// Empty when it catches everything.
    pub types: Vec<Expr>,
    pub binding: Option<Ident>,
    pub body: Block,
    pub span: Span,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Pattern {
    pub kind: PatternKind,
    pub span: Span,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum PatternKind {
    /// `_`, `default`, a hole.
    Wildcard,
    Bind(Name),
    /// A literal, a path, a `case` label, or a Rust name that starts with a capital.
    Value(Expr),
    Sequence(Vec<Pattern>),
    /// `{ a, b: c }`, `S { a, .. }`, `case {"a": b}`; `rest` binds what is left.
    Record {
        ty: Option<Expr>,
        fields: Vec<(Ident, Pattern)>,
        rest: Option<Ident>,
    },
    /// `Some(x)`, `Parameters(args)`, `case Point(x)`.
    Variant(Expr, Vec<Pattern>),
    Or(Vec<Pattern>),
    /// `*rest`, `...rest`, `..` in a sequence.
    Rest(Option<Name>),
    /// `{ a = 1 }`.
    Default(Box<Pattern>, Expr),
    /// `name @ pattern`, `pattern as name`.
    Alias(Name, Box<Pattern>),
    /// A pattern that may or may not match, such as a range.
    Other,
}
