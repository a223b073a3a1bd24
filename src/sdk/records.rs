//! Recognises tools by their shape, where no registration could be traced to them.

use std::cell::RefCell;

use rustc_hash::{FxHashMap, FxHashSet};

use super::DiscoveryOptions;
use super::draft::{self, Draft, Place};
use super::listed::{self, INPUT_KEYS, OUTPUT_KEYS, field};
use super::registry::{Registry, ServerId};
use crate::base::Span;
use crate::eval::{Arguments, CallTerm, Class, Closure, Entry, Evaluator, Frame, Kind, Object, Value, param_name};
use crate::handler::Invocation;
use crate::model::{Fact, Hint, Json, ToolForm, Wiring};
use crate::schema;

/// Records that make up less of a server than this are taken for strays.
const STRAYS_ONE_IN: usize = 10;
const NAME_KEYS: [&str; 5] = ["name", "toolName", "tool_name", "NAME", "TOOL_NAME"];
const DESCRIPTION_KEYS: [&str; 2] = ["description", "DESCRIPTION"];
const SCHEMA_KEYS: [&str; 9] =
    ["inputSchema", "input_schema", "schema", "parameters", "params", "argsShape", "paramsSchema", "args", "input"];
/// Methods that work a name out, from the class's own for instance.
const NAME_METHODS: [&str; 4] = ["get_name", "getName", "name", "tool_name"];
const HANDLER_KEYS: [&str; 11] =
    ["handler", "apply", "execute", "handle", "callback", "run", "call", "cb", "fn", "func", "invoke"];
/// Keys of resources, prompts and command-line options, which also have a name and a description.
const FOREIGN_KEYS: [&str; 8] =
    ["uri", "uriTemplate", "uri_template", "mimeType", "messages", "arguments", "argsSchema", "in"];

/// The objects made at start-up that may turn out to matter.
#[derive(Default)]
pub(super) struct Seen<'a> {
    /// Each with whether it was passed through one of the configured factories.
    records: RefCell<Vec<(&'a Object<'a>, bool)>>,
    replies: RefCell<Vec<Value<'a>>>,
    /// By the place of a name's text, the first record that gave it a description.
    first_uses: RefCell<FxHashMap<Span, Place>>,
    /// Likewise, or by its own place if it has no name, the key under which a record has hints.
    hints: RefCell<FxHashMap<Span, Span>>,
}

impl<'a> Seen<'a> {
    pub(super) fn note(&self, evaluator: &mut Evaluator<'a>, options: &DiscoveryOptions, value: Value<'a>) {
        let Some(object) = value.object() else { return };
        if object.has("tools") {
            self.replies.borrow_mut().push(value);
        }
        let is_factory =
            |name: Option<&str>| name.is_some_and(|name| options.factories.iter().any(|factory| factory == name));
        let in_factory = |frame: &Frame<'a>| matches!(frame, Frame::Call { closure, .. } if is_factory(closure.name()));
        let is_declared = !options.factories.is_empty()
            && (is_factory(object.class.map(Class::name)) || evaluator.context().frames().any(in_factory));
        if let Some(name) =
            evaluator.entry(object, "name").filter(|_| object.has("description") && object.class.is_none())
        {
            self.first_uses
                .borrow_mut()
                .entry(name.value.plain().span)
                .or_insert(Place { definition: name.home, anchor: name.written });
        }
        let has_hint = |it: &Object<'a>| Hint::ALL.iter().any(|hint| it.has(hint.key()));
        if object.has("description")
            && object.class.is_none()
            && let Some(hints) =
                evaluator.entry(object, "annotations").filter(|it| it.value.object().is_some_and(has_hint))
        {
            let place = evaluator.entry(object, "name").map_or(object.span, |name| name.value.plain().span);
            self.hints.borrow_mut().insert(place, hints.key_value.span);
        }
        if NAME_KEYS.iter().any(|key| object.has(key)) {
            self.records.borrow_mut().push((object, is_declared));
        }
    }

    /// Notes the record passed to a factory that is not the project's own.
    pub(super) fn declare(&self, record: &'a Object<'a>) {
        self.records.borrow_mut().push((record, true));
    }

    /// Forgets the record that a library makes a resource or a prompt of.
    pub(super) fn note_use(&self, call: &CallTerm<'a>) {
        if let Some(record) = call.args.at(0).and_then(Value::object)
            && call.name().is_some_and(|name| name.ends_with("Resource") || name.ends_with("Prompt"))
        {
            self.records.borrow_mut().retain(|(other, _)| !std::ptr::eq(*other, record));
        }
    }

    /// The first record that used the name written at `span`.
    pub(super) fn first_named(&self, span: Span) -> Option<Place> {
        self.first_uses.borrow().get(&span).copied()
    }

