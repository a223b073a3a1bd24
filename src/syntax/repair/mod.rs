//! Mends a copy of a text that does not parse, so that one half-typed line costs only itself.
//!
//! tree-sitter's own recovery can swallow the rest of a file, and differs between a fresh and an
//! incremental parse. Where the first error lies does not differ, and neither does a clean parse.
//! So patches near that error are tried in a fixed order until the text parses. No patch moves a byte.

mod brackets;
mod patch;

use std::borrow::Cow;
use std::ops::Range;

use tree_sitter::{InputEdit, Tree};

use super::ParseError;
use super::edit::Edit;
use super::grammar::Grammar;

/// How many separate errors are mended in one file, before it is left to tree-sitter's recovery.
const MAX_REPAIRS: usize = 8;

/// A text and its tree.
pub(super) struct Repaired<'a> {
    pub text: Cow<'a, str>,
    pub tree: Tree,
    pub patched: Vec<Range<usize>>,
}

/// Parses `text`. `known` is any text with its tree, which only saves time.
pub(super) fn parse<'a>(
    grammar: Grammar,
    text: Cow<'a, str>,
    known: Option<(&str, &Tree)>,
) -> Result<Repaired<'a>, ParseError> {
    let as_written = |text, tree| Ok(Repaired { text, tree, patched: Vec::new() });
    if let Some((known_text, tree)) = known {
        let guide = Guide::new(grammar, known_text, tree);
        if let Some(tree) = guide.parse(&text) {
            return as_written(text, tree);
        }
        if let Some(repaired) = guide.repair(&text) {
            return Ok(repaired);
        }
    }
    let tree = grammar.parse(&text, None)?;
    if known.is_none()
        && tree.root_node().has_error()
        && let Some(repaired) = Guide::new(grammar, &text, &tree).repair(&text)
    {
        return Ok(repaired);
    }
    as_written(text, tree)
}

/// A parsed text that makes similar texts cheap to parse.
struct Guide<'a> {
    grammar: Grammar,
    text: &'a str,
    tree: Tree,
}

impl<'a> Guide<'a> {
    /// Marks what recovery made as edited, or tree-sitter would reuse it, errors and all.
    fn new(grammar: Grammar, text: &'a str, original: &Tree) -> Self {
        let mut tree = original.clone();
        let mut pending = Vec::from_iter(Some(original.root_node()).filter(|root| root.has_error()));
        while let Some(node) = pending.pop() {
            let known = pending.len();
            if !node.is_error() {
                pending.extend(node.children(&mut node.walk()).filter(|child| child.has_error()));
            }
            if pending.len() == known {
                let tree_sitter::Range { start_byte, end_byte, start_point, end_point } = node.range();
                tree.edit(&InputEdit {
                    start_byte,
                    old_end_byte: end_byte,
                    new_end_byte: end_byte,
                    start_position: start_point,
                    old_end_position: end_point,
                    new_end_position: end_point,
                });
            }
        }
        Self { grammar, text, tree }
    }

    fn tree_for(&self, text: &str) -> Tree {
        Edit::between(self.text, text).apply(&self.tree, self.text, text)
    }

    fn parse(&self, text: &str) -> Option<Tree> {
        self.grammar.parse_valid(text, Some(&self.tree_for(text)))
    }

    fn first_error(&self, text: &str) -> Option<usize> {
        self.grammar.first_error(text, &self.tree_for(text))
    }

    fn repair(&self, text: &str) -> Option<Repaired<'static>> {
        let mut error = self.first_error(text)?;
        let (mut text, mut patched) = (text.to_owned(), Vec::new());
        for _ in 0..MAX_REPAIRS {
            let patches = patch::candidates(&text, error, self.grammar.language());
            for patch in &patches {
                let mended = patch.apply(&text);
                if let Some(tree) = self.parse(&mended) {
                    patched.push(patch.blamed.clone());
                    return Some(Repaired { text: mended.into(), tree, patched });
                }
            }
            // There is more than one error: take the first patch that gets clear of this one's lines.
            let clear = error + text.get(error..)?.split_inclusive('\n').take(2).map(str::len).sum::<usize>();
            let mut reaches = patches.iter().filter_map(|patch| Some((self.first_error(&patch.apply(&text))?, patch)));
            let (reach, patch) = reaches
                .clone()
                .find(|(reach, _)| *reach >= clear)
                .or_else(|| reaches.find(|(reach, _)| *reach > error))?;
            (error, text) = (reach, patch.apply(&text));
            patched.push(patch.blamed.clone());
        }
        None
    }
}
