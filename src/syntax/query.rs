//! Reads the part of tree-sitter's query language that `queries/` uses.
//!
//! tree-sitter's own engine walks the whole parse table to compile any query, which takes longer
//! than the rest of checking a small server. A test holds the two to the same results.

use std::iter::Peekable;

/// One way for a pattern to match: a token, and the nodes above it.
#[derive(Clone, Default)]
pub(super) struct Lineage {
    /// The token first.
    pub steps: Vec<Step>,
    /// What `#eq?` or `#any-of?` lets the token say.
    pub words: Vec<&'static str>,
}

#[derive(Clone, Copy)]
pub(super) struct Step {
    /// `_` is any named node.
    pub kind: &'static str,
    pub field: Option<&'static str>,
    pub capture: Option<&'static str>,
}

/// A node may have one child pattern, and each pattern tests the text of its innermost node.
pub(super) fn read(source: &'static str) -> Vec<Lineage> {
    let code = source.lines().filter(|line| !line.starts_with(';')).flat_map(str::split_whitespace);
    let mut tokens = code.flat_map(split_brackets).peekable();
    let mut lineages = Vec::new();
    while tokens.peek().is_some() {
        lineages.extend(pattern(&mut tokens));
    }
    lineages
}

fn split_brackets(text: &'static str) -> impl Iterator<Item = &'static str> {
    const BRACKETS: [char; 4] = ['(', ')', '[', ']'];
    let pieces = text.split_inclusive(BRACKETS).flat_map(|piece| {
        let (word, bracket) = piece.split_at(piece.trim_end_matches(BRACKETS).len());
        [word, bracket]
    });
    pieces.filter(|token| !token.is_empty())
}

fn pattern(tokens: &mut Peekable<impl Iterator<Item = &'static str>>) -> Vec<Lineage> {
    let field = tokens.next_if(|token| token.ends_with(':')).and_then(|token| token.strip_suffix(':'));
    let is_choice = tokens.next() == Some("[");
    let kind = tokens.next_if(|token| !is_choice && !["(", "["].contains(token));
    if kind.is_some_and(|kind| kind.starts_with('#')) {
        let words = tokens.take_while(|token| *token != ")").filter(|token| token.starts_with('"'));
        return vec![Lineage { steps: Vec::new(), words: words.map(|word| word.trim_matches('"')).collect() }];
    }
    let mut inner = Vec::new();
    while tokens.next_if(|token| [")", "]"].contains(token)).is_none() && tokens.peek().is_some() {
        inner.extend(pattern(tokens));
    }
    let test = inner.pop_if(|last| last.steps.is_empty());
    let capture = tokens.next_if(|token| token.starts_with('@')).map(|token| &token[1..]);
    if inner.is_empty() {
        inner.push(Lineage::default());
    }
    for lineage in &mut inner {
        lineage.steps.extend(kind.map(|kind| Step { kind, field: None, capture: None }));
        lineage.words.extend(test.iter().flat_map(|test| &test.words));
        if let Some(top) = lineage.steps.last_mut() {
            (top.field, top.capture) = (top.field.or(field), top.capture.or(capture));
        }
    }
    inner
}
