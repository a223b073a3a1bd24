//! Notes where definitions may be missing, and sets aside those that no server can reach.

use std::path::Path;

use rustc_hash::{FxHashMap, FxHashSet};

use super::registry::{Registry, ServerDraft, ServerId, is_foreign, is_from_unseen_caller};
use crate::base::Span;
use crate::catalog::sdk::SdkEntry;
use crate::catalog::unread::FRAMEWORKS;
use crate::eval::{CallTerm, Evaluator};
use crate::model::{Unread, UnreadCause};
use crate::syntax::ir::{Import, Imported, SiteKind, StmtKind};
use crate::text::{has_any, name_words};
use crate::workspace::Resolution;

pub(super) fn note<'a>(evaluator: &mut Evaluator<'a>, registry: &Registry<'a>) {
    set_aside_uninstalled(evaluator, registry);
    for id in registry.server_ids() {
        let server = &mut *registry.server(id);
        server.unread.retain(|unread| server.generated.contains(&unread.span));
    }
    // Tools on a receiver that was not traced are most likely the ones that such a call registers.
    let has_untraced =
        registry.servers.borrow().iter().any(|server| server.anchor.is_none() && !server.tools.is_empty());
    for (id, call) in registry.handed_on.take().into_iter().filter(|_| !has_untraced && registry.has_tools()) {
        let unread = Unread { span: super::draft::first_line(evaluator, call), cause: UnreadCause::HandedOn };
        registry.server(id).unread.push(unread);
    }
    let is_empty = registry.servers.borrow().iter().all(|server| server.is_empty());
    let lost_tool = lost_registration(registry);
    let is_blind = is_empty || lost_tool.is_some();
    let mut found = Vec::new();
    for problem in registry.candidates.given_up.iter().chain(&evaluator.problems) {
        let is_imported = evaluator.files_read.contains(&problem.path) && evaluator.loaded(&problem.path).is_none();
        let names_sdk = || {
            evaluator
                .workspace
                .read(&problem.path)
                .is_ok_and(|source| source.text.contains("registerTool(") || source.text.contains("tools/list"))
        };
        if evaluator.loaded(&problem.path).is_none() && (is_blind || is_imported || names_sdk()) {
            let span = Span::new(evaluator.workspace.id_of(&problem.path), 0..0);
            found.push(Unread { span, cause: UnreadCause::File(problem.reason.clone()) });
        }
    }
    let is_among_sites = |place: &Span| registry.sites.leads_to_site(Span { start: 0, end: u32::MAX, ..*place });
    for (place, cause) in evaluator.limits_met.iter().filter(|(place, _)| is_blind || is_among_sites(place)) {
        found.push(Unread {
            span: super::draft::first_line(evaluator, *place),
            cause: UnreadCause::File(cause.clone()),
        });
    }
    let framework = FRAMEWORKS.iter().find_map(|(name, signs)| {
        let places = signs.iter().map(|sign| registry.candidates.find(*sign)).collect::<Option<Vec<_>>>()?;
        Some(Unread { span: places[0], cause: UnreadCause::Framework((*name).to_owned()) })
    });
    found.extend(framework.filter(|_| is_blind));
    if is_empty && found.is_empty() {
        found.extend(unlisted_framework(evaluator, registry));
    }
    let made = registry.servers.borrow().iter().find_map(|server| server.anchor);
    if is_blind && found.is_empty() {
        let span = made.map(|anchor| super::draft::first_line(evaluator, anchor));
        let lost = lost_tool
            .filter(|_| !is_empty)
            .map(|span| Unread { span: super::draft::first_line(evaluator, span), cause: UnreadCause::UnknownName });
        found.extend(span.map(|span| lost.unwrap_or(Unread { span, cause: UnreadCause::NothingFound })));
    }
    found.dedup();
    let Some(first) = found.first() else { return };
    let id = main_server(registry).unwrap_or_else(|| {
        let declared = registry.habits.declared_sdk(evaluator.workspace, evaluator.project);
        let entry: &'static SdkEntry = declared.unwrap_or(registry.habits.unknown_sdk);
        registry.add_server_in(evaluator, &evaluator.project.files[0], entry, None, Some(first.span))
    });
    registry.server(id).unread.append(&mut found);
}

/// A library that is named for MCP, and from which the project takes a maker of tools.
fn unlisted_framework(evaluator: &Evaluator<'_>, registry: &Registry<'_>) -> Option<Unread> {
    let is_of_framework = |path: &Path, import: &Import| {
        let name = match &import.item {
            Imported::Name(name) => name.as_str(),
            // Rust imports by a whole path.
            _ => import.module.rsplit_once("::").map_or("", |(_, last)| last),
        };
        matches!(name, "defineTool" | "tool" | "mcp_tools")
            && has_any(&name_words(&import.module), &["mcp"])
            && !registry.habits.server_modules.iter().any(|(known, _)| import.module.starts_with(known))
            && evaluator.workspace.resolve_import(path, &import.module) == Resolution::External
    };
    registry.candidates.files.iter().find_map(|(source, file)| {
        let lists =
            file.body.iter().filter_map(|stmt| if let StmtKind::Import(list) = &stmt.kind { Some(list) } else { None });
        let import = lists.flatten().find(|import| is_of_framework(&source.path, import))?;
        Some(Unread { span: import.span, cause: UnreadCause::Framework(import.module.to_string()) })
    })
}

