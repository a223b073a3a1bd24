use super::missing_description::is_missing;
use super::siblings::gives_guidance;
use crate::model::{Level, Part};
use crate::rules::{Check, Cost, Draft, Example, ParameterView, Review, Rule, ToolView, sources};
use crate::text::docstring::Docstring;
use crate::text::{Substance, action_of, and_list, has_stem, quote, sentences, split_words, words};

/// One sentence with no more new words than this is short.
const SHORT_SENTENCE: usize = 5;
/// A sentence that this many tools share does not tell them apart.
const BOILERPLATE_TOOLS: usize = 3;

pub(super) static RULE: Rule = Rule {
    name: "thin-description",
    level: Level::Warning,
    summary: "A description that is a placeholder, a few words, or the name again",
    cost: Cost::once(Part::Description, 25.0),
    what: "Counts the distinct words of the prose, without `Args:` and `Returns:`, that are not grammar, filler or part \
           of the name. A sentence that three tools share counts for none of them. With no such word the description scores \
           as if it were missing. That is a `warning`, or `info` where the name itself is clear or the shared text \
           says much. With one or two it is `info`, and costs half. One short \
           sentence is a `hint`, and costs a fifth. It is enough when the parameters and the result are described, \
           unless the tool has a look-alike or needs an identifier of unstated origin.",
    references: &[sources::DESCRIPTIONS_STUDY],
    why: "A model needs to know what the tool does, when to use it, what it returns and what it needs first. The name \
          already told it the rest.",
    example: Example::python(
        r#"
@mcp.tool(annotations=ToolAnnotations(readOnlyHint=True))
def get_opening_hours() -> str:
    """Gets the opening hours."""
    return "09:00 to 17:00"
"#,
    )
    .mended(&[(
        "Gets the opening hours.",
        "Return today's opening and closing time, in local time. Use it before suggesting a visit.",
    )]),
    check: Check::Tool(check),
    ..Rule::BASE
};

#[derive(Clone, Copy, PartialEq)]
enum Thinness {
    Placeholder,
    /// It would do, but other tools say all of it too.
    Shared,
    NameAgain,
    FewWords,
    OneSentence,
}

fn thinness(review: &Review, tool: &ToolView) -> Option<Thinness> {
    if tool.description.is_unknown() || is_missing(tool) {
        return None;
    }
    // A later sentence that only lists the parameters says no more than the schema.
    let is_own = |(at, sentence): &(usize, &str)| {
        review.tools_saying(sentence) < BOILERPLATE_TOOLS && (*at == 0 || tool.is_explained_by(sentence))
    };
    let own = |text| Vec::from_iter(sentences(text).enumerate().filter(is_own).map(|(_, it)| it)).join("\n\n");
    let prose = Substance::of(&own(tool.prose()), &tool.words);
    // The text of the parameters is theirs, wherever it stands.
    let says_nothing = || {
        let result = tool.sections().returns.as_deref().unwrap_or_default();
        !tool.is_explained_by(&own(result)) && !has_later_prose(tool)
    };
    match prose.new_words {
        0 if says_nothing() && Substance::of(tool.prose(), &tool.words).new_words > 2 => Some(Thinness::Shared),
        0 if says_nothing() => Some(if prose.is_placeholder() { Thinness::Placeholder } else { Thinness::NameAgain }),
        new_words if new_words > SHORT_SENTENCE => None,
        _ if !tool.is_english() || has_later_prose(tool) => None,
        0 | 1 => Some(Thinness::FewWords),
        2 if prose.repeated_words < 2 => Some(Thinness::FewWords),
        _ if prose.sentences == 1 => Some(Thinness::OneSentence),
        _ => None,
    }
}

