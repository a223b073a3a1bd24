use smol_str::SmolStr;

use super::guesswork::to_guess;
use super::undocumented_parameter::POINTS;
use crate::model::Level;
use crate::rules::output::lists::{identified_thing, lister_of};
use crate::rules::{Check, Cost, Draft, Example, ParameterView, Review, Rule, ToolView};
use crate::text::{Substance, has_any, has_phrase, has_stem, is_english, quote, split_words, words};

pub(super) static RULE: Rule = Rule {
    name: "thin-parameter-description",
    level: Level::Info,
    summary: "A parameter description that says nothing, or leaves out the unit or form",
    cost: Cost::among_parameters(POINTS),
    what: "Reports a parameter description that is a placeholder, the name again, or the text of an unrelated \
           parameter, perhaps with the name changed. Those score as if there were none, and are a `hint` where the \
           name and type leave nothing to guess. It also reports a duration with no unit, and a date with no form, in \
           the name, the text or the schema.",
    why: "A model that reads \"The timeout\" still has to guess between seconds and milliseconds.",
    example: Example::python(
        r#"
@mcp.tool(annotations=ToolAnnotations(readOnlyHint=True))
def count_words(text: Annotated[str, Field(description="The text")]) -> int:
    """Count the words of a passage, taking any white space as a separator."""
    return len(text.split())
"#,
    )
    .mended(&[("The text", "Plain prose, without markup")]),
    check: Check::Parameter(check),
    ..Rule::BASE
};

#[derive(Clone, Copy, PartialEq)]
enum Lack {
    Everything,
    AllButName,
    /// Unrelated parameters have the same text.
    OwnText,
    Unit,
    Form,
}

const TIME_UNITS: &[&str] =
    &["ms", "milli", "micro", "nano", "sec", "min", "hour", "day", "week", "month", "year", "frame"];
const DATE_FORMS: &[&str] = &["iso", "rfc", "yy", "format", "epoch", "unix", "example", "relative", "natural"];

fn lack(review: &Review, tool: &ToolView, parameter: &ParameterView) -> Option<Lack> {
    let text = *parameter.description().known().filter(|text| !text.trim().is_empty())?;
    let substance = Substance::glance(text, &parameter.words);
    let without_ordinal = ["First ", "Second ", "Third "].iter().find_map(|ordinal| text.strip_prefix(ordinal));
    if substance.is_placeholder()
        || without_ordinal.is_some_and(|rest| Substance::glance(rest, &parameter.words).is_placeholder())
    {
        return Some(Lack::Everything);
    }
    if substance.new_words == 0 {
        // A remark needs no more, and "Sheet it is on" tells how the sheet relates to the rest.
        let is_remark =
            parameter.required == Some(false) && parameter.words.last().is_some_and(|last| last == "comment");
        let said: Vec<_> = words(text).collect();
        let relates = ["it is on", "it is in"].iter().any(|phrase| has_phrase(&said, phrase));
        return (!is_remark && !relates).then_some(Lack::AllButName);
    }
    let is_unrelated_twin = |other: &&ParameterView| {
        let is_from_template = |theirs: &&str| {
            template(theirs, other).eq(template(text, parameter)) && to_guess(review, tool, parameter).is_some()
        };
        other.description().known().is_some_and(|theirs| *theirs == text || is_from_template(theirs))
            && other.depth == parameter.depth
            && !other.words.iter().any(|word| parameter.words.contains(word))
    };
    // Two ends of a range, or two sides of a box, rightly share a text that gives their form.
    let gives_form = text.contains(|c: char| c.is_ascii_digit())
        || has_stem(&words(text).collect::<Vec<_>>(), &[TIME_UNITS, DATE_FORMS, &["pixel"]].concat());
    if tool.parameters.iter().filter(is_unrelated_twin).count() > if gives_form { 3 } else { 0 } {
        return Some(Lack::OwnText);
    }
    let is_duration = parameter.words.last().is_some_and(|last| {
        ["timeout", "duration", "delay", "interval", "ttl"].contains(&last.as_str())
            && (parameter.is_only("integer") || parameter.is_only("number"))
    });
    let is_date = parameter.is_only("string") && parameter.words.last().is_some_and(|last| last == "date");
    if !(is_duration || is_date) || !is_english(text) {
        return None;
    }
    let said: Vec<_> = words(text).chain(parameter.words.iter().cloned()).collect();
    let says = |stems| has_stem(&said, stems) || has_stem(tool.description_words(), stems);
    if is_duration {
        (!says(TIME_UNITS) && !has_any(&said, &["s"])).then_some(Lack::Unit)
    } else {
        let is_shown = text.contains(|c: char| c.is_ascii_digit()) || says(DATE_FORMS);
        (!is_shown && parameter.lacks(&["format", "pattern", "enum", "examples"])).then_some(Lack::Form)
    }
}

/// The words of a text, without the parameter's name.
fn template<'t>(text: &'t str, parameter: &'t ParameterView) -> impl Iterator<Item = SmolStr> + 't {
    split_words(text).filter(|word| !parameter.words.contains(word))
}

fn check(review: &Review, tool: &ToolView, parameter: &ParameterView) -> Option<Draft> {
    let lack = lack(review, tool, parameter)?;
    let (level, weight) = match lack {
        Lack::Unit | Lack::Form => (Level::Info, 30),
        _ if to_guess(review, tool, parameter).is_some() => (Level::Info, 100),
        _ => (Level::Hint, 10),
    };
    let problem = match lack {
        Lack::Everything => &format!(
            "says nothing about it, so a model must guess what to pass. Say {}",
            wanted(review, tool, parameter)
        ),
        Lack::AllButName => &format!(
            "only repeats the name, so a model learns nothing from it. Say {}",
            wanted(review, tool, parameter)
        ),
        Lack::OwnText => {
            "is also that of an unrelated parameter, names aside, so it tells nothing about either. Give each its own"
        }
        Lack::Unit => {
            "gives no unit, so a model may be out by a factor of 1000. Say whether it is seconds or milliseconds"
        }
        Lack::Form => {
            "does not say how to write the date, so a model may pick another form. Give one, such as YYYY-MM-DD"
        }
    };
    let text = quote(parameter.description().known()?);
    Some(
        Draft::new(parameter.anchor, format!("The description of {}, {text}, {problem}.", parameter.path))
            .level(level)
            .weight(weight),
    )
}

/// What a description of this kind of parameter should tell.
fn wanted(review: &Review, tool: &ToolView, parameter: &ParameterView) -> String {
    let lister = identified_thing(&parameter.words).and_then(|thing| lister_of(review, thing, tool));
    match lister {
        _ if parameter.is_only("boolean") => "what changes when it is on, and when to set it".to_owned(),
        _ if parameter.schema.member("enum").is_some() => "what each value does".to_owned(),
        Some(lister) => format!("what form it takes, and whether {} gives it", lister.name),
        None => "what form it takes or where the value comes from".to_owned(),
    }
}
