//! Rust's semantics, and the built-ins that only it has.

mod items;
mod wrappers;

pub(in crate::eval) use self::items::ItemIndex;
use super::{Division, Hoisting, Semantics};
use crate::base::Span;
use crate::eval::builtins::Builtin;
use crate::eval::{CallTerm, Class, Evaluator, Exit, External, Flavor, Kind, Module, Object, Value, last_name};

pub(super) static SEMANTICS: Semantics = Semantics {
    has_block_scope: true,
    assignment_declares: false,
    conditions_bind_names: true,
    unset_variable_is_undefined: false,
    types_have_own_namespace: false,
    hoisting: Hoisting::Items,
    global,
    has_export_table: false,
    has_default_export: false,
    inline_modules_see_outer_names: false,
    translates_newlines: false,
    import: |evaluator, import, scope| evaluator.rust_import(import, scope),
    library: |path| External { package: path, path },
    vendored: |_| None,
    module_member: |evaluator, module, name, _| evaluator.rust_member(module, name, true),
    match_is_exhaustive: true,
    loops_have_else: false,
    break_leaves_match: false,
    receiver_is_first_parameter: true,
    receiver_variable: None,
    is_super: |_| false,
    has_keyword_arguments: false,
    defaults_belong_to_definition: false,
    undefined_takes_default: true,
    type_arguments_are_values: true,
    applies_decorators: false,
    null_callee_is_identity: false,
    has_optional_chaining: false,
    define_enum: None,
    open_class: |evaluator, class| evaluator.declare(class.scope, "Self", class.value()),
    run_class_body: |_, _| {},
    class_member: |evaluator, class, name| evaluator.implemented_member(class, name),
    initialise,
    methods_are_members: false,
    class_members_are_assignable: false,
    fields_are_class_members: false,
    instances_initialise_fields: false,
    variants_have_values: false,
    fieldless_class_is_instance: true,
    class_patterns_always_fit: true,
    classes_have_name_member: false,
    parse_quoted_type: None,
    literal_flavor: Flavor::Map,
    empty_collection_is_false: false,
    absent_member_is_undefined: false,
    has_length_member: false,
    index_reads_members: false,
    instances_overload_index: false,
    maps_iterate_keys: false,
    lists_compare_by_items: true,
    union_merges_maps: false,
    sorts_as_text: false,
    sets_keep_order: true,
    spread_of_default_adds_nothing: true,
    division: Division::Truncating,
    print_scalar: super::print_plain_scalar,
    list_style: None,
    lists_take_callbacks: false,
    callbacks_take_index: false,
    append_takes_list: true,
    text_grows_in_place: true,
    separator_joins: false,
    split_limit_counts_cuts: false,
    replace_stops_at_first: false,
    function,
    method: |evaluator, receiver, name, call| evaluator.wrapper_method(receiver, name, call),
    is_wrapper_method: wrappers::is_wrapper_method,
};

/// Constructors that only wrap their argument, by the last two parts of their path.
const WRAPPERS: [&str; 25] = [
    "Box.new",
    "Box.pin",
    "Box.leak",
    "Arc.new",
    "Arc.clone",
    "Arc.from",
    "Arc.make_mut",
    "Arc.get_mut",
    "Arc.unwrap_or_clone",
    "Rc.new",
    "Mutex.new",
    "RwLock.new",
    "RefCell.new",
    "String.from",
    "Cow.Borrowed",
    "Cow.Owned",
    "Cow.from",
    "Value.String",
    "Value.Object",
    "Value.Array",
    "Value.Bool",
    "Value.from",
    "Into.into",
    "ToString.to_string",
    "future.ready",
];

fn global<'a>(evaluator: &mut Evaluator<'a>, _: &'a Module<'a>, name: &'a str, span: Span) -> Option<Value<'a>> {
    match name {
        // `null` is written inside `json!`.
        "None" | "null" => Some(Value::null(span)),
        _ if name.ends_with('!') => evaluator.project_macro(name),
        _ => None,
    }
}

/// Only a tuple struct is called, as in `Meters(3)`.
fn initialise<'a>(
    evaluator: &mut Evaluator<'a>,
    _: &'a Class<'a>,
    object: &'a Object<'a>,
    call: &CallTerm<'a>,
) -> Result<(), Exit> {
    evaluator.set_by_position(object, call.args);
    Ok(())
}

fn function<'a>(evaluator: &mut Evaluator<'a>, function: External<'a>, call: &CallTerm<'a>) -> Builtin<'a> {
    let first = call.args.at(0)?;
    if WRAPPERS.iter().any(|wrapper| function.ends_with(wrapper)) {
        Some(Ok(first))
    } else if function.ends_with("LazyLock.new") || function.ends_with("Lazy.new") {
        Some(evaluator.call_back(first, &[], call))
    } else if function.last() == "spawn_blocking" {
        evaluator.call_argument(0, call)
    } else {
        None
    }
}

impl<'a> Evaluator<'a> {
    /// What `#[derive(Default)]` gives: the marked variant, or a struct of empty collections.
    pub(crate) fn derived_default(&mut self, class: &'a Class<'a>, call: &CallTerm<'a>) -> Value<'a> {
        let marked = class
            .def
            .fields
            .iter()
            .find(|field| field.decorators.iter().any(|attribute| last_name(attribute) == "default"));
        if let Some(variant) = marked.and_then(|field| self.class_member(class, &field.name.name)) {
            return variant;
        }
        let object = self.new_instance(class, call.span);
        for (field, ty) in class.def.fields.iter().filter_map(|field| Some((field, field.ty.as_ref()?))) {
            let empty = match last_name(ty) {
                "Vec" => self.list_of([], call.span),
                name if name.ends_with("Map") => self.object_from(Flavor::Map, None, call.span),
                "Option" => Value::null(call.span),
                "bool" => Value::bool(false, call.span),
                _ => continue,
            };
            self.set(object, &field.name.name, empty);
        }
        Value::new(Kind::Object(object), call.span)
    }
}
