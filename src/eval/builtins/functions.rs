//! Functions that wrap, bind or run other functions, or only hand a value on.

use super::Builtin;
use crate::eval::{
    Arguments, CallTerm, Closure, Evaluator, EventKind, Exit, External, Item, Kind, Passing, Term, Value,
};
use crate::syntax::ir::ListKind;

impl<'a> Evaluator<'a> {
    pub(super) fn control_function(&mut self, function: External<'a>, call: &CallTerm<'a>) -> Builtin<'a> {
        let first = call.args.at(0);
        let span = call.span;
        Some(Ok(match function.path {
            "Some"
            | "Ok"
            | "json!"
            | "Object.freeze"
            | "Promise.resolve"
            | "Promise.all"
            | "asyncio.wait_for"
            | "asyncio.run"
            | "asyncio.create_task" => first?,
            "serde_json.to_value" | "serde_json.from_value" if !first?.is_unknown() => first?,
            "typing.cast" => call.args.at(1)?,
            "asyncio.gather" => self.gathered(call),
            "Err" => self.error_variant(first?, span),
            "bail!" => {
                return Some(self.return_value(self.error_variant(self.term(Term::Call(*call), span), span), span));
            }
            "ensure!" if self.in_handler => {
                let error = self.error_variant(self.term(Term::Call(*call), span), span);
                return Some(self.fork(span, first?, &mut |this, holds| {
                    if holds { Ok(Value::null(span)) } else { this.return_value(error, span) }
                }));
            }
            "sys.exit" | "exit" | "os._exit" | "process.exit" | "std.process.exit" | "panic!" | "unreachable!"
            | "Promise.reject" => {
                let thrown = self.opaque(call);
                let thrown = if function.last() == "reject" { first.unwrap_or(thrown) } else { thrown };
                self.record(EventKind::Throw(thrown), span);
                return Some(Err(Exit::Throw));
            }
            "functools.partial" if first?.function().is_some() => {
                self.with_bound(first?.function()?, None, Arguments(&call.args.0[1..]))
            }
            "types.MethodType" => self.with_bound(first?.function()?, None, Arguments(call.args.0.get(1..)?)),
            "functools.update_wrapper" => self.copy_identity(first?, call.args.at(1)?)?,
            "asyncio.to_thread"
            | "anyio.to_thread.run_sync"
            | "anyio.run"
            | "starlette.concurrency.run_in_threadpool" => return self.call_argument(0, call),
            "String.new" => Value::str("", span),
            _ => return (self.semantics.function)(self, function, call),
        }))
    }

    /// The results of `gather(first, *others)`, of which there may be any number.
    fn gathered(&mut self, call: &CallTerm<'a>) -> Value<'a> {
        let mut items = Vec::new();
        for argument in call.args.0 {
            match argument.passing {
                Passing::Position => items.push(Item::certain(argument.value)),
                Passing::UnknownPositions => items.push(self.some_item(argument.value)),
                Passing::Name(_) | Passing::UnknownNames => {}
            }
        }
        self.new_list(ListKind::List, items, call.span)
    }

    /// Calls the argument at `position` with those after it, as a thread pool or an event loop does.
    pub(in crate::eval) fn call_argument(&mut self, position: usize, call: &CallTerm<'a>) -> Builtin<'a> {
        let inner = CallTerm {
            callee: call.args.at(position)?,
            args: Arguments(&call.args.0[position + 1..]),
            is_awaited: true,
            target: None,
            ..*call
        };
        Some(self.within(crate::eval::Frame::Callback { call: self.alloc(*call) }, |this| this.apply(&inner)))
    }

    pub(in crate::eval) fn with_bound(
        &mut self,
        closure: &'a Closure<'a>,
        receiver: Option<Value<'a>>,
        more: Arguments<'a>,
    ) -> Value<'a> {
        let bound = self.arguments(&[closure.bound.0, more.0].concat());
        let attributes = self.copy_object(closure.attributes);
        let closure = self.alloc(Closure { receiver: closure.receiver.or(receiver), bound, attributes, ..*closure });
        Value::new(Kind::Function(closure), closure.def.span)
    }

    /// The call that `partial(f, ..)(..)` makes, where `f` is a library's.
    pub(in crate::eval) fn partial_call(&self, call: &CallTerm<'a>) -> Option<CallTerm<'a>> {
        let partial = call
            .callee
            .call()
            .filter(|made| made.callee.external().is_some_and(|maker| maker.path == "functools.partial"))?;
        let args = self.arguments(&[partial.args.0.get(1..)?, call.args.0].concat());
        Some(CallTerm { callee: partial.args.at(0)?, args, is_decorator: false, ..*call })
    }

    /// `functools.wraps(original)(wrapper)`.
    pub(super) fn apply_wraps(&mut self, factory: &CallTerm<'a>, call: &CallTerm<'a>) -> Option<Value<'a>> {
        factory.callee.external().filter(|function| function.path == "functools.wraps")?;
        self.copy_identity(call.args.at(0)?, factory.args.at(0)?)
    }

    fn copy_identity(&mut self, wrapper: Value<'a>, original: Value<'a>) -> Option<Value<'a>> {
        let attributes = wrapper.function()?.attributes;
        if let Some(closure) = original.function() {
            self.spread_into(attributes, Value::new(Kind::Object(closure.attributes), original.span));
        }
        for name in ["__name__", "__doc__", "__module__"] {
            let value = self.member(original, name, original.span);
            self.set(attributes, name, value);
        }
        self.set(attributes, "__wrapped__", original);
        Some(wrapper)
    }
}
