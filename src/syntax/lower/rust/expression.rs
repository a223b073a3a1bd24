//! Rust expressions.

use std::borrow::Cow;

use super::pattern::pattern;
use super::types::{self, path};
use super::{block, macros, parameters};
use crate::syntax::ir::*;
use crate::syntax::lower::node::Node;
use crate::syntax::lower::{build, literal};

pub(super) fn expr(node: Node) -> Expr {
    node.expr(match node.kind() {
        "identifier" | "self" | "metavariable" | "primitive_type" | "scoped_identifier" => return path(node),
        "field_expression" => build::member(expr(node.get("value")), node.get("field")),
        "call_expression" => call(node),
        "string_literal" | "raw_string_literal" | "char_literal" => match text(node) {
            Some(text) => ExprKind::Str(text.into()),
            None => ExprKind::Other(Vec::new()),
        },
        "integer_literal" | "float_literal" => literal::number(node.text()),
        "boolean_literal" => ExprKind::Bool(node.text() == "true"),
        "unit_expression" => ExprKind::Null,
        "macro_invocation" => return macros::invocation(node),
        "reference_expression" | "type_cast_expression" => return expr(node.get("value")),
        "parenthesized_expression" | "generic_function" => return expr(node.part(0)),
        "await_expression" => return build::awaited(expr(node.part(0))),
        "try_expression" => ExprKind::Propagate(Box::new(expr(node.part(0)))),
        "unary_expression" if node.has("*") => return expr(node.part(0)),
        "unary_expression" if node.has("!") => build::unary(UnaryOp::Not, expr(node.part(0))),
        "unary_expression" | "negative_literal" => build::unary(UnaryOp::Negate, expr(node.part(0))),
        "binary_expression" => build::infix(node, expr),
        "assignment_expression" | "compound_assignment_expr" => assignment(node),
        "range_expression" if node.parts().count() == 2 => {
            build::binary(if node.has("..") { ".." } else { "..=" }, expr(node.part(0)), expr(node.part(1)))
        }
        "index_expression" => index(expr(node.part(0)), node.part(1)),
        "array_expression" if node.field("length").is_none() => build::list(ListKind::List, node, expr),
        "tuple_expression" => build::list(ListKind::Tuple, node, expr),
        "struct_expression" => structure(node),
        "closure_expression" => {
            let (params, body) = (parameters(node.get("parameters")), Some(body(node.get("body"))));
            let closure = build::function(FunctionKind::Closure, params, body, node.span());
            let returns = node.field("return_type").map(types::ty);
            return Function { returns, is_async: node.has("async"), ..closure }.into();
        }
        "block" => build::nested(block(node)),
        "unsafe_block" | "async_block" | "const_block" | "try_block" | "gen_block" => return expr(node.last_part()),
        "if_expression" => {
            let otherwise = node.field("alternative").map(|clause| body(clause.part(0)));
            build::branch(expr(node.get("condition")), block(node.get("consequence")), otherwise)
        }
        "let_condition" => build::test(expr(node.get("value")), pattern(node.get("pattern"))),
        "let_chain" => return build::chain("&&", node.parts().map(expr), node.span()),
        "match_expression" => {
            ExprKind::Match(Box::new(expr(node.get("value"))), node.get("body").parts().map(arm).collect())
        }
        "for_expression" => {
            build::for_each(pattern(node.get("pattern")), expr(node.get("value")), block(node.get("body")))
        }
        "while_expression" | "loop_expression" => {
            build::repeat(node.field("condition").map(expr), block(node.get("body")))
        }
        "return_expression" => ExprKind::Return(node.parts().next().map(expr).map(Box::new)),
        "yield_expression" => ExprKind::Yield(node.parts().next().map(expr).map(Box::new)),
        "break_expression" => match node.parts().find(|part| part.kind() != "label") {
            Some(value) => {
                let stmts = [expr(value), node.expr(ExprKind::Break)].map(build::statement);
                build::nested(build::block(stmts.into(), node.span()))
            }
            None => ExprKind::Break,
        },
        "continue_expression" => ExprKind::Continue,
        _ => ExprKind::Other(node.items().map(expr).collect()),
    })
}

/// The body of a closure, an arm or an `else`, which need not have braces.
pub(super) fn body(node: Node) -> Block {
    match expr(node) {
        Expr { kind: ExprKind::Block(block), .. } => *block,
        value => build::value_block(value),
    }
}

