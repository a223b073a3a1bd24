//! Loops and comprehensions, and the jumps out of them.

use super::{Context, Evaluator, Exit, Flavor, Flow, Frame, Item, Kind, List, Scope, Value};
use crate::base::Span;
use crate::syntax::ir::{self, Block, Clause, Expr, ExprKind};

/// A `while` whose condition stays true this long is taken to be endless.
const MAX_WHILE_ROUNDS: usize = 2_000;
/// How many of the frames under which an item was added are entered again when it is used.
const MAX_REPLAYED_FRAMES: usize = 8;
pub(super) const JUMPS: &[Exit] = &[Exit::Continue, Exit::Break];

impl<'a> Evaluator<'a> {
    pub(super) fn for_loop(
        &mut self,
        pattern: &'a ir::Pattern,
        iterable: &'a Expr,
        body: &'a Block,
        scope: &'a Scope<'a>,
        span: Span,
    ) -> Flow<'a> {
        let iterable = self.expr(iterable, scope)?;
        let is_open = !iterable.list().is_some_and(List::is_exact);
        let mut may_break = false;
        let nothing = self.for_each(iterable, span, &mut |this, item| {
            let scope = this.pattern_scope(scope);
            this.test(item, pattern, scope);
            let run = |this: &mut Self| this.block(body, scope);
            let flow = if is_open { this.in_open_loop(body, run) } else { run(this) };
            may_break |= this.jumps.contains(&Exit::Break);
            flow
        })?;
        Ok(match self.semantics.loops_have_else {
            true if may_break => Value::unknown(span),
            true => Value::bool(true, span),
            false => nothing,
        })
    }

    pub(super) fn jump(&mut self, exit: Exit) -> Flow<'a> {
        if !self.jumps.contains(&exit) {
            self.jumps.push(exit);
        }
        Err(exit)
    }

    /// Runs a round of a loop, or an arm of a `switch`. Where its last path leaves for good, one of `jumps` on an
    /// earlier path still leads on.
    pub(super) fn taking_jumps(&mut self, jumps: &[Exit], work: impl FnOnce(&mut Self) -> Flow<'a>) -> Flow<'a> {
        let outer = std::mem::take(&mut self.jumps);
        let flow = work(self);
        let taken = std::mem::replace(&mut self.jumps, outer);
        match (flow, taken.into_iter().filter(|jump| jumps.contains(jump)).min()) {
            (Err(exit), Some(jump)) if exit != Exit::OutOfSteps => Err(exit.min(jump)),
            _ => flow,
        }
    }

    /// Runs `body` for each item: once for an item that may be there, or many times.
    pub(super) fn for_each(
        &mut self,
        iterable: Value<'a>,
        span: Span,
        body: &mut dyn FnMut(&mut Self, Value<'a>) -> Flow<'a>,
    ) -> Flow<'a> {
        let items = self.iterate(iterable);
        if !self.in_handler && self.host.leads_to_site(span) {
            *self.loops_to_sites.entry(span).or_default() |= !items.is_empty();
        }
        self.within(Frame::Loop { iterable }, |this| {
            let mut rounds = Rounds::new(this, items, span);
            while let Some(item) = rounds.next(this) {
                this.spend(1)?;
                let mut round = |this: &mut Self| this.taking_jumps(JUMPS, |this| body(this, item.value));
                match this.confining_exits(|this| this.with_item(item, &mut round)) {
                    Ok(_) | Err(Exit::Continue) => {}
                    Err(Exit::Break) => break,
                    Err(exit) => return Err(exit),
                }
            }
            Ok(Value::undefined(span))
        })
    }

    /// Gives each item of `list` to `work`, under the conditions on which it is there.
    pub(crate) fn with_each_item(&mut self, list: Value<'a>, mut work: impl FnMut(&mut Self, Value<'a>)) {
        for item in self.iterate(list) {
            let _ = self.with_item(item, &mut |this| {
                work(this, item.value);
                Ok(item.value)
            });
        }
    }

    /// Runs `work` under the conditions on which `item` is there.
    pub(super) fn with_item(&mut self, item: Item<'a>, work: &mut dyn FnMut(&mut Self) -> Flow<'a>) -> Flow<'a> {
        let Some(when) = item.when else { return work(self) };
        let span = item.value.span;
        self.conditionally(span, Value::unknown(span), &mut |this| {
            if !this.in_handler {
                for frame in when.frames().take(MAX_REPLAYED_FRAMES).filter(|it| matches!(it, Frame::Branch { .. })) {
                    this.context = this.alloc(Context { frame, parent: Some(this.context) });
                }
            }
            work(this)
        })
    }

    pub(super) fn while_loop(
        &mut self,
        condition: &'a Option<Box<Expr>>,
        body: &'a Block,
        outer: &'a Scope<'a>,
        span: Span,
    ) -> Flow<'a> {
        let is_endless = condition.as_ref().is_none_or(|condition| matches!(condition.kind, ExprKind::Bool(true)));
        let rounds = if is_endless || self.in_handler { 1 } else { MAX_WHILE_ROUNDS };
        self.within(Frame::Loop { iterable: Value::unknown(span) }, |this| {
            for round in 1..=rounds {
                let scope = this.pattern_scope(outer);
                let goes_on = match condition {
                    Some(condition) => this.condition(condition, scope)?,
                    None => Value::bool(true, span),
                };
                let truth = this.truth(goes_on);
                let is_last = truth.is_none() || round == rounds;
                // Another round of an endless loop ends no differently.
                let jumps = if is_endless { &[Exit::Break] } else { JUMPS };
                let mut run = |this: &mut Self| this.taking_jumps(jumps, |this| this.block(body, scope));
                let flow = this.confining_exits(|this| match truth {
                    Some(false) => Err(Exit::Break),
                    Some(true) if is_endless || !is_last => run(this),
                    _ => this.conditionally(span, goes_on, &mut run),
                });
                match flow {
                    Ok(_) | Err(Exit::Continue) if !is_last => {}
                    Ok(_) | Err(Exit::Continue | Exit::Break) => break,
                    Err(exit) => return Err(exit),
                }
            }
            Ok(Value::unknown(span))
        })
    }

    pub(super) fn comprehension(&mut self, node: &'a ir::Comprehension, scope: &'a Scope<'a>, span: Span) -> Flow<'a> {
        let result = match node.key {
            Some(_) => Value::new(Kind::Object(self.new_object(Flavor::Map, None, span)), span),
            None => self.list_of([], span),
        };
        self.clauses(node, &node.clauses, scope, result)?;
        Ok(result)
    }

    fn clauses(
        &mut self,
        node: &'a ir::Comprehension,
        clauses: &'a [Clause],
        scope: &'a Scope<'a>,
        result: Value<'a>,
    ) -> Flow<'a> {
        match clauses.split_first() {
            Some((Clause::For(pattern, iterable), rest)) => {
                let items = self.expr(iterable, scope)?;
                self.for_each(items, result.span, &mut |this, item| {
                    // With a scope of its own, a round that may not happen has no variable to merge with earlier ones.
                    this.in_child_scope(scope, |this, scope| {
                        this.test(item, pattern, scope);
                        this.clauses(node, rest, scope, result)
                    })
                })
            }
            Some((Clause::If(condition), rest)) => {
                let passes = self.condition(condition, scope)?;
                match self.truth(passes) {
                    Some(true) => self.clauses(node, rest, scope, result),
                    Some(false) => Ok(result),
                    None => {
                        self.conditionally(condition.span, passes, &mut |this| this.clauses(node, rest, scope, result))
                    }
                }
            }
            None => {
                let element = self.expr(&node.element, scope)?;
                match (&node.key, result.list()) {
                    (Some(key), _) => {
                        self.expr(key, scope).map(|key| self.store(result, key, element, node.element.span))?
                    }
                    (None, Some(list)) => self.push(list, Item::certain(element)),
                    (None, None) => {}
                }
                Ok(result)
            }
        }
    }
}

