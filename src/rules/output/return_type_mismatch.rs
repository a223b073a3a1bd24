use super::lists::returns;
use crate::model::{BareResults, Convention, Delivery, Envelope, Json, JsonKind, Level, Part, Return, Schema, Shape};
use crate::rules::errors::error_as_success::{flag_advice, with_flag_remedy};
use crate::rules::sources;
use crate::rules::{Check, Cost, Draft, Example, Review, Rule, ToolView};
use crate::text::or_list;

pub(super) static RULE: Rule = Rule {
    name: "return-type-mismatch",
    level: Level::Error,
    summary: "A returned value that its own output schema rejects",
    has_fix: true,
    cost: Cost::once(Part::Output, 15.0),
    what: "Reports a plainly typed result, such as a literal, a template or encoded JSON, that has the wrong type for the \
           output schema, lacks a required field, or has a field that the schema forbids. Values that pydantic would \
           convert are left alone. The structured content of an error result counts where the SDK's client checks it. \
           One of several results that a helper or decorator can give is `info`.",
    why: "The result fails validation, so the model gets a library error in place of the answer or the error message.",
    fix: "Where the result tells of a failure, raises the SDK's tool error or sets `isError`, keeping the message. It is \
          `unsafe`, since callers see another kind of result.",
    references: &[sources::TOOLS],
    example: Example::python(
        r#"
@mcp.tool(annotations=ToolAnnotations(readOnlyHint=True))
def measure_text(text: Annotated[str, Field(description="Plain prose, without markup")]) -> dict[str, int]:
    """Count the lines and the words of a passage, taking any white space as a separator."""
    size = {"lines": len(text.splitlines()), "words": len(text.split())}
    return json.dumps(size)
"#,
    )
    .mended(&[("json.dumps(size)", "size")]),
    check: Check::Tool(check),
    ..Rule::BASE
};

/// With these a pydantic model takes other names and types than it publishes.
const RESHAPES_INPUT: [&str; 5] = ["\"before\"", "'before'", "BeforeValidator", "populate_by_name", "validate_by_name"];

fn check(review: &Review, tool: &ToolView, drafts: &mut Vec<Draft>) {
    let (Some(json), Some(behaviour)) = (checked_schema(tool), &tool.behaviour) else { return };
    for (span, shape) in behaviour.error_data.iter().filter(|_| review.capabilities().checks_error_content) {
        let Some(flaw) = flaw(shape, &Schema::root(json), "", false) else { continue };
        let message = format!(
            "This error result {flaw}. The SDK's client checks it all the same, and hides the message. Leave structured content out of errors."
        );
        drafts.push(Draft::new(*span, message));
    }
    let draft = |result: &Return, flaw: String, step: &str| {
        let message = format!("{} {flaw}, so this result fails validation. {step}.", tool.name);
        let draft =
            Draft::new(result.span, message).level(if is_own(tool, result) { Level::Error } else { Level::Info });
        draft.related(tool.output.span().unwrap_or(result.span), "The output schema")
    };
    for result in returns(tool) {
        let flaw = rejection(review, tool, result, false);
        drafts.extend(flaw.map(|flaw| draft(result, flaw, "Make the value and the schema agree")));
    }
    for failure in &behaviour.failures {
        let Delivery::AsSuccess { result, .. } = &failure.delivery else { continue };
        let Some(flaw) = rejection(review, tool, result, true) else { continue };
        drafts.push(with_flag_remedy(draft(result, flaw, &flag_advice(review, tool, failure)), review, failure));
    }
}

/// Whether the SDK surely refuses this failure's result, which is then no success.
pub(in crate::rules) fn is_refused(review: &Review, tool: &ToolView, failure: &Return) -> bool {
    rejection(review, tool, failure, true).is_some()
}

/// A foreign wrapper may convert the result.
fn checked_schema<'a>(tool: &'a ToolView) -> Option<&'a Json> {
    tool.output.known().filter(|_| !tool.origin.has_foreign_wrapper)
}

/// A helper's other ways out may be meant for its other callers.
fn is_own(tool: &ToolView, result: &Return) -> bool {
    tool.behaviour.as_ref().is_some_and(|behaviour| behaviour.handler.contains(result.span))
        || returns(tool).iter().all(|other| other.span == result.span && other.shape == result.shape)
}

