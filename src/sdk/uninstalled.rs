//! Sets aside, or doubts, the tools that are written down but may never be served.

use rustc_hash::{FxHashMap, FxHashSet};

use super::programs::Programs;
use super::registry::{Registry, ServerDraft};
use super::sites::Function;
use crate::base::{FileId, Span};
use crate::catalog::library::Libraries;
use crate::eval::Evaluator;
use crate::model::{Defect, DefectKind, Wiring};
use crate::syntax::ir::{Export, Import, PatternKind, StmtKind};
use crate::text::{and_list, name_words};

/// Where no registration could be followed from start-up, that says nothing against any one of them.
pub(super) fn trust_all_if_none_is_wired(registry: &Registry<'_>) {
    let mut servers = registry.servers.borrow_mut();
    if servers.iter().flat_map(|server| &server.tools).all(|draft| draft.tool.origin.wiring != Wiring::Trusted) {
        servers.iter_mut().flat_map(ServerDraft::drafts).for_each(|draft| draft.tool.origin.wiring = Wiring::Trusted);
    }
}

pub(super) fn set_aside<'a>(evaluator: &Evaluator<'a>, registry: &Registry<'a>) {
    let is_wired = registry.servers.borrow().iter().any(|server| server.anchor.is_some() && !server.tools.is_empty());
    if !is_wired || !registry.habits.modules_run_when_imported {
        return;
    }
    let may_have_loader = registry.has_gaps() || evaluator.loads_unknown_modules;
    let homes: FxHashSet<_> = registry.servers.borrow().iter().filter_map(|server| Some(server.anchor?.file)).collect();
    // One function mostly registers many tools.
    let mut reasons = FxHashMap::default();
    for server in registry.servers.borrow_mut().iter_mut().filter(|server| server.anchor.is_none()) {
        for mut draft in std::mem::take(&mut server.tools) {
            let place = draft.tool.name_span;
            let outermost = registry.sites.functions.iter().find(|function| function.def.span.contains(place));
            let reason =
                reasons.entry((place.file, outermost.map(|function| function.def.span))).or_insert_with(|| {
                    if !may_have_loader && !homes.contains(&place.file) && is_orphan(evaluator, place.file) {
                        return Some("no file of the server imports this one".to_owned());
                    }
                    outermost
                        .filter(|function| is_unused(evaluator, function))
                        .map(|it| format!("nothing calls {}", it.name))
                });
            match reason {
                Some(_) if may_have_loader => {
                    draft.tool.origin.wiring = Wiring::Unnamed;
                    server.tools.push(draft);
                }
                Some(reason) => {
                    server.defects.retain(|defect| defect.tool.as_ref() != Some(&draft.tool.name));
                    server.unregistered.push((draft, reason.clone()));
                }
                None => server.tools.push(draft),
            }
        }
    }
}

/// Where start-up imports most files of a server's tools one by one, a file that nothing names is left out.
pub(super) fn doubt_unimported_files(evaluator: &Evaluator<'_>, registry: &Registry<'_>, programs: &Programs) {
    if evaluator.loads_unknown_modules || !registry.habits.modules_run_when_imported {
        return;
    }
    for server in registry.servers.borrow_mut().iter_mut() {
        let Some(home) = server.anchor.map(|made| made.file) else { continue };
        let files: FxHashSet<_> = server.tools.iter().map(|draft| draft.tool.origin.registration.file).collect();
        let (imported, mut others): (Vec<_>, Vec<_>) =
            files.into_iter().filter(|file| *file != home).partition(|file| evaluator.imported.contains(file));
        let is_exception = imported.len() > 2 * others.len();
        // A program adds tools of its own to the server that it starts.
        others.retain(|file| is_exception && !programs.has_start_in(*file) && is_orphan(evaluator, *file));
        let left_out = server.drafts().filter(|draft| others.contains(&draft.tool.origin.registration.file));
        left_out.for_each(|draft| draft.tool.origin.wiring = Wiring::Unnamed);
    }
}

