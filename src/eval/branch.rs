//! Takes a choice that cannot be decided every way, and merges what the arms leave behind.

use std::cell::Cell;

use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;
use smallvec::{SmallVec, smallvec};

use super::heap::Birth;
use super::table::{Content, Slot};
use super::{Alternative, Context, Evaluator, EventKind, Exit, Flow, Frame, Kind, Value};
use crate::base::Span;

/// How many tests that an arm has passed are carried out of it. Each level of nesting copies them.
const MAX_KEPT_TESTS: usize = 8;

#[derive(Default)]
pub(super) struct Journal<'a> {
    /// Each overwritten content, oldest first.
    writes: Vec<(&'a Slot<'a>, Content<'a>)>,
    serial: Cell<u32>,
    /// Where the current handler or summary began. What is older outlives it.
    run_start: u32,
    scope: JournalScope,
}

#[derive(Clone, Copy, Default)]
pub(super) struct JournalScope {
    /// Whatever was made before this is older than the innermost open choice.
    choice_start: u32,
    /// Likewise for a loop iteration that may have been cut short.
    early_exit_start: u32,
}

impl Journal<'_> {
    pub(super) fn suspend(&mut self) -> (JournalScope, usize) {
        (std::mem::take(&mut self.scope), self.writes.len())
    }

    pub(super) fn resume(&mut self, (scope, writes): (JournalScope, usize)) {
        self.scope = scope;
        self.writes.truncate(writes);
    }

    fn next_serial(&self) -> u32 {
        self.serial.set(self.serial.get() + 1);
        self.serial.get()
    }
}

/// One way that a choice can go: where `condition` is `holds`.
#[derive(Clone, Copy)]
pub(super) struct Way<'a> {
    pub condition: Value<'a>,
    pub holds: bool,
}

impl<'a> Way<'a> {
    fn both(condition: Value<'a>) -> [Self; 2] {
        [true, false].map(|holds| Self { condition, holds })
    }

    /// The way on which a value is this alternative: the arm that gave it, where that is within `whole`.
    pub(super) fn to(alternative: &Alternative<'a>, whole: Span) -> Self {
        match *alternative.when.frame {
            Frame::Branch { choice, condition, holds, .. } if choice == whole => Self { condition, holds },
            _ => Self { condition: Value::unknown(whole), holds: true },
        }
    }

    fn frame(self, choice: Span, arm: usize, is_after: bool) -> Frame<'a> {
        Frame::Branch { choice, arm: arm as u32, condition: self.condition, holds: self.holds, is_after }
    }
}

struct Outcome<'a> {
    flow: Flow<'a>,
    context: &'a Context<'a>,
    writes: Vec<(&'a Slot<'a>, Content<'a>)>,
}

impl<'a> Evaluator<'a> {
    pub(super) fn birth(&self) -> Birth {
        Birth { serial: self.journal.serial.get(), level: self.summaries.level(), at_start_up: !self.in_handler }
    }

    /// Whether something was there before `serial` was drawn. What start-up or a summary made counts as older than
    /// any run that uses it, even the one for which it was worked out.
    fn is_older(&self, birth: Birth, serial: u32) -> bool {
        birth.serial < serial || (self.in_handler && (birth.at_start_up || birth.level > self.summaries.level()))
    }

    /// Whether a change made now to something born then happens on some paths only.
    pub(super) fn is_conditional(&self, birth: Birth) -> bool {
        self.is_older(birth, self.journal.scope.choice_start.max(self.journal.scope.early_exit_start))
    }

    pub(super) fn write(&mut self, slot: &'a Slot<'a>, content: Content<'a>) {
        if let Content::Set(value) = content
            && self.in_handler
            && slot.is_shared
        {
            self.keep_for_later_calls(value);
        }
        let old = slot.content.replace(content);
        if self.is_older(slot.birth(), self.journal.scope.choice_start) {
            self.journal.writes.push((slot, old));
        }
    }

    /// Runs `work` with the state that start-up left, and then restores the present one.
    pub(super) fn with_writes_undone<T>(&mut self, work: impl FnOnce(&mut Self) -> T) -> T {
        let mut writes = std::mem::take(&mut self.journal.writes);
        let swap = |this: &Self, (slot, content): &mut (&'a Slot<'a>, Content<'a>)| {
            if this.outlives_run(slot.birth()) {
                *content = slot.content.replace(*content);
            }
        };
        writes.iter_mut().rev().for_each(|write| swap(self, write));
        let result = work(self);
        writes.iter_mut().for_each(|write| swap(self, write));
        self.journal.writes = writes;
        result
    }

