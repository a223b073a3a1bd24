//! Sorts a handler's results into successes and failures.

use super::envelope::{Payload, Unwrapped, Wrapping};
use super::returns::{MAX_ROUTES, ReturnSite, Returns, Route};
use super::run::{Parts, Run, Step, functions, local_frames};
use super::text::{is_text, labels_in};
use crate::base::Span;
use crate::eval::{Context, Entry, Frame, Kind, Term, Value};
use crate::model::{Delivery, Envelope, Failure, FailureSign, Return, Shape};
use crate::syntax::ir::{BinaryOp, PatternKind};
use crate::text::Vocabulary;

/// Tools whose answer may be that something is wrong or absent.
pub(super) static JUDGES: Vocabulary = Vocabulary::new(
    "validate validation check verify lint test tests health ping status exists is has diagnose doctor",
);
pub(super) const MESSAGE_KEYS: [&str; 6] = ["error", "message", "detail", "reason", "error_message", "msg"];

#[derive(Default)]
pub(super) struct Outcomes<'a> {
    pub returns: Vec<Return>,
    pub failures: Vec<Failure>,
    /// What the successful results hold.
    pub values: Vec<Value<'a>>,
    pub error_data: Vec<(Span, Shape)>,
    /// Where evaluation stood at each failure.
    pub refusals: Vec<&'a Context<'a>>,
}

impl Outcomes<'_> {
    /// The project's own code may still flag errors and add structured content.
    pub(super) fn allow_for_unseen_caller(&mut self) {
        for failure in &mut self.failures {
            let is_final = match &failure.delivery {
                Delivery::AsSuccess { result, .. } => result.envelope != Envelope::Bare,
                other => matches!(other, Delivery::Swallowed { .. }),
            };
            if !is_final {
                failure.delivery = Delivery::Flagged;
            }
        }
        for result in &mut self.returns {
            if matches!(result.envelope, Envelope::Result { structured: None } | Envelope::Blocks) {
                result.envelope = Envelope::Bare;
            }
        }
    }

    /// Stands in for the results that were not reached.
    pub(super) fn allow_for_more(&mut self, span: Span, shape: Shape) {
        self.returns.push(Return {
            span,
            shape,
            envelope: Envelope::Bare,
            encoded: None,
            flattened: None,
            printed_fields: Vec::new(),
            tells_of_more: true,
            may_identify: true,
            labels: Vec::new(),
        });
    }
}

/// A catch branch, or Rust's `Err` arm.
#[derive(Clone, Copy)]
pub(super) struct CatchBranch<'r, 'a> {
    pub exit: ReturnSite<'r, 'a>,
    pub takes_all: bool,
    /// Whether nothing is tested between the catch and the return.
    pub is_direct: bool,
}

