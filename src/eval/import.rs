//! Imports, exports and the names that no file defines.

use std::path::Path;

use rustc_hash::FxHashSet;

use super::table::Table;
use super::{Evaluator, Kind, Module, Scope, Value};
use crate::base::{Language, Span};
use crate::syntax::ir::{self, Export, Imported};
use crate::syntax::outline::{self, Node};
use crate::workspace::Resolution;

impl<'a> Evaluator<'a> {
    /// An import statement, reached in order.
    pub(super) fn import(&mut self, import: &'a ir::Import, scope: &'a Scope<'a>) {
        self.bind_import(import, scope, &scope.table);
        self.load_if_eager(import, scope);
    }

    pub(super) fn load_reexport(&mut self, export: &'a Export, scope: &'a Scope<'a>) {
        if let Export::From(import) = export {
            self.load_if_eager(import, scope);
        }
    }

    /// A file that may register tools runs when it is imported, used or not. So does one that is imported for what it
    /// does, as with `import "./file"`, or a module's name that is never used.
    fn load_if_eager(&mut self, import: &'a ir::Import, scope: &'a Scope<'a>) {
        let is_nameless = import.local.is_none() && import.item == Imported::Module && self.semantics.has_export_table;
        let may_run = is_nameless || scope.module.is_eager;
        if self.in_handler || !may_run || (self.semantics.vendored)(&import.module).is_some() {
            return;
        }
        let target = self.workspace.resolve_import(scope.module.path, &import.module);
        let folder = match &target {
            Resolution::File(path) if path.ends_with("__init__.py") => path.parent(),
            Resolution::Folder(path) => Some(path.as_path()),
            _ => None,
        };
        let inner = match (&import.item, folder) {
            (Imported::Name(name), Some(folder)) => self.workspace.resolve_in_package(folder, name),
            _ => Resolution::Missing,
        };
        let names_target = matches!(import.item, Imported::Module | Imported::Package);
        for (resolution, is_named) in [(&target, names_target), (&inner, true)] {
            let Resolution::File(path) = resolution else { continue };
            if self.host.is_eager(self, path) {
                self.load_imported(path);
            } else if Language::of(path).is_some()
                && (is_nameless || (is_named && self.is_unused(import, scope.module)))
            {
                self.run_for_effects.insert(path.clone());
                self.load_imported(path);
            }
        }
    }

    /// Whether a Python file never mentions what an import binds. A package's own file hands such names on.
    fn is_unused(&mut self, import: &'a ir::Import, module: &'a Module<'a>) -> bool {
        let hands_on = self.semantics.has_export_table || module.path.ends_with("__init__.py");
        let (Some(local), Some(file), false) = (&import.local, module.ir, hands_on) else { return false };
        !self.mentioned.entry(file.file).or_insert_with(|| names_in(file)).contains(local.name.as_str())
    }

    /// An import from a module that is named by a text, which the workspace resolves.
    pub(super) fn import_by_specifier(&mut self, import: &'a ir::Import, scope: &'a Scope<'a>) -> Option<Value<'a>> {
        let specifier = import.module.as_str();
        let span = import.span;
        Some(match &import.item {
            Imported::Module | Imported::Glob => self.module_value(scope.module, specifier, span),
            Imported::Package => {
                self.module_value(scope.module, specifier.split('.').next().unwrap_or(specifier), span)
            }
            Imported::Name(name) => {
                let module = self.module_value(scope.module, specifier, span);
                match module.kind {
                    Kind::Module(module) => self.module_member(module, name, span).unwrap_or_else(|| {
                        tracing::debug!(at = %self.location(span), specifier, %name, "imported name not found");
                        Value::unknown(span)
                    }),
                    _ if name == "default" => module,
                    _ => self.member(module, name, span),
                }
            }
        })
    }

    /// What the specifier of an import stands for.
    pub(super) fn module_value(&mut self, from: &'a Module<'a>, specifier: &'a str, span: Span) -> Value<'a> {
        if let Some(library) = (self.semantics.vendored)(specifier).map(self.semantics.library) {
            return self.external(library.package, library.path, span);
        }
        match self.workspace.resolve_import(from.path, specifier) {
            Resolution::External => {
                let library = (self.semantics.library)(specifier);
                self.external(library.package, library.path, span)
            }
            Resolution::Missing => {
                tracing::debug!(at = %self.location(span), specifier, "import not resolved");
                Value::unknown(span)
            }
            resolution => self.resolved_value(resolution, span).unwrap_or(Value::unknown(span)),
        }
    }

    /// Has a module run whole once it is loaded, since nothing is taken from it.
    pub(super) fn expect_effects_of(&mut self, from: &'a Module<'a>, specifier: &str) {
        if let Resolution::File(path) = self.workspace.resolve_import(from.path, specifier) {
            self.run_for_effects.insert(path);
        }
    }

    fn load_imported(&mut self, path: &Path) -> Option<&'a Module<'a>> {
        self.load(path).inspect(|module| self.imported.extend(module.ir.map(|it| it.file)))
    }

    pub(super) fn resolved_value(&mut self, resolution: Resolution, span: Span) -> Option<Value<'a>> {
        match resolution {
            Resolution::File(path) if Language::of(&path).is_some() => self.load_imported(&path).map(Module::value),
            Resolution::File(path) => {
                let text = self.file_text(&path, span)?;
                if path.extension().is_some_and(|extension| extension == "json") {
                    self.parse_json(text)
                } else {
                    Some(text)
                }
            }
            Resolution::Folder(path) => Some(self.load_folder(&path).value()),
            Resolution::External | Resolution::Missing => None,
        }
    }

    /// The text of a file in or near the project, as if written at `span`.
    pub(super) fn file_text(&mut self, path: &Path, span: Span) -> Option<Value<'a>> {
        if !self.workspace.is_inside(self.project, path) {
            tracing::debug!(at = %self.location(span), "file outside the repository left unread");
            return None;
        }
        let text = &self.read_source(path).ok()?.text;
        let is_translated = self.semantics.translates_newlines && text.contains('\r');
        Some(if is_translated { self.string(&text.replace("\r\n", "\n"), span) } else { Value::str(text, span) })
    }

