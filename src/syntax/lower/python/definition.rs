//! Python functions and classes.

use ruff_python_ast as ast;

use super::Lowering;
use crate::syntax::ir::*;
use crate::syntax::lower::build;

impl Lowering<'_> {
    pub(super) fn function(&self, def: &ast::StmtFunctionDef) -> Function {
        let (doc, body) = self.documented(&def.body, def);
        Function {
            name: Some(self.ident(&def.name)),
            returns: def.returns.as_deref().map(|returns| self.expr(returns)),
            decorators: self.decorators(&def.decorator_list),
            doc,
            is_async: def.is_async,
            ..build::function(FunctionKind::Plain, self.parameters(&def.parameters), Some(body), self.span(def))
        }
    }

    pub(super) fn class(&self, def: &ast::StmtClassDef) -> Class {
        let (doc, body) = self.documented(&def.body, def);
        let mut class = Class {
            bases: def.arguments.as_deref().map(|bases| self.arguments(bases)).unwrap_or_default(),
            decorators: self.decorators(&def.decorator_list),
            doc,
            ..build::class(ClassKind::Class, self.ident(&def.name), self.span(def))
        };
        add_members(&mut class, body.stmts);
        class
    }

    fn decorators(&self, decorators: &[ast::Decorator]) -> Vec<Expr> {
        decorators.iter().map(|decorator| self.expr(&decorator.expression)).collect()
    }

    /// The docstring, and the rest of the body.
    fn documented(&self, body: &[ast::Stmt], owner: impl ruff_text_size::Ranged) -> (Option<Doc>, Block) {
        let mut body = self.block(body, owner);
        let doc = body.stmts.first().and_then(docstring);
        if doc.is_some() {
            body.stmts.remove(0);
        }
        (doc, body)
    }

    pub(super) fn parameters(&self, all: &ast::Parameters) -> Vec<Param> {
        let plain =
            all.posonlyargs.iter().chain(&all.args).map(|it| (ast::AnyParameterRef::NonVariadic(it), ParamKind::Plain));
        let variadic = |it, kind| (ast::AnyParameterRef::Variadic(it), kind);
        let rest = all.vararg.as_deref().map(|it| variadic(it, ParamKind::Rest));
        let named = all.kwonlyargs.iter().map(|it| (ast::AnyParameterRef::NonVariadic(it), ParamKind::KeywordOnly));
        let keywords = all.kwarg.as_deref().map(|it| variadic(it, ParamKind::Keywords));
        let lower = |(parameter, kind): (ast::AnyParameterRef, ParamKind)| Param {
            pattern: self.pattern(parameter.name(), PatternKind::Bind(parameter.name().as_str().into())),
            ty: parameter.annotation().map(|ty| self.expr(ty)),
            default: parameter.default().map(|default| self.expr(default)),
            kind,
            decorators: Vec::new(),
            span: self.span(parameter),
        };
        plain.chain(rest).chain(named).chain(keywords).map(lower).collect()
    }
}

fn docstring(stmt: &Stmt) -> Option<Doc> {
    match &stmt.kind {
        StmtKind::Expr(Expr { kind: ExprKind::Str(text), span }) => Some(Doc { text: text.to_string(), span: *span }),
        _ => None,
    }
}

fn add_members(class: &mut Class, body: Vec<Stmt>) {
    let mut body = body.into_iter().peekable();
    while let Some(stmt) = body.next() {
        match stmt.kind {
            StmtKind::Function(function) => class.methods.push(*function),
            StmtKind::Expr(Expr { kind: ExprKind::If { then, otherwise, .. }, .. }) => {
                [Some(then), otherwise].into_iter().flatten().for_each(|block| add_members(class, block.stmts));
            }
            StmtKind::Class(inner) => class.nested.push(*inner),
            StmtKind::Let(binding) => {
                let doc = body.peek().and_then(docstring);
                for (pattern, value) in unpack(binding.pattern, binding.value) {
                    if let PatternKind::Bind(name) = pattern.kind {
                        let field =
                            build::field(Ident { name, span: pattern.span }, binding.ty.clone(), value, stmt.span);
                        class.fields.push(Field { doc: doc.clone(), ..field });
                    }
                }
            }
            _ => {}
        }
    }
}

/// `A, B = 1, 2` in a class makes two fields.
fn unpack(pattern: Pattern, value: Option<Expr>) -> Vec<(Pattern, Option<Expr>)> {
    let PatternKind::Sequence(names) = pattern.kind else { return vec![(pattern, value)] };
    let values = match value.map(|value| value.kind) {
        Some(ExprKind::List(_, values)) if values.len() == names.len() => values,
        _ => vec![build::unknown(pattern.span); names.len()],
    };
    names.into_iter().zip(values.into_iter().map(Some)).collect()
}
