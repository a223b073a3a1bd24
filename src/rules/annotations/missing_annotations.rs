use super::invalid_annotation::unseen_hints;
use super::suggestion::{CAUTIOUS, proven_effect, safety_of_read_only, title};
use crate::model::Evidence;
use crate::model::{Action, EffectKind, Hint, Intent, Level, Part, Safety, Tool};
use crate::rules::{Check, Cost, Draft, Example, Review, Rule, ToolView, sources};

pub(super) static RULE: Rule = Rule {
    name: "missing-annotations",
    level: Level::Warning,
    summary: "No hint tells clients whether the tool writes",
    has_fix: true,
    cost: Cost::once(Part::Annotations, 15.0),
    what: "Reports a tool that sets none of the four hints. The message gives the effect inferred from the handler, name \
           and description, with its evidence. It is only `info` for a tool \
           that changes, deletes or runs things, which clients already treat rightly, for any writer whose SDK has no hints yet, \
           and for a tool that is deprecated, not implemented or never dispatched. Hints that the project's own records hold, and its \
           registration leaves behind, are one finding there. So is a framework that cannot publish any.",
    why: "Clients treat a tool without hints as destructive. They ask the user before every read, and cannot single \
          out the calls that deserve a second look.",
    fix: "Marking a tool read-only is `safe` when the whole handler was read and writes nothing, and the name or \
          description says that it reads. Else it is `unsafe`. For a tool that writes, the `safe` fix states the cautious hints; \"only adds\" and \
          \"safe to repeat\" are `manual`. When the effect is unknown, every choice is `manual`.",
    references: &[sources::TOOLS, sources::CLAUDE_DIRECTORY],
    example: Example::python(
        r#"
@mcp.tool()
def get_opening_hours() -> str:
    """Return the hours at which the shop is open today."""
    return "09:00 to 17:00"
"#,
    )
    .mended(&[("tool()", "tool(annotations=ToolAnnotations(readOnlyHint=True, openWorldHint=False))")]),
    check: Check::Tool(check),
    ..Rule::BASE
};

fn check(review: &Review, tool: &ToolView, drafts: &mut Vec<Draft>) {
    if has_no_hint(tool) {
        let of_all = left_behind(review, tool).or_else(|| beyond_the_sdk(review));
        drafts.push(of_all.unwrap_or_else(|| undecided(review, tool)));
    }
}

fn beyond_the_sdk(review: &Review) -> Option<Draft> {
    let package = review.server.sdk.package.filter(|_| review.capabilities().publishes_inputs_only)?;
    let message = format!(
        "{package} publishes no annotations for the tools that it makes, so clients treat every tool as destructive \
         and ask before each call. Register the tools with an MCP SDK to set them."
    );
    Some(Draft::new(review.server.anchor, message))
}

/// Hints that are written, and that one more argument of the registration would publish.
fn left_behind(review: &Review, tool: &ToolView) -> Option<Draft> {
    let capabilities = review.capabilities();
    let could_pass_them = capabilities.annotations_come_with.is_none() && !capabilities.publishes_inputs_only;
    let written = tool.annotations.left_behind.filter(|_| could_pass_them && tool.annotations.published.is_absent())?;
    let message = "The definitions have annotations, but they are not passed on here, so clients treat every such tool \
                   as destructive. Pass them on.";
    Some(Draft::new(tool.origin.registration, message).related(written, format!("The annotations of {}", tool.name)))
}

pub(super) fn has_no_hint(tool: &Tool) -> bool {
    Hint::ALL.iter().all(|hint| tool.annotations.hint(*hint).is_absent())
}

/// For a tool that [`lacks_hints`].
pub(super) fn undecided(review: &Review, tool: &ToolView) -> Draft {
    let evidence = tool.effect.evidence.first();
    let mut draft = Draft::new(tool.origin.anchor, message(review, tool)).when_shared(
        "The tools registered here have no annotations, so clients treat every one as destructive. \
         Give each its own readOnlyHint and destructiveHint.",
    );
    if let Some((span, evidence)) = evidence.and_then(|evidence| Some((evidence.span()?, evidence))) {
        draft = draft.related(span, format!("{} {evidence}", tool.name));
    }
    // For a writer, the default is too near the truth to be worth an upgrade.
    let needs_upgrade = tool.effect.kind == EffectKind::Write && review.capabilities().annotations_come_with.is_some();
    let never_answers = tool.behaviour.as_ref().is_some_and(|behaviour| behaviour.is_undispatched);
    let is_retired = tool.description_words().iter().take(2).any(|word| word == "deprecated");
    if tool.effect.may_destroy || needs_upgrade || never_answers || is_retired || tool.is_stub() {
        draft = draft.level(Level::Info).weight(100);
    }
    // A hint that is written but lost says what the author meant, and has a fix of its own.
    if unseen_hints(tool).is_empty() { with_remedies(draft, tool) } else { draft }
}

