use rustc_hash::FxHashMap;

use super::lists::{has_key, has_member, identified_thing, is_listing, returns};
use crate::model::{Level, Part};
use crate::rules::{Check, Cost, Draft, Example, ParameterView, Review, Rule, ToolView};
use crate::text::{has_any, name_words, stem, words};

pub(super) static RULE: Rule = Rule {
    name: "missing-discovery-tool",
    level: Level::Hint,
    summary: "A required identifier that no tool of the server lists or returns",
    cost: Cost::once(Part::Output, 1.0),
    what: "Reports a required parameter such as `shelf_id` when every tool that speaks of shelves needs that identifier \
           itself, and its description does not say where to get it.",
    why: "The model can only guess the value, or ask a user who does not know it either.",
    example: Example::python(
        r#"
SUBJECTS = json.loads(os.environ["SHELVES"])


@mcp.tool(annotations=ToolAnnotations(readOnlyHint=True))
def get_subject(shelf_id: Annotated[str, Field(description="Internal code of the shelf")]) -> str:
    """Return the subject that the books on one shelf are about."""
    return SUBJECTS[shelf_id]
"#,
    )
    .mended(&[(
        "return SUBJECTS[shelf_id]",
        r#"return SUBJECTS[shelf_id]


@mcp.tool(annotations=ToolAnnotations(readOnlyHint=True))
def list_shelves() -> list[str]:
    """Return the shelf_id of every shelf, for use with get_subject."""
    return sorted(SUBJECTS)"#,
    )]),
    check: Check::Server(check),
    ..Rule::BASE
};

/// Words with which a description says where the value comes from, or what it looks like.
const SOURCES: &[&str] =
    &["from", "returned", "use", "obtained", "see", "found", "example", "g", "url", "like", "such"];

fn check(review: &Review, drafts: &mut Vec<Draft>) {
    if review.server.may_have_more_tools {
        return;
    }
    let mut is_revealed = FxHashMap::default();
    for tool in review.tools.iter().filter(|tool| tool.is_english()) {
        for parameter in &tool.parameters {
            let Some(thing) = required_id(parameter) else { continue };
            let says_where =
                tool.texts_about(parameter).any(|(text, _)| words(text).any(|word| SOURCES.contains(&word.as_str())));
            if says_where
                || parameter.description().is_unknown()
                || !parameter.lacks(&["enum", "examples"])
                || *is_revealed.entry(thing).or_insert_with(|| review.tools.iter().any(|other| reveals(other, thing)))
            {
                continue;
            }
            let message = format!(
                "{} needs {}, but no tool lists or returns one, so a model can only guess it. Add a tool that lists each \
                 {thing}, or say where the value comes from.",
                tool.name, parameter.path
            );
            drafts.push(Draft::new(parameter.anchor, message).for_tool(tool.index).for_parameter(&parameter.path));
        }
    }
}

fn required_id<'p>(parameter: &'p ParameterView) -> Option<&'p str> {
    let is_id = parameter.depth == 0 && parameter.required == Some(true) && has_any(&parameter.words, &["id", "uuid"]);
    if !is_id || parameter.words.len() != 2 {
        return None;
    }
    identified_thing(&parameter.words)
}

/// Whether a tool may hand out identifiers of `thing`.
fn reveals(tool: &ToolView, thing: &str) -> bool {
    let is_it = |word: &str| stem(word) == stem(thing) || word.get(..4).is_some_and(|start| thing.starts_with(start));
    let is_in_name = |name: &str| name_words(name).iter().any(|word| is_it(word));
    if tool.parameters.iter().any(|parameter| required_id(parameter) == Some(thing)) {
        return false;
    }
    // A general search may return anything.
    (is_listing(tool)
        && (tool.words.len() == 1 || tool.words.iter().any(|word| word == "search") || !tool.is_english()))
        || tool.description.is_unknown()
        || tool.words.iter().chain(tool.description_words()).any(|word| is_it(word))
        || returns(tool)
            .iter()
            .any(|result| has_key(&result.shape, &is_in_name) || result.labels.iter().any(|label| is_in_name(label)))
        || tool.output.known().is_some_and(|schema| has_member(schema, &is_in_name))
}
