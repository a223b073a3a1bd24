//! Python statements and definitions.

mod expression;
mod pattern;

pub(super) use expression::expr;
use expression::{arguments, sequence};
use pattern::{case_pattern, target};

use super::build;
use super::node::Node;
use crate::syntax::ir::*;

pub(super) fn statements(node: Node) -> Vec<Stmt> {
    let mut out = Vec::new();
    node.items().for_each(|child| statement(child, &mut out));
    out
}

fn block(node: Node) -> Block {
    build::block(statements(node), node.span())
}

fn statement(node: Node, out: &mut Vec<Stmt>) {
    let kind = match node.kind() {
        "expression_statement" if node.part(0).kind() == "assignment" => return assignment(node.part(0), out),
        "assignment" => return assignment(node, out),
        "expression_statement" => return out.push(node.stmt(StmtKind::Expr(sequence(node, node.parts())))),
        "function_definition" | "class_definition" => return out.push(definition(node, node)),
        "decorated_definition" => return out.push(definition(node.get("definition"), node)),
        "import_statement" | "import_from_statement" | "future_import_statement" => {
            return out.push(node.stmt(StmtKind::Import(imports(node))));
        }
        "global_statement" | "nonlocal_statement" => {
            return out.push(node.stmt(StmtKind::Global(node.parts().map(Node::name).collect())));
        }
        // The grammar takes `type(a).b = c` for an alias.
        "type_alias_statement" if node.get("left").text().starts_with('(') => {
            ExprKind::Other(node.parts().map(expr).collect())
        }
        "type_alias_statement" => {
            let name = node.get("left").part(0);
            let name = if name.kind() == "generic_type" { name.part(0) } else { name };
            let value = Some(expr(node.get("right")));
            return out.push(node.stmt(build::binding(LetKind::TypeAlias, build::bind(name), None, value)));
        }
        "ERROR" | "block" => return node.items().for_each(|child| statement(child, out)),
        "delete_statement" => {
            let targets = if node.part(0).kind() == "expression_list" { node.part(0) } else { node };
            let delete = |target| build::statement(node.expr(ExprKind::Delete(Box::new(expr(target)))));
            return out.extend(targets.parts().map(delete));
        }
        "for_statement" | "while_statement" => {
            out.push(build::statement(node.expr(repetition(node))));
            return statement(node.get("alternative").get("body"), out);
        }
        "pass_statement" | "" => return,
        "break_statement" => ExprKind::Break,
        "continue_statement" => ExprKind::Continue,
        "return_statement" => ExprKind::Return(node.parts().next().map(expr).map(Box::new)),
        "raise_statement" => ExprKind::Throw(node.parts().next().map(expr).map(Box::new)),
        "assert_statement" => assertion(node),
        "if_statement" => branches(node),
        "try_statement" => attempt(node),
        "with_statement" => with(node),
        "match_statement" => {
            let arms = node.get("body").parts().filter(|arm| arm.kind() == "case_clause").map(arm);
            ExprKind::Match(Box::new(sequence(node, node.fields("subject"))), arms.collect())
        }
        "print_statement" => {
            // The grammar reads `print >> f, x` as Python 2 does.
            let argument = |part: Node| match part.kind() {
                "chevron" => {
                    let name = Ident { name: "file".into(), span: part.span() };
                    Arg { kind: ArgKind::Named(name), value: expr(part.part(0)) }
                }
                _ => build::positional(expr(part)),
            };
            let keyword = node.or_absent(node.child("print"));
            build::call(build::name("print", keyword.span()), node.parts().map(argument).collect())
        }
        _ => ExprKind::Other(vec![expr(node)]),
    };
    out.push(build::statement(node.expr(kind)));
}

