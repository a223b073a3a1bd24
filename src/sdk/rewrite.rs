//! Changes that a project makes to its tools after registering them.
//!
//! Code that asks the SDK for a tool gets a view: a record with the tool's fields. What that code
//! does to the record is read back. Where it cannot be followed, whatever it names is unknown.

use rustc_hash::FxHashSet;

use super::draft::Draft;
use super::listed;
use super::registry::{Registry, ServerId};
use crate::base::Span;
use crate::eval::{CallTerm, Evaluator, Flavor, Kind, Object, Term, Value};
use crate::model::{Fact, Json, JsonKind, Tool};
use crate::syntax::outline;

/// Keywords that give a schema its structure. Every rewrite names them, to walk the schema.
const STRUCTURE: [&str; 5] = ["type", "properties", "items", "$defs", "definitions"];
/// How many of the project's functions are searched for what a rewrite names.
const MAX_FUNCTIONS: usize = 24;

/// The SDK's own ways to look at registered tools.
pub(super) fn call<'a>(
    evaluator: &mut Evaluator<'a>,
    registry: &Registry<'a>,
    call: &CallTerm<'a>,
) -> Option<Value<'a>> {
    let span = call.span;
    if call.callee.external().is_some_and(|it| it.path == NEXT_LISTER) {
        return Some(list(evaluator, registry, registry.listing.get()?, span));
    }
    let (receiver, name) = call.method()?;
    match name {
        "to_mcp_tool" if receiver.object().is_some() => {
            let copy = evaluator.deep_copy(receiver).object()?;
            let schema = listed::field(evaluator, copy, &["parameters"]);
            evaluator.set(copy, "inputSchema", schema);
            evaluator.set(copy, "input_schema", schema);
            Some(Value::new(Kind::Object(copy), receiver.span))
        }
        "list_all" => Some(list(evaluator, registry, registry.listing.get()?, span)),
        "list_tools" | "_list_tools" | "_list_tools_mcp" | "_mcp_list_tools"
            if !call.is_decorator && (call.is_awaited || call.subject() == "_tool_manager") =>
        {
            Some(list(evaluator, registry, registry.known_server(receiver)?, span))
        }
        "get_tools" => Some(table(evaluator, registry, registry.known_server(receiver)?, span)),
        "get_tool" => {
            let (id, wanted) = (registry.known_server(receiver)?, call.args.get(0, "name")?.as_str()?);
            let at = registry.server(id).tools.iter().rposition(|draft| draft.tool.name == wanted)?;
            Some(view(evaluator, registry, id, at))
        }
        _ => None,
    }
}

/// The global that stands for the next link in a chain of middleware.
pub(super) const NEXT_LISTER: &str = "<next lister>";

fn list<'a>(evaluator: &mut Evaluator<'a>, registry: &Registry<'a>, id: ServerId, span: Span) -> Value<'a> {
    if registry.listing.get() == Some(id) {
        super::assemble::absorb_mounts(evaluator, registry, id);
    }
    let count = registry.server(id).tools.len();
    let views: Vec<_> = (0..count).map(|at| view(evaluator, registry, id, at)).collect();
    evaluator.list_of(views, span)
}

/// The views by name.
pub(super) fn table<'a>(evaluator: &mut Evaluator<'a>, registry: &Registry<'a>, id: ServerId, span: Span) -> Value<'a> {
    let (table, views) = (evaluator.literal_object(span), list(evaluator, registry, id, span));
    for item in evaluator.iterate(views) {
        if let Some(name) = evaluator.member(item.value, "name", span).as_str() {
            evaluator.set(table, name, item.value);
        }
    }
    Value::new(Kind::Object(table), span)
}

pub(super) fn view<'a>(evaluator: &mut Evaluator<'a>, registry: &Registry<'a>, id: ServerId, at: usize) -> Value<'a> {
    let existing = registry.server(id).tools[at].view;
    let view = existing.unwrap_or_else(|| {
        let tool = registry.server(id).tools[at].tool.clone();
        let record = record_of(evaluator, registry, &tool);
        let function = registry.server(id).tools[at].invocation.as_ref().map(|invocation| invocation.callee);
        function.into_iter().for_each(|function| evaluator.set(record, "fn", function));
        record
    });
    registry.server(id).tools[at].view = Some(view);
    Value::new(Kind::Object(view), view.span)
}

