//! Loads modules, and defers each declaration until something needs it.

use std::cell::{Cell, OnceCell, RefCell};
use std::path::Path;

use bumpalo::collections::Vec as BumpVec;

use super::budget::{PATIENCE, is_chore};
use super::language::Hoisting;
use super::table::{Content, Slot, Table};
use super::{Evaluator, Kind, LEFT_OVER_STEPS, Object, Scope, Value};
use crate::base::{FileId, SourceFile, Span};
use crate::syntax::ir::{self, Export, Imported, LetKind, PatternKind, Stmt, StmtKind};
use crate::syntax::outline::{self, Node};

/// A file, a package's folder, or a module or namespace written inside a file.
pub(crate) struct Module<'a> {
    pub path: &'a Path,
    /// `None` for a folder.
    pub source: Option<&'a SourceFile>,
    /// `None` unless it is a whole file.
    pub ir: Option<&'a ir::Module>,
    /// Whether it may define tools, and so runs whole.
    pub is_eager: bool,
    /// Whether it sits with a project's chores rather than its product.
    pub is_aside: bool,
    scope: OnceCell<&'a Scope<'a>>,
    pub(super) exports: Table<'a>,
    /// What `import *`, `export *` and `use ..::*` name.
    pub(super) globs: RefCell<BumpVec<'a, (Span, &'a Slot<'a>)>>,
    /// Those declared with `mod`, which have a namespace of their own.
    pub(super) submodules: Table<'a>,
    /// The module around an inline one, and the inline modules' names from the file down.
    pub(super) inline: Option<(&'a Module<'a>, &'a [&'a str])>,
    pub(super) commonjs: Cell<Option<&'a Object<'a>>>,
    pub(super) is_being_searched: Cell<bool>,
}

