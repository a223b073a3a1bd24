use super::suggestion::{cite, is_tidying, proven_effect, set, with_evidence};
use crate::model::{Action, EffectKind, Fact, Hint, Level, Part, Profile, Safety, Target};
use crate::rules::sources;
use crate::rules::{Check, Cost, Draft, Example, Review, Rule, ToolView};
use crate::text::verb_in;

pub(super) static RULE: Rule = Rule {
    name: "contradictory-annotations",
    level: Level::Warning,
    summary: "Hints that contradict each other or the handler",
    has_fix: true,
    refused_by: &[Profile::Claude, Profile::OpenAi],
    cost: Cost::once(Part::Annotations, 15.0),
    what: "Reports a tool marked both read-only and destructive, and a tool marked non-destructive whose handler \
           deletes. A helper that tidies up after other work does not count, and one that deletes a file for a tool \
           that is not named for deleting gives only `info`.",
    why: "Clients decide from these hints whether to ask the user. `destructiveHint: false` promises that the tool only \
          adds, and with `readOnlyHint: true` a client may never look at `destructiveHint`.",
    fix: "Moving to the cautious value is `safe` when the handler is seen to write. Otherwise the fix follows the \
          inferred effect and is `unsafe`, or `manual` when the effect is unknown.",
    references: &[sources::TOOLS],
    example: Example::python(
        r#"
@mcp.tool(annotations=ToolAnnotations(readOnlyHint=False, destructiveHint=False))
def delete_draft() -> str:
    """Delete the saved draft, so that the next letter starts from a blank page."""
    os.remove("draft.txt")
    return "The draft is gone."
"#,
    )
    .mended(&[("destructiveHint=False", "destructiveHint=True")]),
    check: Check::Tool(check),
    ..Rule::BASE
};

fn check(review: &Review, tool: &ToolView, drafts: &mut Vec<Draft>) {
    let Fact::Known(is_destructive, span) = tool.annotations.hint(Hint::Destructive) else { return };
    let read_only = tool.annotations.hint(Hint::ReadOnly);
    let is_read_only = read_only.known() == Some(&true);
    if is_destructive && is_read_only {
        let message = "readOnlyHint and destructiveHint are both true, so a client may run a destructive tool without \
                       asking. Set the one that is wrong to false.";
        let likely = if tool.effect.is_proven { Safety::Safe } else { Safety::Unsafe };
        let mut choices = [
            (Safety::Manual, "Set readOnlyHint to false", Hint::ReadOnly),
            (Safety::Manual, "Set destructiveHint to false", Hint::Destructive),
        ];
        if tool.effect.kind == EffectKind::Read {
            choices.reverse();
        }
        if tool.effect.kind != EffectKind::Unknown {
            choices[0].0 = likely;
        }
        drafts.push(choices.into_iter().fold(Draft::new(span, message), |draft, (safety, title, hint)| {
            draft.remedy(safety, title, set(&[(hint, false)]))
        }));
    } else if !is_destructive
        && !is_read_only
        && tool.effect.kind == EffectKind::Destroy
        && let Some(effect) = proven_effect(tool, |action| action == Action::Delete)
        && !is_tidying(tool, effect)
    {
        let message = format!(
            "{} {}, but destructiveHint is false, which promises clients that it only adds. Set it to true.",
            tool.name,
            cite(review, effect)
        );
        let draft = with_evidence(Draft::new(span, message), effect);
        // A helper's file may be the server's own index or cache.
        let is_named_for_it = verb_in(&tool.words).is_some_and(|(_, action)| action == Action::Delete);
        let is_sure = effect.target != Target::File || tool.has_in_handler(effect) || is_named_for_it;
        let (level, safety) = if is_sure { (RULE.level, Safety::Safe) } else { (Level::Info, Safety::Unsafe) };
        drafts.push(draft.level(level).remedy(
            safety,
            "Set destructiveHint to true",
            set(&[(Hint::Destructive, true)]),
        ));
    }
}
