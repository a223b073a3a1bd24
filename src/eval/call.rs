//! Finds out what a call calls.

use super::branch::Way;
use super::{Arguments, CallTerm, Evaluator, EventKind, Flavor, Flow, Frame, Kind, Scope, Term, Value};
use crate::base::Span;
use crate::syntax::ir::{self, ExprKind};

/// A callee with more alternatives than this is unknown.
const MAX_CALLEES: usize = 8;

impl<'a> Evaluator<'a> {
    pub(crate) fn call_term(
        &self,
        callee: Value<'a>,
        args: Arguments<'a>,
        scope: &'a Scope<'a>,
        span: Span,
    ) -> CallTerm<'a> {
        CallTerm {
            callee,
            args,
            type_args: &(&[] as &[_]),
            is_awaited: false,
            is_statement: false,
            is_decorator: false,
            target: None,
            scope,
            span,
        }
    }

    /// Calls `callee`. The result is unknown when it throws or runs out of steps; see [`Self::try_call`].
    pub(crate) fn call(
        &mut self,
        callee: Value<'a>,
        args: Arguments<'a>,
        scope: &'a Scope<'a>,
        span: Span,
    ) -> Value<'a> {
        self.try_call(callee, args, scope, span).unwrap_or(Value::unknown(span))
    }

    /// Calls `callee`; `None` when it gives no result. [`Self::is_out_of_steps`] then tells why.
    pub(crate) fn try_call(
        &mut self,
        callee: Value<'a>,
        args: Arguments<'a>,
        scope: &'a Scope<'a>,
        span: Span,
    ) -> Option<Value<'a>> {
        let context = self.context;
        let result = self.apply(&self.call_term(callee, args, scope, span)).ok();
        self.context = context;
        result
    }

    pub(crate) fn is_out_of_steps(&self) -> bool {
        self.steps >= self.step_limit
    }

    pub(super) fn call_expr(&mut self, node: &'a ir::Call, scope: &'a Scope<'a>, span: Span) -> Flow<'a> {
        let is_statement = self.statement == Some(span);
        let (target, method) = match &node.callee.kind {
            ExprKind::Member(receiver, name) => (&**receiver, Some(name.name.as_str())),
            _ => (&node.callee, None),
        };
        let is_super = (self.semantics.is_super)(target);
        let callee = if is_super { Value::unknown(span) } else { self.expr(target, scope)? };
        let args = self.evaluate_arguments(&node.args, scope, span)?;
        let type_args = match self.semantics.type_arguments_are_values && !node.type_args.is_empty() {
            true => self.exprs(&node.type_args, scope).map(|types| self.alloc(self.alloc_slice(&types)))?,
            false => &(&[] as &[_]),
        };
        let call = CallTerm {
            type_args,
            is_awaited: node.is_awaited,
            is_statement,
            target: Some(target),
            ..self.call_term(callee, args, scope, span)
        };
        let result = match method {
            // Text is a plain value, so appending to it assigns its variable.
            Some("push_str" | "push") if self.semantics.text_grows_in_place && is_text(callee) => {
                let text = self.concatenate(&[callee, args.at(0).unwrap_or(callee)], callee.span);
                self.assign(target, text, span, scope, span).map(|()| Value::null(span))
            }
            _ if is_super => self.call_super(method, &call),
            Some(name) => self.call_method(callee, name, &call),
            None => self.apply(&call),
        }?;
        self.forget_lent(node, &call, result);
        Ok(result)
    }

    pub(super) fn apply(&mut self, call: &CallTerm<'a>) -> Flow<'a> {
        self.spend(1)?;
        self.nesting += 1;
        let flow = match self.without_type_arguments(call.callee).kind {
            Kind::Function(closure) => self.invoke(closure, call),
            Kind::Class(class) => self.construct(class, call),
            Kind::Variant(variant) => {
                let fields = self.new_object(Flavor::Record, None, call.span);
                self.set_by_position(fields, call.args);
                Ok(self.variant_with(variant, Value::new(Kind::Object(fields), call.span), call.span))
            }
            Kind::Either(_) => {
                self.for_alternatives(call.callee, call, &mut |this, callee| this.apply(&CallTerm { callee, ..*call }))
            }
            // A host may stand a record in for the function that gives it.
            Kind::Object(_)
                if call.args.0.is_empty()
                    && self.class_of(call.callee).is_none()
                    && self.semantics.index_reads_members =>
            {
                Ok(call.callee)
            }
            Kind::Object(object) if object.class.is_some() => self.call_method(call.callee, "__call__", call),
            // Only `filter(None, items)` calls None, which stands for the item itself.
            Kind::Null if self.semantics.null_callee_is_identity && call.args.0.len() == 1 => Ok(call.args.0[0].value),
            _ if call.callee.is_nullish() => Ok(Value::undefined(call.span)),
            _ if let Some(bound) = self.partial_call(call) => self.apply(&bound),
            _ => self.call_library(call),
        };
        self.nesting -= 1;
        flow
    }

    fn for_alternatives(
        &mut self,
        value: Value<'a>,
        call: &CallTerm<'a>,
        work: &mut dyn FnMut(&mut Self, Value<'a>) -> Flow<'a>,
    ) -> Flow<'a> {
        let Kind::Either(alternatives) = value.kind else { return work(self, value) };
        match self.usable(alternatives)[..] {
            [only] => work(self, only.value),
            ref usable if (2..=MAX_CALLEES).contains(&usable.len()) => {
                let ways: Vec<_> = usable.iter().map(|choice| Way::to(choice, value.span)).collect();
                self.choose(call.span, &ways, &mut |this, index| work(this, usable[index].value))
            }
            ref usable => {
                tracing::debug!(at = %self.location(call.span), callees = usable.len(), "call not followed: no callee, or too many");
                Ok(self.opaque(call))
            }
        }
    }

    pub(super) fn call_method(&mut self, receiver: Value<'a>, name: &'a str, call: &CallTerm<'a>) -> Flow<'a> {
        let is_structured =
            |value: Value<'a>| !matches!(value.kind, Kind::Str(_) | Kind::Int(_) | Kind::Float(_) | Kind::Bool(_));
        if let Some(callee) = self.own_method(receiver, name, call.span) {
            return self.apply(&CallTerm { callee, ..*call });
        }
        let call = &CallTerm { callee: self.term(Term::Member(receiver, name), call.span), ..*call };
        match receiver.kind {
            Kind::Either(_)
                if !(self.semantics.is_wrapper_method)(name) && receiver.alternatives().all(is_structured) =>
            {
                self.for_alternatives(receiver, call, &mut |this, receiver| this.call_method(receiver, name, call))
            }
            _ if receiver.is_nullish()
                && self.semantics.has_optional_chaining
                && !(self.semantics.is_wrapper_method)(name) =>
            {
                Ok(if self.in_handler { self.opaque(call) } else { receiver })
            }
            _ => self.call_library(call),
        }
    }

    /// A method that the project defines, or a function of a library's module.
    fn own_method(&mut self, receiver: Value<'a>, name: &'a str, span: Span) -> Option<Value<'a>> {
        if !self.semantics.methods_are_members {
            let class = self.class_of(receiver)?;
            let Some(method) = self.class_member(class, name) else {
                // `(row.make)()` is lowered as `row.make()` is.
                let field = receiver.object().and_then(|object| self.entry(object, name)).map(|entry| entry.value);
                let field = field.filter(|held| held.function().is_some());
                return field.or_else(|| self.implemented_methods(class, receiver, name));
            };
            return method.function().map(|closure| self.with_receiver(closure, receiver));
        }
        match receiver.untyped().kind {
            Kind::Term(Term::External(_)) if !matches!(name, "bind" | "call" | "apply") => {
                Some(self.member(receiver.untyped(), name, span))
            }
            Kind::Either(_) => None,
            _ => {
                let method = self.defined_member(receiver, name, span)?;
                // Whatever replaces a library's method, and was not worked out, is taken to pass the call on.
                let is_handle =
                    receiver.object().is_some_and(|object| object.flavor == Flavor::Handle && object.library.is_some());
                if is_handle && !self.in_handler && method.call().is_some() {
                    return None;
                }
                let is_plain = |closure: &&super::Closure<'a>| {
                    !self.semantics.receiver_is_first_parameter && closure.def.kind == ir::FunctionKind::Plain
                };
                Some(method.function().filter(is_plain).map_or(method, |closure| self.with_receiver(closure, receiver)))
            }
        }
    }

    pub(super) fn call_library(&mut self, call: &CallTerm<'a>) -> Flow<'a> {
        if let Some(value) = self.host.clone().call(self, call) {
            return Ok(value);
        }
        if let Some(value) = self.in_handler.then(|| self.input_call(call)).flatten() {
            return Ok(value);
        }
        self.builtin(call).unwrap_or_else(|| Ok(self.opaque(call)))
    }

    /// Records a call whose result is unknown, and gives its term.
    pub(crate) fn opaque(&mut self, call: &CallTerm<'a>) -> Value<'a> {
        let mut call = *call;
        if self.in_handler && matches!(call.name(), Some("dumps" | "stringify")) {
            let kept: Vec<_> = call
                .args
                .0
                .iter()
                .map(|argument| super::Argument { value: self.snapshot(argument.value), ..*argument })
                .collect();
            call.args = self.arguments(&kept);
        }
        let result = self.term(Term::Call(call), call.span);
        let Some(call) = result.call() else { return result };
        self.record(EventKind::Call(call), call.span);
        if self.in_handler {
            if call.args.values().any(|given| given.function().is_some()) && !self.host.is_on_server(call) {
                self.run_callbacks(call, result);
            }
            self.run_wrapped(call, result);
        }
        result
    }

    /// What a library makes of a function, as `debounce(save)` or `db.transaction(save)` does, calls that function.
    fn run_wrapped(&mut self, call: &'a CallTerm<'a>, result: Value<'a>) {
        let Some(callee) = call.callee.call().and_then(|maker| maker.args.at(0)) else { return };
        if callee.function().is_some() && !call.is_decorator {
            let _ = self.within(Frame::Callback { call }, |this| {
                this.conditionally(call.span, result, &mut |this| this.apply(&CallTerm { callee, ..*call }))
            });
        }
    }

    /// What code that is not read does with a callback is unknown, so it may run.
    pub(super) fn run_callbacks(&mut self, call: &'a CallTerm<'a>, result: Value<'a>) {
        for callback in call.args.values().filter(|value| value.function().is_some()) {
            let handed = call.method().map_or(result, |(receiver, _)| self.term(Term::Element(receiver), call.span));
            let args = [super::Argument::positional(handed), self.unknown_arguments(call.span).0[0]];
            let inner = self.call_term(callback, self.arguments(&args), call.scope, call.span);
            let _ = self.within(Frame::Callback { call }, |this| {
                this.conditionally(call.span, result, &mut |this| this.apply(&inner))
            });
        }
    }

    /// Calls back with these values, from the place of `call`.
    pub(super) fn call_back(&mut self, callback: Value<'a>, values: &[Value<'a>], call: &CallTerm<'a>) -> Flow<'a> {
        self.apply(&self.call_term(callback, self.positional(values), call.scope, call.span))
    }
}

fn is_text(value: Value<'_>) -> bool {
    value.alternatives().any(|value| value.as_str().is_some() || matches!(value.untyped().term(), Some(Term::Text(_))))
}
