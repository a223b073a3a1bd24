//! Describes the nodes above a word as tree-sitter's grammar would, for the queries to match.

use ruff_python_ast::visitor::source_order::{SourceOrderVisitor, TraversalSignal};
use ruff_python_ast::{AnyNodeRef, Stmt};
use ruff_text_size::{Ranged, TextRange};

use crate::syntax::sites::Link;

/// Gives `found` the lineage of each name or string that holds one of the sorted `offsets`, the root first.
pub(super) fn visit(body: &[Stmt], offsets: &[usize], found: &mut dyn FnMut(&[Link])) {
    Search { offsets, found, nodes: Vec::new(), links: Vec::new() }.visit_body(body);
}

struct Search<'a, 's> {
    offsets: &'s [usize],
    found: &'s mut dyn FnMut(&[Link]),
    nodes: Vec<AnyNodeRef<'a>>,
    /// One for each node.
    links: Vec<Link>,
}

impl<'a> SourceOrderVisitor<'a> for Search<'a, '_> {
    fn enter_node(&mut self, node: AnyNodeRef<'a>) -> TraversalSignal {
        let (kind, range) = kind_and_range(node);
        let field = self.nodes.last().map_or("", |parent| field(*parent, node.range()));
        self.nodes.push(node);
        self.links.push(Link { kind, field, range: range.into() });
        let next = self.offsets.get(self.offsets.partition_point(|at| *at < range.start().into()));
        if next.is_none_or(|at| *at >= range.end().into()) {
            return TraversalSignal::Skip;
        }
        if matches!(kind, "identifier" | "string_content") {
            (self.found)(&self.links);
        }
        TraversalSignal::Traverse
    }

    fn leave_node(&mut self, _: AnyNodeRef<'a>) {
        self.nodes.pop();
        self.links.pop();
    }
}

/// Only the kinds that `queries/python` names are told apart.
fn kind_and_range(node: AnyNodeRef) -> (&'static str, TextRange) {
    match node {
        AnyNodeRef::ExprName(_) | AnyNodeRef::Identifier(_) => ("identifier", node.range()),
        AnyNodeRef::StringLiteral(text) => ("string_content", text.content_range()),
        AnyNodeRef::BytesLiteral(text) => ("string_content", text.content_range()),
        AnyNodeRef::InterpolatedStringLiteralElement(_) => ("string_content", node.range()),
        AnyNodeRef::Decorator(_) => ("decorator", node.range()),
        _ => ("other", node.range()),
    }
}

/// Likewise for fields.
fn field(parent: AnyNodeRef, child: TextRange) -> &'static str {
    let (name, range) = match parent {
        AnyNodeRef::ExprCall(call) => ("function", call.func.range()),
        AnyNodeRef::ExprAttribute(member) => ("attribute", member.attr.range()),
        AnyNodeRef::ExprSubscript(index) => ("value", index.value.range()),
        AnyNodeRef::Keyword(keyword) if let Some(name) = &keyword.arg => ("name", name.range()),
        AnyNodeRef::StmtFunctionDef(def) => ("name", def.name.range()),
        _ => return "",
    };
    if range == child { name } else { "" }
}
