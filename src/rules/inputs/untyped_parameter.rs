use indexmap::IndexSet;

use crate::model::{
    Constraint, Declaration, Intent, JsonKind, JsonType, Level, MemberSource, Part, Safety, Sink, UseKind,
};
use crate::rules::{Check, Cost, Draft, Example, ParameterView, Review, Rule, ToolView};
use crate::text::{and_list, mentions, words};

pub(super) static RULE: Rule = Rule {
    name: "untyped-parameter",
    level: Level::Warning,
    summary: "A parameter with no type, or a free-form object whose keys the handler knows",
    has_fix: true,
    cost: Cost::each(Part::Inputs, 5.0, 15.0),
    what: "Reports a parameter whose schema states no type, unless its text says that any value will do, a Python \
           parameter with no annotation that is published as a string and used as something else, and an object with \
           no properties from which the handler reads fixed keys. A nested, optional or described parameter that may \
           be meant to take anything is only `info`, and so is one that another tool is said to supply, or whose keys \
           only a helper of several tools reads.",
    why: "Models tend to send an untyped value as a string, JSON included, and cannot know the keys of an object that \
          lists none.",
    fix: "A type that follows from the default or from the handler's checks is `unsafe`, since other values are then \
          refused. Otherwise each type is offered as `manual`.",
    example: Example::typescript(
        r#"
server.registerTool(
  "convert_to_fahrenheit",
  {
    description: "Convert a temperature from the Celsius scale, without rounding.",
    inputSchema: { degrees: z.any().describe("Temperature in Celsius") },
    annotations: { readOnlyHint: true },
  },
  async ({ degrees }) => ({ content: [{ type: "text", text: String(degrees * 1.8 + 32) }] }),
);
"#,
    )
    .mended(&[("z.any()", "z.number()")]),
    check: Check::Parameter(check),
    ..Rule::BASE
};

const TYPES: [(JsonType, &str); 4] = [
    (JsonType::String, "a string"),
    (JsonType::Integer, "an integer"),
    (JsonType::Number, "a number"),
    (JsonType::Boolean, "a boolean"),
];

fn check(review: &Review, tool: &ToolView, parameter: &ParameterView) -> Option<Draft> {
    let is_untyped = parameter.lacks(&["type", "enum", "const", "properties", "items"])
        && parameter.schema.branches().is_empty()
        && parameter.schema.layers.last().is_some_and(|last| last.member("$ref").is_none() && last.member("allOf").is_none())
        // A bare `true` has a rule of its own.
        && matches!(parameter.member.value.kind, JsonKind::Object { .. });
    if is_untyped || is_string_by_omission(parameter) {
        untyped(tool, parameter)
    } else if parameter.is_only("object") && parameter.schema.properties().is_empty() {
        free_form(review, tool, parameter)
    } else {
        None
    }
}

/// Whether the SDK publishes it as a string only because it has no annotation.
pub(super) fn is_string_by_omission(parameter: &ParameterView) -> bool {
    parameter.declaration.is_some_and(Declaration::is_function_parameter)
        && parameter.schema.member("type").is_some_and(|member| member.source == MemberSource::Library)
}

