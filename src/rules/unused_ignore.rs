use super::{Example, Rule};
use crate::model::Level;

pub(super) static RULES: &[&Rule] = &[&RULE];

static RULE: Rule = Rule {
    name: "unused-ignore",
    level: Level::Hint,
    summary: "An ignore comment that silences nothing",
    what: "Reports a rule named in an `mcp-analyzer: ignore[...]` comment that has no finding there.",
    why: "A comment that has outlived its finding will hide the next one, and a misspelt rule name never hid anything.",
    example: Example::python(
        r#"
@mcp.tool(annotations=ToolAnnotations(readOnlyHint=True))
def get_opening_hours() -> str:  # mcp-analyzer: ignore[missing-annotations]
    """Return the hours at which the shop is open today."""
    return "09:00 to 17:00"
"#,
    )
    .mended(&[("  # mcp-analyzer: ignore[missing-annotations]", "")]),
    ..Rule::BASE
};
