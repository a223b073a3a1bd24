//! Finds the author's own handler behind wrappers and dispatchers, and labels that name no tool.

use rustc_hash::{FxHashMap, FxHashSet};

use super::claims::argument_of;
use super::run::{functions, name_of};
use crate::base::Span;
use crate::eval::{Event, EventKind, Frame, Term, Value};
use crate::model::Tool;
use crate::syntax::ir::{self, BinaryOp, Block, Expr, ExprKind, Pattern, PatternKind, StmtKind};
use crate::text::Vocabulary;

/// More than a handler compares a reply's status with.
const MANY_LABELS: usize = 16;

/// A function so named may pick by the tool's name too, before the dispatcher does.
static PREPARES: Vocabulary = Vocabulary::new("validate normalize normalise sanitize sanitise coerce");

/// A function or a dispatcher's branch that a call goes through.
#[derive(Clone, Copy, Debug)]
pub(super) struct Candidate {
    pub span: Span,
    /// For a branch, the function that it is in.
    pub dispatcher: Option<Span>,
}

/// In the order in which they are first entered.
pub(super) fn candidates(events: &[Event<'_>], is_dispatched: bool) -> Vec<Candidate> {
    let mut candidates = Vec::new();
    let mut seen = FxHashSet::default();
    let mut last = None;
    let mut preparations = Vec::new();
    for event in events {
        if is_dispatched && last.replace(std::ptr::from_ref(event.context)) != Some(std::ptr::from_ref(event.context)) {
            let case = event.context.frames().take(4).position(|frame| matches!(frame, Frame::Case { .. }));
            let mut outer = event.context.frames().skip(case.unwrap_or(usize::MAX));
            if let Some(Frame::Case { span }) = case.and_then(|_| outer.next())
                && seen.insert(*span)
            {
                let function = functions(event.context).find(|function| function.def.span.contains(*span));
                preparations.extend(function.filter(|it| PREPARES.is_in_name(name_of(it))).map(|_| *span));
                candidates.push(Candidate { span: *span, dispatcher: function.map(|it| it.def.span) });
            }
        }
        if let EventKind::Enter(closure) = event.kind
            && closure.def.kind != ir::FunctionKind::Getter
            && seen.insert(closure.def.span)
        {
            candidates.push(Candidate { span: closure.def.span, dispatcher: None });
        }
    }
    if candidates.iter().any(|it| it.dispatcher.is_some() && !preparations.contains(&it.span)) {
        candidates.retain(|it| !preparations.contains(&it.span));
    }
    candidates
}

/// Whether a dispatcher tried many labels on a key that was not worked out, and so went into other tools' branches.
pub(super) fn is_astray(tool: &Tool, events: &[Event<'_>]) -> bool {
    let names_tool = |given: Value<'_>| {
        given.as_str() == Some(&tool.name)
            || given.alternatives().filter_map(Value::object).any(|it| it.is_request() || it.has("params"))
    };
    let mut labels = FxHashMap::<Span, FxHashSet<Span>>::default();
    // The first event of a branch is in it, or in the `try` or the call that it opens with.
    let innermost = events.chunk_by(|a, b| std::ptr::eq(a.context, b.context)).map(|run| run[0].context);
    for context in innermost.flat_map(|inner| std::iter::successors(Some(inner), |it| it.parent).take(4)) {
        if let Frame::Branch { choice, condition, holds: true, .. } = *context.frame
            && tests_a_label(condition)
            && let Some(Frame::Call { closure, args, .. }) =
                context.frames().find(|frame| matches!(frame, Frame::Call { .. }))
            && args.values().any(names_tool)
        {
            labels.entry(closure.def.span).or_default().insert(choice);
        }
    }
    labels.values().any(|tried| tried.len() >= MANY_LABELS)
}

/// The test of a key that is one of several known texts comes out as one of several truths.
fn tests_a_label(condition: Value<'_>) -> bool {
    match condition.term() {
        Some(Term::Binary(BinaryOp::Equal, key, label)) => label.as_str().is_some() && argument_of(*key).is_none(),
        _ => condition.alternatives().all(|truth| truth.as_bool().is_some()),
    }
}

/// The author's handler. `visitors` says how many tools go through each candidate.
pub(super) fn handler(tool: &Tool, candidates: &[Candidate], visitors: &FxHashMap<Span, usize>) -> Option<Span> {
    let is_own = |candidate: &&Candidate| visitors.get(&candidate.span) == Some(&1);
    signed(tool, candidates)
        .or_else(|| candidates.iter().filter(is_own).find(|candidate| candidate.dispatcher.is_some()))
        .or_else(|| inline(tool, candidates))
        .or_else(|| candidates.iter().find(is_own))
        .or_else(|| candidates.iter().find(|candidate| candidate.dispatcher.is_some()))
        .or(candidates.first())
        .map(|candidate| candidate.span)
}

/// The function that the tool's schema is made from.
fn signed<'s>(tool: &Tool, candidates: &'s [Candidate]) -> Option<&'s Candidate> {
    let signature = tool.origin.signature?;
    let around =
        candidates.iter().filter(|candidate| candidate.span.contains(signature) || signature.contains(candidate.span));
    around.min_by_key(|candidate| signature.range().len().abs_diff(candidate.span.range().len()))
}

