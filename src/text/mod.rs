//! Reading names and prose, and wording messages.

mod choices;
pub(crate) mod docstring;
mod language;
mod numbers;
mod substance;
mod verbs;
mod vocabulary;
mod wording;
mod words;

pub(crate) use choices::stated_choices;
pub(crate) use language::is_english;
pub(crate) use numbers::{Bounds, numbers_in, stated_bounds, stated_default};
pub(crate) use substance::{Substance, is_grammar};
pub(crate) use verbs::*;
pub(crate) use vocabulary::Vocabulary;
pub(crate) use wording::*;
pub(crate) use words::*;

/// Stands for a part of a text that is not known.
pub(crate) const HOLE: char = '…';
