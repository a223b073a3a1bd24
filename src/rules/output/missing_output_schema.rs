use super::lists::returns;
use crate::model::{Envelope, Fact, Intent, Json, Level, Part, Return, Safety, Schema, Shape};
use crate::rules::sources;
use crate::rules::{Check, Cost, Draft, Example, Review, Rule, ToolView};
use crate::text::{action_of, and_list};

pub(super) static RULE: Rule = Rule {
    name: "missing-output-schema",
    level: Level::Info,
    summary: "Nothing tells clients what the result holds",
    has_fix: true,
    cost: Cost::once(Part::Output, 10.0),
    what: "Reports a tool with no output schema, or with one that only wraps a string, any value or an open object. It \
           is `info` when the handler visibly returns records, and else a `hint`. Tools that return images, audio, \
           resources or nothing are left alone, as are those that delete, set or move something and only confirm it.",
    why: "Without a schema a model learns the fields only by calling the tool, and a program cannot chain its result \
          into another call.",
    fix: "Derives a type or schema from the records that the handler returns. It is `unsafe`, since the SDK then \
          validates every result.",
    references: &[sources::TOOLS],
    example: Example::python(
        r#"
@mcp.tool(annotations=ToolAnnotations(readOnlyHint=True))
def measure_text(text: Annotated[str, Field(description="Plain prose, without markup")]) -> dict:
    """Count the lines and the words of a passage, taking any white space as a separator."""
    return {"lines": len(text.splitlines()), "words": len(text.split())}
"#,
    )
    .mended(&[
        ("@mcp.tool", "class Size(BaseModel):\n    lines: int\n    words: int\n\n\n@mcp.tool"),
        ("-> dict", "-> Size"),
        (
            r#"{"lines": len(text.splitlines()), "words": len(text.split())}"#,
            "Size(lines=len(text.splitlines()), words=len(text.split()))",
        ),
    ]),
    check: Check::Tool(check),
    ..Rule::BASE
};

/// Fields that tell of the call, and not of its result.
const ENVELOPE: [&str; 6] = ["ok", "success", "status", "error", "message", "version"];
/// Names that say nothing of what a field holds. `widgets: list[dict]` says something.
const WRAPPERS: [&str; 6] = ["result", "data", "value", "output", "payload", "response"];
const MAX_DEPTH: usize = 3;

fn check(review: &Review, tool: &ToolView, drafts: &mut Vec<Draft>) {
    let lack = match &tool.output {
        Fact::Absent => "has no output schema",
        Fact::Known(schema, _) => match vagueness(schema) {
            Some(lack) => lack,
            None => return,
        },
        Fact::Unknown => return,
    };
    let results = returns(tool);
    let is_void = |result: &Return| result.shape == Shape::Null || result.span.start == result.span.end;
    let has_nothing_to_describe = results.iter().any(|result| result.shape == Shape::Media)
        || (!results.is_empty() && results.iter().all(is_void))
        || only_confirms(tool);
    if has_nothing_to_describe || review.capabilities().publishes_inputs_only {
        return;
    }
    let name = &tool.name;
    let upgrade = review
        .capabilities()
        .output_schemas_come_with
        .map(|release| review.upgrade_advice(release))
        .unwrap_or_default();
    let is_list = results.iter().any(|result| matches!(result.shape, Shape::List(_)));
    let wrap = if is_list && review.capabilities().needs_object_output {
        " Put the list under a key, since this SDK takes only an object."
    } else {
        ""
    };
    let draft = match results.iter().find_map(|result| Some((result, field_names(result)?))) {
        Some((result, fields)) => {
            let message = format!(
                "{name} returns records with {} ({}) but {lack}, so clients cannot rely on those fields. Declare them \
                 in an output schema.{wrap}{upgrade}",
                and_list(fields),
                review.place(result.span)
            );
            Draft::new(tool.origin.anchor, message).related(result.span, "The records are returned here").remedy(
                Safety::Unsafe,
                "Add an output schema for the returned records",
                Intent::AddOutputSchema,
            )
        }
        None => {
            let message = format!(
                "{name} {lack}, so a model cannot tell what it will get back before calling. Return named fields and \
                 declare them.{wrap}{upgrade}"
            );
            Draft::new(tool.origin.anchor, message).level(Level::Hint)
        }
    };
    drafts.push(draft);
}

/// Whether it changes what the caller names, and only says so in words made of its arguments.
fn only_confirms(tool: &ToolView) -> bool {
    let action = action_of(&tool.words).map(|(_, action)| action);
    let is_confirmation = |result: &Return| {
        result.shape == Shape::Text
            && !result.may_identify
            && result.encoded.is_none()
            && !matches!(result.envelope, Envelope::Result { structured: Some(_) })
    };
    matches!(action, Some("delete" | "clear" | "set" | "rename" | "move"))
        && !returns(tool).is_empty()
        && returns(tool).iter().all(is_confirmation)
}

/// How a schema fails to say anything.
fn vagueness(json: &Json) -> Option<&'static str> {
    let root = Schema::root(json);
    let is_wrapper = matches!(root.properties(), [only] if only.key == "result") && !root.may_have_more_properties();
    let value = if is_wrapper { Schema::new(&root.properties()[0].value, json) } else { root };
    if value.types() == ["string"] {
        let is_free = ["enum", "format", "pattern", "const"].iter().all(|keyword| value.get(keyword).is_absent());
        return is_free.then_some("has an output schema that only wraps a string");
    }
    if is_wrapper && takes_anything(&value) {
        return Some("has an output schema that allows any value");
    }
    names_nothing(&value, MAX_DEPTH).then_some("has an output schema that names no fields")
}

fn takes_anything(value: &Schema) -> bool {
    let is_free = ["type", "enum", "const", "properties"].iter().all(|keyword| value.get(keyword).is_absent());
    (is_free && value.branches().is_empty())
        || ["string", "array", "object"].iter().all(|it| value.types().contains(it))
}

/// Whether all the data lies in wrappers that take anything, or in objects without fields.
fn names_nothing(value: &Schema, depth: usize) -> bool {
    let item = value.child("items").unwrap_or_else(|| value.clone());
    if depth == 0 || item.types() != ["object"] || !item.branches().is_empty() {
        return false;
    }
    if item.properties().is_empty() {
        let has_typed_values =
            item.child("additionalProperties").is_some_and(|values| !values.layers[0].members().is_empty());
        return !has_typed_values && !item.may_have_more_properties();
    }
    let mut data = item.properties().iter().filter(|field| !ENVELOPE.contains(&field.key.as_str())).peekable();
    data.peek().is_some()
        && data.all(|field| {
            let held = Schema::new(&field.value, value.root);
            WRAPPERS.contains(&field.key.as_str()) && (takes_anything(&held) || names_nothing(&held, depth - 1))
        })
}

fn field_names(result: &Return) -> Option<Vec<&str>> {
    let shape = match &result.envelope {
        Envelope::Result { structured: Some(shape) } => shape,
        _ => &result.shape,
    };
    let record = if let Shape::List(item) = shape { item } else { shape };
    let Shape::Record { fields, .. } = record else { return None };
    (!fields.is_empty()).then(|| fields.iter().map(|(key, _)| key.as_str()).collect())
}