/// Whether neither of the hints is set by which clients decide to ask the user.
pub(super) fn lacks_hints(tool: &Tool) -> bool {
    [Hint::ReadOnly, Hint::Destructive].iter().all(|hint| tool.annotations.hint(*hint).is_absent())
}

fn message(review: &Review, tool: &ToolView) -> String {
    let name = &tool.name;
    let lack = if tool.annotations.published.is_absent() { "no annotations" } else { "no readOnlyHint" };
    let is_sent_as_written = tool.origin.convention.is_listed_by_hand && review.capabilities().sends_lists_as_written;
    let later = review.capabilities().annotations_come_with.filter(|_| !is_sent_as_written);
    let upgrade = later.map(|release| review.upgrade_advice(release)).unwrap_or_default();
    let evidence = tool.effect.evidence.first().map(|evidence| match evidence.span() {
        Some(span) => format!("{evidence} ({})", review.place(span)),
        None => evidence.to_string(),
    });
    // A POST or a `create_…` call may serve a search as well.
    let is_one_sign = !tool.effect.is_proven && matches!(tool.effect.evidence[..], [Evidence::Effect(..)]);
    // A guess is no order: the author knows, and a wrong hint is worse than none.
    let (act, consequence, step) = match tool.effect.kind {
        EffectKind::Read if tool.effect.is_proven => (
            match evidence {
                Some(evidence) if tool.effect.evidence[0] == Evidence::OnlyComputes => format!("{evidence}, but "),
                Some(evidence) => format!("{evidence} and writes nothing, but "),
                None => "writes nothing but ".to_owned(),
            },
            "clients treat it as destructive and ask before every call",
            "Set readOnlyHint to true",
        ),
        // One read that was seen says nothing of the calls that were not.
        EffectKind::Read => (
            String::new(),
            "clients treat it as destructive and ask before every call",
            "Set readOnlyHint, to true if it changes nothing",
        ),
        EffectKind::Write | EffectKind::Destroy => (
            match evidence {
                Some(evidence) if tool.effect.is_proven => evidence,
                Some(evidence) if is_one_sign => format!("{evidence}, which may read or write,"),
                Some(evidence) => format!("{evidence} and may write,"),
                None => "writes".to_owned(),
            } + " but ",
            match tool.effect.may_destroy {
                true => "clients can only assume that it is destructive",
                false => "clients cannot tell it from a tool that deletes",
            },
            match tool.effect.is_proven {
                true => "Set readOnlyHint to false, and say whether it is destructive",
                false => "Set readOnlyHint, and destructiveHint if it does write",
            },
        ),
        EffectKind::Unknown => {
            return format!(
                "{name} has {lack}, so clients treat it as destructive. Its effect could not be inferred: \
                 set readOnlyHint, and destructiveHint if it writes.{upgrade}"
            );
        }
    };
    format!("{name} {act}has {lack}, so {consequence}. {step}.{upgrade}")
}

fn with_remedies(draft: Draft, tool: &ToolView) -> Draft {
    let annotate = |hints: &[(Hint, bool)]| {
        let open_world = tool
            .effect
            .is_open_world
            .filter(|_| tool.annotations.hint(Hint::OpenWorld).is_absent())
            .map(|is_open| (Hint::OpenWorld, is_open));
        Intent::Annotate {
            hints: hints
                .iter()
                .copied()
                .filter(|(hint, _)| tool.annotations.hint(*hint).is_absent())
                .chain(open_world)
                .collect(),
            title: title(tool),
        }
    };
    let writes = |is_destructive, is_idempotent| {
        annotate(&[(Hint::ReadOnly, false), (Hint::Destructive, is_destructive), (Hint::Idempotent, is_idempotent)])
    };
    let is_writer = matches!(tool.effect.kind, EffectKind::Write | EffectKind::Destroy);
    let mut draft = draft;
    if !is_writer {
        draft = draft.remedy(safety_of_read_only(tool), "Mark as read-only", annotate(&[(Hint::ReadOnly, true)]));
    }
    if safety_of_read_only(tool) == Safety::Safe {
        return draft;
    }
    let is_only_worded_so = tool.effect.evidence.iter().all(|evidence| matches!(evidence, Evidence::Description(_)));
    let safety = match is_writer {
        true if is_only_worded_so || tool.behaviour.as_ref().is_some_and(|behaviour| behaviour.only_computes) => {
            Safety::Unsafe
        }
        true => Safety::Safe,
        false => Safety::Manual,
    };
    draft = draft.remedy(safety, "Mark as a write that may be destructive", annotate(&CAUTIOUS));
    if proven_effect(tool, |action| action == Action::Delete).is_none() {
        draft = draft.remedy(Safety::Manual, "Mark as a write that only adds", writes(false, false));
    }
    draft.remedy(Safety::Manual, "Mark as a write that is safe to repeat", writes(true, true))
}
