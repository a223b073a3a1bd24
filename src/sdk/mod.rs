//! Works out what each SDK publishes for the definitions that the queries find.

mod annotations;
mod assemble;
mod candidates;
mod conventions;
mod defaults;
mod demand;
mod draft;
mod fit;
mod habits;
mod hand_rolled;
mod host;
mod listed;
mod method_constants;
mod others;
mod passed_over;
mod programs;
mod python;
mod records;
mod registry;
mod rewrite;
mod rust;
mod serving;
mod signs;
mod sites;
mod spares;
mod transform;
mod typescript;
mod uninstalled;
mod unread;
mod used;
mod versions;

use std::path::{Path, PathBuf};
use std::rc::Rc;

use self::candidates::Candidates;
use self::demand::Demand;
use self::programs::Programs;
use self::registry::{MAX_TOOLS, Registry};
use self::sites::SiteMap;
use crate::base::Span;
use crate::eval::{Arena, Evaluator, Event, Settings};
use crate::handler::Invocation;
use crate::model::{Server, Transport};
use crate::syntax::ir::SiteKind;
use crate::workspace::{FileProblem, Project, Workspace};

#[derive(Clone, Debug, Default)]
pub(crate) struct DiscoveryOptions {
    /// Review plain FastAPI routes as the tools that they would become.
    pub routes: bool,
    /// Names of the project's own functions or classes whose record argument defines a tool.
    pub factories: Vec<String>,
    /// Files to treat as unreadable, each with the reason.
    pub left_out: Vec<FileProblem>,
}

impl DiscoveryOptions {
    fn is_left_out(&self, file: &Path) -> bool {
        self.left_out.iter().any(|problem| problem.path == file)
    }
}

/// The servers of one project.
#[derive(Debug, Default)]
pub(crate) struct Discovery {
    pub servers: Vec<Server>,
    /// FastAPI routes that nothing publishes as tools.
    pub plain_routes: usize,
    /// Every file that was read to get here, inside the project or not.
    pub files_read: Vec<PathBuf>,
    pub problems: Vec<FileProblem>,
}

/// A server whose handlers are still to be read.
pub(crate) struct Found<'a> {
    pub server: Server,
    /// In the order of [`Server::handled`].
    pub invocations: Vec<Option<Invocation<'a>>>,
    /// Each variable that is given a request's credential and outlives the request, with that assignment.
    pub(crate) credential_stores: Vec<(String, Span)>,
    /// What the SDK runs around its serving.
    pub lifespan: Option<crate::eval::Value<'a>>,
}

/// Finds the project's servers, and gives each to `finish` with the evaluator and with what start-up does. It needs
/// the stack that [`crate::base::STACK_SIZE`] gives.
pub(crate) fn discover(
    workspace: &Workspace,
    project: &Project,
    options: &DiscoveryOptions,
    finish: impl for<'a> FnMut(&mut Evaluator<'a>, Found<'a>, &[Event<'a>]) -> Server,
) -> Discovery {
    let candidates = Candidates::of(workspace, project, options);
    let discovery = Discovery {
        plain_routes: candidates.plain_routes,
        problems: candidates.problems.clone(),
        ..Discovery::default()
    };
    if candidates.files.is_empty() && candidates.given_up.is_empty() {
        return discovery;
    }
    let habits = habits::Habits::of(project.language);
    let sites = SiteMap::new(
        candidates.files.iter().map(|(source, file)| (&**file, !registry::is_foreign(habits, file, source))),
    );
    let inputs = Inputs { workspace, project, options, candidates: &candidates, sites: &sites };

    let arena = Arena::default();
    let mut open = start_up(&arena, inputs, Settings::Open);
    if open.evaluator.has_met_settings && defaults::may_tell_more(&open.registry) {
        let arena = Arena::default();
        let mut usual = start_up(&arena, inputs, Settings::Defaults);
        if defaults::finds_far_more(&open.registry, &usual.registry) {
            usual.evaluator.settings = Settings::Open;
            usual.evaluator.files_read.append(&mut open.evaluator.files_read);
            return add_servers(discovery, usual, finish);
        }
        defaults::take_over(&open.registry, &usual.registry);
        open.evaluator.files_read.append(&mut usual.evaluator.files_read);
    }
    add_servers(discovery, open, finish)
}

