//! Follows each result of a handler back to the `return` statements that it came through.

use std::cell::OnceCell;

use indexmap::IndexSet;
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::outcomes::Outcomes;
use super::run::{Parts, Run, Seen, Step, conditions, functions, local_frames};
use crate::base::Span;
use crate::eval::{Alternative, Context, Event, EventKind, Frame, Kind, Value, last_name};
use crate::syntax::ir::{Expr, ExprKind};

pub(super) const MAX_ROUTES: usize = 200;

/// One result, with the returns that handed it on, outermost first.
#[derive(Clone)]
pub(super) struct Route<'r, 'a> {
    pub value: Value<'a>,
    pub exits: Vec<ReturnSite<'r, 'a>>,
}

#[derive(Clone, Copy)]
pub(super) struct ReturnSite<'r, 'a> {
    pub event: &'r Event<'a>,
    /// The returned expression, or the arm of it that gives this value.
    pub span: Span,
    /// Where evaluation stood when the value was chosen.
    pub context: &'a Context<'a>,
}

/// Every `return` of a run, by the place where each of its values was made.
pub(super) struct Returns<'r, 'a> {
    by_value: FxHashMap<Span, SmallVec<[Returned<'r, 'a>; 1]>>,
    outermost: Vec<Returned<'r, 'a>>,
    tests_before_throws: OnceCell<Vec<Test<'a>>>,
}

type Test<'a> = (Value<'a>, Vec<&'a [Alternative<'a>]>);

/// One of the values that a `return` may give.
#[derive(Clone, Copy)]
struct Returned<'r, 'a> {
    value: &'r Value<'a>,
    event: &'r Event<'a>,
    when: &'a Context<'a>,
}

impl<'r, 'a> Returned<'r, 'a> {
    fn exit(self) -> ReturnSite<'r, 'a> {
        let Self { event, when, .. } = self;
        let is_chosen_here = call_of(when).map(std::ptr::from_ref) == call_of(event.context).map(std::ptr::from_ref);
        ReturnSite { event, span: event.span, context: if is_chosen_here { when } else { event.context } }
    }
}

/// The innermost call that `context` is in.
pub(super) fn call_of<'a>(context: &'a Context<'a>) -> Option<&'a Context<'a>> {
    std::iter::successors(Some(context), |inner| inner.parent).find(|open| matches!(open.frame, Frame::Call { .. }))
}

fn caller_of<'a>(context: &'a Context<'a>) -> Option<*const Context<'a>> {
    call_of(call_of(context)?.parent?).map(std::ptr::from_ref)
}

impl<'r, 'a> Returns<'r, 'a> {
    pub(super) fn new(run: &Run<'r, 'a>) -> Self {
        let first = run.events.iter().find(|event| matches!(event.kind, EventKind::Enter(_)));
        let root = first.map(|entry| caller_of(entry.context));
        let mut returns =
            Self { by_value: FxHashMap::default(), outermost: Vec::new(), tests_before_throws: OnceCell::new() };
        for event in run.events {
            let EventKind::Return(result) = &event.kind else { continue };
            // What the SDK calls beside the handler gives an argument, and no result.
            let is_outermost = root == Some(caller_of(event.context)) && first.map(Event::entry) == Some(event.entry());
            let mut add = |value: &'r Value<'a>, when: &'a Context<'a>| {
                let returned = Returned { value, event, when };
                returns.by_value.entry(value.span).or_default().push(returned);
                returns.outermost.extend(is_outermost.then_some(returned));
            };
            match result.kind {
                Kind::Either(alternatives) => alternatives.iter().for_each(|choice| add(&choice.value, choice.when)),
                _ => add(result, event.context),
            }
        }
        returns
    }

    /// The returns that gave `value` before `later`, earliest first.
    pub(super) fn of(&self, value: Value<'a>, later: &'r Event<'a>) -> impl Iterator<Item = ReturnSite<'r, 'a>> {
        let all = self.by_value.get(&value.span).into_iter().flatten();
        let earlier = all.take_while(move |returned| std::ptr::from_ref(returned.event) < std::ptr::from_ref(later));
        earlier.filter(move |returned| returned.value.untyped().is(value.untyped())).map(|returned| returned.exit())
    }

