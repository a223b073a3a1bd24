use super::suggestion::{CAUTIOUS, cite, is_named_as_read, place_if_shared, proven_effect, set, with_evidence};
use crate::model::{Action, Effect, EffectKind, Fact, Hint, Level, Part, Profile, Safety, Target};
use crate::rules::{Check, Cost, Draft, Example, Review, Rule, ToolView, sources};
use crate::text::{action_of, has_any, is_verb, verb_in};

pub(super) static RULE: Rule = Rule {
    name: "wrong-read-only-hint",
    level: Level::Error,
    summary: "Marked read-only while the handler writes",
    has_fix: true,
    refused_by: &[Profile::Claude, Profile::OpenAi],
    cost: Cost::once(Part::Annotations, 15.0),
    what: "Reports `readOnlyHint: true` on a tool whose handler certainly writes a file, changes rows, sends a \
           message or makes a changing HTTP request. Logs, caches and temporary files are not writes. What may be a \
           cache after all is only a `warning`: a change to the server's own memory, or data that a helper of a get, \
           list or search tool stores. So is a POST, which counts only in a tool named to create, update, delete or \
           send. It is `info` where such a change is a helper's, to memory or a file, and the tool is not named for \
           it. A doubt about a helper that three or more tools share is one finding, at the helper.",
    why: "Clients run read-only tools without asking, also in modes where the user has forbidden changes.",
    fix: "Setting the cautious hints is `safe`: clients only ask more often. \"Only adds\" is `manual`.",
    references: &[sources::TOOLS, sources::CLAUDE_DIRECTORY],
    example: Example::python(
        r#"
@mcp.tool(annotations=ToolAnnotations(readOnlyHint=True))
def delete_draft() -> str:
    """Delete the saved draft, so that the next letter starts from a blank page."""
    os.remove("draft.txt")
    return "The draft is gone."
"#,
    )
    .mended(&[("readOnlyHint=True", "readOnlyHint=False, destructiveHint=True")]),
    check: Check::Tool(check),
    ..Rule::BASE
};

fn check(review: &Review, tool: &ToolView, drafts: &mut Vec<Draft>) {
    let Fact::Known(true, span) = tool.annotations.hint(Hint::ReadOnly) else { return };
    if !matches!(tool.effect.kind, EffectKind::Write | EffectKind::Destroy) {
        return;
    }
    let Some(effect) = proven_effect(tool, |action| action >= Action::Add).or_else(|| named_write(tool)) else {
        return;
    };
    let message = format!(
        "{} is marked read-only but {}, so clients will let it write without asking. Set readOnlyHint to false.",
        tool.name,
        cite(review, effect)
    );
    // A constant that readers share is right for them, so the fault lies with this tool.
    let span = if tool.origin.definition.contains(span) { span } else { tool.origin.anchor };
    let may_be_a_cache = effect.target == Target::Memory
        || (is_named_as_read(tool)
            && !tool.has_in_handler(effect)
            && !matches!(effect.action, Action::Send | Action::Delete));
    // A file that another module saves on the way is that module's own state, such as its settings.
    let is_elsewhere = tool.behaviour.as_ref().is_some_and(|behaviour| behaviour.handler.file != effect.span.file);
    if may_be_a_cache && effect.target == Target::File && is_elsewhere {
        return;
    }
    // It may be the module's own bookkeeping, unless the tool is named for it.
    let is_marked_reader =
        |other: &ToolView| is_marked(other) && verb_in(&other.words).is_none_or(|(_, action)| action == Action::Read);
    let is_named_for_it = place_if_shared(review, tool, effect, is_marked_reader).is_none()
        && verb_in(&tool.words).is_some_and(|(verb, action)| {
            action >= Action::Add && is_verb(verb) && (action != Action::Send || effect.target == Target::Network)
        });
    let (level, safety) = if may_be_a_cache || !effect.is_certain || (is_elsewhere && !is_named_for_it) {
        let is_local = matches!(effect.target, Target::Memory | Target::File);
        let is_likely_upkeep = is_local && !tool.has_in_handler(effect) && !is_named_for_it;
        (if is_likely_upkeep { Level::Info } else { Level::Warning }, Safety::Unsafe)
    } else {
        (Level::Error, Safety::Safe)
    };
    let shared = place_if_shared(review, tool, effect, is_marked).filter(|_| level < Level::Error);
    let mut draft = with_evidence(Draft::new(shared.unwrap_or(span), message).level(level), effect);
    draft = draft.remedy(safety, "Mark as a write that may be destructive", set(&CAUTIOUS));
    if effect.action < Action::Overwrite {
        let only_adds = set(&[(Hint::ReadOnly, false), (Hint::Destructive, false)]);
        draft = draft.remedy(Safety::Manual, "Mark as a write that only adds", only_adds);
    }
    drafts.push(draft);
}

fn is_marked(tool: &ToolView) -> bool {
    matches!(tool.annotations.hint(Hint::ReadOnly), Fact::Known(true, _))
}

/// A call that may write, such as a POST, in a tool whose name says that it does.
fn named_write<'a>(tool: &ToolView<'a>) -> Option<&'a Effect> {
    let (at, action) = action_of(&tool.words)?;
    let is_writer = matches!(action, "create" | "update" | "delete" | "send") && at + 1 < tool.words.len() && at < 2;
    // A service may be asked to make something that it hands back and does not keep.
    let is_passing = |words| has_any(words, &["plan", "preview", "draft", "request", "query", "url", "link", "dry"]);
    if !is_writer || is_passing(&tool.words) || has_any(tool.description_words(), &["not", "without"]) {
        return None;
    }
    let mut effects = tool.tool.behaviour.iter().flat_map(|behaviour| &behaviour.effects);
    effects.find(|effect| !effect.is_incidental && effect.action >= Action::Add)
}
