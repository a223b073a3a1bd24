//! Members, items, slices and iteration.

use super::table::Content;
use super::{Alternative, Entry, Evaluator, EventKind, External, Flavor, GapKind, Item, Kind, Object, Term, Value};
use crate::base::Span;

/// The attribute that marks a function as the getter of a property.
pub(super) const GETTER: &str = "<getter>";
/// The entry of a JavaScript `Proxy` that has the function which gives each of its members.
pub(super) const TRAP: &str = "<trap>";
/// What tools are told by among a module's exports. No plain value or function has these of itself.
const TOOL_MEMBERS: [&str; 5] = ["inputSchema", "schema", "description", "handler", "execute"];

impl<'a> Evaluator<'a> {
    pub(crate) fn member(&mut self, object: Value<'a>, name: &'a str, span: Span) -> Value<'a> {
        if let Kind::Either(alternatives) = object.kind {
            return self.map_usable(alternatives, span, |this, value| this.member(value, name, span));
        }
        if let Some(value) =
            self.defined_member(object, name, span).or_else(|| self.host.clone().member(self, object, name))
        {
            return value;
        }
        match object.untyped().kind {
            Kind::Term(Term::Input(path)) => self.input_member(path, name, span),
            Kind::Term(Term::External(external)) => self
                .default_setting(*external, name, span)
                .unwrap_or_else(|| self.external_member(*external, name, span)),
            Kind::Term(_) if let Some(part) = self.path_part(object, name, span) => part,
            Kind::Term(_) if self.is_arguments_key(name) => self.input("", span),
            Kind::Object(record) if self.knows_all_members(record) => self.absent_entry(record, name, span),
            Kind::List(list) if name.starts_with(|first: char| first.is_ascii_digit()) => {
                let item = name.parse().ok().and_then(|position: usize| list.exact()?.get(position).copied());
                item.unwrap_or(Value::unknown(span))
            }
            Kind::Class(class)
                if self.semantics.absent_member_is_undefined
                    && class.libraries.is_empty()
                    && !class.has_unknown_base =>
            {
                Value::undefined(span)
            }
            Kind::Int(_) | Kind::Float(_) | Kind::Bool(_) | Kind::Str(_) | Kind::Function(_)
                if self.semantics.absent_member_is_undefined && !self.in_handler && TOOL_MEMBERS.contains(&name) =>
            {
                Value::undefined(span)
            }
            _ if object.is_nullish() && !self.in_handler => object,
            _ => self.term(Term::Member(object, name), span),
        }
    }

    pub(crate) fn map_usable(
        &mut self,
        alternatives: &[Alternative<'a>],
        span: Span,
        mut work: impl FnMut(&mut Self, Value<'a>) -> Value<'a>,
    ) -> Value<'a> {
        self.steps += alternatives.len() as u64;
        let usable = self.usable(alternatives);
        let results: Vec<_> = usable
            .iter()
            .map(|alternative| Alternative { value: work(self, alternative.value), ..*alternative })
            .collect();
        self.either(&results, span)
    }

    fn knows_all_members(&self, object: &'a Object<'a>) -> bool {
        match object.flavor {
            Flavor::Record => true,
            Flavor::Instance => {
                let is_plain = object.library.is_none() && object.class.is_some_and(|class| !class.has_unknown_base);
                is_plain && self.semantics.absent_member_is_undefined && !(self.in_handler && object.is_shared())
            }
            Flavor::Map | Flavor::Handle => false,
        }
    }

    /// What an object gives for a key that it does not state.
    pub(super) fn absent_entry(&mut self, object: &'a Object<'a>, key: &'a str, span: Span) -> Value<'a> {
        let whole = Value::new(Kind::Object(object), object.span);
        match object.rest.get() {
            Some(rest) if rest.input().is_some() || rest.external().is_some_and(|it| it.path == "process.env") => {
                self.member(rest, key, span)
            }
            None if !(self.is_volatile(whole) && object.table.is_empty()) => {
                self.gap(object.span, key, GapKind::Property)
            }
            _ if self.is_arguments_key(key) => self.input("", span),
            _ => self.term(Term::Index(whole, self.alloc_slice(&[Value::str(key, span)])), span),
        }
    }

    pub(super) fn external_member(&mut self, external: External<'a>, name: &'a str, span: Span) -> Value<'a> {
        match name {
            "default" if self.semantics.has_default_export && !external.path.contains('.') => {
                self.term(Term::External(external), span)
            }
            _ => self.interned_external(external.package, external.path, name, span),
        }
    }

    /// A member that is surely there and whose value the project gives.
    pub(crate) fn defined_member(&mut self, object: Value<'a>, name: &'a str, span: Span) -> Option<Value<'a>> {
        let is_length = matches!(name, "length" | "size") && self.semantics.has_length_member;
        match object.kind {
            Kind::Object(map) if map.flavor == Flavor::Map => is_length.then(|| self.length(object, span)).flatten(),
            Kind::Object(proxy) if let Some(trap) = proxy.table.value(TRAP).and_then(Value::function) => {
                let args = self.positional(&[Value::str(name, span), object]);
                self.try_call(Value::new(Kind::Function(trap), span), args, trap.scope, span)
            }
            Kind::Object(record) => self.own_entry(record, name).or_else(|| self.inherited_member(object, name, span)),
            Kind::Class(class) => match self.class_member(class, name) {
                Some(member) => Some(self.bind_member(member, object, class, span)),
                None if name == "__name__" || (name == "name" && self.semantics.classes_have_name_member) => {
                    Some(Value::str(class.name(), class.def.name.span))
                }
                None if name == "__module__" => Some(self.global(class.scope.module, "__name__", span)),
                None if name == "prototype" => Some(object),
                None if name == "__doc__" => Some(doc_value(class.def.doc.as_ref(), span)),
                None => None,
            },
            Kind::Module(_) if name == "__dict__" => Some(self.object_from(Flavor::Map, Some(object), span)),
            Kind::Module(module) => self
                .module_member(module, name, span)
                .or_else(|| module.surely_lacks_export(name).then(|| Value::undefined(span))),
            Kind::Function(closure) => {
                self.entry(closure.attributes, name).map(|entry| entry.value).or_else(|| match name {
                    "__name__" | "name" => closure.def.name.as_ref().map(|name| Value::str(&name.name, name.span)),
                    "__doc__" => Some(doc_value(closure.def.doc.as_ref(), span)),
                    "__module__" => Some(self.global(closure.scope.module, "__name__", span)),
                    "__annotations__" if !self.in_handler => Some(self.annotations(closure, span)),
                    _ => None,
                })
            }
            Kind::Variant(variant) if self.semantics.variants_have_values => match name {
                "value" | "_value_" => variant.payload,
                "name" => Some(Value::str(variant.name, object.span)),
                _ => self.inherited_member(object, name, span),
            },
            // What a library makes of a function may keep that function's module.
            Kind::Term(_) if name == "__module__" && !wraps_function(object) => {
                object.origin().map(|library| Value::str(library.package, span))
            }
            Kind::Term(Term::Typed { ty, .. }) => self.typed_member(object, *ty, name, span),
            Kind::List(_) | Kind::Str(_) if is_length => self.length(object, span),
            Kind::Regex((pattern, _)) if matches!(name, "source" | "pattern") => Some(Value::str(pattern, object.span)),
            _ => None,
        }
    }

    fn own_entry(&mut self, object: &'a Object<'a>, name: &'a str) -> Option<Value<'a>> {
        let entry = self.entry(object, name)?;
        let mut value = self.entry_value(entry);
        if let Some(getter) = value.function().filter(|it| is_getter(it)) {
            let getter = self.with_receiver(getter, Value::new(Kind::Object(object), object.span));
            return Some(self.call(getter, super::Arguments::default(), value.function()?.scope, value.span));
        }
        let is_state = object.flavor == Flavor::Instance || value.is_nullish();
        let home = object.class.map(|class| class.scope.module);
        let outlives_call = || object.is_shared() || self.is_kept(Value::new(Kind::Object(object), object.span));
        if self.in_handler && is_state && outlives_call() && self.may_have_changed(name, value, home) {
            value = self.term(Term::Shared(name), value.span);
        }
        let declared = object.class.and_then(|class| class.field(name));
        Some(declared.map_or(value, |(field, owner)| self.with_declared_type(value, field.ty.as_ref(), owner.scope)))
    }

    fn inherited_member(&mut self, instance: Value<'a>, name: &'a str, span: Span) -> Option<Value<'a>> {
        let class = self.class_of(instance)?;
        if matches!(name, "__class__" | "constructor") {
            return Some(class.value());
        }
        if let Some(member) = self.class_member(class, name)
            && self.semantics.methods_are_members
        {
            return Some(self.bind_member(member, instance, class, span));
        }
        // A private name is the proxy's own state, even where its assignment was not seen.
        if self.in_handler
            && !name.starts_with('_')
            && class.field(name).is_none()
            && let Some(proxy) = self.class_member(class, "__getattr__").and_then(Value::function)
        {
            let args = self.positional(&[Value::str(name, span)]);
            return self.try_call(self.with_receiver(proxy, instance), args, proxy.scope, span);
        }
        if !self.in_handler && self.semantics.instances_initialise_fields {
            return None;
        }
        // A declared field that start-up never set is set later.
        let (field, owner) = class.field(name)?;
        Some(self.with_declared_type(self.term(Term::Shared(name), span), field.ty.as_ref(), owner.scope))
    }

    pub(super) fn entry_value(&self, entry: Entry<'a>) -> Value<'a> {
        if entry.is_certain {
            entry.value
        } else {
            self.any_of(&[entry.value, Value::undefined(entry.written)], entry.written)
        }
    }

    pub(super) fn length(&mut self, collection: Value<'a>, span: Span) -> Option<Value<'a>> {
        let length = match collection.kind {
            Kind::Str(text) => text.chars().count(),
            _ if self.is_volatile(collection) => return None,
            Kind::List(list) if list.is_exact() => list.count(),
            Kind::Object(object) if object.flavor == Flavor::Map && !object.is_open() => {
                let entries = self.entries(object);
                entries.iter().all(|entry| entry.is_certain).then_some(entries.len())?
            }
            _ => return None,
        };
        Some(Value::int(length, span))
    }

    pub(crate) fn index(&mut self, object: Value<'a>, keys: &[Value<'a>], span: Span) -> Value<'a> {
        let found = match (object.untyped().kind, keys) {
            (Kind::Either(alternatives), _) => {
                Some(self.map_usable(alternatives, span, |this, value| this.index(value, keys, span)))
            }
            (Kind::Object(table), &[key]) => self.table_item(object, table, key, span),
            (Kind::List(list), &[key]) if !self.is_volatile(object) => key.as_int().and_then(|position| {
                let items = list.items.get().borrow();
                let position =
                    usize::try_from(if position < 0 { position + items.len() as i64 } else { position }).ok()?;
                match items.get(position) {
                    Some(item) => items[..=position].iter().all(|item| item.when.is_none()).then_some(item.value),
                    None => list.is_exact().then_some(Value::undefined(span)),
                }
            }),
            (Kind::Str(text), &[key]) => key
                .as_int()
                .and_then(|position| text.chars().nth(position.try_into().ok()?))
                .map(|character| self.string(&character.to_string(), span)),
            (Kind::Term(Term::Input(_)), &[key]) => key.as_str().map(|key| self.member(object.untyped(), key, span)),
            (Kind::Term(_), &[key]) if key.as_str().is_some_and(|key| self.is_arguments_key(key)) => {
                Some(self.input("", span))
            }
            (Kind::Class(class), &[key]) if class.is_python_enum() => {
                key.as_str().and_then(|name| self.class_member(class, name))
            }
            (Kind::Term(Term::External(external)), &[key]) if self.semantics.index_reads_members => {
                key.as_str().and_then(|name| self.default_setting(*external, name, span))
            }
            (Kind::Term(Term::External(_)), _) => None,
            (_, &[key]) if self.semantics.index_reads_members => {
                key.as_str().map(|name| self.member(object, name, span))
            }
            _ => None,
        };
        found.unwrap_or_else(|| self.term(Term::Index(object, self.alloc_slice(keys)), span))
    }

    fn table_item(&mut self, whole: Value<'a>, table: &'a Object<'a>, key: Value<'a>, span: Span) -> Option<Value<'a>> {
        let Some(text) = self.key_text(key).or_else(|| self.assumed_key(table, key)) else {
            self.undecided(crate::syntax::ir::BinaryOp::In, key, whole, span);
            // An unknown key picks one of a table of functions.
            let values: Vec<_> = self.entries(table).iter().map(|entry| entry.value).collect();
            let is_maker = |value: &Value<'a>| {
                value.class().is_some() || value.external().is_some_and(|it| !it.package.is_empty())
            };
            let is_callable = |value: &Value<'a>| value.function().is_some() || (self.in_handler && is_maker(value));
            let is_code = !values.is_empty() && !table.is_open() && values.iter().all(is_callable);
            return is_code.then(|| self.any_of(&values, span));
        };
        match table.flavor {
            Flavor::Map => Some(match self.entry(table, text) {
                Some(entry) => self.entry_value(entry),
                None => self.absent_entry(table, text, span),
            }),
            _ if self.semantics.instances_overload_index && !table.has(text) => None,
            _ => Some(self.member(whole, text, span)),
        }
    }

    pub(super) fn slice(
        &mut self,
        object: Value<'a>,
        start: Option<Value<'a>>,
        end: Option<Value<'a>>,
        span: Span,
    ) -> Value<'a> {
        let bounds = |length: usize| {
            let position = |bound: Option<Value<'a>>, default: usize| match bound.filter(|bound| !bound.is_nullish()) {
                Some(bound) => bound
                    .as_int()
                    .map(|at| if at < 0 { length as i64 + at } else { at }.clamp(0, length as i64) as usize),
                None => Some(default),
            };
            let start = position(start, 0)?;
            Some(start..position(end, length)?.max(start))
        };
        let known = match object.kind {
            Kind::Str(text) => bounds(text.chars().count())
                .map(|range| self.string(&text.chars().skip(range.start).take(range.len()).collect::<String>(), span)),
            Kind::List(list) if list.is_exact() && !self.is_volatile(object) => match bounds(list.count()) {
                Some(range) => Some(self.new_list(list.kind, list.items()[range].to_vec(), span)),
                // A page that starts anywhere may hold any of them.
                None if !self.in_handler && start.is_some_and(|start| start.as_int().is_none()) => {
                    let possible = list.items().into_iter().map(|item| Item { when: Some(self.context), ..item });
                    Some(self.new_list(list.kind, possible, span))
                }
                None => None,
            },
            _ => None,
        };
        known.unwrap_or_else(|| {
            let [start, end] = [start, end].map(|bound| bound.map(|bound| self.alloc(bound)));
            let term = self.term(Term::Slice { object, start, end }, span);
            self.record_in_handler(EventKind::Operation(term), span);
            term
        })
    }

    /// `object[key] = value`, or `object.key = value`.
    pub(super) fn store(&mut self, object: Value<'a>, key: Value<'a>, value: Value<'a>, written: Span) {
        let is_certain = !matches!(object.kind, Kind::Either(_));
        for object in object.alternatives() {
            let table = match object.kind {
                Kind::Class(class) => Some(&class.members),
                Kind::Module(module) => Some(&module.scope().table),
                _ => None,
            };
            match (object.object().or(object.function().map(|closure| closure.attributes)), self.key_text(key), table) {
                (Some(object), Some(text), _) => {
                    let home = self.entry(object, text).map_or(object.span, |entry| entry.home);
                    self.put(object, Entry { key: text, key_value: key, value, is_certain, home, written, note: None });
                }
                (Some(object), None, _) => {
                    if self.outlives_run(object.table.birth) {
                        self.keep_for_later_calls(value);
                    }
                    // Any flag of a table of flags may be meant.
                    if !self.in_handler && value.as_bool().is_some() {
                        let flags = self.entries(object).into_iter().filter(|entry| entry.value.as_bool().is_some());
                        flags.for_each(|entry| self.put(object, Entry { value, is_certain: false, ..entry }));
                    }
                    self.mark_open(object, Some(self.derived(&[key, value], written)));
                }
                (None, Some(name), Some(table)) => self.write(self.named_slot(table, name), Content::Set(value)),
                (None, _, None) if object.is_unknown() && !self.in_handler => {
                    self.host.stored_in_unknown(object, key, value)
                }
                _ => self.store_in_list(object, key, value),
            }
        }
    }

    fn store_in_list(&mut self, object: Value<'a>, key: Value<'a>, value: Value<'a>) {
        let Some(list) = object.list() else { return };
        let mut items = list.items();
        self.steps += items.len() as u64 / 8;
        let position = key.as_int().map(|position| if position < 0 { position + items.len() as i64 } else { position });
        match position.and_then(|position| items.get_mut(usize::try_from(position).ok()?)) {
            Some(item) => item.value = value,
            None if key.as_str() == Some("length") => items.truncate(value.as_int().unwrap_or(0).max(0) as usize),
            None => items.push(Item { value, when: Some(self.context) }),
        }
        self.replace_items(list, items);
    }

    /// `del object[key]`. With an unknown key, any entry may be gone.
    pub(super) fn discard(&mut self, object: Value<'a>, key: Value<'a>) {
        let Some(table) = object.object() else { return };
        match self.key_text(key) {
            Some(key) => self.remove(table, key),
            None => {
                for slot in table.table.slots() {
                    if let Content::Set(value) = slot.content.get() {
                        self.write(slot, Content::Maybe(value));
                    }
                }
            }
        }
    }

    /// What a loop over `value` meets.
    pub(crate) fn iterate(&mut self, value: Value<'a>) -> Vec<Item<'a>> {
        let mut items = match value.kind {
            Kind::List(list) => list.items(),
            Kind::Object(map) if map.flavor == Flavor::Map && self.semantics.maps_iterate_keys => {
                self.view(map, |_, entry| entry.key_value)
            }
            Kind::Object(map) if map.flavor == Flavor::Map => {
                self.view(map, |this, entry| this.pair(entry.key_value, entry.value))
            }
            Kind::Class(class) if class.is_python_enum() => {
                self.variants(class).into_iter().map(Item::certain).collect()
            }
            Kind::Str(text) if text.len() <= super::MAX_ITEMS => text
                .char_indices()
                .map(|(at, character)| Item::certain(Value::str(&text[at..at + character.len_utf8()], value.span)))
                .collect(),
            Kind::Either(alternatives) => self.iterate_alternatives(alternatives),
            _ if value.is_nullish() || value.error().is_some() => Vec::new(),
            _ => vec![self.some_item(value)],
        };
        if items.is_empty() && self.is_volatile(value) {
            items.push(self.some_item(value));
        }
        self.steps += items.len() as u64 / 4;
        self.thin_out(&mut items, |item| item.when.and(Some(item.value)));
        items
    }

    fn iterate_alternatives(&mut self, alternatives: &'a [Alternative<'a>]) -> Vec<Item<'a>> {
        let (mut items, mut seen) = (Vec::<Item<'a>>::new(), rustc_hash::FxHashMap::<Span, usize>::default());
        for alternative in alternatives {
            for item in self.iterate(alternative.value) {
                if seen.get(&item.value.span).is_none_or(|&earlier| !items[earlier].value.is(item.value)) {
                    seen.insert(item.value.span, items.len());
                    items.push(Item { when: item.when.or(Some(alternative.when)), ..item });
                }
            }
        }
        items
    }

    /// One item for each entry of `object`.
    pub(super) fn view(
        &mut self,
        object: &'a Object<'a>,
        pick: impl Fn(&Self, Entry<'a>) -> Value<'a>,
    ) -> Vec<Item<'a>> {
        let mut entries = self.entries(object);
        // Compilers mark a module's exports so, and make a getter for each that it hands on.
        entries.retain(|entry| entry.key != "__esModule");
        for entry in entries.iter_mut().filter(|entry| entry.value.function().is_some_and(is_getter)) {
            entry.value = self.own_entry(object, entry.key).unwrap_or(entry.value);
        }
        let item =
            |entry: &Entry<'a>| Item { value: pick(self, *entry), when: (!entry.is_certain).then_some(self.context) };
        let mut items: Vec<_> = entries.iter().map(item).collect();
        let whole = Value::new(Kind::Object(object), object.span);
        if object.is_open() || (items.is_empty() && self.is_volatile(whole)) {
            items.push(self.some_item(object.rest.get().unwrap_or(whole)));
        }
        items
    }
}

fn is_getter(function: &super::Closure<'_>) -> bool {
    function.def.kind == crate::syntax::ir::FunctionKind::Getter || function.attributes.has(GETTER)
}

fn wraps_function(value: Value<'_>) -> bool {
    value.call().is_some_and(|call| call.args.values().any(|given| given.function().is_some()))
}

fn doc_value(doc: Option<&crate::syntax::ir::Doc>, span: Span) -> Value<'_> {
    doc.map_or(Value::null(span), |doc| Value::str(&doc.text, doc.span))
}
