//! Shares out the steps among calls, so that none starves the code after it.
//!
//! What a handler may spend depends on nothing but its own code.

use rustc_hash::FxHashSet;

use super::{Arguments, Closure, Evaluator, Flavor, Kind, Module, START_UP_STEPS, Term, Value};
use crate::base::Span;
use crate::syntax::ir::{Site, SiteKind};

/// Steps for a start-up call that leads to no site, in a file that may define tools.
const HELPER_STEPS: u64 = 400_000;
/// The same in any other file. A call that is given data to work through gets ten times as many.
const SIDE_CALL_STEPS: u64 = 5_000;
/// For all the calls in undecided branches that lead to no site, such as a program's other subcommands.
const SIDE_PATH_STEPS: u64 = 100_000;
/// What each of those gets afterwards.
const GLANCE_STEPS: u64 = 200;
/// The steps that a search for definitions, or a script that may be a client of the server, may take without finding one.
pub(crate) const PATIENCE: u64 = 300_000;
/// Calls that lead to a site have steps of their own, until start-up has taken this many.
const MAX_START_UP_STEPS: u64 = 10 * START_UP_STEPS;

/// The steps within which a handler's calls are followed with their arguments. Later ones go by their summaries.
pub(super) const CLOSE_READING_STEPS: u64 = 9_000;
/// After this many steps the reading of a handler stops.
pub(super) const HANDLER_STEPS: u64 = 80_000;
/// The author's handler may be this many calls below the wrapper that the SDK calls.
const WRAPPER_DEPTH: usize = 4;
/// A loop in a handler ends with one round for all its other items once it has taken this many steps.
const LOOP_STEPS: u64 = 1_000;
/// A round this short only tests its item, as a search for the tool's name does.
const CHEAP_ROUND_STEPS: u64 = 40;

/// The limits of the code around a call.
#[derive(Clone, Copy)]
pub(super) struct Limits {
    steps: u64,
    close_reading: u64,
    /// Where the call began, if it has steps of its own.
    unbilled_from: Option<u64>,
    side_path_start: Option<u64>,
}

/// A run of code that start-up did not call, in search of definitions. It may well be code that serves requests.
#[derive(Clone, Copy)]
pub(super) struct Search {
    /// How many steps it may take without finding one.
    patience: u64,
    gives_up_at: u64,
    found: usize,
}

impl<'a> Evaluator<'a> {
    /// Runs `work` as start-up code, for as long as it finds a definition every `patience` steps. Gives whether it
    /// was given up.
    pub(crate) fn search_start_up(&mut self, place: Span, patience: u64, work: impl FnOnce(&mut Self)) -> bool {
        self.run_start_up(place, |this| {
            this.search = Some(Search { patience, gives_up_at: patience, found: this.host.count_definitions() });
            work(this);
            this.has_given_up()
        })
    }

    pub(super) fn has_given_up(&mut self) -> bool {
        let Some(search) = self.search.as_mut().filter(|search| self.steps >= search.gives_up_at) else { return false };
        let found = self.host.count_definitions();
        if std::mem::replace(&mut search.found, found) == found {
            return true;
        }
        search.gives_up_at = self.steps + search.patience;
        false
    }

    /// Sets the limits for one call, and gives those to go back to.
    pub(super) fn begin_call(&mut self, closure: &'a Closure<'a>, args: Arguments<'a>) -> Limits {
        let mut outer = Limits {
            steps: self.step_limit,
            close_reading: self.close_reading_limit,
            unbilled_from: None,
            side_path_start: self.side_path_start,
        };
        if self.in_handler {
            if !self.may_lead_to_handler(closure) {
                // A third is kept for the code after the call.
                self.close_reading_limit = self.steps + self.close_reading_limit.saturating_sub(self.steps) * 2 / 3;
            }
        } else if is_chore(closure.scope.module) {
            self.step_limit = self.step_limit.min(self.steps + SIDE_CALL_STEPS);
        } else if self.steps < MAX_START_UP_STEPS && self.host.leads_to_site(closure.def.span) {
            outer.unbilled_from = Some(self.steps);
            self.step_limit = self.steps + START_UP_STEPS;
        } else {
            self.step_limit = self.step_limit.min(self.steps + self.side_allowance(closure, args));
        }
        outer
    }

    pub(super) fn end_call(&mut self, outer: Limits) {
        let unbilled = outer.unbilled_from.map_or(0, |start| self.steps - start);
        self.step_limit = outer.steps.saturating_add(unbilled);
        self.close_reading_limit = outer.close_reading;
        // Nor do those steps count against a side path.
        self.side_path_start = outer.side_path_start.map(|start| start + unbilled);
    }