/// Notes the tools that stand below the call with which their own file starts the server. Importing the file still
/// registers them.
pub(super) fn note_late_tools(evaluator: &Evaluator<'_>, registry: &Registry<'_>, programs: &Programs) {
    if !Libraries::of(evaluator.language).conventions.serving_blocks {
        return;
    }
    let is_at_top = |place: Span| {
        let mut bodies = registry.sites.functions.iter().filter_map(|function| function.def.body.as_ref());
        bodies.all(|body| !body.span.touches(place))
    };
    for server in registry.servers.borrow_mut().iter_mut() {
        let Some(start) = server.anchor.and_then(|anchor| programs.only_start(anchor)) else { continue };
        let is_late = |place: Span| place.file == start.file && place.start >= start.end && is_at_top(place);
        let late = server.tools.iter().map(|draft| &draft.tool).filter(|tool| is_late(tool.origin.registration));
        let names = Vec::from_iter(late.map(|tool| &tool.name));
        if !names.is_empty() && is_at_top(start) {
            let message = format!(
                "This starts the server and does not return, so a run of this file as a script never registers {}. \
                 Move it to the end of the file.",
                and_list(names)
            );
            server.defects.push(Defect { is_certain: false, ..Defect::new(DefectKind::Misuse, start, message) });
        }
    }
}

/// Drops the tools that a script adds to its own copy of the product's server, as a test does. One that serves it may
/// be the real program.
pub(super) fn drop_probes<'a>(evaluator: &Evaluator<'a>, registry: &Registry<'a>, programs: &Programs) {
    let is_aside = |file| evaluator.module_of(file).is_some_and(|module| module.is_aside);
    let mut is_script = FxHashMap::default();
    for server in
        registry.servers.borrow_mut().iter_mut().filter(|it| it.anchor.is_some_and(|made| !is_aside(made.file)))
    {
        server.tools.retain(|draft| {
            let file = draft.tool.name_span.file;
            !*is_script.entry(file).or_insert_with(|| {
                !evaluator.loads_unknown_modules
                    && is_aside(file)
                    && !programs.is_sole_start(file)
                    && is_orphan(evaluator, file)
            })
        });
    }
}

fn is_orphan(evaluator: &Evaluator<'_>, file: FileId) -> bool {
    importers(evaluator, file).is_some_and(|mut files| files.next().is_none())
}

/// The other files whose code names this one. `None` for a file that is reached without its name.
pub(super) fn importers<'e>(evaluator: &'e Evaluator<'_>, file: FileId) -> Option<impl Iterator<Item = FileId> + 'e> {
    let own = evaluator.workspace.source(file).filter(|own| own.path.starts_with(&evaluator.project.root))?;
    let stem = own.path.file_stem()?.to_str().filter(|stem| !matches!(*stem, "index" | "__init__" | "route"))?;
    Some(mentions(evaluator, evaluator.alloc_str(stem)).map(|place| place.file).filter(move |other| *other != file))
}

fn is_unused(evaluator: &Evaluator<'_>, function: &Function<'_>) -> bool {
    // A loader may call `register_tools` of each plug-in, and an importer names a default export as it likes.
    name_words(function.name).len() > 2
        && function.def.decorators.is_empty()
        && evaluator.module_of(function.def.span.file).is_some_and(|module| !module.has_default_export())
        && mentions(evaluator, function.name)
            .filter(|it| !is_only_handed_on(evaluator, function.name, *it))
            .nth(1)
            .is_none()
}

/// Each place where the project's code has this text, also inside a longer name. Strings count, since they may name
/// what a loader loads.
fn mentions<'e>(evaluator: &'e Evaluator<'_>, word: &'e str) -> impl Iterator<Item = Span> + 'e {
    let workspace = evaluator.workspace;
    let sources = evaluator.project.files.iter().filter_map(|path| workspace.read(path).ok());
    sources.flat_map(move |source| workspace.find_in_code(&source, word))
}

/// An import, or an export under the same name, only hands a function on.
fn is_only_handed_on(evaluator: &Evaluator<'_>, name: &str, place: Span) -> bool {
    let workspace = evaluator.workspace;
    let Some(file) = workspace.source(place.file).and_then(|source| workspace.module(&source).ok()) else {
        return false;
    };
    let keeps_name = |import: &Import| import.local.as_ref().is_some_and(|local| local.name == name);
    file.body.iter().filter(|stmt| stmt.span.contains(place)).any(|stmt| match &stmt.kind {
        StmtKind::Import(imports) => imports.iter().any(keeps_name),
        StmtKind::Export(exports) => exports.iter().any(|it| matches!(it, Export::From(import) if keeps_name(import))),
        StmtKind::Let(binding) => matches!(&binding.pattern.kind, PatternKind::Bind(list) if list == "__all__"),
        _ => false,
    })
}
