//! Runs the queries in `queries/` to find the places that may define a tool.

use std::sync::OnceLock;

use tree_sitter::{Query, QueryCursor, StreamingIterator, Tree};

use super::grammar::Grammar;
use super::ir::{Site, SiteKind};
use crate::source::{FileId, Language, Span};

macro_rules! queries {
    ($language:literal) => {
        concat!(
            include_str!(concat!("../../queries/", $language, "/servers.scm")),
            include_str!(concat!("../../queries/", $language, "/tools.scm")),
        )
    };
}

fn query(grammar: Grammar) -> &'static Query {
    static QUERIES: [OnceLock<Query>; 4] = [const { OnceLock::new() }; 4];
    QUERIES[grammar as usize].get_or_init(|| {
        let source = match grammar.language() {
            Language::Python => queries!("python"),
            Language::TypeScript => queries!("typescript"),
            Language::Rust => queries!("rust"),
        };
        Query::new(&grammar.symbols().language, source).expect("the embedded queries are valid")
    })
}

pub(super) fn find(grammar: Grammar, tree: &Tree, text: &str, file: FileId) -> Vec<Site> {
    let query = query(grammar);
    let mut sites = Vec::new();
    let mut cursor = QueryCursor::new();
    let mut matches = cursor.matches(query, tree.root_node(), text.as_bytes());
    while let Some(found) = matches.next() {
        for capture in found.captures() {
            let kind = match query.capture_names()[capture.index as usize] {
                "server" => SiteKind::Server,
                "registration" => SiteKind::Registration,
                "definition" => SiteKind::Definition,
                "method" => SiteKind::Method,
                _ => continue,
            };
            sites.push(Site { kind, span: Span::new(file, capture.node.byte_range()) });
        }
    }
    sites.sort_by_key(|site| (site.span, site.kind as u8));
    sites.dedup();
    sites
}
