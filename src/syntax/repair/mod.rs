//! Mends a copy of a text that does not parse, so that one half-typed line costs only itself.
//!
//! tree-sitter's own recovery can swallow the rest of a file, and differs between a fresh and an
//! incremental parse. Where the first error lies does not differ, and neither does a clean parse.
//! So patches near that error are tried in a fixed order until the text parses. No patch moves a byte.

mod brackets;
mod patch;
mod spelling;

use std::borrow::Cow;
use std::ops::Range;

use tree_sitter::{InputEdit, Tree};

pub(super) use self::spelling::{Quote, Spelling};
use super::edit::Edit;
use super::grammar::{Grammar, Outcome};
use super::{MAX_DEPTH, ParseError};

/// How many separate errors are mended in one file, before it is left to tree-sitter's recovery.
const MAX_REPAIRS: usize = 8;
/// Each patch may parse the rest of the file again, and nobody types in one that is larger.
const MAX_MENDED_BYTES: usize = 1 << 20;
/// Past this many new bytes, and a tenth of the file, a fresh parse is quicker than a guided one.
const SMALL_EDIT: usize = 1_000;

/// A text and its tree.
pub(super) struct Repaired<'a> {
    pub text: Cow<'a, str>,
    pub tree: Tree,
    pub patched: Vec<Range<usize>>,
}

impl<'a> Repaired<'a> {
    fn whole(text: Cow<'a, str>, tree: Tree) -> Self {
        Self { text, tree, patched: Vec::new() }
    }
}

/// Parses `text`. A guide only saves time.
pub(super) fn parse<'a>(
    grammar: &'static Grammar,
    text: Cow<'a, str>,
    guide: Option<Guide>,
) -> Result<Repaired<'a>, ParseError> {
    let guide = guide.filter(|guide| guide.edit.inserted() <= SMALL_EDIT.max(text.len() / 10));
    if let Some(guide) = guide {
        if let Some(repaired) = guide.parse_or_repair(text.clone())? {
            return Ok(repaired);
        }
        let tree = grammar.parse(&text, None)?;
        return Ok(Repaired::whole(text, tree));
    }
    let tree = grammar.parse(&text, None)?;
    if tree.root_node().has_error() {
        refuse_deep(grammar, &text)?;
        if let Some(repaired) = Guide::new(grammar, &text, &tree, Edit::default()).parse_or_repair(text.clone())? {
            return Ok(repaired);
        }
    }
    Ok(Repaired::whole(text, tree))
}

/// An error's node is flat however many brackets it leaves open, and each patch would parse them all again.
fn refuse_deep(grammar: &Grammar, text: &str) -> Result<(), ParseError> {
    let depth = brackets::scan(text, text.len(), &grammar.spelling).depth;
    if depth > MAX_DEPTH { Err(ParseError::TooDeep) } else { Ok(()) }
}

/// A parsed text that makes similar texts cheap to parse.
pub(super) struct Guide<'a> {
    grammar: &'static Grammar,
    text: &'a str,
    tree: Tree,
    /// From that text to the one to parse, patches aside.
    edit: Edit,
}

impl<'a> Guide<'a> {
    /// Marks what recovery made as edited, or tree-sitter would reuse it, errors and all.
    pub(super) fn new(grammar: &'static Grammar, text: &'a str, original: &Tree, edit: Edit) -> Self {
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
        Self { grammar, text, tree, edit }
    }

    pub(super) fn parse(&self, text: &str) -> Option<Outcome> {
        self.grammar.parse_to_first_error(text, &self.edit.apply(&self.tree, self.text, text))
    }

    /// `None` when no repair is found.
    fn parse_or_repair<'t>(&self, text: Cow<'t, str>) -> Result<Option<Repaired<'t>>, ParseError> {
        let error = match self.parse(&text) {
            Some(Outcome::Valid(tree)) => return Ok(Some(Repaired::whole(text, tree))),
            Some(Outcome::StuckAt(error)) => error,
            None => return Ok(None),
        };
        refuse_deep(self.grammar, &text)?;
        if let Some(respelled) = (self.grammar.spelling.respell)(&text) {
            match self.parse(&respelled) {
                Some(Outcome::Valid(tree)) => return Ok(Some(Repaired::whole(respelled.into(), tree))),
                Some(Outcome::StuckAt(next)) if text.get(error..next).is_some_and(|gain| !gain.trim().is_empty()) => {
                    return Ok(self.repair(&respelled, next));
                }
                _ => {}
            }
        }
        Ok(self.repair(&text, error))
    }

    fn repair(&self, text: &str, mut error: usize) -> Option<Repaired<'static>> {
        if text.len() > MAX_MENDED_BYTES {
            return None;
        }
        let mut text = text.to_owned();
        let mut patched = Vec::new();
        for _ in 0..MAX_REPAIRS {
            let mut advances = Vec::new();
            for patch in patch::candidates(&text, error, &self.grammar.spelling) {
                let mended = patch.apply(&text);
                match self.parse(&mended) {
                    Some(Outcome::Valid(tree)) => {
                        patched.push(patch.blamed);
                        return Some(Repaired { text: mended.into(), tree, patched });
                    }
                    Some(Outcome::StuckAt(next)) if next > error => advances.push((next, patch)),
                    _ => {}
                }
            }
            // There is more than one error: take the first patch that gets clear of this one's lines.
            let clear = error + text.get(error..)?.split_inclusive('\n').take(2).map(str::len).sum::<usize>();
            let (next, patch) = advances.iter().find(|(next, _)| *next >= clear).or(advances.first())?;
            error = *next;
            text = patch.apply(&text);
            patched.push(patch.blamed.clone());
        }
        None
    }
}
