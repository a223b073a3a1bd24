use crate::model::{Constraint, Intent, Json, Level, Part, Safety, UseKind};
use crate::rules::{Check, Cost, Draft, Example, ParameterView, Review, Rule, ToolView};
use crate::text::{is_english, mentions, or_list, quote, stated_choices};

pub(super) static RULE: Rule = Rule {
    name: "missing-enum",
    level: Level::Warning,
    summary: "A string that the handler or the prose restricts to a fixed set",
    has_fix: true,
    cost: Cost::each(Part::Inputs, 5.0, 10.0),
    what: "Reports a string with no `enum`, `const` or `pattern` whose handler refuses all but a few values, whose \
           handler branches on the values of a mode or format, or whose text lists them (\"one of: a, b\"). Lists of \
           examples, and parameters that take several values in one string, are left alone. It is only `info` when \
           the published text names every value, or most of a long set, \
           and when the handler only tells some values apart, and refuses none.",
    why: "With an `enum`, clients can hold the model to the set. Without one it invents near misses and spends a call \
          on each.",
    fix: "Publishing the set that the handler enforces is `safe`. A set from prose, or from branches that let other \
          values through, is `unsafe`. The default is always kept in the set.",
    example: Example::python(
        r#"
@mcp.tool(annotations=ToolAnnotations(readOnlyHint=True))
def get_postage(speed: Annotated[str, Field(description="How fast the letter travels")]) -> float:
    """Return the price in euros of sending one letter within the country."""
    if speed not in ("standard", "express"):
        raise ToolError("Pass standard or express.")
    return 1.2 if speed == "standard" else 4.5
"#,
    )
    .mended(&[("Annotated[str,", "Annotated[Literal[\"standard\", \"express\"],")]),
    check: Check::Parameter(check),
    ..Rule::BASE
};

/// A parameter that ends in one of these picks a behaviour, so the handler's branches are its whole set.
const SELECTORS: &[&str] =
    &["mode", "format", "action", "operation", "op", "order", "direction", "strategy", "unit", "units"];

/// A longer set is a table of codes, which a model looks up and which would bloat the schema.
const MAX_PLAIN_CHOICES: usize = 16;

fn check(review: &Review, tool: &ToolView, parameter: &ParameterView) -> Option<Draft> {
    if !parameter.is_only("string")
        || !parameter.lacks(&["enum", "const", "pattern", "format"])
        || !parameter.schema.branches().is_empty()
        // The keys of a table of records are data, which the schema should not disclose or fix.
        || parameter.words.last().is_some_and(|last| ["id", "user", "username", "email"].contains(&last.as_str()))
    {
        return None;
    }
    let mut compared = Vec::new();
    let mut enforced = Vec::new();
    let mut place = None;
    for argument_use in &parameter.uses {
        if let UseKind::OneOf { choices, refuses } = &argument_use.kind {
            extend(&mut compared, choices);
            if *refuses {
                extend(&mut enforced, choices);
            }
            // A comparison that refuses other values is the better evidence.
            if *refuses || place.is_none() {
                place = Some(argument_use.span);
            }
        }
    }
    let in_english = || tool.texts_about(parameter).filter(|(text, _)| is_english(text));
    let from_prose = enforced.is_empty().then(|| in_english().find_map(|(text, _)| stated_choices(text))).flatten();
    let is_selector = parameter.words.last().is_some_and(|last| SELECTORS.contains(&last.as_str()));
    let path = &parameter.path;
    let default = parameter.default().and_then(Json::as_str).map(str::to_owned);
    let listed = |choices: &[String]| or_list(choices.iter().map(|choice| quote(choice)));

    // Code that knows a few words, and refuses no other, may well use any other.
    let is_guess = enforced.is_empty() && from_prose.is_none();
    let (evidence, mut choices, safety) = if let Some(span) = place
        && !enforced.is_empty()
    {
        extend(&mut enforced, &compared);
        (
            format!("The handler accepts only {} for {path} ({})", listed(&enforced), review.place(span)),
            enforced,
            Safety::Safe,
        )
    } else if let Some(mut choices) = from_prose {
        let evidence = format!("The text limits {path} to {}", listed(&choices));
        extend(&mut choices, &compared);
        if in_english().any(|(text, _)| mentions(text, "empty") || mentions(text, "blank")) {
            extend(&mut choices, &[String::new()]);
        }
        (evidence, choices, Safety::Unsafe)
    } else if let Some(span) = place
        && is_selector
        && compared.len() > 1
    {
        extend(&mut compared, default.as_slice());
        (
            format!("The handler knows {path} as {} ({})", listed(&compared), review.place(span)),
            compared,
            Safety::Unsafe,
        )
    } else {
        return None;
    };
    extend(&mut choices, default.as_slice());

    let message =
        format!("{evidence}, but the schema allows any string, so a model may invent a value. Publish an enum.");
    let published = |text: &str| {
        tool.text().contains(text) || parameter.description().known().is_some_and(|own| own.contains(text))
    };
    // In a long set, the others are mostly aliases.
    let told = choices.iter().filter(|choice| published(choice)).count();
    let may_be_told = tool.description.is_unknown() || parameter.description().is_unknown();
    let is_told = may_be_told || 4 * told >= 3 * choices.len() || (told >= 5 && 2 * told >= choices.len());
    let is_catalogue = choices.len() > MAX_PLAIN_CHOICES;
    let draft = Draft::new(parameter.anchor, message)
        .level(if is_told || is_catalogue || is_guess { Level::Info } else { Level::Warning })
        .weight(100)
        .when_shared(format!("{path} takes a fixed set of values, but the schema allows any string. Publish an enum."))
        .remedy(
            safety,
            format!("Limit {path} to {}", listed(&choices)),
            Intent::Constrain(vec![Constraint::Choices(choices)]),
        );
    Some(place.into_iter().fold(draft, |draft, span| draft.related(span, format!("{path} is compared here"))))
}

fn extend(set: &mut Vec<String>, more: &[String]) {
    for choice in more {
        if !set.contains(choice) {
            set.push(choice.clone());
        }
    }
}
