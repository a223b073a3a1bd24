//! Notes where definitions may be missing.

use std::path::Path;

use super::draft::first_line;
use super::passed_over;
use super::registry::{Registry, ServerDraft, ServerId, is_foreign, is_from_unseen_caller};
use super::spares::is_sample;
use crate::base::Span;
use crate::catalog::package::Sign;
use crate::catalog::sdk::SdkEntry;
use crate::catalog::unread::FRAMEWORKS;
use crate::eval::{CallTerm, Evaluator};
use crate::model::{Unread, UnreadCause};
use crate::syntax::ir::{Import, Imported, Site, SiteKind, StmtKind};
use crate::text::{has_any, name_words};
use crate::workspace::Resolution;

const BROWSER_FOLDERS: [&str; 3] = ["static", "assets", "public"];

pub(super) fn note<'a>(evaluator: &mut Evaluator<'a>, registry: &Registry<'a>) {
    for id in registry.server_ids() {
        let server = &mut *registry.server(id);
        server.unread.retain(|unread| server.generated.contains(&unread.span));
    }
    // Tools on a receiver that was not traced are most likely the ones that such a call registers.
    let has_untraced =
        registry.servers.borrow().iter().any(|server| server.anchor.is_none() && !server.tools.is_empty());
    for (id, call) in registry.handed_on.take().into_iter().filter(|_| !has_untraced && registry.has_tools()) {
        let unread = Unread { span: first_line(evaluator, call), cause: UnreadCause::HandedOn };
        registry.server(id).unread.push(unread);
    }
    note_idle_loops(evaluator, registry);
    note_late_registrations(evaluator, registry);
    let anchors = Vec::from_iter(registry.servers.borrow().iter().filter_map(|server| server.anchor));
    let real = anchors.iter().copied().find(|anchor| !is_sample(evaluator, anchor.file));
    // A sample's tools are no sight of the real server.
    let has_only_samples = |server: &ServerDraft<'_>| {
        let mut files = server.tools.iter().map(|draft| draft.tool.name_span.file);
        real.is_some() && !server.tools.is_empty() && files.all(|file| is_sample(evaluator, file))
    };
    let is_empty = registry.servers.borrow().iter().all(|server| server.is_empty() || has_only_samples(server));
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
        let is_for_browsers =
            problem.path.ancestors().skip(1).take(3).any(|it| BROWSER_FOLDERS.iter().any(|name| it.ends_with(name)));
        let was_in_use = is_imported || registry.options.is_left_out(&problem.path);
        if evaluator.loaded(&problem.path).is_none() && ((is_blind && !is_for_browsers) || was_in_use || names_sdk()) {
            let span = Span::new(evaluator.workspace.id_of(&problem.path), 0..0);
            found.push(Unread { span, cause: UnreadCause::File(problem.reason.clone()) });
        }
    }
    let is_among_sites = |place: &Span| registry.sites.leads_to_site(Span { start: 0, end: u32::MAX, ..*place });
    for (place, cause) in evaluator.limits_met.iter().filter(|(place, _)| is_blind || is_among_sites(place)) {
        found.push(Unread { span: first_line(evaluator, *place), cause: UnreadCause::File(cause.clone()) });
    }
    let framework = FRAMEWORKS.iter().find_map(|(name, signs)| {
        let places = signs.iter().map(|sign| registry.candidates.find(*sign)).collect::<Option<Vec<_>>>()?;
        Some(Unread { span: places[0], cause: UnreadCause::Framework((*name).to_owned()) })
    });
    let made = real.or(anchors.first().copied());
    found.extend(framework.filter(|_| is_blind || made.is_none()));
    if (is_empty || made.is_none()) && found.is_empty() {
        found.extend(unlisted_framework(evaluator, registry, lost_tool.is_some() || has_untraced));
    }
    let made = made.or_else(|| untraced_server(evaluator, registry).filter(|_| is_empty));
    if is_blind && found.is_empty() {
        let span = made.map(|anchor| first_line(evaluator, anchor));
        let lost = lost_tool
            .filter(|_| !is_empty)
            .map(|span| Unread { span: first_line(evaluator, span), cause: UnreadCause::UnknownName });
        found.extend(span.map(|span| lost.unwrap_or(Unread { span, cause: UnreadCause::NothingFound })));
    }
    let is_whole = |server: &ServerDraft<'_>| server.unread.is_empty() && server.generated.is_empty();
    if found.is_empty() && registry.servers.borrow().iter().all(is_whole) {
        let tool = passed_over::first(evaluator, registry);
        found.extend(tool.map(|(span, name)| Unread { span, cause: UnreadCause::PassedOver(name) }));
    }
    found.dedup();
    let Some(first) = found.first() else { return };
    let unseen = registry.server_ids().find(|id| is_empty && real.is_some() && registry.server(*id).anchor == real);
    let id = unseen.or_else(|| main_server(registry)).unwrap_or_else(|| {
        let declared = registry.habits.declared_sdk(evaluator.workspace, evaluator.project);
        let entry: &'static SdkEntry = declared.unwrap_or(registry.habits.unknown_sdk);
        registry.add_server_in(evaluator, &evaluator.project.files[0], entry, None, Some(first.span))
    });
    registry.server(id).unread.append(&mut found);
}

