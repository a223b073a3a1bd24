//! Tools that are sent as written: the entries that a list handler returns.

use rustc_hash::{FxHashMap, FxHashSet};

use super::draft::{self, Draft, Place};
use super::habits::{Habits, RecordOptions};
use super::registry::{Registry, ServerId};
use super::rewrite;
use crate::catalog::package::Sign;
use crate::eval::{Evaluator, Flavor, Item, Kind, Object, Value};
use crate::model::{Defect, DefectKind, Fact, Json, Slot, SlotKind, ToolForm, Wiring};
use crate::schema::zod;
use crate::syntax::ir::ExprKind;

pub(super) const INPUT_KEYS: [&str; 2] = ["inputSchema", "input_schema"];
pub(super) const OUTPUT_KEYS: [&str; 2] = ["outputSchema", "output_schema"];

/// The first of `keys` that a record has, as an entry or through its class; else what it gives for
/// the first key.
pub(super) fn field<'a>(evaluator: &mut Evaluator<'a>, record: &'a Object<'a>, keys: &[&'a str]) -> Value<'a> {
    let (whole, span) = (Value::new(Kind::Object(record), record.span), record.span);
    let key = keys
        .iter()
        .find(|key| record.has(key) || record.class.is_some_and(|class| evaluator.class_member(class, key).is_some()));
    match (record.flavor, key) {
        (Flavor::Map, _) => evaluator.index(whole, &[Value::str(key.unwrap_or(&keys[0]), span)], span),
        (Flavor::Instance, None) if !record.is_open() && !Habits::of(evaluator.language).instances_are_open => {
            Value::undefined(span)
        }
        _ => evaluator.member(whole, key.unwrap_or(&keys[0]), span),
    }
}

pub(super) fn run_listers<'a>(evaluator: &mut Evaluator<'a>, registry: &Registry<'a>) {
    for id in registry.server_ids() {
        let listers = std::mem::take(&mut registry.server(id).listers);
        for lister in listers {
            registry.listing.set(Some(id));
            let reply = evaluator.run_start_up(lister.span, |evaluator| {
                evaluator.call(lister.function, lister.args, lister.scope, lister.span)
            });
            registry.listing.set(None);
            let items = entries(evaluator, reply, &["tools"]);
            let was_high_level = !registry.server(id).tools.is_empty();
            let has_inner = registry.has_tools();
            let unknown = adopt(evaluator, registry, id, &items);
            match unknown {
                Some(entry) if was_high_level => {
                    rewrite::blur(evaluator, registry, id, lister.function);
                    // It may list rightly what the SDK would not.
                    let mut server = registry.server(id);
                    server.defects.iter_mut().for_each(|defect| defect.is_certain &= defect.kind != DefectKind::Misuse);
                    drop(server);
                    if entry.call().is_some_and(|maker| maker.name() == Some("from_function")) {
                        registry.add_gap(id, entry, draft::first_line(evaluator, entry.span));
                    }
                }
                // A wrapper around another server passes that one's list on.
                Some(_) if has_inner && rewrite::words_of(evaluator, lister.function).contains("list_tools") => {
                    registry.server_ids().for_each(|inner| rewrite::blur(evaluator, registry, inner, lister.function));
                }
                Some(name) => registry.add_gap(id, name, draft::first_line(evaluator, lister.span)),
                None if changes_its_list(registry) => registry.server(id).lists_more_later = !was_high_level,
                None => doubt_those_left_out(evaluator, registry, id, &items),
            }
        }
    }
}

fn changes_its_list(registry: &Registry<'_>) -> bool {
    let announcers = ["sendToolListChanged", "send_tool_list_changed", "notify_tool_list_changed"];
    announcers.into_iter().any(|name| registry.candidates.find(Sign::Name(name)).is_some())
}

