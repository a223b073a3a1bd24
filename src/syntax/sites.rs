//! Runs the queries in `queries/` to find the places that may define a tool.
//!
//! Every pattern tests a token against quoted words, with `#eq?` or `#any-of?`. So tree-sitter runs
//! them only around those words, which is many times quicker than over the whole tree.

use std::ops::Range;
use std::sync::OnceLock;

use rustc_hash::FxHashSet;
use tree_sitter::{Query, QueryCapture, QueryCursor, StreamingIterator, Tree};

use super::flat::FlatTree;
use super::ir::SiteKind;

/// The queries of one grammar.
pub(super) struct Queries {
    source: &'static str,
    words: OnceLock<FxHashSet<&'static str>>,
    /// Compiling takes milliseconds, so it waits for a file that has one of the words.
    compiled: OnceLock<Query>,
}

impl Queries {
    pub(super) const fn new(source: &'static str) -> Self {
        Self { source, words: OnceLock::new(), compiled: OnceLock::new() }
    }

    /// Everything that stands in quotes outside comments.
    pub(super) fn words(&self) -> &FxHashSet<&'static str> {
        self.words.get_or_init(|| {
            let code = self.source.lines().filter(|line| !line.trim_start().starts_with(';'));
            code.flat_map(|line| line.split('"').skip(1).step_by(2)).collect()
        })
    }

    fn compiled(&self, language: &tree_sitter::Language) -> &Query {
        self.compiled.get_or_init(|| Query::new(language, self.source).expect("the embedded queries are valid"))
    }
}

/// The sites of a file in source order, each with its range and that of its word. `flat` is the copy of `tree`.
pub(super) fn find(flat: &FlatTree, tree: &Tree, text: &str) -> Vec<(SiteKind, Range<usize>, Range<usize>)> {
    let queries = &flat.grammar.queries;
    let words = queries.words();
    let tokens = flat.nodes.iter().filter(|node| node.size == 1).map(|token| token.range());
    let mentions = tokens.filter(|token| text.get(token.clone()).is_some_and(|word| words.contains(word)));

    let mut sites = Vec::new();
    let mut cursor = QueryCursor::new();
    for mention in mentions {
        let query = queries.compiled(&flat.grammar.symbols().language);
        let mut matches = cursor.set_byte_range(mention).matches(query, tree.root_node(), text.as_bytes());
        while let Some(found) = matches.next() {
            let name_of = |capture: &QueryCapture| query.capture_names()[capture.index as usize];
            let word = found.captures().iter().find(|capture| name_of(capture) == "name");
            for capture in found.captures() {
                if let Some(kind) = site_kind(name_of(capture)) {
                    sites.push((kind, capture.node.byte_range(), word.unwrap_or(capture).node.byte_range()));
                }
            }
        }
    }
    // A site is found again from each mention inside it.
    sites.sort_by_key(|(kind, range, _)| (range.start, range.end, *kind as u8));
    sites.dedup();
    sites
}

fn site_kind(capture: &str) -> Option<SiteKind> {
    match capture {
        "server" => Some(SiteKind::Server),
        "registration" => Some(SiteKind::Registration),
        "unexpanded" => Some(SiteKind::Unexpanded),
        "definition" => Some(SiteKind::Definition),
        "method" => Some(SiteKind::Method),
        _ => None,
    }
}
