//! Annotations as they reach the client.

use super::draft::{self, Draft};
use super::registry::Registry;
use crate::eval::{Entry, Evaluator, Value};
use crate::model::{Fact, Hint, JsonKind, LostAnnotation, LostReason, Member};
use crate::schema::JsonExt;
use crate::sdk::used::UsedSdk;

/// Whether `key` is meant as a hint, in any spelling.
pub(super) fn is_hint_key(key: &str) -> bool {
    let squeezed = key.replace('_', "");
    Hint::ALL.iter().any(|hint| hint.key().eq_ignore_ascii_case(&squeezed))
}

fn convert_as_pydantic(hint: &mut Member) {
    let written = match &hint.value.kind {
        JsonKind::Number(number) => number.to_string(),
        JsonKind::String(text) => text.to_lowercase(),
        _ => return,
    };
    match written.as_str() {
        "1" | "on" | "t" | "true" | "y" | "yes" => hint.value.kind = JsonKind::Bool(true),
        "0" | "off" | "f" | "false" | "n" | "no" => hint.value.kind = JsonKind::Bool(false),
        _ => {}
    }
}

impl<'a> Draft<'a> {
    pub(super) fn set_annotations(
        &mut self,
        evaluator: &mut Evaluator<'a>,
        registry: &Registry<'a>,
        sdk: &UsedSdk,
        value: Value<'a>,
    ) {
        if value.alternatives().all(Value::is_nullish) {
            self.tool.annotations.published = Fact::Absent;
            self.tool.origin.annotations_slot = draft::slot(value);
            return;
        }
        let mut json = registry.notes.to_json(evaluator, value);
        let JsonKind::Object { members, .. } = &mut json.kind else {
            self.tool.annotations.published = Fact::Unknown;
            return;
        };
        // A struct's fields get their wire names from serde.
        let is_struct =
            value.alternatives().filter_map(Value::object).any(|object| object.flavor != crate::eval::Flavor::Map);
        let is_renamed = sdk.listing.normalises_annotations || (registry.habits.serialises_structs && is_struct);
        members.retain(|member| member.value.kind != JsonKind::Null);
        for member in members.iter_mut().filter(|_| is_renamed) {
            if let Some(hint) = Hint::ALL.iter().find(|hint| hint.snake_case_key() == member.key) {
                member.key = hint.key().into();
            }
        }
        if is_struct && registry.habits.structs_convert_values {
            members.iter_mut().filter(|member| is_hint_key(&member.key)).for_each(convert_as_pydantic);
        }
        let is_known = |member: &Member| member.key == "title" || Hint::ALL.iter().any(|hint| hint.key() == member.key);
        let dropped = members.extract_if(.., |member| sdk.listing.normalises_annotations && !is_known(member));
        self.tool
            .annotations
            .lost
            .extend(dropped.map(|member| LostAnnotation { member, reason: LostReason::UnknownKey }));
        let span = json.span;
        self.tool.annotations.published = Fact::Known(json, span);
        self.tool.origin.annotations_slot = None;
    }

    /// Notes the hints among `entries`, which the SDK does not read there.
    pub(super) fn note_misplaced(
        &mut self,
        evaluator: &mut Evaluator<'a>,
        registry: &Registry<'a>,
        entries: impl IntoIterator<Item = Entry<'a>>,
    ) {
        for entry in entries.into_iter().filter(|entry| is_hint_key(entry.key) && entry.value.as_bool().is_some()) {
            // A project's record may hold a hint that is copied to the right place as well.
            if self.tool.annotations.get(entry.key).is_absent() {
                let member = crate::model::Json::member_of(
                    entry.key,
                    entry.key_value.span,
                    registry.notes.to_json(evaluator, entry.value),
                );
                self.tool.annotations.lost.push(LostAnnotation { member, reason: LostReason::Misplaced });
            }
        }
    }
}
