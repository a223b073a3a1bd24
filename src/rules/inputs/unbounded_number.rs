use super::quantity::{End, Quantity, describe, handler_bounds, is_left_alone};
use crate::base::Span;
use crate::model::{Constraint, Intent, Json, Level, Part, Safety, UseKind};
use crate::rules::{Check, Cost, Draft, Example, ParameterView, Review, Rule, ToolView};
use crate::text::{Bounds, is_english, mentions, numbers_in, stated_bounds};

pub(super) static RULE: Rule = Rule {
    name: "unbounded-number",
    level: Level::Warning,
    summary: "A count, size, page, depth or duration without bounds in its schema",
    has_fix: true,
    cost: Cost::each(Part::Inputs, 5.0, 10.0),
    what: "Reports a count, size, depth or duration that lacks a minimum or a maximum, a page or offset that lacks a \
           minimum, and any number whose handler or prose has a bound that the schema lacks. Identifiers, amounts, \
           coordinates and the ends of a filter's range are left alone. The safe-integer range that zod adds is no \
           bound, nor is a maximum of ten billion or more. It is a `warning` where the handler clamps the value to a \
           limit that the model is not told. The rest is `info`.",
    why: "A model learns the limits from the schema. Without them it asks for a million rows or for -1, and a handler \
          that clamps the value returns less than was asked for without saying so.",
    fix: "Publishing bounds outside which the handler already fails is `safe`. A clamp accepts any value, so its `safe` \
          fix states the range in the description. Bounds from a clamp, from prose or by suggestion are `unsafe`. They \
          always contain the default, and any value that the handler has a branch for.",
    example: Example::python(
        r#"
@mcp.tool(annotations=ToolAnnotations(readOnlyHint=True))
def list_squares(count: Annotated[int, Field(description="How many to list")] = 10) -> list[int]:
    """List the first square numbers in rising order, starting from zero."""
    return [n * n for n in range(min(count, 50))]
"#,
    )
    .mended(&[("Field(", "Field(ge=1, le=50, ")]),
    check: Check::Parameter(check),
    ..Rule::BASE
};

/// No count or duration is meant to reach this. A 32-bit limit lies below it.
const IDLE_MAXIMUM: f64 = 1e10;

/// Bounds that the source has and the schema lacks.
struct Stated {
    bounds: Bounds,
    span: Span,
    is_by_handler: bool,
}

