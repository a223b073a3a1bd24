//! How TypeScript and JavaScript are parsed and repaired.

use std::ops::Range;
use std::sync::OnceLock;

use crate::base::SourceFile;
use crate::syntax::grammar::Grammar;
use crate::syntax::lower;
use crate::syntax::repair::{Quote, Spelling};
use crate::syntax::sites::Queries;

static TYPESCRIPT: Grammar = grammar(|| tree_sitter_typescript::LANGUAGE_TYPESCRIPT.into());
static TSX: Grammar = grammar(|| tree_sitter_typescript::LANGUAGE_TSX.into());

const fn grammar(load: fn() -> tree_sitter::Language) -> Grammar {
    Grammar {
        load,
        queries: Queries::new(concat!(
            include_str!("../../../queries/typescript/servers.scm"),
            include_str!("../../../queries/typescript/tools.scm"),
        )),
        lower: lower::typescript::file,
        chains: &[],
        spelling: Spelling {
            comments: &[("//", "\n"), ("/*", "*/")],
            quote,
            has_indented_blocks: false,
            neutral_header: "{",
            required_terminator: "",
            respell: |_| None,
            unsupported,
        },
        symbols: OnceLock::new(),
    }
}

/// JavaScript shares TypeScript's grammar unless it holds JSX, so that one query serves both.
pub(super) fn grammar_for(source: &SourceFile) -> &'static Grammar {
    match source.path.extension().and_then(|extension| extension.to_str()) {
        Some("tsx" | "jsx") => &TSX,
        Some("js" | "mjs" | "cjs") if may_hold_jsx(&source.text) => &TSX,
        _ => &TYPESCRIPT,
    }
}

/// Plain JavaScript parses in either grammar, so a wrong yes costs only time.
fn may_hold_jsx(text: &str) -> bool {
    (text.contains("</") || text.contains("/>"))
        && memchr::memchr_iter(b'<', text.as_bytes()).any(|at| {
            let before = text[..at].trim_end();
            text[at + 1..].starts_with(|next: char| next.is_alphabetic() || next == '>')
                && (before.ends_with(['(', '=', ',', '?', ':', '&'])
                    || before.ends_with("=>")
                    || before.ends_with("return"))
        })
}

fn quote<'a>(_before: &[u8], rest: &'a [u8]) -> Option<Quote<'a>> {
    let mark = &rest[..1];
    Some(if mark == b"`" { Quote::multi_line(mark) } else { Quote::single_line(mark) })
}

fn unsupported(line: &str, error: usize) -> Option<Range<usize>> {
    // `export type * from "a"`
    if line.starts_with("export type *") {
        return Some("export ".len().."export type".len());
    }
    // `f<typeof import("a")>()`
    let start = line.get(..error)?.rfind("<typeof import(")?;
    Some(start..start + line[start..].find('>')? + 1)
}
