//! Requests and child processes that may never end.

use super::effects::CallSite;
use super::operation::Operation;
use super::operation::callee_of;
use super::run::{Run, chain};
use crate::eval::{CallTerm, Value};
use crate::model::{Hazard, HazardKind};
use crate::text::Vocabulary;

/// Calls that put a limit on whatever is awaited in them, or around them.
static LIMITS: Vocabulary =
    Vocabulary::new("timeout timeout_at wait_for race fail_after move_on_after setTimeout setdefaulttimeout");

pub(super) fn is_limit(call: &CallTerm<'_>) -> bool {
    let is_for_one_request = call.callee.external().is_some_and(|it| it.path.starts_with("AbortSignal"));
    call.name().is_some_and(|name| LIMITS.has(name)) && !is_for_one_request
}

impl<'r, 'a> Run<'r, 'a> {
    pub(super) fn missing_deadlines(&self, sites: &[CallSite<'r, 'a>]) -> Vec<Hazard> {
        if sites.iter().any(|site| is_limit(site.call)) {
            return Vec::new();
        }
        let waits =
            sites.iter().filter(|site| matches!(site.operation, Operation::Http { .. } | Operation::Process(_)));
        let hazard = |site: &CallSite<'r, 'a>| {
            let option = self.libraries.deadlines.find(callee_of(site.call.callee)).next()?;
            self.surely_lacks(site.call, option).then(|| Hazard::at(site.call, HazardKind::NoDeadline { option }))
        };
        waits.filter_map(hazard).collect()
    }

    /// Whether neither the call nor the making of its client has the option, or anything that may hold it.
    fn surely_lacks(&self, call: &'a CallTerm<'a>, option: &str) -> bool {
        let conventions = &self.libraries.conventions;
        let may_hold_it = |(position, argument): (usize, Value<'a>)| match argument.object() {
            Some(options) => conventions.members_are_keys && options.is_open(),
            None if conventions.members_are_keys => position > 0 && argument.is_unknown(),
            None => position > 1,
        };
        let is_made_here = chain(call).last().is_some_and(|root| root.callee.external().is_some());
        is_made_here
            && chain(call).all(|link| {
                let positional = link.args.0.iter().filter(|argument| argument.name().is_none());
                [option, "timeout", "signal"].iter().all(|key| self.option(link, key).is_none_or(Value::is_nullish))
                    && link.args.more_names().is_none()
                    && link.name() != Some("build")
                    && !positional.map(|argument| argument.value).enumerate().any(may_hold_it)
            })
    }
}
