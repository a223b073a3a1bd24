//! Variables.

use std::cell::Cell;

use super::table::{Content, Slot, Table};
use super::{Evaluator, EventKind, Module, Mutation, Term, Value, Write};
use crate::base::Span;
use crate::syntax::ir;

pub(crate) struct Scope<'a> {
    pub(super) table: Table<'a>,
    pub(super) parent: Option<&'a Scope<'a>>,
    pub module: &'a Module<'a>,
    /// Names declared `global` or `nonlocal`.
    pub(super) outer_names: Cell<&'a [&'a str]>,
    is_captured: Cell<bool>,
}

impl<'a> Scope<'a> {
    fn chain(&'a self) -> impl Iterator<Item = &'a Scope<'a>> {
        std::iter::successors(Some(self), |scope| scope.parent)
    }

    /// What a variable holds, if that has been worked out, and whether it outlives a tool call.
    pub(crate) fn peek(&'a self, name: &str) -> Option<(Value<'a>, bool)> {
        self.chain().find_map(|scope| Some((scope.table.value(name)?, scope.table.birth.at_start_up)))
    }

    /// Keeps its variables after it has ended. Whatever may evaluate code in it later must call this.
    pub(super) fn capture(&'a self) {
        self.chain().take_while(|scope| !scope.is_captured.get()).for_each(|scope| scope.is_captured.set(true));
    }
}

impl<'a> Evaluator<'a> {
    pub(super) fn scope_in(&self, module: &'a Module<'a>, parent: Option<&'a Scope<'a>>) -> &'a Scope<'a> {
        self.alloc(Scope {
            table: self.table(),
            parent,
            module,
            outer_names: Cell::new(&[]),
            is_captured: Cell::new(false),
        })
    }

    pub(super) fn child_scope(&self, parent: &'a Scope<'a>) -> &'a Scope<'a> {
        self.scope_in(parent.module, Some(parent))
    }

    /// Runs the body of a function or a block in a scope of its own.
    pub(super) fn in_child_scope<T>(
        &mut self,
        parent: &'a Scope<'a>,
        work: impl FnOnce(&mut Self, &'a Scope<'a>) -> T,
    ) -> T {
        let scope = self.child_scope(parent);
        let result = work(self, scope);
        if self.in_handler && !scope.is_captured.get() {
            self.recycle(&scope.table);
        }
        result
    }

    /// A scope inside `parent` in which `names` have these values.
    pub(crate) fn scope_with(&mut self, parent: &'a Scope<'a>, names: &[(&'a str, Value<'a>)]) -> &'a Scope<'a> {
        let scope = self.child_scope(parent);
        for &(name, value) in names {
            self.declare(scope, name, value);
        }
        scope
    }

    pub(super) fn declare(&mut self, scope: &'a Scope<'a>, name: &'a str, value: Value<'a>) {
        if scope.outer_names.get().contains(&name) {
            return self.assign_name(scope, name, value, value.span);
        }
        let slot = self.named_slot(&scope.table, name);
        self.write(slot, Content::Set(value));
    }

    pub(super) fn assign_name(&mut self, scope: &'a Scope<'a>, name: &'a str, value: Value<'a>, span: Span) {
        let is_outer = scope.outer_names.get().contains(&name);
        if self.semantics.assignment_declares && !is_outer {
            return self.declare(scope, name, value);
        }
        let found = scope.chain().skip(usize::from(is_outer)).find_map(|scope| scope.table.slot(name));
        let slot = found.unwrap_or_else(|| self.named_slot(&scope.module.scope().table, name));
        if slot.is_shared && self.in_handler {
            let target = match slot.content.get() {
                Content::Set(old) | Content::Maybe(old) => old,
                _ => Value::undefined(span),
            };
            let write = self.alloc(Write { target, name, mutation: Mutation::Set, value: Some(value) });
            self.record(EventKind::Write(write), span);
        }
        // A name that is no variable can only be assigned through.
        if let (Content::Set(old), false) = (slot.content.get(), slot.is_variable.get() || self.in_handler) {
            self.write_through(old, value);
        }
        self.write(slot, Content::Set(value));
    }

    /// The value of a name that the project defines or imports.
    pub(crate) fn find_name(&mut self, scope: &'a Scope<'a>, name: &'a str) -> Option<Value<'a>> {
        for scope in scope.chain() {
            if let Some(slot) = scope.table.find(name)
                && let Some((value, _)) = self.read(slot)
            {
                return Some(self.as_seen_now(slot, value, scope));
            }
        }
        self.find_in_globs(scope.module, name)
    }

    pub(super) fn name(&mut self, scope: &'a Scope<'a>, name: &'a str, span: Span) -> Value<'a> {
        match self.find_name(scope, name) {
            Some(value) => value,
            None => self.global(scope.module, name, span),
        }
    }

    /// A handler cannot count on a variable still holding the plain value that it started with.
    pub(super) fn as_seen_now(&mut self, slot: &'a Slot<'a>, value: Value<'a>, scope: &'a Scope<'a>) -> Value<'a> {
        let is_shared = slot.is_variable.get() && self.in_handler && slot.is_shared;
        if !(is_shared && self.may_have_changed(slot.key(), value, Some(scope.module))) {
            return value;
        }
        let shared = self.term(Term::Shared(slot.key()), value.span);
        self.with_declared_type(shared, slot.declared_type.get(), scope)
    }

    pub(super) fn mark_variable(&self, scope: &'a Scope<'a>, name: &str, ty: Option<&'a ir::Expr>) {
        if let Some(slot) = scope.table.slot(name) {
            slot.is_variable.set(true);
            slot.declared_type.update(|earlier| ty.or(earlier));
        }
    }
}
