//! rmcp's `#[tool]` methods.

use std::sync::Arc;

use crate::base::{SourceFile, Span};
use crate::catalog::package::Sign;
use crate::catalog::sdk::{rmcp, unknown};
use crate::eval::{Class, Entry, Evaluator, Flavor, Kind, Scope, Value, last_name, param_name};
use crate::handler::Invocation;
use crate::model::{Branch, Fact, Json, Slot, SlotKind, ToolForm};
use crate::schema::pydantic::generic;
use crate::schema::{Attributes, JsonExt, schemars};
use crate::sdk::draft::{self, Draft, Place};
use crate::sdk::registry::{Registry, ServerId};
use crate::syntax::ir;

pub(super) fn declare_tools<'a>(
    evaluator: &mut Evaluator<'a>,
    registry: &Registry<'a>,
    blocks: &[(&'a ir::Impl, &'a Scope<'a>)],
    servers: &[(&'a Class<'a>, ServerId)],
) {
    let mut lost = Vec::new();
    for &(block, scope) in blocks.iter().filter(|(block, _)| block.of_trait.is_none()) {
        let Some(class) = super::target(evaluator, block, scope) else {
            lost.extend(block.methods.iter().find_map(|method| Attributes::named(&method.decorators, &["tool"]).span));
            continue;
        };
        let own = servers.iter().find(|(server, _)| std::ptr::eq(*server, class)).map(|(_, id)| *id);
        let kind = if super::uses_rmcp(evaluator, registry) { &rmcp::SDK } else { &unknown::RUST };
        let id = own.unwrap_or_else(|| registry.add_server(evaluator, scope.module, kind, None, None));
        let unrouted = if kind == &rmcp::SDK { why_unrouted(registry, block) } else { None };
        let scope = evaluator.scope_with(scope, &[("Self", class.value())]);
        registry.entry.set(is_merged_with_care(evaluator, registry, block).then_some(block.span));
        for method in &block.methods {
            // Of several `#[cfg]` versions a build has one.
            if block.methods.iter().take_while(|it| !std::ptr::eq(*it, method)).any(|it| is_twin(it, method)) {
                continue;
            }
            let attribute = Attributes::named(&method.decorators, &["tool"]);
            let Some(mut draft) = attribute.span.and_then(|span| {
                evaluator
                    .run_start_up(span, |evaluator| read(evaluator, registry, id, class, method, &attribute, scope))
            }) else {
                continue;
            };
            // Not every build has it.
            let gates = [&block.decorators, &method.decorators].map(|all| Attributes::named(all, &["cfg"]).span);
            draft.tool.conditions.extend(gates.into_iter().flatten().map(|choice| Branch { choice, arm: 0 }));
            let declared = draft.tool.origin.declared_name.as_deref().unwrap_or_default();
            match unrouted.clone().filter(|_| !is_routed_alone(registry, declared)) {
                Some(reason) => registry.server(id).unregistered.push((draft, reason)),
                None => registry.add_tool(id, draft),
            }
        }
        registry.entry.set(None);
    }
    for &(block, _) in blocks {
        note_missing_handler(registry, block, servers);
    }
    lost.extend(route_made_by_hand(registry).into_iter().chain(attributes_in_macros(registry)));
    lost.extend(routed_free_function(registry));
    for (&(_, id), place) in servers.first().into_iter().cycle().zip(lost) {
        registry.add_gap(id, Value::unknown(place), draft::first_line(evaluator, place));
    }
}

fn is_twin(one: &ir::Function, other: &ir::Function) -> bool {
    one.name.as_ref().map(|it| &it.name) == other.name.as_ref().map(|it| &it.name)
        && Attributes::named(&one.decorators, &["cfg"]).span.is_some()
}

/// The first `#[tool]` that stands among a macro's tokens, in each file.
fn attributes_in_macros(registry: &Registry<'_>) -> Vec<Span> {
    let first_in = |(source, file): &(Arc<SourceFile>, Arc<ir::Module>)| {
        let mut places = file.sites.iter().filter(|site| site.kind == ir::SiteKind::Unexpanded).map(|site| site.span);
        places.find(|place| source.text[..place.start as usize].trim_end().ends_with("#["))
    };
    registry.candidates.files.iter().filter_map(first_in).collect()
}

/// A `#[tool]` function outside any `impl` that the project names to a router.
fn routed_free_function(registry: &Registry<'_>) -> Option<Span> {
    let mut items = registry.candidates.files.iter().flat_map(|(_, file)| &file.body);
    items.find_map(|item| {
        let ir::StmtKind::Function(function) = &item.kind else { return None };
        let attribute = Attributes::named(&function.decorators, &["tool"]).span?;
        is_routed_alone(registry, &function.name.as_ref()?.name).then_some(attribute)
    })
}

/// Whether the project uses the definition that `#[tool]` makes for this function.
fn is_routed_alone(registry: &Registry<'_>, function: &str) -> bool {
    registry.candidates.find(Sign::Name(&format!("{function}_tool_attr"))).is_some()
}

/// Where a router gets a tool that no attribute declares.
fn route_made_by_hand(registry: &Registry<'_>) -> Option<Span> {
    let find = |sign| registry.candidates.find(sign);
    let added = || ["add_route", "with_route"].into_iter().find_map(|name| find(Sign::Name(name)));
    find(Sign::Path("ToolRoute", "new_dyn")).or_else(|| added().and(find(Sign::Path("Tool", "new"))))
}

/// Whether code chooses a block's router, or edits routes, so that its tools may not meet those of another.
fn is_merged_with_care(evaluator: &Evaluator<'_>, registry: &Registry<'_>, block: &ir::Impl) -> bool {
    let router = Attributes::named(&block.decorators, &["tool_router"]).value("router").map(last_name);
    let is_chosen = |place: Span| {
        let around = evaluator.written_around(place);
        around.iter().any(|it| matches!(it.kind, ir::ExprKind::If { .. } | ir::ExprKind::Match { .. }))
    };
    router.is_some_and(|name| registry.candidates.places(Sign::Name(name)).any(is_chosen))
        || ["remove_route", "add_route"].into_iter().any(|name| registry.candidates.find(Sign::Name(name)).is_some())
}

/// Why no server can reach the tools of a block, when that is certain.
fn why_unrouted(registry: &Registry<'_>, block: &ir::Impl) -> Option<String> {
    let router = Attributes::named(&block.decorators, &["tool_router"]);
    if router.span.is_none() {
        let is_boxed = !block.decorators.is_empty() || registry.candidates.find(Sign::Name("tool_box!")).is_some();
        return (!is_boxed).then(|| "its impl block has no #[tool_router]".to_owned());
    }
    let name = router.value("router").map(last_name).filter(|name| !name.is_empty() && *name != "tool_router")?;
    (registry.candidates.places(Sign::Name(name)).count() == 1)
        .then(|| format!("its router, {name}, is never merged into the server's"))
}

fn note_missing_handler<'a>(registry: &Registry<'a>, block: &'a ir::Impl, servers: &[(&'a Class<'a>, ServerId)]) {
    let Some(&(_, id)) = servers.iter().find(|(_, id)| registry.server(*id).anchor == Some(block.target.span)) else {
        return;
    };
    let mut server = registry.server(id);
    let is_bare = block.decorators.is_empty()
        && server.listers.is_empty()
        && server.sdk.has(rmcp::ROUTERS)
        // rmcp's `Router` answers for the handler that it wraps.
        && registry.candidates.find(Sign::Name("with_tools")).is_none();
    if let Some(first) = server.tools.first().filter(|_| is_bare) {
        let message = format!(
            "This handler has no #[tool_handler], so tools/list is refused and {} never reaches a client. Add the attribute.",
            first.tool.name
        );
        let defect = crate::model::Defect { tool: None, ..first.crash(block.target.span, message, None) };
        server.defects.push(defect);
    }
}

