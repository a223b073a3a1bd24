//! Finds code that no call reaches, because the schema or a caller has already refused such an argument.

use rustc_hash::FxHashMap;

use super::claims::argument_of;
use super::run::{Run, conditions};
use crate::eval::{Context, Term, Value};
use crate::syntax::ir::{BinaryOp, UnaryOp};

const MAX_DEPTH: usize = 6;

pub(super) fn is_unreachable<'a>(run: &Run<'_, 'a>, context: &'a Context<'a>) -> bool {
    let mut tests = Vec::new();
    for (condition, holds) in conditions(context).filter(|(condition, _)| condition.may_hold_input) {
        add_simple_tests(condition, holds, MAX_DEPTH, &mut tests);
    }
    let (held, failed): (Vec<_>, Vec<_>) = tests.iter().partition(|(_, holds)| *holds);
    is_ruled_out(&held, &failed) || needs_unlisted_value(run, &tests) || needs_other_type(run, &failed)
}

/// Whether the way here needs one test of the arguments both to hold and to fail. An argument may have been changed
/// in between, so this serves only to keep silent.
fn is_ruled_out<'a>(held: &[(Value<'a>, bool)], failed: &[(Value<'a>, bool)]) -> bool {
    held.iter().any(|(one, _)| failed.iter().any(|(other, _)| is_same_test(*one, *other, MAX_DEPTH)))
}

/// Whether the way here needs an argument to be none of the values that the SDK lets through.
fn needs_unlisted_value<'a>(run: &Run<'_, 'a>, tests: &[(Value<'a>, bool)]) -> bool {
    let mut left = FxHashMap::<&str, Vec<&str>>::default();
    for (test, holds) in tests {
        let (subject, values) = match test.untyped().term() {
            Some(Term::Binary(BinaryOp::Equal, subject, value)) => (subject, Some(vec![*value])),
            Some(Term::Binary(BinaryOp::In, subject, list)) if let Some(list) = list.list() => (subject, list.exact()),
            _ => continue,
        };
        let texts = values.and_then(|values| values.into_iter().map(Value::as_str).collect::<Option<Vec<_>>>());
        if let Some((argument, texts)) = argument_of(*subject).filter(|it| it.is_as_given).zip(texts)
            && let Some(parameter) = run.parameter(argument.path).filter(|it| it.is_always_set)
            && let Some(choices) = &parameter.enforced_choices
        {
            let choices = left.entry(argument.path).or_insert_with(|| choices.clone());
            choices.retain(|choice| texts.contains(choice) == *holds);
        }
    }
    left.values().any(Vec::is_empty)
}

/// Whether the way here needs a text that the SDK has checked to be something else.
fn needs_other_type<'a>(run: &Run<'_, 'a>, failed: &[(Value<'a>, bool)]) -> bool {
    let is_checked_text = |subject: Value<'a>| {
        let (whole, is_item) = match subject.untyped().term() {
            Some(Term::Element(list)) => (*list, true),
            _ => (subject, false),
        };
        let parameter = whole.input().and_then(|path| run.parameter(path)).filter(|it| !it.is_converted);
        parameter
            .is_some_and(|it| if is_item { it.is_list_of_texts } else { it.is_always_set && it.types == ["string"] })
    };
    let is_about_text = |(test, _): &(Value<'a>, bool)| match test.untyped().term() {
        Some(Term::Call(call)) if call.name() == Some("isinstance") => {
            call.args.at(1).and_then(Value::external).is_some_and(|class| class.path == "str")
                && call.args.at(0).is_some_and(is_checked_text)
        }
        Some(Term::Binary(BinaryOp::Equal, kind, name)) => {
            name.as_str() == Some("string")
                && matches!(kind.term(), Some(Term::Unary(UnaryOp::TypeOf, subject)) if is_checked_text(*subject))
        }
        _ => false,
    };
    run.tool.validates_input && failed.iter().any(is_about_text)
}

fn add_simple_tests<'a>(condition: Value<'a>, holds: bool, depth: usize, tests: &mut Vec<(Value<'a>, bool)>) {
    let Some(depth) = depth.checked_sub(1) else { return };
    match condition.untyped().term() {
        Some(Term::Unary(UnaryOp::Not, inner)) => add_simple_tests(*inner, !holds, depth, tests),
        Some(Term::Binary(op @ (BinaryOp::And | BinaryOp::Or), left, right)) if holds == (*op == BinaryOp::And) => {
            add_simple_tests(*left, holds, depth, tests);
            add_simple_tests(*right, holds, depth, tests);
        }
        _ => tests.push((condition, holds)),
    }
}

fn is_same_test<'a>(one: Value<'a>, other: Value<'a>, depth: usize) -> bool {
    let Some(depth) = depth.checked_sub(1) else { return false };
    match (one.untyped().term(), other.untyped().term()) {
        (Some(Term::Input(one)), Some(Term::Input(other))) => one == other,
        (Some(Term::Binary(op, a, b)), Some(Term::Binary(other_op, c, d))) => {
            op == other_op && is_same_test(*a, *c, depth) && is_same_test(*b, *d, depth)
        }
        (None, None) => one.is(other),
        _ => false,
    }
}
