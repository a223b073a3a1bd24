//! Reads the raw tokens of a macro or an attribute as expressions.
//!
//! Literals, paths and nested lists, which most are, are read here; the rest goes to the grammar.

use super::expression::expr;
use super::fragment::{self, Frame};
use super::{macros, types};
use crate::syntax::ir::*;
use crate::syntax::lower::build;
use crate::syntax::lower::node::Node;

/// The tokens between a tree's delimiters.
pub(super) fn inside(tree: Node) -> Vec<Node> {
    let is_content = |token: &Node| !token.is_trivia() && !matches!(token.kind(), "(" | ")" | "[" | "]" | "{" | "}");
    tree.children().filter(is_content).collect()
}

pub(super) fn is_group(token: Node, opener: char) -> bool {
    token.kind() == "token_tree" && token.text().starts_with(opener)
}

fn is_word(token: Node) -> bool {
    !token.kind().ends_with("_literal") && token.text().starts_with(|c: char| c.is_alphabetic() || c == '_')
}

/// Splits at commas, except those among a closure's parameters or type arguments.
pub(super) fn split<'t, 'a>(tokens: &'t [Node<'a>]) -> Vec<&'t [Node<'a>]> {
    let mut runs = Vec::new();
    let (mut start, mut angles, mut in_parameters) = (0, 0usize, false);
    for (position, token) in tokens.iter().enumerate() {
        let previous = if position == start { "" } else { tokens[position - 1].text() };
        match token.kind() {
            "," if angles == 0 && !in_parameters => {
                runs.push(&tokens[start..position]);
                start = position + 1;
            }
            "|" if in_parameters => in_parameters = false,
            "|" => in_parameters = matches!(previous, "" | "move" | "async" | "=" | ":" | "&" | "=>" | "|"),
            "<" if angles > 0 || matches!(previous, "" | "::") || is_type_name(previous) => angles += 1,
            ">" => angles = angles.saturating_sub(1),
            ">>" => angles = angles.saturating_sub(2),
            _ => {}
        }
    }
    runs.push(&tokens[start..]);
    runs.retain(|run| !run.is_empty());
    runs
}

/// `Vec`, but not `MAX`, which may be compared.
fn is_type_name(word: &str) -> bool {
    word.starts_with(char::is_uppercase) && word.contains(char::is_lowercase)
}

pub(super) fn arguments(tree: Node) -> Vec<Arg> {
    split(&inside(tree)).into_iter().map(argument).collect()
}

pub(super) fn argument(run: &[Node]) -> Arg {
    match run {
        [name, equals, value @ ..] if equals.kind() == "=" && !value.is_empty() => {
            let name = match expr(*name).kind {
                ExprKind::Str(text) => Ident { name: text, span: name.span() },
                _ => name.ident(),
            };
            Arg { kind: ArgKind::Named(name), value: expression(value) }
        }
        _ => build::positional(expression(run)),
    }
}

/// `run` must not be empty.
pub(super) fn expression(run: &[Node]) -> Expr {
    simple(run)
        .or_else(|| fragment::parse(run, Frame("(", ");"), |root| expr(root.part(0).part(0))))
        .or_else(|| fragment::parse(run, Frame("type T=", ";"), |root| types::ty(root.part(0).get("type"))))
        .unwrap_or_else(|| loose(run))
}

/// What can still be read in tokens that are no expression, such as a log field's `a = %b`.
fn loose(run: &[Node]) -> Expr {
    let span = run[0].span().through(run[run.len() - 1].span());
    let is_separator = |token: &Node| matches!(token.kind(), "=>" | ";" | "=" | ":" | "%" | "?" | "," | "@" | "#");
    let parts = if run.iter().any(is_separator) {
        run.split(is_separator).filter(|piece| !piece.is_empty()).map(expression).collect()
    } else {
        let part = |token: &Node| match token.kind() {
            "token_tree" => Some(inside(*token)).filter(|inner| !inner.is_empty()).map(|inner| loose(&inner)),
            _ => token.is_named().then(|| expr(*token)),
        };
        run.iter().filter_map(part).collect()
    };
    Expr { kind: ExprKind::Other(parts), span }
}

fn simple(run: &[Node]) -> Option<Expr> {
    let span = run.first()?.span().through(run.last()?.span());
    let kind = match run {
        [literal] if literal.kind().ends_with("_literal") => return Some(expr(*literal)),
        [list] if is_group(*list, '[') && !list.has(";") => {
            ExprKind::List(ListKind::List, split(&inside(*list)).into_iter().map(expression).collect())
        }
        // No Rust block starts with `"a":`, so a macro that takes this passes it on to `json!`.
        [object] if is_group(*object, '{') && starts_with_key(*object) => return Some(macros::json(run)),
        [path @ .., bang, tree] if bang.kind() == "!" && tree.kind() == "token_tree" => {
            let name = segments(path)?.pop()?;
            return Some(macros::expand(&name.name, run[0].span().through(bang.span()), *tree));
        }
        // Read here because an attribute's nested list, `range(min = 1)`, has named arguments.
        [path @ .., list] if is_group(*list, '(') => {
            let segments = segments(path)?;
            let callee = Expr { span: span.through(segments.last()?.span), kind: types::from_segments(segments) };
            build::call(callee, arguments(*list))
        }
        [object, dot, field] if dot.kind() == "." && is_word(*object) && is_word(*field) && field.text() != "await" => {
            build::member(object.expr(ExprKind::Name(object.name())), *field)
        }
        _ => types::from_segments(segments(run)?),
    };
    Some(Expr { kind, span })
}

fn starts_with_key(group: Node) -> bool {
    matches!(inside(group)[..], [key, colon, ..] if key.kind() == "string_literal" && colon.kind() == ":")
}

/// `None` unless the run is `a::b::c`.
fn segments(run: &[Node]) -> Option<Vec<Ident>> {
    let is_path = run.len() % 2 == 1
        && !matches!(run[0].text(), "return" | "break" | "continue")
        && run.chunks(2).all(|pair| is_word(pair[0]) && pair.get(1).is_none_or(|colons| colons.kind() == "::"));
    is_path.then(|| run.iter().step_by(2).map(|segment| segment.ident()).collect())
}
