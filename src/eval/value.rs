//! What an expression evaluates to.

use smallvec::SmallVec;

use super::{Arguments, Class, Closure, Context, Evaluator, List, MAX_TEXT_BYTES, Module, Object, Scope, last_name};
use crate::base::Span;
use crate::syntax::ir::{self, BinaryOp, UnaryOp};

/// More alternatives than this are not told apart.
const MAX_ALTERNATIVES: usize = 96;
/// How far back a chain is followed. Each call on it asks again, so a loop that lengthens one would be quadratic.
const MAX_CHAIN_LINKS: usize = 1_000;

#[derive(Clone, Copy)]
pub(crate) struct Value<'a> {
    pub kind: Kind<'a>,
    /// The expression that made it.
    pub span: Span,
    /// False when nothing that it is made from is, or can become, a tool's argument.
    pub may_hold_input: bool,
}

/// Rust's `Some(x)`, `Ok(x)`, `Box::new(x)` and their like are just `x`; `None` is `Null`.
#[derive(Clone, Copy)]
pub(crate) enum Kind<'a> {
    Null,
    Undefined,
    /// No value, because the author left out a key or an argument.
    Missing(&'a Gap<'a>),
    Ellipsis,
    Bool(bool),
    Int(i64),
    Float(f64),
    Str(&'a str),
    /// The pattern and the flags.
    Regex(&'a (&'a str, &'a str)),
    List(&'a List<'a>),
    Object(&'a Object<'a>),
    Function(&'a Closure<'a>),
    Class(&'a Class<'a>),
    Module(&'a Module<'a>),
    Variant(&'a Variant<'a>),
    /// One of these, depending on a branch that could not be decided. None of them is an `Either`.
    Either(&'a [Alternative<'a>]),
    Term(&'a Term<'a>),
}

/// The place where a key or an argument could be added.
pub(crate) struct Gap<'a> {
    pub container: Span,
    pub key: &'a str,
    pub kind: GapKind,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum GapKind {
    Property,
    Keyword,
    Argument(usize),
}

/// A member of a Python or Rust enum, or Rust's `Err`, which has no class.
pub(crate) struct Variant<'a> {
    pub class: Option<&'a Class<'a>>,
    pub name: &'a str,
    /// A Python member's value, the error, or an object of a Rust variant's fields.
    pub payload: Option<Value<'a>>,
}

#[derive(Clone, Copy)]
pub(crate) struct Alternative<'a> {
    pub value: Value<'a>,
    /// Where evaluation stood when it gave this value.
    pub when: &'a Context<'a>,
}

