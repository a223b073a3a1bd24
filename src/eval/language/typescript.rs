//! The semantics of TypeScript and JavaScript, and the built-ins that only they have.

use super::{Division, Hoisting, ListStyle, Semantics};
use crate::base::Span;
use crate::eval::builtins::Builtin;
use crate::eval::{
    Arguments, CallTerm, Class, Entry, Evaluator, Exit, External, Flavor, Kind, Module, Object, Scope, Term, Value,
    last_name,
};
use crate::syntax::ir::{self, ExprKind};

pub(super) static SEMANTICS: Semantics = Semantics {
    has_block_scope: true,
    assignment_declares: false,
    conditions_bind_names: false,
    unset_variable_is_undefined: true,
    types_have_own_namespace: true,
    hoisting: Hoisting::Functions,
    global,
    has_export_table: true,
    has_default_export: true,
    inline_modules_see_outer_names: true,
    translates_newlines: false,
    import: |evaluator, import, scope| evaluator.import_by_specifier(import, scope),
    library,
    vendored: |_| None,
    module_member: |evaluator, module, name, span| evaluator.export(module, name, span),
    match_is_exhaustive: false,
    loops_have_else: false,
    break_leaves_match: true,
    receiver_is_first_parameter: false,
    receiver_variable: Some("this"),
    is_super,
    has_keyword_arguments: false,
    defaults_belong_to_definition: false,
    undefined_takes_default: true,
    type_arguments_are_values: false,
    applies_decorators: false,
    null_callee_is_identity: false,
    has_optional_chaining: true,
    define_enum: Some(|evaluator, def, scope| evaluator.enum_record(def, scope)),
    open_class: |evaluator, class| evaluator.declare(class.body, "this", class.value()),
    run_class_body: |evaluator, class| evaluator.apply_own_decorators(class),
    class_member: |evaluator, class, name| evaluator.member_in_body(class, name),
    initialise,
    methods_are_members: true,
    class_members_are_assignable: true,
    fields_are_class_members: false,
    instances_initialise_fields: true,
    variants_have_values: false,
    fieldless_class_is_instance: false,
    class_patterns_always_fit: false,
    classes_have_name_member: true,
    parse_quoted_type: None,
    literal_flavor: Flavor::Record,
    empty_collection_is_false: false,
    absent_member_is_undefined: true,
    has_length_member: true,
    index_reads_members: true,
    instances_overload_index: false,
    maps_iterate_keys: false,
    lists_compare_by_items: false,
    union_merges_maps: false,
    sorts_as_text: true,
    sets_keep_order: true,
    spread_of_default_adds_nothing: false,
    division: Division::IntegerIfExact,
    print_scalar,
    list_style: Some(ListStyle::CommaSeparated),
    lists_take_callbacks: true,
    callbacks_take_index: true,
    append_takes_list: false,
    text_grows_in_place: false,
    separator_joins: false,
    split_limit_counts_cuts: false,
    replace_stops_at_first: true,
    function,
    method,
    is_wrapper_method: |name| matches!(name, "then" | "catch" | "finally"),
};

fn global<'a>(evaluator: &mut Evaluator<'a>, module: &'a Module<'a>, name: &'a str, span: Span) -> Option<Value<'a>> {
    Some(match name {
        "module" => evaluator.commonjs_module(module),
        "exports" => {
            let object = evaluator.commonjs_module(module);
            evaluator.member(object, name, span)
        }
        "__dirname" => evaluator.string(&module.folder().to_string_lossy(), span),
        "__filename" => evaluator.string(&module.path.to_string_lossy(), span),
        // At the top of a module it is no object, which the helpers that tsc writes go by.
        "this" => {
            module.ir.filter(|file| is_at_top(file, span)).map_or(Value::unknown(span), |_| Value::undefined(span))
        }
        _ => return None,
    })
}

/// `npm:@scope/name@1.2/inner.js` is in the package `@scope/name`.
fn library(specifier: &str) -> External<'_> {
    let path = specifier.trim_start_matches("node:").trim_start_matches("npm:").trim_end_matches(".js");
    let slashes_in_name = usize::from(path.starts_with('@'));
    let end = path.match_indices('/').nth(slashes_in_name).map_or(path.len(), |(at, _)| at);
    let version_start = path[..end].rfind('@').filter(|at| *at > 0).unwrap_or(end);
    External { package: &path[..version_start], path }
}

fn is_super(expr: &ir::Expr) -> bool {
    super::is_super_call(expr) || matches!(&expr.kind, ExprKind::Name(name) if name == "super")
}

fn initialise<'a>(
    evaluator: &mut Evaluator<'a>,
    class: &'a Class<'a>,
    object: &'a Object<'a>,
    call: &CallTerm<'a>,
) -> Result<(), Exit> {
    evaluator.run_constructor(class, Value::new(Kind::Object(object), call.span), call).map(drop)
}

