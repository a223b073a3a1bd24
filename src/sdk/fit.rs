//! Holds what the code imports and calls against what the installed release of its SDK has.

use semver::Version;

use super::draft::first_line;
use super::registry::{Registry, ServerId};
use super::used::UsedSdk;
use crate::base::Span;
use crate::catalog::package::Package;
use crate::catalog::surface::Surface;
use crate::eval::{CallTerm, Evaluator, Frame};
use crate::model::{Defect, DefectKind, Intent, Release, release_text};
use crate::syntax::ir::{self, Imported, StmtKind};
use crate::text::quote;
use std::rc::Rc;

/// Which of an SDK's objects a method is called on. The tables go by these names.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Role {
    Server,
    LowLevel,
}

impl Role {
    fn key(self) -> &'static str {
        match self {
            Self::Server => "server",
            Self::LowLevel => "lowlevel",
        }
    }
}

/// The releases that may come to run a project's code.
pub(super) struct Install {
    surface: &'static Surface,
    package: &'static str,
    /// Those that the manifest allows, oldest first; never empty.
    allowed: Vec<Release>,
    /// The pinned, locked or installed one.
    fixed: Option<Release>,
    is_declared: bool,
}

fn version((major, minor, patch): Release) -> Version {
    Version::new(major, minor, patch)
}

impl Install {
    /// Worked out once for each SDK.
    fn known<'a>(evaluator: &Evaluator<'a>, registry: &Registry<'a>, sdk: &UsedSdk) -> Option<Rc<Self>> {
        let mut installs = registry.installs.borrow_mut();
        installs.entry(sdk.package?).or_insert_with(|| Self::of(evaluator, registry, sdk).map(Rc::new)).clone()
    }

    /// `None` when the release is newer than the tables, which then prove nothing.
    fn of<'a>(evaluator: &Evaluator<'a>, registry: &Registry<'a>, sdk: &UsedSdk) -> Option<Self> {
        let (surface, package, file) = (sdk.listing.surface?, sdk.package?, evaluator.project.files.first()?);
        let dependency = evaluator.workspace.dependency(file, package).unwrap_or_default();
        let mut releases = surface.releases();
        let fixed = match &dependency.exact {
            Some(exact) => Some(
                releases
                    .iter()
                    .copied()
                    .rfind(|known| (known.0, known.1) == (exact.major, exact.minor) && version(*known) <= *exact)?,
            ),
            None => None,
        };
        let is_older = |(other, release): (&'static Package, Release)| {
            evaluator.workspace.dependency(file, other.name).is_some()
                && !registry.version(evaluator, file, other).since(release)
        };
        let is_held_below = |&(name, least): &(&str, Release)| {
            evaluator.workspace.dependency(file, name).is_some_and(|other| {
                let later = [Some(version(least)), Some(version((least.0, 999, 0))), other.exact.clone()];
                other.is_declared
                    && !later.iter().flatten().any(|release| *release >= version(least) && other.allows(release))
            })
        };
        if sdk.listing.held_back_by.is_some_and(is_older) || sdk.listing.next_major_needs.iter().any(is_held_below) {
            let newest_major = surface.releases().last()?.0;
            releases.retain(|known| known.0 < newest_major);
        }
        releases.retain(|known| dependency.allows(&version(*known)) || Some(*known) == fixed);
        (!releases.is_empty()).then_some(Self {
            surface,
            package,
            allowed: releases,
            fixed,
            is_declared: dependency.is_declared,
        })
    }

    fn newest(&self) -> Release {
        self.allowed[self.allowed.len() - 1]
    }

    fn named(&self, release: Release) -> String {
        format!("{} {}", self.package, release_text(release))
    }

    /// The defect of code at `span` that runs only where `works`. `what` names it.
    fn mismatch(
        &self,
        evaluator: &Evaluator<'_>,
        span: Span,
        what: &str,
        works: &dyn Fn(Release) -> bool,
    ) -> Option<Defect> {
        let newest = self.newest();
        let failing = self.fixed.filter(|fixed| !works(*fixed)).or((!works(newest)).then_some(newest))?;
        if !self.is_declared {
            return None;
        }
        let request = evaluator.workspace.request_for(evaluator.project.files.first()?, self.package);
        let written = request
            .as_ref()
            .and_then(|request| Some(quote(evaluator.workspace.source(request.whole.file)?.slice(request.whole))));
        let range = written.unwrap_or("the manifest".to_owned());
        let release = self.named(failing);
        let last_good =
            self.allowed.iter().rposition(|allowed| works(*allowed)).filter(|at| self.allowed[*at] < failing);
        let Some(limit) = last_good.map(|at| self.allowed[at + 1]) else {
            let all = self.surface.releases();
            let step = match (
                all.iter().find(|other| **other > failing && works(**other)),
                all.iter().rfind(|other| works(**other)),
            ) {
                (Some(later), _) => format!("Require {} or later", release_text(*later)),
                (None, Some(last)) => format!("Port the code, or go back to {}", release_text(*last)),
                (None, None) => "Port the code".to_owned(),
            };
            let message =
                format!("{release}, which this project installs, has no {what}, so the server fails at start. {step}.");
            return Some(Defect::new(DefectKind::VersionMismatch, span, message));
        };
        let is_saved_by_lock = self.fixed.is_some_and(works);
        let is_published = request.as_ref().is_some_and(|request| request.is_published_program);
        let victims = match (is_saved_by_lock, is_published) {
            (false, _) => "a fresh install",
            (true, true) => "an install of the package, which ignores the lock file,",
            (true, false) => "without the lock file, or once it is updated, the server",
        };
        let message = format!(
            "{range} allows {release}, which has no {what}, so {victims} fails at start. Cap the range below {}{}.",
            release_text(limit),
            if is_saved_by_lock { ", and update the lock file" } else { "" }
        );
        let cap = request.map(|request| {
            (format!("Keep {} below {}", self.package, release_text(limit)), Intent::CapRange(request.range, limit))
        });
        Some(Defect {
            is_certain: !is_saved_by_lock,
            remedies: Vec::from_iter(cap),
            ..Defect::new(DefectKind::VersionMismatch, span, message)
        })
    }
}

