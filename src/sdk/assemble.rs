//! Turns what was registered into the servers that clients meet.

use std::rc::Rc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::draft::{self, Draft};
use super::others::Others;
use super::registry::{Registry, ServerDraft, ServerId};
use super::{Found, others, rewrite, spares, transform};
use crate::base::Span;
use crate::eval::{Dispatch, Evaluator, Value};
use crate::handler::Invocation;
use crate::model::{Fact, Prompt, Resource, Runtime, Sdk, Server, Slot, ToolForm};
use crate::model::{Schema, Tool};
use crate::sdk::used::UsedSdk;

/// The protocol's methods that a hand-rolled dispatcher tells apart.
const METHODS: [&str; 17] = [
    "tools/call",
    "tools/list",
    "initialize",
    "initialized",
    "notifications/initialized",
    "notifications/cancelled",
    "ping",
    "resources/list",
    "resources/read",
    "resources/templates/list",
    "prompts/list",
    "prompts/get",
    "resources/subscribe",
    "resources/unsubscribe",
    "logging/setLevel",
    "completion/complete",
    "shutdown",
];

pub(super) fn servers<'a>(evaluator: &mut Evaluator<'a>, registry: &Registry<'a>) -> Vec<Found<'a>> {
    for id in registry.server_ids() {
        link_dispatcher(evaluator, registry, id);
    }
    adopt_untraced(registry);
    registry.server_ids().for_each(|id| absorb_mounts(evaluator, registry, id));
    let mounted = registry.mounted.take();
    let drafts =
        registry.servers.take().into_iter().enumerate().filter(|(id, _)| !mounted.contains(id)).map(|(_, draft)| draft);
    let mut servers: Vec<_> = drafts.filter_map(|draft| finish(evaluator, registry, draft)).collect();

    // A project often builds the same server twice, once for each transport.
    let identity = |server: &Server| {
        let fields =
            |tool: &Tool| Vec::from_iter(Schema::root(&tool.input).properties().iter().map(|it| it.key.clone()));
        server
            .definitions()
            .map(|(_, tool)| (tool.name.clone(), tool.origin.anchor, fields(tool)))
            .collect::<FxHashSet<_>>()
    };
    let identities: Vec<_> = servers.iter().map(|found| identity(&found.server)).collect();
    let is_real: Vec<_> = servers.iter().map(|it| !spares::is_sample(evaluator, it.server.anchor.file)).collect();
    let is_covered = |ours: usize, theirs: usize| {
        let is_larger =
            (is_real[theirs], identities[theirs].len(), ours) > (is_real[ours], identities[ours].len(), theirs);
        is_larger && !identities[ours].is_empty() && identities[ours].is_subset(&identities[theirs])
    };
    let mut positions = 0..;
    servers
        .retain(|_| positions.next().is_some_and(|ours| !(0..identities.len()).any(|theirs| is_covered(ours, theirs))));
    if servers.len() > 1 {
        note_parts_left_behind(&mut servers);
    }
    servers
}