/// A registered tool that the list leaves out may still be called by name.
fn doubt_those_left_out<'a>(evaluator: &mut Evaluator<'a>, registry: &Registry<'a>, id: ServerId, items: &[Item<'a>]) {
    let records = items.iter().flat_map(|item| item.value.alternatives()).filter_map(Value::object);
    let names = records.map(|record| field(evaluator, record, &["name"])).collect::<Vec<_>>();
    let names: FxHashSet<_> = names.into_iter().filter_map(|name| draft::likely_text(evaluator, name)).collect();
    for draft in registry.server(id).tools.iter_mut().filter(|_| !names.is_empty()) {
        if !names.contains(draft.tool.name.as_str()) {
            draft.tool.origin.wiring = Wiring::Unnamed;
        }
    }
}

/// The entries of a reply, which is a list or has one under one of `keys`.
pub(super) fn entries<'a>(evaluator: &mut Evaluator<'a>, reply: Value<'a>, keys: &[&'a str]) -> Vec<Item<'a>> {
    let list_in = |evaluator: &mut Evaluator<'a>, reply: Value<'a>| {
        reply.object().map_or(reply, |reply| field(evaluator, reply, keys))
    };
    let list = match reply.kind {
        Kind::Either(replies) => evaluator.map_usable(replies, reply.span, list_in),
        _ => list_in(evaluator, reply),
    };
    evaluator.iterate(list)
}

/// Adds the listed tools to a server. Gives an entry that could not be read, if there is one.
pub(super) fn adopt<'a>(
    evaluator: &mut Evaluator<'a>,
    registry: &Registry<'a>,
    id: ServerId,
    items: &[Item<'a>],
) -> Option<Value<'a>> {
    let registered: FxHashMap<_, _> =
        registry.server(id).tools.iter().enumerate().map(|(at, it)| (it.tool.name.clone(), at)).collect();
    let (mut unknown, mut lost_schema) = (None, None);
    for item in items {
        for (arm, entry) in item.value.alternatives().filter(|entry| !entry.is_nullish()).enumerate() {
            let Some((record, mut draft)) =
                entry.object().and_then(|record| Some((record, read(evaluator, registry, id, record)?)))
            else {
                unknown = Some(entry);
                continue;
            };
            if let Some(&at) = registered.get(&draft.tool.name) {
                rewrite::read_back(evaluator, registry, id, at, record);
                continue;
            }
            let input = field(evaluator, record, &INPUT_KEYS);
            if let Some(message) = refusal(&draft.tool.name, record, input) {
                registry.server(id).defects.push(draft.misuse(
                    draft::first_line(evaluator, draft.tool.origin.anchor),
                    message,
                    None,
                ));
            }
            let made = input
                .object()
                .map_or(Some(input), |spread| spread.rest.get().filter(|_| !spread.has("properties")))
                .and_then(Value::call);
            lost_schema = lost_schema.or_else(|| made.filter(|call| zod::is_lost_in(evaluator, registry, call)));
            let frames = item.when.into_iter().flat_map(|when| when.frames());
            draft.tool.conditions.extend(frames.filter_map(draft::branch));
            if matches!(item.value.kind, Kind::Either(_)) {
                draft.tool.conditions.push(crate::model::Branch { choice: item.value.span, arm: arm as u32 });
            }
            registry.add_tool(id, draft);
        }
    }
    if let Some(call) = lost_schema {
        let message = "zodToJsonSchema cannot read zod 4, so clients see no parameters or refuse the list. Use \
                       z.toJSONSchema in each such place.";
        let place = draft::first_line(evaluator, call.span);
        registry.server(id).defects.push(Defect::new(DefectKind::Misuse, place, message.to_owned()));
    }
    unknown
}

/// Why clients refuse a list with this entry, if they do.
fn refusal(name: &str, record: &Object<'_>, input: Value<'_>) -> Option<String> {
    if matches!(input.kind, Kind::Missing(_)) && record.flavor == Flavor::Record && record.library.is_none() {
        return Some(format!(
            "{name} is listed with no inputSchema, so clients refuse the whole list. Put its JSON Schema under that key."
        ));
    }
    let is_zod = zod::is_schema(input) && input.call()?.name()? != "toJSONSchema";
    is_zod.then(|| {
        format!(
            "The inputSchema of {name} is a zod object, which a list handler sends as it is, so clients refuse the \
             list or see no parameters. Convert it to JSON Schema."
        )
    })
}

