//! Runs the queries in `queries/` to find the places that may define a tool.
//!
//! Every pattern tests one token against quoted words, and looks only at that token's nearest
//! ancestors. So patterns are looked up by word.

use std::ops::Range;
use std::sync::OnceLock;

use rustc_hash::FxHashMap;

use super::flat::{FlatNode, FlatTree};
use super::grammar::Grammar;
use super::ir::SiteKind;
use super::query::{self, Step};
use crate::source::Language;

macro_rules! queries {
    ($language:literal) => {
        concat!(
            include_str!(concat!("../../queries/", $language, "/servers.scm")),
            include_str!(concat!("../../queries/", $language, "/tools.scm")),
        )
    };
}

type Patterns = FxHashMap<&'static [u8], Vec<Vec<Step>>>;

fn patterns(grammar: Grammar) -> &'static Patterns {
    static PATTERNS: [OnceLock<Patterns>; 4] = [const { OnceLock::new() }; 4];
    PATTERNS[grammar as usize].get_or_init(|| {
        let source = match grammar.language() {
            Language::Python => queries!("python"),
            Language::TypeScript => queries!("typescript"),
            Language::Rust => queries!("rust"),
        };
        let mut patterns = Patterns::default();
        for lineage in query::read(source) {
            lineage
                .words
                .iter()
                .for_each(|word| patterns.entry(word.as_bytes()).or_default().push(lineage.steps.clone()));
        }
        patterns
    })
}

/// The offsets of those words that some pattern tests for.
pub(super) fn candidates<'a>(grammar: Grammar, words: impl Iterator<Item = (usize, &'a str)>) -> Vec<usize> {
    let patterns = patterns(grammar);
    words.filter(|(_, word)| patterns.contains_key(word.as_bytes())).map(|(offset, _)| offset).collect()
}

/// In source order.
pub(super) fn find(flat: &FlatTree, text: &str) -> Vec<(SiteKind, Range<usize>)> {
    let (patterns, symbols) = (patterns(flat.grammar), flat.grammar.symbols());
    let fits = |(step, node): (&Step, &FlatNode)| {
        let kind = symbols.kind(node.kind);
        let is_kind = kind.is_named && (step.kind == "_" || step.kind == &*kind.name);
        is_kind && step.field.is_none_or(|field| field == symbols.field(node.field))
    };
    let mut sites = Vec::new();
    let mut above: Vec<usize> = Vec::new();
    for (index, node) in flat.nodes.iter().enumerate() {
        while above.pop_if(|parent| *parent + flat.nodes[*parent].size as usize <= index).is_some() {}
        if node.size > 1 {
            above.push(index);
        } else if let Some(candidates) = text.as_bytes().get(node.range()).and_then(|word| patterns.get(word)) {
            let lineage = || std::iter::once(node).chain(above.iter().rev().map(|&parent| &flat.nodes[parent]));
            let matches = |steps: &&Vec<Step>| steps.len() <= above.len() + 1 && steps.iter().zip(lineage()).all(fits);
            let steps = candidates.iter().find(matches).into_iter().flatten();
            sites.extend(steps.zip(lineage()).find_map(|(step, node)| Some((site_kind(step.capture?)?, node.range()))));
        }
    }
    sites.sort_by_key(|(_, range)| (range.start, range.end));
    sites
}

fn site_kind(capture: &str) -> Option<SiteKind> {
    match capture {
        "server" => Some(SiteKind::Server),
        "registration" => Some(SiteKind::Registration),
        "definition" => Some(SiteKind::Definition),
        "method" => Some(SiteKind::Method),
        _ => None,
    }
}