/// Where one server publishes a part of a definition and another does not, it is that one's registration that lacks it.
fn note_parts_left_behind(servers: &mut [Found<'_>]) {
    let tools = || servers.iter().flat_map(|found| &found.server.tools);
    let identity = |tool: &Tool| (tool.name.clone(), tool.name_span);
    let has_text = |tool: &&Tool| tool.description.known().is_some_and(|text| !text.is_empty());
    let described: FxHashSet<_> = tools().filter(has_text).map(identity).collect();
    let annotated: FxHashMap<_, _> =
        tools().filter_map(|tool| Some((identity(tool), tool.annotations.published.span()?))).collect();
    let own_tools = servers.iter_mut().flat_map(|found| &mut found.server.tools);
    for tool in own_tools.filter(|tool| !tool.origin.definition.contains(tool.origin.registration)) {
        tool.origin.loses_description = !has_text(&&*tool) && described.contains(&identity(tool));
        tool.annotations.left_behind = tool.annotations.left_behind.or(annotated.get(&identity(tool)).copied());
    }
}

/// Tools whose receiver could not be traced belong to the project's server, when it has just one
/// that could take them. Among several, they are the second sight of one that lists all their names.
fn adopt_untraced(registry: &Registry<'_>) {
    let mounted: Vec<_> =
        registry.servers.borrow().iter().flat_map(|server| &server.mounts).map(|(id, _)| *id).collect();
    for id in registry.server_ids().filter(|id| registry.server(*id).anchor.is_none()).collect::<Vec<_>>() {
        let kind = registry.server(id).sdk.entry;
        let could_take = |other: &ServerId| {
            !mounted.contains(other)
                && registry.servers.borrow()[*other].anchor.is_some()
                && registry.server(*other).sdk.entry == kind
        };
        let has_them = |other: &ServerId| {
            let servers = registry.servers.borrow();
            let is_there = |draft: &Draft<'_>| servers[*other].tools.iter().any(|it| it.tool.name == draft.tool.name);
            !servers[id].tools.is_empty() && servers[id].tools.iter().all(is_there)
        };
        let takers: Vec<_> = registry.server_ids().filter(could_take).collect();
        if let Some(&only) = takers.iter().find(|other| takers.len() == 1 || has_them(other)) {
            let mut servers = registry.servers.borrow_mut();
            let Ok([main, untraced]) = servers.get_disjoint_mut([only, id]) else { continue };
            let is_in_main = |name: &String| main.tools.iter().any(|draft| draft.tool.name == *name);
            untraced.defects.retain(|defect| !defect.tool.as_ref().is_some_and(is_in_main));
            let is_served = |uri: &String| main.others.resources.iter().any(|(address, _)| address.uri == *uri);
            untraced.others.resources.retain(|(address, _)| !is_served(&address.uri));
            drop_namesakes(&mut untraced.tools, &main.tools);
            drop_namesakes(&mut untraced.others.prompts, &main.others.prompts);
            main.mounts.push((id, Some(String::new())));
        }
    }
}

fn drop_namesakes(drafts: &mut Vec<Draft<'_>>, known: &[Draft<'_>]) {
    let names: FxHashSet<_> = known.iter().map(|draft| &draft.tool.name).collect();
    drafts.retain(|draft| !names.contains(&draft.tool.name));
}

/// Moves the tools of mounted servers into `id`, under their prefixes.
pub(super) fn absorb_mounts<'a>(evaluator: &mut Evaluator<'a>, registry: &Registry<'a>, id: ServerId) {
    let mounts = std::mem::take(&mut registry.server(id).mounts);
    for (inner, prefix) in mounts.into_iter().filter(|(inner, _)| *inner != id) {
        absorb_mounts(evaluator, registry, inner);
        rewrite::read_back_views(evaluator, registry, inner);
        let servers = &mut *registry.servers.borrow_mut();
        let Ok([outer, mounted]) = servers.get_disjoint_mut([id, inner]) else { continue };
        // Under an unknown prefix the tools are better reviewed on their own server.
        let Some(prefix) = prefix else { continue };
        for draft in mounted.tools.iter().filter(|draft| !mounted.hidden.contains(&draft.tool.name.as_str())) {
            let mut draft = draft.clone();
            draft.tool.name.insert_str(0, &prefix);
            outer.tools.push(draft);
        }
        outer.others.mount(&mounted.others, &prefix);
        outer.generated.extend(&mounted.generated);
        outer.unread.append(&mut mounted.unread);
        outer.defects.append(&mut mounted.defects);
        outer.unregistered.append(&mut mounted.unregistered);
        registry.mounted.borrow_mut().push(inner);
    }
    transform::apply(&mut registry.server(id));
}

fn link_dispatcher<'a>(evaluator: &mut Evaluator<'a>, registry: &Registry<'a>, id: ServerId) {
    let untraced =
        || registry.servers.borrow().iter().find(|server| server.anchor.is_none()).and_then(|server| server.dispatcher);
    let own = registry.server(id).dispatcher;
    let Some(dispatcher) = own.or_else(untraced) else { return };
    let names: Vec<_> = registry.server(id).tools.iter().map(|draft| evaluator.alloc_str(&draft.tool.name)).collect();
    let labels = Rc::new(names.iter().copied().chain(METHODS).collect::<FxHashSet<_>>());
    for (at, name) in names.into_iter().enumerate() {
        if registry.server(id).tools[at].invocation.is_none() {
            let span = dispatcher.0.span;
            let params = [("name", Value::str(name, span)), ("arguments", evaluator.input("", span))];
            let invocation = others::answer(evaluator, dispatcher, &params, span);
            let dispatch = Some(Dispatch::new(vec![name, METHODS[0]], labels.clone(), "arguments"));
            registry.server(id).tools[at].invocation = Some(Invocation { dispatch, ..invocation });
        }
    }
}

