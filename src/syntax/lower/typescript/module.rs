//! TypeScript imports and exports.

use super::expression::{expr, key_ident};
use super::{definition, statement};
use crate::syntax::ir::*;
use crate::syntax::lower::build;
use crate::syntax::lower::node::Node;

pub(super) fn imports(node: Node) -> Vec<Import> {
    let clause = node.part(0);
    let module = key_ident(clause.field("source").unwrap_or(node.get("source"))).name;
    let import = |item, local: Option<Node>, whole: Node| Import {
        module: module.clone(),
        item,
        local: local.map(Node::ident),
        is_type_only: node.has("type"),
        span: whole.span(),
    };
    let mut imports = Vec::new();
    match clause.kind() {
        "import_require_clause" => imports.push(import(Imported::Module, Some(clause.part(0)), clause)),
        "import_clause" => {
            for part in clause.parts() {
                match part.kind() {
                    "identifier" => imports.push(import(Imported::Name("default".into()), Some(part), part)),
                    "namespace_import" => imports.push(import(Imported::Module, Some(part.part(0)), part)),
                    _ => imports.extend(part.parts().map(|specifier| named(specifier, &module, node))),
                }
            }
        }
        _ => {}
    }
    if imports.is_empty() {
        imports.push(import(Imported::Module, None, node));
    }
    imports
}

/// `a as b` between braces.
fn named(specifier: Node, module: &Name, statement: Node) -> Import {
    let name = key_ident(specifier.get("name"));
    let local = specifier.field("alias").map_or_else(|| name.clone(), key_ident);
    Import {
        module: module.clone(),
        item: Imported::Name(name.name),
        local: Some(local),
        is_type_only: statement.has("type") || specifier.has("type"),
        span: specifier.span(),
    }
}

pub(super) fn export(node: Node, out: &mut Vec<Stmt>) {
    let exports = if let Some(source) = node.field("source") {
        reexports(node, key_ident(source).name)
    } else if let Some(clause) = node.child("export_clause") {
        let export = |specifier: Node| {
            let local = key_ident(specifier.get("name")).name;
            Export::Local { name: specifier.field("alias").map_or_else(|| local.clone(), |a| key_ident(a).name), local }
        };
        clause.parts().map(export).collect()
    } else if let Some(declaration) = node.field("declaration") {
        declared(node, declaration, out)
    } else if let Some(keyword) = node.child("default").or(node.child("=")) {
        out.push(bind_default(node, keyword, expr(node.last_part())));
        vec![same_name("default".into())]
    } else {
        Vec::new()
    };
    if !exports.is_empty() {
        out.push(node.stmt(StmtKind::Export(exports)));
    }
}

fn same_name(name: Name) -> Export {
    Export::Local { local: name.clone(), name }
}

fn bind_default(node: Node, keyword: Node, value: Expr) -> Stmt {
    node.stmt(build::binding(
        LetKind::Constant,
        keyword.pattern(PatternKind::Bind("default".into())),
        None,
        Some(value),
    ))
}

fn reexports(node: Node, module: Name) -> Vec<Export> {
    if let Some(clause) = node.child("export_clause") {
        return clause.parts().map(|specifier| Export::From(named(specifier, &module, node))).collect();
    }
    let local = node.child("namespace_export").map(|all| key_ident(all.or_absent(all.children().last())));
    let item = if local.is_some() { Imported::Module } else { Imported::Glob };
    vec![Export::From(Import { module, item, local, is_type_only: node.has("type"), span: node.span() })]
}

fn declared(node: Node, declaration: Node, out: &mut Vec<Stmt>) -> Vec<Export> {
    let first = out.len();
    statement(declaration, out);
    let mut names = Vec::new();
    for stmt in &mut out[first..] {
        match &mut stmt.kind {
            StmtKind::Let(binding) => bound_names(&binding.pattern, &mut names),
            StmtKind::Function(function) => names.extend(function.name.iter().map(|name| name.name.clone())),
            StmtKind::Module(namespace) => names.push(namespace.name.name.clone()),
            StmtKind::Class(class) => {
                if node.field("decorator").is_some() {
                    class.decorators.splice(0..0, definition::decorators(node));
                    (class.span, stmt.span) = (node.span(), node.span());
                }
                names.push(class.name.name.clone());
            }
            _ => {}
        }
    }
    match (node.child("default"), names.first()) {
        (Some(keyword), Some(name)) => {
            out.push(bind_default(node, keyword, build::name(name, declaration.get("name").span())));
            vec![same_name("default".into())]
        }
        _ => names.into_iter().map(same_name).collect(),
    }
}

fn bound_names(pattern: &Pattern, names: &mut Vec<Name>) {
    match &pattern.kind {
        PatternKind::Bind(name) | PatternKind::Rest(Some(name)) => names.push(name.clone()),
        PatternKind::Default(inner, _) => bound_names(inner, names),
        PatternKind::Sequence(items) => items.iter().for_each(|item| bound_names(item, names)),
        PatternKind::Record { fields, rest, .. } => {
            fields.iter().for_each(|(_, field)| bound_names(field, names));
            names.extend(rest.iter().map(|rest| rest.name.clone()));
        }
        _ => {}
    }
}