fn check(review: &Review, tool: &ToolView, parameter: &ParameterView) -> Option<Draft> {
    let is_number = parameter.is_only("integer") || parameter.is_only("number");
    if !is_number
        || is_left_alone(tool, parameter)
        || !parameter.lacks(&["enum", "const"])
        || !parameter.schema.branches().is_empty()
    {
        return None;
    }
    let (low, high) = End::both(parameter);
    let cuts_result = parameter.uses.iter().any(|argument_use| argument_use.kind == UseKind::Limits);
    let quantity = match Quantity::of(parameter) {
        Some(quantity) if !Quantity::is_filter(tool, parameter) => Some(quantity.in_tool(tool, parameter)),
        _ if cuts_result => Some(Quantity { minimum: 0.0, maximum: None, excess: "" }),
        _ => None,
    };
    let lacks_minimum = quantity.is_some()
        && low == End::Absent
        && !takes_negatives(tool, parameter)
        && lowest_treated(parameter) > f64::NEG_INFINITY;
    let lacks_maximum = quantity.is_some_and(|quantity| quantity.maximum.is_some()) && high == End::Absent;
    let stated = stated(tool, parameter, low, high);
    let is_told =
        tool.texts_about(parameter).any(|(text, _)| stated_bounds(text, &parameter.words) != Bounds::default());

    let path = &parameter.path;
    let mut draft = match (&stated, quantity) {
        (Some(Stated { bounds, span, is_by_handler: true }), _) => {
            let message = format!(
                "The handler holds {path} to {} ({}), but the schema does not say so, and a model will ask for values \
                 that it does not get. Publish the bounds.",
                describe(*bounds),
                review.place(*span)
            );
            // No model asks for fewer than none, for millions, or for what the text rules out. A refusal tells it itself.
            let mut numbers =
                tool.texts_about(parameter).flat_map(|(text, _)| numbers_in(text)).chain(numbers_in(tool.text()));
            let speaks_of_maximum = tool.texts_about(parameter).any(|(text, _)| text.to_lowercase().contains("max"));
            let is_named = (!tool.is_english() || speaks_of_maximum || mentions(tool.text(), parameter.name))
                && numbers.any(|number| Some(number) == bounds.maximum);
            // Nor does one page through a hundred pages.
            let far = if parameter.name == "page" { 100.0 } else { 10_000.0 };
            let is_news = !is_told
                && !is_named
                && !is_refused_outside(parameter, *bounds)
                && (bounds.maximum.is_some_and(|most| most < far) || bounds.minimum > Some(1.0));
            let draft = Draft::new(parameter.anchor, message).related(*span, format!("{path} is limited here"));
            draft.level(if is_news { Level::Warning } else { Level::Info }).weight(100)
        }
        (Some(Stated { bounds, .. }), _) => {
            let message = format!(
                "The text gives {path} as {}, but the schema does not, so clients cannot check it. Publish the bounds.",
                describe(*bounds)
            );
            Draft::new(parameter.anchor, message).level(Level::Info).weight(100)
        }
        (None, Some(Quantity { excess, maximum, .. })) => {
            let (lacking, outcome) = match (lacks_minimum, lacks_maximum) {
                (true, true) => ("minimum or maximum", format!("pass a negative number or ask for {excess}")),
                (true, false) => ("minimum", "pass a negative number".to_owned()),
                (false, true) => ("maximum", format!("ask for {excess}")),
                (false, false) => return idle_maximum(parameter, high).filter(|_| maximum.is_some()),
            };
            let message = format!("{path} has no {lacking}, so a model may {outcome}. Bound it in the schema.");
            // Nothing in the source says that the other side minds.
            Draft::new(parameter.anchor, message).level(Level::Info).weight(100)
        }
        (None, None) => return None,
    }
    .when_shared(format!(
        "The schema of {path} lacks a bound, so a model may pass values out of range. Publish its limits."
    ));

    let is_clamped = stated.as_ref().is_some_and(|stated| stated.is_by_handler);
    let known = stated.map_or(Bounds::default(), |stated| stated.bounds);
    let mut full = known;
    if let Some(quantity) = quantity {
        let suggested = suggestion(tool, parameter, quantity, known, (low, high));
        let is_only_unsigned = known.maximum.is_none() && low == End::OfType(0.0);
        if lacks_minimum || is_only_unsigned {
            full.minimum = known.minimum.or(suggested.minimum);
        }
        if lacks_maximum {
            full.maximum = known.maximum.or(suggested.maximum);
        }
    }

    let is_count = parameter.is_only("number")
        && quantity.is_some()
        && !parameter.is_named(&["timeout", "duration", "delay", "interval"])
        && parameter.is_named(&["page", "offset", "skip", "limit", "count", "results", "depth"]);
    if full != known {
        draft = with_remedy(draft, Safety::Unsafe, path, full, is_count);
    }
    if known == Bounds::default() {
        return Some(draft);
    }
    if is_refused_outside(parameter, known) {
        return Some(with_remedy(draft, Safety::Safe, path, known, false));
    }
    if full == known {
        draft = with_remedy(draft, Safety::Unsafe, path, known, is_count);
    }

    if is_told || !is_clamped {
        return Some(draft);
    }
    let intent = Intent::ExtendDescription(range_sentence(known));
    Some(draft.remedy(
        Safety::Safe,
        format!("Say in its description that {path} is held to {}", describe(known)),
        intent,
    ))
}

fn idle_maximum(parameter: &ParameterView, high: End) -> Option<Draft> {
    let End::Written(most @ IDLE_MAXIMUM.., _) = high else { return None };
    let message = format!("{} may be as large as {most}, which bounds nothing. Give a real maximum.", parameter.path);
    Some(Draft::new(parameter.anchor, message).level(Level::Info).weight(100))
}

fn range_sentence(bounds: Bounds) -> String {
    match (bounds.minimum, bounds.maximum) {
        (Some(minimum), Some(maximum)) => format!("Clamped to between {minimum} and {maximum}."),
        (None, Some(maximum)) => format!("Clamped to at most {maximum}."),
        (minimum, None) => format!("Clamped to at least {}.", minimum.unwrap_or_default()),
    }
}

/// Whether the handler already fails for every value that these bounds would refuse.
fn is_refused_outside(parameter: &ParameterView, bounds: Bounds) -> bool {
    let any_use = |test: &dyn Fn(&UseKind) -> bool| parameter.uses.iter().any(|used| test(&used.kind));
    let refuses_below =
        |minimum: f64| any_use(&|kind| matches!(*kind, UseKind::AtLeast { bound, refuses: true } if bound >= minimum));
    let refuses_above =
        |maximum: f64| any_use(&|kind| matches!(*kind, UseKind::AtMost { bound, refuses: true } if bound <= maximum));
    bounds.minimum.is_none_or(refuses_below) && bounds.maximum.is_none_or(refuses_above)
}

