//! Servers that speak JSON-RPC themselves.

use rustc_hash::FxHashSet;

use super::demand::Demand;
use super::draft;
use super::listed::{self, INPUT_KEYS, entries, field};
use super::registry::{Registry, Request};
use crate::eval::{Closure, Evaluator, Item, Value};

const LIST: &str = "tools/list";
const CALL: &str = "tools/call";

/// Gives a server the tools of each reply that its code for `tools/list` makes.
pub(super) fn adopt<'a>(evaluator: &mut Evaluator<'a>, registry: &Registry<'a>, demand: &Demand<'_, 'a>) {
    let stored = fullest_stored_lister(evaluator, registry);
    let listers = stored.map_or_else(|| demand.handling(evaluator, LIST), |lister| vec![lister]);
    if listers.is_empty() {
        return;
    }
    let dispatchers = demand.handling(evaluator, CALL);
    let replies = registry.records.replies();
    for lister in listers.into_iter().filter_map(Value::function) {
        let is_of_its_server = |function: &Value<'a>| {
            function.function().and_then(|it| it.receiver).zip(lister.receiver).is_some_and(|(a, b)| a.is(b))
        };
        let beside = dispatchers.iter().find(|function| function.span.file == lister.def.span.file);
        let dispatcher = stored_under(registry, CALL).into_iter().max_by_key(is_of_its_server);
        let dispatcher = dispatcher.or(beside.or(dispatchers.first()).copied());
        let mut replies = replies.clone();
        // A client names the method too, and so does code that passes another server's list on.
        if (stored.is_none() && dispatcher.is_none()) || registry.has_tools() {
            replies.retain(|it| lister.def.span.contains(it.span) && names_a_new_tool(evaluator, registry, *it));
            if replies.is_empty() {
                continue;
            }
        }
        add_server(evaluator, registry, lister, dispatcher, replies);
    }
}

fn add_server<'a>(
    evaluator: &mut Evaluator<'a>,
    registry: &Registry<'a>,
    lister: &'a Closure<'a>,
    dispatcher: Option<Value<'a>>,
    replies: Vec<Value<'a>>,
) {
    let module = lister.scope.module;
    let anchor = lister.def.name.as_ref().map_or(draft::first_line(evaluator, lister.def.span), |name| name.span);
    let existing = registry.server_ids().find(|id| registry.server(*id).has_gaps);
    let id = existing
        .unwrap_or_else(|| registry.add_server(evaluator, module, registry.habits.unknown_sdk, None, Some(anchor)));
    if let Some(dispatcher) = dispatcher {
        registry.server(id).dispatcher.get_or_insert((dispatcher, Request::Unseen, module.scope()));
    }
    for reply in replies {
        let items = tools_in(evaluator, reply);
        if !items.is_empty() {
            let is_whole = listed::adopt(evaluator, registry, id, &items).is_none();
            registry.server(id).has_gaps = !is_whole;
        }
    }
}

fn stored_under<'a>(registry: &Registry<'a>, method: &str) -> Vec<Value<'a>> {
    registry.protocol_methods.borrow().iter().filter(|(key, _)| *key == method).map(|(_, function)| *function).collect()
}

/// Runs each lister that a table holds, since a project's own server class may also make a proxy that has no tools.
fn fullest_stored_lister<'a>(evaluator: &mut Evaluator<'a>, registry: &Registry<'a>) -> Option<Value<'a>> {
    stored_under(registry, LIST).into_iter().max_by_key(|function| {
        let (lister, span) = (function.function()?, function.span);
        let reply =
            evaluator.run_start_up(span, |it| it.call(*function, it.unknown_arguments(span), lister.scope, span));
        Some(tools_in(evaluator, reply).len())
    })
}

/// The entries of a reply, if one of them has a tool's schema.
fn tools_in<'a>(evaluator: &mut Evaluator<'a>, reply: Value<'a>) -> Vec<Item<'a>> {
    let items = entries(evaluator, reply, &["tools"]);
    let mut records = items.iter().flat_map(|item| item.value.alternatives()).filter_map(Value::object);
    if records.any(|record| INPUT_KEYS.iter().any(|key| record.has(key))) { items } else { Vec::new() }
}

fn names_a_new_tool<'a>(evaluator: &mut Evaluator<'a>, registry: &Registry<'a>, reply: Value<'a>) -> bool {
    let known: FxHashSet<_> =
        registry.servers.borrow().iter().flat_map(|server| &server.tools).map(|it| it.tool.name.clone()).collect();
    let mut records = tools_in(evaluator, reply).into_iter().filter_map(|item| item.value.object());
    records.any(|record| field(evaluator, record, &["name"]).as_str().is_some_and(|name| !known.contains(name)))
}
