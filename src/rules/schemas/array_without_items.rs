use crate::model::{Fact, Intent, JsonKind, JsonType, Level, Part, Profile, Safety};
use crate::rules::{Check, Cost, Draft, Example, Review, Rule, ToolView};

pub(super) static RULE: Rule = Rule {
    name: "array-without-items",
    level: Level::Error,
    summary: "An array schema with no `items`",
    has_fix: true,
    refused_by: &[Profile::OpenAi, Profile::Gemini],
    cost: Cost::each(Part::Inputs, 8.0, 16.0),
    what: "Reports a node of the input schema, at any depth, that has the type `array` and no `items`. A Python \
           `tuple[A, B]` is one, since it publishes only `prefixItems`. It is a `warning` where `array` is one of a \
           list of types.",
    why: "VS Code fails every chat request while such a tool is enabled, and Gemini refuses it too.",
    fix: "Adding `items: {}`, which accepts the same values, is `safe`. Each element type is offered as `manual`.",
    references: &[("VS Code fails every request", "https://github.com/microsoft/vscode/issues/246119")],
    example: Example::python(
        r#"
@mcp.tool(annotations=ToolAnnotations(readOnlyHint=True))
def measure_distance(point: Annotated[tuple[float, float], Field(description="East and north, in metres")]) -> float:
    """Measure the straight line from the origin to a point on the plane."""
    return (point[0] ** 2 + point[1] ** 2) ** 0.5
"#,
    )
    .mended(&[("tuple[float, float], Field(", "list[float], Field(min_length=2, max_length=2, ")]),
    check: Check::Tool(check),
    ..Rule::BASE
};

fn check(_: &Review, tool: &ToolView, drafts: &mut Vec<Draft>) {
    let arrays = tool.nodes().iter().filter(|node| node.has_type("array"));
    for node in arrays.filter(|node| !node.is_composed() && !node.path.is_empty()) {
        match node.json.get("items") {
            Fact::Absent => {}
            Fact::Known(items, _) if items.kind == JsonKind::Bool(false) => {}
            _ => continue,
        }
        let path = &node.path;
        let consequence = "so VS Code fails every request while the tool is enabled";
        if node.json.member("prefixItems").is_some() {
            let message = format!(
                "{path} has a tuple, which is published as an array with no items, {consequence}. Use a list of one \
                 type with a fixed length, or an object."
            );
            drafts.push(node.draft(node.anchor, message));
            continue;
        }
        let add = |element| Intent::AddItems { array: node.json.span, element };
        let report = |flaw: &str| node.draft(node.anchor, format!("{path} {flaw}. State the type of its elements."));
        // VS Code looks only at a type that stands alone. Vendors may still refuse it.
        let mut draft = if node.json.member("type").is_some_and(|types| types.value.as_str().is_none()) {
            report("may be an array with no items, which clients may refuse").level(Level::Warning)
        } else {
            report(&format!("has an array with no items, {consequence}"))
        };
        draft = draft.remedy(Safety::Safe, format!("Allow any element in {path}"), add(None));
        for (element, plural) in [(JsonType::String, "strings"), (JsonType::Number, "numbers")] {
            let title = format!("Declare the elements of {path} as {plural}");
            draft = draft.remedy(Safety::Manual, title, add(Some(element)));
        }
        drafts.push(draft);
    }
}