fn print_scalar(value: Value<'_>) -> Option<String> {
    match value.kind {
        Kind::Null => Some("null".into()),
        _ => super::print_plain_scalar(value),
    }
}

/// Whether `span` is in a variable's initial value at the top of a file, and in no function there.
fn is_at_top(file: &ir::Module, span: Span) -> bool {
    let statement = file.body.iter().find(|statement| statement.span.contains(span));
    let Some(ir::StmtKind::Let(binding)) = statement.map(|statement| &statement.kind) else { return false };
    matches!(binding.value.as_ref().map(|value| &value.kind), Some(ExprKind::Binary(_, left, _)) if left.span.contains(span))
}

fn function<'a>(evaluator: &mut Evaluator<'a>, function: External<'a>, call: &CallTerm<'a>) -> Builtin<'a> {
    let (first, span) = (call.args.at(0)?, call.span);
    Some(Ok(match function.path {
        "Object.defineProperty" => {
            let (key, description) = (call.args.at(1)?, call.args.at(2)?.object()?);
            let value = match evaluator.entry(description, "get") {
                Some(getter) => {
                    evaluator.set(
                        getter.value.function()?.attributes,
                        crate::eval::member::GETTER,
                        Value::bool(true, span),
                    );
                    getter.value
                }
                None => evaluator.entry(description, "value")?.value,
            };
            evaluator.store(first, key, value, span);
            first
        }
        "Proxy" => {
            let trap = evaluator.entry(call.args.at(1)?.object()?, "get")?.value.function()?;
            let proxy = evaluator.literal_object(span);
            let getter = evaluator.with_bound(trap, None, evaluator.positional(&[first]));
            evaluator.set(proxy, crate::eval::member::TRAP, getter);
            evaluator.mark_open(proxy, Some(evaluator.derived(&[first], span)));
            Value::new(Kind::Object(proxy), span)
        }
        "Reflect.get" => evaluator.member(first, call.args.at(1)?.as_str()?, span),
        "Object.getOwnPropertyNames" => {
            let keys = evaluator.view(first.object()?, |_, entry| entry.key_value);
            evaluator.iterator(keys, span)
        }
        // Without one, the helpers that tsc writes make a getter, which reads the same.
        "Object.getOwnPropertyDescriptor" if !evaluator.in_handler => Value::undefined(span),
        "Promise.allSettled" if !evaluator.in_handler => {
            let items: Vec<_> = evaluator
                .iterate(first)
                .into_iter()
                .map(|item| {
                    let outcome = evaluator.literal_object(span);
                    evaluator.set(outcome, "status", Value::str("fulfilled", span));
                    evaluator.set(outcome, "value", item.value);
                    crate::eval::Item { value: Value::new(Kind::Object(outcome), span), ..item }
                })
                .collect();
            evaluator.iterator(items, span)
        }
        _ => return None,
    }))
}

fn method<'a>(evaluator: &mut Evaluator<'a>, receiver: Value<'a>, name: &str, call: &CallTerm<'a>) -> Builtin<'a> {
    match name {
        "map" | "flatMap" | "forEach" if receiver.plain().term().is_some() && call.args.at(0)?.function().is_some() => {
            evaluator.visit(receiver, name, call)
        }
        "endsWith" if receiver.term().is_some() => {
            let path = evaluator.known_path(receiver)?;
            Some(Ok(Value::bool(path.to_string_lossy().ends_with(call.args.at(0)?.as_str()?), call.span)))
        }
        "catch" if evaluator.host.is_schema(receiver) => None,
        "bind" | "call" | "apply" => function_method(evaluator, receiver, name, call),
        // A promise is kept as the value that it resolves to.
        "then" if evaluator.in_handler && call.args.at(1).is_some_and(|rescue| rescue.function().is_some()) => {
            let (next, rescue) = (call.args.at(0)?, call.args.at(1)?);
            let error = evaluator.term(Term::ErrorOf(receiver), call.span);
            Some(evaluator.fork(call.span, error, &mut |this, fails| {
                if fails { this.call_back(rescue, &[error], call) } else { this.call_back(next, &[receiver], call) }
            }))
        }
        "then" => Some(evaluator.call_back(call.args.at(0)?, &[receiver], call)),
        "catch" if evaluator.in_handler && call.args.at(0)?.function().is_some() => {
            let rescue = call.args.at(0)?;
            let error = evaluator.term(Term::ErrorOf(receiver), call.span);
            Some(evaluator.fork(call.span, error, &mut |this, fails| {
                if fails { this.call_back(rescue, &[error], call) } else { Ok(receiver) }
            }))
        }
        "catch" | "finally" => {
            evaluator.opaque(call);
            Some(Ok(receiver))
        }
        _ => None,
    }
}

