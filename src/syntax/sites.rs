//! Runs the queries in `queries/` to find the places that may define a tool.
//!
//! Every pattern tests one token against quoted words, and looks only at that token's nearest
//! ancestors. So a query runs only at such a word, and once for each word and line of ancestors.

use std::ops::Range;
use std::sync::OnceLock;

use rustc_hash::{FxHashMap, FxHashSet};
use tree_sitter::{Node, Query, QueryCursor, QueryMatch, QueryPredicateArg, StreamingIterator, Tree};

use super::flat::{FlatNode, FlatTree};
use super::grammar::Grammar;
use super::ir::SiteKind;
use crate::source::Language;

/// How many levels a pattern may span.
const PATTERN_DEPTH: usize = 3;

macro_rules! queries {
    ($language:literal) => {
        concat!(
            include_str!(concat!("../../queries/", $language, "/servers.scm")),
            include_str!(concat!("../../queries/", $language, "/tools.scm")),
        )
    };
}

fn source(grammar: Grammar) -> &'static str {
    match grammar.language() {
        Language::Python => queries!("python"),
        Language::TypeScript => queries!("typescript"),
        Language::Rust => queries!("rust"),
    }
}

fn words(grammar: Grammar) -> &'static FxHashSet<&'static [u8]> {
    static WORDS: [OnceLock<FxHashSet<&[u8]>>; 4] = [const { OnceLock::new() }; 4];
    WORDS[grammar as usize].get_or_init(|| {
        let code = source(grammar).lines().filter(|line| !line.starts_with(';'));
        code.flat_map(|line| line.split('"').skip(1).step_by(2)).map(str::as_bytes).collect()
    })
}

fn query(grammar: Grammar) -> &'static Query {
    static QUERIES: [OnceLock<Query>; 4] = [const { OnceLock::new() }; 4];
    let compile = || Query::new(&grammar.symbols().language, source(grammar)).expect("the embedded queries are valid");
    QUERIES[grammar as usize].get_or_init(compile)
}

/// Whether a file with these tokens can have a site.
pub(super) fn may_match<'a>(grammar: Grammar, mut tokens: impl Iterator<Item = &'a str>) -> bool {
    let words = words(grammar);
    tokens.any(|token| words.contains(token.as_bytes()))
}

/// In source order.
pub(super) fn find(flat: &FlatTree, tree: &Tree, text: &str) -> Vec<(SiteKind, Range<usize>)> {
    let words = words(flat.grammar);
    let mut answers = FxHashMap::default();
    let mut sites = Vec::new();
    let mut path: Vec<usize> = Vec::new();
    for (index, node) in flat.nodes.iter().enumerate() {
        while path.pop_if(|above| *above + flat.nodes[*above].size as usize <= index).is_some() {}
        path.push(index);
        let word = text.as_bytes().get(node.range()).filter(|word| node.size == 1 && words.contains(word));
        let Some(word) = word else { continue };
        let lineage: Vec<&FlatNode> = path.iter().rev().take(PATTERN_DEPTH).map(|&at| &flat.nodes[at]).collect();
        let shape: Vec<_> = lineage.iter().map(|node| (node.kind, node.field)).collect();
        let answer = *answers.entry((word, shape)).or_insert_with(|| ask(flat.grammar, tree, text, &lineage));
        sites.extend(answer.map(|(kind, level)| (kind, lineage[level].range())));
    }
    sites.sort_by_key(|(_, range)| (range.start, range.end));
    sites
}

/// The site that the first node of `lineage` makes, and which of the nodes the site is.
fn ask(grammar: Grammar, tree: &Tree, text: &str, lineage: &[&FlatNode]) -> Option<(SiteKind, usize)> {
    let query = query(grammar);
    let word = lineage[0].range();
    let mut cursor = QueryCursor::new();
    // From the root, every `_` on the way down would start a match.
    let top = lineage[lineage.len() - 1];
    let within = tree.root_node().descendant_for_byte_range(top.start as usize, top.end as usize)?;
    let start = std::iter::successors(Some(within), Node::parent).find(|node| node.kind_id() == top.kind)?;
    cursor.set_max_start_depth(Some(PATTERN_DEPTH as u32));
    let mut matches = cursor.set_byte_range(word.clone()).matches(query, start, text.as_bytes());
    while let Some(found) = matches.next() {
        if found.captures().iter().all(|capture| capture.node.byte_range() != word) || !has_kinds(query, found) {
            continue;
        }
        for capture in found.captures() {
            let kind = match query.capture_names()[capture.index as usize] {
                "server" => SiteKind::Server,
                "registration" => SiteKind::Registration,
                "definition" => SiteKind::Definition,
                "method" => SiteKind::Method,
                _ => continue,
            };
            return Some((kind, lineage.iter().position(|node| node.range() == capture.node.byte_range())?));
        }
    }
    None
}

/// Tests each `(#kind? @capture kind)` of the pattern.
fn has_kinds(query: &Query, found: &QueryMatch) -> bool {
    query.general_predicates(found.pattern_index).iter().all(|predicate| match &*predicate.args {
        [QueryPredicateArg::Capture(capture), QueryPredicateArg::String(kind)] => {
            found.nodes_for_capture_index(*capture).all(|node| node.kind() == &**kind)
        }
        _ => false,
    })
}
