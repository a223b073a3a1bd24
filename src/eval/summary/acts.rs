//! The events of a summary: which of them it keeps, and how a caller takes them over.
//!
//! One line of a helper may do different things for its callers, as `db.execute(text)` does. So an act is a place,
//! the words that it is given, and whether it serves only logs, caches or set-up.

use std::hash::{Hash, Hasher};
use std::mem::{Discriminant, discriminant};

use bumpalo::Bump;
use indexmap::IndexMap;
use rustc_hash::{FxBuildHasher, FxHashMap, FxHasher};

use super::{Summary, is_prose};
use crate::base::Span;
use crate::eval::{CallTerm, Closure, Context, Evaluator, Event, EventKind, Frame, Kind, Term, Value};

/// How far into lists, options and texts the words of an act are looked for.
const WORD_DEPTH: usize = 3;
/// A program and its subcommand stand among the first items of a list.
const LEADING_ITEMS: usize = 4;

/// What tells one act from another.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Act<'a> {
    place: Span,
    kind: Discriminant<EventKind<'a>>,
    words: u64,
    is_in_set_up: bool,
}

/// Each with its first event.
pub(super) type Acts<'a> = IndexMap<Act<'a>, Event<'a>, FxBuildHasher>;

impl<'a> Evaluator<'a> {
    /// Gives the current summary an event that its callers need to know of, unless it has that act already.
    pub(in crate::eval) fn keep_if_act(&mut self, event: Event<'a>) {
        if !self.summaries.is_probing()
            && let Some(act) = self.act_of(event)
            && let Some(acts) = self.summaries.acts()
        {
            acts.entry(act).or_insert(event);
        }
    }

    fn act_of(&mut self, event: Event<'a>) -> Option<Act<'a>> {
        let mut words = FxHasher::default();
        match event.kind {
            EventKind::Call(call) if self.host.may_act(call) => {
                call.name().hash(&mut words);
                call.args.values().for_each(|value| hash_words(value, WORD_DEPTH, &mut words));
            }
            EventKind::Throw(_) | EventKind::Write(_) | EventKind::Skipped { is_summarised: false, .. } => {}
            _ => return None,
        }
        let is_in_set_up = self.is_in_set_up(event.context);
        Some(Act { place: event.span, kind: discriminant(&event.kind), words: words.finish(), is_in_set_up })
    }

    fn is_in_set_up(&mut self, context: &'a Context<'a>) -> bool {
        context.frames().any(|frame| {
            let Frame::Call { closure, .. } = frame else { return false };
            let known = self.summaries.set_up.entry(closure.def.span);
            *known.or_insert_with(|| self.host.is_set_up(closure))
        })
    }

    /// Adds those of a summary's acts that the current function has not taken over already.
    pub(super) fn take_over_events(&mut self, summary: &'a Summary<'a>, closure: &'a Closure<'a>, call: &CallTerm<'a>) {
        if summary.acts.is_empty() {
            return;
        }
        // What a wrapper does is not the tool's work, so the handler's own call counts apart from it.
        let caller = self.calls.last().map(|active| active.def.span);
        let is_in_set_up = self.is_in_set_up(self.context);
        let own = self.context_inside(Frame::Call { closure, args: call.args, span: call.span });
        let (arena, mut moved) = (&self.arena.values, FxHashMap::default());
        for (act, event) in summary.acts {
            let act = Act { is_in_set_up: is_in_set_up || act.is_in_set_up, ..*act };
            let mut as_called = || Event { context: moved_under(arena, own, event.context, &mut moved), ..*event };
            if let Some(acts) = self.summaries.acts() {
                acts.entry(act).or_insert_with(as_called);
            } else if self.summaries.taken_over.insert((act, caller)) {
                self.events.push(as_called());
            }
        }
    }
}

/// A context of a summary as it stands in the call `own`.
fn moved_under<'a>(
    arena: &'a Bump,
    own: &'a Context<'a>,
    context: &'a Context<'a>,
    moved: &mut FxHashMap<*const Context<'a>, &'a Context<'a>>,
) -> &'a Context<'a> {
    let Some(parent) = context.parent.filter(|parent| parent.parent.is_some()) else { return own };
    if let Some(known) = moved.get(&std::ptr::from_ref(context)) {
        return known;
    }
    let copy = arena.alloc(Context { frame: context.frame, parent: Some(moved_under(arena, own, parent, moved)) });
    moved.insert(context, copy);
    copy
}

/// Adds the word that each known text begins with: a statement's verb, a request's method, a subcommand, a file's mode.
fn hash_words(value: Value<'_>, depth: usize, words: &mut FxHasher) {
    let Some(depth) = depth.checked_sub(1) else { return };
    match value.plain().untyped().kind {
        Kind::Str(text) if !is_prose(text) => {
            let first = text.split_whitespace().next();
            first.filter(|word| word.chars().all(|it| it.is_alphabetic() || "-+".contains(it))).hash(words);
        }
        Kind::List(list) if !list.is_shared() => {
            list.items.get().borrow().iter().take(LEADING_ITEMS).for_each(|item| hash_words(item.value, depth, words));
        }
        Kind::Object(options) => {
            let named = ["method", "text", "query", "flag"].into_iter().filter_map(|key| options.table.value(key));
            named.for_each(|option| hash_words(option, depth, words));
        }
        Kind::Term(Term::Text([first, ..])) => hash_words(*first, depth, words),
        // A library's constant, such as `Method::POST`.
        Kind::Term(Term::External(constant)) => constant.path.hash(words),
        _ => {}
    }
}