/// Notes a call such as `register_tools(server)`, of code that is not the project's or was not found.
pub(super) fn note_if_handed_on<'a>(registry: &Registry<'a>, call: &CallTerm<'a>) {
    let Some(id) = call.args.values().find_map(|value| registry.known_server(value)) else { return };
    let words = name_words(call.name().unwrap_or(call.subject()));
    let may_register = match &words[..] {
        [only] if matches!(only.as_str(), "register" | "install") => true,
        _ => has_any(&words, &["tools", "plugin", "plugins"]) && !has_any(&words, &["list", "get", "log"]),
    };
    // An entry point is loaded, and then called.
    let is_plugin = call.callee.call().is_some_and(|maker| maker.name() == Some("load"));
    let mut noted = registry.handed_on.borrow_mut();
    if (may_register || is_plugin) && !is_from_unseen_caller(call.callee) && !noted.contains(&(id, call.span)) {
        noted.push((id, call.span));
    }
}

/// A place that registers a tool, in a project where none was found, whatever else was.
fn lost_registration(registry: &Registry<'_>) -> Option<Span> {
    let servers = registry.servers.borrow();
    let accounts_for_tools = |server: &ServerDraft<'_>| {
        !server.tools.is_empty() || !server.generated.is_empty() || !server.unregistered.is_empty()
    };
    if servers.iter().any(accounts_for_tools) {
        return None;
    }
    let is_explained = |site: Span| servers.iter().flat_map(|server| &server.defects).any(|it| it.span.touches(site));
    let own = registry.candidates.files.iter().filter(|(source, file)| !is_foreign(registry.habits, file, source));
    let mut sites = own.flat_map(|(source, file)| file.sites.iter().map(move |site| (source, site)));
    let (_, site) = sites.find(|(source, site)| {
        let callee = source.slice(site.span).split(['(', '<']).next().unwrap_or_default().trim_end();
        let is_for_a_tool = callee.ends_with("Tool") || (callee.ends_with("tool") && !callee.ends_with("call_tool"));
        site.kind == SiteKind::Registration && is_for_a_tool && !is_explained(site.span)
    })?;
    Some(site.span)
}

fn main_server(registry: &Registry<'_>) -> Option<ServerId> {
    registry.server_ids().rev().max_by_key(|id| {
        let server = registry.server(*id);
        (server.anchor.is_some(), server.tools.len())
    })
}

/// A registration on a receiver that was never given, in a file or a function that nothing names, never runs.
fn set_aside_uninstalled<'a>(evaluator: &Evaluator<'a>, registry: &Registry<'a>) {
    let is_wired = registry.servers.borrow().iter().any(|server| server.anchor.is_some() && !server.tools.is_empty());
    if !is_wired || registry.has_gaps() || evaluator.loads_unknown_modules || !registry.habits.modules_run_when_imported
    {
        return;
    }
    let workspace = evaluator.workspace;
    let homes: FxHashSet<_> = registry.servers.borrow().iter().filter_map(|server| Some(server.anchor?.file)).collect();
    let is_orphan = |span: Span| {
        let Some(own) = workspace
            .source(span.file)
            .filter(|own| !homes.contains(&own.id) && own.path.starts_with(&evaluator.project.root))
        else {
            return false;
        };
        let stem = own.path.file_stem().unwrap_or_default().to_string_lossy();
        let others = evaluator.project.files.iter().filter(|path| **path != own.path);
        !matches!(&*stem, "index" | "__init__" | "route")
            && !others.filter_map(|path| workspace.read(path).ok()).any(|other| other.text.contains(&*stem))
    };
    // One function mostly registers many tools.
    let mut mentions_of = FxHashMap::default();
    let mut unused_function = |span: Span| {
        let outermost = registry.sites.functions.iter().find(|function| function.def.span.contains(span))?;
        let name = outermost.name;
        let mentions: usize = *mentions_of.entry(name).or_insert_with(|| {
            let texts = evaluator.project.files.iter().filter_map(|path| workspace.read(path).ok());
            texts.map(|source| source.text.matches(name).count()).sum()
        });
        // A loader may call `register_tools` of each plug-in, and an importer names a default export as it likes.
        let module = evaluator.loaded(&workspace.source(span.file)?.path)?;
        let is_specific = name_words(name).len() > 2 && outermost.def.decorators.is_empty();
        (mentions == 1 && is_specific && !module.has_default_export()).then_some(name)
    };
    for server in registry.servers.borrow_mut().iter_mut().filter(|server| server.anchor.is_none()) {
        for draft in std::mem::take(&mut server.tools) {
            let place = draft.tool.name_span;
            let reason = match is_orphan(place) {
                true => Some("no file of the server imports this one".to_owned()),
                false => unused_function(place).map(|name| format!("nothing calls {name}")),
            };
            match reason {
                Some(reason) => server.unregistered.push((draft, reason)),
                None => server.tools.push(draft),
            }
        }
    }
}
