//! What differs between languages. The rest of the evaluator reads a [`Semantics`], and never asks
//! which language it is running.

mod python;
mod rust;
mod typescript;

pub(crate) use self::python::python_title;
pub(super) use self::rust::ItemIndex;
use super::builtins::Builtin;
use super::{CallTerm, Class, Evaluator, Exit, External, Flavor, Kind, Module, Object, Scope, Value};
use crate::base::{Language, Span};
use crate::syntax::ir::{self, ExprKind};

/// One language's answer to each question on which languages differ. There are no defaults, so a new
/// language has to answer them all.
pub(super) struct Semantics {
    // Names and scopes.
    /// Whether a block, a loop or a `catch` has variables of its own.
    pub has_block_scope: bool,
    /// Whether `x = 1` makes a local variable, rather than changing the nearest `x`.
    pub assignment_declares: bool,
    /// Whether a condition declares names for its block, as in `if let Some(x) = y && x > 0`.
    pub conditions_bind_names: bool,
    /// Whether `let x;` gives `x` the value `undefined`.
    pub unset_variable_is_undefined: bool,
    /// Whether a type and a value may share a name, as in `type Args = Infer<typeof Args>`.
    pub types_have_own_namespace: bool,
    /// Which declarations can be used above their line.
    pub hoisting: Hoisting,
    /// The value of a name that the language itself defines, such as `__file__`.
    pub global: ModuleLookup,

    // Modules.
    /// Whether a module offers only what it exports. If not, it offers every top-level name.
    pub has_export_table: bool,
    /// Whether a library's `default` member is the library itself.
    pub has_default_export: bool,
    /// Whether a module written inside another sees its names without importing them.
    pub inline_modules_see_outer_names: bool,
    /// Whether reading a text file turns `\r\n` into `\n`.
    pub translates_newlines: bool,
    /// What an import binds.
    pub import: Import,
    /// The package and path that the specifier of a library stands for.
    pub library: for<'a> fn(&'a str) -> External<'a>,
    /// The specifier of the library that a project's own copy stands for.
    pub vendored: fn(&str) -> Option<&str>,
    /// What a module of the project offers under a name.
    pub module_member: ModuleLookup,

    // Control flow.
    /// Whether some arm of a `match` is always taken.
    pub match_is_exhaustive: bool,
    /// Whether `break` ends a `switch`, rather than the loop around it.
    pub break_leaves_match: bool,
    /// A loop then gives whether it ran to its end, and its `else` is lowered as a test of that.
    pub loops_have_else: bool,

    // Calls.
    /// Whether a method takes its receiver as a declared parameter, `self`.
    pub receiver_is_first_parameter: bool,
    /// The variable in which a method keeps its receiver for `super` to find.
    pub receiver_variable: Option<&'static str>,
    /// Whether an expression stands for the base class's part of the receiver.
    pub is_super: fn(&ir::Expr) -> bool,
    /// Whether an argument that was left out would be added by name, rather than by position.
    pub has_keyword_arguments: bool,
    /// Whether a parameter's default is made once, beside the function, rather than in each call.
    pub defaults_belong_to_definition: bool,
    /// Whether passing an absent value gives a parameter its default.
    pub undefined_takes_default: bool,
    /// Whether the `T` of `f::<T>()` can change what the call does.
    pub type_arguments_are_values: bool,
    /// Whether a decorator is called with what it decorates.
    pub applies_decorators: bool,
    /// Whether null stands for a function that gives its argument back, as in `filter(None, items)`.
    pub null_callee_is_identity: bool,
    /// Whether a method may be called on null, as in `client?.close()`.
    pub has_optional_chaining: bool,

    // Classes.
    /// Makes the value of an enum, where that is not a class.
    pub define_enum: Option<DefineEnum>,
    /// Declares the names that the body of a class sees.
    pub open_class: for<'a> fn(&mut Evaluator<'a>, &'a Class<'a>),
    /// Runs what defining a class runs.
    pub run_class_body: for<'a> fn(&mut Evaluator<'a>, &'a Class<'a>),
    /// A method or constant of a class itself, without those of its bases.
    pub class_member: ClassLookup,
    /// Fills a new instance from the arguments of the call that makes it.
    pub initialise: Initialise,
    /// Whether `value.name` finds a method. If not, only `value.name()` does, and never finds a field.
    pub methods_are_members: bool,
    /// Whether code may assign to a member of a class.
    pub class_members_are_assignable: bool,
    /// Whether a field's value belongs to the class even without `static`.
    pub fields_are_class_members: bool,
    /// Whether a field exists only once an instance's initialiser or constructor has set it.
    pub instances_initialise_fields: bool,
    /// Whether an enum's member has a `name` and a `value`.
    pub variants_have_values: bool,
    /// Whether a class without fields is its own only value, as after `struct Server;`.
    pub fieldless_class_is_instance: bool,
    /// Whether a pattern that names a class only takes it apart, since the compiler has checked the type.
    pub class_patterns_always_fit: bool,
    /// Whether a class gives its name as `name`.
    pub classes_have_name_member: bool,
    /// Parses a type that is written as a string, where one may be.
    pub parse_quoted_type: Option<ParseType>,

    // Values and operators.
    /// What `{"key": value}` makes.
    pub literal_flavor: Flavor,
    /// Whether an empty list or map is false.
    pub empty_collection_is_false: bool,
    /// Whether a member that a class does not declare reads as `undefined`.
    pub absent_member_is_undefined: bool,
    /// Whether a collection gives its size as `length` or `size`.
    pub has_length_member: bool,
    /// Whether `value["name"]` is `value.name`, whatever the value.
    pub index_reads_members: bool,
    /// Whether `instance[key]` may run a method, so that an absent key proves nothing.
    pub instances_overload_index: bool,
    /// Whether a loop over a map meets its keys, rather than pairs.
    pub maps_iterate_keys: bool,
    /// Whether two lists with equal items are equal.
    pub lists_compare_by_items: bool,
    /// Whether `a | b` merges two maps.
    pub union_merges_maps: bool,
    /// Whether the items of a set are taken to come in the order they were added.
    pub sets_keep_order: bool,
    /// Whether a sort without a comparator goes by the items' texts.
    pub sorts_as_text: bool,
    /// Whether `..Default::default()` leaves the other fields absent.
    pub spread_of_default_adds_nothing: bool,
    /// What `/` makes of two integers.
    pub division: Division,
    /// The text of a float, a boolean or null.
    pub print_scalar: fn(Value<'_>) -> Option<String>,
    /// How a list is turned into text, where it can be.
    pub list_style: Option<ListStyle>,

    // The standard library, where it differs from what `builtins` shares.
    /// Whether `map` and `filter` work on a list itself, and not only on its iterator.
    pub lists_take_callbacks: bool,
    /// Whether `map` and its like pass an item's position after the item.
    pub callbacks_take_index: bool,
    /// Whether `append` adds the items of its argument, rather than the argument.
    pub append_takes_list: bool,
    /// Whether `text.push_str(more)` changes `text`.
    pub text_grows_in_place: bool,
    /// Whether joining is written `separator.join(items)`.
    pub separator_joins: bool,
    /// Whether the second argument of `split` is the greatest number of cuts.
    pub split_limit_counts_cuts: bool,
    /// Whether `replace` with a plain text replaces only its first occurrence.
    pub replace_stops_at_first: bool,
    /// A call of a function.
    pub function: FunctionCall,
    /// A call of a method, on a receiver of any kind.
    pub method: MethodCall,
    /// Whether a method belongs to an option, a result or a promise, and so takes the alternatives of its receiver as
    /// one value.
    pub is_wrapper_method: fn(&str) -> bool,
}