/// The first argument of `ty`, if it is one of these generic types.
pub(super) fn unwrap<'a>(ty: Value<'a>, names: &[&str]) -> Option<Value<'a>> {
    generic(ty).filter(|(name, _)| names.contains(name))?.1.first().copied()
}

pub(super) fn read<'a>(
    evaluator: &mut Evaluator<'a>,
    registry: &Registry<'a>,
    id: ServerId,
    class: &'a Class<'a>,
    method: &'a ir::Function,
    attribute: &Attributes<'a>,
    scope: &'a Scope<'a>,
) -> Option<Draft<'a>> {
    let (sdk, declared, container) = (registry.sdk_of(id), method.name.as_ref()?, attribute.span?);
    let mut option = |name| attribute.value(name).map(|value| evaluator.evaluate(value, scope));
    let [name, title, description, input, output] =
        ["name", "title", "description", "input_schema", "output_schema"].map(&mut option);
    let name = name.unwrap_or(Value::str(&declared.name, declared.span));
    let text = description.or_else(|| attribute.computed_doc(method.doc.as_ref(), evaluator, scope));
    let mut draft = Draft::new(evaluator, name.as_str()?, name.span, ToolForm::ToolAttribute);
    draft.places.push(Place { definition: method.span, anchor: declared.span });
    let slot = |key: &str, value: Option<Value<'a>>| {
        value.is_none().then(|| Slot { container, key: key.into(), kind: SlotKind::Attribute })
    };
    let (tool, doc) = (&mut draft.tool, method.doc.as_ref());
    tool.validates_input = false;
    tool.title = title.map_or(Fact::Absent, draft::text_fact);
    tool.description = text.map_or(Fact::Absent, draft::text_fact).or_else(|| {
        let lines = doc.iter().flat_map(|doc| doc.text.lines()).map(str::trim).filter(|line| !line.is_empty());
        doc.map_or(Fact::Absent, |doc| Fact::Known(lines.collect::<Vec<_>>().join("\n"), doc.span))
    });
    let origin = &mut tool.origin;
    (origin.signature, origin.declared_name, origin.doc) =
        (Some(method.span), Some(declared.name.clone()), doc.map(|doc| (doc.text.clone(), doc.span)));
    (origin.title_slot, origin.description_slot, origin.output_slot) =
        (slot("title", title), slot("description", description), slot("output_schema", output));
    let hints = attribute.nested("annotations");
    match hints.span {
        Some(span) => set_hints(evaluator, registry, id, &mut draft, &hints, span, scope),
        None => origin.annotations_slot = slot("annotations", None).filter(|_| sdk.has(rmcp::ROUTERS)),
    }

    let style = super::rmcp_style(&sdk);
    let (schema, passed) = parameters(evaluator, registry, method, style, scope);
    draft.tool.input = input.map_or(schema, |input| registry.notes.to_json(evaluator, input));
    if sdk.is_unknown() {
        (draft.tool.input, draft.tool.output) = (Json::unknown(method.span), Fact::Unknown);
        draft.tool.annotations.published =
            std::mem::take(&mut draft.tool.annotations.published).or_else(|| Fact::Unknown);
        return Some(draft);
    }
    let lists_any_output = sdk.has(rmcp::ANY_OUTPUT) && !sdk.has(rmcp::OBJECT_OUTPUT_FOR_OLD_CLIENTS);
    draft.tool.output =
        match (output, structured_type(method.returns.as_ref()).filter(|_| sdk.has(rmcp::OUTPUT_FROM_JSON))) {
            (Some(output), _) => registry.notes.to_fact(evaluator, output),
            (None, Some(written)) => {
                let ty = evaluator.evaluate(written, scope);
                match schemars::Reader::new(evaluator, registry, scope, schemars::Style { is_output: true, ..style })
                    .root(ty)
                {
                    schema if schema.is_unknown() => Fact::Unknown,
                    schema if schema.type_name() == Some("object") || lists_any_output => {
                        Fact::Known(schema, written.span)
                    }
                    _ => Fact::Absent,
                }
            }
            (None, None) => Fact::Absent,
        };
    let closure = evaluator
        .class_member(class, &declared.name)
        .and_then(Value::function)
        .filter(|it| std::ptr::eq(it.def, method));
    draft.invocation = closure.map(|closure| {
        let receiver = evaluator.typed(evaluator.term(crate::eval::Term::Shared("self"), declared.span), class.value());
        let takes_self = method.params.first().is_some_and(|first| param_name(first) == "self");
        let callee = if takes_self {
            evaluator.with_receiver(closure, receiver)
        } else {
            Value::new(Kind::Function(closure), declared.span)
        };
        Invocation { callee, args: evaluator.positional(&passed), scope, dispatch: None, before: Vec::new() }
    });
    Some(draft)
}