    /// Runs a handler or a summary, and undoes its writes. Gives the last content of each older slot that it wrote.
    pub(super) fn in_isolation<T>(
        &mut self,
        work: impl FnOnce(&mut Self) -> T,
    ) -> (T, Vec<(&'a Slot<'a>, Content<'a>)>) {
        let outer = (std::mem::take(&mut self.journal.scope), self.journal.run_start);
        self.journal.run_start = self.journal.next_serial();
        let outcome = self.tentatively(work);
        (self.journal.scope, self.journal.run_start) = outer;
        outcome
    }

    /// Whether something was there before the current handler or summary began.
    pub(super) fn outlives_run(&self, birth: Birth) -> bool {
        self.in_handler && self.is_older(birth, self.journal.run_start)
    }

    /// Runs `work`, then restores whatever it changed that was there before. Gives the last content of each such slot.
    fn tentatively<T>(&mut self, work: impl FnOnce(&mut Self) -> T) -> (T, Vec<(&'a Slot<'a>, Content<'a>)>) {
        let outer = self.journal.scope;
        let mark = self.journal.writes.len();
        self.journal.scope.choice_start = self.journal.next_serial();
        let result = work(self);
        self.journal.scope = outer;
        let last = self.journal.writes[mark..].iter().map(|(slot, _)| (*slot, slot.content.get())).collect();
        for (slot, old) in self.journal.writes.drain(mark..).rev() {
            slot.content.set(old);
        }
        (result, last)
    }

    /// Runs one iteration of a loop, or one call: an arm that left early makes nothing after that conditional.
    pub(super) fn confining_exits<T>(&mut self, work: impl FnOnce(&mut Self) -> T) -> T {
        let outer = (self.journal.scope.early_exit_start, self.context);
        let result = work(self);
        (self.journal.scope.early_exit_start, self.context) = outer;
        result
    }

    /// Runs `work` on the path where `condition` holds, beside a path that does nothing. It gives no value.
    pub(super) fn conditionally(
        &mut self,
        span: Span,
        condition: Value<'a>,
        work: &mut dyn FnMut(&mut Self) -> Flow<'a>,
    ) -> Flow<'a> {
        self.only_if(span, condition, true, work)
    }

    /// Likewise on the path where `condition` is `holds`.
    pub(super) fn only_if(
        &mut self,
        choice: Span,
        condition: Value<'a>,
        holds: bool,
        work: &mut dyn FnMut(&mut Self) -> Flow<'a>,
    ) -> Flow<'a> {
        let ways = Way::both(condition);
        let nothing = Value::undefined(choice);
        let (busy, idle) = if holds { (0, 1) } else { (1, 0) };
        let taken = self.take(ways[busy].frame(choice, busy, false), |this| work(this).map(|_| nothing));
        // Only a merged value refers to the idle arm's frame.
        let context = match taken.writes.is_empty() {
            true => self.context,
            false => self.context_inside(ways[idle].frame(choice, idle, false)),
        };
        let passed = Outcome { flow: Ok(nothing), context, writes: Vec::new() };
        self.rejoin(choice, &ways, &if holds { [taken, passed] } else { [passed, taken] })
    }

