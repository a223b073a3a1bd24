//! Rust patterns.

use super::expression::expr;
use super::types::path;
use crate::syntax::ir::*;
use crate::syntax::lower::build;
use crate::syntax::lower::node::Node;

pub(super) fn pattern(node: Node) -> Pattern {
    node.pattern(match node.kind() {
        "_" => PatternKind::Wildcard,
        "identifier" if node.text().starts_with(char::is_uppercase) => PatternKind::Value(path(node)),
        "identifier" | "self" | "metavariable" => PatternKind::Bind(node.name()),
        "scoped_identifier" | "generic_pattern" => PatternKind::Value(path(node)),
        "mut_pattern" | "ref_pattern" | "reference_pattern" => {
            return pattern(node.or_absent(elements(node).last()));
        }
        "match_pattern" => return pattern(node.or_absent(elements(node).next())),
        "tuple_pattern" if elements(node).count() == 1 && !node.has(",") && !node.has("remaining_field_pattern") => {
            return pattern(node.or_absent(elements(node).next()));
        }
        "tuple_pattern" | "slice_pattern" => PatternKind::Sequence(elements(node).map(pattern).collect()),
        "tuple_struct_pattern" => {
            PatternKind::Variant(path(node.get("type")), build::fitted(elements(node).skip(1).map(pattern).collect()))
        }
        "struct_pattern" => {
            let field = |field: Node| {
                let name = field.get("name");
                (name.ident(), field.field("pattern").map_or_else(|| build::bind(name), pattern))
            };
            let fields = node.parts().filter(|part| part.kind() == "field_pattern").map(field).collect();
            PatternKind::Record { ty: Some(path(node.get("type"))), fields, rest: None }
        }
        "or_pattern" => {
            let mut alternatives = Vec::new();
            for alternative in elements(node).map(pattern) {
                match alternative.kind {
                    PatternKind::Or(inner) if alternatives.is_empty() => alternatives = inner,
                    _ => alternatives.push(alternative),
                }
            }
            PatternKind::Or(alternatives)
        }
        "remaining_field_pattern" => PatternKind::Rest(None),
        "captured_pattern" => match pattern(node.or_absent(elements(node).nth(1))) {
            Pattern { kind: PatternKind::Rest(_), .. } => PatternKind::Rest(Some(node.part(0).name())),
            inner => PatternKind::Alias(node.part(0).name(), Box::new(inner)),
        },
        kind if kind.ends_with("_literal") => PatternKind::Value(expr(node)),
        _ => PatternKind::Other,
    })
}

/// The grammar makes `_` a bare token.
fn elements(node: Node) -> impl Iterator<Item = Node> {
    node.children().filter(|child| child.kind() == "_" || child.is_named() && !child.is_trivia())
}
