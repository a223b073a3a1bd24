//! The named slots behind objects, scopes and classes.
//!
//! Every call makes a table, and most hold a few names. So slots are a linked list, and only a
//! large table gets an index.

use std::cell::{Cell, RefCell};

use bumpalo::Bump;
use rustc_hash::FxBuildHasher;

use super::heap::{Birth, Label};
use super::module::Lazy;
use super::{Evaluator, Value};
use crate::syntax::ir;

/// Up to this size a linear search beats a hash.
const UNINDEXED_ENTRIES: u32 = 12;

#[derive(Clone, Copy, Default)]
pub(super) enum Content<'a> {
    #[default]
    Unset,
    Lazy(&'a Lazy<'a>),
    Set(Value<'a>),
    /// Set on some paths only.
    Maybe(Value<'a>),
}

#[derive(Default)]
pub(super) struct Slot<'a> {
    key: Cell<&'a str>,
    pub content: Cell<Content<'a>>,
    /// The parts of its table's birth, which pack more tightly.
    serial: Cell<u32>,
    level: Cell<u8>,
    pub is_shared: bool,
    /// Set for the entry of an object.
    pub label: Cell<Option<&'a Label<'a>>>,
    /// Whether it is a variable that code may assign again.
    pub is_variable: Cell<bool>,
    pub declared_type: Cell<Option<&'a ir::Expr>>,
    digest: Cell<u8>,
    earlier: Cell<Option<&'a Slot<'a>>>,
}

type Index<'a> = RefCell<hashbrown::HashMap<&'a str, &'a Slot<'a>, FxBuildHasher, &'a Bump>>;

pub(super) struct Table<'a> {
    newest: Cell<Option<&'a Slot<'a>>>,
    index: Cell<Option<&'a Index<'a>>>,
    /// A bit for the digest of each key. Most searches along a chain of scopes end here.
    digests: Cell<u64>,
    count: Cell<u32>,
    pub birth: Birth,
}

/// Below 64.
fn digest(key: &str) -> u8 {
    let first = key.bytes().next().unwrap_or(0);
    let last = key.bytes().next_back().unwrap_or(0);
    ((usize::from(first) * 5 + usize::from(last) * 3 + key.len() * 11) % 64) as u8
}

impl<'a> Table<'a> {
    fn newest_first(&self) -> impl Iterator<Item = &'a Slot<'a>> + use<'a> {
        std::iter::successors(self.newest.get(), |slot| slot.earlier.get())
    }

    /// The slot for `key`, even if it is unset.
    pub(super) fn slot(&self, key: &str) -> Option<&'a Slot<'a>> {
        let digest = digest(key);
        if self.digests.get() & (1 << digest) == 0 {
            return None;
        }
        match self.index.get() {
            Some(index) => index.borrow().get(key).copied(),
            None => self.newest_first().find(|slot| slot.digest.get() == digest && slot.key() == key),
        }
    }

    pub(super) fn find(&self, key: &str) -> Option<&'a Slot<'a>> {
        self.slot(key).filter(|slot| slot.is_set())
    }

    /// Those that are set, oldest first.
    pub(super) fn slots(&self) -> Vec<&'a Slot<'a>> {
        let mut slots: Vec<_> = self.newest_first().filter(|slot| slot.is_set()).collect();
        slots.reverse();
        slots
    }

    /// Those that have been worked out, newest first.
    pub(super) fn values(&self) -> impl Iterator<Item = Value<'a>> + use<'a> {
        self.newest_first().filter_map(Slot::value)
    }

    pub(super) fn value(&self, key: &str) -> Option<Value<'a>> {
        self.slot(key)?.value()
    }

    pub(super) fn is_large(&self) -> bool {
        self.count.get() > UNINDEXED_ENTRIES
    }

    pub(super) fn is_empty(&self) -> bool {
        !self.newest_first().any(Slot::is_set)
    }
}

impl<'a> Slot<'a> {
    pub(super) fn key(&self) -> &'a str {
        self.key.get()
    }

    pub(super) fn birth(&self) -> Birth {
        Birth { serial: self.serial.get(), level: self.level.get(), at_start_up: self.is_shared }
    }

    /// `None` also while it is still to be worked out.
    fn value(&self) -> Option<Value<'a>> {
        match self.content.get() {
            Content::Set(value) | Content::Maybe(value) => Some(value),
            Content::Unset | Content::Lazy(_) => None,
        }
    }

    fn is_set(&self) -> bool {
        !matches!(self.content.get(), Content::Unset)
    }
}

impl<'a> Evaluator<'a> {
    pub(super) fn table(&self) -> Table<'a> {
        let (newest, index, digests, count) = Default::default();
        Table { newest, index, digests, count, birth: self.birth() }
    }

    /// The slot for `key`, made unset if there is none.
    pub(super) fn named_slot(&self, table: &Table<'a>, key: &'a str) -> &'a Slot<'a> {
        table.slot(key).unwrap_or_else(|| self.add_slot(table, key))
    }

    fn add_slot(&self, table: &Table<'a>, key: &'a str) -> &'a Slot<'a> {
        let is_shared = table.birth.at_start_up;
        let spare = if is_shared { None } else { self.spare_slots.get() };
        let spare = spare.inspect(|slot| self.spare_slots.set(slot.earlier.get()));
        let slot = spare.unwrap_or_else(|| self.alloc(Slot { is_shared, ..Slot::default() }));
        slot.key.set(key);
        slot.serial.set(table.birth.serial);
        slot.level.set(table.birth.level);
        slot.digest.set(digest(key));
        slot.earlier.set(table.newest.replace(Some(slot)));
        table.digests.update(|digests| digests | 1 << slot.digest.get());
        table.count.update(|count| count + 1);
        if let Some(index) = table.index.get() {
            index.borrow_mut().insert(key, slot);
        } else if table.count.get() > UNINDEXED_ENTRIES {
            let room = 2 * UNINDEXED_ENTRIES as usize;
            let mut index = hashbrown::HashMap::with_capacity_and_hasher_in(room, FxBuildHasher, &self.arena.values);
            index.extend(table.newest_first().map(|slot| (slot.key(), slot)));
            table.index.set(Some(self.alloc(RefCell::new(index))));
        }
        slot
    }

    /// Empties the table of a handler's scope that has ended. Variables are most of the slots ever made, and using
    /// theirs again keeps the heap small.
    pub(super) fn recycle(&self, table: &Table<'a>) {
        let mut next = table.newest.take();
        while let Some(slot) = next {
            slot.content.take();
            slot.is_variable.take();
            slot.declared_type.take();
            next = slot.earlier.replace(self.spare_slots.replace(Some(slot)));
        }
        table.index.take();
        table.digests.take();
        table.count.take();
    }

    /// The slot's value, and whether it is surely set.
    pub(super) fn read(&mut self, slot: &'a Slot<'a>) -> Option<(Value<'a>, bool)> {
        let (value, is_certain) = match slot.content.get() {
            Content::Unset => None,
            Content::Set(value) => Some((value, true)),
            Content::Maybe(value) => Some((value, false)),
            Content::Lazy(lazy) => self.force(slot, lazy).map(|value| (value, true)),
        }?;
        if self.in_handler && slot.is_shared && value.is_sentence() {
            self.handler_sources.insert(value.span);
        }
        Some((value, is_certain))
    }
}