/// The newest known release that the manifest lets a project install.
pub(super) fn newest_allowed<'a>(evaluator: &Evaluator<'a>, registry: &Registry<'a>, sdk: &UsedSdk) -> Option<Release> {
    Some(Install::known(evaluator, registry, sdk)?.newest())
}

/// One cause is one finding: of the imports and calls that need the lowest cap, the first stands for all.
fn add_mismatch(registry: &Registry<'_>, id: ServerId, defect: Defect) {
    let defects = &mut registry.server(id).defects;
    let cap = |defect: &Defect| {
        defect
            .remedies
            .iter()
            .find_map(|(_, intent)| if let Intent::CapRange(_, limit) = intent { Some(*limit) } else { None })
    };
    let comes_first = |other: &Defect| match cap(other).zip(cap(&defect)) {
        Some((theirs, ours)) if theirs != ours => theirs < ours,
        _ => other.span.file != defect.span.file || other.span.start <= defect.span.start,
    };
    if !defects.iter().any(|other| other.kind == DefectKind::VersionMismatch && comes_first(other)) {
        defects.retain(|other| other.kind != DefectKind::VersionMismatch);
        defects.push(defect);
    }
}

/// A statement, or those of a `try` whose every catch gives up.
fn sure_statements(statement: &ir::Stmt) -> &[ir::Stmt] {
    let gives_up = |catch: &ir::Catch| match catch.body.stmts.last().map(|last| &last.kind) {
        Some(StmtKind::Expr(ir::Expr { kind: ir::ExprKind::Call(call), .. })) => {
            crate::eval::last_name(&call.callee) == "exit"
        }
        last => matches!(last, Some(StmtKind::Expr(ir::Expr { kind: ir::ExprKind::Throw(_), .. }))),
    };
    match &statement.kind {
        StmtKind::Expr(ir::Expr { kind: ir::ExprKind::Try(attempt), .. }) if attempt.catches.iter().all(gives_up) => {
            &attempt.body.stmts
        }
        _ => std::slice::from_ref(statement),
    }
}

/// Checks the imports that surely run, in the file that makes the server.
pub(super) fn check_imports<'a>(evaluator: &Evaluator<'a>, registry: &Registry<'a>, id: ServerId) -> Option<()> {
    let sdk = registry.sdk_of(id);
    let install = Install::known(evaluator, registry, &sdk)?;
    let home = registry.server(id).anchor?.file;
    let (_, file) = registry.candidates.files.iter().find(|(source, _)| source.id == home)?;
    for statement in file.body.iter().flat_map(sure_statements) {
        let StmtKind::Import(imports) = &statement.kind else { continue };
        for import in imports.iter().filter(|import| !import.is_type_only) {
            let module = import.module.trim_end_matches(".js");
            let name = if let Imported::Name(name) = &import.item { name.as_str() } else { "" };
            let has = |item: String, release| install.surface.has(&item, release);
            let has_module = |release| has(format!("import {module}"), release) != Some(false);
            let has_name = |release| {
                has(format!("import {module} {name}"), release).or(has(format!("import {module}.{name}"), release))
            };
            let works = |release| has_module(release) && has_name(release) != Some(false);
            let lacks_module = !has_module(install.newest()) || install.fixed.is_some_and(|fixed| !has_module(fixed));
            let what = if lacks_module { module.to_owned() } else { format!("{name} in {module}") };
            if let Some(mut defect) = install.mismatch(evaluator, first_line(evaluator, statement.span), &what, &works)
            {
                if let Some(renamed) = sdk
                    .listing
                    .renamed
                    .filter(|renamed| renamed.old_module == module && install.fixed.is_none_or(|fixed| !works(fixed)))
                {
                    defect.remedies.push((
                        format!("Import from {}", renamed.new_module),
                        Intent::MoveImport(statement.span, renamed),
                    ));
                }
                add_mismatch(registry, id, defect);
                return Some(());
            }
        }
    }
    Some(())
}