    /// Where the record that is written at `span`, or whose name is, has hints.
    pub(super) fn hints_of(&self, span: Span) -> Option<Span> {
        self.hints.borrow().get(&span).copied()
    }

    /// Objects with a `tools` entry.
    pub(super) fn replies(&self) -> Vec<Value<'a>> {
        self.replies.take()
    }
}

/// The record in `make({ name, .. })` or `make(name, { .. })`.
pub(super) fn given_to<'a>(evaluator: &mut Evaluator<'a>, call: &CallTerm<'a>) -> Option<&'a Object<'a>> {
    let first = call.args.0.first().filter(|first| first.name().is_none())?;
    first.value.object().or_else(|| {
        let record = evaluator.copy_object(call.args.at(1)?.object()?);
        evaluator.put(record, Entry { written: first.written, ..Entry::new("name", first.written, first.value) });
        Some(record)
    })
}

/// Gives the records and classes that look like tools to the server that is missing some.
pub(super) fn adopt<'a>(evaluator: &mut Evaluator<'a>, registry: &Registry<'a>) {
    let (records, has_gaps) = (registry.records.records.take(), registry.has_gaps());
    let lacks_some = has_gaps || registry.servers.borrow().iter().any(|server| server.lists_more_later);
    let shaped = records.iter().filter(|(record, is_declared)| *is_declared || (lacks_some && is_tool_shaped(record)));
    let mut found: Vec<_> = shaped.map(|(record, _)| *record).collect();
    for class in evaluator.classes.clone() {
        let is_framework =
            class.libraries.iter().any(|base| base.package.contains("mcp") && base.last().ends_with("Tool"));
        let has = |keys: &[&str]| {
            class.lineage().any(|it| {
                keys.iter().any(|key| {
                    it.field(key).is_some()
                        || it
                            .def
                            .methods
                            .iter()
                            .any(|method| method.name.as_ref().is_some_and(|name| name.name == *key))
                })
            })
        };
        if registry.habits.modules_run_when_imported
            && (has_gaps || is_framework)
            && (has(&DESCRIPTION_KEYS) || class.ancestors.iter().any(|base| base.name().ends_with("Tool")))
            && has(&HANDLER_KEYS)
            && !has(&FOREIGN_KEYS)
        {
            found.extend(evaluator.specimen(class).object());
        }
    }
    add_tools(evaluator, registry, found);
    // A model's own function calls are described like this too, so it counts only where nothing else was found.
    if has_gaps && !registry.has_tools() {
        let functions = records.iter().map(|(record, _)| *record).filter(|record| describes_a_function(record));
        add_tools(evaluator, registry, functions.collect());
    }
}

fn describes_a_function(record: &Object<'_>) -> bool {
    record.has("description")
        && record.values().iter().filter_map(|it| it.object()).any(|it| it.has("properties"))
        && record.has("parameters")
}

fn add_tools<'a>(evaluator: &mut Evaluator<'a>, registry: &Registry<'a>, mut found: Vec<&'a Object<'a>>) {
    let need = |id: &ServerId| {
        let server = registry.server(*id);
        (server.has_gaps, server.lists_more_later)
    };
    let with_gaps = registry.server_ids().rev().max_by_key(need);
    let Some(module) = found.first().and_then(|record| evaluator.module_of(record.span.file)) else {
        return;
    };
    let id =
        with_gaps.unwrap_or_else(|| registry.add_server(evaluator, module, registry.habits.unknown_sdk, None, None));
    let mut names: FxHashSet<_> =
        registry.servers.borrow().iter().flat_map(|it| &it.tools).map(|it| it.tool.name.clone()).collect();
    // The record from which a listed tool was made may spell its name otherwise.
    let text = |draft: &Draft<'a>| draft.tool.description.span().zip(draft.tool.description.known().cloned());
    let texts: FxHashSet<_> = registry.servers.borrow().iter().flat_map(|it| &it.tools).filter_map(text).collect();
    // Of several records for one name, the protocol's own say most, and a builder's last step.
    found.sort_by_cached_key(|record| {
        let size = record.library.map(|_| (evaluator.entries(record).len(), record.span.range().len()));
        (size.is_none(), std::cmp::Reverse(size))
    });
    for record in found {
        if let Some(mut draft) = evaluator
            .run_start_up(record.span, |evaluator| read(evaluator, registry, id, record, module.scope()))
            .filter(|draft| text(draft).is_none_or(|text| !texts.contains(&text)))
            .filter(|draft| names.insert(draft.tool.name.clone()))
        {
            draft.tool.origin.wiring = Wiring::Untraced;
            registry.add_tool(id, Draft { is_known_by_shape: true, ..draft });
        }
    }
    // A few stray records beside a long list may well not be the entries that were lost.
    let server = &mut *registry.server(id);
    let adopted = server.tools.iter().filter(|draft| draft.is_known_by_shape).count();
    if adopted > 0 && STRAYS_ONE_IN * adopted >= server.tools.len() {
        server.generated.clear();
    }
}

