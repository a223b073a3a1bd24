//! TypeScript and JavaScript statements.

mod bundle;
mod definition;
mod expression;
mod module;
mod types;

use definition::Comments;
use expression::{expr, pattern};

use super::build;
use super::node::Node;
use crate::base::Span;
use crate::syntax::ir::*;

pub(in crate::syntax) fn file(root: Node) -> Vec<Stmt> {
    bundle::statements(root).unwrap_or_else(|| statements(root))
}

fn statements(node: Node) -> Vec<Stmt> {
    let mut out = Vec::new();
    append(node.children(), &mut out);
    out
}

fn append<'a>(children: impl Iterator<Item = Node<'a>>, out: &mut Vec<Stmt>) {
    for (child, comment) in Comments::attach(children) {
        let first = out.len();
        statement(child, out);
        if let Some(stmt) = out.get_mut(first) {
            comment.document_statement(stmt);
        }
    }
}

/// A braced block, or the single statement that stands for one.
fn block(node: Node) -> Block {
    let mut stmts = Vec::new();
    match node.kind() {
        "statement_block" => append(node.children(), &mut stmts),
        _ => statement(node, &mut stmts),
    }
    build::block(stmts, node.span())
}

fn statement(node: Node, out: &mut Vec<Stmt>) {
    let kind = match node.kind() {
        "expression_statement" if node.part(0).kind() == "internal_module" => return statement(node.part(0), out),
        "expression_statement" => return out.push(node.stmt(StmtKind::Expr(expr(node.part(0))))),
        "lexical_declaration" | "variable_declaration" => return declarations(node, out),
        "function_declaration" | "generator_function_declaration" => {
            return out.push(definition::function(node).into());
        }
        "class_declaration" | "abstract_class_declaration" => return out.push(definition::class(node).into()),
        "interface_declaration" => return out.push(definition::interface(node).into()),
        "enum_declaration" => return out.push(definition::enumeration(node).into()),
        "type_alias_declaration" => {
            let (name, value) = (build::bind(node.get("name")), types::ty(node.get("value")));
            return out.push(node.stmt(build::binding(LetKind::TypeAlias, name, None, Some(value))));
        }
        "import_alias" => {
            let (name, value) = (build::bind(node.part(0)), expr(node.part(1)));
            return out.push(node.stmt(build::binding(LetKind::Constant, name, None, Some(value))));
        }
        "import_statement" => return out.push(node.stmt(StmtKind::Import(module::imports(node)))),
        "export_statement" => return module::export(node, out),
        "internal_module" | "module" => {
            let body = Some(statements(node.get("body")));
            let namespace = Submodule { name: node.get("name").ident(), body, path: None };
            return out.push(node.stmt(StmtKind::Module(Box::new(namespace))));
        }
        "labeled_statement" => return statement(node.get("body"), out),
        "ERROR" => return append(node.children(), out),
        "function_signature"
        | "ambient_declaration"
        | "empty_statement"
        | "debugger_statement"
        | "hash_bang_line"
        | "" => return,
        "return_statement" => ExprKind::Return(node.parts().next().map(expr).map(Box::new)),
        "throw_statement" => ExprKind::Throw(Some(Box::new(expr(node.part(0))))),
        "break_statement" => ExprKind::Break,
        "continue_statement" => ExprKind::Continue,
        "statement_block" => build::nested(block(node)),
        "with_statement" => build::nested(block(node.get("body"))),
        "if_statement" => {
            let otherwise = node.field("alternative").map(|clause| block(clause.part(0)));
            build::branch(expr(node.get("condition")), block(node.get("consequence")), otherwise)
        }
        "do_statement" => loop_with_first_round(node),
        "while_statement" => build::repeat(Some(expr(node.get("condition"))), block(node.get("body"))),
        "for_statement" => counting_loop(node),
        "for_in_statement" => iteration(node),
        "switch_statement" => ExprKind::Match(Box::new(expr(node.get("value"))), arms(node.get("body"))),
        "try_statement" => attempt(node),
        _ => ExprKind::Other(vec![expr(node)]),
    };
    out.push(build::statement(node.expr(kind)));
}

fn declarations(node: Node, out: &mut Vec<Stmt>) {
    let kind = if node.has("const") { LetKind::Constant } else { LetKind::Variable };
    let is_alone = node.parts().count() == 1;
    for declarator in node.parts() {
        let (ty, value) = (declarator.field("type").map(types::ty), declarator.field("value").map(expr));
        let whole = if is_alone { node } else { declarator };
        out.push(whole.stmt(build::binding(kind, pattern(declarator.get("name")), ty, value)));
    }
}

/// `do { .. } while (more)` is `let first = true; while (first || more) { first = false; .. }`.
fn loop_with_first_round(node: Node) -> ExprKind {
    const FIRST: &str = "<first>";
    let (mut body, more) = (block(node.get("body")), expr(node.get("condition")));
    let start = Span { end: body.span.start, ..body.span };
    let at_start = |kind| Expr { kind, span: start };
    let pattern = Pattern { kind: PatternKind::Bind(FIRST.into()), span: start };
    let first = build::binding(LetKind::Variable, pattern, None, Some(at_start(ExprKind::Bool(true))));
    let no_longer = build::assign(build::name(FIRST, start), at_start(ExprKind::Bool(false)));
    body.stmts.insert(0, build::statement(at_start(no_longer)));
    let goes_on = Expr { span: more.span, kind: build::binary("||", build::name(FIRST, more.span), more) };
    let repeated = build::statement(node.expr(build::repeat(Some(goes_on), body)));
    build::nested(build::block(vec![Stmt { kind: first, span: start }, repeated], node.span()))
}