pub(super) fn record_of<'a>(evaluator: &mut Evaluator<'a>, registry: &Registry<'a>, tool: &Tool) -> &'a Object<'a> {
    let span = tool.name_span;
    let record = evaluator.new_object(Flavor::Record, None, span);
    evaluator.set(record, "name", evaluator.string(&tool.name, span));
    let texts = [("title", &tool.title), ("description", &tool.description)]
        .map(|(key, text)| (key, text.clone().and_then(|it| Some(Json::string(&it, text.span()?)))));
    let output_key = registry.habits.view_output_key;
    for (key, fact) in texts
        .into_iter()
        .chain([(output_key, tool.output.clone()), ("annotations", tool.annotations.published.clone())])
    {
        let value = match &fact {
            Fact::Known(json, _) => registry.notes.to_value(evaluator, json),
            Fact::Absent => Value::undefined(span),
            Fact::Unknown => Value::unknown(span),
        };
        evaluator.set(record, key, value);
    }
    let schema = registry.notes.to_value(evaluator, &tool.input);
    let keys = registry.habits.view_input_keys;
    keys.iter().for_each(|key| evaluator.set(record, key, schema));
    for key in ["tags", "meta", "fn", "fn_metadata", "enabled", "handler", "callback"] {
        evaluator.set(record, key, Value::unknown(span));
    }
    record
}

/// Takes a tool's fields from `record`, keeping where it was written.
pub(super) fn read_back<'a>(
    evaluator: &mut Evaluator<'a>,
    registry: &Registry<'a>,
    id: ServerId,
    at: usize,
    record: &'a Object<'a>,
) {
    let mut draft = registry.server(id).tools[at].clone();
    let before = draft.tool.clone();
    listed::read_fields(evaluator, registry, id, record, &mut draft);
    // Whichever name for the schema was assigned last holds it.
    for key in ["parameters", "input_schema"] {
        if let Some(entry) = evaluator.entry(record, key).filter(|entry| entry.written != before.input.span) {
            draft.tool.input = registry.notes.to_json(evaluator, entry.value);
        }
    }
    if draft.tool.input.is_unknown() {
        draft.tool.input = before.input;
        let span = draft.tool.input.span;
        blur_schema(&mut draft.tool.input, &|keyword| !STRUCTURE.contains(&keyword), span);
    }
    draft.tool.annotations.lost = before.annotations.lost;
    draft.tool.origin = before.origin;
    if !draft.tool.annotations.published.is_absent() {
        draft.tool.origin.annotations_slot = None;
    }
    draft.view = None;
    registry.server(id).tools[at] = draft;
}

/// Reads back every view that was handed out.
pub(super) fn read_back_views<'a>(evaluator: &mut Evaluator<'a>, registry: &Registry<'a>, id: ServerId) {
    if registry.server(id).sdk.capabilities.decorates_into_objects {
        take_assigned_fields(evaluator, registry, id);
    }
    let views: Vec<_> =
        registry.server(id).tools.iter().enumerate().filter_map(|(at, draft)| Some((at, draft.view?))).collect();
    views.into_iter().for_each(|(at, view)| read_back(evaluator, registry, id, at, view));
}

/// Where the decorator gives the tool itself, what is assigned to the decorated function is the tool's.
fn take_assigned_fields<'a>(evaluator: &mut Evaluator<'a>, registry: &Registry<'a>, id: ServerId) {
    let function_of = |draft: &Draft<'a>| draft.invocation.as_ref()?.callee.function();
    let functions: Vec<_> = registry.server(id).tools.iter().map(function_of).collect();
    for (at, function) in functions.into_iter().enumerate().filter_map(|(at, function)| Some((at, function?))) {
        for key in ["parameters", "description", "output_schema", "annotations"] {
            if let Some(entry) = evaluator.entry(function.attributes, key)
                && let Some(view) = view(evaluator, registry, id, at).object()
            {
                evaluator.put(view, entry);
            }
        }
    }
}

