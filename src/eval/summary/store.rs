//! Keeps summaries, so that each is the same whichever tool asks first, also where functions call each other.
//!
//! A call back to a function that is being summarised is left out. So a summary with such a call is only provisional:
//! it serves until the function that it rests on is finished, and is then dropped. These groups are the strongly
//! connected components of Tarjan's algorithm.

use indexmap::IndexMap;
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};

use super::{Act, Acts, Key, Summary};
use crate::base::Span;
use crate::eval::Arguments;

/// How many summaries may wait for each other.
const MAX_LEVEL: usize = 48;
/// How many may be worked out for one call of a handler. Constants that grow from call to call would multiply them.
const MAX_NEW: usize = 10_000;

#[derive(Default)]
pub(in crate::eval) struct Summaries<'a> {
    /// Each with the levels that it took.
    lasting: FxHashMap<Key<'a>, (&'a Summary<'a>, usize)>,
    /// In the order in which they were finished.
    provisional: IndexMap<Key<'a>, &'a Summary<'a>, FxBuildHasher>,
    /// From the outermost.
    unfinished: Vec<Unfinished<'a>>,
    /// How many were begun since the outermost.
    begun: usize,
    /// The acts that the current handler has already, and for which caller.
    pub(super) taken_over: FxHashSet<(Act<'a>, Option<Span>)>,
    /// For each function that was asked about, whether it serves only logs, caches or set-up.
    pub(super) set_up: FxHashMap<Span, bool>,
    /// Those whose functions the current run has noted already.
    pub(super) consulted: FxHashSet<*const Summary<'a>>,
}

struct Unfinished<'a> {
    function: Span,
    args: Arguments<'a>,
    /// The position of the outermost unfinished summary that it rests on.
    rests_on: usize,
    /// How many provisional summaries there were when it began.
    first_provisional: usize,
    levels: usize,
    /// `None` for a probe, which asks only whether the function is costly.
    acts: Option<Acts<'a>>,
}

pub(super) enum Lookup<'a> {
    Known(&'a Summary<'a>),
    New,
    TooDeep,
}

impl<'a> Summaries<'a> {
    /// How many summaries are being worked out.
    pub(in crate::eval) fn level(&self) -> u8 {
        self.unfinished.len() as u8
    }

    pub(super) fn is_probing(&self) -> bool {
        self.unfinished.last().is_some_and(|current| current.acts.is_none())
    }

    /// Those that the current summary has so far.
    pub(super) fn acts(&mut self) -> Option<&mut Acts<'a>> {
        self.unfinished.last_mut()?.acts.as_mut()
    }

    /// Whether a call of `function` leads back to a summary that is being worked out. The current one then rests on it.
    pub(super) fn rests_on_caller(&mut self, function: Span, args: Arguments<'a>) -> bool {
        let earlier = self.unfinished.iter().enumerate().filter(|(_, summary)| summary.function == function);
        let same = earlier.clone().find(|(_, summary)| summary.args.covers(args));
        let position = same.or_else(|| earlier.clone().nth(1)).map(|(position, _)| position);
        position.inspect(|position| self.rest_on(*position)).is_some()
    }

    fn rest_on(&mut self, position: usize) {
        if let Some(current) = self.unfinished.last_mut() {
            current.rests_on = current.rests_on.min(position);
        }
    }

    fn took_levels(&mut self, levels: usize) {
        if let Some(current) = self.unfinished.last_mut() {
            current.levels = current.levels.max(levels + 1);
        }
    }

    pub(super) fn look_up(&mut self, key: &Key<'a>) -> Lookup<'a> {
        if let Some((index, _, &summary)) = self.provisional.get_full(key) {
            let owner = self.unfinished.iter().rposition(|summary| summary.first_provisional <= index);
            self.rest_on(owner.unwrap_or(0));
            return Lookup::Known(summary);
        }
        match self.lasting.get(key) {
            Some(&(summary, levels)) if self.would_be_the_same(summary, levels) => {
                self.took_levels(levels);
                Lookup::Known(summary)
            }
            _ if self.unfinished.len() == MAX_LEVEL || (self.begun >= MAX_NEW && !self.unfinished.is_empty()) => {
                self.rest_on(0);
                Lookup::TooDeep
            }
            _ => Lookup::New,
        }
    }

    /// Whether working a summary out again, from here, would give the same.
    fn would_be_the_same(&self, summary: &Summary<'a>, levels: usize) -> bool {
        let unfinished = self.unfinished.iter().map(|summary| summary.function);
        let mut open = unfinished.chain(self.provisional.keys().map(|key| key.function));
        self.unfinished.len() + levels <= MAX_LEVEL
            && !open.any(|function| summary.sources.binary_search(&function).is_ok())
    }

    pub(super) fn begin(&mut self, function: Span, args: Arguments<'a>, is_probe: bool) {
        self.begun = if self.unfinished.is_empty() { 0 } else { self.begun + 1 };
        let (rests_on, first_provisional) = (self.unfinished.len(), self.provisional.len());
        let acts = (!is_probe).then(Acts::default);
        self.unfinished.push(Unfinished { function, args, rests_on, first_provisional, levels: 1, acts });
    }

    pub(super) fn end(&mut self, key: Key<'a>, summary: &'a Summary<'a>) {
        let Some(finished) = self.unfinished.pop() else { return };
        self.took_levels(finished.levels);
        if finished.rests_on < self.unfinished.len() {
            self.rest_on(finished.rests_on);
            self.provisional.insert(key, summary);
        } else {
            self.provisional.truncate(finished.first_provisional);
            self.lasting.insert(key, (summary, finished.levels));
        }
    }
}
