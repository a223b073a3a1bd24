//! A tool's arguments, and the way through a dispatcher to its handler.

use std::cell::Cell;
use std::rc::Rc;

use rustc_hash::FxHashSet;

use super::{CallTerm, Evaluator, EventKind, Kind, ModelMethod, Object, Term, Value};
use crate::base::Span;
use crate::syntax::ir::BinaryOp;
use crate::text::ends_in_words;

/// Tells the evaluator which tool is being called, so that it can follow a dispatcher whose
/// request it never saw made.
#[derive(Clone)]
pub(crate) struct Dispatch<'a> {
    /// An unknown value that is compared with one of these equals it.
    chosen: Vec<&'a str>,
    /// And it differs from the rest of these.
    labels: Rc<FxHashSet<&'a str>>,
    /// The key under which an unknown value holds the arguments.
    arguments_key: &'a str,
    hits: Cell<usize>,
}

impl<'a> Dispatch<'a> {
    /// The tool's name comes first in `chosen`.
    pub(crate) fn new(chosen: Vec<&'a str>, labels: Rc<FxHashSet<&'a str>>, arguments_key: &'a str) -> Self {
        Self { chosen, labels, arguments_key, hits: Cell::new(0) }
    }

    fn hit(&self) {
        self.hits.set(self.hits.get() + 1);
    }
}

impl<'a> Evaluator<'a> {
    /// The argument at a dotted path; the empty path is the object of all of them.
    pub(crate) fn input(&self, path: &'a str, span: Span) -> Value<'a> {
        self.term(Term::Input(path), span)
    }

    pub(super) fn input_member(&mut self, path: &'a str, key: &'a str, span: Span) -> Value<'a> {
        // `params.0` takes the arguments out of a wrapper, which is kept as the value inside it.
        if key == "0" && path.is_empty() {
            return self.input(path, span);
        }
        let path = if path.is_empty() { key } else { self.alloc_str(&format!("{path}.{key}")) };
        self.record_in_handler(EventKind::InputLookup(path), span);
        self.input(path, span)
    }

    /// Calls that pick from the arguments or validate them, and so give them back.
    pub(super) fn input_call(&mut self, call: &CallTerm<'a>) -> Option<Value<'a>> {
        let name = call.name()?;
        let first = call.args.at(0);
        let span = call.span;
        if let Some((receiver, _)) = call.method() {
            let key = first.and_then(Value::as_str);
            let holds_arguments = receiver.is_unknown() && key.is_some_and(|key| self.is_arguments_key(key));
            if matches!(name, "get" | "pop" | "remove" | "get_mut") && (holds_arguments || receiver.input().is_some()) {
                let value = self.member(receiver.untyped(), key?, span);
                self.record(EventKind::InputRead(value.input()?), span);
                return Some(
                    call.args.at(1).map_or(value, |default| self.fall_back(BinaryOp::Coalesce, value, default, span)),
                );
            }
        }
        let arguments = first.filter(|value| value.input() == Some(""))?;
        // A global, as in `JSON.parse`, is no schema.
        let is_schema = call.callee.origin().is_none_or(|origin| !origin.package.is_empty());
        // `dict(arguments)` only copies them.
        let method = if name == "dict" { ModelMethod::Parse } else { self.host.model_method(name)? };
        if is_schema && name != "dict" && matches!(method, ModelMethod::Parse | ModelMethod::TryParse { .. }) {
            self.record(EventKind::InputsChecked, span);
        }
        match method {
            ModelMethod::Parse if let Some(reshape) = call.method().and_then(|(schema, _)| reshaper(schema)) => {
                self.try_call(reshape, self.positional(&[arguments]), call.scope, span)
            }
            ModelMethod::Parse if is_schema || name == "dict" => {
                Some(call.type_args.first().map_or(arguments, |ty| self.typed(arguments, *ty)))
            }
            ModelMethod::Instantiate => Some(self.typed(arguments, call.method()?.0)),
            ModelMethod::TryParse { data_key } => {
                let outcome = self.literal_object(span);
                self.set(outcome, data_key, arguments);
                outcome.rest.set(Some(self.term(Term::Call(*call), span)));
                Some(Value::new(Kind::Object(outcome), span))
            }
            _ => None,
        }
    }

    pub(super) fn is_arguments_key(&self, key: &str) -> bool {
        self.dispatch.as_ref().is_some_and(|dispatch| dispatch.arguments_key == key)
    }

    pub(super) fn is_called_tool(&self, name: &str) -> bool {
        self.dispatch.as_ref().is_some_and(|dispatch| dispatch.chosen.first() == Some(&name))
    }

    /// Whether the dispatcher has yet to pick the tool's own code.
    pub(super) fn is_still_dispatching(&self) -> bool {
        self.dispatch.is_some() && self.dispatch_hits() == 0 && self.steps < super::budget::CLOSE_READING_STEPS
    }

    /// How often the tool's name has decided a comparison.
    pub(super) fn dispatch_hits(&self) -> usize {
        self.dispatch.as_ref().map_or(0, |dispatch| dispatch.hits.get())
    }

    pub(super) fn assumed_equal(&self, left: Value<'a>, right: Value<'a>) -> Option<bool> {
        let dispatch = self.dispatch.as_ref()?;
        let (subject, label) = right.as_str().map(|label| (left, label)).or_else(|| Some((right, left.as_str()?)))?;
        let equal = match subject.as_str() {
            Some(text) => text == label,
            None if is_request_part(subject) && dispatch.labels.contains(label) => dispatch.chosen.contains(&label),
            None => return None,
        };
        // A dispatcher may take the prefix off the name first.
        let is_first_tail = |name: &str| dispatch.hits.get() == 0 && ends_in_words(name, label);
        if equal && dispatch.chosen.first().is_some_and(|name| *name == label || is_first_tail(name)) {
            dispatch.hit();
        }
        Some(equal)
    }

    /// The key that an unknown value picks from a table of handlers.
    pub(super) fn assumed_key(&self, table: &'a Object<'a>, key: Value<'a>) -> Option<&'a str> {
        let dispatch = self.dispatch.as_ref()?;
        if !is_request_part(key) {
            return None;
        }
        dispatch.chosen.iter().find(|label| table.has(label)).copied()
    }
}

/// The function of a `transform` or a `preprocess`, which gives the handler other keys than the caller gave.
fn reshaper(schema: Value<'_>) -> Option<Value<'_>> {
    let mut steps = schema.sources().filter_map(Value::call);
    let step = steps.find(|step| matches!(step.name(), Some("transform" | "preprocess")))?;
    step.args.at(0).filter(|it| it.function().is_some())
}

/// Whether a value may be the request's method or tool name: unknown, and not one of the arguments.
fn is_request_part(value: Value<'_>) -> bool {
    let mut value = value;
    loop {
        value = match value.kind {
            Kind::Term(Term::Input(_)) => return false,
            Kind::Term(Term::Typed { value, .. } | Term::Binary(_, value, _) | Term::Member(value, _)) => *value,
            Kind::Term(Term::Call(call)) => call.callee,
            Kind::Either(alternatives) => alternatives[0].value,
            _ => return value.is_unknown(),
        };
    }
}