fn finish<'a>(
    evaluator: &mut Evaluator<'a>,
    registry: &Registry<'a>,
    mut server: ServerDraft<'a>,
) -> Option<Found<'a>> {
    server.tools.retain(|draft| !server.hidden.contains(&draft.tool.name.as_str()));
    drop_older_versions(&mut server.tools);
    // A method that is not routed itself may be what a routed one calls.
    server.unregistered.retain(|(spare, _)| server.tools.iter().all(|draft| draft.tool.name != spare.tool.name));
    settle_places(&mut server.tools);
    for (draft, _) in &mut server.unregistered {
        settle_places(std::slice::from_mut(draft));
    }
    let (mut drafts, shadowed) = separate_duplicates(server.tools, &server.sdk);
    if server.sdk.listing.sorts_by_name && drafts.iter().all(|draft| draft.tool.origin.form == ToolForm::ToolAttribute)
    {
        drafts.sort_by(|a, b| a.tool.name.cmp(&b.tool.name));
    }
    if server.sdk.capabilities.makes_up_titles {
        for tool in drafts.iter_mut().map(|draft| &mut draft.tool).filter(|tool| tool.title.is_absent()) {
            tool.title = Fact::Known(crate::eval::python_title(&tool.name.replace(['_', '-'], " ")), tool.name_span);
        }
    }
    let reader = others::open_reader(evaluator, &server.others);
    let Others { resources, mut prompts, .. } = server.others;
    let (addresses, mut resources): (Vec<_>, Vec<_>) = resources.into_iter().unzip();
    settle_places(&mut resources);
    settle_places(&mut prompts);
    let first_tool = drafts
        .iter()
        .chain(&resources)
        .chain(&prompts)
        .chain(server.unregistered.iter().map(|(draft, _)| draft))
        .map(|draft| draft.tool.origin.anchor)
        .next();
    let first_place = first_tool
        .or(server.generated.first().copied())
        .or(server.defects.first().map(|defect| defect.span))
        .or(server.unread.first().map(|unread| unread.span))?;
    let anchor = draft::first_line(evaluator, server.anchor.unwrap_or(first_place));
    let path = evaluator.project.files.first()?.clone();
    let name = server
        .name
        .or_else(|| evaluator.workspace.package(&path).0)
        .or_else(|| Some(evaluator.project.root.file_name()?.to_string_lossy().into_owned()));
    let (schema_library, schema_capabilities) = match registry.schema_library() {
        Some((library, version)) => (Some(version.clone()), (library.capabilities)(&version)),
        None => Default::default(),
    };
    let mut seen = FxHashSet::default();
    server.defects.retain(|defect| seen.insert((defect.span, defect.tool.clone(), defect.parameter.clone())));
    let mut invocations = Vec::new();
    let [tools, resources, prompts, mut reader] = [drafts, resources, prompts, Vec::from_iter(reader)].map(|drafts| {
        let (definitions, calls): (Vec<_>, Vec<_>) =
            drafts.into_iter().map(|draft| (draft.tool, draft.invocation)).unzip();
        invocations.extend(calls);
        definitions
    });
    let lifespan = server.lifespan;
    let server = Server {
        name: name.unwrap_or_default(),
        anchor,
        language: Some(evaluator.language),
        sdk: Sdk { schema_library, schema_capabilities, ..server.sdk.model },
        tools,
        resources: addresses
            .into_iter()
            .zip(resources)
            .map(|(address, definition)| Resource { address, definition })
            .collect(),
        prompts: prompts.into_iter().map(|definition| Prompt { definition }).collect(),
        reader: reader.pop(),
        instructions: server.instructions,
        may_have_more_tools: server.has_gaps || !server.generated.is_empty(),
        generated: server.generated,
        unread: server.unread,
        mistakes: Vec::new(),
        shadowed: shadowed.into_iter().map(|draft| draft.tool).collect(),
        unregistered: server.unregistered.into_iter().map(|(draft, reason)| (draft.tool, reason)).collect(),
        defects: server.defects,
        runtime: Runtime {
            masks_errors: server.masks_errors,
            flags_failures: server.around_calls.iter().any(|around| super::rewrite::flags_failures(evaluator, *around)),
            ..Runtime::default()
        },
    };
    Some(Found { server, invocations, credential_stores: Vec::new(), lifespan })
}

