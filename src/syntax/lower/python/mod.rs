//! Lowers Python from the tree of Ruff's parser, which is over ten times as fast as tree-sitter.

mod definition;
mod expression;
mod nesting;
mod pattern;
mod statement;
mod text;

use std::cell::Cell;
use std::ops::Range;

use ruff_python_ast::token::TokenKind;
use ruff_python_ast::{self as ast, PySourceType};
use ruff_text_size::Ranged;

use super::FREE_REPEATS;
use crate::source::Span;
use crate::syntax::ir::{Expr, ExprKind, Ident, Pattern, PatternKind, Stmt};
use crate::syntax::{MAX_DEPTH, ParseError};

/// No word of a query is longer, with its quotes.
const MAX_WORD_BYTES: usize = 40;

/// A Python text as the parser read it, errors or not.
pub(in crate::syntax) struct Reading<'a> {
    text: &'a str,
    parsed: ruff_python_parser::Parsed<ast::ModModule>,
}

impl<'a> Reading<'a> {
    pub fn of(text: &'a str) -> Result<Self, ParseError> {
        nesting::check(text)?;
        Ok(Self { text, parsed: ruff_python_parser::parse_unchecked_source(text, PySourceType::Python) })
    }

    pub fn errors(&self) -> impl Iterator<Item = Range<usize>> {
        self.parsed.errors().iter().map(|error| error.location.into())
    }

    /// Each name, and what each short string holds, with its offset.
    pub fn words(&self) -> impl Iterator<Item = (usize, &'a str)> {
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

    /// No span leaves `place`.
    pub fn statements(&self, place: Span) -> Result<Vec<Stmt>, ParseError> {
        let lowering = Lowering::new(self.text, place);
        lowering.within_limits(lowering.statements(self.parsed.suite()))
    }

    /// The one expression that a valid text holds, with `span` for every part.
    pub fn expression(&self, span: Span) -> Option<Expr> {
        let [ast::Stmt::Expr(only)] = &self.parsed.suite()[..] else { return None };
        let lowering = Lowering { is_pinned: true, ..Lowering::new(self.text, span) };
        lowering.within_limits(lowering.expr(&only.value)).ok().filter(|_| self.parsed.has_valid_syntax())
    }
}

struct Lowering<'a> {
    text: &'a str,
    place: Span,
    is_pinned: bool,
    depth: Cell<usize>,
    is_too_deep: Cell<bool>,
    /// How many more bytes may be lowered a second time. The allowance keeps the output linear.
    repeats_left: Cell<usize>,
}

impl<'a> Lowering<'a> {
    fn new(text: &'a str, place: Span) -> Self {
        let repeats_left = Cell::new(FREE_REPEATS + text.len());
        Self { text, place, is_pinned: false, depth: Cell::new(0), is_too_deep: Cell::new(false), repeats_left }
    }

    fn within_limits<T>(&self, lowered: T) -> Result<T, ParseError> {
        if self.is_too_deep.get() { Err(ParseError::TooDeep) } else { Ok(lowered) }
    }

    /// Lowers what lies `levels` further down, unless that is too deep.
    fn deeper<T>(&self, levels: usize, lower: impl FnOnce() -> T) -> Option<T> {
        let outer = self.depth.replace(self.depth.get() + levels);
        self.is_too_deep.update(|is_too_deep| is_too_deep || outer + levels > MAX_DEPTH);
        let lowered = (!self.is_too_deep.get()).then(lower);
        self.depth.set(outer);
        lowered
    }

    fn span(&self, node: impl Ranged) -> Span {
        let place = |offset: u32| offset.min(self.place.end);
        match self.is_pinned {
            true => self.place,
            false => Span { start: place(node.start().into()), end: place(node.end().into()), ..self.place },
        }
    }

    fn ident(&self, name: &ast::Identifier) -> Ident {
        Ident { name: name.as_str().into(), span: self.span(name) }
    }

    fn at(&self, node: impl Ranged, kind: ExprKind) -> Expr {
        Expr { kind, span: self.span(node) }
    }

    fn pattern(&self, node: impl Ranged, kind: PatternKind) -> Pattern {
        Pattern { kind, span: self.span(node) }
    }
}
