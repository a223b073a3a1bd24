//! What shows that a result reports a failure: a key, its wording, or the catch that it comes from.

use super::outcomes::{CatchBranch, JUDGES, MESSAGE_KEYS, is_traceback};
use super::returns::ReturnSite;
use super::run::{Run, local_frames};
use super::text::{is_text, kept_text, outline, sure_outline};
use super::wording::{
    Tone, is_calm, is_done_already, is_empty_answer, is_message, tells_of_cancelling, tells_of_success, tone,
};
use crate::base::Span;
use crate::eval::{CallTerm, Frame, Term, Value};
use crate::model::FailureSign;
use crate::syntax::ir::{BinaryOp, UnaryOp};
use crate::text::Vocabulary;

static ASKS_WHETHER: Vocabulary = Vocabulary::new("available availability exists installed is has");
static SEARCHES: Vocabulary = Vocabulary::new("search find which locate");
const MAX_FAILURE_KEYS: usize = 6;

impl<'r, 'a> Run<'r, 'a> {
    /// What shows that `value` reports a failure, and where that is written.
    pub(super) fn sign(
        &self,
        value: Value<'a>,
        exits: &[ReturnSite<'r, 'a>],
        catch: Option<CatchBranch<'r, 'a>>,
    ) -> Option<(FailureSign, Span)> {
        let mut frames = exits.iter().flat_map(|exit| exit.context.frames());
        let is_conditional = frames.any(|frame| matches!(frame, Frame::Branch { .. })) || self.has_cause(value);
        let judges = JUDGES.has_any(&self.words);
        if value.object().is_some() && is_conditional {
            let keyed = self.failure_key(value, judges).map(|(key, span)| (FailureSign::Key(key.into()), span));
            let told = catch.filter(|catch| catch.is_direct && !judges && self.holds_only_cause(value));
            return keyed.or(told.map(|catch| (FailureSign::Catch, catch.exit.event.span)));
        }
        let message = match value.list().and_then(|list| list.exact()).as_deref() {
            Some([only]) if only.object().is_some() => return self.sign(*only, exits, catch),
            Some([only]) => *only,
            _ => value,
        };
        let is_cause = catch.is_some() && self.is_cause(message);
        if !(is_text(message) || is_cause) {
            return None;
        }
        let text = sure_outline(message);
        // That nothing was found is an answer from a tool that looks for things.
        let least =
            if judges || (catch.is_none() && SEARCHES.has_any(&self.words)) { Tone::Failure } else { Tone::Complaint };
        let is_worded = tone(&text) >= least && (is_conditional || text.to_lowercase().starts_with("unknown tool"));
        if is_worded || (!judges && self.tells_of_bad_status(message, exits)) {
            return Some((FailureSign::Wording, super::text::main_span(message).unwrap_or(message.span)));
        }
        let catch = catch.filter(|catch| {
            !judges
                || (catch.takes_all
                    && tone(&text) == Tone::Answer
                    && !self.words.iter().any(|word| word.starts_with("valid")))
        })?;
        if tells_of_success(&text) || (is_calm(&text) && !self.has_cause(message)) {
            return None;
        }
        let is_picked_out = !catch.takes_all || !catch.is_direct;
        let offers_more = text.contains(" instead") && text.ends_with(crate::text::HOLE) && !self.has_cause(message);
        if is_picked_out && (is_empty_answer(&text) || is_done_already(&outline(message)) || offers_more) {
            return None;
        }
        // A helper that the catch branch calls may build a whole other answer.
        let is_own = self.site(exits, value).is_some_and(|site| std::ptr::eq(site.event, catch.exit.event));
        let is_told = self.has_cause(message)
            || (catch.is_direct
                && is_own
                && !text.contains('\n')
                && is_message(&text)
                && !self.recovers(message, catch));
        is_told.then_some((FailureSign::Catch, catch.exit.event.span))
    }

    /// Whether a record has a caught error's text, and no data or verdict beside it.
    fn holds_only_cause(&self, record: Value<'a>) -> bool {
        let Some(object) = record.object().filter(|object| !object.is_open() && !object.is_shared()) else {
            return false;
        };
        let is_bare = |value: Value<'a>| value.is_nullish() || value.as_str() == Some("") || value.input().is_some();
        let entries = self.entries(object);
        let is_salvaged = entries.iter().any(|entry| entry.key == "warning");
        !is_salvaged && entries.iter().all(|it| is_bare(it.value) || self.has_cause(it.value)) && self.has_cause(record)
    }

    /// Whether a message gives a response's status, in the branch where that status is a bad one.
    fn tells_of_bad_status(&self, message: Value<'a>, exits: &[ReturnSite<'r, 'a>]) -> bool {
        let is_refused = |exit: &ReturnSite<'r, 'a>| {
            local_frames(exit.context).next().is_some_and(|frame| match *frame {
                Frame::Branch { condition, holds, .. } => is_success(condition) == Some(!holds),
                _ => false,
            })
        };
        exits.iter().any(is_refused) && self.contains(message, is_status)
    }

