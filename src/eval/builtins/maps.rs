//! Dictionaries, maps and the methods that any record has.

use super::Builtin;
use crate::base::Span;
use crate::eval::{
    Argument, Arguments, CallTerm, Entry, Evaluator, Flavor, Kind, ModelMethod, Mutation, Object, Scope, Value,
};
use crate::syntax::ir::BinaryOp;

impl<'a> Evaluator<'a> {
    pub(super) fn object_method(
        &mut self,
        receiver: Value<'a>,
        object: &'a Object<'a>,
        name: &str,
        call: &CallTerm<'a>,
    ) -> Builtin<'a> {
        let first = call.args.at(0);
        let second = call.args.at(1);
        let span = call.span;
        let model_method = self.host.model_method(name);
        let copies = matches!(name, "copy" | "_replace") || model_method == Some(ModelMethod::Copy);
        let dumps = name == "_asdict" || model_method == Some(ModelMethod::Dump);
        if matches!(name, "get_mut" | "iter_mut" | "values_mut") && !self.in_handler {
            let wanted = first.and_then(Value::as_str);
            let entries = self.entries(object).into_iter().filter(|entry| wanted.is_none_or(|key| key == entry.key));
            self.lent_entries.extend(entries.map(|entry| (object, entry)));
        }
        let value = match name {
            _ if object.flavor == Flavor::Handle => None,
            _ if copies => Some(self.updated_copy(object, call.args.named("update"), call)),
            "clone" | "to_owned" if object.flavor != Flavor::Instance => Some(self.updated_copy(object, None, call)),
            _ if dumps && object.flavor != Flavor::Map => Some(self.dump(object, span)),
            "hasOwnProperty" => Some(self.binary(BinaryOp::In, first?, receiver, span)),
            _ if object.flavor != Flavor::Map => None,
            "get" | "get_mut" => Some(self.lookup(receiver, first?, second, span)),
            "get_key_value" => {
                Some(self.lookup(receiver, first?, None, span)).map(|value| self.pair(first.unwrap_or(value), value))
            }
            "has" | "contains_key" => Some(self.binary(BinaryOp::In, first?, receiver, span)),
            "keys" | "values" | "items" | "entries" | "iter" | "into_iter" | "iter_mut" | "values_mut"
            | "into_values" | "into_keys" => Some(self.map_view(object, name, span)),
            // What is done with the entry is not followed.
            "entry" => {
                self.mark_open(object, Some(self.derived(&[first?], span)));
                None
            }
            "len" => self.length(receiver, span),
            "is_empty" => self.is_empty(receiver).map(|empty| Value::bool(empty, span)),
            "forEach" => {
                let pairs = self.map_view(object, "entries", span);
                let callback = first?;
                return Some(self.for_each(pairs, span, &mut |this, pair| {
                    let swapped = [1, 0].map(|position| this.index(pair, &[Value::int(position, span)], span));
                    this.call_back(callback, &swapped, call)
                }));
            }
            _ => self.change_map(receiver, object, name, call),
        };
        value.map(Ok)
    }

    /// Looking into a `defaultdict` adds the key.
    pub(in crate::eval) fn fill_if_missing(
        &mut self,
        map: Value<'a>,
        keys: &[Value<'a>],
        scope: &'a Scope<'a>,
        span: Span,
    ) {
        if let (Some(Object { filler: Some(filler), table, rest, .. }), &[key]) = (map.object(), keys)
            && !self.outlives_run(table.birth)
            && self.key_text(key).is_none_or(|key| table.find(key).is_none() && rest.get().is_none())
        {
            let value = self.call(**filler, Arguments::default(), scope, span);
            self.store(map, key, value, span);
        }
    }

    /// Rust's `*place = value`, where `place` holds `old` and may have been borrowed from a map.
    pub(in crate::eval) fn write_through(&mut self, old: Value<'a>, value: Value<'a>) {
        let is_source = |(_, entry): &&(_, Entry<'a>)| entry.value.span == old.span && entry.value.is(old);
        if let Some(&(map, entry)) = self.lent_entries.iter().rev().find(is_source) {
            self.put(map, Entry { value, is_certain: true, ..entry });
            self.lent_entries.push((map, Entry { value, ..entry }));
        }
    }

    fn change_map(
        &mut self,
        receiver: Value<'a>,
        object: &'a Object<'a>,
        name: &str,
        call: &CallTerm<'a>,
    ) -> Option<Value<'a>> {
        let first = call.args.at(0);
        let second = call.args.at(1);
        let span = call.span;
        let (mutation, result) = match name {
            "set" | "insert" => {
                self.store(receiver, first?, second?, call.args.0[1].written);
                (Mutation::Set, if name == "set" { receiver } else { Value::unknown(span) })
            }
            "setdefault" => {
                let value = self.lookup(receiver, first?, second, span);
                self.store(receiver, first?, value, span);
                (Mutation::Add, value)
            }
            "update" | "extend" | "append" => {
                let more = self.object_from(Flavor::Map, first, span);
                self.spread_into(object, more);
                call.args.0.iter().filter_map(Argument::entry).for_each(|entry| self.put(object, entry));
                (Mutation::Set, Value::null(span))
            }
            "pop" | "remove" | "delete" | "shift_remove" | "swap_remove" => {
                let removed = self.lookup(receiver, first?, second, span);
                self.discard(receiver, first?);
                (Mutation::Remove, if name == "delete" { Value::unknown(span) } else { removed })
            }
            "retain" | "popitem" => {
                self.discard(receiver, Value::unknown(span));
                (Mutation::Remove, Value::unknown(span))
            }
            "clear" => {
                self.entries(object).iter().for_each(|entry| self.remove(object, entry.key));
                (Mutation::Clear, Value::null(span))
            }
            _ => return None,
        };
        self.note_write(receiver, call.subject(), mutation, second, span);
        Some(result)
    }

    fn lookup(&mut self, map: Value<'a>, key: Value<'a>, default: Option<Value<'a>>, span: Span) -> Value<'a> {
        let known_events = self.events.len();
        let found = self.index(map, &[key], span);
        // `ALIASES.get(name, name)` tests nothing: any other name is as good.
        if self.in_handler && default.is_some_and(|default| default.is(key)) {
            self.events.truncate(known_events);
        }
        let is_key_known = self.key_text(key).is_some();
        match (found.kind, default.filter(|default| !default.is_nullish())) {
            (Kind::Missing(_), Some(default)) => default,
            (Kind::Either(_) | Kind::Term(_), Some(default)) if self.contains(map, key) != Some(true) => {
                self.fall_back(BinaryOp::Coalesce, found, default, span)
            }
            (Kind::Either(_) | Kind::Function(_), None) if !is_key_known && self.contains(map, key).is_none() => {
                self.any_of(&[found, Value::null(span)], span)
            }
            _ => found,
        }
    }

    pub(super) fn map_view(&mut self, object: &'a Object<'a>, name: &str, span: Span) -> Value<'a> {
        let items = self.view(object, |this, entry| match name {
            "keys" | "into_keys" => entry.key_value,
            "values" | "values_mut" | "into_values" => entry.value,
            _ => this.pair(entry.key_value, entry.value),
        });
        self.iterator(items, span)
    }

    /// An object with the entries of a mapping, or of a list of pairs.
    pub(in crate::eval) fn object_from(&mut self, flavor: Flavor, source: Option<Value<'a>>, span: Span) -> Value<'a> {
        let object = self.new_object(flavor, None, span);
        match source {
            Some(pairs) if pairs.list().is_some() => {
                for item in self.iterate(pairs) {
                    let [key_value, value] =
                        [0, 1].map(|position| self.index(item.value, &[Value::int(position, span)], span));
                    match self.key_text(key_value) {
                        Some(key) => self.put(
                            object,
                            Entry { key_value, is_certain: item.when.is_none(), ..Entry::new(key, span, value) },
                        ),
                        None => self.mark_open(object, Some(item.value)),
                    }
                }
            }
            Some(mapping) => self.spread_into(object, mapping),
            None => {}
        }
        Value::new(Kind::Object(object), span)
    }

    pub(super) fn updated_copy(
        &mut self,
        object: &'a Object<'a>,
        update: Option<Value<'a>>,
        call: &CallTerm<'a>,
    ) -> Value<'a> {
        let copy = self.copy_object(object);
        let named =
            call.args.0.iter().filter_map(Argument::entry).filter(|entry| !matches!(entry.key, "update" | "deep"));
        named.for_each(|entry| self.put(copy, entry));
        update.into_iter().chain(call.args.more_names()).for_each(|more| self.spread_into(copy, more));
        Value::new(Kind::Object(copy), object.span)
    }

    /// A model's fields as a dictionary.
    pub(super) fn dump(&mut self, object: &'a Object<'a>, span: Span) -> Value<'a> {
        self.object_from(self.semantics.literal_flavor, Some(Value::new(Kind::Object(object), span)), object.span)
    }
}
