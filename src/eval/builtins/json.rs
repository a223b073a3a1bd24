//! JSON that start-up code reads or writes.

use crate::base::Span;
use crate::eval::{CallTerm, Entry, Evaluator, Kind, Value};
use crate::syntax::ir::ListKind;

const MAX_DEPTH: usize = 12;

impl<'a> Evaluator<'a> {
    /// `JSON.stringify(data)`, or `JSON.stringify(data, null, 2)`.
    pub(super) fn stringify(&mut self, call: &CallTerm<'a>) -> Option<Value<'a>> {
        let data = self.plain_data(call.args.at(0)?, MAX_DEPTH)?;
        let text = match (call.args.at(1), call.args.at(2)) {
            (None, None) => data.to_string(),
            (Some(replacer), Some(indent)) if replacer.is_nullish() && indent.as_int() == Some(2) => {
                format!("{data:#}")
            }
            _ => return None,
        };
        Some(self.string(&text, call.span))
    }

    /// `json.dumps(data, indent=2)`, or `json.dumps(data)`, which is that on one line.
    pub(super) fn dumps(&mut self, call: &CallTerm<'a>) -> Option<Value<'a>> {
        let indented =
            Some(format!("{:#}", self.plain_data(call.args.at(0)?, MAX_DEPTH)?)).filter(|it| it.is_ascii())?;
        let text = match (call.args.0.len(), call.args.named("indent").and_then(Value::as_int)) {
            (1, _) => String::from_iter(indented.replace(",\n", ", \n").lines().map(str::trim_start)),
            (2, Some(2)) => indented,
            _ => return None,
        };
        Some(self.string(&text, call.span))
    }

    /// `None` unless every part is known, and the language would write it as serde does.
    fn plain_data(&mut self, value: Value<'a>, depth: usize) -> Option<serde_json::Value> {
        let depth = depth.checked_sub(1)?;
        self.spend(1).ok()?;
        Some(match value.kind {
            Kind::Null => serde_json::Value::Null,
            Kind::Bool(value) => value.into(),
            Kind::Int(number) => number.into(),
            Kind::Float(number) if number.fract() != 0.0 && number.abs() >= 1e-4 => number.into(),
            Kind::Str(text) => text.into(),
            Kind::List(list) if list.kind == ListKind::List => {
                list.exact()?.into_iter().map(|item| self.plain_data(item, depth)).collect::<Option<_>>()?
            }
            Kind::Object(object) if object.flavor == self.semantics.literal_flavor && !object.is_open() => {
                let mut entries = self.entries(object);
                entries.retain(|entry| !matches!(entry.value.kind, Kind::Undefined));
                let member = |entry: Entry<'a>| {
                    // Keys that are numbers are written first.
                    let keeps_its_place = entry.is_certain && entry.key.parse::<u32>().is_err();
                    Some((entry.key, self.plain_data(entry.value, depth).filter(|_| keeps_its_place)?))
                };
                entries.into_iter().map(member).collect::<Option<_>>()?
            }
            _ => return None,
        })
    }

    pub(in crate::eval) fn parse_json(&mut self, text: Value<'a>) -> Option<Value<'a>> {
        let parsed = serde_json::from_str(text.as_str()?).ok()?;
        Some(self.json_value(&parsed, text.span))
    }

    fn json_value(&mut self, json: &serde_json::Value, span: Span) -> Value<'a> {
        match json {
            serde_json::Value::Null => Value::null(span),
            serde_json::Value::Bool(value) => Value::bool(*value, span),
            serde_json::Value::Number(number) => {
                Value::new(number.as_i64().map_or(Kind::Float(number.as_f64().unwrap_or_default()), Kind::Int), span)
            }
            serde_json::Value::String(text) => self.string(text, span),
            serde_json::Value::Array(items) => {
                let items: Vec<_> = items.iter().map(|item| self.json_value(item, span)).collect();
                self.list_of(items, span)
            }
            serde_json::Value::Object(members) => {
                let object = self.literal_object(span);
                for (key, member) in members {
                    let value = self.json_value(member, span);
                    self.put(object, Entry::new(self.alloc_str(key), span, value));
                }
                Value::new(Kind::Object(object), span)
            }
        }
    }
}