/// `a = b = v` assigns `v` to `b`, then `b` to `a`.
fn assignment(node: Node, out: &mut Vec<Stmt>) {
    let value = node.field("right").map(|right| match right.kind() {
        "assignment" => {
            assignment(right, out);
            let inner = right.get("left");
            if inner.may_repeat() { expr(inner) } else { build::unknown(inner.span()) }
        }
        _ => expr(right),
    });
    store(node, node.get("left"), node.field("type").map(expr), value, out);
}

fn store(whole: Node, left: Node, ty: Option<Expr>, value: Option<Expr>, out: &mut Vec<Stmt>) {
    if let Some(pattern) = target(left) {
        return out.push(whole.stmt(build::binding(LetKind::Variable, pattern, ty, value)));
    }
    let Some(value) = value else { return };
    if matches!(left.kind(), "attribute" | "subscript") {
        return out.push(build::statement(whole.expr(build::assign(expr(left), value))));
    }
    // No pattern can hold `self.a, self.b`, so each part gets an unknown value.
    let span = value.span;
    out.push(whole.stmt(StmtKind::Expr(value)));
    left.parts().for_each(|part| store(whole, part, None, Some(build::unknown(span)), out));
}

fn repetition(node: Node) -> ExprKind {
    let body = block(node.get("body"));
    match node.field("condition") {
        Some(condition) => build::repeat(Some(expr(condition)), body),
        None => build::for_each(pattern::loop_target(node.get("left")), expr(node.get("right")), body),
    }
}

fn assertion(node: Node) -> ExprKind {
    let message = node.parts().skip(1).map(expr).map(build::positional).collect();
    let error = node.expr(build::call(build::name("AssertionError", node.span()), message));
    let raise = build::statement(node.expr(ExprKind::Throw(Some(Box::new(error)))));
    let failed = node.part(0).expr(build::unary(UnaryOp::Not, expr(node.part(0))));
    build::branch(failed, build::block(vec![raise], node.span()), None)
}

fn branches(node: Node) -> ExprKind {
    let branch = |clause: Node, otherwise| {
        build::branch(expr(clause.get("condition")), block(clause.get("consequence")), otherwise)
    };
    let clauses: Vec<Node> = node.fields("alternative").collect();
    let otherwise = clauses.into_iter().rfold(None, |otherwise, clause| {
        Some(if clause.kind() == "else_clause" {
            block(clause.get("body"))
        } else {
            let span = clause.span().through(node.span());
            build::block(vec![build::statement(Expr { kind: branch(clause, otherwise), span })], span)
        })
    });
    branch(node, otherwise)
}

fn attempt(node: Node) -> ExprKind {
    let catch = |clause: Node| {
        let (caught, alias) = match clause.field("value") {
            Some(value) if value.kind() == "as_pattern" => (Some(value.part(0)), value.field("alias")),
            value => (value, clause.field("alias")),
        };
        let types = match caught {
            Some(tuple) if tuple.kind() == "tuple" => tuple.parts().map(expr).collect(),
            _ => caught.into_iter().chain(clause.fields("value").skip(1)).map(expr).collect(),
        };
        Catch { types, binding: alias.map(Node::ident), body: block(clause.last_part()), span: clause.span() }
    };
    ExprKind::Try(Box::new(Try {
        body: block(node.get("body")),
        catches: node.parts().filter(|clause| clause.kind() == "except_clause").map(catch).collect(),
        otherwise: node.child("else_clause").map(|clause| block(clause.get("body"))),
        finally: node.child("finally_clause").map(|clause| block(clause.last_part())),
    }))
}

fn with(node: Node) -> ExprKind {
    fn enter(item: Node, out: &mut Vec<Stmt>) {
        match item.kind() {
            "as_pattern" => store(item, item.get("alias").part(0), None, Some(expr(item.part(0))), out),
            // The grammar puts the `as` inside the last branch.
            "conditional_expression" if item.last_part().kind() == "as_pattern" => {
                store(item, item.last_part().get("alias").part(0), None, Some(expr(item)), out);
            }
            "with_clause" | "with_item" | "parenthesized_expression" | "tuple" => {
                item.parts().for_each(|part| enter(part, out));
            }
            _ => out.push(build::statement(expr(item))),
        }
    }
    let mut stmts = Vec::new();
    enter(node.part(0), &mut stmts);
    statement(node.get("body"), &mut stmts);
    build::nested(build::block(stmts, node.span()))
}

