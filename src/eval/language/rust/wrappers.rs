//! Methods of the wrappers that values are kept without: options, results, promises and locks.

use crate::eval::builtins::Builtin;
use crate::eval::{Alternative, CallTerm, Evaluator, Flow, Item, Kind, Term, Value};
use crate::syntax::ir::BinaryOp;

/// Rust methods that give the same value under another type.
const CONVERSIONS: [&str; 34] = [
    "into",
    "clone",
    "cloned",
    "copied",
    "to_owned",
    "to_string",
    "into_owned",
    "as_ref",
    "as_mut",
    "as_str",
    "as_deref",
    "as_slice",
    "borrow",
    "borrow_mut",
    "deref",
    "as_object",
    "as_object_mut",
    "as_array",
    "as_array_mut",
    "as_u64",
    "as_i64",
    "as_f64",
    "as_bool",
    "to_value",
    "lock",
    "into_inner",
    "boxed",
    "try_into",
    "transpose",
    "as_path",
    "to_path_buf",
    "inspect_err",
    "context",
    "with_context",
];

const OPTION_METHODS: [&str; 21] = [
    "unwrap",
    "expect",
    "unwrap_or",
    "unwrap_or_else",
    "unwrap_or_default",
    "ok",
    "ok_or",
    "ok_or_else",
    "map_err",
    "or",
    "or_else",
    "is_some",
    "is_none",
    "is_ok",
    "is_err",
    "and_then",
    "map",
    "map_or",
    "map_or_else",
    "is_some_and",
    "take",
];

pub(super) fn is_wrapper_method(name: &str) -> bool {
    OPTION_METHODS.contains(&name) || CONVERSIONS.contains(&name)
}

impl<'a> Evaluator<'a> {
    pub(super) fn wrapper_method(&mut self, receiver: Value<'a>, name: &str, call: &CallTerm<'a>) -> Builtin<'a> {
        let first = call.args.at(0);
        let span = call.span;
        match name {
            "iter" | "into_iter" | "iter_mut" if receiver.plain().term().is_some() => {
                let item = self.some_item(receiver);
                Some(Ok(self.iterator([item], span)))
            }
            "collect" if receiver.plain().term().is_some() => {
                let target = call.type_args.first()?.origin()?;
                if target.last() != "Vec" {
                    return None;
                }
                let item = Item { value: self.derived(&[receiver], span), when: Some(self.context) };
                Some(Ok(self.iterator([item], span)))
            }
            "default" => Some(Ok(self.derived_default(receiver.plain().class()?, call))),
            "to_string" if receiver.as_str().is_none() => Some(Ok(self.concatenate(&[receiver], span))),
            "into" if self.class_of(receiver).is_some() && !self.in_handler => Some(Ok(receiver)),
            _ if CONVERSIONS.contains(&name) => Some(Ok(receiver)),
            "read" | "write" if first.is_none() && receiver.term().is_none() => Some(Ok(receiver)),
            "get_or_init" => Some(self.call_back(first?, &[], call).inspect(|made| self.keep_finished(*made))),
            "then" | "then_some" if first?.function().is_some() || name == "then_some" => {
                let mut arm = |this: &mut Self, holds: bool| match first {
                    Some(callback) if holds && name == "then" => this.call_back(callback, &[], call),
                    Some(value) if holds => Ok(value),
                    _ => Ok(Value::null(span)),
                };
                Some(match self.truth(receiver) {
                    Some(holds) => arm(self, holds),
                    None => self.fork(span, receiver, &mut arm),
                })
            }
            "take" if first.is_some() => None,
            // It empties an option, which may be shared.
            "take" if self.in_handler && receiver.term().is_some() => {
                self.opaque(call);
                Some(Ok(receiver))
            }
            _ if OPTION_METHODS.contains(&name) => self.option_method(receiver, name, call),
            _ => None,
        }
    }

    fn option_method(&mut self, receiver: Value<'a>, name: &str, call: &CallTerm<'a>) -> Builtin<'a> {
        let single = [Alternative { value: receiver, when: self.context }];
        let alternatives = if let Kind::Either(alternatives) = receiver.kind { alternatives } else { &single[..] };
        let mut results = Vec::new();
        for alternative in alternatives {
            match self.option_case(alternative.value, name, call)? {
                Ok(Value { kind: Kind::Undefined, .. }) if matches!(name, "unwrap" | "expect") => {}
                Ok(value) => results.push(Alternative { value, ..*alternative }),
                exit => return Some(exit),
            }
        }
        Some(Ok(self.either(&results, call.span)))
    }

    fn option_case(&mut self, value: Value<'a>, name: &str, call: &CallTerm<'a>) -> Builtin<'a> {
        let first = call.args.at(0);
        let span = call.span;
        let error = value.error();
        let is_unknown = value.is_unknown();
        // `Ok(())` is null too, but is no failure.
        let is_unit = matches!(name, "map_err" | "is_ok" | "is_err" | "ok") || value.span.range().len() == "()".len();
        let is_empty = (value.is_nullish() && !is_unit) || error.is_some();
        let error_or_unknown = error.unwrap_or_else(|| self.term(Term::ErrorOf(value), span));
        let fallback = |this: &mut Self| -> Flow<'a> {
            let given = first.unwrap_or(Value::unknown(span));
            if name.ends_with("_else") || name == "map_err" {
                this.call_back(given, &[error_or_unknown], call)
            } else {
                Ok(given)
            }
        };
        Some(match name {
            "is_some" | "is_ok" | "is_none" | "is_err" if is_unknown => return None,
            "is_some" | "is_ok" => Ok(Value::bool(!is_empty, span)),
            "is_none" | "is_err" => Ok(Value::bool(is_empty, span)),
            "unwrap" | "expect" => Ok(if is_empty { Value::undefined(span) } else { value }),
            "ok" if is_empty => Ok(Value::null(span)),
            "map" | "and_then" if is_empty => Ok(value),
            "is_some_and" if is_empty => Ok(Value::bool(false, span)),
            "map" | "and_then" => self.call_back(first?, &[value], call).inspect(|mapped| {
                self.optional_results.extend(is_unknown.then_some(mapped.span));
            }),
            "is_some_and" => self.call_back(first?, &[value], call),
            "map_or" | "map_or_else" if is_empty => fallback(self),
            "map_or" | "map_or_else" => {
                self.call_back(call.args.at(1)?, &[value], call).and_then(|mapped| match is_unknown {
                    true => fallback(self).map(|other| self.any_of(&[mapped, other], span)),
                    false => Ok(mapped),
                })
            }
            "ok_or" | "ok_or_else" | "map_err" if is_empty => {
                fallback(self).map(|error| self.error_variant(error, span))
            }
            "ok_or" | "ok_or_else" | "map_err" if is_unknown && self.in_handler => {
                self.fork(span, self.derived(&[value], span), &mut |this, holds| {
                    if holds { Ok(value) } else { fallback(this).map(|error| this.error_variant(error, span)) }
                })
            }
            "unwrap_or" | "unwrap_or_else" | "or" | "or_else" | "unwrap_or_default" if is_empty => fallback(self),
            "unwrap_or" | "unwrap_or_else" | "or" | "or_else" if is_unknown => {
                let mut other = Value::unknown(span);
                let tried = self.conditionally(span, self.derived(&[value], span), &mut |this| {
                    fallback(this).inspect(|value| other = *value)
                });
                tried.map(|_| self.fall_back(BinaryOp::Coalesce, value, other, span))
            }
            _ => Ok(value),
        })
    }
}
