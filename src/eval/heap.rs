//! Lists and objects.

use std::cell::{Cell, RefCell};

use bumpalo::Bump;
use bumpalo::collections::Vec as BumpVec;
use smallvec::SmallVec;

use super::kept::kept_in;
use super::table::{Content, Slot, Table};
use super::{Class, Context, Evaluator, EventKind, External, Kind, MAX_ITEMS, Mutation, Value, Write};
use crate::base::Span;
use crate::syntax::ir::ListKind;

/// How many unknown additions to one object are told apart. Each copies those before it.
const MAX_RESTS: usize = 8;

/// Where the handler that made something stored it for later calls, if it did.
pub(super) type KeptIn<'a> = Cell<Option<&'a Context<'a>>>;

pub(super) fn birth_of(value: Value<'_>) -> Option<Birth> {
    value.object().map(|object| object.table.birth).or(value.list().map(|list| list.birth))
}

/// When something was made, which tells whether a later change to it is conditional or shared.
#[derive(Clone, Copy)]
pub(super) struct Birth {
    pub serial: u32,
    /// How many summaries were being worked out.
    pub level: u8,
    pub at_start_up: bool,
}

/// What the entry of an object has, and a variable lacks. Copies of the object share it.
pub(super) struct Label<'a> {
    /// The key as a value, with the place where it is written.
    key_value: Value<'a>,
    place: Place,
}

/// Where an entry was written. It travels with the entry when that is copied.
#[derive(Clone, Copy, PartialEq)]
struct Place {
    home: Span,
    written: Span,
    note: Option<u32>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Flavor {
    /// A JavaScript object, or a library's plain record: entries are members.
    Record,
    /// A Python dictionary, a `Map`, a `HashMap` or a JSON object in Rust: entries are items.
    Map,
    /// An instance of one of the project's classes.
    Instance,
    /// A library's object: members that were never assigned are the library's.
    Handle,
}

pub(crate) struct Object<'a> {
    pub(super) table: Table<'a>,
    pub flavor: Flavor,
    pub class: Option<&'a Class<'a>>,
    /// The library type that it has or inherits from.
    pub library: Option<External<'a>>,
    /// An unknown value that was spread into it, or stored under an unknown key.
    pub rest: Cell<Option<Value<'a>>>,
    /// What a `defaultdict` calls for a key that it lacks.
    pub(super) filler: Option<&'a Value<'a>>,
    pub(super) kept_in: KeptIn<'a>,
    /// The literal or call that made it.
    pub span: Span,
}

/// An entry of an object, as it stands now.
#[derive(Clone, Copy)]
pub(crate) struct Entry<'a> {
    pub key: &'a str,
    pub key_value: Value<'a>,
    pub value: Value<'a>,
    /// False when it is there on some paths only.
    pub is_certain: bool,
    /// The literal or call that it was first written in.
    pub home: Span,
    /// The expression that was written for its value.
    pub written: Span,
    /// The host's own mark.
    pub note: Option<u32>,
}

impl<'a> Entry<'a> {
    pub(crate) fn new(key: &'a str, key_span: Span, value: Value<'a>) -> Self {
        let key_value = Value::str(key, key_span);
        Self { key, key_value, value, is_certain: true, home: key_span, written: value.span, note: None }
    }
}

impl<'a> Object<'a> {
    /// Those that have been worked out, oldest first.
    pub(crate) fn values(&self) -> SmallVec<[Value<'a>; 8]> {
        let mut values = SmallVec::from_iter(self.table.values());
        values.reverse();
        values
    }

    pub(crate) fn has(&self, key: &str) -> bool {
        self.table.find(key).is_some()
    }

    pub(crate) fn is_open(&self) -> bool {
        self.rest.get().is_some()
    }

    /// Whether it was made at start-up, and so outlives a tool call.
    pub(crate) fn is_shared(&self) -> bool {
        self.table.birth.at_start_up
    }

    /// Whether it was made at start-up, or is kept for later calls.
    pub(crate) fn outlives_call(&self) -> bool {
        self.is_shared() || self.kept_in.get().is_some()
    }

    /// Whether it may be the request, which is made before the call and holds the arguments.
    pub(crate) fn is_request(&self) -> bool {
        self.flavor == Flavor::Handle && self.library.is_none()
    }
}