/// Reads a record that has the protocol's own fields.
pub(super) fn read<'a>(
    evaluator: &mut Evaluator<'a>,
    registry: &Registry<'a>,
    id: ServerId,
    record: &'a Object<'a>,
) -> Option<Draft<'a>> {
    let name = field(evaluator, record, &["name"]);
    let sdk = registry.sdk_of(id);
    let mut draft = Draft::new(evaluator, draft::likely_text(evaluator, name)?, name.plain().span, ToolForm::Listed);
    draft.tool.validates_input = sdk.listing.validates_listed_input;
    read_fields(evaluator, registry, id, record, &mut draft);
    let entries = evaluator.entries(record);
    draft.note_misplaced(evaluator, registry, entries.iter().copied());
    let name_entry = entries.iter().find(|entry| entry.key == "name");
    let definition = name_entry
        .map(|entry| entry.home)
        .filter(|home| home.range().len() > name.span.range().len())
        .unwrap_or(record.span);
    draft.locate(
        evaluator,
        registry,
        Place { definition, anchor: name_entry.map_or(name.span, |entry| entry.written) },
    );
    adjust_slots(evaluator, record, definition, &mut draft);
    Some(draft)
}

/// Reads everything but the name.
pub(super) fn read_fields<'a>(
    evaluator: &mut Evaluator<'a>,
    registry: &Registry<'a>,
    id: ServerId,
    record: &'a Object<'a>,
    draft: &mut Draft<'a>,
) {
    draft.set_title(field(evaluator, record, &["title"]));
    draft.set_description(field(evaluator, record, &["description"]));
    let annotations = field(evaluator, record, &["annotations"]);
    draft.set_annotations(evaluator, registry, &registry.sdk_of(id), annotations);
    let (input, output) = (field(evaluator, record, &INPUT_KEYS), field(evaluator, record, &OUTPUT_KEYS));
    draft.tool.input =
        if input.is_nullish() { Json::unknown(record.span) } else { registry.notes.to_json(evaluator, input) };
    draft.tool.output = registry.notes.to_fact(evaluator, output);
    draft.tool.origin.output_slot = draft::slot(output);
    if let Fact::Known(Json { kind: crate::model::JsonKind::Null, .. }, _) = draft.tool.output {
        draft.tool.output = Fact::Absent;
    }
}

/// An option of a library's record is added the way that the record was made.
pub(super) fn adjust_slots<'a>(
    evaluator: &mut Evaluator<'a>,
    record: &'a Object<'a>,
    home: crate::base::Span,
    draft: &mut Draft<'a>,
) {
    let origin = &mut draft.tool.origin;
    let slots = [
        ("annotations", &mut origin.annotations_slot),
        ("title", &mut origin.title_slot),
        ("description", &mut origin.description_slot),
        ("output_schema", &mut origin.output_slot),
    ];
    let is_call = evaluator.written_at(record.span).is_some_and(|it| matches!(it.kind, ExprKind::Call(_)));
    for (key, slot) in slots {
        let written = evaluator
            .entry(record, key)
            .filter(|entry| matches!(entry.value.kind, Kind::Null) && entry.written == entry.value.span);
        match (
            slot.as_mut().filter(|slot| slot.container == record.span),
            Habits::of(evaluator.language).record_options,
        ) {
            (None, RecordOptions::Builders) if written.is_some() && record.library.is_some() => {
                *slot = written.map(|none| Slot { container: none.written, key: key.into(), kind: SlotKind::Replace })
            }
            (Some(slot), RecordOptions::Keywords) if record.library.is_some() => slot.kind = SlotKind::Keyword,
            (Some(slot), RecordOptions::Builders) if record.library.is_some() && is_call => {
                (slot.kind, slot.key) = (SlotKind::Builder, key.into())
            }
            (Some(_), RecordOptions::Builders) if record.library.is_some() => *slot = None,
            // A copy made by spreading passes on whatever the author adds to the original.
            (Some(slot), _) => slot.container = home,
            (None, _) => {}
        }
    }
}
