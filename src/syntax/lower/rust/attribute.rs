//! Rust attributes and doc comments, which the grammar makes siblings of their item.

use super::expression::expr;
use super::{tokens, types};
use crate::base::Span;
use crate::syntax::ir::*;
use crate::syntax::lower::node::Node;
use crate::syntax::lower::{build, literal};

/// What stands before an item, a field or a parameter.
#[derive(Default)]
pub(super) struct Preamble {
    pub decorators: Vec<Expr>,
    pub doc: Option<Doc>,
    first_attribute: Option<Span>,
    is_test: bool,
}

impl Preamble {
    /// Pairs each child with what stands before it, and leaves out those that only tests compile.
    pub(super) fn attach<'a>(parent: Node<'a>) -> impl Iterator<Item = (Node<'a>, Self)> {
        let mut pending = Self::default();
        parent.children().filter(|child| child.is_named() || child.kind() == "_").filter_map(move |child| {
            match child.kind() {
                "line_comment" | "block_comment" => pending.add_comment(child),
                "attribute_item" => {
                    pending.first_attribute.get_or_insert(child.span());
                    pending.add(attribute(child.part(0)));
                }
                "visibility_modifier" => {}
                _ => return Some((child, std::mem::take(&mut pending))).filter(|(_, preamble)| !preamble.is_test),
            }
            None
        })
    }

    /// The span of `item` with its attributes.
    pub(super) fn span(&self, item: Node) -> Span {
        self.first_attribute.unwrap_or(item.span()).through(item.span())
    }

    /// The place of its `#[cfg(..)]`.
    pub(super) fn condition(&self) -> Option<Span> {
        self.decorators.iter().find(|attribute| last_segment(attribute) == "cfg").map(|attribute| attribute.span)
    }

    /// From `#[path = ".."]`.
    pub(super) fn path(&self) -> Option<Name> {
        self.decorators.iter().find_map(|attribute| assigned_text(attribute, "path")).cloned()
    }

    fn add_comment(&mut self, comment: Node) {
        if comment.field("outer").is_none() {
            return;
        }
        let text = comment.text().trim_end_matches(['\r', '\n']);
        let span = comment.view.span(comment.range().start..comment.range().start + text.len());
        match text.strip_prefix("///") {
            Some(line) => self.add_doc(line, span),
            None => self.add_doc(&literal::unframe(text).unwrap_or_default(), span),
        }
    }

    fn add_doc(&mut self, line: &str, span: Span) {
        let line = line.strip_prefix(' ').unwrap_or(line);
        match &mut self.doc {
            Some(doc) => {
                doc.text.extend(["\n", line]);
                doc.span = doc.span.through(span);
            }
            None => self.doc = Some(Doc { text: line.to_owned(), span }),
        }
    }

    fn add(&mut self, attribute: Expr) {
        if let Some(text) = assigned_text(&attribute, "doc") {
            return self.add_doc(text, attribute.span);
        }
        match (last_segment(&attribute), &attribute.kind) {
            ("test", _) => self.is_test = true,
            ("cfg", ExprKind::Call(call)) if requires_test(call) => self.is_test = true,
            ("cfg_attr", ExprKind::Call(call)) => {
                if !call.args.first().is_some_and(is_test_condition) {
                    call.args.iter().skip(1).for_each(|inner| self.add(from_argument(inner.clone())));
                }
            }
            _ => self.decorators.push(attribute),
        }
    }
}

/// `#[a = b]` is an assignment.
fn attribute(node: Node) -> Expr {
    let path = types::path(node.part(0));
    match (node.field("arguments"), node.field("value")) {
        (Some(list), _) => node.expr(build::call(path, tokens::arguments(list))),
        (_, Some(value)) => node.expr(build::assign(path, expr(value))),
        _ => path,
    }
}

fn from_argument(argument: Arg) -> Expr {
    let ArgKind::Named(name) = argument.kind else { return argument.value };
    Expr {
        span: name.span.through(argument.value.span),
        kind: build::assign(build::name(&name.name, name.span), argument.value),
    }
}

fn assigned_text<'a>(attribute: &'a Expr, name: &str) -> Option<&'a Name> {
    let ExprKind::Assign { target, value, .. } = &attribute.kind else { return None };
    match &value.kind {
        ExprKind::Str(text) if last_segment(target) == name => Some(text),
        _ => None,
    }
}

fn last_segment(attribute: &Expr) -> &str {
    match &attribute.kind {
        ExprKind::Name(name) => name,
        ExprKind::Path(segments) => segments.last().map_or("", |segment| &segment.name),
        ExprKind::Call(call) => last_segment(&call.callee),
        _ => "",
    }
}

fn requires_test(conditions: &Call) -> bool {
    conditions.args.iter().any(is_test_condition)
}

fn is_test_condition(condition: &Arg) -> bool {
    match &condition.value.kind {
        ExprKind::Name(name) => name == "test",
        ExprKind::Call(call) => last_segment(&call.callee) == "all" && requires_test(call),
        _ => false,
    }
}