    /// Runs `arm` with `condition` true and with it false.
    pub(super) fn fork(
        &mut self,
        span: Span,
        condition: Value<'a>,
        arm: &mut dyn FnMut(&mut Self, bool) -> Flow<'a>,
    ) -> Flow<'a> {
        self.choose(span, &Way::both(condition), &mut |this, index| arm(this, index == 0))
    }

    pub(super) fn choose(
        &mut self,
        choice: Span,
        ways: &[Way<'a>],
        arm: &mut dyn FnMut(&mut Self, usize) -> Flow<'a>,
    ) -> Flow<'a> {
        let mut outcomes = SmallVec::<[_; 2]>::new();
        for (index, way) in ways.iter().enumerate() {
            outcomes.push(self.take(way.frame(choice, index, false), |this| arm(this, index)));
        }
        self.rejoin(choice, ways, &outcomes)
    }

    fn take(&mut self, frame: Frame<'a>, arm: impl FnOnce(&mut Self) -> Flow<'a>) -> Outcome<'a> {
        self.within(frame, |this| {
            let (flow, writes) = this.tentatively(arm);
            Outcome { flow, context: this.context, writes }
        })
    }

    fn rejoin(&mut self, choice: Span, ways: &[Way<'a>], outcomes: &[Outcome<'a>]) -> Flow<'a> {
        self.merge_writes(outcomes, choice);
        if let Some(way) = ways.first().filter(|way| way.condition.may_hold_input) {
            self.record_in_handler(EventKind::Tested(way.condition), choice);
        }
        let exits = || outcomes.iter().filter_map(|outcome| outcome.flow.err());
        if exits().any(|exit| exit == Exit::OutOfSteps) {
            return Err(Exit::OutOfSteps);
        }
        let mut going_on = outcomes.iter().enumerate().filter_map(|(index, outcome)| Some((index, outcome.flow.ok()?)));
        let Some((first, value)) = going_on.next() else { return Err(exits().min().unwrap_or(Exit::Throw)) };
        if exits().any(|exit| exit <= Exit::Break) {
            self.journal.scope.early_exit_start = self.journal.next_serial();
        }
        if going_on.clone().next().is_none() {
            self.enter(ways[first].frame(choice, first, true));
            // What the arm itself has ruled out, as an `elif` that returns does, stays so.
            let passed = outcomes[first].context.frames();
            let passed = passed.take_while(|frame| matches!(frame, Frame::Branch { is_after: true, .. }));
            let passed: SmallVec<[_; MAX_KEPT_TESTS]> =
                passed.take(MAX_KEPT_TESTS).filter(|_| self.in_handler).collect();
            passed.into_iter().rev().for_each(|frame| self.enter(*frame));
            return Ok(value);
        }
        // The arms of a statement.
        if matches!(value.kind, Kind::Undefined) && going_on.all(|(_, other)| matches!(other.kind, Kind::Undefined)) {
            return Ok(Value::undefined(choice));
        }
        let values: Vec<_> = outcomes
            .iter()
            .filter_map(|outcome| Some(Alternative { value: outcome.flow.ok()?, when: outcome.context }))
            .collect();
        Ok(self.either(&values, choice))
    }

    fn merge_writes(&mut self, outcomes: &[Outcome<'a>], span: Span) {
        if outcomes.iter().all(|outcome| outcome.writes.is_empty()) {
            return;
        }
        // An arm that returned keeps its writes to objects, which its caller may still read.
        let reaches_here = |outcome: &Outcome<'a>| !matches!(outcome.flow, Err(Exit::Return | Exit::Throw));
        let any_reaches = outcomes.iter().any(reaches_here);
        let call_start = self.calls.last().map_or(0, |call| call.serial);
        // For each slot, what each arm left in it.
        let mut slots = IndexMap::<_, (_, SmallVec<[_; 2]>), FxBuildHasher>::default();
        for (index, outcome) in outcomes.iter().enumerate() {
            for (slot, content) in &outcome.writes {
                let (_, contents) =
                    slots.entry(std::ptr::from_ref(*slot)).or_insert_with(|| (*slot, smallvec![None; outcomes.len()]));
                contents[index] = Some(content);
            }
        }
        self.steps += (slots.len() * outcomes.len() / 4) as u64;
        for (slot, contents) in slots.into_values() {
            let mut values = SmallVec::<[_; 2]>::new();
            let mut is_certain = true;
            for (outcome, written) in outcomes.iter().zip(contents) {
                let outlives = outcome.flow.err() == Some(Exit::Return) && self.is_older(slot.birth(), call_start);
                if !(reaches_here(outcome) || !any_reaches || (outlives && written.is_some())) {
                    continue;
                }
                let content = written.copied().unwrap_or(slot.content.get());
                is_certain &= matches!(content, Content::Set(_));
                if let Content::Set(value) | Content::Maybe(value) = content {
                    values.push(Alternative { value, when: outcome.context });
                }
            }
            match (values.is_empty(), slot.content.get()) {
                (true, Content::Lazy(_)) => {}
                (true, _) => self.write(slot, Content::Unset),
                (false, _) if is_certain => self.write(slot, Content::Set(self.either(&values, span))),
                (false, _) => self.write(slot, Content::Maybe(self.either(&values, span))),
            }
        }
    }

    /// Starts a new span of time, and gives its serial.
    pub(super) fn next_serial(&self) -> u32 {
        self.journal.next_serial()
    }
}