fn rejection(review: &Review, tool: &ToolView, result: &Return, is_message: bool) -> Option<String> {
    let (json, convention) = (checked_schema(tool)?, tool.origin.convention);
    let (root, shape) = (Schema::root(json), checked_shape(result, convention)?);
    // No error message converts to a number.
    let coerces = convention.coerces_results && !(is_message && shape == Shape::Text);
    let of_whole = flaw(&shape, &root, "", coerces)?;
    let may_be_reshaped = matches!(shape, Shape::Record { .. })
        && root.properties().iter().any(|field| review.file_mentions(field.key_span, &RESHAPES_INPUT));
    if may_be_reshaped {
        return None;
    }
    match root.properties() {
        // A model with one field named `result` looks just like the SDK's wrapper.
        [only] if only.key == "result" && (convention.coerces_results || review.capabilities().wraps_other_outputs) => {
            flaw(&shape, &Schema::new(&only.value, json), "", coerces)
        }
        _ => Some(of_whole),
    }
}

/// The value that is held against the schema.
fn checked_shape(result: &Return, convention: Convention) -> Option<Shape> {
    match (&result.envelope, convention.checked_bare_results) {
        (Envelope::Result { structured }, _) if convention.checks_structured_content => structured.clone(),
        (Envelope::Bare, BareResults::All) if result.encoded.is_some() => Some(Shape::Text),
        (Envelope::Bare, BareResults::All) => Some(result.shape.clone()),
        (Envelope::Bare, BareResults::Records) if result.encoded.is_none() => {
            matches!(result.shape, Shape::Record { .. }).then(|| result.shape.clone())
        }
        _ => None,
    }
}

/// A clause that says how `shape`, found at `path`, breaks `schema`.
fn flaw(shape: &Shape, schema: &Schema, path: &str, coerces: bool) -> Option<String> {
    let types = schema.types();
    let is_understood = schema.layers.iter().all(|layer| !layer.is_open())
        && schema.branches().iter().all(|branch| !branch.types().is_empty());
    if types.is_empty() || !is_understood {
        return None;
    }
    let (given, fitting): (_, &[&str]) = match shape {
        Shape::Unknown | Shape::Media => return None,
        Shape::Null if allows_null(schema) => return None,
        Shape::Null => ("null", &[]),
        Shape::Text if coerces => ("text", &["string", "integer", "number", "boolean"]),
        Shape::Text => ("text", &["string"]),
        Shape::Bool | Shape::Integer | Shape::Number if coerces => {
            ("a number or boolean", &["integer", "number", "boolean"])
        }
        Shape::Bool => ("a boolean", &["boolean"]),
        Shape::Integer | Shape::Number => ("a number", &["integer", "number"]),
        Shape::List(_) => ("a list", &["array"]),
        // An instance of a class may be serialised as anything.
        Shape::Record { open: true, .. } if coerces => return None,
        Shape::Record { .. } => ("an object", &["object"]),
    };
    let place = if path.is_empty() { String::new() } else { format!(" for {path}") };
    if !types.iter().any(|name| fitting.contains(name)) {
        return Some(format!("returns {given}{place} where its output schema has the type {}", or_list(types)));
    }
    let below = |key: &str| if path.is_empty() { key.to_owned() } else { format!("{path}.{key}") };
    match shape {
        _ if !schema.branches().is_empty() => None,
        Shape::List(item) if **item != Shape::Null => {
            flaw(item, &schema.child("items")?, &format!("the items{}", place.replace(" for ", " of ")), coerces)
        }
        Shape::Record { fields, open } => {
            let declared = schema.properties();
            let is_given = |key: &str| fields.iter().any(|(field, _)| field == key);
            let lacking = declared.iter().find(|property| {
                !open
                    && !is_given(&property.key)
                    && schema.requires(&property.key) == Some(true)
                    && Schema::new(&property.value, schema.root).member("default").is_none()
            });
            let is_closed =
                schema.member("additionalProperties").is_some_and(|others| others.value.kind == JsonKind::Bool(false));
            let of_field =
                |(key, inner): &(smol_str::SmolStr, Shape)| match declared.iter().find(|property| property.key == *key)
                {
                    Some(member) => flaw(inner, &Schema::new(&member.value, schema.root), &below(key), coerces),
                    None if is_closed && !coerces && !schema.may_have_more_properties() => {
                        Some(format!("returns {}, which its output schema does not allow", below(key)))
                    }
                    None => flaw(inner, &schema.child("additionalProperties")?, &below(key), coerces),
                };
            let lacks = lacking
                .map(|property| format!("returns no {}, which its output schema requires", below(&property.key)));
            lacks.or_else(|| fields.iter().find_map(of_field))
        }
        _ => None,
    }
}

fn allows_null(schema: &Schema) -> bool {
    let listed =
        schema.member("type").is_some_and(|types| types.value.items().iter().any(|name| name.as_str() == Some("null")));
    schema.nullable || listed || schema.member("nullable").is_some()
}
