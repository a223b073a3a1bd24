use crate::model::{Delivery, ErrorAdvice, Failure, FailureSign, Intent, Level, Part, Safety, Schema};
use crate::rules::output::return_type_mismatch::is_refused;
use crate::rules::sources;
use crate::rules::{Check, Cost, Draft, Example, Review, Rule, ToolView};
use crate::text::{HOLE, has_any, quote};

pub(super) static RULE: Rule = Rule {
    name: "error-as-success",
    level: Level::Warning,
    summary: "A failure is returned without isError",
    has_fix: true,
    cost: Cost::once(Part::Errors, 9.0),
    what: "Reports a result without `isError` that has the wording of a failure, an `error` key or `success: false`, or \
           that is a message returned from a catch branch or about a bad HTTP status, in any language. Fallback values, \
           the verdicts of tools that check or search, and results that a dispatcher or a middleware tests first are left \
           alone. In a tool that diagnoses, or whose output schema has that key or `error`, it is `info` and has no fix. \
           A tool's returns in one file are one finding. One that the output schema rejects gets `return-type-mismatch` \
           instead.",
    why: "Clients, retry logic and logs go by the flag. An agent builds on the failed step, or repeats it.",
    fix: "Raises the SDK's tool error or sets `isError`, keeping the message. It is `unsafe`, since callers see another \
          kind of result.",
    references: &[
        sources::TOOLS,
        ("An agent that repeats a failed call", "https://github.com/obra/superpowers-chrome/issues/44"),
    ],
    example: Example::python(
        r#"
@mcp.tool(annotations=ToolAnnotations(readOnlyHint=True))
def show_draft() -> str:
    """Return the text of the letter that is being written."""
    if not Path("draft.txt").exists():
        return "Error: there is no draft. Call start_draft first."
    return Path("draft.txt").read_text()
"#,
    )
    .mended(&[(
        r#"return "Error: there is no draft. Call start_draft first.""#,
        r#"raise ToolError("There is no draft. Call start_draft first.")"#,
    )]),
    check: Check::Tool(check),
    ..Rule::BASE
};

/// To a tool with one of these in its name, that something is wrong may be the answer.
const REPORTS_STATE: &[&str] = &["health", "healthcheck", "debug", "diagnose", "diagnostics", "doctor", "help"];

fn check(review: &Review, tool: &ToolView, drafts: &mut Vec<Draft>) {
    if review.server.runtime.flags_failures {
        return;
    }
    let reports_state = has_any(&tool.words, REPORTS_STATE)
        || (has_any(&tool.words, &["test", "check"]) && has_any(&tool.words, &["connection", "connectivity"]));
    for failure in tool.behaviour.iter().flat_map(|behaviour| &behaviour.failures) {
        let Delivery::AsSuccess { sign, result, .. } = &failure.delivery else { continue };
        if is_refused(review, tool, result) {
            continue;
        }
        let has_words = failure.text.contains(|c: char| c != HOLE && c.is_alphabetic());
        let what = match sign {
            FailureSign::Key(key) => format!("a failure, marked only by its \"{key}\" key,"),
            _ if has_words && failure.span.contains(failure.text_span) => quote(&failure.text),
            FailureSign::Catch => "the message of a caught error".to_owned(),
            FailureSign::Wording => "an error message".to_owned(),
        };
        let step = flag_advice(review, tool, failure);
        let rest = format!("as a success, so clients cannot tell that the call failed. {step}.");
        // A message that is written elsewhere may differ from tool to tool.
        let own = if *sign == FailureSign::Wording && has_words { quote(&failure.text) } else { what.clone() };
        let draft = Draft::new(failure.span, format!("{} returns {own} {rest}", tool.name))
            .when_shared(format!("Several tools return {what} here {rest}"))
            .habit();
        let is_declared = declares(tool, "error") || matches!(sign, FailureSign::Key(key) if declares(tool, key));
        // A listed tool does not get there.
        let is_for_other_names = failure.text.to_lowercase().contains("unknown tool");
        if reports_state || is_declared || is_for_other_names {
            drafts.push(draft.level(Level::Info).weight(100));
        } else {
            drafts.push(with_flag_remedy(draft, review, failure));
        }
    }
}

pub(in crate::rules) fn flag_advice(review: &Review, tool: &ToolView, failure: &Failure) -> String {
    match (tool.origin.convention.error_advice.unwrap_or(review.capabilities().error_advice), failure.catch_all) {
        (ErrorAdvice::Raise(step), Some(catch)) => {
            format!("{step}, and let it pass the catch at {}", review.place(catch))
        }
        (ErrorAdvice::Raise(step) | ErrorAdvice::Return(step), _) => step.to_owned(),
    }
}

pub(in crate::rules) fn with_flag_remedy(draft: Draft, review: &Review, failure: &Failure) -> Draft {
    let is_whole = matches!(failure.delivery, Delivery::AsSuccess { is_whole: true, .. });
    // Only an exception can leave from below the code that wraps the text.
    if is_whole || review.language().flags_errors_by_raising {
        draft.remedy(Safety::Unsafe, "Report it as an error", Intent::FlagError(failure.span))
    } else {
        draft
    }
}

/// Whether the output schema has this key, so that callers know where to look.
fn declares(tool: &ToolView, key: &str) -> bool {
    tool.output.known().is_some_and(|json| Schema::root(json).properties().iter().any(|field| field.key == key))
}
