//! Checks, by a run in doubt, that a handler which seems to write nothing really cannot.

use super::effects::{CallSite, shared_mutation};
use super::incidental::is_named_as_memo;
use super::operation::Operation;
use super::run::{Run, functions, name_of};
use super::sql;
use super::text::outline;
use crate::eval::{CallTerm, Event, EventKind, Kind, Term, Value, last_name};
use crate::model::{Action, Behaviour, Effect, Target};
use crate::syntax::ir::{Expr, ExprKind};
use crate::text::{Vocabulary, name_words, verb_in};

static SETTINGS: Vocabulary = Vocabulary::new("config configuration settings options preferences");
static CHANGES_ITS_RECEIVER: Vocabulary = Vocabulary::new(
    "add append appendleft clear compare_exchange dedup delete discard drain extend fetch_add fetch_and fetch_max fetch_min
     fetch_or fetch_sub fill get_or_insert get_or_insert_with insert move_to_end or_default or_insert or_insert_with pop
     pop_back pop_front popitem popleft push push_back push_front push_str remove retain reverse rotate set setdefault
     shift sort splice split_off store subtract swap swap_remove truncate unshift update",
);
static CHANGES_ITS_ARGUMENT: Vocabulary = Vocabulary::new(
    "next setattr delattr Object.assign bisect.insort heapq.heapify heapq.heappop heapq.heappush heapq.heapreplace
     random.shuffle std.mem.replace std.mem.swap std.mem.take",
);
/// Methods whose result is a part of their receiver, and no copy.
static GIVES_A_PART: Vocabulary =
    Vocabulary::new("at borrow_mut entry find first_mut get get_mut last_mut lock map_err read setdefault write");
/// Query parameters that say what a request is to do.
static ORDERS: Vocabulary = Vocabulary::new("action cmd command do method mode op operation");
static ORDERS_IN_PATHS: Vocabulary = Vocabulary::new("cancel create delete destroy pop remove reset send toggle");

/// Whether every call was understood, and none writes.
pub(super) fn seems_harmless(behaviour: &Behaviour) -> bool {
    behaviour.is_complete && !behaviour.effects.iter().any(may_last)
}

fn may_last(effect: &Effect) -> bool {
    effect.action > Action::Read && !(effect.is_incidental && effect.target == Target::Memory)
}

/// What a call changes in place, or uses an item of.
fn changed_by<'a>(call: &CallTerm<'a>) -> Option<Value<'a>> {
    let is_queue = |it: Value<'a>| it.origin().is_some_and(|class| class.last().ends_with("Queue"));
    match call.method() {
        Some((queue, "get" | "get_nowait")) => is_queue(queue).then_some(queue),
        // Those of a text and of an iterator take one argument more.
        Some((option, "replace")) => (call.args.0.len() == 1).then_some(option),
        Some((option, "take")) => call.args.0.is_empty().then_some(option),
        Some((receiver, name)) => CHANGES_ITS_RECEIVER.has(name).then_some(receiver),
        None => call.callee.external().filter(|it| CHANGES_ITS_ARGUMENT.has(it.path)).and(call.args.at(0)),
    }
}

/// Whether a library is given SQL that may write, through whichever of its functions.
fn hands_over_a_write(site: &CallSite<'_, '_>) -> bool {
    let is_to_library = site.call.callee.origin().is_some_and(|it| !it.package.is_empty());
    let may_run_it = match site.operation {
        Operation::Sql { .. } => true,
        Operation::Pure | Operation::Command { .. } => is_to_library,
        _ => false,
    };
    may_run_it && site.call.args.values().any(|given| sql::may_write(&outline(given)))
}

