//! Python assignment targets and `case` patterns.

use ruff_python_ast as ast;

use super::Lowering;
use crate::syntax::ir::*;

impl Lowering<'_> {
    /// `None` unless the target holds only names.
    pub(super) fn target(&self, node: &ast::Expr) -> Option<Pattern> {
        let kind = match node {
            ast::Expr::Name(name) => PatternKind::Bind(name.id.as_str().into()),
            ast::Expr::Tuple(ast::ExprTuple { elts, .. }) | ast::Expr::List(ast::ExprList { elts, .. }) => {
                PatternKind::Sequence(
                    self.deeper(1, || elts.iter().map(|part| self.target(part)).collect::<Option<_>>())??,
                )
            }
            ast::Expr::Starred(rest) => PatternKind::Rest(Some(rest.value.as_name_expr()?.id.as_str().into())),
            _ => return None,
        };
        Some(self.pattern(node, kind))
    }

    pub(super) fn loop_target(&self, node: &ast::Expr) -> Pattern {
        self.target(node).unwrap_or_else(|| self.pattern(node, PatternKind::Other))
    }

    pub(super) fn case_pattern(&self, node: &ast::Pattern) -> Pattern {
        self.pattern(node, self.deeper(1, || self.case_kind(node)).flatten().unwrap_or(PatternKind::Other))
    }

    fn case_patterns(&self, nodes: &[ast::Pattern]) -> Vec<Pattern> {
        nodes.iter().map(|node| self.case_pattern(node)).collect()
    }

    fn case_kind(&self, node: &ast::Pattern) -> Option<PatternKind> {
        Some(match node {
            ast::Pattern::MatchValue(it) => PatternKind::Value(self.expr(&it.value)),
            ast::Pattern::MatchSingleton(it) => PatternKind::Value(match it.value {
                ast::Singleton::None => self.at(it, ExprKind::Null),
                value => self.at(it, ExprKind::Bool(value == ast::Singleton::True)),
            }),
            ast::Pattern::MatchSequence(it) => PatternKind::Sequence(self.case_patterns(&it.patterns)),
            ast::Pattern::MatchOr(it) => PatternKind::Or(self.case_patterns(&it.patterns)),
            ast::Pattern::MatchStar(it) => PatternKind::Rest(it.name.as_deref().map(Name::new)),
            ast::Pattern::MatchAs(it) => match (it.name.as_deref(), &it.pattern) {
                (Some(name), Some(inner)) => PatternKind::Alias(name.into(), Box::new(self.case_pattern(inner))),
                (Some(name), None) => PatternKind::Bind(name.into()),
                (None, _) => PatternKind::Wildcard,
            },
            ast::Pattern::MatchMapping(it) => {
                let field = |(key, value): (&ast::Expr, _)| {
                    let name = key.as_string_literal_expr()?.value.to_str().into();
                    Some((Ident { name, span: self.span(key) }, self.case_pattern(value)))
                };
                let fields = it.keys.iter().zip(&it.patterns).map(field).collect::<Option<_>>()?;
                PatternKind::Record { ty: None, fields, rest: it.rest.as_ref().map(|rest| self.ident(rest)) }
            }
            ast::Pattern::MatchClass(it) => match (&it.arguments.patterns[..], &it.arguments.keywords[..]) {
                (positional, []) => PatternKind::Variant(self.expr(&it.cls), self.case_patterns(positional)),
                ([], keywords) => {
                    let fields = keywords.iter().map(|it| (self.ident(&it.attr), self.case_pattern(&it.pattern)));
                    PatternKind::Record { ty: Some(self.expr(&it.cls)), fields: fields.collect(), rest: None }
                }
                _ => return None,
            },
        })
    }
}
