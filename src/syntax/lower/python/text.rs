//! Python strings.

use ruff_python_ast::{self as ast, ConversionFlag, InterpolatedStringElement as Element};
use ruff_text_size::TextRange;

use super::Lowering;
use crate::syntax::ir::*;
use crate::syntax::lower::build;

impl Lowering<'_> {
    pub(super) fn string(&self, literals: &ast::StringLiteralValue) -> ExprKind {
        if literals.iter().any(|literal| literal.flags.is_invalid()) {
            return ExprKind::Other(Vec::new());
        }
        let parts = literals.iter().map(|literal| self.with_unix_lines(&literal.value, literal.range));
        ExprKind::Str(parts.reduce(|head, part| head + part).unwrap_or_default().into())
    }

    pub(super) fn formatted(&self, literals: &ast::FStringValue) -> ExprKind {
        let mut parts = Vec::new();
        for literal in literals {
            match literal {
                ast::FStringPart::Literal(it) => parts.extend(self.piece(&it.value, it.content_range())),
                ast::FStringPart::FString(it) => parts.extend(it.elements.iter().filter_map(|it| self.element(it))),
            }
        }
        ExprKind::Template(parts)
    }

    pub(super) fn template(&self, literals: &ast::TStringValue) -> ExprKind {
        ExprKind::Template(literals.elements().filter_map(|element| self.element(element)).collect())
    }

    fn element(&self, element: &Element) -> Option<Expr> {
        let field = match element {
            Element::Literal(it) => return self.piece(&it.value, it.range),
            Element::Interpolation(field) => field,
        };
        let value = self.expr(&field.expression);
        let is_converted = !matches!(field.conversion, ConversionFlag::None | ConversionFlag::Str);
        if !is_converted && field.debug_text.is_none() && field.format_spec.is_none() {
            return Some(value);
        }
        let nested = field.format_spec.iter().flat_map(|spec| spec.elements.interpolations());
        let (span, nested) = (value.span, nested.map(|inner| self.expr(&inner.expression)));
        Some(Expr { kind: ExprKind::Other(std::iter::once(value).chain(nested).collect()), span })
    }

    fn piece(&self, value: &str, written: TextRange) -> Option<Expr> {
        (!written.is_empty()).then(|| build::string(self.with_unix_lines(value, written), self.span(written)))
    }

    /// The parser keeps a line end as it is written; Python does not.
    fn with_unix_lines<'v>(&self, value: &'v str, written: TextRange) -> std::borrow::Cow<'v, str> {
        if self.text[written].contains('\r') { value.replace("\r\n", "\n").into() } else { value.into() }
    }
}