/// Whether a section such as `Usage:` or `Notes:` makes up for a short opening.
fn has_later_prose(tool: &ToolView) -> bool {
    let Docstring { summary, parameters, returns } = tool.sections();
    if summary.len() + 40 > tool.own_text().len() {
        return false;
    }
    let texts = parameters.iter().flat_map(|(name, text)| [name, text]).chain(returns).chain([summary]);
    let counted: Vec<_> = texts.flat_map(|text| split_words(text)).collect();
    let before_errors = tool.own_text().split("Raises:").next().unwrap_or_default();
    Substance::of(before_errors, counted.iter().chain(&tool.words)).new_words > Substance::PLENTY
}

/// Whether sections tell what it takes and returns, and no sibling leaves a doubt about when to use it.
fn needs_no_more(review: &Review, tool: &ToolView) -> bool {
    let sections = tool.sections();
    let tells = |text: &str| tool.is_explained_by(text);
    (sections.returns.as_deref().is_some_and(tells)
        || has_stem(&tool.description_words()[1.min(tool.description_words().len())..], &["return"]))
        && tool
            .parameters
            .iter()
            .all(|parameter| parameter.entry_in(sections).or(parameter.description().known().copied()).is_some())
        && needed_identifier(tool).is_none()
        && !has_rival(review, tool)
}

fn has_rival(review: &Review, tool: &ToolView) -> bool {
    let action = |tool: &ToolView| action_of(&tool.words).map(|(_, action)| action.to_owned());
    review.tools.iter().any(|other| {
        other.index != tool.index && other.words.last() == tool.words.last() && action(other) == action(tool)
    })
}

fn check(review: &Review, tool: &ToolView, drafts: &mut Vec<Draft>) {
    let Some(thinness) = thinness(review, tool) else { return };
    if thinness == Thinness::OneSentence && needs_no_more(review, tool) {
        return;
    }
    let (level, weight, verdict) = match thinness {
        Thinness::Placeholder => {
            (Level::Warning, 100, "would fit any tool, so a model has only the name to choose it by")
        }
        Thinness::Shared => {
            (Level::Info, 100, "is said of other tools too, so a model has only the name to choose it by")
        }
        Thinness::NameAgain => (
            if tool.words.len() < 2 { Level::Warning } else { Level::Info },
            100,
            "only repeats the name, so a model learns nothing from it",
        ),
        Thinness::FewWords => (Level::Info, 50, "adds little to the name, so a model must guess when it applies"),
        Thinness::OneSentence => (Level::Hint, 20, "is one short sentence, which leaves a model to guess the rest"),
    };
    let quoted = if tool.prose().is_empty() { String::new() } else { format!(", {},", quote(tool.prose())) };
    let message =
        format!("The description of {}{quoted} {verdict}. Say {}.", tool.name, and_list(lacking(tool, thinness)));
    drafts.push(Draft::new(tool.origin.anchor, message).level(level).weight(weight));
}

fn lacking(tool: &ToolView, thinness: Thinness) -> Vec<String> {
    if thinness == Thinness::Shared {
        return vec!["what sets it apart".to_owned()];
    }
    let mut lacking = Vec::new();
    if thinness != Thinness::OneSentence {
        lacking.push("what it does".to_owned());
    }
    if !gives_guidance(tool) {
        lacking.push("when to use it".to_owned());
    }
    if !has_stem(tool.description_words(), &["return"]) {
        lacking.push("what it returns".to_owned());
    }
    if let Some(identifier) = needed_identifier(tool) {
        lacking.push(format!("where {} comes from", identifier.name));
    }
    if lacking.is_empty() {
        lacking.push("what it needs first, and where it stops".to_owned());
    }
    lacking
}

fn needed_identifier<'t, 'a>(tool: &'t ToolView<'a>) -> Option<&'t ParameterView<'a>> {
    let is_needed_id = |parameter: &&ParameterView| {
        parameter.depth == 0
            && parameter.required == Some(true)
            && parameter.words.last().is_some_and(|last| last == "id")
            && !tool
                .texts_about(parameter)
                .any(|(text, _)| words(text).any(|word| word == "from" || word == "returned"))
    };
    tool.parameters.iter().find(is_needed_id)
}
