use super::guesswork::to_guess;
use crate::model::{Fact, Intent, Level, Safety};
use crate::rules::{Check, Cost, Draft, Example, ParameterView, Review, Rule, Subject, ToolView, sources};
use crate::text::{Substance, mentions, sentences};

/// What a tool loses when none of its parameters is described.
pub(super) const POINTS: f64 = 16.0;

pub(super) static RULE: Rule = Rule {
    name: "undocumented-parameter",
    level: Level::Warning,
    summary: "A parameter with no description in the published schema",
    has_fix: true,
    reads_all_definitions: true,
    cost: Cost::among_parameters(POINTS),
    what: "Reports a parameter, at any depth, whose schema has no description. It is a `warning` when a model has something \
           to guess: a unit, a form, a source or a set of values. It is `info` when the source has a text that the SDK \
           or the project's own converter does not publish, and on a prompt's argument. What the name, the type or the tool's own description settles \
           is a `hint`, and costs a tenth. A plain field of a described object is left alone.",
    why: "The model fills in arguments from the schema. The official Python SDK, and fastmcp before 3.2.4, do not copy \
          a docstring's `Args:` there, and no TypeScript SDK reads JSDoc.",
    fix: "Moving the parameter's text from the docstring into the schema is `safe`, and so is copying it from JSDoc. With \
          no such text, a `manual` fix makes the place for it.",
    references: &[sources::TOOLS],
    example: Example::python(
        r#"
@mcp.tool(annotations=ToolAnnotations(readOnlyHint=True))
def count_loans(since: str) -> int:
    """Count the books that the library has lent from one day on."""
    return sqlite3.connect("library.db").execute("SELECT count(*) FROM loans WHERE day >= ?", [since]).fetchone()[0]
"#,
    )
    .mended(&[("since: str", "since: Annotated[str, Field(description=\"The first day, as YYYY-MM-DD\")]")]),
    check: Check::Parameter(check),
    ..Rule::BASE
};

fn check(review: &Review, tool: &ToolView, parameter: &ParameterView) -> Option<Draft> {
    let is_blank = match parameter.description() {
        Fact::Known(text, _) => text.trim().is_empty(),
        Fact::Absent => true,
        Fact::Unknown => false,
    };
    if !is_blank || (parameter.depth > 0 && parameter.schema.member("const").is_some()) {
        return None;
    }
    let path = &parameter.path;
    if parameter.member.has_lost_description {
        let message = format!(
            "{path} is described here, but the project's own converter to JSON Schema drops the text. Make it copy descriptions."
        );
        return Some(Draft::new(parameter.anchor, message).level(Level::Info).habit());
    }
    let documented =
        tool.documented(parameter).filter(|(text, _)| !Substance::glance(text, &parameter.words).is_placeholder());
    let guess = to_guess(review, tool, parameter);
    let is_in_described_object = || {
        let mut around = path.match_indices('.').filter_map(|(end, _)| tool.parameter(&path[..end]));
        around.any(|outer| !outer.description().is_absent())
    };
    let (level, weight, rest) = match (tool.subject, guess) {
        // The variables of a template have no place for a description.
        (Subject::Resource(_), _) => return None,
        (_, None) if documented.is_none() && is_in_described_object() => return None,
        _ if is_explained(tool, parameter) => (
            Level::Hint,
            10,
            "is explained only in the description of the whole. Move that text to the parameter, where clients show it"
                .to_owned(),
        ),
        (Subject::Prompt(_), _) => {
            (Level::Info, 100, "has no description, so users must guess what to fill in. Say what it means".to_owned())
        }
        (_, Some(guess)) => (
            // The tool's text or its object's may settle it, in words that we do not follow or cannot see.
            if tool.description.is_unknown()
                || mentions(tool.text(), parameter.name)
                || is_in_described_object()
                || is_unread(tool, parameter)
            {
                Level::Info
            } else {
                Level::Warning
            },
            100,
            format!("has no description in the schema, so a model must guess {guess}. Say so in its description"),
        ),
        _ if documented.is_some() && parameter.entry_in(tool.sections()).is_none() => (
            Level::Info,
            50,
            "is documented in the source, but that text never reaches the client. Put it in the parameter's schema"
                .to_owned(),
        ),
        _ => (Level::Hint, 10, "has no description. Add one if its name and type leave anything open".to_owned()),
    };
    let draft = Draft::new(parameter.anchor, format!("{path} {rest}."))
        .level(level)
        .weight(weight)
        .when_shared(format!("{path} {rest}."));
    Some(match documented {
        Some((text, _)) => {
            let text = text.split_whitespace().collect::<Vec<_>>().join(" ");
            draft.remedy(Safety::Safe, format!("Publish the documentation of {path}"), Intent::DescribeParameter(text))
        }
        None => draft.remedy(Safety::Manual, format!("Describe {path}"), Intent::DescribeParameter(String::new())),
    })
}

/// Whatever text a model guesses for it changes nothing.
fn is_unread(tool: &ToolView, parameter: &ParameterView) -> bool {
    let is_followed = tool.behaviour.as_ref().is_some_and(|it| !it.arguments_escape && it.stopped_at.is_none());
    is_followed && parameter.depth == 0 && parameter.uses.is_empty() && parameter.is_only("string")
}

/// Whether the published description says something about it, beyond its name.
fn is_explained(tool: &ToolView, parameter: &ParameterView) -> bool {
    if let Some(entry) = parameter.entry_in(tool.sections()) {
        return Substance::glance(entry, &parameter.words).new_words > 0;
    }
    let name = parameter.name;
    // A plain word such as "query" turns up in prose without meaning the parameter.
    let is_distinctive = parameter.words.len() > 1 || !tool.is_english();
    let is_marked = |sentence: &str| {
        sentence.match_indices(name).any(|(at, _)| sentence[at + name.len()..].starts_with(['`', '\'', '"', ':', '=']))
    };
    mentions(tool.text(), name)
        && sentences(tool.text()).filter(|sentence| mentions(sentence, name)).any(|sentence| {
            (is_distinctive || is_marked(sentence)) && Substance::of(sentence, tool.all_name_words()).new_words > 1
        })
}
