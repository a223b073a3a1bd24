use regex::Regex;
use rustc_hash::FxHashMap;

use crate::model::{Level, Part, template_variables};
use crate::rules::{Check, Cost, Draft, Example, Review, Rule, ToolView, sources};

pub(super) static RULE: Rule = Rule {
    name: "shadowed-resource",
    level: Level::Warning,
    summary: "A resource or prompt that another one hides",
    cost: Cost::once(Part::Name, 5.0),
    what: "Reports a URI or a prompt's name that stands twice on one server, and a template whose every URI an earlier \
           template matches. Where the SDK throws on a repeat, `sdk-misuse` reports it.",
    why: "Only one of the two is ever read, and nothing says so.",
    references: &[sources::RESOURCES],
    example: Example::python(
        r#"
@mcp.resource("shop://{shelf}/{item}")
def item(shelf: str, item: str) -> str:
    """The label of one item on one shelf."""
    return f"{item} on {shelf}"


@mcp.resource("shop://orders/{number}")
def order(number: str) -> str:
    """The state of one order."""
    return f"Order {number} is on its way."
"#,
    )
    .mended(&[("shop://{shelf}", "shop://shelves/{shelf}")]),
    check: Check::Server(check),
    ..Rule::BASE
};

/// Each resource or prompt that repeats an earlier one, with that one.
pub(in crate::rules) fn repeats<'r, 'a>(review: &'r Review<'a>) -> Vec<(&'r ToolView<'a>, &'r ToolView<'a>)> {
    let mut first = FxHashMap::default();
    let repeat = |later: &'r ToolView<'a>| {
        let key = (std::mem::discriminant(&later.subject), review.server.label(later.subject));
        let earlier: &ToolView = first.entry(key).or_insert(later);
        (earlier.subject != later.subject && earlier.conditions == later.conditions).then_some((later, earlier))
    };
    review.others.iter().filter_map(repeat).collect()
}

/// Whether the SDK throws at a repeat. It does not look into a list that is written by hand.
pub(in crate::rules) fn is_refused(review: &Review, (later, earlier): (&ToolView, &ToolView)) -> bool {
    review.capabilities().refuses_duplicate_names
        && !later.origin.convention.is_listed_by_hand
        && !earlier.origin.convention.is_listed_by_hand
}

fn check(review: &Review, drafts: &mut Vec<Draft>) {
    let mut report = |later: &ToolView, earlier: &ToolView, message: String| {
        let draft = Draft::new(later.origin.anchor, message).about(later.subject);
        drafts.push(draft.related(earlier.origin.anchor, "The earlier definition"));
    };
    for (later, earlier) in repeats(review).into_iter().filter(|pair| !is_refused(review, *pair)) {
        let (label, place) = (review.server.label(later.subject), review.place(earlier.origin.anchor));
        report(
            later,
            earlier,
            format!("{label} is also defined at {place}, so one of the two is never used. Rename or remove one."),
        );
    }

    let resources = review.server.resources.iter().zip(&review.others);
    let templates =
        resources.filter(|(resource, view)| resource.address.is_template && !view.origin.convention.is_listed_by_hand);
    let mut before: Vec<(Regex, &str, &ToolView)> = Vec::new();
    for (resource, later) in templates {
        let uri = resource.address.uri.as_str();
        let Some(parts) = fixed_parts(uri) else { continue };
        // No fixed text has this character, so only a variable matches it.
        let sample = parts.join("\0");
        let hides = |(pattern, other, view): &&(Regex, &str, &ToolView)| {
            *other != uri && pattern.is_match(&sample) && !view.excludes(later)
        };
        if let Some((_, other, earlier)) = before.iter().find(hides) {
            let message = format!(
                "The earlier template {other} matches every URI of {uri}, so this one is never read. Register it first."
            );
            report(later, earlier, message);
        }
        let pattern = Vec::from_iter(parts.into_iter().map(regex::escape)).join("[^/]+");
        before.extend(Regex::new(&format!("^{pattern}$")).ok().map(|pattern| (pattern, uri, later)));
    }
}

/// The text around the variables; `None` unless each is a plain `{name}`.
fn fixed_parts(uri: &str) -> Option<Vec<&str>> {
    let is_plain = template_variables(uri).iter().all(|variable| variable.operator.is_none() && !variable.is_exploded);
    is_plain.then(|| uri.split(['{', '}']).step_by(2).collect())
}