/// The lowest value that the handler has a branch of its own for.
fn lowest_treated(parameter: &ParameterView) -> f64 {
    let treated = parameter
        .uses
        .iter()
        .filter_map(|used| if let UseKind::Treats(value) = used.kind { Some(value) } else { None });
    treated.fold(f64::INFINITY, f64::min)
}

fn with_remedy(draft: Draft, safety: Safety, path: &str, bounds: Bounds, is_count: bool) -> Draft {
    let constraints = is_count
        .then_some(Constraint::Whole)
        .into_iter()
        .chain(bounds.minimum.map(Constraint::Minimum))
        .chain(bounds.maximum.map(Constraint::Maximum));
    let verb = if path == "limit" { "Restrict" } else { "Limit" };
    draft.remedy(safety, format!("{verb} {path} to {}", describe(bounds)), Intent::Constrain(constraints.collect()))
}

fn stated(tool: &ToolView, parameter: &ParameterView, low: End, high: End) -> Option<Stated> {
    let default = parameter.default().and_then(Json::as_f64);
    // Only the sides that the schema lacks, and never so that the default falls outside.
    let lacks_minimum = |minimum: &f64| match low {
        End::Absent => true,
        End::OfType(end) => end < *minimum && !matches!(high, End::Written(..)),
        End::Unknown | End::Written(..) => false,
    };
    let lacks_maximum = |maximum: &f64| match high {
        End::Absent => true,
        End::OfType(end) => end > *maximum,
        End::Unknown | End::Written(..) => false,
    };
    let lacking = |bounds: Bounds| Bounds {
        minimum: bounds
            .minimum
            .map(|minimum| minimum.min(default.unwrap_or(minimum)).min(lowest_treated(parameter)))
            .filter(|minimum| minimum.is_finite())
            .filter(lacks_minimum),
        maximum: bounds.maximum.map(|maximum| maximum.max(default.unwrap_or(maximum))).filter(lacks_maximum),
    };
    let (by_handler, place) = handler_bounds(parameter);
    let by_handler = lacking(by_handler);
    let by_prose = tool.texts_about(parameter).find_map(|(text, span)| {
        let bounds = lacking(stated_bounds(text, &parameter.words));
        (bounds != Bounds::default() && is_english(text)).then_some((bounds, span))
    });
    let stated = match (place, by_prose) {
        (Some(span), _) if by_handler != Bounds::default() => Stated { bounds: by_handler, span, is_by_handler: true },
        (_, Some((bounds, span))) => Stated { bounds, span, is_by_handler: false },
        (_, None) => return None,
    };
    let Bounds { minimum, maximum } = stated.bounds;
    minimum.zip(maximum).is_none_or(|(minimum, maximum)| minimum < maximum).then_some(stated)
}

/// Whether the text gives negative values a meaning, as counting from the end.
fn takes_negatives(tool: &ToolView, parameter: &ParameterView) -> bool {
    let says_so = |text: &str| (text.contains("egative") && !text.contains("on-negative")) || text.contains("< 0");
    tool.texts_about(parameter).any(|(text, _)| says_so(text))
}

/// The usual bounds of its kind, widened to hold every value that the source names.
fn suggestion(tool: &ToolView, parameter: &ParameterView, usual: Quantity, known: Bounds, ends: (End, End)) -> Bounds {
    let mut named: Vec<f64> = tool.texts_about(parameter).flat_map(|(text, _)| numbers_in(text)).collect();
    named.extend(parameter.default().and_then(Json::as_f64));
    named.extend(known.minimum.into_iter().chain(known.maximum));
    named.extend(
        [ends.0, ends.1].iter().filter_map(|end| if let End::Written(value, _) = end { Some(value) } else { None }),
    );
    let highest = named.iter().copied().fold(0.0, f64::max);
    let maximum =
        usual.maximum.map(|usual| if highest < usual { usual } else { 10f64.powf(highest.log10().floor() + 1.0) });
    Bounds {
        minimum: Some(named.into_iter().fold(usual.minimum.min(lowest_treated(parameter)), f64::min).floor())
            .filter(|minimum| minimum.is_finite()),
        maximum,
    }
}