impl<'r, 'a> Run<'r, 'a> {
    pub(super) fn outcomes(&self) -> Outcomes<'a> {
        let returns = Returns::new(self);
        let mut outcomes = Outcomes::default();
        let routes = returns.routes(self);
        if routes.len() == MAX_ROUTES {
            outcomes.allow_for_more(self.handler, self.declared_shape());
        }
        let data: Vec<_> = routes.iter().filter_map(|route| self.field(route.value, "structuredContent")).collect();
        for route in routes {
            match route.value.error() {
                Some(error) => self.add_rust_error(&route, error, &mut outcomes),
                None => self.add_result(&route, &returns, &data, &mut outcomes),
            }
        }
        self.add_thrown(&mut outcomes);
        widen_shared_sites(&mut outcomes.returns);
        outcomes
    }

    /// `data` is the structured content of all the routes.
    fn add_result(
        &self,
        route: &Route<'r, 'a>,
        returns: &Returns<'r, 'a>,
        data: &[Value<'a>],
        outcomes: &mut Outcomes<'a>,
    ) {
        let (Some(site), Some(last)) = (self.site(&route.exits, route.value), route.exits.last()) else { return };
        let unwrapped = self.open(route.value);
        let payloads = self.payloads(unwrapped.content.or(unwrapped.structured).unwrap_or(Value::unknown(site.span)));
        let is_whole = payloads.len() == 1;
        if let Some(data) = unwrapped.structured.filter(|_| self.is_surely_flagged(route.value)) {
            outcomes.error_data.push((site.span, self.shape(data)));
        }
        let is_screened = self.is_tested(&route.exits, route.value);
        for payload in payloads {
            let value = payload.value;
            let is_doubtful = is_screened || (!is_whole && self.is_tested(&route.exits, value));
            let mut exits = route.exits.clone();
            if !value.is(route.value) {
                let made =
                    returns.of(value, last.event).next().filter(|exit| exit.is_in_function_of(value.span) || !is_whole);
                exits.extend(made.map(|exit| ReturnSite { span: self.arm_giving(value, exit.event), ..exit }));
            }
            let mut result = self.result(site.span, &unwrapped, payload, is_doubtful);
            if (result.shape == Shape::Null && self.ends_a_helper(site, *last)) || formatter_chooses(route, site) {
                result.shape = Shape::Unknown;
            }
            // What a formatter makes of the data may turn on its type, which is not known here.
            let is_formatted = unwrapped
                .structured
                .is_some_and(|data| !std::ptr::eq(site.event, last.event) && last.is_in_function_of(data.span));
            // Nor is it known whether the data can be missing, where the code allows for that.
            let is_fallback = local_frames(site.context).any(
                |frame| matches!(frame, Frame::Branch { condition, holds: false, .. } if data.iter().any(|it| is_same_read(*it, *condition))),
            );
            if is_formatted || is_fallback || (is_screened && unwrapped.wrapping == Wrapping::Result) {
                result.envelope = Envelope::Result { structured: Some(Shape::Unknown) };
            }
            let catch = exits.iter().rev().find_map(|exit| catch_at(*exit));
            let sign = self.sign(value, &exits, catch);
            let is_ruled_out = |key: &str| payload.when.is_some_and(|when| self.finds_key_unset(when, value, key));
            let (exit, delivery) = match (sign.clone(), catch) {
                (Some((FailureSign::Key(key), _)), _) if is_ruled_out(&key) => continue,
                (Some(_), _) if unwrapped.is_flagged || is_doubtful => (site, Delivery::Flagged),
                (Some(_), _) if route.exits.iter().any(|exit| self.follows_own_flag(exit.context)) => {
                    (site, Delivery::Flagged)
                }
                (Some((FailureSign::Key(key), _)), _) if returns.is_thrown_on(self, value, &key) => {
                    (site, Delivery::Flagged)
                }
                (None, _) if unwrapped.is_flagged && self.is_surely_flagged(route.value) => (site, Delivery::Flagged),
                (Some((sign, evidence)), _) => {
                    let own = exits.iter().rposition(|exit| exit.is_in_function_of(evidence));
                    let inner = own.filter(|at| *at >= route.exits.len() && !is_whole);
                    let exit = inner.or(own.filter(|at| *at < route.exits.len())).map_or(site, |at| exits[at]);
                    let result = Return { span: exit.span, ..result };
                    (exit, Delivery::AsSuccess { result, sign, is_whole })
                }
                (None, Some(catch)) if !is_doubtful && self.swallows(catch, value, &route.exits) => {
                    (catch.exit, Delivery::Swallowed { value: empty_text(value).to_owned() })
                }
                _ => {
                    if !outcomes.returns.contains(&result) {
                        outcomes.returns.push(result);
                    }
                    outcomes.values.push(value);
                    continue;
                }
            };
            // The innermost return that is not a formatter's has the conditions that lead here.
            let own_exit = exits[route.exits.len()..].last();
            let context = own_exit.map_or(site.context, |exit| exit.context);
            // A return that gives one of several texts is no refusal of all that reaches it.
            if (is_whole || own_exit.is_some()) && !matches!(delivery, Delivery::Swallowed { .. }) {
                outcomes.refusals.push(context);
            }
            self.add_failure(exit.span, context, delivery, self.message_in(value), outcomes);
        }
    }

    fn result(&self, span: Span, unwrapped: &Unwrapped<'a>, payload: Payload<'a>, is_doubtful: bool) -> Return {
        let shape = match payload.value.kind {
            _ if unwrapped.has_media => Shape::Media,
            // JSON in a block is held against no schema, and tells what the tool may return.
            _ if is_doubtful && (payload.encoded.is_none() || unwrapped.wrapping == Wrapping::Bare) => Shape::Unknown,
            // A variable that starts as null is seldom still null when it is returned.
            Kind::Null if !span.contains(payload.value.span) => Shape::Unknown,
            _ => self.shape(payload.value),
        };
        let envelope = match unwrapped.wrapping {
            Wrapping::Bare => Envelope::Bare,
            Wrapping::Blocks => Envelope::Blocks,
            Wrapping::Result if unwrapped.is_flagged => Envelope::Result { structured: Some(Shape::Unknown) },
            Wrapping::Result => Envelope::Result { structured: unwrapped.structured.map(|data| self.shape(data)) },
        };
        let (flattened, fields) = payload.encoded.is_none().then(|| self.flattening(payload.value)).flatten().unzip();
        let (tells_of_more, may_identify) = self.contents(payload.value);
        Return {
            span,
            shape,
            envelope,
            encoded: payload.encoded,
            flattened,
            printed_fields: fields.unwrap_or_default(),
            tells_of_more,
            may_identify,
            labels: labels_in(payload.value),
        }
    }

    /// Whether this is a helper's last statement, which after a loop of retries is often never reached, or its answer
    /// to a null that it may never be given.
    fn ends_a_helper(&self, exit: ReturnSite<'r, 'a>, last: ReturnSite<'r, 'a>) -> bool {
        let is_chosen = |frame: &Frame<'a>| match frame {
            Frame::Branch { condition, is_after: false, .. } => {
                !matches!(condition.term(), Some(Term::Binary(BinaryOp::Equal, _, other)) if other.is_nullish())
            }
            other => matches!(other, Frame::Catch { .. }),
        };
        let is_nested = functions(exit.context).filter(|it| self.handler.contains(it.def.span)).count() > 1;
        let is_helper = is_nested
            || self.depth(exit.context).is_some_and(|depth| depth > 0)
            || !std::ptr::eq(exit.event, last.event);
        is_helper && !local_frames(exit.context).any(is_chosen)
    }

    fn is_surely_flagged(&self, result: Value<'a>) -> bool {
        let keys = ["isError", "is_error"];
        match result.call() {
            Some(call) => keys
                .iter()
                .find_map(|key| call.args.named(key))
                .map_or(call.name().is_some_and(|name| name.ends_with("error")), |flag| flag.as_bool() == Some(true)),
            None => keys
                .iter()
                .find_map(|key| self.evaluator.borrow_mut().entry(result.object()?, key))
                .map_or(self.field(result, "error").is_some(), |it| it.is_certain && it.value.as_bool() == Some(true)),
        }
    }

    /// The text of a failure, which may stand in a record or a list.
    pub(super) fn message_in(&self, value: Value<'a>) -> Option<Value<'a>> {
        if let Some(list) = value.list() {
            return list
                .items()
                .first()
                .filter(|item| item.value.list().is_none())
                .and_then(|item| self.message_in(item.value));
        }
        if value.object().is_none() {
            return Some(value);
        }
        let texts = MESSAGE_KEYS
            .iter()
            .filter_map(|key| self.field(value, key))
            .filter(|text| is_text(*text) || text.is_unknown());
        let texts: Vec<_> = texts.flat_map(|text| [text, Value::str(" ", text.span)]).collect();
        // Other keys, such as a hint or the valid choices, may hold the next step.
        let is_mark = |entry: &Entry<'a>| {
            MESSAGE_KEYS.contains(&entry.key)
                || entry.value.as_bool().is_some()
                || matches!(entry.key, "status" | "code")
        };
        let is_alone = value.object().is_some_and(|object| {
            self.entries(object).iter().all(|entry| is_mark(entry) || entry.value.input().is_some())
        });
        (!texts.is_empty() && is_alone)
            .then(|| self.evaluator.borrow_mut().concatenate(&texts[..texts.len() - 1], texts[0].span))
    }

    fn swallows(&self, catch: CatchBranch<'r, 'a>, value: Value<'a>, exits: &[ReturnSite<'r, 'a>]) -> bool {
        let is_blank = |value: Value<'a>| match value.kind {
            Kind::List(list) => !list.outlives_call() && list.items().is_empty(),
            Kind::Object(object) => !object.outlives_call() && !object.is_open() && self.entries(object).is_empty(),
            Kind::Str(text) => matches!(text, "" | "[]" | "{}"),
            Kind::Bool(flag) => !flag && !JUDGES.has_any(&self.words),
            _ => value.as_f64() == Some(0.0) || matches!(value.kind, Kind::Null),
        };
        let is_blank_record =
            value.object().filter(|object| !object.is_open() && !object.outlives_call()).is_some_and(|object| {
                let entries = self.entries(object);
                entries.iter().any(|entry| is_blank(entry.value))
                    && entries.iter().all(|entry| is_blank(entry.value) || entry.value.input().is_some())
            });
        let is_own = exits.iter().any(|exit| std::ptr::eq(exit.event, catch.exit.event));
        catch.takes_all
            && catch.is_direct
            && is_own
            && catch.exit.is_in_function_of(value.span)
            && (is_blank(value) || is_blank_record)
            && !self.guards_only_decoding(catch)
    }

    /// Whether all that the `try` does is to decode a reply, which may have no body when the request has succeeded.
    fn guards_only_decoding(&self, catch: CatchBranch<'r, 'a>) -> bool {
        let Some(Frame::Catch { node: own, .. }) = local_frames(catch.exit.context).next() else { return false };
        let is_its_try = |frame: &Frame<'a>| matches!(frame, Frame::Try { node, .. } if node.catches.iter().any(|it| it.span == own.span));
        let mut tried = self.calls().filter(|(_, event)| event.context.frames().any(is_its_try)).peekable();
        tried.peek().is_some() && tried.all(|(call, _)| call.name() == Some("json"))
    }

    /// Whether a value is made from a caught error.
    pub(super) fn has_cause(&self, value: Value<'a>) -> bool {
        let mut seen = self.without_cause.take();
        let is_found = self.walk_unseen(value, Parts::All, &mut seen, &mut |part| match part.term() {
            Some(Term::Caught | Term::ErrorOf(_)) => Step::Stop,
            _ if is_traceback(part) => Step::Stop,
            _ => Step::Enter,
        });
        if !is_found {
            self.without_cause.replace(seen);
        }
        is_found
    }
}