#[derive(Clone, Copy)]
pub(super) enum Lazy<'a> {
    Stmt(&'a Stmt, &'a Scope<'a>),
    Expr(&'a ir::Expr, &'a Scope<'a>),
    Class(&'a ir::Class, &'a Scope<'a>),
    Import(&'a ir::Import, &'a Scope<'a>),
    Submodule(&'a ir::Submodule, &'a Scope<'a>),
    /// An export, which follows its variable.
    Alias(&'a str, &'a Scope<'a>),
}

impl Lazy<'_> {
    fn span(&self) -> Span {
        match self {
            Self::Stmt(stmt, _) => stmt.span,
            Self::Expr(expr, _) => expr.span,
            Self::Class(class, _) => class.span,
            Self::Import(import, _) => import.span,
            Self::Submodule(submodule, _) => submodule.name.span,
            Self::Alias(_, scope) => scope.module.span(),
        }
    }
}

impl<'a> Module<'a> {
    /// Whether it names all of its exports, and this is not among them.
    pub(super) fn surely_lacks_export(&self, name: &'a str) -> bool {
        let names_all = self.globs.borrow().is_empty() && self.commonjs.get().is_none();
        names_all && !self.exports.slots().is_empty() && self.exports.find(name).is_none()
    }

    pub(crate) fn has_default_export(&self) -> bool {
        self.exports.find("default").is_some() || self.commonjs.get().is_some()
    }

    pub(crate) fn scope(&self) -> &'a Scope<'a> {
        self.scope.get().expect("a module gets its scope when it is made")
    }

    pub(crate) fn span(&self) -> Span {
        Span { file: self.source.map(|source| source.id).unwrap_or_default(), start: 0, end: 0 }
    }

    pub(crate) fn value(&'a self) -> Value<'a> {
        Value::new(Kind::Module(self), self.span())
    }

    pub(super) fn folder(&self) -> &'a Path {
        if self.source.is_some() { self.path.parent().unwrap_or(self.path) } else { self.path }
    }
}

impl<'a> Evaluator<'a> {
    /// Whether running a module as a program may start a server.
    pub(crate) fn may_serve(&self, module: &Module<'a>) -> bool {
        self.host.may_serve(module)
    }

    /// Reads any file, noting that the result depends on it.
    pub(super) fn read_source(
        &mut self,
        path: &Path,
    ) -> Result<&'a std::sync::Arc<SourceFile>, crate::workspace::FileProblem> {
        self.files_read.push(path.to_owned());
        Ok(self.arena.sources.alloc(self.workspace.read(path)?))
    }

    /// The module of a source file, run if this is its first use.
    pub(crate) fn load(&mut self, path: &Path) -> Option<&'a Module<'a>> {
        if let Some(module) = self.modules.get(path) {
            return *module;
        }
        if !self.workspace.is_inside(self.project, path) {
            self.leave_out(path);
            return None;
        }
        let lowered = self.read_source(path).and_then(|source| Ok((source, self.workspace.module(source)?)));
        let (source, lowered) = match lowered {
            Ok((source, lowered)) => (&**source, &**self.arena.modules.alloc(lowered)),
            Err(problem) => {
                tracing::debug!(path = %path.display(), reason = problem.reason, "module not loaded");
                self.problems.push(problem);
                self.leave_out(path);
                return None;
            }
        };
        let place = Span { file: source.id, start: 0, end: 0 };
        self.detached(place, |this| {
            let module = this.new_module(&source.path, Some(source), Some(lowered), None);
            this.modules.insert(this.arena.paths.alloc(path.to_owned()), Some(module));
            this.eager_modules.extend(Some(module).filter(|module| module.is_eager));
            let run = |this: &mut Self| this.run_module(&lowered.body, module.scope());
            if is_chore(module) {
                _ = this.search_start_up(place, PATIENCE, run)
            } else {
                run(this)
            }
            Some(module)
        })
    }

    /// From now on, whatever is imported from this file is unknown.
    pub(crate) fn leave_out(&mut self, path: &Path) {
        self.modules.insert(self.arena.paths.alloc(path.to_owned()), None);
    }

    /// The modules of every file loaded so far.
    pub(crate) fn loaded(&self, path: &Path) -> Option<&'a Module<'a>> {
        self.modules.get(path).copied().flatten()
    }

    /// The module of a file that has been loaded.
    pub(crate) fn module_of(&self, file: FileId) -> Option<&'a Module<'a>> {
        self.loaded(&self.workspace.source(file)?.path)
    }

    /// The lowered form of a file that has been loaded.
    pub(crate) fn lowered(&self, file: FileId) -> Option<&'a ir::Module> {
        self.module_of(file)?.ir
    }

    /// The expressions that contain `span`, the innermost first.
    pub(crate) fn written_around(&self, span: Span) -> Vec<&'a ir::Expr> {
        let nodes = self.lowered(span.file).into_iter().flat_map(|file| outline::around(file, span)).rev();
        nodes.filter_map(|node| if let Node::Expr(expr) = node { Some(expr) } else { None }).collect()
    }

    /// The expression that is written at `span`.
    pub(crate) fn written_at(&self, span: Span) -> Option<&'a ir::Expr> {
        if let Some(known) = self.written.borrow().get(&span) {
            return Some(known);
        }
        let found = self.written_around(span).first().copied().filter(|expr| expr.span == span)?;
        self.written.borrow_mut().insert(span, found);
        Some(found)
    }

    pub(super) fn load_folder(&mut self, path: &Path) -> &'a Module<'a> {
        self.loaded(path).unwrap_or_else(|| {
            let path = self.arena.paths.alloc(path.to_owned());
            let module = self.new_module(path, None, None, None);
            self.modules.insert(path, Some(module));
            module
        })
    }

    fn new_module(
        &mut self,
        path: &'a Path,
        source: Option<&'a SourceFile>,
        ir: Option<&'a ir::Module>,
        inline: Option<(&'a Module<'a>, &'a [&'a str])>,
    ) -> &'a Module<'a> {
        let runs_whole = || source.is_some() && (self.run_for_effects.contains(path) || self.host.is_eager(self, path));
        let module = self.alloc(Module {
            path,
            source,
            ir,
            is_eager: inline.map_or_else(runs_whole, |(outer, _)| outer.is_eager),
            is_aside: path.parent().is_some_and(|folder| {
                ["scripts", "docs", "benchmarks", "examples"].iter().any(|name| folder.ends_with(name))
            }),
            scope: OnceCell::new(),
            exports: self.table(),
            globs: RefCell::new(BumpVec::new_in(&self.arena.values)),
            submodules: self.table(),
            inline,
            commonjs: Cell::new(None),
            is_being_searched: Cell::new(false),
        });
        let outer = match inline {
            Some((outer, _)) if self.semantics.inline_modules_see_outer_names => Some(outer.scope()),
            _ => None,
        };
        module.scope.get_or_init(|| self.scope_in(module, outer));
        module
    }

    fn run_module(&mut self, body: &'a [Stmt], scope: &'a Scope<'a>) {
        self.hoist(body, scope, true);
        self.nesting += 1;
        for stmt in body {
            let context = self.context;
            let _ = self.stmt(stmt, scope);
            self.context = context;
            // One runaway statement must not hide the tools that follow it.
            if self.is_out_of_steps() {
                self.report_limits(stmt.span);
                self.step_limit = self.steps + LEFT_OVER_STEPS;
            }
        }
        self.nesting -= 1;
    }

    pub(super) fn submodule(&mut self, submodule: &'a ir::Submodule, scope: &'a Scope<'a>) -> Value<'a> {
        let outer = scope.module;
        let name = submodule.name.name.as_str();
        let within = outer.inline.map_or(&[][..], |(_, names)| names);
        let Some(body) = &submodule.body else {
            let path = self.workspace.rust_module(outer.path, within, name, submodule.path.as_deref());
            return path.and_then(|path| self.load(&path)).map_or(Value::unknown(submodule.name.span), Module::value);
        };
        let names = self.alloc_slice(&[within, &[name]].concat());
        let module = self.new_module(outer.path, outer.source, None, Some((outer, names)));
        self.run_module(body, module.scope());
        module.value()
    }

    /// Makes the declarations of a block visible before their lines, as far as the language or an
    /// import cycle needs that.
    pub(super) fn hoist(&mut self, stmts: &'a [Stmt], scope: &'a Scope<'a>, is_top: bool) {
        let hoisting = self.semantics.hoisting;
        let hoists_items = hoisting == Hoisting::Items;
        for stmt in stmts {
            match &stmt.kind {
                StmtKind::Function(function) if hoisting == Hoisting::Functions => {
                    let value = self.closure(function, scope, None);
                    self.declare(scope, function.name.as_ref().map_or("default", |name| &name.name), value);
                }
                StmtKind::Import(imports) if is_top || hoists_items => {
                    imports.iter().for_each(|import| self.bind_import(import, scope, &scope.table))
                }
                StmtKind::Export(exports) => exports.iter().for_each(|export| self.bind_export(export, scope)),
                StmtKind::Impl(block) => self.note_impl(block, scope),
                StmtKind::Module(submodule) if hoists_items => {
                    self.defer(&scope.module.submodules, &submodule.name.name, Lazy::Submodule(submodule, scope));
                    if submodule.body.is_some() {
                        // Its `impl` blocks apply whether or not anything names the module.
                        let slot = scope.module.submodules.find(&submodule.name.name);
                        slot.and_then(|slot| self.read(slot));
                    }
                }
                _ if is_top || (hoists_items && is_item(stmt)) => {
                    if let Some(name) = declared_name(stmt) {
                        self.defer(&scope.table, name, Lazy::Stmt(stmt, scope));
                    }
                }
                _ => {}
            }
        }
    }

    fn bind_export(&mut self, export: &'a Export, scope: &'a Scope<'a>) {
        match export {
            Export::Local { name, local } => self.defer(&scope.module.exports, name, Lazy::Alias(local, scope)),
            Export::From(import) => self.bind_import(import, scope, &scope.module.exports),
        }
    }

    pub(super) fn bind_import(&mut self, import: &'a ir::Import, scope: &'a Scope<'a>, table: &Table<'a>) {
        let lazy = Lazy::Import(import, scope);
        if import.item == Imported::Glob {
            let slot = self.named_slot(&self.table(), "*");
            slot.content.set(Content::Lazy(self.alloc(lazy)));
            let mut globs = scope.module.globs.borrow_mut();
            if !globs.iter().any(|(known, _)| *known == import.span) {
                scope.capture();
                globs.push((import.span, slot));
            }
        } else if let Some(local) = &import.local {
            self.defer(table, &local.name, lazy);
        }
    }

    /// The first declaration of a name wins; later ones run in their turn.
    pub(super) fn defer(&mut self, table: &Table<'a>, name: &'a str, lazy: Lazy<'a>) {
        if table.find(name).is_none() {
            self.named_slot(table, name).content.set(Content::Lazy(self.alloc(lazy)));
        }
    }

    /// Whether a declaration needs nothing done when its line is reached.
    pub(super) fn was_hoisted(&mut self, stmt: &'a Stmt, scope: &'a Scope<'a>) -> bool {
        match (self.semantics.hoisting, &stmt.kind) {
            (Hoisting::Items, _) => is_item(stmt),
            (Hoisting::Functions, StmtKind::Function(_)) => true,
            _ if !std::ptr::eq(scope, scope.module.scope()) => false,
            _ => {
                let slot = declared_name(stmt).and_then(|name| scope.table.slot(name));
                let is_waiting = |slot: &&Slot<'a>| matches!(slot.content.get(), Content::Lazy(Lazy::Stmt(waiting, _)) if std::ptr::eq(*waiting, stmt));
                let is_type = matches!(&stmt.kind, StmtKind::Let(binding) if binding.kind == LetKind::TypeAlias)
                    || matches!(&stmt.kind, StmtKind::Class(class) if class.kind == ir::ClassKind::Trait);
                match slot.filter(is_waiting) {
                    Some(slot) if scope.module.is_eager && !is_type => {
                        slot.content.set(Content::Unset);
                        false
                    }
                    Some(_) => true,
                    // A type may share its name with a value, which must stay.
                    None => {
                        (is_type && self.semantics.types_have_own_namespace)
                            || self.forced_early.contains(&std::ptr::from_ref(stmt))
                    }
                }
            }
        }
    }

    pub(super) fn force(&mut self, slot: &'a Slot<'a>, lazy: &'a Lazy<'a>) -> Option<Value<'a>> {
        // It costs no step, since only the first handler to need the value would pay.
        self.spend(0).ok()?;
        // The slot stays unset while its value is worked out, which ends a cycle.
        slot.content.set(Content::Unset);
        self.nesting += 4;
        let place = lazy.span();
        let value = match *lazy {
            Lazy::Alias(local, scope) => self.find_name(scope, local),
            Lazy::Stmt(stmt, scope) => self.as_when_declared(slot, place, |this| {
                this.forced_early.insert(stmt);
                let _ = this.declaration(stmt, scope);
                this.read(slot).map(|(value, _)| value)
            }),
            Lazy::Expr(expr, scope) => Some(self.as_when_declared(slot, place, |this| this.evaluate(expr, scope))),
            Lazy::Class(class, scope) => {
                Some(self.as_when_declared(slot, place, |this| this.define_class(class, scope)))
            }
            Lazy::Submodule(submodule, scope) => {
                Some(self.as_when_declared(slot, place, |this| this.submodule(submodule, scope)))
            }
            Lazy::Import(import, scope) => {
                self.as_when_declared(slot, place, |this| (this.semantics.import)(this, import, scope))
            }
        };
        self.nesting -= 4;
        if matches!(lazy, Lazy::Import(..)) {
            slot.is_variable.set(value.is_some_and(Value::is_nullish));
        }
        slot.content.set(match (lazy, value) {
            // An export is read anew each time, since its variable may be assigned again.
            (Lazy::Alias(..), _) | (_, None) => Content::Lazy(lazy),
            (_, Some(value)) => Content::Set(value),
        });
        value
    }

    /// Works out the value of `slot` as it would have been when the slot was made.
    pub(super) fn as_when_declared<T>(
        &mut self,
        slot: &'a Slot<'a>,
        place: Span,
        work: impl FnOnce(&mut Self) -> T,
    ) -> T {
        if slot.is_shared { self.detached(place, work) } else { work(self) }
    }
}

fn is_item(stmt: &Stmt) -> bool {
    match &stmt.kind {
        StmtKind::Let(binding) => matches!(binding.kind, LetKind::Item | LetKind::Static | LetKind::TypeAlias),
        kind => !matches!(kind, StmtKind::Expr(_)),
    }
}

fn declared_name(stmt: &Stmt) -> Option<&str> {
    match &stmt.kind {
        StmtKind::Function(function) => function.name.as_ref().map(|name| name.name.as_str()),
        StmtKind::Class(class) => Some(&class.name.name),
        StmtKind::Let(binding) => match &binding.pattern.kind {
            PatternKind::Bind(name) => Some(name),
            PatternKind::Value(ir::Expr { kind: ir::ExprKind::Name(name), .. }) => Some(name),
            _ => None,
        },
        _ => None,
    }
}