    /// Whether some function looks at this `key` of `record` in order to throw, as `unwrap(result)` does.
    pub(super) fn is_thrown_on(&self, run: &Run<'r, 'a>, record: Value<'a>, key: &str) -> bool {
        let field = run.field(record, key);
        self.tests_before_throws.get_or_init(|| run.tests_before_throws()).iter().any(|(test, choices)| {
            let has = |wanted: Value<'a>| choices.iter().copied().flatten().any(|it| it.value.span == wanted.span);
            field.is_some_and(has) || (has(record) && run.contains(*test, |part| part.as_str() == Some(key)))
        })
    }

    pub(super) fn routes(&self, run: &Run<'r, 'a>) -> Vec<Route<'r, 'a>> {
        let mut pending: Vec<_> = self
            .outermost
            .iter()
            .rev()
            .map(|returned| Route { value: *returned.value, exits: vec![returned.exit()] })
            .collect();
        let mut routes = Vec::new();
        for _ in 0..MAX_ROUTES * 4 {
            let Some(mut route) = pending.pop() else { break };
            let Some(last) = route.exits.last() else { continue };
            let own_call = call_of(last.event.context).map(std::ptr::from_ref);
            let inner: Vec<_> =
                self.of(route.value, last.event).filter(|exit| caller_of(exit.event.context) == own_call).collect();
            pending
                .extend(inner.iter().rev().map(|exit| Route { exits: [&route.exits[..], &[*exit]].concat(), ..route }));
            if inner.is_empty() && routes.len() < MAX_ROUTES {
                route.exits.iter_mut().for_each(|exit| exit.span = run.arm_giving(route.value, exit.event));
                routes.push(route);
            }
        }
        routes
    }
}

impl<'r, 'a> Run<'r, 'a> {
    /// The part of a returned conditional or `match` that gives `value`; else the whole expression.
    pub(super) fn arm_giving(&self, value: Value<'a>, event: &Event<'a>) -> Span {
        let whole = event.span;
        if value.span == whole || !whole.contains(value.span) {
            return whole;
        }
        let has_arms = matches!(event.kind, EventKind::Return(Value { kind: Kind::Either(_), .. }));
        if !self.libraries.conventions.branches_are_expressions {
            return if has_arms { value.span } else { whole };
        }
        let is_choice =
            |expr: &Expr| matches!(expr.kind, ExprKind::Match(..) | ExprKind::If { .. } | ExprKind::Block(_));
        if !self.written_at(whole).is_some_and(is_choice) {
            return whole;
        }
        let is_ok = |outer: &&Expr| matches!(&outer.kind, ExprKind::Call(call) if last_name(&call.callee) == "Ok");
        self.written_outside(value.span).next().filter(is_ok).map_or(value.span, |ok| ok.span)
    }

