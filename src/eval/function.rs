//! The project's own functions: making them, decorating them and running them.

use super::budget::is_data;
use super::expr::last_name;
use super::heap::Birth;
use super::{
    Alternative, Arguments, CallTerm, Class, Evaluator, EventKind, Exit, Flavor, Flow, Frame, HANDLER_CALL_DEPTH, Item,
    Kind, List, Object, START_UP_CALL_DEPTH, Scope, Value,
};
use crate::base::{Span, WorkingOn};
use crate::syntax::ir::{self, FunctionKind};

/// The attribute that marks a function to which a library's decorator was applied.
pub(crate) const FOREIGN_WRAPPER: &str = "<foreign wrapper>";
/// How often one function may be on the stack, when it is working through known data.
const MAX_RECURSION: usize = 12;

#[derive(Clone, Copy)]
pub(crate) struct Closure<'a> {
    pub def: &'a ir::Function,
    pub scope: &'a Scope<'a>,
    pub receiver: Option<Value<'a>>,
    pub owner: Option<&'a Class<'a>>,
    /// Arguments that `partial` or `bind` has already given.
    pub bound: Arguments<'a>,
    /// Whatever was assigned to the function, such as `__name__` and `__wrapped__`.
    pub attributes: &'a Object<'a>,
}

pub(super) struct ActiveCall<'a> {
    pub def: &'a ir::Function,
    args: Arguments<'a>,
    pub serial: u32,
    birth: Birth,
    results: Vec<Alternative<'a>>,
    /// Whether a call in its body seemed to fail every time, which left the rest of that unread.
    is_stuck: bool,
    /// Set once the function has shown itself to be a generator.
    yielded: Option<&'a List<'a>>,
}

impl<'a> Closure<'a> {
    pub(crate) fn name(&self) -> Option<&'a str> {
        self.def.name.as_ref().map(|name| name.name.as_str())
    }

    pub(crate) fn is_context_manager(&self) -> bool {
        self.has_decorator(&["contextmanager", "asynccontextmanager"])
    }

    /// Whether its body only stands in for one, as in an abstract class or a protocol.
    pub(super) fn is_stub(&self) -> bool {
        let is_filler = |stmt: &ir::Stmt| match &stmt.kind {
            ir::StmtKind::Expr(expr) => {
                matches!(expr.kind, ir::ExprKind::Str(_) | ir::ExprKind::Ellipsis | ir::ExprKind::Throw(_))
            }
            _ => false,
        };
        self.def.body.as_ref().is_some_and(|body| body.tail.is_none() && body.stmts.iter().all(is_filler))
    }

    pub(crate) fn has_decorator(&self, names: &[&str]) -> bool {
        self.def.decorators.iter().any(|decorator| match &decorator.kind {
            ir::ExprKind::Call(call) => names.contains(&last_name(&call.callee)),
            _ => names.contains(&last_name(decorator)),
        })
    }
}

