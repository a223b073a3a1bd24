//! rust-mcp-sdk's `#[mcp_tool]` structs.

use crate::base::Span;
use crate::catalog::sdk::rust_mcp_sdk;
use crate::eval::{Class, Evaluator, Kind, Scope, Value, last_name, param_name};
use crate::handler::Invocation;
use crate::model::{Fact, Slot, SlotKind, ToolForm};
use crate::schema::{Attributes, schemars};
use crate::sdk::annotations::is_hint_key;
use crate::sdk::draft::{self, Draft, Place};
use crate::sdk::registry::{Registry, ServerId};
use crate::sdk::rewrite;
use crate::syntax::ir::{self, ArgKind};
use crate::syntax::outline::{self, Node};

pub(super) fn declare_tools<'a>(
    evaluator: &mut Evaluator<'a>,
    registry: &Registry<'a>,
    structs: &[(&'a ir::Class, &'a Scope<'a>)],
    server: Option<ServerId>,
) {
    for &(def, scope) in structs {
        let attribute = Attributes::named(&def.decorators, &["mcp_tool"]);
        let Some(class) = attribute.span.and_then(|_| evaluator.find_name(scope, &def.name.name)?.class()) else {
            continue;
        };
        let id = server.unwrap_or_else(|| registry.add_server(evaluator, scope.module, &rust_mcp_sdk::SDK, None, None));
        if let Some(draft) =
            evaluator.run_start_up(def.span, |evaluator| read(evaluator, registry, id, class, &attribute))
        {
            registry.add_tool(id, draft);
        }
    }
}

/// What the generated `Type::tool()` and `Box::tools()` give.
pub(super) fn listed<'a>(
    evaluator: &mut Evaluator<'a>,
    registry: &Registry<'a>,
    owner: Value<'a>,
    span: Span,
) -> Option<Value<'a>> {
    let (name, id) = (owner.class()?.name(), registry.listing.get()?);
    let tool = registry
        .server(id)
        .tools
        .iter()
        .find(|draft| draft.tool.origin.declared_name.as_deref() == Some(name))?
        .tool
        .clone();
    Some(Value::new(Kind::Object(rewrite::record_of(evaluator, registry, &tool)), span))
}

fn read<'a>(
    evaluator: &mut Evaluator<'a>,
    registry: &Registry<'a>,
    id: ServerId,
    class: &'a Class<'a>,
    attribute: &Attributes<'a>,
) -> Option<Draft<'a>> {
    let (def, scope, container) = (class.def, class.scope, attribute.span?);
    let [name, title, description] =
        ["name", "title", "description"].map(|key| attribute.value(key).map(|value| evaluator.evaluate(value, scope)));
    let mut draft = Draft::new(evaluator, name?.as_str()?, name?.span, ToolForm::McpToolAttribute);
    draft.places.push(Place { definition: def.span, anchor: def.name.span });
    let tool = &mut draft.tool;
    (tool.title, tool.description) =
        (title.map_or(Fact::Absent, draft::text_fact), description.map_or(Fact::Absent, draft::text_fact));
    tool.validates_input = false;
    tool.input = schemars::Reader::new(
        evaluator,
        registry,
        scope,
        schemars::Style { is_mcp_derive: true, ..schemars::Style::default() },
    )
    .root(class.value());
    let slot = |key: &str, kind| Some(Slot { container, key: key.into(), kind });
    let origin = &mut tool.origin;
    (origin.declared_name, origin.doc) =
        (Some(def.name.name.clone()), def.doc.as_ref().map(|doc| (doc.text.clone(), doc.span)));
    origin.title_slot = slot("title", SlotKind::Attribute).filter(|_| title.is_none());
    origin.annotations_slot = slot("annotations", SlotKind::FlatAttribute);
    let args =
        attribute.args.iter().copied().filter(|arg| matches!(&arg.kind, ArgKind::Named(key) if is_hint_key(&key.name)));
    let hints = Attributes { args: args.collect(), span: Some(container), ..Attributes::default() };
    if !hints.args.is_empty() {
        super::rmcp::set_hints(evaluator, registry, id, &mut draft, &hints, container, scope);
    }
    draft.invocation = invocation(evaluator, class);
    Some(draft)
}

/// The struct's own method that takes the struct and gives a tool's result.
fn invocation<'a>(evaluator: &mut Evaluator<'a>, class: &'a Class<'a>) -> Option<Invocation<'a>> {
    let is_own = |param: &ir::Param| {
        param_name(param) == "self"
            || param.ty.as_ref().is_some_and(|ty| ["Self", class.name()].contains(&last_name(ty)))
    };
    let gives_result = |method: &ir::Function| {
        method.returns.as_ref().is_some_and(|ty| outline::words(Node::Expr(ty)).contains(&"CallToolResult"))
    };
    let mut methods = evaluator.implementations(class).iter().flat_map(|block| &block.def.methods);
    let method = methods.find(|method| gives_result(method) && method.params.iter().any(is_own))?;
    let callee = evaluator.class_member(class, &method.name.as_ref()?.name)?;
    let passed: Vec<_> = method
        .params
        .iter()
        .map(|param| {
            if is_own(param) {
                evaluator.typed(evaluator.input("", param.span), class.value())
            } else {
                Value::unknown(param.span)
            }
        })
        .collect();
    Some(Invocation {
        callee,
        args: evaluator.positional(&passed),
        scope: class.scope,
        dispatch: None,
        before: Vec::new(),
    })
}