fn is_tool_shaped(record: &Object<'_>) -> bool {
    let has = |keys: &[&str]| keys.iter().any(|key| record.has(key));
    let is_foreign =
        record.library.is_some_and(|library| !matches!(library.last(), "Tool" | "ToolBuilder")) || has(&FOREIGN_KEYS);
    !is_foreign
        && (has(&INPUT_KEYS)
            || (has(&DESCRIPTION_KEYS) && (record.has("schema") || (has(&SCHEMA_KEYS) && has(&HANDLER_KEYS)))))
}

/// Whatever stands between the record and the SDK was not read, and may add any option.
fn read<'a>(
    evaluator: &mut Evaluator<'a>,
    registry: &Registry<'a>,
    id: ServerId,
    record: &'a Object<'a>,
    scope: &'a crate::eval::Scope<'a>,
) -> Option<Draft<'a>> {
    if record.library.is_some() && record.class.is_none() {
        return listed::read(evaluator, registry, id, record);
    }
    if evaluator.entry(record, "hidden").is_some_and(|entry| entry.value.as_bool() == Some(true)) {
        return None;
    }
    let mut name = field(evaluator, record, &NAME_KEYS);
    if let Some(class) = record.class.filter(|_| name.as_str().is_none()) {
        let stated =
            NAME_KEYS.iter().find_map(|key| evaluator.class_member(class, key).filter(|it| it.as_str().is_some()));
        name = stated.or_else(|| {
            let method = field(evaluator, record, &NAME_METHODS);
            method
                .function()
                .map(|_| evaluator.call(method, Arguments::default(), scope, record.span).at(class.def.name.span))
        })?;
    }
    let text = name.as_str().filter(|text| !text.is_empty() && !text.contains(char::is_whitespace))?;
    let mut draft = Draft::new(evaluator, text, name.plain().span, ToolForm::Listed);
    let or_unknown = |value: Value<'a>| if value.is_nullish() { Value::unknown(value.span) } else { value };
    draft.set_title(or_unknown(field(evaluator, record, &["title"])));
    draft.set_description(or_unknown(field(evaluator, record, &DESCRIPTION_KEYS)));
    let (annotations, input, output) = (
        field(evaluator, record, &["annotations"]),
        field(evaluator, record, &SCHEMA_KEYS),
        field(evaluator, record, &OUTPUT_KEYS),
    );
    draft.set_annotations(evaluator, registry, &registry.sdk_of(id), or_unknown(annotations));
    if let Fact::Known(Json { kind: crate::model::JsonKind::Object { open, .. }, .. }, _) =
        &mut draft.tool.annotations.published
    {
        *open = true;
        draft.tool.annotations.lost.clear();
    }
    draft.tool.input = schema::of_any_kind(evaluator, registry, input, scope);
    draft.tool.output = Some(schema::of_any_kind(evaluator, registry, output, scope))
        .filter(|it| !it.is_unknown())
        .map_or(Fact::Unknown, |json| Fact::Known(json, output.span));
    let handler = field(evaluator, record, &HANDLER_KEYS);
    draft.set_doc(handler);
    if handler.function().is_some_and(takes_arguments_first) && registry.habits.handlers_take_one_object {
        let args = evaluator.positional(&[evaluator.input("", record.span), Value::unknown(record.span)]);
        let callee = handler
            .function()
            .map_or(handler, |closure| evaluator.with_receiver(closure, Value::new(Kind::Object(record), record.span)));
        draft.invocation = Some(Invocation { callee, args, scope, dispatch: None, before: Vec::new() });
    }
    let definition = record
        .class
        .map_or(record.span, |class| if class.def.span.contains(name.span) { class.def.span } else { record.span });
    let anchor =
        evaluator.entry(record, "name").map_or(draft::first_line(evaluator, definition), |entry| entry.written);
    draft.locate(evaluator, registry, Place { definition, anchor });
    Some(draft)
}

/// Whether its first parameter surely holds the arguments: it stands alone, or before a context.
fn takes_arguments_first(handler: &Closure<'_>) -> bool {
    match &handler.def.params[..] {
        [_] => true,
        [_, second] => matches!(param_name(second).trim_start_matches('_'), "ctx" | "context" | "extra"),
        _ => false,
    }
}
