//! The syntax trees of a valid Python file, made one top-level definition at a time. Most fixes look at few.

use std::ops::Range;
use std::sync::OnceLock;

use tree_sitter::Tree;

use super::grammar::Grammar;

/// A function, a class, or the statements between them, each with the comments above it.
#[derive(Debug)]
pub struct Sections(Vec<(usize, OnceLock<Option<Tree>>)>);

impl Sections {
    /// `starts` are the sorted starts of lines, without that of the text.
    pub(super) fn new(starts: Vec<usize>) -> Self {
        Self([0].into_iter().chain(starts).map(|start| (start, OnceLock::new())).collect())
    }

    /// The tree of the section of `text` that holds `range`, with the file's offsets. `None` when no one
    /// section holds it, or the grammar rejects that one.
    pub fn tree(&self, text: &str, range: Range<usize>) -> Option<&Tree> {
        let index = self.0.partition_point(|(start, _)| *start <= range.start) - 1;
        let (start, tree) = &self.0[index];
        let end = self.0.get(index + 1).map_or(text.len(), |(next, _)| *next);
        (range.end <= end).then(|| tree.get_or_init(|| Grammar::Python.parse_part(text, *start..end)).as_ref())?
    }
}
