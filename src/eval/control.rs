//! Statements and control flow, apart from loops.

use super::branch::Way;
use super::loops::JUMPS;
use super::{Alternative, Arguments, Evaluator, EventKind, Exit, Flow, Frame, Item, Kind, Scope, Term, Value};
use crate::base::Span;
use crate::syntax::ir::{self, Arm, Block, Expr, ExprKind, LetKind, PatternKind, Stmt, StmtKind};

impl<'a> Evaluator<'a> {
    pub(super) fn block(&mut self, block: &'a Block, outer: &'a Scope<'a>) -> Flow<'a> {
        let declares =
            self.semantics.has_block_scope && block.stmts.iter().any(|stmt| !matches!(stmt.kind, StmtKind::Expr(_)));
        if !declares {
            return self.statements(block, outer);
        }
        self.in_child_scope(outer, |this, scope| {
            this.hoist(&block.stmts, scope, false);
            this.statements(block, scope)
        })
    }

    fn statements(&mut self, block: &'a Block, scope: &'a Scope<'a>) -> Flow<'a> {
        for stmt in &block.stmts {
            match self.stmt(stmt, scope) {
                // Start-up does get past its own checks, so one that seems to fail was misjudged.
                Err(Exit::Throw) if !self.in_handler && !always_throws(stmt) => {}
                Err(Exit::Throw) if self.in_handler && self.is_misjudged(block, stmt) => self.pass_over(stmt, scope),
                flow => flow?,
            }
        }
        match &block.tail {
            Some(tail) => self.expr(tail, scope),
            None => Ok(Value::undefined(block.span)),
        }
    }

    /// Authors write no work after a call that always fails, so such a call was more likely misjudged.
    fn is_misjudged(&self, block: &'a Block, failed: &'a Stmt) -> bool {
        let is_call = match &failed.kind {
            StmtKind::Expr(expr) => matches!(expr.kind, ExprKind::Call(_)),
            kind => matches!(kind, StmtKind::Let(_)),
        };
        let has_more = block.tail.is_some() || block.stmts.last().is_some_and(|last| last.span != failed.span);
        // In a branch, `fail(..); return` is common enough.
        let is_main_line = self.context.frames().find_map(|frame| match frame {
            Frame::Call { closure, .. } => Some(closure.def.body.as_ref().is_some_and(|it| it.span == block.span)),
            Frame::Try { node, .. } => Some(node.body.span == block.span),
            _ => None,
        });
        is_call && has_more && is_main_line == Some(true)
    }

    /// Goes on as if a statement may have succeeded. The rest of its call stays unread.
    fn pass_over(&mut self, stmt: &'a Stmt, scope: &'a Scope<'a>) {
        let unknown = Value::unknown(stmt.span);
        self.note_half_read();
        let condition = self.term(Term::Guess, stmt.span);
        self.enter(Frame::Branch { choice: stmt.span, arm: 0, condition, holds: true, is_after: true });
        if let StmtKind::Let(binding) = &stmt.kind {
            self.test(unknown, &binding.pattern, scope);
        }
    }

    pub(super) fn stmt(&mut self, stmt: &'a Stmt, scope: &'a Scope<'a>) -> Result<(), Exit> {
        match &stmt.kind {
            StmtKind::Expr(expr) => {
                self.statement = Some(expr.span);
                self.expr(expr, scope)?;
            }
            _ if self.was_hoisted(stmt, scope) => {}
            _ => self.declaration(stmt, scope)?,
        }
        Ok(())
    }

    pub(super) fn declaration(&mut self, stmt: &'a Stmt, scope: &'a Scope<'a>) -> Result<(), Exit> {
        match &stmt.kind {
            StmtKind::Let(binding) => self.let_stmt(binding, scope, stmt.span)?,
            StmtKind::Function(function) => {
                let value = self.define_function(function, scope);
                self.declare(scope, function.name.as_ref().map_or("default", |name| &name.name), value);
            }
            StmtKind::Class(class) => {
                let value = self.define_class(class, scope);
                self.declare(scope, &class.name.name, value);
            }
            StmtKind::Import(imports) => imports.iter().for_each(|import| self.import(import, scope)),
            StmtKind::Export(exports) => exports.iter().for_each(|export| self.load_reexport(export, scope)),
            StmtKind::Global(names) => {
                let all: Vec<_> =
                    scope.outer_names.get().iter().copied().chain(names.iter().map(|name| name.as_str())).collect();
                scope.outer_names.set(self.alloc_slice(&all));
            }
            StmtKind::Module(submodule) => {
                let value = self.submodule(submodule, scope);
                self.declare(scope, &submodule.name.name, value);
            }
            StmtKind::Expr(_) | StmtKind::Impl(_) => {}
        }
        Ok(())
    }

    fn let_stmt(&mut self, binding: &'a ir::Let, scope: &'a Scope<'a>, span: Span) -> Result<(), Exit> {
        let value = match &binding.value {
            Some(value) => self.expr(value, scope)?,
            None if self.semantics.unset_variable_is_undefined => Value::undefined(span),
            None => Value::unknown(span),
        };
        let value = match (binding.kind, &binding.pattern.kind) {
            (LetKind::Entered, _) => self.entered_value(value, scope, span),
            (LetKind::Static, PatternKind::Bind(name)) => self.left_by_earlier_calls(name, value),
            _ => value,
        };
        let value = self.with_declared_type(value, binding.ty.as_ref(), scope);
        let fits = self.test(value, &binding.pattern, scope);
        if let (LetKind::Variable | LetKind::Static, PatternKind::Bind(name)) = (binding.kind, &binding.pattern.kind) {
            self.mark_variable(scope, name, binding.ty.as_ref());
        }
        match (&binding.otherwise, self.truth(fits)) {
            (Some(otherwise), Some(false)) => drop(self.block(otherwise, scope)?),
            (Some(otherwise), None) => {
                self.only_if(span, fits, false, &mut |this| this.block(otherwise, scope))?;
            }
            _ => {}
        }
        Ok(())
    }

    /// What `with` gives in a handler. Entering it often opens its connection.
    fn entered_value(&mut self, manager: Value<'a>, scope: &'a Scope<'a>, span: Span) -> Value<'a> {
        let is_own = self.in_handler && manager.object().is_some_and(|object| object.class.is_some());
        let mut names = ["__aenter__", "__enter__"].into_iter().filter(|_| is_own);
        let method = names.find_map(|name| self.defined_member(manager, name, span));
        method.and_then(|method| self.try_call(method, Arguments::default(), scope, span)).unwrap_or(manager)
    }

    pub(super) fn control(&mut self, expr: &'a Expr, scope: &'a Scope<'a>) -> Flow<'a> {
        let span = expr.span;
        match &expr.kind {
            ExprKind::If { condition, then, otherwise } => {
                self.conditional(condition, then, otherwise.as_deref(), scope, span)
            }
            ExprKind::Match(subject, arms) => {
                self.expr(subject, scope).and_then(|subject| self.match_arms(subject, arms, scope, span))
            }
            ExprKind::For { pattern, iterable, body } => self.for_loop(pattern, iterable, body, scope, span),
            ExprKind::While { condition, body } => {
                self.in_open_loop(body, |this| this.while_loop(condition, body, scope, span))
            }
            ExprKind::Comprehension(comprehension) => self.comprehension(comprehension, scope, span),
            ExprKind::Try(node) => self.try_catch(node, scope, span),
            ExprKind::Block(block) => self.block(block, scope),
            ExprKind::Return(value) => {
                let result = self.optional(value, scope)?.unwrap_or(Value::undefined(span));
                let result = self.snapshot(result);
                self.return_value(result, value.as_ref().map_or(span, |value| value.span))
            }
            ExprKind::Yield(value) => {
                let yielded = self.optional(value, scope)?.unwrap_or(Value::undefined(span));
                let is_many = value.as_ref().is_some_and(|value| matches!(value.kind, ExprKind::Spread(_)));
                let items = if is_many { self.iterate(yielded) } else { vec![Item::certain(yielded)] };
                self.yield_items(items);
                Ok(Value::unknown(span))
            }
            ExprKind::Throw(value) => {
                let caught = self.context.frames().find_map(|frame| match frame {
                    Frame::Catch { .. } => Some(Term::Caught),
                    _ => None,
                });
                let thrown =
                    self.optional(value, scope)?.unwrap_or_else(|| self.term(caught.unwrap_or(Term::Unknown), span));
                self.record(EventKind::Throw(thrown), span);
                Err(Exit::Throw)
            }
            ExprKind::Propagate(inner) => self.expr(inner, scope).and_then(|result| self.propagate(result, span)),
            ExprKind::Break => self.jump(Exit::Break),
            ExprKind::Continue => self.jump(Exit::Continue),
            _ => Ok(Value::unknown(span)),
        }
    }

    /// Copies a record that the current function made before an undecided branch, since what an arm
    /// adds to it is undone when the arm returns.
    pub(super) fn snapshot(&mut self, value: Value<'a>) -> Value<'a> {
        let is_own = |span: Span| {
            let function = self.context.frames().find(|frame| matches!(frame, Frame::Call { .. }));
            matches!(function, Some(Frame::Call { closure, .. }) if closure.def.span.contains(span))
        };
        match value.object().filter(|object| {
            self.in_handler && object.class.is_none() && object.library.is_none() && !object.is_shared()
        }) {
            Some(record) if self.is_conditional(record.table.birth) && is_own(record.span) => {
                Value::new(Kind::Object(self.copy_object(record)), value.span)
            }
            _ => value,
        }
    }

    /// Where the names of a loop's or an arm's pattern live.
    pub(super) fn pattern_scope(&self, outer: &'a Scope<'a>) -> &'a Scope<'a> {
        if self.semantics.has_block_scope { self.child_scope(outer) } else { outer }
    }

    /// Its value, unless another round of a loop, or a change that evaluation has missed, may give another.
    pub(super) fn condition(&mut self, condition: &'a Expr, scope: &'a Scope<'a>) -> Flow<'a> {
        let hits = self.dispatch_hits();
        let value = self.expr(condition, scope)?;
        let may_differ = self.in_handler
            && self.truth(value).is_some()
            && (self.may_differ_next_round(condition, scope)
                || (self.is_in_doubt() && self.dispatch_hits() == hits && !self.is_firm(condition, scope)));
        Ok(if may_differ { Value::unknown(condition.span) } else { value })
    }

    fn conditional(
        &mut self,
        condition: &'a Expr,
        then: &'a Block,
        otherwise: Option<&'a Block>,
        outer: &'a Scope<'a>,
        span: Span,
    ) -> Flow<'a> {
        let scope = if self.semantics.conditions_bind_names { self.child_scope(outer) } else { outer };
        // The main block of a chore, such as a migration, has nothing to say about a server.
        if is_main_guard(condition) && !self.may_serve(scope.module) {
            return Ok(Value::undefined(span));
        }
        let hits = self.dispatch_hits();
        let mut value = self.condition(condition, scope)?;
        if self.truth(value).is_some() && self.may_switch_definitions(condition, scope, span) {
            value = Value::unknown(condition.span);
        }
        let arm = |this: &mut Self, holds: bool| match otherwise {
            _ if holds => this.block(then, scope),
            Some(otherwise) => this.block(otherwise, outer),
            None => Ok(Value::undefined(span)),
        };
        match self.truth(value) {
            Some(true) if self.dispatch_hits() > hits => {
                self.within(Frame::Case { span: condition.span.through(then.span) }, |this| arm(this, true))
            }
            Some(holds) => arm(self, holds),
            None => match otherwise {
                None => self.conditionally(span, value, &mut |this| this.in_arm(then.span, |this| arm(this, true))),
                Some(otherwise) => self.fork(span, value, &mut |this, holds| {
                    this.in_arm(if holds { then.span } else { otherwise.span }, |this| arm(this, holds))
                }),
            },
        }
    }

    fn match_arms(&mut self, subject: Value<'a>, arms: &'a [Arm], outer: &'a Scope<'a>, span: Span) -> Flow<'a> {
        let mut open: Vec<(Option<&'a Arm>, &'a Scope<'a>)> = Vec::new();
        let mut ways = Vec::new();
        let (mut labels, mut other_tests) = (Vec::new(), Vec::new());
        let mut is_exhaustive = false;
        let hits = self.dispatch_hits();
        for arm in arms {
            let scope =
                if matches!(arm.pattern.kind, PatternKind::Value(_)) { outer } else { self.pattern_scope(outer) };
            let mut fits = self.test(subject, &arm.pattern, scope);
            if let Some(guard) = &arm.guard
                && self.truth(fits) != Some(false)
            {
                let passes = self.expr(guard, scope)?;
                fits = self.both(fits, passes, arm.span);
            }
            match self.truth(fits) {
                Some(false) => continue,
                Some(true) => is_exhaustive = true,
                None => ways.push(Way { condition: fits, holds: true }),
            }
            open.push((Some(arm), scope));
            if is_exhaustive {
                break;
            }
            let tested = super::pattern::constants_tested(fits);
            other_tests.extend(Some(fits).filter(|_| tested.is_empty() || arm.guard.is_some()));
            labels.extend(tested);
        }
        if !is_exhaustive && (!self.semantics.match_is_exhaustive || open.is_empty()) {
            open.push((None, outer));
        }
        let is_case = self.dispatch_hits() > hits;
        let mut run = |this: &mut Self, index: usize| {
            let (Some(arm), scope) = open[index] else { return Ok(Value::undefined(span)) };
            let body = |this: &mut Self| match is_case {
                true => this.within(Frame::Case { span: arm.span }, |this| this.block(&arm.body, scope)),
                false if open.len() > 1 => this.in_arm(arm.span, |this| this.block(&arm.body, scope)),
                false => this.block(&arm.body, scope),
            };
            if !this.semantics.break_leaves_match {
                return body(this);
            }
            match this.taking_jumps(JUMPS, body) {
                Err(Exit::Break) => Ok(Value::undefined(span)),
                Err(Exit::Continue) => this.jump(Exit::Continue),
                flow => flow,
            }
        };
        if open.len() == 1 && ways.is_empty() {
            return run(self, 0);
        }
        if ways.len() < open.len() {
            // The last way is taken when the subject is none of the labels, and passes no other test.
            let condition = match ways[..] {
                [only] if labels.is_empty() => only.condition,
                _ => {
                    let is_label = self.undecided(ir::BinaryOp::In, subject, self.list_of(labels, span), span);
                    let either = |one, other| self.term(Term::Binary(ir::BinaryOp::Or, one, other), span);
                    other_tests.into_iter().fold(is_label, either)
                }
            };
            ways.push(Way { condition, holds: false });
        }
        self.choose(span, &ways, &mut run)
    }

    fn try_catch(&mut self, node: &'a ir::Try, scope: &'a Scope<'a>, span: Span) -> Flow<'a> {
        let mut types = Vec::new();
        if self.in_handler {
            for catch in &node.catches {
                let caught = self.exprs(&catch.types, scope)?;
                types.push(self.alloc_slice(&caught));
            }
        }
        let types = self.alloc_slice(&types);
        let mut arm = |this: &mut Self, index: usize| {
            let Some(index) = index.checked_sub(1) else {
                let value = this.within(Frame::Try { node, types }, |this| this.block(&node.body, scope))?;
                return node.otherwise.as_ref().map_or(Ok(value), |otherwise| this.block(otherwise, scope));
            };
            let catch = &node.catches[index];
            let scope = this.pattern_scope(scope);
            if let Some(binding) = &catch.binding {
                this.declare(scope, &binding.name, this.term(Term::Caught, binding.span));
            }
            let types = types.get(index).copied().unwrap_or_default();
            this.within(Frame::Catch { node: catch, types }, |this| this.block(&catch.body, scope))
        };
        // Start-up is taken to succeed; a handler may fail anywhere.
        let flow = if self.in_handler && !node.catches.is_empty() {
            let way = Way { condition: Value::unknown(span), holds: true };
            self.choose(span, &vec![way; node.catches.len() + 1], &mut arm)
        } else {
            match arm(self, 0) {
                Err(Exit::Throw) if !node.catches.is_empty() => arm(self, 1),
                flow => flow,
            }
        };
        if let Some(finally) = &node.finally {
            self.within(Frame::Finally, |this| this.block(finally, scope))?;
        }
        flow
    }

    /// The `?` operator: an error returns from the function, and anything else goes on.
    fn propagate(&mut self, result: Value<'a>, span: Span) -> Flow<'a> {
        let mut passed = Vec::new();
        let single = [Alternative { value: result, when: self.context }];
        for &alternative in if let Kind::Either(alternatives) = result.kind { alternatives } else { &single[..] } {
            let is_none = matches!(alternative.value.kind, Kind::Null) && self.returns_option();
            if alternative.value.error().is_some() || is_none {
                self.add_result(alternative, span);
                continue;
            }
            if self.in_handler && alternative.value.call().is_some() {
                let error = self.error_variant(self.term(Term::ErrorOf(alternative.value), span), span);
                self.record(EventKind::Return(error), span);
            }
            passed.push(alternative);
        }
        match passed.is_empty() {
            true if self.in_handler => Err(Exit::Return),
            _ => Ok(self.either(&passed, span)),
        }
    }
}

fn always_throws(stmt: &Stmt) -> bool {
    matches!(&stmt.kind, StmtKind::Expr(Expr { kind: ExprKind::Throw(_) | ExprKind::Call(_), .. }))
}

/// `if __name__ == "__main__"`.
fn is_main_guard(condition: &Expr) -> bool {
    let ExprKind::Binary(_, _, right) = &condition.kind else { return false };
    matches!(&right.kind, ExprKind::Str(text) if text == "__main__")
}