    pub(super) fn synchronous_calls(&self, outcomes: &Outcomes<'a>) -> Vec<Span> {
        let results = outcomes
            .returns
            .iter()
            .map(|result| result.span)
            .chain(outcomes.failures.iter().map(|failure| failure.span));
        let is_in_result = |event: &&Event<'a>| {
            matches!(event.kind, EventKind::Enter(_)) && results.clone().any(|result| result.contains(event.span))
        };
        let calls: IndexSet<Span> = self.events.iter().filter(is_in_result).map(|event| event.span).collect();
        calls.into_iter().filter(|call| self.is_synchronous_call(*call)).collect()
    }

    /// Whether the call at `span` runs functions of the project, none of which is asynchronous or hands on a promise.
    fn is_synchronous_call(&self, span: Span) -> bool {
        let is_in_call = |event: &&Event<'a>| {
            call_of(event.context).is_some_and(|open| matches!(*open.frame, Frame::Call { span: at, .. } if at == span))
        };
        let mut own = self.events.iter().filter(is_in_call).peekable();
        own.peek().is_some()
            && own.all(|event| match event.kind {
                EventKind::Enter(closure) => !closure.def.is_async,
                EventKind::Return(value) => {
                    value.alternatives().all(|choice| choice.object().is_some())
                        && (event.span.contains(value.span)
                            || functions(event.context).next().is_some_and(|own| own.def.span.contains(value.span)))
                }
                _ => true,
            })
    }

    /// The return that a fix would edit: the innermost one that is not in a mere formatter.
    pub(super) fn site(&self, exits: &[ReturnSite<'r, 'a>], value: Value<'a>) -> Option<ReturnSite<'r, 'a>> {
        let is_formatter = |exit: &ReturnSite<'r, 'a>| {
            self.depth(exit.event.context).is_some_and(|depth| depth > 0) && self.formats(exit, value)
        };
        let inner = exits.iter().skip(1).take_while(|exit| !is_formatter(exit));
        inner.last().or(exits.first()).copied()
    }

    /// Whether the function of `exit` was handed what it returns, and only wraps it.
    fn formats(&self, exit: &ReturnSite<'r, 'a>, value: Value<'a>) -> bool {
        let Some(Frame::Call { closure, args, .. }) = call_of(exit.event.context).map(|call| call.frame) else {
            return false;
        };
        let is_one_liner =
            closure.def.body.as_ref().is_some_and(|body| body.stmts.len() + usize::from(body.tail.is_some()) == 1);
        let is_given = |part: Value<'a>| {
            part.input().is_none_or(|path| is_one_liner && !path.is_empty())
                && args
                    .values()
                    .flat_map(Value::alternatives)
                    .any(|arg| arg.span == part.span && arg.untyped().is(part.untyped()))
        };
        self.walk(value, &mut |part| match part.call() {
            _ if is_given(part) => Step::Stop,
            Some(call) if call.is_awaited => Step::Skip,
            _ => Step::Enter,
        })
    }

    /// Whether a condition on the way to one of `exits` looks at `value`, and so may rule it out.
    pub(super) fn is_tested(&self, exits: &[ReturnSite<'r, 'a>], value: Value<'a>) -> bool {
        let is_later = |exit: &&ReturnSite<'r, 'a>| !exit.event.span.contains(value.span);
        exits.iter().filter(is_later).any(|exit| {
            let results = match exit.event.kind {
                EventKind::Return(Value { kind: Kind::Either(results), .. }) => results,
                _ => &[],
            };
            // A field of the result, or a verdict on it, goes the same ways as the result does.
            let is_about_it = |choice: &Alternative<'a>| {
                value.span.contains(choice.value.span)
                    || results.iter().any(|result| std::ptr::eq(result.when, choice.when))
            };
            let mut tested = self.tested_choices.borrow_mut();
            let choices = tested.entry([exit.context, exit.event.context].map(std::ptr::from_ref));
            choices.or_insert_with(|| self.choices_tested_before(exit)).iter().any(|all| all.iter().any(is_about_it))
        })
    }

    /// Whether `context` lies in the `else` of a test for this `key`, which is set in `record`.
    pub(super) fn finds_key_unset(&self, context: &'a Context<'a>, record: Value<'a>, key: &str) -> bool {
        let Some(held) = self.field(record, key).filter(|held| held.as_bool() != Some(false)) else { return false };
        conditions(context).any(|(test, holds)| !holds && test.alternatives().any(|tested| tested.is(held)))
    }

    /// Whether the project's own error flag was tested on the way here, so that it decides what is a failure.
    pub(super) fn follows_own_flag(&self, context: &'a Context<'a>) -> bool {
        let reads_flag = |choice: Span| match self.written_at(choice).map(|written| &written.kind) {
            Some(ExprKind::If { condition, .. }) => matches!(last_name(condition), "is_error" | "isError"),
            _ => false,
        };
        local_frames(context).any(|it| matches!(*it, Frame::Branch { choice, holds: false, .. } if reads_flag(choice)))
    }

    /// The tests that lead straight to a throw, each with the undecided values in it.
    fn tests_before_throws(&self) -> Vec<Test<'a>> {
        let throws = self.events.iter().filter(|event| matches!(event.kind, EventKind::Throw(_)));
        let tests = throws.filter_map(|event| match *local_frames(event.context).next()? {
            Frame::Branch { condition, .. } => Some((condition, self.choices_in([condition].into_iter()))),
            _ => None,
        });
        tests.filter(|(_, choices)| !choices.is_empty()).collect()
    }

    fn choices_tested_before(&self, exit: &ReturnSite<'r, 'a>) -> Vec<&'a [Alternative<'a>]> {
        self.choices_in(conditions(exit.context).chain(conditions(exit.event.context)).map(|(condition, _)| condition))
    }

    fn choices_in(&self, tests: impl Iterator<Item = Value<'a>>) -> Vec<&'a [Alternative<'a>]> {
        let (mut choices, mut seen) = (Vec::new(), Seen::default());
        for condition in tests {
            self.walk_unseen(condition, Parts::All, &mut seen, &mut |part| {
                if let Kind::Either(all) = part.kind {
                    choices.push(all);
                }
                Step::Enter
            });
        }
        choices
    }
}

impl<'a> ReturnSite<'_, 'a> {
    /// Whether `span` is written in the function that returns here.
    pub(super) fn is_in_function_of(&self, span: Span) -> bool {
        functions(self.event.context).next().is_some_and(|function| function.def.span.contains(span))
    }
}
