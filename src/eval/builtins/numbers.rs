//! Functions that make or test numbers.

use crate::eval::{CallTerm, Evaluator, Kind, Value};

impl<'a> Evaluator<'a> {
    pub(super) fn number_function(&mut self, path: &str, call: &CallTerm<'a>) -> Option<Value<'a>> {
        let (first, span) = (call.args.at(0)?, call.span);
        let number = |kind| Value::new(kind, span);
        let is_decimal = call.args.at(1).is_none_or(|base| base.as_int() == Some(10));
        let whole = || Some(number(Kind::Int(first.as_str().filter(|_| is_decimal)?.trim().parse().ok()?)));
        let fraction =
            || Some(number(Kind::Float(first.as_str()?.trim().parse().ok().filter(|it: &f64| it.is_finite())?)));
        Some(match path.strip_prefix("Number.").unwrap_or(path) {
            "int" | "parseInt" if first.as_int().is_some() && is_decimal => first,
            "Number" | "float" | "parseFloat" if first.as_f64().is_some() => first,
            // A setting that is not set.
            "Number" | "parseInt" | "parseFloat" if matches!(first.kind, Kind::Undefined | Kind::Missing(_)) => {
                number(Kind::Float(f64::NAN))
            }
            "parseInt" | "parseFloat" if first.as_str() == Some("") => number(Kind::Float(f64::NAN)),
            "int" | "parseInt" => whole()?,
            "float" => fraction()?,
            "Number" | "parseFloat" => whole().or_else(fraction)?,
            "isNaN" => Value::bool(first.as_f64()?.is_nan(), span),
            "isFinite" => Value::bool(first.as_f64()?.is_finite(), span),
            "isInteger" => Value::bool(first.as_f64()?.fract() == 0.0, span),
            "min" | "max" | "Math.min" | "Math.max" if call.args.0.len() > 1 => {
                let known = |value: Value<'a>| Some((value.as_f64().filter(|it| !it.is_nan())?, value));
                let mut numbers: Vec<_> = call.args.values().map(known).collect::<Option<_>>()?;
                numbers.sort_by(|a, b| a.0.total_cmp(&b.0));
                if path.ends_with("min") { numbers.first()?.1 } else { numbers.last()?.1 }
            }
            _ => return None,
        })
    }
}