pub(crate) struct List<'a> {
    pub(super) items: Cell<&'a RefCell<BumpVec<'a, Item<'a>>>>,
    pub kind: ListKind,
    /// A Rust iterator, whose `map` is not that of an `Option`.
    pub(super) is_iterator: bool,
    pub(super) birth: Birth,
    pub(super) kept_in: KeptIn<'a>,
}

#[derive(Clone, Copy)]
pub(crate) struct Item<'a> {
    pub value: Value<'a>,
    /// Set when the item is there on some paths only, or any number of times.
    pub when: Option<&'a Context<'a>>,
}

impl<'a> Item<'a> {
    pub(crate) fn certain(value: Value<'a>) -> Self {
        Self { value, when: None }
    }
}

impl<'a> List<'a> {
    pub(super) fn empty(bump: &'a Bump, birth: Birth) -> &'a Self {
        let items = Cell::new(&*bump.alloc(RefCell::new(BumpVec::new_in(bump))));
        bump.alloc(Self { items, kind: ListKind::List, is_iterator: false, birth, kept_in: Cell::new(None) })
    }

    pub(crate) fn items(&self) -> Vec<Item<'a>> {
        self.items.get().borrow().to_vec()
    }

    pub(crate) fn each_value(&self, visit: impl FnMut(Value<'a>)) {
        self.items.get().borrow().iter().map(|item| item.value).for_each(visit);
    }

    pub(super) fn any_value(&self, test: impl FnMut(Value<'a>) -> bool) -> bool {
        self.items.get().borrow().iter().map(|item| item.value).any(test)
    }

    pub(crate) fn is_exact(&self) -> bool {
        self.items.get().borrow().iter().all(|item| item.when.is_none())
    }

    /// The values, when exactly these are in it.
    pub(crate) fn exact(&self) -> Option<Vec<Value<'a>>> {
        self.items.get().borrow().iter().map(|item| item.when.is_none().then_some(item.value)).collect()
    }

    /// Whether it was made at start-up, and so outlives a tool call.
    pub(crate) fn is_shared(&self) -> bool {
        self.birth.at_start_up
    }

    /// As [`Object::outlives_call`].
    pub(crate) fn outlives_call(&self) -> bool {
        self.is_shared() || self.kept_in.get().is_some()
    }

    pub(super) fn count(&self) -> usize {
        self.items.get().borrow().len()
    }
}

impl<'a> Evaluator<'a> {
    pub(super) fn empty_object(&self, flavor: Flavor, span: Span) -> Object<'a> {
        let (rest, kept_in) = Default::default();
        Object { table: self.table(), flavor, class: None, library: None, rest, filler: None, kept_in, span }
    }

    pub(crate) fn new_object(&self, flavor: Flavor, library: Option<External<'a>>, span: Span) -> &'a Object<'a> {
        self.alloc(Object { library, ..self.empty_object(flavor, span) })
    }

    /// An object of the kind that a literal makes in this language.
    pub(crate) fn literal_object(&self, span: Span) -> &'a Object<'a> {
        self.new_object(self.semantics.literal_flavor, None, span)
    }

    /// Python's `defaultdict`.
    pub(super) fn filled_on_demand(&self, filler: Option<Value<'a>>, span: Span) -> &'a Object<'a> {
        self.alloc(Object { filler: filler.map(|it| self.alloc(it)), ..self.empty_object(Flavor::Map, span) })
    }

    /// A shallow copy.
    pub(crate) fn copy_object(&mut self, object: &'a Object<'a>) -> &'a Object<'a> {
        let (rest, kept_in) = (object.rest.clone(), Cell::new(None));
        let copy = self.alloc(Object { table: self.table(), rest, kept_in, ..*object });
        for entry in self.entries(object) {
            self.put_copy(copy, object, entry);
        }
        copy
    }