fn arm(node: Node) -> Arm {
    let mut patterns: Vec<_> = node.parts().filter(|part| part.kind() == "case_pattern").map(case_pattern).collect();
    let pattern = match &patterns[..] {
        [] => node.pattern(PatternKind::Other),
        [_] if !node.has(",") => patterns.remove(0),
        [first, ..] => Pattern {
            span: first.span.through(patterns[patterns.len() - 1].span),
            kind: PatternKind::Sequence(patterns),
        },
    };
    let guard = node.field("guard").map(|guard| expr(guard.part(0)));
    Arm { pattern, guard, body: block(node.get("consequence")), span: node.span() }
}

fn imports(node: Node) -> Vec<Import> {
    let dotted = |path: Node| path.text().chars().filter(|&c| !c.is_whitespace() && c != '\\').collect::<Name>();
    let from = match node.kind() {
        "future_import_statement" => Some(Name::new("__future__")),
        _ => node.field("module_name").map(dotted),
    };
    if let (Some(module), Some(star)) = (&from, node.child("wildcard_import")) {
        return vec![Import { module: module.clone(), item: Imported::Glob, local: None, span: star.span() }];
    }
    let import = |entry: Node| {
        let (path, alias) = (entry.field("name").unwrap_or(entry), entry.field("alias"));
        let (module, item) = match (&from, alias) {
            (Some(module), _) => (module.clone(), Imported::Name(dotted(path))),
            (None, None) if path.has(".") => (dotted(path), Imported::Package),
            (None, _) => (dotted(path), Imported::Module),
        };
        Import { module, item, local: Some(alias.unwrap_or(path.part(0)).ident()), span: entry.span() }
    };
    node.fields("name").map(import).collect()
}

/// A function or class; `whole` includes its decorators.
fn definition(node: Node, whole: Node) -> Stmt {
    let decorators = whole.parts().filter(|part| part.kind() == "decorator").map(|part| expr(part.part(0))).collect();
    let name = node.get("name").ident();
    let mut body = block(node.get("body"));
    let doc = body.stmts.first().and_then(docstring);
    if doc.is_some() {
        body.stmts.remove(0);
    }
    if node.kind() == "class_definition" {
        let bases = node.field("superclasses").map(arguments).unwrap_or_default();
        let mut class = Class { bases, decorators, doc, ..build::class(ClassKind::Class, name, whole.span()) };
        add_members(&mut class, body.stmts);
        return class.into();
    }
    Stmt::from(Function {
        name: Some(name),
        returns: node.field("return_type").map(expr),
        decorators,
        doc,
        is_async: node.has("async"),
        ..build::function(FunctionKind::Plain, parameters(node.get("parameters")), Some(body), whole.span())
    })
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

fn parameters(node: Node) -> Vec<Param> {
    let mut plain = ParamKind::Plain;
    let mut params = Vec::new();
    for part in node.parts() {
        let name = match part.kind() {
            "positional_separator" => continue,
            "keyword_separator" => {
                plain = ParamKind::KeywordOnly;
                continue;
            }
            "typed_parameter" | "default_parameter" | "typed_default_parameter" => part.part(0),
            _ => part,
        };
        let (name, kind) = match name.kind() {
            "list_splat_pattern" => {
                plain = ParamKind::KeywordOnly;
                (name.part(0), ParamKind::Rest)
            }
            "dictionary_splat_pattern" => (name.part(0), ParamKind::Keywords),
            _ => (name, plain),
        };
        let (ty, default) = (part.field("type").map(expr), part.field("value").map(expr));
        params.push(Param { ty, default, kind, ..build::param(part, pattern::loop_target(name)) });
    }
    params
}