fn counting_loop(node: Node) -> ExprKind {
    let mut stmts = Vec::new();
    let initializer = node.get("initializer");
    match initializer.kind() {
        "lexical_declaration" | "variable_declaration" | "empty_statement" => statement(initializer, &mut stmts),
        _ => stmts.push(build::statement(expr(initializer))),
    }
    let condition = node.fields("condition").find(|part| !matches!(part.kind(), ";" | "empty_statement")).map(expr);
    let mut body = block(node.get("body"));
    body.stmts.extend(node.field("increment").map(expr).map(build::statement));
    stmts.push(build::statement(node.expr(build::repeat(condition, body))));
    build::nested(build::block(stmts, node.span()))
}

fn iteration(node: Node) -> ExprKind {
    let mut iterable = expr(node.get("right"));
    if node.get("operator").kind() == "in" {
        let span = iterable.span;
        let keys = ExprKind::Member(Box::new(build::name("Object", span)), Ident { name: "keys".into(), span });
        iterable = Expr { kind: build::call(Expr { kind: keys, span }, vec![build::positional(iterable)]), span };
    }
    build::for_each(pattern(node.get("left")), iterable, block(node.get("body")))
}

fn attempt(node: Node) -> ExprKind {
    let catch = |clause: Node| Catch {
        types: Vec::new(),
        binding: clause.field("parameter").filter(|name| name.kind() == "identifier").map(Node::ident),
        body: block(clause.get("body")),
        span: clause.span(),
    };
    ExprKind::Try(Box::new(Try {
        body: block(node.get("body")),
        catches: node.fields("handler").map(catch).collect(),
        otherwise: None,
        finally: node.field("finalizer").map(|clause| block(clause.get("body"))),
    }))
}

fn arms(body: Node) -> Vec<Arm> {
    let cases: Vec<Node> = body.parts().collect();
    let (mut arms, mut default) = (Vec::new(), None);
    let mut rest = &cases[..];
    while !rest.is_empty() {
        let last = rest.iter().position(|case| case.field("body").is_some()).unwrap_or(rest.len() - 1);
        let (group, later) = rest.split_at(last + 1);
        let span = group[0].span().through(group[last].span());
        let arm = Arm { pattern: labels(group), guard: None, body: case_body(group[last], later), span };
        if group.iter().any(|case| case.kind() == "switch_default") {
            default = Some(arm);
        } else {
            arms.push(arm);
        }
        rest = later;
    }
    arms.extend(default);
    arms
}

fn labels(cases: &[Node]) -> Pattern {
    let label = |case: &Node| match case.field("value") {
        Some(value) => value.pattern(PatternKind::Value(expr(value))),
        None => case.or_absent(case.child("default")).pattern(PatternKind::Wildcard),
    };
    let mut labels: Vec<Pattern> = cases.iter().map(label).collect();
    if labels.len() == 1 {
        return labels.remove(0);
    }
    Pattern { span: labels[0].span.through(labels[labels.len() - 1].span), kind: PatternKind::Or(labels) }
}

fn case_body(case: Node, later: &[Node]) -> Block {
    fn append_case(case: Node, out: &mut Vec<Stmt>) {
        append(case.children().filter(|child| child.role() != "value"), out);
    }
    let mut stmts = Vec::new();
    append_case(case, &mut stmts);
    let span = stmts.first().map_or(case.span(), |first| first.span.through(case.span()));
    for &next in later {
        if leaves(&stmts) {
            break;
        }
        if !next.may_repeat() {
            stmts.push(build::statement(build::unknown(next.span())));
            break;
        }
        append_case(next, &mut stmts);
    }
    drop_closing_break(&mut stmts);
    build::block(stmts, span)
}

/// Whether control never runs off the end of these statements.
fn leaves(stmts: &[Stmt]) -> bool {
    let Some(Stmt { kind: StmtKind::Expr(last), .. }) = stmts.last() else { return false };
    match &last.kind {
        ExprKind::Break | ExprKind::Continue | ExprKind::Return(_) | ExprKind::Throw(_) => true,
        ExprKind::Block(block) => leaves(&block.stmts),
        ExprKind::If { then, otherwise: Some(otherwise), .. } => leaves(&then.stmts) && leaves(&otherwise.stmts),
        ExprKind::Try(attempt) => {
            leaves(&attempt.body.stmts) && attempt.catches.iter().all(|catch| leaves(&catch.body.stmts))
        }
        ExprKind::Match(_, arms) => {
            arms.last().is_some_and(|arm| arm.pattern.kind == PatternKind::Wildcard)
                && arms.iter().all(|arm| leaves(&arm.body.stmts))
        }
        _ => false,
    }
}

fn drop_closing_break(stmts: &mut Vec<Stmt>) {
    let Some(Stmt { kind: StmtKind::Expr(last), .. }) = stmts.last_mut() else { return };
    match &mut last.kind {
        ExprKind::Break => drop(stmts.pop()),
        ExprKind::Block(block) => drop_closing_break(&mut block.stmts),
        _ => {}
    }
}
