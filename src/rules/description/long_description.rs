use crate::model::{Level, Part};
use crate::rules::sources;
use crate::rules::{Check, Cost, Draft, Example, Review, Rule, ToolView};
use crate::text::quote;

const LIMIT: usize = 2048;
/// What is lost below this is mostly a last example, or pointers to other tools.
const SLIGHT_EXCESS: usize = 500;

pub(super) static RULE: Rule = Rule {
    name: "long-description",
    level: Level::Warning,
    summary: "A description of more than 2,048 characters",
    cost: Cost::once(Part::Description, 6.0),
    what: "Reports a published description that is longer than 2,048 characters, and says where it would be cut. It \
           is `info` when under 500 characters are lost, indentation aside.",
    why: "Claude Code drops the rest without a word, and every request pays for the tokens. Put the essentials first, \
          and move a manual to a resource.",
    references: &[sources::CLAUDE_CODE],
    example: Example::python(
        r#"
RULES = "Bicycles are hired by the day and must be back, clean and locked, before the shop closes. " * 30


@mcp.tool(description="Return the hours at which the shop is open today. " + RULES)
def get_opening_hours() -> str:
    return "09:00 to 17:00"
"#,
    )
    .mended(&[(" \" + RULES", "\"")]),
    check: Check::Tool(check),
    ..Rule::BASE
};

fn check(_: &Review, tool: &ToolView, drafts: &mut Vec<Draft>) {
    let text = tool.known_text().trim_end();
    if let Some((cut, _)) = text.char_indices().nth(LIMIT) {
        let message = format!(
            "The description of {} has {} characters. Claude Code keeps {LIMIT}, so a model never sees what follows from \
             {}. Put the essentials first and move the rest to a resource.",
            tool.name,
            text.chars().count(),
            quote(&text[text[..cut].trim_end_matches(|c: char| c.is_ascii_alphanumeric()).len()..])
        );
        // Python 3.13 takes the indentation off a docstring.
        let unindented: usize =
            text.split_inclusive('\n').map(|line| line.trim_start_matches(' ').chars().count()).sum();
        let level = if unindented < LIMIT + SLIGHT_EXCESS { Level::Info } else { Level::Warning };
        drafts.push(Draft::new(tool.origin.anchor, message).level(level).weight(100));
    }
}