/// Checks a start-up call of a server's method, or with `__init__` of its constructor, and its keywords.
pub(super) fn check_call<'a>(
    evaluator: &Evaluator<'a>,
    registry: &Registry<'a>,
    id: ServerId,
    method: &str,
    call: &CallTerm<'_>,
) -> Option<()> {
    let role = registry.server(id).role?.key();
    // The server inside a server is of another class.
    let is_on_inner_server = method != "__init__"
        && call.target.is_none_or(|target| match &target.kind {
            ir::ExprKind::Member(owner, _) => {
                !matches!(&owner.kind, ir::ExprKind::Name(name) if name == "self" || name == "this")
            }
            _ => false,
        });
    let may_not_run = evaluator
        .context()
        .frames()
        .any(|frame| matches!(frame, Frame::Try { .. } | Frame::Branch { is_after: false, .. }));
    if is_on_inner_server
        || may_not_run
        || method.starts_with('_') && method != "__init__"
        || !registry.checked_calls.borrow_mut().insert(call.span)
    {
        return None;
    }
    let sdk = registry.sdk_of(id);
    let install = Install::known(evaluator, registry, &sdk)?;
    let has = |item: &str, release| install.surface.has(&format!("{role}.{item}"), release);
    let has_method = |release| has(method, release) == Some(true) || has("*", release) == Some(true);
    let is_listed =
        |role: &str, method: &str| install.surface.has(&format!("{role}.{method}"), install.newest()).is_some();
    let is_anyones = ["server", "lowlevel"].iter().any(|role| is_listed(role, method))
        && (is_listed(role, "__init__") || is_listed(role, "constructor"));
    let takes_keywords = has(&format!("{method}(name)"), install.newest()).is_some();
    let report = |span: Span, what: String, step: &str, works: &dyn Fn(Release) -> bool| {
        let candidates = install.fixed.map_or(install.allowed.clone(), |fixed| vec![fixed]);
        if candidates.iter().any(|release| works(*release)) {
            install
                .mismatch(evaluator, span, &what, works)
                .into_iter()
                .for_each(|defect| add_mismatch(registry, id, defect));
        } else {
            let message = format!("{sdk} has no {what}, so the server fails at start. {step}.");
            registry.server(id).defects.push(Defect::new(DefectKind::Crash, span, message));
        }
    };
    // A function elsewhere may have been handed the inner server, which is one value with the outer here.
    let may_be_inner = || {
        registry.server(id).anchor.is_some_and(|made| made.file != call.span.file)
            && evaluator.context().frames().any(|frame| matches!(frame, Frame::Call { .. }))
            && install.surface.has(&format!("lowlevel.{method}"), install.newest()) != Some(false)
    };
    if is_anyones && install.allowed.iter().any(|release| !has_method(*release)) && !may_be_inner() {
        let step = "Use a release that has it, or the class that does";
        report(first_line(evaluator, call.span), format!("method {method} on this server"), step, &has_method);
    }
    for keyword in call
        .args
        .0
        .iter()
        .filter_map(|argument| argument.entry())
        .filter(|entry| takes_keywords && entry.home == call.span)
    {
        let takes = |name: &str, release| has(&format!("{method}({name})"), release) == Some(true);
        let works = |release| !has_method(release) || takes(keyword.key, release) || takes("*", release);
        if !install.allowed.iter().all(|release| works(*release))
            && has_method(install.fixed.unwrap_or(install.newest()))
        {
            let owner =
                if method == "__init__" { "the server's constructor".to_owned() } else { format!("{method}()") };
            report(
                keyword.key_value.span,
                format!("keyword {} for {owner}", keyword.key),
                "Remove it, or use a release that takes it",
                &|release| has_method(release) && works(release),
            );
        }
    }
    Some(())
}
