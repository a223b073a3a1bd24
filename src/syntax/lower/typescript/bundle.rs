//! Reads the libraries in a bundle as the imports that they were.
//!
//! esbuild, Bun and their like put the path of each file above its code.

use rustc_hash::FxHashSet;

use crate::syntax::ir::*;
use crate::syntax::lower::node::Node;

const LIBRARIES: &str = "node_modules/";

/// The top-level nodes that come from one file.
struct Part<'a> {
    /// Below `node_modules`; `None` for the project's own code.
    library_file: Option<&'a str>,
    nodes: Vec<Node<'a>>,
}

/// `None` unless the file has several of a library's files, and one of its own after them.
pub(super) fn statements(file: Node) -> Option<Vec<Stmt>> {
    let mut parts = vec![Part { library_file: None, nodes: Vec::new() }];
    for node in file.children() {
        match source_path(node) {
            Some(path) => {
                parts.push(Part { library_file: path.rsplit_once(LIBRARIES).map(|it| it.1), nodes: vec![node] })
            }
            None => parts.last_mut()?.nodes.push(node),
        }
    }
    let (own, inlined): (Vec<_>, Vec<_>) = parts.iter().partition(|part| part.library_file.is_none());
    if inlined.len() < 2 || parts.last()?.library_file.is_some() {
        return None;
    }
    let mut used = FxHashSet::default();
    own.iter().flat_map(|part| &part.nodes).for_each(|node| add_identifiers(*node, &mut used));
    let declared = inlined.iter().flat_map(|part| part.declarations()).map(Node::text).collect();

    let mut out = Vec::new();
    for part in &parts {
        let Some(path) = part.library_file else {
            super::append(part.nodes.iter().copied(), &mut out);
            continue;
        };
        let import = |local: Node| Import {
            module: specifier(path),
            item: exported_as(local.text(), &declared),
            local: Some(local.ident()),
            is_type_only: false,
            span: local.span(),
        };
        // The project's code shares the imports of Node's own modules that a library has made first.
        let shared = part.nodes.iter().filter(|node| node.kind() == "import_statement");
        let mut imports = Vec::from_iter(shared.flat_map(|node| super::module::imports(*node)));
        imports.extend(part.declarations().filter(|name| used.contains(name.text())).map(import));
        out.push(Stmt {
            kind: StmtKind::Import(imports),
            span: part.nodes[0].span().through(part.nodes.last()?.span()),
        });
    }
    Some(out)
}

impl<'a> Part<'a> {
    fn declarations(&self) -> impl Iterator<Item = Node<'a>> {
        let variables = self.nodes.iter().flat_map(|node| node.parts()).filter(|it| it.kind() == "variable_declarator");
        self.nodes.iter().copied().chain(variables).filter_map(|declaration| declaration.field("name"))
    }
}

fn source_path(node: Node<'_>) -> Option<&str> {
    let path = node.text().strip_prefix("// ").filter(|_| node.kind() == "comment")?.trim_end();
    let (_, extension) = path.rsplit_once('.')?;
    let is_source = matches!(extension, "js" | "mjs" | "cjs" | "ts" | "mts" | "tsx" | "json");
    (is_source && !path.contains(' ')).then_some(path)
}

fn add_identifiers<'a>(node: Node<'a>, found: &mut FxHashSet<&'a str>) {
    if matches!(node.kind(), "identifier" | "shorthand_property_identifier") {
        found.insert(node.text());
    }
    node.children().for_each(|child| add_identifiers(child, found));
}

/// What a project writes to import from this file of a library.
fn specifier(path: &str) -> Name {
    let package_end = path.match_indices('/').nth(usize::from(path.starts_with('@'))).map_or(path.len(), |it| it.0);
    let (package, inner) = path.split_at(package_end);
    let entry = ["/dist/esm", "/dist/cjs"].iter().find_map(|build| inner.strip_prefix(build));
    let edition = ["/v3", "/v4"].into_iter().find(|edition| inner.starts_with(edition));
    Name::new([package, entry.or(edition).unwrap_or_default()].concat())
}

/// Undoes the names that bundlers give: `axios_default`, `external_exports`, and `Server2` beside another `Server`.
fn exported_as(local: &str, declared: &FxHashSet<&str>) -> Imported {
    let name =
        local.strip_suffix(|last: char| last.is_ascii_digit()).filter(|it| declared.contains(it)).unwrap_or(local);
    if name.ends_with("_exports") || name.starts_with("exports_") {
        Imported::Module
    } else {
        Imported::Name(if name.ends_with("_default") { "default" } else { name }.into())
    }
}
