//! Checks, by a run in doubt, that a handler which seems to write nothing really cannot.

use super::run::{Run, functions, name_of};
use crate::eval::EventKind;
use crate::model::{Action, Behaviour, Effect, Target};
use crate::text::{Vocabulary, name_words, verb_in};

static SETTINGS: Vocabulary = Vocabulary::new("config configuration settings options preferences");

/// Whether every call was understood, and none writes.
pub(super) fn seems_harmless(behaviour: &Behaviour) -> bool {
    behaviour.is_complete && !behaviour.effects.iter().any(may_last)
}

fn may_last(effect: &Effect) -> bool {
    effect.action > Action::Read && !(effect.is_incidental && effect.target == Target::Memory)
}

impl Run<'_, '_> {
    /// Takes back what this run, which was made in doubt, does not confirm.
    pub(super) fn confirm(&self, is_cut_short: bool, behaviour: &mut Behaviour) {
        let sites = self.call_sites();
        let effects = self.effects(&sites);
        behaviour.may_write = effects.iter().any(|it| it.action >= Action::Add && it.is_certain && !it.is_incidental);
        behaviour.only_computes &= !effects.iter().any(may_last);
        behaviour.is_complete = !is_cut_short
            && self.first_unread_call().is_none()
            && sites.iter().all(|site| site.operation.is_known())
            && !effects.iter().any(may_last)
            && !self.changes_settings()
            && !self.keeps_own_state();
    }

    /// What passes for remembering an answer is more than that in a helper such as `update_config`.
    fn changes_settings(&self) -> bool {
        let is_for_settings = |name: &str| {
            SETTINGS.is_in_name(name) && verb_in(&name_words(name)).is_some_and(|(_, action)| action >= Action::Change)
        };
        let mut writes = self.events.iter().filter(|event| matches!(event.kind, EventKind::Write(_)));
        writes.any(|write| functions(write.context).any(|helper| is_for_settings(name_of(helper))))
    }

    /// With no verb to say that the tool reads, what its handler itself stores may be all that it is for.
    fn keeps_own_state(&self) -> bool {
        let is_own_write = |event| self.effect_of_write(event).is_some() && self.depth(event.context) == Some(0);
        verb_in(&self.words).is_none() && self.events.iter().any(is_own_write)
    }
}
