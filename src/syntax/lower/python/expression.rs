//! Python expressions and types.

use ruff_python_ast as ast;
use ruff_text_size::Ranged;

use super::Lowering;
use crate::syntax::ir::*;
use crate::syntax::lower::{build, literal};

impl Lowering<'_> {
    pub(super) fn expr(&self, node: &ast::Expr) -> Expr {
        // These are flat for the parser, and nest once lowered.
        let levels = match node {
            ast::Expr::BoolOp(it) => it.values.len(),
            ast::Expr::Compare(it) => it.ops.len(),
            _ => 1,
        };
        let lower = || match node {
            ast::Expr::Await(it) => build::awaited(self.expr(&it.value)),
            _ => self.at(node, self.kind(node)),
        };
        self.deeper(levels, lower).unwrap_or_else(|| build::unknown(self.span(node)))
    }

    pub(super) fn exprs(&self, nodes: &[ast::Expr]) -> Vec<Expr> {
        nodes.iter().map(|node| self.expr(node)).collect()
    }

    pub(super) fn boxed(&self, node: &ast::Expr) -> Box<Expr> {
        Box::new(self.expr(node))
    }

    /// Lowers what has been lowered before; unknown once the allowance for that is used up.
    pub(super) fn again(&self, node: &ast::Expr) -> Expr {
        let Some(left) = self.repeats_left.get().checked_sub(node.range().len().to_usize()) else {
            return build::unknown(self.span(node));
        };
        self.repeats_left.set(left);
        self.expr(node)
    }

    fn kind(&self, node: &ast::Expr) -> ExprKind {
        match node {
            ast::Expr::Name(it) if !it.is_invalid() => ExprKind::Name(it.id.as_str().into()),
            ast::Expr::Attribute(it) => ExprKind::Member(self.boxed(&it.value), self.ident(&it.attr)),
            ast::Expr::Call(it) => build::call(self.expr(&it.func), self.arguments(&it.arguments)),
            ast::Expr::StringLiteral(it) => self.string(&it.value),
            ast::Expr::FString(it) => self.formatted(&it.value),
            ast::Expr::TString(it) => self.template(&it.value),
            ast::Expr::NumberLiteral(it) => literal::number(&self.text[it.range]),
            ast::Expr::BooleanLiteral(it) => ExprKind::Bool(it.value),
            ast::Expr::NoneLiteral(_) => ExprKind::Null,
            ast::Expr::EllipsisLiteral(_) => ExprKind::Ellipsis,
            ast::Expr::Subscript(it) => self.subscript(it),
            ast::Expr::Slice(it) => ExprKind::Other(self.bounds(it).collect()),
            ast::Expr::List(it) => ExprKind::List(ListKind::List, self.exprs(&it.elts)),
            ast::Expr::Tuple(it) => ExprKind::List(ListKind::Tuple, self.exprs(&it.elts)),
            ast::Expr::Set(it) => ExprKind::List(ListKind::Set, self.exprs(&it.elts)),
            ast::Expr::Starred(it) => build::spread(self.expr(&it.value)),
            ast::Expr::Dict(it) => ExprKind::Object(it.items.iter().map(|item| self.entry(item)).collect()),
            ast::Expr::BinOp(it) => build::binary(it.op.as_str(), self.expr(&it.left), self.expr(&it.right)),
            ast::Expr::BoolOp(it) => {
                build::chain(it.op.as_str(), it.values.iter().map(|value| self.expr(value)), self.span(it)).kind
            }
            ast::Expr::Compare(it) => self.comparison(it),
            ast::Expr::UnaryOp(it) => match (it.op, self.expr(&it.operand)) {
                (ast::UnaryOp::Not, operand) => build::unary(UnaryOp::Not, operand),
                (ast::UnaryOp::USub, operand) => build::unary(UnaryOp::Negate, operand),
                (ast::UnaryOp::UAdd, operand) => operand.kind,
                (ast::UnaryOp::Invert, operand) => ExprKind::Other(vec![operand]),
            },
            ast::Expr::If(it) => build::conditional(self.expr(&it.test), self.expr(&it.body), self.expr(&it.orelse)),
            ast::Expr::Named(it) => build::assign(self.expr(&it.target), self.expr(&it.value)),
            ast::Expr::Lambda(it) => {
                let params = it.parameters.as_deref().map(|all| self.parameters(all)).unwrap_or_default();
                let body = Some(build::value_block(self.expr(&it.body)));
                ExprKind::Function(Box::new(build::function(FunctionKind::Closure, params, body, self.span(it))))
            }
            ast::Expr::ListComp(it) => self.comprehension(None, &it.elt, &it.generators),
            ast::Expr::SetComp(it) => self.comprehension(None, &it.elt, &it.generators),
            ast::Expr::Generator(it) => self.comprehension(None, &it.elt, &it.generators),
            ast::Expr::DictComp(ast::ExprDictComp { key: Some(key), value, generators, .. }) => {
                self.comprehension(Some(key), value, generators)
            }
            ast::Expr::Yield(it) => ExprKind::Yield(it.value.as_deref().map(|value| self.boxed(value))),
            ast::Expr::YieldFrom(it) => {
                ExprKind::Yield(Some(Box::new(self.at(&*it.value, build::spread(self.expr(&it.value))))))
            }
            // Bytes are no text.
            _ => ExprKind::Other(Vec::new()),
        }
    }

    pub(super) fn arguments(&self, all: &ast::Arguments) -> Vec<Arg> {
        let argument = |argument| match argument {
            ast::ArgOrKeyword::Arg(ast::Expr::Starred(it)) => {
                Arg { kind: ArgKind::Spread, value: self.expr(&it.value) }
            }
            ast::ArgOrKeyword::Arg(value) => build::positional(self.expr(value)),
            ast::ArgOrKeyword::Keyword(it) => Arg {
                kind: it.arg.as_ref().map_or(ArgKind::Keywords, |name| ArgKind::Named(self.ident(name))),
                value: self.expr(&it.value),
            },
        };
        let mut arguments = Vec::with_capacity(all.len());
        arguments.extend(all.iter_source_order().map(argument));
        arguments
    }

    fn entry(&self, item: &ast::DictItem) -> Entry {
        match &item.key {
            Some(key) => Entry::Pair(self.expr(key), self.expr(&item.value)),
            None => Entry::Spread(self.expr(&item.value)),
        }
    }

    fn subscript(&self, node: &ast::ExprSubscript) -> ExprKind {
        let object = self.expr(&node.value);
        match &*node.slice {
            ast::Expr::Slice(ast::ExprSlice { lower, upper, step: None, .. }) => ExprKind::Slice {
                object: Box::new(object),
                start: lower.as_deref().map(|start| self.boxed(start)),
                end: upper.as_deref().map(|end| self.boxed(end)),
            },
            ast::Expr::Slice(slice) => ExprKind::Other(std::iter::once(object).chain(self.bounds(slice)).collect()),
            ast::Expr::Tuple(keys) if !keys.parenthesized => build::index(object, self.exprs(&keys.elts)),
            key => build::index(object, vec![self.expr(key)]),
        }
    }

    fn bounds(&self, slice: &ast::ExprSlice) -> impl Iterator<Item = Expr> {
        [&slice.lower, &slice.upper, &slice.step].into_iter().flatten().map(|bound| self.expr(bound))
    }

    fn comparison(&self, node: &ast::ExprCompare) -> ExprKind {
        let lefts = std::iter::once(self.expr(&node.left)).chain(node.comparators.iter().map(|left| self.again(left)));
        let terms = node.ops.iter().zip(&node.comparators).zip(lefts).map(|((op, right), left)| Expr {
            span: left.span.through(self.span(right)),
            kind: build::binary(op.as_str(), left, self.expr(right)),
        });
        build::chain("and", terms, self.span(node)).kind
    }

    fn comprehension(&self, key: Option<&ast::Expr>, element: &ast::Expr, loops: &[ast::Comprehension]) -> ExprKind {
        let clauses = loops.iter().flat_map(|it| {
            let conditions = it.ifs.iter().map(|condition| Clause::If(self.expr(condition)));
            std::iter::once(Clause::For(self.loop_target(&it.target), self.expr(&it.iter))).chain(conditions)
        });
        ExprKind::Comprehension(Box::new(Comprehension {
            key: key.map(|key| self.expr(key)),
            element: self.expr(element),
            clauses: clauses.collect(),
        }))
    }
}
