use crate::model::{DefectKind, Hazard, HazardKind, Level, Malformation, Part, Safety};
use crate::rules::resources::shadowed_resource::{is_refused, repeats};
use crate::rules::{Check, Cost, Draft, Example, Review, Rule};

pub(super) static RULE: Rule = Rule {
    name: "sdk-misuse",
    level: Level::Error,
    summary: "A use of the SDK that crashes, makes calls fail, or loses part of a definition",
    has_fix: true,
    is_fatal: true,
    cost: Cost::once(Part::Inputs, 15.0),
    what: "Reports what this version of the SDK refuses or misreads: a bare `@mcp.tool` on the official Python SDK, a \
           JSON Schema where a zod shape belongs, a zod object in a hand-written list, zod 4 given to \
           `zodToJsonSchema`, a keyword or method that it lacks, a handler for a capability that is not declared, a \
           decorated tool called as a function, an output or elicitation schema that it cannot take, and a resource \
           or prompt that crashes or can never be read. It is a `warning` when another version that the project \
           allows would accept it, and for tools that stand below the call that starts the server. A server that cannot start scores under 60.",
    why: "The server fails to start, or lists a tool that no model can call correctly.",
    fix: "Where the SDK has one right spelling, the fix writes it. That is `safe` when the version is certain.",
    example: Example::python(
        r#"
@mcp.tool
def show_draft() -> str:
    """Return the text of the letter that is being written."""
    return Path("draft.txt").read_text()
"#,
    )
    .mended(&[("@mcp.tool", "@mcp.tool()")]),
    check: Check::Server(check),
    ..Rule::BASE
};

fn check(review: &Review, drafts: &mut Vec<Draft>) {
    for defect in
        review.server.defects.iter().filter(|defect| matches!(defect.kind, DefectKind::Crash | DefectKind::Misuse))
    {
        let (level, safety) =
            if defect.is_certain { (Level::Error, Safety::Safe) } else { (Level::Warning, Safety::Unsafe) };
        drafts.push(Draft::of_defect(review, defect, safety).level(level).grave(defect.kind == DefectKind::Crash));
    }
    for (later, earlier) in repeats(review).into_iter().filter(|pair| is_refused(review, *pair)) {
        let (label, place) = (review.server.label(later.subject), review.place(earlier.origin.anchor));
        let message =
            format!("{label} is also registered at {place}, so the server throws at start-up. Rename or remove one.");
        drafts.push(Draft::new(later.origin.anchor, message).about(later.subject).grave(true));
    }
    for tool in review.definitions() {
        let draft = |hazard: &Hazard| Some(Draft::new(hazard.span, failure(review, hazard)?).about(tool.subject));
        drafts.extend(tool.hazards().iter().filter_map(draft));
    }
}

/// The message for something in a handler that the SDK refuses.
fn failure(review: &Review, hazard: &Hazard) -> Option<String> {
    let (sdk, name) = (&review.server.sdk, &hazard.callee);
    let is_tool = || review.tools.iter().any(|tool| tool.origin.declared_name.as_deref() == Some(name));
    Some(match hazard.kind {
        HazardKind::CallsTool if is_tool() && !sdk.version.is_assumed() => format!(
            "On {sdk} the decorator has made {name} an object that cannot be called, so this fails. Move the work into a plain function."
        ),
        HazardKind::NestedForm => format!(
            "The field {name} of this form is an object, which elicitation does not allow, so the call fails. Make the form flat."
        ),
        HazardKind::Malformed(Malformation::SystemRole) => format!(
            "The prompt {name} returns a message with the role system here, so that request fails. Use user or assistant."
        ),
        HazardKind::Malformed(Malformation::PlainMessage) => format!(
            "The prompt {name} returns a plain record here, which {sdk} refuses, so that request fails. Return a Message."
        ),
        HazardKind::Malformed(Malformation::ContentForContents) => format!(
            "The resource {name} returns content here, as a tool does, so that read fails. Return contents, each with its uri."
        ),
        _ => return None,
    })
}