    pub(crate) fn entry(&mut self, object: &'a Object<'a>, key: &str) -> Option<Entry<'a>> {
        self.entry_of(object.table.find(key)?)
    }

    fn entry_of(&mut self, slot: &'a Slot<'a>) -> Option<Entry<'a>> {
        let (value, is_certain) = self.read(slot)?;
        let Label { key_value, place } = slot.label.get()?;
        let Place { home, written, note } = *place;
        Some(Entry { key: slot.key(), key_value: *key_value, value, is_certain, home, written, note })
    }

    pub(crate) fn entries(&mut self, object: &'a Object<'a>) -> Vec<Entry<'a>> {
        let slots = object.table.slots();
        self.steps += slots.len() as u64;
        slots.into_iter().filter_map(|slot| self.entry_of(slot)).collect()
    }

    /// Stores an entry. One that is not certain joins whatever is there.
    pub(crate) fn put(&mut self, object: &'a Object<'a>, entry: Entry<'a>) {
        let slot = self.named_slot(&object.table, entry.key);
        let content = match (entry.is_certain, slot.content.get()) {
            (true, _) => Content::Set(entry.value),
            (false, Content::Set(old)) => Content::Set(self.any_of(&[entry.value, old], entry.value.span)),
            (false, Content::Maybe(old)) => Content::Maybe(self.any_of(&[entry.value, old], entry.value.span)),
            (false, _) => Content::Maybe(entry.value),
        };
        let place = Place { home: entry.home, written: entry.written, note: entry.note };
        let old = slot.label.get();
        let place = Place { note: place.note.or(old.and_then(|old| old.place.note)), ..place };
        if old.is_none_or(|old| old.place != place) {
            let key_value = old.map_or(entry.key_value, |old| old.key_value);
            slot.label.set(Some(self.alloc(Label { key_value, place })));
        }
        self.write(slot, content);
        if !self.in_handler && entry.value.function().is_some() {
            self.host.stored_function(entry.key, entry.value);
        }
    }

    /// Stores an entry that was taken from `source`.
    fn put_copy(&mut self, target: &'a Object<'a>, source: &'a Object<'a>, entry: Entry<'a>) {
        let label = source.table.slot(entry.key).and_then(|slot| slot.label.get());
        self.named_slot(&target.table, entry.key).label.update(|own| own.or(label));
        self.put(target, entry);
    }

    pub(crate) fn set(&mut self, object: &'a Object<'a>, key: &'a str, value: Value<'a>) {
        self.put(object, Entry::new(key, value.span, value));
    }

    pub(super) fn remove(&mut self, object: &'a Object<'a>, key: &str) {
        if let Some(slot) = object.table.find(key) {
            self.write(slot, Content::Unset);
        }
    }

    /// Copies the entries of `source` into `target`, as a spread or an update does.
    pub(crate) fn spread_into(&mut self, target: &'a Object<'a>, source: Value<'a>) {
        let alternatives: Vec<_> = source.alternatives().collect();
        for alternative in &alternatives {
            match alternative.kind {
                Kind::Object(object) => {
                    for entry in self.entries(object) {
                        let is_everywhere =
                            alternatives.iter().all(|other| other.object().is_some_and(|object| object.has(entry.key)));
                        let is_first = alternative.is(alternatives[0]);
                        let is_certain = entry.is_certain && is_everywhere && is_first;
                        self.put_copy(target, object, Entry { is_certain, ..entry });
                    }
                    if let Some(rest) = object.rest.get().filter(|rest| self.may_override_defaults(*rest)) {
                        self.may_replace_entries(target, rest);
                    }
                    self.mark_open(target, object.rest.get());
                }
                Kind::Module(module) => {
                    for (name, value) in self.exports(module) {
                        self.set(target, name, value);
                    }
                }
                Kind::Term(_) => {
                    // In a summary it stands for what some caller passes, which may well replace a default.
                    let is_summarising = self.in_handler && self.summaries.level() > 0;
                    if self.is_in_doubt() || is_summarising || self.may_override_defaults(*alternative) {
                        self.may_replace_entries(target, *alternative);
                    }
                    self.mark_open(target, Some(*alternative));
                }
                _ => {}
            }
        }
    }

    fn may_replace_entries(&mut self, target: &'a Object<'a>, source: Value<'a>) {
        for entry in self.entries(target) {
            let value = self.derived(&[source], entry.value.span);
            self.put(target, Entry { value, is_certain: false, ..entry });
        }
    }

    /// Notes that the object may hold more, taken from `more`.
    pub(super) fn mark_open(&mut self, object: &'a Object<'a>, more: Option<Value<'a>>) {
        if let Some(more) = more
            && !self.outlives_run(object.table.birth)
        {
            let rest = match object.rest.get() {
                None => more,
                Some(rest) if rest.alternatives().count() < MAX_RESTS => self.any_of(&[rest, more], more.span),
                Some(rest) => self.derived(&[rest, more], more.span),
            };
            object.rest.set(Some(rest));
        }
    }

    pub(crate) fn list_of(&self, values: impl IntoIterator<Item = Value<'a>>, span: Span) -> Value<'a> {
        self.new_list(ListKind::List, values.into_iter().map(Item::certain), span)
    }

    pub(super) fn pair(&self, first: Value<'a>, second: Value<'a>) -> Value<'a> {
        self.new_list(ListKind::Tuple, [first, second].map(Item::certain), first.span)
    }

    pub(crate) fn new_list(&self, kind: ListKind, items: impl IntoIterator<Item = Item<'a>>, span: Span) -> Value<'a> {
        self.sequence(kind, false, items, span)
    }

    pub(super) fn iterator(&self, items: impl IntoIterator<Item = Item<'a>>, span: Span) -> Value<'a> {
        self.sequence(ListKind::List, true, items, span)
    }

    fn sequence(
        &self,
        kind: ListKind,
        is_iterator: bool,
        items: impl IntoIterator<Item = Item<'a>>,
        span: Span,
    ) -> Value<'a> {
        let mut stored = BumpVec::from_iter_in(items.into_iter().take(MAX_ITEMS + 1), &self.arena.values);
        if stored.len() > MAX_ITEMS {
            return self.oversized(span);
        }
        if kind == ListKind::Set {
            let mut seen = rustc_hash::FxHashSet::default();
            stored.retain(|item| item.when.is_some() || item.value.as_str().is_none_or(|text| seen.insert(text)));
        }
        let items = Cell::new(self.alloc(RefCell::new(stored)));
        Value::new(
            Kind::List(self.alloc(List { items, kind, is_iterator, birth: self.birth(), kept_in: Cell::new(None) })),
            span,
        )
    }

    /// An item that stands for any number of the items of `collection`.
    pub(super) fn some_item(&mut self, collection: Value<'a>) -> Item<'a> {
        Item { value: self.element_of(collection), when: Some(self.context) }
    }

    pub(super) fn push(&mut self, list: &'a List<'a>, item: Item<'a>) {
        if self.outlives_run(list.birth) {
            return;
        }
        let when = item.when.or(self.is_conditional(list.birth).then_some(self.context));
        let mut items = list.items.get().borrow_mut();
        match items.len() {
            ..MAX_ITEMS => items.push(Item { when, ..item }),
            MAX_ITEMS => items.push(Item { value: self.oversized(item.value.span), when: Some(self.context) }),
            _ => {}
        }
    }

    /// Replaces a list's items. Under an undecided branch, those that go stay as uncertain ones.
    pub(super) fn replace_items(&mut self, list: &'a List<'a>, mut items: Vec<Item<'a>>) {
        if self.outlives_run(list.birth) {
            return;
        }
        if self.is_conditional(list.birth) {
            let old = list.items();
            self.steps += (old.len() * items.len() / 16) as u64;
            let holds = |items: &[Item<'a>], item: &Item<'a>| items.iter().any(|other| other.value.is(item.value));
            let added: Vec<_> = items.iter().filter(|item| !holds(&old, item)).copied().collect();
            let uncertain = |item: &Item<'a>| Item { when: item.when.or(Some(self.context)), ..*item };
            let kept = old.iter().map(|item| if holds(&items, item) { *item } else { uncertain(item) });
            items = kept.chain(added.iter().map(uncertain)).collect();
        }
        list.items.set(self.alloc(RefCell::new(BumpVec::from_iter_in(items, &self.arena.values))));
    }

    /// Reports a handler's change to `target`, if that outlives the call.
    pub(super) fn note_write(
        &mut self,
        target: Value<'a>,
        name: &'a str,
        mutation: Mutation,
        value: Option<Value<'a>>,
        span: Span,
    ) {
        let outlives = match target.kind {
            Kind::List(list) => list.is_shared() || self.is_kept(target),
            Kind::Object(object) => object.is_shared() || self.is_kept(target),
            _ => true,
        };
        let birth = birth_of(target);
        let is_from_outside = |birth: Birth| self.calls.last().is_some_and(|call| birth.serial < call.serial);
        if !self.in_handler && birth.is_some_and(is_from_outside) {
            self.registries.insert(target.object().map_or(target.span, |object| object.span));
        }
        // What is put into it while it is being made stays too.
        if let Some((value, place)) = value.zip(kept_in(target).and_then(Cell::get)) {
            self.keep(value, place);
        }
        if outlives {
            self.record_in_handler(EventKind::Write(self.alloc(Write { target, name, mutation, value })), span);
        }
    }
}
