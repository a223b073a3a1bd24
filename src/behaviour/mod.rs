//! Summarises what each handler does, and infers its effect.

use crate::eval::{Arguments, Dispatch, Evaluator, Event, Scope, Value};
use crate::model::{InferredEffect, Server, Tool};

/// The call that an SDK makes when a tool is called.
#[derive(Clone)]
pub struct Invocation<'a> {
    /// The handler inside the project's own wrappers, or the dispatcher of all tools.
    pub callee: Value<'a>,
    /// Built from [`Evaluator::input`], the tool's name, and unknowns for the SDK's own objects.
    pub args: Arguments<'a>,
    pub scope: &'a Scope<'a>,
    /// Set when `callee` serves every tool.
    pub dispatch: Option<Dispatch<'a>>,
}

/// Fills in the server's runtime, and each tool's behaviour and effect. `invocations` has an entry
/// for each of `server.tools`. `start_up` is what the whole project does outside handlers.
pub fn summarise<'a>(
    _evaluator: &mut Evaluator<'a>,
    _server: &mut Server,
    _invocations: &[Option<Invocation<'a>>],
    _start_up: &[Event<'a>],
) {
}

/// Judges a tool by its behaviour, if that is known, and by its name and description.
pub fn infer_effect(_tool: &Tool) -> InferredEffect {
    InferredEffect::default()
}