/// The names and texts in `entry`, and in the project's functions that it calls. Only for use after start-up, since
/// looking a name up runs its definition.
pub(super) fn words_of<'a>(evaluator: &mut Evaluator<'a>, entry: Value<'a>) -> FxHashSet<&'a str> {
    let (mut functions, mut words) = (Vec::from_iter(entry.function()), FxHashSet::default());
    let mut next = 0;
    while let Some(&function) = functions.get(next).filter(|_| next < MAX_FUNCTIONS) {
        next += 1;
        for word in outline::words(outline::Node::Function(function.def)).into_iter().filter(|word| words.insert(*word))
        {
            let method = function.owner.and_then(|class| evaluator.class_member(class, word));
            functions.extend(method.or_else(|| evaluator.find_name(function.scope, word)).and_then(Value::function));
        }
    }
    words
}

/// Whether code that every call passes through looks at the result, and may make an error of it.
pub(super) fn flags_failures<'a>(evaluator: &mut Evaluator<'a>, around_calls: Value<'a>) -> bool {
    let words = words_of(evaluator, around_calls);
    let has = |wanted: &[&str]| wanted.iter().any(|word| words.contains(word));
    has(&["structured_content", "content"]) && has(&["is_error", "isError", "ToolError"])
}

/// Makes unknown whatever `rewriter`, or a function that it calls, names.
pub(super) fn blur<'a>(evaluator: &mut Evaluator<'a>, registry: &Registry<'a>, id: ServerId, rewriter: Value<'a>) {
    read_back_views(evaluator, registry, id);
    let words = words_of(evaluator, rewriter);
    let names = |keys: &[&str]| keys.iter().any(|key| words.contains(key));
    for draft in &mut registry.server(id).tools {
        let tool = &mut draft.tool;
        if names(&["annotations", "with_annotations", "annotate"]) && tool.annotations.published.is_absent() {
            (tool.annotations.published, tool.origin.annotations_slot) = (Fact::Unknown, None);
        }
        if names(&listed::INPUT_KEYS) || names(&["parameters"]) {
            let span = tool.input.span;
            blur_schema(&mut tool.input, &|keyword| words.contains(keyword) && !STRUCTURE.contains(&keyword), span);
        }
    }
}

/// A field that is assigned to some item that was taken from a server may be that of any of its tools.
pub(super) fn blur_field<'a>(registry: &Registry<'a>, target: Value<'a>, field: &str) {
    let is_item = |value: &Value<'a>| matches!(value.untyped().term(), Some(Term::Element(_) | Term::Index(..)));
    let mut holders = target.sources().skip_while(|value| !is_item(value));
    let Some(id) = holders.find_map(|value| registry.known_server(value)) else { return };
    for Draft { tool, .. } in &mut registry.server(id).tools {
        let origin = &mut tool.origin;
        match field {
            "annotations" => (tool.annotations.published, origin.annotations_slot) = (Fact::Unknown, None),
            // Such code mostly fills in what the author left out.
            "description" if tool.description.known().is_none_or(String::is_empty) => {
                (tool.description, origin.description_slot) = (Fact::Unknown, None)
            }
            "title" if tool.title.is_absent() => (tool.title, origin.title_slot) = (Fact::Unknown, None),
            "output_schema" | "outputSchema" => (tool.output, origin.output_slot) = (Fact::Unknown, None),
            _ => {}
        }
    }
}

fn blur_schema(schema: &mut Json, is_touched: &dyn Fn(&str) -> bool, span: Span) {
    match &mut schema.kind {
        JsonKind::Array { items, .. } => items.iter_mut().for_each(|item| blur_schema(item, is_touched, span)),
        JsonKind::Object { members, .. } => {
            for member in members {
                match (member.key.as_str(), &mut member.value.kind) {
                    ("properties" | "$defs" | "definitions", JsonKind::Object { members, .. }) => {
                        members.iter_mut().for_each(|it| blur_schema(&mut it.value, is_touched, span))
                    }
                    (keyword, _) if is_touched(keyword) => member.value = Json::unknown(span),
                    _ => blur_schema(&mut member.value, is_touched, span),
                }
            }
        }
        _ => {}
    }
}
