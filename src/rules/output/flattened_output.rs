use super::lists::returns;
use crate::model::{EffectKind, Envelope, Level, Part, Return};
use crate::rules::{Check, Cost, Draft, Example, Review, Rule, ToolView};
use crate::text::and_list;

pub(super) static RULE: Rule = Rule {
    name: "flattened-output",
    level: Level::Info,
    summary: "Records are formatted into text that the model must parse again",
    cost: Cost::once(Part::Output, 3.0),
    what: "Reports a reading tool that prints two or more fields of each record of a list, or four labelled fields of one \
           record, into its text, and returns no structured content beside it.",
    why: "A value that holds the separator breaks the layout, and identifiers get miscopied on the way to the next call.",
    example: Example::python(
        r#"
@mcp.tool(annotations=ToolAnnotations(readOnlyHint=True))
def list_shelves():
    """List every shelf of the library with its code and its subject."""
    shelves = json.loads(Path("shelves.json").read_text())
    return "\n".join(f"{shelf['code']}: {shelf['subject']}" for shelf in shelves)
"#,
    )
    .mended(&[(
        r#""\n".join(f"{shelf['code']}: {shelf['subject']}" for shelf in shelves)"#,
        r#"{"shelves": shelves}"#,
    )]),
    check: Check::Tool(check),
    ..Rule::BASE
};

fn check(review: &Review, tool: &ToolView, drafts: &mut Vec<Draft>) {
    if tool.effect.kind != EffectKind::Read {
        return;
    }
    let is_structured = |result: &Return| matches!(result.envelope, Envelope::Result { structured: Some(_) });
    let mut unstructured = returns(tool).iter().filter(|result| !is_structured(result));
    let Some((template, fields)) = unstructured.find_map(|it| Some((it.flattened?, &it.printed_fields))) else {
        return;
    };
    let fields = if fields.len() < 2 { "the fields".to_owned() } else { and_list(fields) };
    let message = format!(
        "{} formats {fields} of its records into text ({}), which a model must parse again. Return the records as \
         structured content.",
        tool.name,
        review.place(template)
    );
    drafts.push(Draft::new(tool.origin.anchor, message).related(template, "The fields are formatted here"));
}