/// The items of a loop. A costly one in a handler ends with a single round for all that are left.
pub(super) struct Rounds<'a> {
    items: std::vec::IntoIter<Item<'a>>,
    first_step: u64,
    done: usize,
}

impl<'a> Rounds<'a> {
    pub(super) fn new(evaluator: &Evaluator<'a>, mut items: Vec<Item<'a>>, span: Span) -> Self {
        if items.is_empty() && evaluator.is_in_doubt() {
            items.push(Item { value: Value::unknown(span), when: Some(evaluator.context) });
        }
        Self { items: items.into_iter(), first_step: evaluator.steps, done: 0 }
    }

    pub(super) fn next(&mut self, evaluator: &Evaluator<'a>) -> Option<Item<'a>> {
        if self.done == 0 || self.items.len() < 2 || !evaluator.is_loop_costly(self.first_step, self.done) {
            self.done += 1;
            return self.items.next();
        }
        let rest: Vec<_> = self.items.by_ref().map(|item| item.value).collect();
        let is_code = rest.iter().all(|value| value.function().is_some() || evaluator.class_of(*value).is_some());
        let value =
            if is_code { evaluator.any_of(&rest, rest[0].span) } else { evaluator.derived(&rest, rest[0].span) };
        Some(Item { value, when: Some(evaluator.context) })
    }
}
