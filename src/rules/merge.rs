//! Makes one finding of a flaw that several tools share.

use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;

use super::{Draft, Review, Rule};
use crate::model::{Finding, Intent, Level, Remedy, Safety, Subject, UseKind, Wiring};
use crate::text::{and_list, single_line};

/// More evidence than this would bury the finding.
const MAX_RELATED: usize = 8;

pub(super) fn findings(rule: &Rule, drafts: Vec<Draft>, review: &Review) -> Vec<Finding> {
    let mut groups: IndexMap<_, Vec<Draft>, FxBuildHasher> = IndexMap::default();
    for draft in drafts {
        groups.entry((draft.span, draft.parameter.clone())).or_default().push(draft);
    }
    groups.into_values().map(|group| merged(rule, group, review)).collect()
}

fn merged(rule: &Rule, mut group: Vec<Draft>, review: &Review) -> Finding {
    // Stable, so the lead is the first of the gravest.
    group.sort_by_key(|draft| std::cmp::Reverse(draft.level.unwrap_or(rule.level)));
    let lead = group.remove(0);
    let mut others: Vec<Subject> = group.iter().map(|draft| draft.subject).collect();
    others.sort_unstable();
    others.dedup();
    others.retain(|subject| *subject != lead.subject && *subject != Subject::Server);

    let message = match lead.shared_message {
        _ if others.is_empty() || group.iter().all(|draft| draft.message == lead.message) => lead.message,
        Some(message) => message,
        None => {
            let names = others.iter().map(|subject| review.server.label(*subject));
            format!("{} This also concerns {}.", lead.message, and_list(names))
        }
    };
    let mut related = Vec::new();
    for evidence in lead.related.iter().chain(group.iter().flat_map(|draft| &draft.related)) {
        if related.len() < MAX_RELATED && !related.contains(evidence) {
            related.push(evidence.clone());
        }
    }
    let is_led_by_server = lead.subject == Subject::Server && !others.is_empty();
    let subjects: Vec<Subject> = [lead.subject].into_iter().skip(usize::from(is_led_by_server)).chain(others).collect();
    let mut remedies: Vec<Remedy> = lead.remedies.into_iter().filter_map(|remedy| agreed(remedy, &group)).collect();
    // What one handler demands must not be forced on tools that share the parameter and lack the flaw.
    if let Some(path) = &lead.parameter
        && remedies.iter().any(|remedy| matches!(remedy.intent, Intent::Constrain(_)))
        && review.users_of(lead.span, path) > subjects.len()
    {
        remedies.retain(|remedy| !matches!(remedy.intent, Intent::Constrain(_)));
    }
    let may_be_excused = |subject: &Subject| {
        let behaviour = review.server.definition(*subject).and_then(|it| it.behaviour.as_ref());
        let mut uses = behaviour.into_iter().flat_map(|behaviour| &behaviour.uses);
        uses.any(|it| it.kind == UseKind::MayBeExcused && lead.parameter.as_ref() == Some(&it.parameter))
    };
    for remedy in remedies.iter_mut().filter(|remedy| matches!(remedy.intent, Intent::Constrain(_))) {
        if subjects.iter().any(may_be_excused) {
            remedy.safety = remedy.safety.max(Safety::Unsafe);
        }
    }
    // An error is certain, and what may never be registered is not.
    let wiring = |subject: &Subject| review.server.definition(*subject).map_or(Wiring::Trusted, |it| it.origin.wiring);
    let highest = match subjects.iter().map(wiring).min() {
        Some(Wiring::Trusted) => Level::Error,
        Some(Wiring::Untraced) | None => Level::Warning,
        // A wrong guess that code is unused must not let an attack through the gate.
        Some(Wiring::Unnamed) if rule.is_about_security() => Level::Warning,
        Some(Wiring::Unnamed) => Level::Info,
    };
    let level = lead.level.unwrap_or(rule.level).min(highest);
    Finding {
        rule: rule.name,
        level,
        is_grave: lead.is_grave && level == Level::Error,
        weight: lead.weight.unwrap_or(if level < rule.level { 50 } else { 100 }),
        refused_by: lead.refused_by.unwrap_or(rule.refused_by),
        message: single_line(message),
        span: lead.span,
        is_habit: lead.is_habit,
        related,
        subjects,
        parameter: lead.parameter,
        remedies,
    }
}

/// The remedy, if every other tool asks for the same change, and only as safe as it is for all.
fn agreed(mut remedy: Remedy, others: &[Draft]) -> Option<Remedy> {
    for draft in others {
        let same = draft.remedies.iter().find(|theirs| theirs.intent == remedy.intent)?;
        remedy.safety = remedy.safety.max(same.safety);
    }
    Some(remedy)
}
