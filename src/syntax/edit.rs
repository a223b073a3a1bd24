//! The difference between two versions of a text, as one replaced range.

use std::ops::Range;

use tree_sitter::{InputEdit, Point, Tree};

#[derive(Clone, Copy, Debug)]
pub(super) struct Edit {
    pub start: usize,
    pub old_end: usize,
    pub new_end: usize,
}

impl Edit {
    pub fn between(old: &str, new: &str) -> Self {
        let start = new.floor_char_boundary(old.bytes().zip(new.bytes()).take_while(|(a, b)| a == b).count());
        let suffix = old[start..].bytes().rev().zip(new[start..].bytes().rev()).take_while(|(a, b)| a == b).count();
        let new_end = new.ceil_char_boundary(new.len() - suffix);
        Self { start, old_end: old.len() - (new.len() - new_end), new_end }
    }

    /// Where a range of the new text stood in the old, unless the edit touches it.
    pub fn before(self, range: Range<usize>) -> Option<Range<usize>> {
        if range.end < self.start {
            Some(range)
        } else if range.start > self.new_end {
            Some(range.start - self.new_end + self.old_end..range.end - self.new_end + self.old_end)
        } else {
            None
        }
    }

    /// A copy of the tree of `old`, ready to guide the parse of `new`.
    pub fn apply(self, tree: &Tree, old: &str, new: &str) -> Tree {
        let mut tree = tree.clone();
        tree.edit(&InputEdit {
            start_byte: self.start,
            old_end_byte: self.old_end,
            new_end_byte: self.new_end,
            start_position: point(old, self.start),
            old_end_position: point(old, self.old_end),
            new_end_position: point(new, self.new_end),
        });
        tree
    }
}

fn point(text: &str, offset: usize) -> Point {
    let before = &text.as_bytes()[..offset];
    let line_start = memchr::memrchr(b'\n', before).map_or(0, |at| at + 1);
    Point { row: memchr::memchr_iter(b'\n', before).count(), column: offset - line_start }
}
