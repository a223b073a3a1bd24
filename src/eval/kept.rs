//! What one call of a handler makes and later calls find, such as an instance that is made on first use.
//!
//! Each handler is read from the state that start-up left, so it sees only the first call. Once the code that stores
//! such a thing has ended, it is therefore read as if start-up had made it.

use super::heap::{KeptIn, birth_of};
use super::{Class, Closure, Context, Evaluator, Flavor, Frame, Term, Value, last_name};
use crate::syntax::ir::{Arg, ArgKind};

const REMEMBERS_ITS_RESULT: [&str; 3] = ["cache", "lru_cache", "cached_property"];

pub(super) fn kept_in<'a>(value: Value<'a>) -> Option<&'a KeptIn<'a>> {
    value.object().map(|object| &object.kept_in).or(value.list().map(|list| &list.kept_in))
}

impl<'a> Evaluator<'a> {
    /// Notes a value that a handler stores where later calls find it. A collection counts if it starts empty, since
    /// one that is stored full is a remembered answer.
    pub(super) fn keep_for_later_calls(&self, stored: Value<'a>) {
        let is_on_first_use = || self.context.frames().any(|frame| matches!(frame, Frame::Branch { .. }));
        for value in stored.alternatives() {
            let is_instance = value.object().is_some_and(|object| object.flavor == Flavor::Instance);
            if is_instance || (self.starts_empty(value) && is_on_first_use()) {
                self.keep(value, self.context);
            }
        }
    }

    fn starts_empty(&self, value: Value<'a>) -> bool {
        let is_empty = |value: Value<'a>| kept_in(value).is_some() && self.is_empty(value) == Some(true);
        is_empty(value) || value.object().is_some_and(|record| record.table.values().any(is_empty))
    }

    /// Notes the result of a function that runs only once.
    pub(super) fn keep_if_remembered(&self, function: &Closure<'a>, result: Value<'a>) {
        let takes_nothing = function.def.params.len() == usize::from(function.receiver.is_some());
        let is_of_this_call = |owner: Value<'a>| owner.object().is_some_and(|it| !it.outlives_call());
        if takes_nothing
            && function.has_decorator(&REMEMBERS_ITS_RESULT)
            && !function.receiver.is_some_and(is_of_this_call)
        {
            self.keep_finished(result);
        }
    }

    /// What a function finds in a static variable of its own.
    pub(super) fn left_by_earlier_calls(&mut self, name: &'a str, first: Value<'a>) -> Value<'a> {
        if self.in_handler && self.may_have_changed(name, first, None) {
            return self.term(Term::Shared(name), first.span);
        }
        self.keep_finished(first);
        first
    }

    /// A class that has a say in making its instances mostly hands out one.
    pub(super) fn may_be_a_singleton(&mut self, class: &'a Class<'a>) -> bool {
        let is_own_metaclass = |base: &Arg| {
            matches!(&base.kind, ArgKind::Named(key) if key.name == "metaclass") && last_name(&base.value) != "ABCMeta"
        };
        self.class_has(class, "__new__") || class.lineage().flat_map(|it| &it.def.bases).any(is_own_metaclass)
    }

    /// As [`Self::keep`], for something whose making is over.
    pub(super) fn keep_finished(&self, value: Value<'a>) {
        if self.in_handler {
            self.keep(value, Context::root(&self.arena.values));
        }
    }

    /// Marks a value, and the objects and lists that it holds.
    pub(super) fn keep(&self, value: Value<'a>, place: &'a Context<'a>) {
        let mut pending = Vec::from_iter(value.alternatives());
        while let Some(held) = pending.pop() {
            let is_new = birth_of(held).is_some_and(|birth| !self.outlives_run(birth));
            let is_own = held.object().is_none_or(|object| object.library.is_none() || object.class.is_some());
            if let Some(mark) = kept_in(held).filter(|mark| is_new && is_own && mark.get().is_none()) {
                mark.set(Some(place));
                pending.extend(held.object().into_iter().flat_map(|object| object.table.values()));
            }
        }
    }

    /// Whether earlier calls may have made and changed it.
    pub(super) fn is_kept(&self, value: Value<'a>) -> bool {
        let mut around = std::iter::successors(Some(self.context), |inner| inner.parent);
        kept_in(value).and_then(KeptIn::get).is_some_and(|place| !around.any(|open| std::ptr::eq(open, place)))
    }
}
