//! Python's semantics, and the built-ins that only it has.

use std::path::Path;

use super::{Division, Hoisting, ListStyle, Semantics};
use crate::base::Span;
use crate::eval::builtins::Builtin;
use crate::eval::module::Lazy;
use crate::eval::{CallTerm, Class, Evaluator, Exit, External, Flavor, Kind, Module, Object, Value};

pub(super) static SEMANTICS: Semantics = Semantics {
    has_block_scope: false,
    assignment_declares: true,
    conditions_bind_names: false,
    unset_variable_is_undefined: false,
    types_have_own_namespace: false,
    hoisting: Hoisting::Nothing,
    global: module_attribute,
    has_export_table: false,
    has_default_export: false,
    inline_modules_see_outer_names: false,
    translates_newlines: true,
    import: |evaluator, import, scope| evaluator.import_by_specifier(import, scope),
    library,
    vendored,
    module_member,
    match_is_exhaustive: false,
    loops_have_else: true,
    break_leaves_match: false,
    receiver_is_first_parameter: true,
    receiver_variable: Some("<self>"),
    is_super: super::is_super_call,
    has_keyword_arguments: true,
    defaults_belong_to_definition: true,
    undefined_takes_default: false,
    type_arguments_are_values: false,
    applies_decorators: true,
    null_callee_is_identity: true,
    has_optional_chaining: false,
    define_enum: None,
    open_class,
    run_class_body: |evaluator, class| evaluator.run_class_body(class),
    class_member: |evaluator, class, name| evaluator.member_in_body(class, name),
    initialise,
    methods_are_members: true,
    class_members_are_assignable: true,
    fields_are_class_members: true,
    instances_initialise_fields: false,
    variants_have_values: true,
    fieldless_class_is_instance: false,
    class_patterns_always_fit: false,
    classes_have_name_member: false,
    parse_quoted_type: Some(crate::syntax::parse_python_type),
    literal_flavor: Flavor::Map,
    empty_collection_is_false: true,
    absent_member_is_undefined: false,
    has_length_member: false,
    index_reads_members: false,
    instances_overload_index: true,
    maps_iterate_keys: true,
    lists_compare_by_items: true,
    union_merges_maps: true,
    sorts_as_text: false,
    sets_keep_order: false,
    spread_of_default_adds_nothing: false,
    division: Division::Float,
    print_scalar,
    list_style: Some(ListStyle::Literal),
    lists_take_callbacks: true,
    callbacks_take_index: false,
    append_takes_list: false,
    text_grows_in_place: false,
    separator_joins: true,
    split_limit_counts_cuts: true,
    replace_stops_at_first: false,
    function,
    method,
    is_wrapper_method: |_| false,
};

fn module_attribute<'a>(
    evaluator: &mut Evaluator<'a>,
    module: &'a Module<'a>,
    name: &'a str,
    span: Span,
) -> Option<Value<'a>> {
    Some(match name {
        "__file__" => evaluator.string(&module.path.to_string_lossy(), span),
        "__path__" => evaluator.list_of([evaluator.string(&module.folder().to_string_lossy(), span)], span),
        "__name__" | "__package__" => {
            let is_package =
                |folder: &&Path| evaluator.project.files.binary_search(&folder.join("__init__.py")).is_ok();
            let own = module.path.file_stem().filter(|stem| name == "__name__" && *stem != "__init__");
            let packages = module.folder().ancestors().take_while(is_package).filter_map(Path::file_name);
            let mut parts: Vec<_> = own.into_iter().chain(packages).map(|part| part.to_string_lossy()).collect();
            parts.reverse();
            evaluator.string(&parts.join("."), span)
        }
        _ => return None,
    })
}

fn library(specifier: &str) -> External<'_> {
    // The backports mean the same as what they stand in for.
    let path = if specifier.starts_with("typing_extensions") { "typing" } else { specifier };
    let package = path.split('.').next().unwrap_or(path);
    External { package, path }
}

/// `shop._vendor.requests` is `requests`.
fn vendored(specifier: &str) -> Option<&str> {
    ["._vendor.", ".vendored.", "._vendored."].iter().find_map(|folder| Some(specifier.split_once(folder)?.1))
}

fn module_member<'a>(
    evaluator: &mut Evaluator<'a>,
    module: &'a Module<'a>,
    name: &'a str,
    span: Span,
) -> Option<Value<'a>> {
    let defined = evaluator.find_name(module.scope(), name).or_else(|| module_attribute(evaluator, module, name, span));
    let is_package = module.source.is_none() || module.path.ends_with("__init__.py");
    if defined.is_some() || !is_package {
        return defined;
    }
    // `from tools import search` may name the file `tools/search.py`.
    let file = evaluator.workspace.resolve_in_package(module.folder(), name);
    evaluator.resolved_value(file, span)
}

