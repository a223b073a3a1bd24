//! What a model has to guess about a parameter that has only a name and a type.

use smol_str::SmolStr;

use crate::model::{Json, JsonKind, Schema, UseKind};
use crate::rules::{ParameterView, Review, ToolView};
use crate::text::{mentions, sentences, stem, words};

#[rustfmt::skip]
const MEASURES: &[&str] = &[
    "timeout", "duration", "delay", "interval", "ttl", "wait", "time", "timestamp", "distance", "radius", "weight",
    "amount", "threshold", "speed", "angle",
];
#[rustfmt::skip]
const HAVE_A_FORM: &[&str] = &[
    "date", "time", "datetime", "timestamp", "since", "until", "start", "end", "period", "range", "interval", "duration",
    "timeframe", "color", "colour", "filter", "filters", "sort", "schedule", "cron", "due", "deadline",
];
#[rustfmt::skip]
const SAY_NOTHING: &[&str] = &[
    "mode", "type", "kind", "action", "operation", "status", "state", "level", "format", "method", "strategy", "scope",
    "data", "options", "params", "parameters", "config", "settings", "args", "payload", "flags", "spec",
];
const SETTLED_BY_A_SIBLING: [(&str, &str); 2] = [("state", "city"), ("method", "url")];
const DATE_FORMS: &[&str] = &["yyyy", "iso"];
const REFERENCES: &[&str] = &["id", "ids", "ref", "handle", "identifier"];

/// A phrase that follows "must guess"; `None` when the name, the type and the tool's text settle it.
pub(super) fn to_guess(review: &Review, tool: &ToolView, parameter: &ParameterView) -> Option<&'static str> {
    let value = parameter.schema.child("items").unwrap_or_else(|| parameter.schema.clone());
    let takes_no_more =
        value.member("additionalProperties").is_none_or(|more| more.value.kind == JsonKind::Bool(false));
    let is_stated = ["enum", "const", "format", "pattern", "examples"]
        .iter()
        .any(|key| !value.get(key).is_absent() && !is_number(&value))
        || value.member("enum").is_some()
        || value.member("properties").is_some_and(|fields| !fields.value.members().is_empty() || takes_no_more)
        || value.child("additionalProperties").is_some_and(|entry| !entry.types().is_empty())
        || value.types() == ["boolean"];
    let (last, qualifiers) = parameter.words.split_last().filter(|_| !is_stated)?;
    let last = last.as_str();
    if is_number(&value) {
        let is_bounded = !parameter.lacks(&["maximum"]) && last == "threshold";
        // A weight of 73 shows its unit, and so does a wait of 30 or of 5000.
        let is_shown = parameter.default().and_then(Json::as_f64).is_some_and(|usual| match last {
            "timeout" | "interval" | "delay" => usual > 0.0 && !(61.0..1000.0).contains(&usual),
            "weight" | "angle" | "threshold" => usual > 0.0,
            _ => false,
        });
        let has_own_unit = ["currency", "unit", "units", "frequency"].iter().any(|name| tool.parameter(name).is_some())
            || qualifiers.last().is_some_and(|word| word == "unit")
            || (matches!(last, "time" | "timestamp") && tool.description_words().iter().any(|word| word == "unix"));
        return (MEASURES.contains(&last) && !is_bounded && !is_shown && !has_own_unit).then_some("its unit");
    }
    let is_media_type = last == "type" && qualifiers.last().is_some_and(|it| matches!(it.as_str(), "mime" | "media"));
    let owner = &parameter.path[..parameter.path.len() - parameter.name.len()];
    let is_settled_by =
        |(word, sibling): &(&str, &str)| last == *word && tool.parameter(&[owner, sibling].concat()).is_some();
    if is_media_type || SETTLED_BY_A_SIBLING.iter().any(is_settled_by) {
        return None;
    }
    // A default shows one value, and so the form.
    let has_example = parameter.default().and_then(Json::as_str).is_some_and(|text| !text.is_empty());
    // A sentence that only lists the parameters tells nothing of them.
    let is_named = |thing: &SmolStr| {
        let is_it = |word: &SmolStr| stem(word) == stem(thing);
        let tells = |(at, sentence): (usize, &str)| {
            words(sentence).any(|word| is_it(&word)) && (at == 0 || tool.is_explained_by(sentence))
        };
        tool.words.iter().any(is_it)
            || (tool.description_words().iter().any(is_it) && sentences(tool.text()).enumerate().any(tells))
    };
    // A model leaves out an optional object that it knows nothing of.
    let is_extra = parameter.required != Some(true) && value.types() == ["object"];
    let is_in_instructions =
        |form: &str| review.server.instructions.known().is_some_and(|text| words(text).any(|word| word == form));
    let shows_form = (is_named(&last.into()) && (lists_values(tool.text()) || is_named(&"format".into())))
        || (last.starts_with("date") && DATE_FORMS.iter().any(|it| is_named(&(*it).into()) || is_in_instructions(it)));
    // `name_filter` takes a name, where the tool says that it filters by name.
    let picks_by_a_field = last == "filter"
        && value.types() == ["string"]
        && qualifiers.last().is_some_and(is_named)
        && tool.description_words().iter().any(|word| stem(word) == stem(last));
    let is_end_of_a_range = matches!(last, "before" | "after")
        && value.types() == ["string"]
        && qualifiers.iter().any(|it| HAVE_A_FORM.contains(&it.as_str()) || it.ends_with("ed"));
    if (HAVE_A_FORM.contains(&last) || is_end_of_a_range) && !picks_by_a_field && !has_example && !shows_form {
        Some("how to write it")
    } else if REFERENCES.contains(&last)
        && parameter.required == Some(true)
        && qualifiers.last().is_some_and(|thing| !is_named(thing))
        && !is_common_currency(review, parameter)
    {
        Some("where to get it")
    } else if SAY_NOTHING.contains(&last)
        && !is_extra
        && !has_example
        && !is_named(&last.into())
        && !lists_values(tool.text())
        && !names_known_choices(tool, parameter)
        && !(matches!(last, "data" | "payload")
            && value.types() == ["string"]
            && qualifiers.last().is_some_and(is_named))
    {
        Some("which values it takes")
    } else {
        None
    }
}

/// Whether the tool's text names each value that the handler tells apart.
fn names_known_choices(tool: &ToolView, parameter: &ParameterView) -> bool {
    parameter.uses.iter().any(|used| match &used.kind {
        UseKind::OneOf { choices, .. } => {
            choices.len() > 1 && choices.iter().all(|choice| mentions(tool.text(), choice))
        }
        _ => false,
    })
}

/// Whether a text lists single words, as in "Supports: audio, video, quiz" or "once/daily/cron".
fn lists_values(text: &str) -> bool {
    let is_value =
        |item: &&str| !item.is_empty() && item.chars().all(|it| it.is_alphanumeric() || "_-`'\"".contains(it));
    let has_run = |items: Vec<&str>| items.windows(3).any(|run| run.iter().all(is_value));
    text.split([':', '(']).skip(1).any(|rest| has_run(rest.split([',', ')']).map(str::trim).collect()))
        || text
            .split([' ', '(', ')', '.', ','])
            .any(|word| !word.starts_with('/') && has_run(word.split('/').collect()))
}

fn is_number(schema: &Schema) -> bool {
    matches!(schema.types()[..], ["integer"] | ["number"])
}

/// Whether so many tools take it that a model has it from its first call.
fn is_common_currency(review: &Review, parameter: &ParameterView) -> bool {
    review.tools.iter().filter(|tool| tool.parameter(parameter.name).is_some()).nth(2).is_some()
}