/// A value that is not known, and how it was made. Terms share their parts, so a walk over one
/// needs a bound.
pub(crate) enum Term<'a> {
    Unknown,
    External(External<'a>),
    /// A tool's argument, by dotted path; the empty path is all of them. Attributes of its value
    /// extend the path too: `query.length`.
    Input(&'a str),
    /// A parameter of a function that was run without a caller.
    Parameter,
    /// A variable or field that any earlier tool call may have changed.
    Shared(&'a str),
    /// Whether code runs that evaluation has no proof of reaching. No argument of a call decides it.
    Guess,
    /// What a `catch` caught.
    Caught,
    /// The error of a Rust result.
    ErrorOf(Value<'a>),
    Member(Value<'a>, &'a str),
    /// Also a generic type with its arguments.
    Index(Value<'a>, &'a [Value<'a>]),
    Slice {
        object: Value<'a>,
        start: Option<&'a Value<'a>>,
        end: Option<&'a Value<'a>>,
    },
    /// Some item of a collection.
    Element(Value<'a>),
    Call(CallTerm<'a>),
    Unary(UnaryOp, Value<'a>),
    /// Membership is always `In`, however it was spelt, with the collection on the right.
    Binary(BinaryOp, Value<'a>, Value<'a>),
    /// The texts of these, joined.
    Text(&'a [Value<'a>]),
    /// Whether the value fits a pattern that is not a list of constants.
    Matches(Value<'a>, &'a ir::Pattern),
    /// A value whose declared type is known.
    Typed {
        value: Value<'a>,
        ty: Value<'a>,
    },
    /// Made from these in some other way.
    Derived(&'a [Value<'a>]),
}

/// Something from outside the project, or a global that nothing in the project defines.
#[derive(Clone, Copy, Debug)]
pub(crate) struct External<'a> {
    /// `requests`, `@octokit/rest`, `fs` (never `node:fs`), `std`; empty for a global.
    pub package: &'a str,
    /// The module and its members, joined by dots in every language: `os.path.join`,
    /// `fs/promises.readFile`, `std.fs.write`, `console.log`, `println!`.
    pub path: &'a str,
}

#[derive(Clone, Copy)]
pub(crate) struct CallTerm<'a> {
    pub callee: Value<'a>,
    pub args: Arguments<'a>,
    /// Behind a second reference, since they are rare and this is the largest kind of term.
    pub type_args: &'a &'a [Value<'a>],
    pub is_awaited: bool,
    /// Whether its result is dropped.
    pub is_statement: bool,
    /// Whether this applies a decorator to its one argument.
    pub is_decorator: bool,
    /// The callee as it is written; for a method, its receiver.
    pub target: Option<&'a ir::Expr>,
    /// The scope that the call is written in.
    pub scope: &'a Scope<'a>,
    pub span: Span,
}

impl<'a> Term<'a> {
    /// Visits the values that it was made from, without a declared type. The main one comes last.
    pub(crate) fn each_part(&self, mut visit: impl FnMut(Value<'a>)) {
        match self {
            Term::ErrorOf(inner)
            | Term::Member(inner, _)
            | Term::Element(inner)
            | Term::Unary(_, inner)
            | Term::Matches(inner, _)
            | Term::Typed { value: inner, .. } => visit(*inner),
            Term::Index(inner, keys) => keys.iter().chain([inner]).copied().for_each(visit),
            Term::Slice { object, start, end } => {
                start.iter().chain(end).copied().chain([object]).copied().for_each(visit)
            }
            Term::Call(call) => call.args.values().chain([call.callee]).for_each(visit),
            Term::Binary(_, left, right) => [*right, *left].into_iter().for_each(visit),
            Term::Text(inner) | Term::Derived(inner) => inner.iter().rev().copied().for_each(visit),
            Term::Unknown
            | Term::External(_)
            | Term::Input(_)
            | Term::Parameter
            | Term::Shared(_)
            | Term::Guess
            | Term::Caught => {}
        }
    }
}

impl<'a> External<'a> {
    pub(crate) fn last(self) -> &'a str {
        // Asked for each call, and several times as quick as `rsplit_once`.
        &self.path[self.path.bytes().rposition(|byte| byte == b'.').map_or(0, |dot| dot + 1)..]
    }

    /// Whether the path is `tail`, or ends in `.tail`.
    pub(crate) fn ends_with(self, tail: &str) -> bool {
        self.path.strip_suffix(tail).is_some_and(|head| head.is_empty() || head.ends_with('.'))
    }
}

impl<'a> CallTerm<'a> {
    /// The receiver and name, for a method of anything but an [`External`].
    pub(crate) fn method(&self) -> Option<(Value<'a>, &'a str)> {
        match self.callee.term()? {
            Term::Member(receiver, name) => Some((*receiver, name)),
            _ => None,
        }
    }

    /// What the code calls a method's receiver.
    pub(crate) fn subject(&self) -> &'a str {
        self.target.map_or("", last_name)
    }

    /// The last part of the callee's name.
    pub(crate) fn name(&self) -> Option<&'a str> {
        self.callee.external().map(External::last).or_else(|| Some(self.method()?.1))
    }
}

impl<'a> Value<'a> {
    pub(crate) fn new(kind: Kind<'a>, span: Span) -> Self {
        let may_hold_input = match kind {
            Kind::List(list) => !list.is_shared(),
            Kind::Object(object) => !object.is_shared() || object.is_request(),
            Kind::Variant(_) | Kind::Either(_) | Kind::Term(_) => true,
            _ => false,
        };
        Self { kind, span, may_hold_input }
    }

    pub(crate) fn unknown(span: Span) -> Self {
        Self { kind: Kind::Term(&Term::Unknown), span, may_hold_input: false }
    }

    pub(crate) fn null(span: Span) -> Self {
        Self::new(Kind::Null, span)
    }

    pub(crate) fn undefined(span: Span) -> Self {
        Self::new(Kind::Undefined, span)
    }

    pub(crate) fn bool(value: bool, span: Span) -> Self {
        Self::new(Kind::Bool(value), span)
    }

    pub(crate) fn int(value: usize, span: Span) -> Self {
        Self::new(Kind::Int(value as i64), span)
    }

    pub(crate) fn str(text: &'a str, span: Span) -> Self {
        Self::new(Kind::Str(text), span)
    }

    pub(crate) fn at(self, span: Span) -> Self {
        Self { span, ..self }
    }

    pub(crate) fn is_nullish(self) -> bool {
        matches!(self.kind, Kind::Null | Kind::Undefined | Kind::Missing(_))
    }

    /// Whether it is a term, or depends on an undecided branch.
    pub(crate) fn is_unknown(self) -> bool {
        matches!(self.kind, Kind::Term(_) | Kind::Either(_))
    }

    /// A Python enum member gives way to its value.
    pub(crate) fn plain(self) -> Self {
        match self.kind {
            Kind::Variant(Variant { class: Some(class), payload: Some(value), .. }) if class.is_python_enum() => *value,
            _ => self,
        }
    }

    pub(crate) fn as_str(self) -> Option<&'a str> {
        match self.plain().kind {
            Kind::Str(text) => Some(text),
            _ => None,
        }
    }

    /// Whether it is a text that could be a description.
    pub(super) fn is_sentence(self) -> bool {
        matches!(self.kind, Kind::Str(text) if text.contains(' '))
    }

    pub(crate) fn as_bool(self) -> Option<bool> {
        match self.kind {
            Kind::Bool(value) => Some(value),
            _ => None,
        }
    }

    pub(crate) fn as_int(self) -> Option<i64> {
        match self.plain().kind {
            Kind::Int(value) => Some(value),
            _ => None,
        }
    }

    pub(crate) fn as_f64(self) -> Option<f64> {
        match self.plain().kind {
            Kind::Int(value) => Some(value as f64),
            Kind::Float(value) => Some(value),
            _ => None,
        }
    }

    pub(crate) fn list(self) -> Option<&'a List<'a>> {
        match self.kind {
            Kind::List(list) => Some(list),
            _ => None,
        }
    }

    pub(crate) fn object(self) -> Option<&'a Object<'a>> {
        match self.kind {
            Kind::Object(object) => Some(object),
            _ => None,
        }
    }

    pub(crate) fn function(self) -> Option<&'a Closure<'a>> {
        match self.kind {
            Kind::Function(closure) => Some(closure),
            _ => None,
        }
    }

    pub(crate) fn class(self) -> Option<&'a Class<'a>> {
        match self.kind {
            Kind::Class(class) => Some(class),
            _ => None,
        }
    }

    pub(crate) fn term(self) -> Option<&'a Term<'a>> {
        match self.kind {
            Kind::Term(term) => Some(term),
            _ => None,
        }
    }

    pub(crate) fn external(self) -> Option<External<'a>> {
        match self.term()? {
            Term::External(external) => Some(*external),
            _ => None,
        }
    }

    /// Without what is known of its type.
    pub(crate) fn untyped(self) -> Self {
        match self.term() {
            Some(Term::Typed { value, .. }) => *value,
            _ => self,
        }
    }

    pub(crate) fn call(self) -> Option<&'a CallTerm<'a>> {
        match self.untyped().term()? {
            Term::Call(call) => Some(call),
            _ => None,
        }
    }

    /// The path, if this is a tool's argument itself.
    pub(crate) fn input(self) -> Option<&'a str> {
        match self.untyped().term()? {
            Term::Input(path) => Some(path),
            _ => None,
        }
    }

    /// The error inside a Rust `Err`.
    pub(crate) fn error(self) -> Option<Value<'a>> {
        match self.kind {
            Kind::Variant(Variant { class: None, payload, .. }) => *payload,
            _ => None,
        }
    }

    /// Each value that this may be.
    pub(crate) fn alternatives(self) -> impl Iterator<Item = Value<'a>> + Clone {
        let (many, one) = match self.kind {
            Kind::Either(alternatives) => (alternatives, None),
            _ => (&[][..], Some(self)),
        };
        many.iter().map(|alternative| alternative.value).chain(one)
    }

    /// This value, and each that it is a member, an item or the result of a method of, nearest first.
    pub(crate) fn sources(self) -> impl Iterator<Item = Self> {
        std::iter::successors(Some(self), |value| match value.untyped().term()? {
            Term::Call(call) => Some(call.callee),
            Term::Member(inner, _) | Term::Index(inner, _) | Term::Element(inner) => Some(*inner),
            _ => None,
        })
    }

    /// The library item that a chain of calls, members and declared types starts from.
    pub(crate) fn origin(self) -> Option<External<'a>> {
        let mut value = self;
        for _ in 0..MAX_CHAIN_LINKS {
            value = match value.kind {
                Kind::Object(object) => return object.library,
                Kind::Term(Term::External(external)) => return Some(*external),
                Kind::Term(Term::Member(inner, _) | Term::Index(inner, _) | Term::Element(inner)) => *inner,
                Kind::Term(Term::Call(call)) => call.callee,
                Kind::Term(Term::Typed { value, ty }) => match ty.origin() {
                    Some(external) if !matches!(external.package, "" | "typing") => return Some(external),
                    _ => *value,
                },
                _ => return None,
            };
        }
        None
    }

    /// Whether the two are equal constants, or the very same thing.
    pub(crate) fn is(self, other: Value<'a>) -> bool {
        use std::ptr::eq;
        match (self.kind, other.kind) {
            (Kind::Bool(a), Kind::Bool(b)) => a == b,
            (Kind::Int(a), Kind::Int(b)) => a == b,
            (Kind::Float(a), Kind::Float(b)) => a == b,
            (Kind::Str(a), Kind::Str(b)) => a == b,
            (Kind::List(a), Kind::List(b)) => eq(a, b),
            (Kind::Object(a), Kind::Object(b)) => eq(a, b),
            (Kind::Function(a), Kind::Function(b)) => eq(a, b),
            (Kind::Class(a), Kind::Class(b)) => eq(a, b),
            (Kind::Module(a), Kind::Module(b)) => eq(a, b),
            (Kind::Variant(a), Kind::Variant(b)) => eq(a, b),
            (Kind::Either(a), Kind::Either(b)) => eq(a, b),
            (Kind::Term(Term::External(a)), Kind::Term(Term::External(b))) => a.path == b.path,
            (Kind::Term(a), Kind::Term(b)) => eq(a, b) && self.span == other.span,
            _ => self.is_nullish() && other.is_nullish(),
        }
    }
}