/// Gives each tool the best place, and keeps only the slots, that tools of other names do not share.
fn settle_places(drafts: &mut [Draft<'_>]) {
    fn slots<'d>(draft: &'d mut Draft<'_>) -> [&'d mut Option<Slot>; 4] {
        let origin = &mut draft.tool.origin;
        [&mut origin.annotations_slot, &mut origin.title_slot, &mut origin.description_slot, &mut origin.output_slot]
    }
    let (mut owners, mut shared) = (FxHashMap::<Span, usize>::default(), FxHashSet::default());
    let mut names = FxHashMap::default();
    for (at, draft) in drafts.iter_mut().enumerate() {
        let owner = *names.entry(draft.tool.name.clone()).or_insert(at);
        let definitions: Vec<_> = draft.places.iter().map(|place| place.definition).collect();
        for span in definitions.into_iter().chain(slots(draft).into_iter().flatten().map(|slot| slot.container)) {
            if *owners.entry(span).or_insert(owner) != owner {
                shared.insert(span);
            }
        }
    }
    for draft in drafts {
        let own = draft.places.iter().find(|place| !shared.contains(&place.definition));
        let origin = &mut draft.tool.origin;
        match (own, draft.places.iter().find(|place| place.anchor == draft.tool.name_span).or(draft.places.first())) {
            (Some(place), _) => (origin.definition, origin.anchor) = (place.definition, place.anchor),
            (None, Some(place)) => (origin.definition, origin.anchor) = (place.anchor, place.anchor),
            (None, None) => {}
        }
        for slot in slots(draft) {
            slot.take_if(|slot| shared.contains(&slot.container));
        }
    }
}

/// The tools that are listed, and those that lose to another of their name.
fn separate_duplicates<'a>(drafts: Vec<Draft<'a>>, sdk: &UsedSdk) -> (Vec<Draft<'a>>, Vec<Draft<'a>>) {
    let last_wins = sdk.listing.keeps_last_duplicate;
    let (mut listed, mut shadowed) = (Vec::<Draft<'a>>::new(), Vec::<Draft<'a>>::new());
    let mut by_name = FxHashMap::<String, Vec<usize>>::default();
    for mut draft in drafts {
        let same_name = by_name.entry(draft.tool.name.clone()).or_default();
        let is_repeat = |other: &Draft<'a>| other.tool.origin.anchor == draft.tool.origin.anchor;
        if same_name.iter().any(|at| is_repeat(&listed[*at])) || shadowed.iter().any(is_repeat) {
            continue;
        }
        match same_name.iter().find(|at| draft.tool.surely_meets(&listed[**at].tool)) {
            Some(&at) => {
                if last_wins {
                    std::mem::swap(&mut listed[at], &mut draft);
                }
                shadowed.push(draft);
            }
            None => {
                same_name.push(listed.len());
                listed.push(draft);
            }
        }
    }
    (listed, shadowed)
}

fn drop_older_versions(drafts: &mut Vec<Draft<'_>>) {
    let rank = |draft: &Draft<'_>| draft.version.as_deref().map(transform::version_rank);
    let mut highest = FxHashMap::default();
    for draft in drafts.iter().filter(|draft| draft.version.is_some()) {
        let known = highest.entry(draft.tool.name.clone()).or_insert(None);
        *known = rank(draft).max(known.take());
    }
    drafts.retain(|draft| draft.version.is_none() || highest.get(&draft.tool.name) == Some(&rank(draft)));
}