fn open_class<'a>(evaluator: &mut Evaluator<'a>, class: &'a Class<'a>) {
    for nested in &class.def.nested {
        evaluator.defer(&class.scope.table, &nested.name.name, Lazy::Class(nested, class.scope));
    }
    for field in &class.def.fields {
        if let Some(value) = &field.value {
            evaluator.defer(&class.body.table, &field.name.name, Lazy::Expr(value, class.body));
        }
    }
}

fn initialise<'a>(
    evaluator: &mut Evaluator<'a>,
    class: &'a Class<'a>,
    object: &'a Object<'a>,
    call: &CallTerm<'a>,
) -> Result<(), Exit> {
    let instance = Value::new(Kind::Object(object), call.span);
    match evaluator.class_member(class, "__init__").and_then(Value::function) {
        Some(init) => evaluator.apply(&CallTerm { callee: evaluator.with_receiver(init, instance), ..*call }).map(drop),
        // The host sees the call of the library's constructor.
        None if object.library.is_some() => evaluator.call_method(instance, "__init__", call).map(drop),
        None => evaluator.fill_fields(class, instance, call),
    }
}

fn print_scalar(value: Value<'_>) -> Option<String> {
    match value.kind {
        Kind::Float(number) => Some(format!("{number:?}")),
        Kind::Bool(true) => Some("True".into()),
        Kind::Bool(false) => Some("False".into()),
        _ if value.is_nullish() => Some("None".into()),
        _ => None,
    }
}

fn function<'a>(evaluator: &mut Evaluator<'a>, function: External<'a>, call: &CallTerm<'a>) -> Builtin<'a> {
    match function.path {
        "map" | "filter" => Some(evaluator.transform(call.args.at(1)?, function.path, call.args.at(0)?, call)),
        _ => None,
    }
}

fn method<'a>(evaluator: &mut Evaluator<'a>, receiver: Value<'a>, name: &str, call: &CallTerm<'a>) -> Builtin<'a> {
    match (receiver.plain().kind, name) {
        (Kind::Class(class), "__subclasses__") => Some(Ok(subclasses(evaluator, class, call.span))),
        (Kind::Term(_), "glob" | "rglob" | "iterdir") => evaluator.list_paths(receiver, name, call).map(Ok),
        (Kind::Term(_), "read") => evaluator.read_opened(receiver).map(Ok),
        (Kind::Term(_), "read_text") => evaluator.read_path(receiver, call.span).map(Ok),
        (_, "run_in_executor") => evaluator.call_argument(1, call),
        (_, "submit" | "run_sync") if call.args.at(0)?.function().is_some() => evaluator.call_argument(0, call),
        _ => None,
    }
}

/// The direct subclasses. Code that asks for them has imported its plug-ins, in a way that may not have been followed.
fn subclasses<'a>(evaluator: &mut Evaluator<'a>, class: &'a Class<'a>, span: Span) -> Value<'a> {
    let files = evaluator.project.files.iter();
    let eager_files: Vec<_> = files.filter(|path| evaluator.host.is_eager(evaluator, path)).collect();
    for path in eager_files {
        evaluator.load(path);
    }
    let inherits = |other: &Class<'a>| other.ancestors.iter().any(|ancestor| std::ptr::eq(*ancestor, class));
    let is_child = |other: &Class<'a>| inherits(other) && !other.ancestors.iter().any(|between| inherits(between));
    let children = evaluator.classes.iter().filter(|other| is_child(other));
    evaluator.list_of(children.map(|child| child.value()), span)
}

/// Python's `str.title`.
pub(crate) fn python_title(text: &str) -> String {
    let mut follows_letter = false;
    let recase = |character: char| {
        let is_inside = std::mem::replace(&mut follows_letter, character.is_alphabetic());
        if is_inside { character.to_lowercase().to_string() } else { character.to_uppercase().to_string() }
    };
    text.chars().map(recase).collect()
}

impl<'a> Evaluator<'a> {
    /// Runs what may register something: the methods' decorators, and a base's `__init_subclass__`.
    fn run_class_body(&mut self, class: &'a Class<'a>) {
        for method in class.def.methods.iter().filter(|method| !method.decorators.is_empty()) {
            self.own_member(class, method.name.as_ref().map_or("", |name| name.name.as_str()));
        }
        let hook = class.ancestors.iter().find_map(|base| self.own_member(base, "__init_subclass__"));
        if let Some(hook) = hook.and_then(Value::function) {
            let args = self.evaluate_arguments(&class.def.bases, class.scope, class.def.span).unwrap_or_default();
            let named: Vec<_> = args.0.iter().filter(|argument| argument.name().is_some()).copied().collect();
            self.call(self.with_receiver(hook, class.value()), self.arguments(&named), class.scope, class.def.span);
        }
    }
}
