//! Rust statements and items.

mod attribute;
mod expression;
mod format;
mod fragment;
mod macros;
mod pattern;
mod tokens;
mod types;

use attribute::Preamble;
use expression::expr;
pub(in crate::syntax) use fragment::Fragments;
use pattern::pattern;
use types::ty;

use super::build;
use super::node::Node;
use crate::syntax::ir::*;

pub(in crate::syntax) fn statements(node: Node) -> Vec<Stmt> {
    let mut out = Vec::new();
    for (child, preamble) in Preamble::attach(node) {
        let (condition, first) = (preamble.condition(), out.len());
        statement(child, preamble, &mut out);
        // Not every build has it.
        if let (Some(condition), [Stmt { kind: StmtKind::Expr(_), .. }]) = (condition, &out[first..])
            && (child.span() != node.last_part().span() || !gives_value(&out[first]))
            && let Some(Stmt { kind: StmtKind::Expr(value), span }) = out.pop()
        {
            let choice = child.expr(build::branch(build::unknown(condition), build::value_block(value), None));
            out.push(Stmt { kind: StmtKind::Expr(choice), span });
        }
    }
    out
}

fn gives_value(stmt: &Stmt) -> bool {
    !matches!(&stmt.kind, StmtKind::Expr(Expr { kind: ExprKind::Block(inner), .. }) if inner.tail.is_none())
}

fn block(node: Node) -> Block {
    let mut stmts = statements(node);
    let last = node.last_part();
    let has_tail = !last.text().ends_with(';')
        && stmts.last().is_some_and(|stmt| matches!(stmt.kind, StmtKind::Expr(_)) && stmt.span == last.span());
    let tail = match stmts.pop_if(|_| has_tail) {
        Some(Stmt { kind: StmtKind::Expr(value), .. }) => Some(Box::new(value)),
        _ => None,
    };
    Block { tail, ..build::block(stmts, node.span()) }
}

fn statement(node: Node, preamble: Preamble, out: &mut Vec<Stmt>) {
    let kind = match node.kind() {
        "expression_statement" if node.part(0).kind() == "macro_invocation" => {
            return macros::statement(node.part(0), node, out);
        }
        "macro_invocation" => return macros::statement(node, node, out),
        "expression_statement" => StmtKind::Expr(expr(node.part(0))),
        "let_declaration" => StmtKind::Let(Box::new(Let {
            pattern: pattern(node.get("pattern")),
            ty: node.field("type").map(ty),
            value: node.field("value").map(expr),
            otherwise: node.field("alternative").map(block),
            kind: if node.has("mutable_specifier") { LetKind::Variable } else { LetKind::Constant },
        })),
        "const_item" | "static_item" => {
            let (declared, value) = (node.field("type").map(ty), node.field("value").map(expr));
            let kind = if node.kind() == "static_item" { LetKind::Static } else { LetKind::Item };
            build::binding(kind, build::bind(node.get("name")), declared, value)
        }
        "type_item" => {
            build::binding(LetKind::TypeAlias, build::bind(node.get("name")), None, Some(ty(node.get("type"))))
        }
        "function_item" | "function_signature_item" => return out.push(function(node, preamble).into()),
        "struct_item" | "union_item" | "enum_item" | "trait_item" => return out.push(class(node, preamble).into()),
        "impl_item" => {
            let item = implementation(node, preamble);
            return out.push(Stmt { span: item.span, kind: StmtKind::Impl(Box::new(item)) });
        }
        "mod_item" => StmtKind::Module(Box::new(Submodule {
            name: node.get("name").ident(),
            body: node.field("body").map(statements),
            path: preamble.path(),
        })),
        "use_declaration" => {
            let mut imports = Vec::new();
            use_tree(node.get("argument"), "", &mut imports);
            StmtKind::Import(imports)
        }
        "extern_crate_declaration" => {
            let local = Some(node.field("alias").unwrap_or(node.get("name")).ident());
            StmtKind::Import(vec![Import {
                module: node.get("name").name(),
                item: Imported::Module,
                local,
                is_type_only: false,
                span: node.span(),
            }])
        }
        "macro_definition" => return out.extend(macros::definition(node).map(Stmt::from)),
        "foreign_mod_item" => return out.extend(statements(node.get("body"))),
        "ERROR" => return out.extend(statements(node)),
        "empty_statement" | "inner_attribute_item" | "label" | "shebang" | "associated_type" => return,
        _ => StmtKind::Expr(expr(node)),
    };
    out.push(node.stmt(kind));
}

fn use_tree(node: Node, prefix: &str, out: &mut Vec<Import>) {
    let join = |path: Node| {
        let segments = types::segments(path);
        let own =
            segments.iter().map(|segment| segment.name.as_str()).filter(|name| prefix.is_empty() || *name != "self");
        Some(prefix).filter(|prefix| !prefix.is_empty()).into_iter().chain(own).collect::<Vec<_>>().join("::")
    };
    let import = |module: String, item, local| Import {
        module: module.into(),
        item,
        local,
        is_type_only: false,
        span: node.span(),
    };
    match node.kind() {
        "use_list" => node.parts().for_each(|part| use_tree(part, prefix, out)),
        "scoped_use_list" => use_tree(node.get("list"), &join(node.get("path")), out),
        "use_wildcard" => out.push(import(join(node.part(0)), Imported::Glob, None)),
        "use_as_clause" => {
            let local = Some(node.get("alias").ident()).filter(|alias| alias.name != "_");
            out.push(import(join(node.get("path")), Imported::Module, local));
        }
        _ => {
            let module = join(node);
            let name = module.rsplit("::").next().unwrap_or_default().into();
            let local = Ident { name, span: node.field("name").unwrap_or(node).span() };
            out.push(import(module, Imported::Module, Some(local)));
        }
    }
}

