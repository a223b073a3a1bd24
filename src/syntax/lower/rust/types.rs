//! Rust paths and types, as expressions.

use super::expression::expr;
use crate::syntax::ir::*;
use crate::syntax::lower::build;
use crate::syntax::lower::node::Node;

pub(super) fn ty(node: Node) -> Expr {
    node.expr(match node.kind() {
        "type_identifier"
        | "primitive_type"
        | "scoped_type_identifier"
        | "identifier"
        | "scoped_identifier"
        | "metavariable" => return path(node),
        "generic_type" | "generic_type_with_turbofish" => {
            let arguments: Vec<Expr> = arguments(node).collect();
            if arguments.is_empty() {
                return ty(node.get("type"));
            }
            build::index(ty(node.get("type")), arguments)
        }
        "reference_type" | "pointer_type" | "higher_ranked_trait_bound" | "type_binding" => return ty(node.get("type")),
        "dynamic_type" | "abstract_type" => return ty(node.get("trait")),
        "bounded_type" => return ty(node.or_absent(node.parts().find(|bound| bound.kind() != "lifetime"))),
        "array_type" => build::index(build::name("Vec", node.span()), vec![ty(node.get("element"))]),
        "tuple_type" if !node.has(",") => return ty(node.part(0)),
        "tuple_type" => build::list(ListKind::Tuple, node, ty),
        "unit_type" => ExprKind::Null,
        "function_type" | "never_type" => ExprKind::Other(Vec::new()),
        _ => return expr(node),
    })
}

fn arguments(node: Node) -> impl Iterator<Item = Expr> {
    node.get("type_arguments").parts().filter(|part| !matches!(part.kind(), "lifetime" | "trait_bounds")).map(ty)
}

/// The type arguments anywhere in a callee, from left to right.
pub(super) fn callee_arguments(node: Node, out: &mut Vec<Expr>) {
    match node.kind() {
        "generic_function" | "generic_type" | "generic_type_with_turbofish" => {
            callee_arguments(node.part(0), out);
            out.extend(arguments(node));
        }
        "scoped_identifier" | "scoped_type_identifier" => callee_arguments(node.get("path"), out),
        "bracketed_type" | "qualified_type" => callee_arguments(node.part(0), out),
        _ => {}
    }
}

pub(super) fn segments(node: Node) -> Vec<Ident> {
    match node.kind() {
        "" => Vec::new(),
        "scoped_identifier" | "scoped_type_identifier" => {
            let mut segments = segments(node.get("path"));
            segments.push(node.get("name").ident());
            segments
        }
        "generic_type" | "generic_type_with_turbofish" | "bracketed_type" | "qualified_type" | "generic_pattern" => {
            segments(node.part(0))
        }
        _ => vec![node.ident()],
    }
}

pub(super) fn path(node: Node) -> Expr {
    if node.parts().next().is_none() {
        return node.expr(ExprKind::Name(node.name()));
    }
    node.expr(from_segments(segments(node)))
}

pub(super) fn from_segments(mut segments: Vec<Ident>) -> ExprKind {
    match segments.len() {
        0 => ExprKind::Other(Vec::new()),
        1 => ExprKind::Name(segments.remove(0).name),
        _ => ExprKind::Path(segments),
    }
}