impl<'a> Evaluator<'a> {
    pub(crate) fn term(&self, term: Term<'a>, span: Span) -> Value<'a> {
        let mut may_hold_input = matches!(term, Term::Input(_));
        term.each_part(|part| may_hold_input |= part.may_hold_input);
        // A summary is given no argument of a tool.
        may_hold_input &= self.summaries.level() == 0;
        Value { kind: Kind::Term(self.alloc(term)), span, may_hold_input }
    }

    pub(crate) fn derived(&self, parts: &[Value<'a>], span: Span) -> Value<'a> {
        self.term(Term::Derived(self.alloc_slice(parts)), span)
    }

    pub(crate) fn string(&self, text: &str, span: Span) -> Value<'a> {
        if text.len() > MAX_TEXT_BYTES {
            return self.oversized(span);
        }
        if self.heap_is_full() {
            return Value::unknown(span);
        }
        Value::str(self.alloc_str(text), span)
    }

    pub(crate) fn external(&self, package: &'a str, path: &'a str, span: Span) -> Value<'a> {
        self.interned_external(package, path, "", span)
    }

    /// The `member` of what `path` names, or that itself. A few are named over and over, so each is made once.
    pub(super) fn interned_external(&self, package: &'a str, path: &'a str, member: &'a str, span: Span) -> Value<'a> {
        // Comparing two empty texts is slow, since the C library then loads from an unmapped address.
        let key = [package, path, member].map(|part| Some(part).filter(|part| !part.is_empty()));
        let term = *self.externals.borrow_mut().entry(key).or_insert_with(|| {
            let path = if member.is_empty() { path } else { self.alloc_str(&[path, ".", member].concat()) };
            self.alloc(Term::External(External { package, path }))
        });
        Value { kind: Kind::Term(term), span, may_hold_input: false }
    }

    pub(super) fn error_variant(&self, error: Value<'a>, span: Span) -> Value<'a> {
        Value::new(Kind::Variant(self.alloc(Variant { class: None, name: "Err", payload: Some(error) })), span)
    }

    pub(crate) fn gap(&self, container: Span, key: &'a str, kind: GapKind) -> Value<'a> {
        Value::new(Kind::Missing(self.alloc(Gap { container, key, kind })), container)
    }

    /// One of `values`.
    pub(crate) fn any_of(&self, values: &[Value<'a>], span: Span) -> Value<'a> {
        let alternatives: Vec<_> = values.iter().map(|&value| Alternative { value, when: self.context }).collect();
        self.either(&alternatives, span)
    }

    pub(super) fn either(&self, alternatives: &[Alternative<'a>], span: Span) -> Value<'a> {
        if let [only] = alternatives {
            return only.value;
        }
        let mut flat = SmallVec::<[Alternative<'a>; 8]>::new();
        for alternative in alternatives {
            let inner = match &alternative.value.kind {
                Kind::Either(inner) => *inner,
                _ => std::slice::from_ref(alternative),
            };
            // Those of one `Either` differ already.
            let earlier = flat.len();
            for new in inner {
                // A handler's equal results are still separate places to report.
                let same = |old: &Alternative<'a>| {
                    (!self.in_handler || old.value.span == new.value.span) && old.value.is(new.value)
                };
                if !flat[..earlier].iter().any(same) {
                    flat.push(*new);
                }
            }
            if flat.len() > MAX_ALTERNATIVES {
                tracing::debug!(at = %self.location(span), "too many alternatives; left unknown");
                let values: Vec<_> = alternatives.iter().map(|alternative| alternative.value).collect();
                return self.derived(&values, span);
            }
        }
        match flat[..] {
            [] => Value::unknown(span),
            [only] => only.value,
            // Each branch around an assignment merges it again with what it has already.
            _ if let Some(whole) = alternatives.iter().find(|it| it.value.alternatives().count() == flat.len()) => {
                whole.value.at(span)
            }
            _ => {
                let may_hold_input = flat.iter().any(|alternative| alternative.value.may_hold_input);
                Value { kind: Kind::Either(self.alloc_slice(&flat)), span, may_hold_input }
            }
        }
    }

    /// The alternatives that a member access or a call can be meant for: not the nulls and errors
    /// that a guard has ruled out, nor a lazily set variable's earlier state.
    pub(super) fn usable(&self, alternatives: &[Alternative<'a>]) -> Vec<Alternative<'a>> {
        let mut usable: Vec<_> = alternatives
            .iter()
            .filter(|alternative| !alternative.value.is_nullish() && alternative.value.error().is_none())
            .copied()
            .collect();
        let is_stale = |alternative: &Alternative<'a>| {
            matches!(alternative.value.untyped().term(), Some(Term::Shared(_)))
                || matches!(alternative.value.term(), Some(Term::Index(cache, _)) if cache.object().is_some())
        };
        // In `TABLE.get(key, [])` it is the default that stands in.
        let is_default = |value: Value<'a>| {
            self.is_in_doubt() && self.is_empty(value) == Some(true) && self.class_of(value).is_none()
        };
        if !usable.iter().all(|it| is_stale(it) || is_default(it.value)) {
            usable.retain(|alternative| !is_stale(alternative));
        }
        self.thin_out(&mut usable, |alternative| Some(alternative.value));
        usable
    }
}