fn add_servers<'a>(
    mut discovery: Discovery,
    StartUp { mut evaluator, registry, events }: StartUp<'a>,
    mut finish: impl FnMut(&mut Evaluator<'a>, Found<'a>, &[Event<'a>]) -> Server,
) -> Discovery {
    if let Some(tool) = registry.surplus.get() {
        evaluator.report_limit(tool, &format!("a server has over {MAX_TOOLS} tools"));
    }
    let programs = Programs::of(&registry, &events);
    for id in registry.server_ids() {
        fit::check_imports(&evaluator, &registry, id);
    }
    uninstalled::drop_probes(&evaluator, &registry, &programs);
    uninstalled::trust_all_if_none_is_wired(&registry);
    uninstalled::set_aside(&evaluator, &registry);
    uninstalled::doubt_unimported_files(&evaluator, &registry, &programs);
    uninstalled::note_late_tools(&evaluator, &registry, &programs);
    unread::note(&mut evaluator, &registry);
    for mut found in assemble::servers(&mut evaluator, &registry) {
        let http = serving::HttpSetUp::of(registry.candidates, &found.server, &programs.anchors);
        found.server.runtime.shared_connections = http.shared_connections;
        found.credential_stores = http.credential_stores;
        let own_events = programs.events_of(&found.server, &events);
        let mut server = finish(&mut evaluator, found, &own_events);
        let transports = &mut server.runtime.transports;
        // Alone they would rule out stdio, which start-up may have chosen unseen.
        if !transports.is_empty() {
            let unseen = Vec::from_iter(http.transports.into_iter().filter(|made| !transports.contains(made)));
            transports.extend(unseen);
        }
        let is_exposed = server.sdk.capabilities.trusts_any_origin
            && server.runtime.transports.iter().any(|(kind, _)| *kind != Transport::Stdio);
        server.runtime.checks_callers =
            is_exposed && serving::checks_callers(&mut evaluator, &server, &programs.anchors);
        discovery.servers.push(server);
    }
    spares::doubt(&evaluator, &mut discovery.servers);
    discovery.files_read = std::mem::take(&mut evaluator.files_read);
    discovery.files_read.sort();
    discovery.files_read.dedup();
    discovery.problems.append(&mut evaluator.problems);
    discovery.problems.dedup();
    discovery
}

#[derive(Clone, Copy)]
struct Inputs<'a> {
    workspace: &'a Workspace,
    project: &'a Project,
    options: &'a DiscoveryOptions,
    candidates: &'a Candidates,
    sites: &'a SiteMap<'a>,
}

struct StartUp<'a> {
    evaluator: Evaluator<'a>,
    registry: Rc<Registry<'a>>,
    /// What the project does before any request.
    events: Vec<Event<'a>>,
}

/// Evaluates every definition, and wires it to its server as far as start-up code shows how.
fn start_up<'a>(arena: &'a Arena, inputs: Inputs<'a>, settings: Settings) -> StartUp<'a> {
    let registry = Rc::new(Registry::new(inputs));
    let mut evaluator = Evaluator::new(arena, inputs.workspace, inputs.project, registry.clone());
    evaluator.settings = settings;
    inputs.options.left_out.iter().for_each(|problem| evaluator.leave_out(&problem.path));
    let modules: Vec<_> =
        inputs.candidates.files.iter().filter_map(|(source, _)| evaluator.load(&source.path)).collect();

    // Another package of a monorepo may hold the server, or a wrapper.
    let has_siblings = evaluator.eager_modules.len() > modules.len();
    let with_siblings = has_siblings
        .then(|| SiteMap::new(evaluator.eager_modules.iter().filter_map(|module| Some((module.ir?, true)))));
    let mut demand = Demand::new(with_siblings.as_ref().unwrap_or(inputs.sites), &registry);
    demand.reach(&mut evaluator, &[SiteKind::Server, SiteKind::Registration]);
    demand.run_mains(&mut evaluator);
    demand.reach_callers(&mut evaluator, &registry.wrappers.take());
    (registry.habits.declare)(&mut evaluator, &registry, &modules);
    let events = evaluator.take_events();

    listed::run_listers(&mut evaluator, &registry);
    others::run_listers(&mut evaluator, &registry);
    if registry.has_tools() {
        demand.reach_own_lists(&mut evaluator);
    } else {
        demand.reach(&mut evaluator, &[SiteKind::Method]);
    }
    hand_rolled::adopt(&mut evaluator, &registry, &demand);
    if registry.has_gaps() || !registry.has_tools() {
        demand.reach(&mut evaluator, &[SiteKind::Definition]);
    }
    records::adopt(&mut evaluator, &registry);
    for id in registry.server_ids() {
        rewrite::read_back_views(&mut evaluator, &registry, id);
    }
    python::enter_lifespan(&mut evaluator, &registry);
    StartUp { evaluator, registry, events }
}