/// The first function that is written inside the tool's definition.
fn inline<'s>(tool: &Tool, candidates: &'s [Candidate]) -> Option<&'s Candidate> {
    candidates.iter().find(|candidate| tool.origin.definition.contains(candidate.span))
}

/// The labels of each branch in the choices of `dispatcher` that hold one of the `taken` branches.
pub(super) fn sibling_labels<'a>(dispatcher: &'a ir::Function, taken: &FxHashSet<Span>) -> Vec<Vec<(&'a str, Span)>> {
    let mut search = Search { taken, found: Vec::new() };
    dispatcher.body.iter().for_each(|body| search.block(body));
    search.found
}

struct Search<'s, 'a> {
    taken: &'s FxHashSet<Span>,
    found: Vec<Vec<(&'a str, Span)>>,
}

impl<'a> Search<'_, 'a> {
    fn block(&mut self, block: &'a Block) {
        let statements = block.stmts.iter().filter_map(|stmt| match &stmt.kind {
            StmtKind::Expr(expr) => Some(expr),
            StmtKind::Let(binding) => binding.value.as_ref(),
            _ => None,
        });
        let mut tests = Vec::new();
        for expr in statements.chain(block.tail.as_deref()) {
            self.expr(expr, &mut tests);
        }
        // Tests of one subject, in a row or in a chain, are one choice.
        let subject = tests
            .iter()
            .find(|(span, _)| self.taken.contains(span))
            .and_then(|(_, test)| compared(test))
            .map(|(subject, ..)| subject);
        let labels =
            tests.iter().filter_map(|(_, test)| compared(test)).filter(|(tested, ..)| Some(*tested) == subject);
        self.found.extend(labels.map(|(_, label, span)| vec![(label, span)]));
    }

    fn expr(&mut self, expr: &'a Expr, tests: &mut Vec<(Span, &'a Expr)>) {
        match &expr.kind {
            ExprKind::Match(_, arms) if arms.iter().any(|arm| self.taken.contains(&arm.span)) => {
                self.found.extend(arms.iter().map(|arm| labels(&arm.pattern)));
            }
            ExprKind::Match(_, arms) => arms.iter().for_each(|arm| self.block(&arm.body)),
            ExprKind::If { condition, then, otherwise } => {
                let span = condition.span.through(then.span);
                tests.push((span, condition));
                if !self.taken.contains(&span) {
                    self.block(then);
                }
                match otherwise.as_deref().map(|block| (&block.stmts[..], block.tail.as_deref(), block)) {
                    Some(([ir::Stmt { kind: StmtKind::Expr(next), .. }], None, _) | ([], Some(next), _)) => {
                        self.expr(next, tests)
                    }
                    Some((_, _, block)) => self.block(block),
                    None => {}
                }
            }
            ExprKind::Try(attempt) => self.block(&attempt.body),
            ExprKind::Block(block) => self.block(block),
            ExprKind::Return(Some(inner)) | ExprKind::Propagate(inner) => self.expr(inner, tests),
            _ => {}
        }
    }
}

/// The subject and the label of `name == "label"`.
fn compared(test: &Expr) -> Option<(&str, &str, Span)> {
    let ExprKind::Binary(BinaryOp::Equal, subject, label) = &test.kind else { return None };
    let ExprKind::Str(text) = &label.kind else { return None };
    Some((crate::eval::last_name(subject), text, label.span))
}

fn labels(pattern: &Pattern) -> Vec<(&str, Span)> {
    match &pattern.kind {
        PatternKind::Value(Expr { kind: ExprKind::Str(text), span }) => vec![(text, *span)],
        PatternKind::Or(patterns) => patterns.iter().flat_map(labels).collect(),
        _ => Vec::new(),
    }
}
