//! Finds the author's own code that tests or changes an argument before the handler gets it. No schema shows that.

use super::Evaluator;
use crate::eval::{CallTerm, Scope, Term, Value, last_name};
use crate::model::Declaration;
use crate::syntax::ir::{ArgKind, Expr, ExprKind};
use crate::syntax::outline::Node;
use crate::syntax::{ir, outline};
use crate::text::Vocabulary;

/// Methods of a schema, markers in a Python type, and functions of a pipe.
static RUNS_OWN_CODE: Vocabulary = Vocabulary::new(
    "refine superRefine transform catch preprocess narrow filter makeFilter fallback AfterValidator BeforeValidator PlainValidator \
     WrapValidator",
);

pub(super) fn has_validator(evaluator: &Evaluator<'_>, declaration: &Declaration) -> bool {
    let place = declaration.span;
    let source = evaluator.workspace.source(place.file);
    let Some((module, scope)) =
        source.and_then(|it| evaluator.loaded(&it.path)).and_then(|it| Some((it.ir?, it.scope())))
    else {
        return false;
    };
    let mut is_found = false;
    outline::walk_module(module, &mut |node| {
        let is_around = node.span().contains(place);
        is_found |= match node {
            Node::Expr(expr) if place.contains(expr.span) => runs_own_code(expr) || builds_on_own_code(expr, scope),
            Node::Function(function) if is_around => function
                .params
                .iter()
                .any(|param| place.contains(param.span) && param.ty.iter().any(|ty| has_marker(ty, scope))),
            Node::Class(class) if is_around => validates_field(class, declaration, scope),
            _ => false,
        };
        !is_found && is_around && !place.contains(node.span())
    });
    is_found
}

fn links(schema: &Expr) -> impl Iterator<Item = &Expr> {
    std::iter::successors(Some(schema), |link| match &link.kind {
        ExprKind::Call(call) => Some(&call.callee),
        ExprKind::Member(inner, _) => Some(inner),
        _ => None,
    })
}

/// Whether a schema starts from one that is written elsewhere, and that runs the author's code.
fn builds_on_own_code<'a>(schema: &Expr, scope: &'a Scope<'a>) -> bool {
    let Some(ExprKind::Name(base)) = links(schema).last().map(|first| &first.kind) else { return false };
    let steps = scope.peek(base).into_iter().flat_map(|(base, _)| base.sources());
    steps.filter_map(|step| step.call()?.name()).any(|name| RUNS_OWN_CODE.has(name))
}

fn runs_own_code(schema: &Expr) -> bool {
    links(schema).any(|link| match &link.kind {
        // These only list steps, and a step that is no call of the library's may be anything.
        ExprKind::Call(call) if matches!(last_name(&call.callee), "pipe" | "check") => {
            let is_own = |step: &Expr| !matches!(step.kind, ExprKind::Call(_)) || runs_own_code(step);
            is_chained_zod_pipe(call) || call.args.iter().any(|step| is_own(&step.value))
        }
        ExprKind::Call(call) => RUNS_OWN_CODE.has(last_name(&call.callee)),
        _ => false,
    })
}

/// `schema.pipe(z.number())` hands the value on to a second schema.
fn is_chained_zod_pipe(call: &ir::Call) -> bool {
    let is_on_call = matches!(&call.callee.kind, ExprKind::Member(owner, _) if matches!(owner.kind, ExprKind::Call(_)));
    is_on_call && last_name(&call.callee) == "pipe"
}

fn has_marker<'a>(ty: &Expr, scope: &'a Scope<'a>) -> bool {
    let is_marker = |part: &Value<'_>| part.call().and_then(CallTerm::name).is_some_and(|name| RUNS_OWN_CODE.has(name));
    match &ty.kind {
        ExprKind::Index(_, parts) => parts.iter().any(|part| runs_own_code(part) || has_marker(part, scope)),
        ExprKind::Binary(_, left, right) => has_marker(left, scope) || has_marker(right, scope),
        ExprKind::Name(alias) => {
            matches!(scope.peek(alias).and_then(|(ty, _)| ty.term()), Some(Term::Index(_, parts)) if parts.iter().any(is_marker))
        }
        _ => false,
    }
}

fn validates_field<'a>(class: &ir::Class, declaration: &Declaration, scope: &'a Scope<'a>) -> bool {
    let Some(field) = class.fields.iter().find(|field| field.name.name == declaration.name) else { return false };
    let decorators = class.methods.iter().flat_map(|method| &method.decorators).chain(&field.decorators);
    let mut calls = decorators.filter_map(|decorator| match &decorator.kind {
        ExprKind::Call(call) => Some(call),
        _ => None,
    });
    let names_field =
        |arg: &ir::Arg| outline::plain_text(&arg.value).is_some_and(|name| name == "*" || name == declaration.name);
    let names_reader = |arg: &ir::Arg| matches!(&arg.kind, ArgKind::Named(key) if key.name.ends_with("with"));
    let runs_afterwards = |method: &ir::Function| method.name.as_ref().is_some_and(|it| it.name.contains("post_init"));
    let changes_case = |field: &ir::Field| {
        let words = field.value.iter().flat_map(|value| outline::words(Node::Expr(value)));
        field.name.name == "model_config" && words.into_iter().any(|word| word.starts_with("str_to_"))
    };
    field.ty.iter().any(|ty| has_marker(ty, scope))
        || class.methods.iter().any(runs_afterwards)
        || (class.fields.iter().any(changes_case)
            && field.ty.iter().any(|ty| outline::words(Node::Expr(ty)).contains(&"str")))
        || calls.any(|call| match last_name(&call.callee) {
            "field_validator" | "validator" => call.args.iter().any(names_field),
            "model_validator" | "root_validator" => true,
            "serde" => call.args.iter().any(names_reader),
            _ => false,
        })
}