/// A formatter may add structured content only when its data is a record, which is not known here.
fn widen_shared_sites(returns: &mut [Return]) {
    let sites: Vec<_> = returns.iter().map(|result| (result.span, result.envelope.clone())).collect();
    for result in returns.iter_mut().filter(|result| matches!(result.envelope, Envelope::Result { .. })) {
        if sites.iter().any(|(span, envelope)| *span == result.span && *envelope != result.envelope) {
            result.envelope = Envelope::Result { structured: Some(Shape::Unknown) };
        }
    }
}

/// Whether two expressions may have read one value, or one member of an unknown value.
fn is_same_read<'a>(one: Value<'a>, other: Value<'a>) -> bool {
    let is_same = |ours: Value<'a>, theirs: Value<'a>| match (ours.untyped().term(), theirs.untyped().term()) {
        (Some(Term::Member(owner, name)), Some(Term::Member(their_owner, their_name))) => {
            name == their_name && owner.is(*their_owner)
        }
        _ => ours.is(theirs),
    };
    one.alternatives().any(|ours| other.alternatives().any(|theirs| is_same(ours, theirs)))
}

fn catch_at<'r, 'a>(exit: ReturnSite<'r, 'a>) -> Option<CatchBranch<'r, 'a>> {
    let frames = local_frames(exit.context).chain(local_frames(exit.event.context));
    // The function that a promise's `catch` calls is that branch's body.
    let caller = exit.event.context.frames().skip_while(|frame| !matches!(frame, Frame::Call { .. })).nth(1);
    frames.chain(caller.filter(|frame| is_rejection(frame))).enumerate().find_map(|(at, frame)| {
        let takes_all = match frame {
            Frame::Catch { types, .. } => super::failures::takes_all(types),
            _ if is_rejection(frame) => true,
            Frame::Branch { condition, holds, is_after: false, .. } => {
                let Some(Term::Matches(_, pattern)) = condition.term() else { return None };
                let PatternKind::Variant(name, _) = &pattern.kind else { return None };
                (crate::eval::last_name(name) == if *holds { "Err" } else { "Ok" }).then_some(true)?
            }
            _ => return None,
        };
        Some(CatchBranch { exit, takes_all, is_direct: at == 0 })
    })
}

/// Whether this is the branch in which a promise has failed.
fn is_rejection(frame: &Frame<'_>) -> bool {
    matches!(frame, Frame::Branch { condition, holds: true, .. } if matches!(condition.term(), Some(Term::ErrorOf(_))))
}

pub(super) fn is_traceback(value: Value<'_>) -> bool {
    value.call().and_then(|call| call.name()) == Some("format_exc")
}

fn empty_text(value: Value<'_>) -> &'static str {
    match value.kind {
        Kind::List(_) | Kind::Str("[]") => "an empty list",
        Kind::Object(_) | Kind::Str("{}") => "an empty record",
        Kind::Str(_) => "empty text",
        Kind::Bool(_) => "false",
        Kind::Null => "nothing",
        _ => "zero",
    }
}

/// Whether a helper that only wraps the result picks its form, by a test that could not be decided.
fn formatter_chooses<'r, 'a>(route: &Route<'r, 'a>, site: ReturnSite<'r, 'a>) -> bool {
    let mut formatters = route.exits.iter().skip_while(|exit| !std::ptr::eq(exit.event, site.event)).skip(1);
    formatters.any(|exit| local_frames(exit.context).any(|frame| matches!(frame, Frame::Branch { .. })))
}