/// Sets the annotations from the `key = value` pairs of an attribute.
pub(super) fn set_hints<'a>(
    evaluator: &mut Evaluator<'a>,
    registry: &Registry<'a>,
    id: ServerId,
    draft: &mut Draft<'a>,
    hints: &Attributes<'a>,
    span: Span,
    scope: &'a Scope<'a>,
) {
    let record = evaluator.new_object(Flavor::Record, None, span);
    for (key, value) in hints.pairs() {
        let value = evaluator.evaluate(value, scope);
        evaluator.put(record, Entry::new(&key.name, key.span, value));
    }
    // A bare name sets its hint.
    for flag in hints.args.iter().filter(|arg| arg.kind == ir::ArgKind::Positional).map(|arg| &arg.value) {
        evaluator.put(record, Entry::new(last_name(flag), flag.span, Value::bool(true, flag.span)));
    }
    draft.set_annotations(evaluator, registry, &registry.sdk_of(id), Value::new(Kind::Object(record), span));
}

/// The input schema, and the arguments that the method is called with.
fn parameters<'a>(
    evaluator: &mut Evaluator<'a>,
    registry: &Registry<'a>,
    method: &'a ir::Function,
    style: schemars::Style,
    scope: &'a Scope<'a>,
) -> (Json, Vec<Value<'a>>) {
    let (mut whole, mut singles, mut passed) = (None, Vec::new(), Vec::new());
    for param in method.params.iter().filter(|param| param_name(param) != "self") {
        let ty = param.ty.as_ref().map_or(Value::unknown(param.span), |ty| evaluator.evaluate(ty, scope));
        let marks = Attributes::named(&param.decorators, &["tool"]);
        let is_named_so = param.ty.as_ref().is_some_and(|ty| last_name(ty) == "Parameters");
        let aggregate = match ty.term() {
            Some(crate::eval::Term::Index(_, [inner])) if is_named_so => Some(*inner),
            _ => marks.has("aggr").then_some(ty),
        };
        whole = whole.or(aggregate);
        passed.push(match aggregate {
            Some(ty) => evaluator.typed(evaluator.input("", param.span), ty),
            None if marks.has("param") => {
                singles.push((param, ty));
                evaluator.input(param_name(param), param.span)
            }
            None => Value::unknown(param.span),
        });
    }
    let mut reader = schemars::Reader::new(evaluator, registry, scope, style);
    let schema = match whole {
        Some(ty) => reader.root(ty),
        None if singles.is_empty() => Json::of_properties(Vec::new(), false, method.span),
        None => {
            let properties = singles
                .iter()
                .map(|(param, ty)| {
                    reader.described(
                        (param_name(param), param.pattern.span),
                        *ty,
                        &param.decorators,
                        None,
                        param.span,
                        scope,
                    )
                })
                .collect();
            reader.finish(Json::of_properties(properties, false, method.span))
        }
    };
    (schema, passed)
}

/// The `T` of a return type written as `Json<T>` or `Result<Json<T>, E>`. The macro goes by the names.
fn structured_type(returns: Option<&ir::Expr>) -> Option<&ir::Expr> {
    let ir::ExprKind::Index(generic, arguments) = &returns?.kind else { return None };
    match last_name(generic) {
        "Json" => arguments.first(),
        "Result" => structured_type(arguments.first()),
        _ => None,
    }
}