impl<'a> Evaluator<'a> {
    pub(super) fn closure(
        &mut self,
        def: &'a ir::Function,
        scope: &'a Scope<'a>,
        owner: Option<&'a Class<'a>>,
    ) -> Value<'a> {
        scope.capture();
        let attributes = self.new_object(Flavor::Record, None, def.span);
        let closure =
            self.alloc(Closure { def, scope, receiver: None, owner, bound: Arguments::default(), attributes });
        self.fix_defaults(closure);
        if !self.in_handler && owner.is_none() && scope.module.is_eager {
            self.closures.push(closure);
        }
        if owner.is_none() {
            self.may_be_called(closure);
        }
        Value::new(Kind::Function(closure), def.span)
    }

    pub(crate) fn with_receiver(&self, closure: &'a Closure<'a>, receiver: Value<'a>) -> Value<'a> {
        let bound = self.alloc(Closure { receiver: closure.receiver.or(Some(receiver)), ..*closure });
        Value::new(Kind::Function(bound), closure.def.span)
    }

    pub(super) fn define_function(&mut self, def: &'a ir::Function, scope: &'a Scope<'a>) -> Value<'a> {
        let function = self.closure(def, scope, None);
        self.decorate(function, &def.decorators, scope)
    }

    /// Applies decorators. One whose result is unknown is taken to keep what it was given.
    pub(super) fn decorate(
        &mut self,
        mut value: Value<'a>,
        decorators: &'a [ir::Expr],
        scope: &'a Scope<'a>,
    ) -> Value<'a> {
        if !self.semantics.applies_decorators {
            return value;
        }
        for decorator in decorators.iter().rev() {
            let callee = self.evaluate(decorator, scope);
            let call = CallTerm {
                is_decorator: true,
                ..self.call_term(callee, self.positional(&[value]), scope, decorator.span)
            };
            let context = self.context;
            let result = self.apply(&call).unwrap_or(value);
            self.context = context;
            if let Some(function) = value.function()
                && result.call().is_some()
            {
                self.set(function.attributes, FOREIGN_WRAPPER, result);
            }
            let mut usable = result.alternatives().filter(|result| !result.is_unknown() && !result.is_nullish());
            value = usable.clone().find(|result| !result.is(value)).or(usable.next()).unwrap_or(value);
        }
        value
    }

    pub(super) fn invoke(&mut self, closure: &'a Closure<'a>, call: &CallTerm<'a>) -> Flow<'a> {
        let is_command = !self.in_handler && call.args.0.is_empty() && closure.has_decorator(&["command", "group"]);
        let args = match closure.bound.0 {
            // The library calls it with what the command line gives.
            [] if is_command => self.entry_arguments(closure.def, closure.scope),
            [] => call.args,
            bound => self.arguments(&[bound, call.args.0].concat()),
        };
        let call = &CallTerm { args, ..*call };
        let def = closure.def;
        if def.body.is_none() {
            return Ok(self.opaque(call));
        }
        if self.is_recursive(closure, args) {
            return Ok(self.skipped(closure, call, true));
        }
        // What a handler makes has no summary, and is part of the function that made it.
        let is_too_deep = self.is_too_deep() && closure.scope.table.birth.at_start_up;
        if self.in_handler
            && !self.is_in_doubt()
            && let Some(flow) = self.call_by_summary(closure, call, is_too_deep)
        {
            return flow;
        }
        if is_too_deep {
            tracing::debug!(at = %self.location(call.span), function = closure.name(), "call not followed: too deep");
            return Ok(self.skipped(closure, call, false));
        }
        self.read_call(closure, call)
    }

    /// Runs the body of a function, with the arguments that `call` has.
    pub(super) fn read_call(&mut self, closure: &'a Closure<'a>, call: &CallTerm<'a>) -> Flow<'a> {
        let (def, args) = (closure.def, call.args);
        let Some(body) = &def.body else { return Ok(Value::unknown(call.span)) };
        let _blame = WorkingOn(def.span.file);
        let is_first_entry = !self.in_handler && self.entered.insert(def.span);
        if self.in_handler { &mut self.handler_sources } else { &mut self.start_up_functions }.insert(def.span);
        let outer_limits = self.begin_call(closure, args);
        let serial = self.next_serial();
        self.calls.push(ActiveCall {
            def,
            args,
            serial,
            birth: self.birth(),
            results: Vec::new(),
            is_stuck: false,
            yielded: None,
        });
        let flow = self.confining_exits(|this| {
            this.enter(Frame::Call { closure, args, span: call.span });
            this.record_in_handler(EventKind::Enter(closure), call.span);
            let value = this.in_child_scope(closure.scope, |this, scope| {
                this.declare_call(closure, call, scope);
                this.block(body, scope)
            })?;
            let end = Span { start: body.span.end, ..body.span };
            this.return_value(value, body.tail.as_ref().map_or(end, |tail| tail.span))
        });
        self.end_call(outer_limits);
        let Some(active) = self.calls.pop() else { return flow };
        if active.is_stuck {
            self.skipped(closure, call, false);
        }
        match flow {
            Err(Exit::OutOfSteps) => {
                tracing::debug!(at = %self.location(call.span), function = closure.name(), "call cut short: out of steps");
                // What was cut short may still be run as an entry point.
                if is_first_entry {
                    self.entered.remove(&def.span);
                }
                self.spend(0).map(|()| self.skipped(closure, call, false))
            }
            _ if let Some(yielded) = active.yielded => Ok(self.generated(closure, yielded, call.span)),
            Err(Exit::Throw) if active.results.is_empty() && self.in_handler => Err(Exit::Throw),
            _ => {
                let result = self.either(&active.results, call.span);
                self.keep_if_remembered(closure, result);
                Ok(self.with_declared_type(result, def.returns.as_ref(), closure.scope))
            }
        }
    }

    pub(super) fn note_half_read(&mut self) {
        if let Some(active) = self.calls.last_mut() {
            active.is_stuck = true;
        }
    }

    /// Declares the receiver, the type parameters and the parameters.
    fn declare_call(&mut self, closure: &'a Closure<'a>, call: &CallTerm<'a>, scope: &'a Scope<'a>) {
        let def = closure.def;
        if def.kind != FunctionKind::Closure
            && let Some(receiver_variable) = self.semantics.receiver_variable
        {
            if let Some(receiver) = closure.receiver {
                self.declare(scope, receiver_variable, receiver);
            }
            if let Some(owner) = closure.owner {
                self.declare(scope, "<class>", Value::new(Kind::Class(owner), def.span));
            }
        }
        for (position, generic) in def.generics.iter().enumerate() {
            self.declare(scope, generic, call.type_args.get(position).copied().unwrap_or(Value::unknown(def.span)));
        }
        self.bind(closure, call, scope);
    }

    fn is_recursive(&self, closure: &'a Closure<'a>, args: Arguments<'a>) -> bool {
        let earlier = self.calls.iter().filter(|active| std::ptr::eq(active.def, closure.def));
        let goes_another_way = self.in_handler && !earlier.clone().any(|active| active.args.covers(args));
        let Some(outer) = earlier.clone().next_back() else { return false };
        // A wrapper may be stacked on itself, and is then a different closure over the same code.
        let is_nested = closure.scope.parent.is_some() && closure.owner.is_none();
        let allowed = match !self.in_handler && self.works_through_data(outer.args, args) {
            true => MAX_RECURSION,
            false => 1 + usize::from(is_nested || goes_another_way || self.is_in_doubt()),
        };
        earlier.count() >= allowed
    }

    /// Whether a function that was given `outer` calls itself with something new that is known. A walk over an unknown
    /// value would take every branch at every level.
    fn works_through_data(&self, outer: Arguments<'a>, inner: Arguments<'a>) -> bool {
        let is_structure = |value: Value<'a>| is_data(value) || value.object().is_some() || self.host.is_schema(value);
        let is_known = |value: Value<'a>| match value.list() {
            Some(list) => list.count() == 0 || list.any_value(|item| !item.is_unknown() || self.host.is_schema(item)),
            None => !value.is_unknown() || self.host.is_schema(value),
        };
        let is_new = |value: Value<'a>| !outer.values().any(|given| given.untyped().is(value.untyped()));
        let mut new = inner.values().filter(|value| is_new(*value)).peekable();
        outer.values().chain(inner.values()).any(is_structure) && (new.peek().is_none() || new.any(is_known))
    }

    fn is_too_deep(&self) -> bool {
        let depth = self.calls.iter().filter(|active| active.def.kind != FunctionKind::Closure).count();
        depth >= if self.in_handler { HANDLER_CALL_DEPTH } else { START_UP_CALL_DEPTH }
    }

    pub(super) fn skipped(&mut self, closure: &'a Closure<'a>, call: &CallTerm<'a>, is_summarised: bool) -> Value<'a> {
        self.record_in_handler(EventKind::Skipped { closure, args: call.args, is_summarised }, call.span);
        let result = self.derived(&call.args.values().collect::<Vec<_>>(), call.span);
        self.with_declared_type(result, closure.def.returns.as_ref(), closure.scope)
    }

    fn generated(&mut self, closure: &'a Closure<'a>, yielded: &'a List<'a>, span: Span) -> Value<'a> {
        if closure.is_context_manager() {
            let values: Vec<_> = yielded.items().iter().map(|item| item.value).collect();
            return self.any_of(&values, span);
        }
        Value::new(Kind::List(yielded), span)
    }

    pub(super) fn return_value(&mut self, value: Value<'a>, span: Span) -> Flow<'a> {
        self.add_result(Alternative { value, when: self.context }, span);
        Err(Exit::Return)
    }

    pub(super) fn add_result(&mut self, result: Alternative<'a>, span: Span) {
        self.record_in_handler(EventKind::Return(result.value), span);
        if let Some(active) = self.calls.last_mut() {
            active.results.push(result);
        }
    }

    pub(super) fn yield_items(&mut self, items: Vec<Item<'a>>) {
        let Some(active) = self.calls.last_mut() else { return };
        let yielded = *active.yielded.get_or_insert_with(|| List::empty(&self.arena.values, active.birth));
        items.into_iter().for_each(|item| self.push(yielded, item));
    }

    pub(super) fn returns_option(&self) -> bool {
        self.calls.last().and_then(|active| active.def.returns.as_ref()).is_some_and(|ty| last_name(ty) == "Option")
    }
}
