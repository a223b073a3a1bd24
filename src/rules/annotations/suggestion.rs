//! The annotations that a tool's inferred effect calls for.

use heck::ToTitleCase;

use crate::base::Span;
use crate::model::{Action, Effect, EffectKind, Evidence, Hint, Intent, Safety, Target, Tool};
use crate::rules::{Draft, Review, ToolView};
use crate::text::action_of;

/// What clients assume of a tool with no hints, so stating it can do no harm.
pub(crate) const CAUTIOUS: [(Hint, bool); 3] =
    [(Hint::ReadOnly, false), (Hint::Destructive, true), (Hint::Idempotent, false)];

/// `readOnlyHint: true` lets clients skip asking the user, so it needs proof, and the author's word that the tool reads.
pub(crate) fn safety_of_read_only(tool: &Tool) -> Safety {
    let says_so =
        tool.effect.evidence.iter().any(|evidence| matches!(evidence, Evidence::Name(_) | Evidence::Description(_)));
    match tool.effect.kind {
        EffectKind::Read if tool.effect.is_proven && says_so => Safety::Safe,
        EffectKind::Read => Safety::Unsafe,
        _ => Safety::Manual,
    }
}

pub(crate) fn set(hints: &[(Hint, bool)]) -> Intent {
    Intent::Annotate { hints: hints.to_vec(), title: None }
}

/// A title made from the name, when the tool has none.
pub(crate) fn title(tool: &Tool) -> Option<String> {
    (tool.title.is_absent() && tool.annotations.title().is_absent())
        .then(|| tool.name.to_title_case())
        .filter(|title| !title.is_empty())
}

/// The handler's gravest effect, among those that are certain, lasting and `wanted`.
pub(crate) fn proven_effect(tool: &Tool, wanted: impl Fn(Action) -> bool) -> Option<&Effect> {
    let effects = tool.behaviour.iter().flat_map(|behaviour| &behaviour.effects);
    effects
        .filter(|effect| effect.is_certain && !effect.is_incidental && wanted(effect.action))
        .min_by_key(|effect| std::cmp::Reverse(effect.action))
}

/// Whether the name promises a read, such as `get_order` or `web_search`.
pub(crate) fn is_named_as_read(tool: &ToolView) -> bool {
    let action = action_of(&tool.words).map(|(_, action)| action);
    matches!(action, Some("get" | "list" | "search" | "describe" | "check" | "inspect"))
        || (matches!(action, Some("start" | "run")) && tool.words.last().is_some_and(|last| last == "search"))
}

/// Whether a deletion is a helper's tidying up after other work, as a commit removes its lock file.
pub(crate) fn is_tidying(tool: &ToolView, effect: &Effect) -> bool {
    let does_other_work = action_of(&tool.words).is_some_and(|(_, action)| {
        !matches!(action, "delete" | "clean" | "clear" | "destroy" | "purge" | "wipe" | "reset" | "cancel" | "manage")
    });
    let is_aside = effect.only_with.is_none() && !is_named_as_read(tool) && !tool.has_in_handler(effect);
    effect.action == Action::Delete && does_other_work && (is_aside || effect.target == Target::Memory)
}

/// "inserts into outbox (store.py:58)".
pub(crate) fn cite(review: &Review, effect: &Effect) -> String {
    let condition = effect.only_with.as_ref().map(|flag| format!(" when {flag} is set")).unwrap_or_default();
    format!("{effect}{condition} ({})", review.place(effect.span))
}

/// A helper's act that several tools have in common is one cause, so their finding stands there.
pub(crate) fn place_if_shared(
    review: &Review,
    tool: &ToolView,
    effect: &Effect,
    is_alike: fn(&ToolView) -> bool,
) -> Option<Span> {
    let has_it = |other: &&ToolView| {
        is_alike(other) && other.behaviour.iter().flat_map(|it| &it.effects).any(|it| it.span == effect.span)
    };
    (!tool.has_in_handler(effect) && review.tools.iter().filter(has_it).nth(2).is_some()).then_some(effect.span)
}

pub(crate) fn with_evidence(draft: Draft, effect: &Effect) -> Draft {
    draft.related(effect.span, format!("The handler {effect} here"))
}