    fn side_allowance(&self, closure: &'a Closure<'a>, args: Arguments<'a>) -> u64 {
        let fields = closure.receiver.and_then(Value::object).into_iter().flat_map(|object| object.table.values());
        let has_data = args.values().any(is_data) || fields.filter_map(Value::object).any(|it| it.table.is_large());
        match self.side_path_start {
            Some(start) if !has_data => {
                let spent = self.side_path_steps + (self.steps - start);
                (SIDE_PATH_STEPS.saturating_sub(spent) / 4).max(GLANCE_STEPS)
            }
            // A script, since it leads to no site.
            _ if closure.name() == Some("main") => 10 * SIDE_CALL_STEPS,
            _ if closure.scope.module.is_eager => HELPER_STEPS,
            _ if has_data => 10 * SIDE_CALL_STEPS,
            _ => SIDE_CALL_STEPS,
        }
    }

    /// Runs an arm of an undecided choice. At start-up, one that leads to no site, beside one that does, is only skimmed.
    pub(super) fn in_arm<T>(&mut self, arm: Span, work: impl FnOnce(&mut Self) -> T) -> T {
        let is_wiring = || match &self.calls[..] {
            [] => true,
            [entry] if entry.def.params.is_empty() => true,
            [.., call] => self.host.leads_to_site(call.def.span),
        };
        if self.in_handler || self.side_path_start.is_some() || !is_wiring() || self.host.leads_to_site(arm) {
            return work(self);
        }
        let start = self.steps;
        self.side_path_start = Some(start);
        let result = work(self);
        self.side_path_start = None;
        self.side_path_steps += self.steps - start;
        result
    }

    pub(super) fn may_lead_to_handler(&self, closure: &'a Closure<'a>) -> bool {
        let is_inner_function = closure.scope.parent.is_some() && closure.owner.is_none();
        let is_beside_tools = closure.scope.module.ir.is_some_and(|file| !file.sites.is_empty());
        let is_on_the_way = self.calls.len() < WRAPPER_DEPTH && (is_inner_function || is_beside_tools);
        self.summaries.level() == 0 && (self.calls.is_empty() || is_on_the_way || self.is_still_dispatching())
    }

    /// Whether a handler's loop, which began at `first_step`, should take all its other items as one.
    pub(super) fn is_loop_costly(&self, first_step: u64, rounds: usize) -> bool {
        let spent = self.steps - first_step;
        let allowed = if self.steps < self.close_reading_limit { LOOP_STEPS } else { 0 };
        self.in_handler && spent > allowed && spent > rounds as u64 * CHEAP_ROUND_STEPS && !self.is_still_dispatching()
    }

    /// In a handler, keeps one of each group of values that would be read to the same effect.
    /// Each alternative is a branch and each item a round, and they multiply from call to call.
    pub(super) fn thin_out<T>(&self, all: &mut Vec<T>, value_of: impl Fn(&T) -> Option<Value<'a>>) {
        if self.in_handler && all.len() > 2 {
            let mut seen = FxHashSet::default();
            all.retain(|item| value_of(item).and_then(equivalence_key).is_none_or(|key| seen.insert(key)));
        }
    }
}

/// Whether it is a script that registers nothing. What it calls to start a server has steps of its own.
pub(super) fn is_chore(module: &Module<'_>) -> bool {
    let serves = |site: &Site| matches!(site.kind, SiteKind::Server | SiteKind::Registration);
    module.is_aside && module.ir.is_some_and(|file| !file.sites.iter().any(serves))
}

/// What the unknown results of one expression have in common, when they come from one library.
fn equivalence_key<'a>(value: Value<'a>) -> Option<(Span, Option<&'a str>, Option<Span>, bool)> {
    let is_result = matches!(
        value.untyped().term()?,
        Term::Call(_) | Term::Member(..) | Term::Index(..) | Term::Element(_) | Term::Slice { .. }
    );
    let ty = match value.term()? {
        Term::Typed { ty, .. } => Some(ty.span),
        _ => None,
    };
    is_result.then(|| {
        (
            value.span,
            value.origin().map(|origin| origin.package).filter(|package| !package.is_empty()),
            ty,
            value.may_hold_input,
        )
    })
}

/// Whether a value is something known that a function may work through.
pub(super) fn is_data(value: Value<'_>) -> bool {
    match value.kind {
        Kind::Object(object) => matches!(object.flavor, Flavor::Record | Flavor::Map),
        Kind::List(list) => list.is_exact(),
        _ => value.function().is_some(),
    }
}