fn type_parameters(node: Node) -> impl Iterator<Item = Node> {
    node.get("type_parameters").parts().filter(|parameter| parameter.kind() == "type_parameter")
}

fn generics(node: Node) -> Vec<Name> {
    type_parameters(node).map(|parameter| parameter.get("name").name()).collect()
}

fn bounds(node: Node) -> impl Iterator<Item = Expr> {
    node.get("bounds").parts().filter(|bound| !matches!(bound.kind(), "lifetime" | "removed_trait_bound")).map(ty)
}

fn function(node: Node, preamble: Preamble) -> Function {
    let (params, body) = (parameters(node.get("parameters")), node.field("body").map(block));
    let span = preamble.span(node);
    Function {
        name: Some(node.get("name").ident()),
        generics: generics(node),
        returns: node.field("return_type").map(ty),
        decorators: preamble.decorators,
        doc: preamble.doc,
        is_async: node.child("function_modifiers").is_some_and(|modifiers| modifiers.has("async")),
        ..build::function(FunctionKind::Plain, params, body, span)
    }
}

/// Of a function or a closure.
fn parameters(node: Node) -> Vec<Param> {
    let param = |(part, preamble): (Node, Preamble)| {
        let target = match part.kind() {
            "self_parameter" => build::bind(part.last_part()),
            "parameter" => pattern(part.get("pattern")),
            _ => pattern(part),
        };
        let declared = part.field("type").filter(|_| part.kind() == "parameter").map(ty);
        let is_documented = preamble.doc.is_some();
        Param { ty: declared, decorators: preamble.decorators, is_documented, ..build::param(part, target) }
    };
    Preamble::attach(node).filter(|(part, _)| !part.is_error()).map(param).collect()
}

fn class(node: Node, preamble: Preamble) -> Class {
    let body = node.get("body");
    let (kind, (fields, methods)) = match node.kind() {
        "trait_item" => (ClassKind::Trait, members(body)),
        "enum_item" => (ClassKind::Enum, (fields(body), Vec::new())),
        _ => (ClassKind::Class, (fields(body), Vec::new())),
    };
    let span = preamble.span(node);
    Class {
        generics: generics(node),
        bases: bounds(node).map(build::positional).collect(),
        fields,
        methods,
        decorators: preamble.decorators,
        doc: preamble.doc,
        ..build::class(kind, node.get("name").ident(), span)
    }
}

/// The fields of a struct or a variant, or the variants of an enum.
fn fields(body: Node) -> Vec<Field> {
    let field = |(position, (node, preamble)): (usize, (Node, Preamble))| {
        let span = preamble.span(node);
        let field = if body.kind() == "ordered_field_declaration_list" {
            build::field(Ident { name: position.to_string().into(), span: node.span() }, Some(ty(node)), None, span)
        } else {
            let (declared, value) = (node.field("type").map(ty), node.field("value").map(expr));
            Field { payload: fields(node.get("body")), ..build::field(node.get("name").ident(), declared, value, span) }
        };
        Field { decorators: preamble.decorators, doc: preamble.doc, ..field }
    };
    Preamble::attach(body).filter(|(node, _)| !node.is_error()).enumerate().map(field).collect()
}

/// The associated items of a trait or an `impl`.
fn members(body: Node) -> (Vec<Field>, Vec<Function>) {
    let (mut fields, mut methods) = (Vec::new(), Vec::new());
    for (node, preamble) in Preamble::attach(body) {
        let (declared, value) = match node.kind() {
            "const_item" => (node.field("type").map(ty), node.field("value").map(expr)),
            "type_item" | "associated_type" => (None, node.field("type").map(ty)),
            "function_item" | "function_signature_item" => {
                methods.push(function(node, preamble));
                continue;
            }
            "ERROR" => {
                methods.extend(members(node).1);
                continue;
            }
            _ => continue,
        };
        let field = build::field(node.get("name").ident(), declared, value, preamble.span(node));
        fields.push(Field { is_static: true, decorators: preamble.decorators, doc: preamble.doc, ..field });
    }
    (fields, methods)
}

fn implementation(node: Node, preamble: Preamble) -> Impl {
    let mut generics: Vec<(Name, Vec<Expr>)> =
        type_parameters(node).map(|parameter| (parameter.get("name").name(), bounds(parameter).collect())).collect();
    for predicate in node.or_absent(node.child("where_clause")).parts() {
        if let Some((_, known)) = generics.iter_mut().find(|(name, _)| name == predicate.get("left").text()) {
            known.extend(bounds(predicate));
        }
    }
    let (fields, methods) = members(node.get("body"));
    Impl {
        target: ty(node.get("type")),
        of_trait: node.field("trait").map(ty),
        generics,
        fields,
        methods,
        span: preamble.span(node),
        decorators: preamble.decorators,
    }
}
