//! Functions that make or inspect collections.

use crate::eval::{Alternative, Argument, CallTerm, Evaluator, Flavor, Item, Kind, Mutation, Term, Value};
use crate::syntax::ir::{BinaryOp, ListKind};

const MAX_COPY_DEPTH: usize = 24;

impl<'a> Evaluator<'a> {
    pub(super) fn collection_function(&mut self, path: &str, call: &CallTerm<'a>) -> Option<Value<'a>> {
        let first = call.args.at(0);
        let span = call.span;
        // Rust reaches one type by several paths.
        let tail = path.rmatch_indices('.').nth(1).map_or(path, |(at, _)| &path[at + 1..]);
        let is_known = first.is_none_or(|first| first.term().is_none());
        Some(match tail {
            "list" | "tuple" | "iter" | "Array.from" | "Vec.from" | "Vec.from_iter"
                if call.args.0.len() <= 1 && is_known =>
            {
                self.sequence_from(ListKind::List, first, call)
            }
            "set" | "frozenset" | "Set" | "HashSet.from" if is_known => self.sequence_from(ListKind::Set, first, call),
            "Vec.new" | "Vec.with_capacity" | "VecDeque.new" | "HashSet.new" | "BTreeSet.new" => self.list_of([], span),
            "collections.deque" | "VecDeque.from" => self.sequence_from(ListKind::List, first, call),
            "Array.from" if call.args.0.len() == 2 && first?.object().is_none_or(|it| it.flavor == Flavor::Map) => {
                self.transform(first?, "map", call.args.at(1)?, call).ok()?
            }
            "dict.fromkeys" => {
                let value = call.args.at(1).unwrap_or(Value::null(span));
                let keys = self.iterate(first?);
                let pairs = Vec::from_iter(keys.iter().map(|key| Item { value: self.pair(key.value, value), ..*key }));
                self.object_from(Flavor::Map, Some(self.iterator(pairs, span)), span)
            }
            "collections.defaultdict" => {
                let map = self.filled_on_demand(first, span);
                call.args.at(1).into_iter().for_each(|initial| self.spread_into(map, initial));
                Value::new(Kind::Object(map), span)
            }
            // A copy of a fetched record is no better known than the record.
            "dict" if call.args.0.len() == 1 && first.is_some_and(is_fetched_element) => return None,
            "dict" | "collections.OrderedDict" | "types.MappingProxyType" => {
                let dictionary = self.object_from(Flavor::Map, first.or(call.args.more_names()), span).object()?;
                call.args.0.iter().filter_map(Argument::entry).for_each(|entry| self.put(dictionary, entry));
                self.announce(dictionary)
            }
            "Map" | "HashMap.from" | "BTreeMap.from" | "Map.from_iter" | "HashMap.from_iter" => {
                self.object_from(Flavor::Map, first, span)
            }
            "HashMap.new"
            | "HashMap.with_capacity"
            | "HashMap.default"
            | "BTreeMap.new"
            | "IndexMap.new"
            | "Map.new"
            | "DashMap.new"
            | "JsonObject.new"
            | "JsonObject.default" => self.object_from(Flavor::Map, None, span),
            "Object.fromEntries" => self.object_from(Flavor::Record, first, span),
            "Object.create" if first?.is_nullish() => self.object_from(Flavor::Record, None, span),
            "Object.keys" | "Object.values" | "Object.entries" if is_known => {
                let object = first?.object().or_else(|| self.object_from(Flavor::Record, first, span).object())?;
                self.map_view(object, &tail["Object.".len()..], span)
            }
            "Object.assign" => {
                self.note_write(first?, "", Mutation::Set, call.args.at(1), span);
                let target = first?.object().or(first?.function().map(|closure| closure.attributes))?;
                call.args.values().skip(1).for_each(|source| self.spread_into(target, source));
                first?
            }
            "Object.hasOwn" => self.binary(BinaryOp::In, call.args.at(1)?, first?, span),
            "Array.isArray" if !first?.is_unknown() => Value::bool(first?.list().is_some(), span),
            "Boolean" | "bool" => Value::bool(self.truth(first?)?, span),
            "len" => self.length(first?, span)?,
            "range" if !self.in_handler => match (first?.as_int()?, call.args.at(1), call.args.at(2)) {
                (end, None, _) => self.range(0, end, span)?,
                (start, Some(end), None) => self.range(start, end.as_int()?, span)?,
                _ => return None,
            },
            "sorted" | "reversed" if is_known => self.reorder(first?, tail, call),
            "enumerate" => {
                let start = call.args.get(1, "start").map_or(Some(0), |start| start.as_int()?.try_into().ok())?;
                self.enumerate(first?, start, span)
            }
            "zip" if call.args.positional().count() == 2 => {
                let (left, right) = (self.exact_items(first?)?, self.exact_items(call.args.at(1)?)?);
                self.list_of(left.into_iter().zip(right).map(|(left, right)| self.pair(left, right)), span)
            }
            "itertools.product" if call.args.0.len() == 2 => {
                let (left, right) = (self.exact_items(first?)?, self.exact_items(call.args.at(1)?)?);
                self.spend(left.len() * right.len()).ok()?;
                let pairs = left.iter().flat_map(|left| right.iter().map(|right| self.pair(*left, *right)));
                self.list_of(pairs, span)
            }
            "itertools.chain" | "chain.from_iterable" => {
                let parts =
                    if tail == "itertools.chain" { call.args.values().collect() } else { self.exact_items(first?)? };
                let items: Vec<_> = parts.into_iter().flat_map(|part| self.iterate(part)).collect();
                self.iterator(items, span)
            }
            "next" => {
                let items = first?.list()?.items();
                let certain = items.iter().position(|item| item.when.is_none());
                let possible = items.iter().take(certain.map_or(items.len(), |at| at + 1)).copied();
                let default = call.args.at(1).filter(|_| certain.is_none()).map(Item::certain);
                let alternative =
                    |item: Item<'a>| Alternative { value: item.value, when: item.when.unwrap_or(self.context) };
                self.either(&Vec::from_iter(possible.chain(default).map(alternative)), span)
            }
            "any" | "all" => {
                let truths: Vec<_> =
                    first?.list()?.exact()?.into_iter().map(|item| self.truth(item)).collect::<Option<_>>()?;
                Value::bool(truths.contains(&(tail == "any")) == (tail == "any"), span)
            }
            "copy.copy" | "dataclasses.replace" => self.updated_copy(first?.object()?, None, call),
            "dataclasses.asdict" => self.dump(first?.object()?, span),
            "copy.deepcopy" | "structuredClone" => self.deep_copy(first?),
            "types.SimpleNamespace" => {
                let namespace = self.new_object(Flavor::Record, None, span);
                call.args.0.iter().filter_map(Argument::entry).for_each(|entry| self.put(namespace, entry));
                self.announce(namespace)
            }
            _ => return None,
        })
    }

    /// What a loop over `collection` meets, if that is exactly known.
    fn exact_items(&mut self, collection: Value<'a>) -> Option<Vec<Value<'a>>> {
        self.iterate(collection).into_iter().map(|item| item.when.is_none().then_some(item.value)).collect()
    }

    fn sequence_from(&mut self, kind: ListKind, source: Option<Value<'a>>, call: &CallTerm<'a>) -> Value<'a> {
        let items = source.map(|source| self.iterate(source)).unwrap_or_default();
        self.new_list(kind, items, call.span)
    }

    pub(crate) fn deep_copy(&mut self, value: Value<'a>) -> Value<'a> {
        self.copy_to_depth(value, MAX_COPY_DEPTH, &|deep| Value::unknown(deep.span))
    }

    /// Copies a value and what is directly in it, and shares the rest.
    pub(in crate::eval) fn copy_outer_levels(&mut self, value: Value<'a>) -> Value<'a> {
        self.copy_to_depth(value, 2, &|shared| shared)
    }

    fn copy_to_depth(&mut self, value: Value<'a>, depth: usize, below: &dyn Fn(Value<'a>) -> Value<'a>) -> Value<'a> {
        if depth == 0 || self.spend(1).is_err() {
            return below(value);
        }
        let depth = depth - 1;
        match value.kind {
            Kind::List(list) => {
                let items: Vec<_> = list
                    .items()
                    .into_iter()
                    .map(|item| Item { value: self.copy_to_depth(item.value, depth, below), ..item })
                    .collect();
                self.new_list(list.kind, items, value.span)
            }
            Kind::Object(object) if object.class.is_none() && !(self.in_handler && object.is_shared() && depth < 2) => {
                let copy = self.copy_object(object);
                for entry in self.entries(object).into_iter().filter(|entry| entry.is_certain) {
                    let value = self.copy_to_depth(entry.value, depth, below);
                    self.put(copy, crate::eval::Entry { value, ..entry });
                }
                Value::new(Kind::Object(copy), value.span)
            }
            _ => value,
        }
    }
}

fn is_fetched_element(value: Value<'_>) -> bool {
    matches!(value.term(), Some(Term::Element(all)) if all.call().is_some())
}
