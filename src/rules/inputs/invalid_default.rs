use super::untyped_parameter::is_string_by_omission;
use crate::model::{Intent, Json, JsonKind, Level, Part, Safety};
use crate::rules::{Check, Cost, Draft, Example, ParameterView, Review, Rule, ToolView};
use crate::text::{or_list, quote};

pub(super) static RULE: Rule = Rule {
    name: "invalid-default",
    level: Level::Warning,
    summary: "A default outside the parameter's own type, enum or bounds",
    has_fix: true,
    cost: Cost::each(Part::Inputs, 4.0, 8.0),
    what: "Reports a default that the parameter's own schema would refuse. A default of null counts only where the SDK \
           refuses null, as for `x: str = None`.",
    fix: "Lets the type take null, which is `safe`: the handler already gets it by default. For a text on an \
          older `mcp` it is `unsafe`, since that SDK then decodes a text such as `[1]` as JSON, and refuses the result.",
    why: "Models often pass the default back, and that call is refused. With zod 3, leaving the argument out fails too.",
    example: Example::python(
        r#"
@mcp.tool(annotations=ToolAnnotations(readOnlyHint=True))
def list_squares(count: Annotated[int, Field(ge=1, le=50, description="How many to list")] = 100) -> list[int]:
    """List the first square numbers in rising order, starting from zero."""
    return [n * n for n in range(count)]
"#,
    )
    .mended(&[("= 100", "= 10")]),
    check: Check::Parameter(check),
    ..Rule::BASE
};

fn check(review: &Review, tool: &ToolView, parameter: &ParameterView) -> Option<Draft> {
    // There the type is what is wrong, and that is reported as such.
    if is_string_by_omission(parameter) {
        return None;
    }
    if tool.validates_input && refuses_its_null(parameter) {
        let message = format!(
            "The default of {} is null, which its type refuses, so a model that passes it back gets an error. Let the type take null, or drop the default if it is required.",
            parameter.path
        );
        let title = format!("Let {} be null", parameter.path);
        let is_decoded = review.capabilities().decodes_optional_text
            && parameter.is_only("string")
            && parameter.declaration.is_some_and(|declared| declared.is_function_parameter());
        let safety = if is_decoded { Safety::Unsafe } else { Safety::Safe };
        return Some(Draft::new(parameter.anchor, message).weight(25).habit().remedy(safety, title, Intent::AllowNull));
    }
    let default = parameter.default()?;
    let reason = wrong_type(parameter, default)
        .or_else(|| out_of_set(parameter, default))
        .or_else(|| out_of_range(parameter, default))?;
    let message = format!(
        "The default of {}, {}, {reason}, so a model that passes it back is refused. Change the default or the schema.",
        parameter.path,
        shown(default)
    );
    Some(Draft::new(parameter.anchor, message))
}

fn refuses_its_null(parameter: &ParameterView) -> bool {
    let schema = &parameter.schema;
    let is_checked =
        parameter.declaration.is_some_and(|declared| declared.is_function_parameter() || declared.is_in_validator());
    is_checked
        && !schema.nullable
        && schema.member("default").is_some_and(|default| default.value.kind == JsonKind::Null)
        && schema.member("type").and_then(|stated| stated.value.as_str()).is_some_and(|name| name != "null")
}

fn shown(value: &Json) -> String {
    match &value.kind {
        JsonKind::String(text) => quote(text),
        JsonKind::Number(number) => number.to_string(),
        JsonKind::Bool(value) => value.to_string(),
        JsonKind::Array { .. } => "an array".to_owned(),
        JsonKind::Null => "null".to_owned(),
        JsonKind::Object { .. } | JsonKind::Unknown => "an object".to_owned(),
    }
}

fn wrong_type(parameter: &ParameterView, default: &Json) -> Option<String> {
    let fits = |name: &&str| match (&default.kind, *name) {
        (JsonKind::Number(_), "integer") => default.as_f64().is_some_and(|value| value.fract() == 0.0),
        (JsonKind::Number(_), "number") | (JsonKind::String(_), "string") | (JsonKind::Bool(_), "boolean") => true,
        (JsonKind::Array { .. }, "array") | (JsonKind::Object { .. }, "object") => true,
        _ => false,
    };
    let is_settled = parameter.schema.layers.iter().all(|layer| layer.is_complete())
        && parameter.schema.branches().iter().all(|branch| branch.member("type").is_some());
    (is_settled && !parameter.types.is_empty() && !parameter.types.iter().any(fits))
        .then(|| format!("is not of the published type, {}", or_list(&parameter.types)))
}

fn out_of_set(parameter: &ParameterView, default: &Json) -> Option<String> {
    let set = *parameter.schema.get("enum").known().filter(|set| set.is_complete() && !set.items().is_empty())?;
    let is_default =
        |item: &Json| item.kind == default.kind || item.as_f64().is_some_and(|n| Some(n) == default.as_f64());
    let is_scalar = !matches!(default.kind, JsonKind::Array { .. } | JsonKind::Object { .. });
    (is_scalar && !set.items().iter().any(is_default))
        .then(|| format!("is not {}", or_list(set.items().iter().map(shown))))
}

fn out_of_range(parameter: &ParameterView, default: &Json) -> Option<String> {
    let (value, keywords): (f64, &[&str]) = match &default.kind {
        JsonKind::Number(number) => (number.as_f64()?, &["minimum", "maximum", "exclusiveMinimum", "exclusiveMaximum"]),
        JsonKind::String(text) => (text.chars().count() as f64, &["minLength", "maxLength"]),
        JsonKind::Array { items, open: false } => (items.len() as f64, &["minItems", "maxItems"]),
        _ => return None,
    };
    keywords.iter().find_map(|keyword| {
        let bound = parameter.schema.get(keyword).known()?.as_f64()?;
        let breaks = match *keyword {
            "exclusiveMinimum" => value <= bound,
            "exclusiveMaximum" => value >= bound,
            _ if keyword.starts_with("min") => value < bound,
            _ => value > bound,
        };
        breaks.then(|| format!("breaks its {keyword} of {bound}"))
    })
}