    /// Whether the catch branch got its answer, or did its work, another way.
    fn recovers(&self, message: Value<'a>, catch: CatchBranch<'r, 'a>) -> bool {
        let Some(Frame::Catch { node, .. }) = local_frames(catch.exit.context).next() else { return false };
        let is_new = |call: &CallTerm<'a>| node.body.span.contains(call.span);
        let is_of_library =
            |call: &CallTerm<'a>| call.callee.origin().is_some_and(|it| !matches!(it.package, "" | "json"));
        let gives_answer =
            |call: &CallTerm<'a>| is_new(call) && (is_of_library(call) || !catch.exit.span.contains(call.span));
        self.contains(message, |part| part.call().is_some_and(gives_answer))
            || self.calls().any(|(call, _)| is_new(call) && call.is_awaited && call.callee.external().is_some())
    }

    fn failure_key(&self, record: Value<'a>, judges: bool) -> Option<(&'a str, Span)> {
        let entries = self.entries(record.object()?);
        let says = |keys: &[&str], verdict| {
            entries.iter().any(|entry| keys.contains(&entry.key) && entry.value.as_bool() == Some(verdict))
        };
        let is_verdict =
            entries.iter().any(|entry| matches!(entry.key, "valid" | "is_valid" | "isValid" | "healthy" | "exists"))
                || (judges && entries.iter().any(|entry| entry.key != "success" && entry.value.as_bool().is_some()));
        // That the user said no is an answer, and no reason to try again.
        let is_declined = entries
            .iter()
            .any(|entry| matches!(entry.key, "message" | "reason") && tells_of_cancelling(&sure_outline(entry.value)))
            && !self.has_cause(record);
        let is_protocol_error = entries.iter().any(|entry| entry.key == "jsonrpc");
        if is_verdict || is_declined || is_protocol_error || says(&["success", "ok"], true) {
            return None;
        }
        // The record of a job that failed is the answer of a tool that looks the job up.
        let has_failed_state = entries.iter().any(|entry| {
            matches!(entry.key, "status" | "state") && matches!(entry.value.as_str(), Some("failed" | "failure"))
        });
        if has_failed_state && entries.len() > 2 && self.is_reader() && !self.has_cause(record) {
            return None;
        }
        let is_only_message =
            !judges && entries.len() == 2 && entries.iter().any(|entry| MESSAGE_KEYS.contains(&entry.key));
        // "Is it available?" has two good answers.
        let is_own_answer = judges && ASKS_WHETHER.has_any(&self.words) && !self.has_cause(record);
        entries.iter().filter(|entry| entry.is_certain).find_map(|entry| {
            let value = entry.value;
            let flag = entry.value.as_bool();
            let span = match entry.key {
                "success" | "ok" if flag == Some(false) => value.span,
                "isError" | "is_error" | "error" if flag == Some(true) => value.span,
                "status" if matches!(value.as_str(), Some("error")) && !is_own_answer => value.span,
                // With more to say, it may be the state of a job.
                "status" if matches!(value.as_str(), Some("failed" | "failure")) && is_only_message => value.span,
                // A long record, such as a bug report, has it as one more field.
                "error_message" if entries.len() > MAX_FAILURE_KEYS && !self.has_cause(value) => return None,
                "error" | "error_message" if value.as_str() != Some("") => {
                    let is_told =
                        is_text(value) || value.object().is_some() || self.has_cause(value) || entries.len() == 1;
                    let place = if entries.len() <= 2 { entry.key_value.span } else { value.span };
                    (is_told && !value.alternatives().any(Value::is_nullish)).then_some(place)?
                }
                _ => return None,
            };
            Some((entry.key, span))
        })
    }

    /// Whether a value is a caught error or its message, and no more.
    fn is_cause(&self, mut value: Value<'a>) -> bool {
        loop {
            value = match value.untyped().term() {
                Some(Term::Caught | Term::ErrorOf(_)) => return true,
                _ if is_traceback(value) => return true,
                Some(
                    Term::Member(error, "message" | "stack")
                    | Term::Binary(BinaryOp::Or | BinaryOp::Coalesce, error, _),
                ) => *error,
                Some(Term::Call(call)) => {
                    let inner = if call.name() == Some("repr") { call.args.at(0) } else { kept_text(call) };
                    match inner {
                        Some(inner) => inner,
                        None => return false,
                    }
                }
                _ => return false,
            };
        }
    }
}

fn is_status(value: Value<'_>) -> bool {
    let member = value.call().map_or(value, |call| call.callee);
    matches!(member.untyped().term(), Some(Term::Member(_, "status" | "status_code" | "statusCode" | "statusText")))
}

/// Whether a test of an HTTP response holds when the request succeeded; `None` for any other test.
fn is_success(test: Value<'_>) -> Option<bool> {
    match *test.call().map_or(test, |call| call.callee).untyped().term()? {
        Term::Unary(UnaryOp::Not, inner) => is_success(inner).map(|holds| !holds),
        Term::Member(_, "ok" | "is_success") => Some(true),
        Term::Binary(op, status, code) if is_status(status) => match (op, code.as_int()?) {
            (BinaryOp::Equal, 200 | 201) => Some(true),
            (BinaryOp::NotEqual, 200 | 201) | (BinaryOp::GreaterOrEqual, 400) => Some(false),
            _ => None,
        },
        _ => None,
    }
}
