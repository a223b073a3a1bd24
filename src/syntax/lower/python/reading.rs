//! A Python text as the parser read it, in sections that its next version can reuse.

use std::ops::Range;
use std::sync::Arc;

use ruff_python_ast::token::TokenKind;
use ruff_python_ast::{self as ast, PySourceType};
use ruff_text_size::Ranged;
use rustc_hash::FxHashMap;

use super::{Lowering, nesting};
use crate::source::Span;
use crate::syntax::ParseError;
use crate::syntax::ir::{Expr, Stmt};

/// No word of a query is longer, with its quotes.
const MAX_WORD_BYTES: usize = 40;

/// Each section with its offset. A text with errors is one section.
#[derive(Debug)]
pub(in crate::syntax) struct Reading(Vec<(usize, Arc<Section>)>);

#[derive(Debug)]
struct Section {
    text: String,
    parsed: ruff_python_parser::Parsed<ast::ModModule>,
}

impl Section {
    fn of(text: &str) -> Result<Arc<Self>, ParseError> {
        nesting::check(text)?;
        let parsed = ruff_python_parser::parse_unchecked_source(text, PySourceType::Python);
        Ok(Arc::new(Self { text: text.to_owned(), parsed }))
    }

    fn words(&self) -> impl Iterator<Item = (usize, &str)> {
        let tokens = self.parsed.tokens().iter().filter(|it| (2..=MAX_WORD_BYTES).contains(&it.range().len().into()));
        tokens.map(|token| {
            if token.kind() == TokenKind::Name {
                return (token.start().into(), &self.text[token.range()]);
            }
            let text = self.text[token.range()].trim_end_matches(['"', '\'']);
            let start = text.bytes().rposition(|byte| matches!(byte, b'"' | b'\'')).map_or(0, |quote| quote + 1);
            (usize::from(token.start()) + start, &text[start..])
        })
    }
}

impl Reading {
    pub fn of(text: &str) -> Result<Self, ParseError> {
        Ok(Self(vec![(0, Section::of(text)?)]))
    }

    /// Reads a later version, cut at the starts of lines. Sections that are valid alone mean the same
    /// together; `None` when one is not.
    pub fn revised(&self, text: &str, cuts: &[usize]) -> Option<Self> {
        let known: FxHashMap<&str, _> = self.0.iter().map(|(_, section)| (section.text.as_str(), section)).collect();
        let (mut sections, mut start) = (Vec::new(), 0);
        for end in cuts.iter().copied().chain([text.len()]) {
            let part = text.get(start..end)?;
            let section = known.get(part).map(|&it| it.clone()).or_else(|| Section::of(part).ok())?;
            // The parser passes over a byte order mark only at the very start.
            let is_valid = section.parsed.has_valid_syntax() && (start == 0 || !part.starts_with('\u{feff}'));
            sections.push(is_valid.then_some((start, section))?);
            start = end;
        }
        Some(Self(sections))
    }

    pub fn errors(&self) -> impl Iterator<Item = Range<usize>> {
        self.0.iter().flat_map(|(_, section)| section.parsed.errors()).map(|error| error.location.into())
    }

    /// Each name, and what each short string holds, with its offset.
    pub fn words(&self) -> impl Iterator<Item = (usize, &str)> {
        self.0.iter().flat_map(|(start, section)| section.words().map(move |(offset, word)| (start + offset, word)))
    }

    /// No span leaves `place`, which is the whole file.
    pub fn statements(&self, place: Span) -> Result<Vec<Stmt>, ParseError> {
        let mut statements = Vec::new();
        for (start, section) in &self.0 {
            let lowering = Lowering::new(&section.text, Span { start: *start as u32, ..place });
            lowering.append(section.parsed.suite(), &mut statements);
            lowering.within_limits(())?;
        }
        Ok(statements)
    }

    /// The one expression that a valid text holds, with `span` for every part.
    pub fn expression(&self, span: Span) -> Option<Expr> {
        let [(_, section)] = &self.0[..] else { return None };
        let [ast::Stmt::Expr(only)] = &section.parsed.suite()[..] else { return None };
        let lowering = Lowering { is_pinned: true, ..Lowering::new(&section.text, span) };
        lowering.within_limits(lowering.expr(&only.value)).ok().filter(|_| section.parsed.has_valid_syntax())
    }
}