impl<'a> Run<'_, 'a> {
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
            && !self.keeps_own_state()
            && !self.changes_kept_data()
            && !sites.iter().any(|site| self.gives_an_order(site) || hands_over_a_write(site))
            && !self.changes_a_row_or_request()
            && !self.has_dependencies();
    }

    /// What passes for remembering an answer is more than that in a helper such as `update_config`.
    fn changes_settings(&self) -> bool {
        let is_for_settings = |name: &str| {
            SETTINGS.is_in_name(name) && verb_in(&name_words(name)).is_some_and(|(_, action)| action >= Action::Change)
        };
        let mut writes = self.events.iter().filter(|event| matches!(event.kind, EventKind::Write(_)));
        writes.any(|write| functions(write.context).any(|helper| is_for_settings(name_of(helper))))
    }

    /// What passes for remembering an answer is proven to be that only where its name or its place says so.
    fn changes_kept_data(&self) -> bool {
        let is_memo = |name: &str, event: &Event<'a>| {
            let is_in_wrapper = self.depth(event.context).is_none();
            let is_named_so = is_named_as_memo(name) || self.is_in_set_up(event.context);
            is_in_wrapper || (is_named_so && !self.is_about_scratch()) || self.is_first_use(event.context)
        };
        self.events.iter().any(|event| match event.kind {
            EventKind::Write(write) => {
                (self.effect_of_write(event).is_some() || self.may_outlast(write.target)) && !is_memo(write.name, event)
            }
            EventKind::Call(call) => {
                (shared_mutation(call).is_some() || changed_by(call).is_some_and(|target| self.may_outlast(target)))
                    && !is_memo(call.subject(), event)
            }
            _ => false,
        })
    }

    /// Whether a value, or what it is a part of, was there before this call or is stored by it.
    fn may_outlast(&self, value: Value<'a>) -> bool {
        let is_passing = |maker: &CallTerm<'a>| {
            self.calls().any(|(own, _)| own.span == maker.span)
                && !self.writes().filter_map(|write| write.value?.call()).any(|stored| stored.span == maker.span)
        };
        let is_whole = |part: &Value<'a>| match part.untyped().term() {
            Some(Term::Member(..) | Term::Index(..) | Term::Element(_)) => false,
            Some(Term::Call(call)) => !call.method().is_some_and(|(_, name)| GIVES_A_PART.has(name)),
            _ => true,
        };
        let mut wholes = value.alternatives().filter_map(|choice| choice.sources().find(is_whole));
        wholes.any(|whole| match whole.untyped().kind {
            Kind::List(list) => list.outlives_call(),
            Kind::Object(object) => object.outlives_call() && !object.is_request(),
            Kind::Term(Term::Call(maker)) => !is_passing(maker),
            Kind::Term(term) => matches!(term, Term::Shared(_) | Term::Parameter | Term::External(_)),
            _ => false,
        })
    }

    /// A mapper stores the changes to a row when its transaction ends, and a request is sent as it was last changed.
    fn changes_a_row_or_request(&self) -> bool {
        self.writes().any(|write| {
            let is_row = write.target.origin().is_some_and(|it| matches!(it.package, "sqlalchemy" | "sqlmodel"));
            is_row || write.target.call().and_then(CallTerm::name) == Some("Request")
        })
    }

    /// Whether a request's address names a write, as `?action=delete` and `/queue/pop` do.
    fn gives_an_order(&self, site: &CallSite<'_, 'a>) -> bool {
        let Operation::Http { url, .. } = site.operation else { return false };
        let is_order = |key: &str, text: &str| {
            ORDERS.has(key) && verb_in(&name_words(text)).is_some_and(|(_, action)| action > Action::Read)
        };
        let url = url.map(outline).unwrap_or_default();
        let params = self.option(site.call, "params").and_then(Value::object).map(|it| self.entries(it));
        let last_segment = url.split('?').next().and_then(|path| path.rsplit('/').next()).unwrap_or("");
        name_words(last_segment).first().is_some_and(|word| ORDERS_IN_PATHS.has(word))
            || url.split(['?', '&']).filter_map(|pair| pair.split_once('=')).any(|(key, text)| is_order(key, text))
            || params.iter().flatten().any(|entry| is_order(entry.key, &outline(entry.value)))
    }

    /// The framework calls such functions before the handler, and they were not read.
    fn has_dependencies(&self) -> bool {
        let is_dependency =
            |default: &Expr| matches!(&default.kind, ExprKind::Call(call) if last_name(&call.callee) == "Depends");
        self.events.iter().any(|event| match event.kind {
            EventKind::Enter(function) => function.def.params.iter().flat_map(|it| &it.default).any(is_dependency),
            _ => false,
        })
    }

    /// With no verb to say that the tool reads, what its handler itself stores may be all that it is for.
    fn keeps_own_state(&self) -> bool {
        let is_own_write = |event| self.effect_of_write(event).is_some() && self.depth(event.context) == Some(0);
        verb_in(&self.words).is_none() && self.events.iter().any(is_own_write)
    }
}