pub(super) fn arm(node: Node) -> Arm {
    let head = node.get("pattern");
    Arm {
        pattern: pattern(head),
        guard: head.field("condition").map(expr),
        body: body(node.get("value")),
        span: node.span(),
    }
}

/// The text between a literal's quotes as written, and whether the literal is raw.
pub(super) fn quoted(node: Node<'_>) -> Option<(&str, bool)> {
    let text = node.text();
    let (prefix, rest) = text.split_once(['"', '\''])?;
    let inner = rest.get(..rest.rfind(['"', '\''])?)?;
    Some((inner, prefix.contains('r')))
}

fn text(node: Node<'_>) -> Option<Cow<'_, str>> {
    match quoted(node)? {
        (inner, true) => Some(literal::unix_lines(inner)),
        (inner, false) => literal::unescape(inner, escape),
    }
}

fn call(node: Node) -> ExprKind {
    let callee = node.get("function");
    let mut type_args = Vec::new();
    types::callee_arguments(callee, &mut type_args);
    let is_lent = |item: Node| {
        item.kind() == "reference_expression" && item.parts().any(|part| part.kind() == "mutable_specifier")
    };
    let argument = |item: Node| match expr(item) {
        value if item.is_error() => build::broken_argument(value),
        value @ Expr { kind: ExprKind::Name(_), .. } if is_lent(item) => Arg { kind: ArgKind::Lent, value },
        value => build::positional(value),
    };
    let args = node.get("arguments").items().filter(|item| item.kind() != "attribute_item").map(argument).collect();
    ExprKind::Call(Box::new(Call {
        callee: expr(callee),
        args: build::fitted(args),
        type_args,
        is_new: false,
        is_awaited: false,
    }))
}

fn index(object: Expr, position: Node) -> ExprKind {
    // The grammar reads `..=b` as `.. = b`.
    if position.kind() == "assignment_expression" && position.get("left").text() == ".." {
        let end = build::binary("+", expr(position.get("right")), position.get("left").expr(ExprKind::Int(1)));
        return ExprKind::Slice { object: Box::new(object), start: None, end: Some(Box::new(position.expr(end))) };
    }
    if position.kind() != "range_expression" {
        return build::index(object, vec![expr(position)]);
    }
    let dots = position.or_absent(position.children().find(|child| !child.is_named()));
    let (start, end): (Vec<Node>, _) = position.parts().partition(|bound| bound.range().start < dots.range().start);
    let end = end.first().map(|&end| match dots.kind() {
        ".." => expr(end),
        _ => end.expr(build::binary("+", expr(end), dots.expr(ExprKind::Int(1)))),
    });
    ExprKind::Slice {
        object: Box::new(object),
        start: start.first().map(|&start| Box::new(expr(start))),
        end: end.map(Box::new),
    }
}

fn structure(node: Node) -> ExprKind {
    let key = |name: Node| build::string(name.name(), name.span());
    let entry = |item: Node| match item.kind() {
        "field_initializer" => Entry::Pair(key(item.get("field")), expr(item.get("value"))),
        "shorthand_field_initializer" => Entry::Pair(key(item.last_part()), expr(item.last_part())),
        "base_field_initializer" => Entry::Spread(expr(item.part(0))),
        _ => Entry::Spread(expr(item)),
    };
    let mut entries: Vec<Entry> = node.get("body").items().map(entry).collect();
    entries.sort_by_key(|entry| matches!(entry, Entry::Pair(..)));
    ExprKind::Struct(Box::new(path(node.get("name"))), entries)
}

/// A [`literal::Escape`].
pub(super) fn escape<'a>(text: &'a str, value: &mut String) -> Option<&'a str> {
    if let Some(next_line) = text.strip_prefix('\n') {
        return Some(next_line.trim_start_matches([' ', '\t', '\n']));
    }
    // Rust has no octal escapes, so the digits after `\0` are text.
    if let Some(rest) = text.strip_prefix('0') {
        value.push('\0');
        return Some(rest);
    }
    literal::escape(text, value)
}

fn assignment(node: Node) -> ExprKind {
    let left = node.get("left");
    let mut assignment = match node.kind() {
        "assignment_expression" => build::assign(expr(left), expr(node.get("right"))),
        _ => build::compound_assign(node, expr),
    };
    if let ExprKind::Assign { is_through, .. } = &mut assignment {
        *is_through = left.kind() == "unary_expression";
    }
    assignment
}
