//! What happened during evaluation, and under which calls and conditions.

use bumpalo::Bump;

use super::{Arguments, CallTerm, Closure, Value};
use crate::base::Span;
use crate::syntax::ir;

/// A chain of frames, from the innermost out.
pub(crate) struct Context<'a> {
    /// Shared with the copies that the callers of a summary make.
    pub frame: &'a Frame<'a>,
    pub parent: Option<&'a Context<'a>>,
}

#[derive(Clone, Copy)]
pub(crate) enum Frame<'a> {
    Root,
    Call {
        closure: &'a Closure<'a>,
        args: Arguments<'a>,
        span: Span,
    },
    /// An arm of an undecided choice, in which `condition` is `holds`. When every other arm leaves
    /// the block, the code after the choice stays in this frame, with `is_after` set.
    Branch {
        choice: Span,
        arm: u32,
        condition: Value<'a>,
        holds: bool,
        is_after: bool,
    },
    /// The arm that a dispatcher takes for the tool being called.
    Case {
        span: Span,
    },
    Loop {
        iterable: Value<'a>,
    },
    /// The body of a `try`, with the types that each of its catches takes.
    Try {
        node: &'a ir::Try,
        types: &'a [&'a [Value<'a>]],
    },
    Catch {
        node: &'a ir::Catch,
        types: &'a [Value<'a>],
    },
    Finally,
    /// A function that was handed to a library, which is taken to call it.
    Callback {
        call: &'a CallTerm<'a>,
    },
}

#[derive(Clone, Copy)]
pub(crate) struct Event<'a> {
    pub kind: EventKind<'a>,
    pub span: Span,
    pub context: &'a Context<'a>,
}

/// Outside handlers only `Call` and `Throw` are recorded.
#[derive(Clone, Copy)]
pub(crate) enum EventKind<'a> {
    /// A call of a library, or of something that could not be resolved.
    Call(&'a CallTerm<'a>),
    /// A function of the project was entered; the event's context is its `Frame::Call`.
    Enter(&'a Closure<'a>),
    /// A function of the project was not followed with these arguments. Unless its summary stood in, or it was being
    /// read already, what it does may be missing.
    Skipped { closure: &'a Closure<'a>, args: Arguments<'a>, is_summarised: bool },
    /// A comparison, membership test or slice whose outcome is unknown; the value is its term.
    Operation(Value<'a>),
    /// A choice by this test of an argument has ended.
    Tested(Value<'a>),
    /// A `return`, a function's tail, or a `?` that may pass an error on. The span is the value's
    /// expression.
    Return(Value<'a>),
    /// The span is the whole statement.
    Throw(Value<'a>),
    /// Kept apart, since it is rare and would double the size of every event.
    Write(&'a Write<'a>),
    /// An argument was mentioned by a name or a member.
    InputRead(&'a str),
    /// An argument was taken by a constant key from the object above it.
    InputLookup(&'a str),
    /// The arguments went whole through a schema library's parser.
    InputsChecked,
}

/// A change to something that outlives the call, or to a term.
#[derive(Clone, Copy)]
pub(crate) struct Write<'a> {
    pub target: Value<'a>,
    pub name: &'a str,
    pub mutation: Mutation,
    pub value: Option<Value<'a>>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Mutation {
    Set,
    Add,
    Remove,
    Clear,
}

impl Event<'_> {
    /// The outermost call that led here, or else its own place.
    pub(crate) fn entry(&self) -> Span {
        let calls = self
            .context
            .frames()
            .filter_map(|frame| if let Frame::Call { span, .. } = frame { Some(*span) } else { None });
        calls.last().unwrap_or(self.span)
    }
}

impl<'a> Context<'a> {
    pub(super) fn root(arena: &'a Bump) -> &'a Self {
        arena.alloc(Self { frame: arena.alloc(Frame::Root), parent: None })
    }

    pub(crate) fn frames(&'a self) -> impl Iterator<Item = &'a Frame<'a>> + Clone {
        std::iter::successors(Some(self), |context| context.parent).map(|context| context.frame)
    }
}

impl<'a> super::Evaluator<'a> {
    pub(super) fn enter(&mut self, frame: Frame<'a>) {
        self.context = self.context_inside(frame);
    }

    pub(super) fn context_inside(&self, frame: Frame<'a>) -> &'a Context<'a> {
        self.alloc(Context { frame: self.alloc(frame), parent: Some(self.context) })
    }

    /// Runs `work` inside `frame`.
    pub(super) fn within<T>(&mut self, frame: Frame<'a>, work: impl FnOnce(&mut Self) -> T) -> T {
        let outer = self.context;
        self.enter(frame);
        let result = work(self);
        self.context = outer;
        result
    }

    pub(super) fn record_in_handler(&mut self, kind: EventKind<'a>, span: Span) {
        if self.in_handler {
            self.record(kind, span);
        }
    }
}