fn untyped(tool: &ToolView, parameter: &ParameterView) -> Option<Draft> {
    if tool.texts_about(parameter).flat_map(|(text, _)| words(text)).any(|word| word == "any" || word == "arbitrary") {
        return None;
    }
    let path = &parameter.path;
    let by_default = parameter.default().and_then(|default| match &default.kind {
        JsonKind::String(_) => Some(JsonType::String),
        JsonKind::Bool(_) => Some(JsonType::Boolean),
        JsonKind::Number(number) => Some(if number.is_f64() { JsonType::Number } else { JsonType::Integer }),
        _ => None,
    });
    let likely = by_default.or_else(|| {
        parameter.uses.iter().find_map(|argument_use| match argument_use.kind {
            UseKind::Limits => Some(JsonType::Integer),
            UseKind::AtLeast { .. } | UseKind::AtMost { .. } => Some(JsonType::Number),
            UseKind::OneOf { .. } | UseKind::Extensions(_) | UseKind::Reaches(Sink::Path, _) => Some(JsonType::String),
            _ => None,
        })
    });
    let message = match likely {
        _ if !is_string_by_omission(parameter) => format!(
            "{path} has no type in the schema, so a model may send it as a string whatever it is. Declare its type."
        ),
        None | Some(JsonType::String) => return None,
        Some(_) => format!(
            "{path} has no annotation, so it is published as a string, which the handler does not expect. Declare its type."
        ),
    };
    let safety = if likely.is_some() { Safety::Unsafe } else { Safety::Manual };
    let offered = TYPES.into_iter().filter(|(json_type, _)| likely.is_none_or(|likely| likely == *json_type));
    // Deep in a record, or with a text of its own, it is mostly meant to take anything.
    let is_meant = likely.is_none()
        && (parameter.depth > 0 || !parameter.description().is_absent() || parameter.required != Some(true));
    let is_harmless = is_meant || by_default == Some(JsonType::String);
    let draft = Draft::new(parameter.anchor, message).level(if is_harmless { Level::Info } else { Level::Warning });
    Some(offered.fold(draft, |draft, (json_type, label)| {
        draft.remedy(safety, format!("Declare {path} as {label}"), Intent::Constrain(vec![Constraint::Type(json_type)]))
    }))
}

fn free_form(review: &Review, tool: &ToolView, parameter: &ParameterView) -> Option<Draft> {
    if parameter.schema.may_have_more_properties() || !parameter.schema.branches().is_empty() {
        return None;
    }
    let path = &parameter.path;
    let lookups: Vec<_> = (tool.behaviour.as_ref()?.uses.iter())
        .filter(|argument_use| argument_use.kind == UseKind::LookedUp)
        .filter_map(|lookup| Some((lookup.parameter.strip_prefix(path.as_str())?.strip_prefix('.')?, lookup.span)))
        // Code that accepts `{"options": {..}}` for `options` only unwraps it.
        .filter(|(key, _)| key.split('.').next() != Some(parameter.name))
        .collect();
    let (_, span) = lookups.first()?;
    let keys: IndexSet<&str> = lookups.iter().map(|(key, _)| *key).collect();
    // A glance at one key of an optional object, which is passed on whole, does not give it a shape.
    if keys.len() == 1 && parameter.required != Some(true) {
        return None;
    }
    let is_named =
        |key: &&&str| mentions(tool.text(), key) || tool.texts_about(parameter).any(|(text, _)| mentions(text, key));
    // The rest are mostly aliases and fallbacks.
    let is_told = 3 * keys.iter().filter(is_named).count() >= 2 * keys.len();
    let message = format!(
        "The handler reads {} from {path} ({}), but the schema lists no properties, so a model must guess the keys. \
         Declare them.",
        and_list(keys),
        review.place(*span)
    );
    // A described map of one type of value is open by design.
    let is_open_map = !parameter.description().is_absent()
        && parameter.schema.child("additionalProperties").is_some_and(|value| !value.types().is_empty());
    // What another tool returns is handed on as it is.
    let names_its_source = |text: &str| {
        let mut names = text.split(|it: char| !it.is_alphanumeric() && it != '_').filter(|name| name.contains('_'));
        names.any(|name| name != tool.name && review.tool_named(name).is_some())
    };
    let is_copied = tool.texts_about(parameter).any(|(text, _)| names_its_source(text));
    // A helper of several tools looks for the keys of each.
    let is_read_there = |other: &&ToolView| other.behaviour.iter().flat_map(|it| &it.uses).any(|it| it.span == *span);
    let is_shared = !parameter.description().is_absent() && review.tools.iter().filter(is_read_there).count() > 1;
    let level = if is_told || is_open_map || is_copied || is_shared { Level::Info } else { Level::Warning };
    Some(Draft::new(parameter.anchor, message).level(level).related(*span, "A key is read here"))
}
