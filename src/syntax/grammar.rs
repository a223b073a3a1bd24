//! The tree-sitter grammars, and one parser for each thread.

use std::cell::RefCell;
use std::ops::ControlFlow;
use std::sync::LazyLock;

use tree_sitter::{ParseOptions, ParseState, Parser, Tree};

use super::ParseError;
use crate::source::{Language, SourceFile};

/// tree-sitter reports progress once in 100 operations; real code needs about one for each byte.
const BYTES_PER_REPORT: usize = 10;
const FREE_REPORTS: usize = 2_000;

/// Nodes whose children are siblings in the tree but nest once lowered.
const CHAINS: [&str; 4] = ["if_statement", "comparison_operator", "let_chain", "dotted_name"];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Grammar {
    Python,
    TypeScript,
    Tsx,
    Rust,
}

/// What tree-sitter knows about a grammar's nodes, copied out of C once.
pub(super) struct Symbols {
    pub language: tree_sitter::Language,
    kinds: Vec<Kind>,
    fields: Vec<Box<str>>,
}

pub(super) struct Kind {
    pub name: Box<str>,
    pub is_named: bool,
    /// A comment or a line continuation.
    pub is_trivia: bool,
    pub is_chain: bool,
}

impl Symbols {
    fn new(language: tree_sitter::Language) -> Self {
        let kind = |id: u16| {
            let name = language.node_kind_for_id(id).unwrap_or_default();
            Kind {
                name: name.into(),
                is_named: language.node_kind_is_named(id),
                is_trivia: name.ends_with("comment") || name == "line_continuation",
                is_chain: CHAINS.contains(&name),
            }
        };
        let kinds = (0..language.node_kind_count() as u16).chain([u16::MAX]).map(kind).collect();
        let field = |id| language.field_name_for_id(id).unwrap_or_default().into();
        let fields = (0..=language.field_count() as u16).map(field).collect();
        Self { language, kinds, fields }
    }

    /// `ERROR` has the largest id, and the last entry.
    pub fn kind(&self, id: u16) -> &Kind {
        &self.kinds[usize::from(id).min(self.kinds.len() - 1)]
    }

    pub fn field(&self, id: u8) -> &str {
        &self.fields[usize::from(id)]
    }
}

impl Grammar {
    /// JavaScript shares TypeScript's grammar unless it holds JSX, so that one query serves both.
    pub fn of(source: &SourceFile) -> Result<Self, ParseError> {
        Ok(match source.language.ok_or(ParseError::UnknownLanguage)? {
            Language::Python => Self::Python,
            Language::Rust => Self::Rust,
            Language::TypeScript => match source.path.extension().and_then(|extension| extension.to_str()) {
                Some("tsx" | "jsx") => Self::Tsx,
                Some("js" | "mjs" | "cjs") if may_hold_jsx(&source.text) => Self::Tsx,
                _ => Self::TypeScript,
            },
        })
    }

    pub fn language(self) -> Language {
        match self {
            Self::Python => Language::Python,
            Self::TypeScript | Self::Tsx => Language::TypeScript,
            Self::Rust => Language::Rust,
        }
    }

    pub fn symbols(self) -> &'static Symbols {
        static SYMBOLS: [LazyLock<Symbols>; 4] = [
            LazyLock::new(|| Symbols::new(tree_sitter_python::LANGUAGE.into())),
            LazyLock::new(|| Symbols::new(tree_sitter_typescript::LANGUAGE_TYPESCRIPT.into())),
            LazyLock::new(|| Symbols::new(tree_sitter_typescript::LANGUAGE_TSX.into())),
            LazyLock::new(|| Symbols::new(tree_sitter_rust::LANGUAGE.into())),
        ];
        &SYMBOLS[self as usize]
    }

    /// Gives up after a number of steps in proportion to the text, never after a time.
    pub fn parse(self, text: &str, old: Option<&Tree>) -> Result<Tree, ParseError> {
        thread_local!(static PARSER: RefCell<Parser> = RefCell::default());
        let mut reports_left = FREE_REPORTS + text.len() / BYTES_PER_REPORT;
        let mut progress = |_: &ParseState| {
            reports_left = reports_left.saturating_sub(1);
            if reports_left == 0 { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
        };
        PARSER.with_borrow_mut(|parser| {
            // This also clears what an abandoned parse left behind.
            parser.set_language(&self.symbols().language).expect("the grammars suit this tree-sitter");
            let mut read = |offset: usize, _| text.as_bytes().get(offset..).unwrap_or_default();
            let options = ParseOptions::new().progress_callback(&mut progress);
            parser.parse_with_options(&mut read, old, Some(options)).ok_or(ParseError::TooComplex)
        })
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