/// `bind`, `call` and `apply`. A library's function counts too, as in `server.tool.bind(server)`.
fn function_method<'a>(
    evaluator: &mut Evaluator<'a>,
    function: Value<'a>,
    name: &str,
    call: &CallTerm<'a>,
) -> Builtin<'a> {
    let this = call.args.at(0);
    let rest = Arguments(call.args.0.get(1..).unwrap_or_default());
    let is_foreign = matches!(function.term(), Some(Term::Member(..) | Term::External(_)));
    let callee = match function.function() {
        Some(closure) if name == "bind" => return Some(Ok(evaluator.with_bound(closure, this, rest))),
        Some(closure) => evaluator.with_bound(closure, this, Arguments::default()),
        None if let Some(method) =
            function.external().filter(|method| name == "call" && method.path.contains(".prototype.")) =>
        {
            return Some(evaluator.call_inherited(this?, method.last(), &CallTerm { args: rest, ..*call }));
        }
        None if is_foreign && name == "bind" => return Some(Ok(function)),
        // In a handler, `client.call(..)` is more likely a request than a function's own method.
        None if is_foreign && !evaluator.in_handler => function,
        None => return None,
    };
    if name == "call" {
        return Some(evaluator.apply(&CallTerm { callee, args: rest, ..*call }));
    }
    let mut spread = Vec::new();
    if let Some(list) = rest.at(0) {
        evaluator.spread_positions(list, &mut spread);
    }
    Some(evaluator.apply(&CallTerm { callee, args: evaluator.arguments(&spread), ..*call }))
}

impl<'a> Evaluator<'a> {
    /// Calls the decorators that the project defines, as `experimentalDecorators` has them called.
    fn apply_own_decorators(&mut self, class: &'a Class<'a>) {
        for (method, name) in class.def.methods.iter().filter_map(|method| Some((method, method.name.as_ref()?))) {
            for decorator in method.decorators.iter().rev() {
                let Some((callee, function)) =
                    self.own_decorator(decorator, class).zip(self.class_member(class, &name.name))
                else {
                    continue;
                };
                let (key, descriptor) = (Value::str(&name.name, name.span), self.literal_object(decorator.span));
                self.set(descriptor, "value", function);
                let args = self.positional(&[class.value(), key, Value::new(Kind::Object(descriptor), decorator.span)]);
                self.call(callee, args, class.scope, decorator.span);
                if let Some(wrapper) = self.entry(descriptor, "value").filter(|entry| entry.value.function().is_some())
                {
                    self.store(class.value(), key, wrapper.value, decorator.span);
                }
            }
        }
        for decorator in class.def.decorators.iter().rev() {
            if let Some(callee) = self.own_decorator(decorator, class) {
                self.call(callee, self.positional(&[class.value()]), class.scope, decorator.span);
            }
        }
    }

    fn own_decorator(&mut self, decorator: &'a ir::Expr, class: &'a Class<'a>) -> Option<Value<'a>> {
        self.find_name(class.scope, last_name(decorator))?.function()?;
        Some(self.evaluate(decorator, class.scope)).filter(|callee| callee.function().is_some())
    }

    fn enum_record(&mut self, def: &'a ir::Class, scope: &'a Scope<'a>) -> Value<'a> {
        let members = self.new_object(Flavor::Record, None, def.span);
        let mut next = 0;
        for field in &def.fields {
            let value = field
                .value
                .as_ref()
                .map_or(Value::new(Kind::Int(next), field.span), |value| self.evaluate(value, scope));
            next = value.as_int().unwrap_or(next).saturating_add(1);
            self.put(members, Entry::new(&field.name.name, field.name.span, value));
        }
        Value::new(Kind::Object(members), def.span)
    }

    fn export(&mut self, module: &'a Module<'a>, name: &'a str, span: Span) -> Option<Value<'a>> {
        if let Some((value, _)) = module.exports.find(name).and_then(|slot| self.read(slot)) {
            return Some(value);
        }
        match self.commonjs_exports(module) {
            Some(exports) => self.defined_member(exports, name, span).or((name == "default").then_some(exports)),
            None => self.search_globs(module, name),
        }
    }

    fn commonjs_module(&mut self, module: &'a Module<'a>) -> Value<'a> {
        let object = module.commonjs.get().unwrap_or_else(|| {
            let object = self.new_object(Flavor::Handle, None, module.span());
            let exports = self.literal_object(module.span());
            self.put(object, Entry::new("exports", module.span(), Value::new(Kind::Object(exports), module.span())));
            object
        });
        module.commonjs.set(Some(object));
        Value::new(Kind::Object(object), module.span())
    }
}
