//! What start-up does through the handle that `registerTool` gives.

use super::tool::Reading;
use crate::catalog::package::Sign;
use crate::eval::{CallTerm, Evaluator, Object, Value};
use crate::sdk::draft;
use crate::sdk::registry::{Registry, ServerId};
use crate::sdk::transform::Transform;

pub(super) fn call<'a>(
    evaluator: &mut Evaluator<'a>,
    registry: &Registry<'a>,
    handle: Value<'a>,
    call: &CallTerm<'a>,
) -> Option<Value<'a>> {
    let registration = handle.call().filter(|it| matches!(it.name(), Some("registerTool" | "tool")))?;
    let id = registry.known_server(registration.method()?.0)?;
    let name = registration.args.at(0)?.as_str();
    let is_certain = !evaluator.context().frames().any(|frame| draft::branch(frame).is_some());
    if call.name()? == "update" {
        let changes = call.args.at(0)?.object()?;
        let changes_list = evaluator.entries(changes).iter().any(|it| !matches!(it.key, "enabled" | "_meta"));
        let mut applied = || apply(evaluator, registry, id, name.filter(|_| is_certain)?, changes, call);
        if changes_list && applied().is_none() {
            registry.server(id).transforms.push(Transform::Unknown(draft::first_line(evaluator, call.span)));
        }
        if changes.has("enabled") {
            registry.server(id).hidden.retain(|hidden| Some(*hidden) != name);
        }
    } else if call.name()? == "remove" {
        registry.server(id).remove_tool(name?, (!is_certain).then_some(call.span));
    } else if is_certain && registry.candidates.find(Sign::Name("enable")).is_none() {
        // A tool that is switched on again later is still reviewed.
        registry.server(id).hidden.push(name?);
    }
    Some(handle)
}

/// `None` when the tool may get another name or handler.
fn apply<'a>(
    evaluator: &mut Evaluator<'a>,
    registry: &Registry<'a>,
    id: ServerId,
    name: &str,
    changes: &'a Object<'a>,
    call: &CallTerm<'a>,
) -> Option<()> {
    let entries = evaluator.entries(changes);
    if changes.is_open() || entries.iter().any(|it| !it.is_certain || matches!(it.key, "name" | "callback")) {
        return None;
    }
    let at = registry.server(id).tools.iter().rposition(|draft| draft.tool.name == name)?;
    let draft = registry.server(id).tools[at].clone();
    let mut reading = Reading::resume(evaluator, registry, id, call, draft);
    for entry in entries.into_iter().filter(|entry| !entry.value.is_nullish()) {
        match entry.key {
            "title" => reading.draft.set_title(entry.value),
            "description" => reading.draft.set_description(entry.value),
            "annotations" => {
                reading.draft.set_annotations(reading.evaluator, registry, &registry.sdk_of(id), entry.value)
            }
            "paramsSchema" => reading.draft.tool.input = reading.input(entry.value),
            "outputSchema" => {
                reading.draft.tool.output = reading.output(entry.value);
                reading.draft.tool.origin.output_slot = draft::slot(entry.value);
            }
            _ => {}
        }
    }
    registry.server(id).tools[at] = reading.draft;
    Some(())
}