    pub(super) fn module_member(&mut self, module: &'a Module<'a>, name: &'a str, span: Span) -> Option<Value<'a>> {
        (self.semantics.module_member)(self, module, name, span)
    }

    pub(super) fn commonjs_exports(&mut self, module: &'a Module<'a>) -> Option<Value<'a>> {
        self.entry(module.commonjs.get()?, "exports").map(|entry| entry.value)
    }

    /// Every name that a module offers, sorted as reflection gives them.
    pub(crate) fn exports(&mut self, module: &'a Module<'a>) -> Vec<(&'a str, Value<'a>)> {
        let table = self.offered_names(module);
        let mut found: Vec<_> =
            table.slots().into_iter().filter_map(|slot| Some((slot.key(), self.read(slot)?.0))).collect();
        if let Some(object) = self.commonjs_exports(module).and_then(Value::object) {
            let whole = Value::new(Kind::Object(object), object.span);
            return self
                .entries(object)
                .iter()
                .map(|entry| (entry.key, self.member(whole, entry.key, entry.written)))
                .collect();
        }
        if !module.is_being_searched.replace(true) {
            for inner in self.glob_targets(module) {
                if let Kind::Module(inner) = inner.kind {
                    found.extend(self.exports(inner).into_iter().filter(|(name, _)| *name != "default"));
                }
            }
            module.is_being_searched.set(false);
        }
        found.sort_by_key(|(name, _)| *name);
        found.dedup_by_key(|(name, _)| *name);
        found
    }

    fn offered_names(&self, module: &'a Module<'a>) -> &'a Table<'a> {
        if self.semantics.has_export_table { &module.exports } else { &module.scope().table }
    }

    fn glob_targets(&mut self, module: &'a Module<'a>) -> Vec<Value<'a>> {
        let slots = module.globs.borrow().to_vec();
        slots.into_iter().filter_map(|(_, slot)| self.read(slot)).map(|(value, _)| value).collect()
    }

    /// A name that `import *` or `use ..::*` brings into `module`.
    pub(super) fn find_in_globs(&mut self, module: &'a Module<'a>, name: &'a str) -> Option<Value<'a>> {
        if self.semantics.has_export_table { None } else { self.search_globs(module, name) }
    }

    pub(super) fn search_globs(&mut self, module: &'a Module<'a>, name: &'a str) -> Option<Value<'a>> {
        if module.globs.borrow().is_empty() || is_prelude(name) {
            return None;
        }
        if let Some(found) = self.glob_hits.get(&(std::ptr::from_ref(module), name)) {
            return *found;
        }
        let mut queue = vec![module];
        let mut next = 0;
        let mut found = None;
        let mut is_settled = true;
        while found.is_none()
            && let Some(&current) = queue.get(next)
        {
            next += 1;
            let targets = self.glob_targets(current);
            is_settled &= targets.len() == current.globs.borrow().len();
            for target in targets {
                found = found.or_else(|| match target.kind {
                    Kind::Module(inner) if !queue.iter().any(|seen| std::ptr::eq(*seen, inner)) => {
                        queue.push(inner);
                        let table = self.offered_names(inner);
                        let slot = table.find(name).or_else(|| inner.submodules.find(name))?;
                        self.read(slot).map(|(value, _)| value)
                    }
                    Kind::Class(class) => self.class_member(class, name),
                    _ => None,
                });
            }
        }
        if found.is_some() || is_settled {
            self.glob_hits.insert((module, name), found);
        }
        found
    }

    /// A name that the project does not define.
    pub(super) fn global(&mut self, module: &'a Module<'a>, name: &'a str, span: Span) -> Value<'a> {
        let special = (self.semantics.global)(self, module, name, span);
        special.unwrap_or_else(|| self.external("", name, span))
    }
}

fn names_in(file: &ir::Module) -> FxHashSet<&str> {
    let mut names = FxHashSet::default();
    outline::walk_module(file, &mut |node| {
        if let Node::Expr(ir::Expr { kind: ir::ExprKind::Name(name), .. }) = node {
            names.insert(name.as_str());
        }
        true
    });
    names
}

/// Names so common that looking for them behind every glob would load the whole project.
fn is_prelude(name: &str) -> bool {
    matches!(
        name,
        "Some" | "None" | "Ok" | "Err" | "String" | "Vec" | "Option" | "Box" | "std" | "len" | "print" | "isinstance"
    ) || super::expr::is_type_name(name)
        || name.ends_with('!')
}
