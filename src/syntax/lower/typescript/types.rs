//! TypeScript types, as expressions.

use super::expression::{expr, key};
use crate::syntax::ir::*;
use crate::syntax::lower::build;
use crate::syntax::lower::node::Node;

pub(super) fn ty(node: Node) -> Expr {
    node.expr(match node.kind() {
        "type_annotation" | "parenthesized_type" | "readonly_type" | "optional_type" => return ty(node.part(0)),
        "literal_type" => return expr(node.part(0)),
        "type_identifier" | "predefined_type" | "this_type" => ExprKind::Name(node.name()),
        "nested_type_identifier" => build::member(expr(node.get("module")), node.get("name")),
        "generic_type" => build::index(ty(node.get("name")), arguments(node)),
        "array_type" => build::index(build::name("Array", node.span()), vec![ty(node.part(0))]),
        "lookup_type" => build::index(ty(node.part(0)), vec![ty(node.part(1))]),
        "tuple_type" => build::list(ListKind::Tuple, node, ty),
        "required_parameter" | "optional_parameter" => return ty(node.get("type")),
        "rest_type" => build::spread(ty(node.part(0))),
        "union_type" if node.parts().count() == 1 => return ty(node.part(0)),
        "union_type" => build::binary("|", ty(node.part(0)), ty(node.part(1))),
        "type_query" => build::unary(UnaryOp::TypeOf, expr(node.part(0))),
        "intersection_type" => ExprKind::Other(node.parts().map(ty).collect()),
        "object_type" => ExprKind::Object(node.items().map(entry).collect()),
        _ => ExprKind::Other(Vec::new()),
    })
}

pub(super) fn arguments(node: Node) -> Vec<Expr> {
    node.get("type_arguments").parts().map(ty).collect()
}

/// `a?: T` has the type `T | undefined`.
pub(super) fn of_property(node: Node) -> Option<Expr> {
    let declared = ty(node.field("type")?);
    Some(match node.child("?") {
        Some(mark) => Expr { span: declared.span, kind: build::binary("|", declared, mark.expr(ExprKind::Undefined)) },
        None => declared,
    })
}

fn entry(node: Node) -> Entry {
    let unknown = || build::unknown(node.span());
    match node.kind() {
        "property_signature" | "method_signature" => {
            Entry::Pair(key(node.get("name")), of_property(node).unwrap_or_else(unknown))
        }
        _ => Entry::Spread(unknown()),
    }
}