/// A loop that defines tools, and never had an item, goes through a table that was filled unseen.
fn note_idle_loops(evaluator: &Evaluator<'_>, registry: &Registry<'_>) {
    let Some(id) = main_server(registry).filter(|_| registry.has_tools()) else { return };
    let defines = |site: &&Site| matches!(site.kind, SiteKind::Definition | SiteKind::Registration);
    let sites = registry.candidates.files.iter().flat_map(|(_, file)| &file.sites).filter(defines);
    for (whole, _) in evaluator.loops_to_sites.iter().filter(|(_, had_items)| !**had_items) {
        let first = sites.clone().find(|site| whole.contains(site.span));
        let place = first.map(|site| first_line(evaluator, site.span));
        let generated = &mut registry.server(id).generated;
        generated.extend(place.filter(|place| !generated.contains(place)));
    }
}

/// A registration that no start-up reaches stands in a handler, so its tool comes with a later list.
fn note_late_registrations(evaluator: &Evaluator<'_>, registry: &Registry<'_>) {
    let Some(id) = main_server(registry).filter(|_| registry.has_tools()) else { return };
    for function in registry.sites.functions.iter().filter(|function| !evaluator.was_entered(function.def)) {
        let adds_a_tool = |site: &&Site| {
            let source = evaluator.workspace.source(site.span.file);
            source.is_some_and(|it| matches!(it.slice(site.word), "registerTool" | "addTool" | "add_tool"))
        };
        let places = function.sites.iter().filter(adds_a_tool).map(|site| first_line(evaluator, site.span));
        registry.server(id).unread.extend(places.map(|span| Unread { span, cause: UnreadCause::Late }));
    }
    let unlocking = registry.candidates.find(Sign::Name("enable_components"));
    registry.server(id).unread.extend(unlocking.map(|span| Unread { span, cause: UnreadCause::Late }));
}

/// Where a project that depends on an SDK seems to make a server and register with it, though evaluation saw neither.
fn untraced_server(evaluator: &Evaluator<'_>, registry: &Registry<'_>) -> Option<Span> {
    registry.habits.declared_sdk(evaluator.workspace, evaluator.project)?;
    let mut own = registry.candidates.files.iter().filter(|(source, file)| !is_foreign(registry.habits, file, source));
    own.find_map(|(source, file)| {
        // A web application is a site only because a bridge may publish its routes.
        let site =
            |kind| file.sites.iter().find(|site| site.kind == kind && !source.slice(site.word).ends_with("FastAPI"));
        site(SiteKind::Registration).and(site(SiteKind::Server)).map(|server| server.span)
    })
}

pub(super) fn is_unlisted_maker(registry: &Registry<'_>, module: &str, name: &str) -> bool {
    // Nuxt's needs no import.
    name == "defineMcpTool" || (matches!(name, "defineTool" | "tool" | "mcp_tools") && is_unlisted(registry, module))
}

pub(super) fn is_unlisted(registry: &Registry<'_>, module: &str) -> bool {
    let words = name_words(module);
    has_any(&words, &["mcp"])
        && !has_any(&words, &["client"])
        && !registry
            .habits
            .server_modules
            .iter()
            .any(|(known, _)| known.starts_with(module) || module.starts_with(known))
}

/// A library that is named for MCP, and from which the project takes a maker of tools. Or a server, if it `registers`.
fn unlisted_framework(evaluator: &Evaluator<'_>, registry: &Registry<'_>, registers: bool) -> Option<Unread> {
    let is_of_framework = |path: &Path, import: &Import| {
        let name = match &import.item {
            Imported::Name(name) => name.as_str(),
            // Rust imports by a whole path.
            _ => import.module.rsplit_once("::").map_or("", |(_, last)| last),
        };
        // A whole path does not resolve, and may be that of a sibling crate.
        let is_surely_one = name.ends_with("McpServer") && matches!(import.item, Imported::Name(_));
        let is_its_server = is_surely_one || (registers && (name.ends_with("Server") || name.ends_with("MCP")));
        (is_unlisted_maker(registry, &import.module, name) || (is_its_server && is_unlisted(registry, &import.module)))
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
        let callee = source.slice(site.word);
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
