//! Tables of words and names.

use std::sync::OnceLock;

use rustc_hash::FxHashSet;

use super::split_words;

/// Entries separated by white space, indexed on first use.
pub(crate) struct Vocabulary {
    entries: &'static str,
    index: OnceLock<FxHashSet<&'static str>>,
}

impl Vocabulary {
    pub(crate) const fn new(entries: &'static str) -> Self {
        Self { entries, index: OnceLock::new() }
    }

    pub(crate) fn has(&self, entry: &str) -> bool {
        self.index.get_or_init(|| self.entries.split_whitespace().collect()).contains(entry)
    }

    pub(crate) fn has_any(&self, words: &[impl AsRef<str>]) -> bool {
        words.iter().any(|word| self.has(word.as_ref()))
    }

    /// Whether one of the words of an identifier is an entry.
    pub(crate) fn is_in_name(&self, name: &str) -> bool {
        split_words(name).any(|word| self.has(&word))
    }
}