type ModuleLookup = for<'a> fn(&mut Evaluator<'a>, &'a Module<'a>, &'a str, Span) -> Option<Value<'a>>;
type DefineEnum = for<'a> fn(&mut Evaluator<'a>, &'a ir::Class, &'a Scope<'a>) -> Value<'a>;
type Import = for<'a> fn(&mut Evaluator<'a>, &'a ir::Import, &'a Scope<'a>) -> Option<Value<'a>>;
type ClassLookup = for<'a> fn(&mut Evaluator<'a>, &'a Class<'a>, &'a str) -> Option<Value<'a>>;
type Initialise = for<'a> fn(&mut Evaluator<'a>, &'a Class<'a>, &'a Object<'a>, &CallTerm<'a>) -> Result<(), Exit>;
type FunctionCall = for<'a> fn(&mut Evaluator<'a>, External<'a>, &CallTerm<'a>) -> Builtin<'a>;
type MethodCall = for<'a> fn(&mut Evaluator<'a>, Value<'a>, &str, &CallTerm<'a>) -> Builtin<'a>;
type ParseType = fn(&str, Span) -> Option<ir::Expr>;

impl Semantics {
    pub(super) fn of(language: Language) -> &'static Self {
        match language {
            Language::Python => &python::SEMANTICS,
            Language::TypeScript => &typescript::SEMANTICS,
            Language::Rust => &rust::SEMANTICS,
        }
    }
}

/// In every language, a module's own declarations are also visible early, for the sake of import cycles.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Hoisting {
    Nothing,
    /// A function exists from the start of its block.
    Functions,
    /// So does everything but a local variable: types, constants, imports and modules.
    Items,
}

#[derive(Clone, Copy)]
pub(super) enum Division {
    /// `4 / 2` is `2.0`.
    Float,
    /// `4 / 2` is `2`, and `5 / 2` is `2.5`.
    IntegerIfExact,
    /// `5 / 2` is `2`.
    Truncating,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum ListStyle {
    /// `['a', 1]`.
    Literal,
    /// `a,1`.
    CommaSeparated,
}

fn is_super_call(expr: &ir::Expr) -> bool {
    matches!(&expr.kind, ExprKind::Call(call) if matches!(&call.callee.kind, ExprKind::Name(name) if name == "super"))
}

fn print_plain_scalar(value: Value<'_>) -> Option<String> {
    match value.kind {
        Kind::Float(number) => Some(number.to_string()),
        Kind::Bool(holds) => Some(holds.to_string()),
        _ => None,
    }
}
