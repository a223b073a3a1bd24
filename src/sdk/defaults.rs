//! Reads definitions as clients get them when the user sets nothing.
//!
//! Start-up is first evaluated with any settings, so that every tool is found and every branch of a handler is read.
//! Where that leaves a definition in doubt, it is evaluated again with each setting at its default, and what that
//! gives is published.

use rustc_hash::{FxHashMap, FxHashSet};

use super::draft::Draft;
use super::registry::Registry;
use crate::model::{Json, JsonKind, Schema, Tool, Wiring};
use crate::schema::JsonExt;

pub(super) fn may_tell_more(registry: &Registry<'_>) -> bool {
    let servers = registry.servers.borrow();
    let mut names = FxHashSet::default();
    let mut is_in_doubt =
        |draft: &Draft<'_>| draft.tool.description.is_unknown() || !names.insert(draft.tool.name.clone());
    let has_doubts = (servers.iter())
        .any(|server| server.has_gaps || !server.generated.is_empty() || server.tools.iter().any(&mut is_in_doubt));
    has_doubts || registry.notes.has_blended()
}

/// Whether `usual` has every tool of `open`, and most of its own are missing there. Handlers can be read only in the
/// run that found them.
pub(super) fn finds_far_more(open: &Registry<'_>, usual: &Registry<'_>) -> bool {
    let names = |registry: &Registry<'_>| -> FxHashSet<String> {
        registry.servers.borrow().iter().flat_map(|server| &server.tools).map(|it| it.tool.name.clone()).collect()
    };
    let (open, usual) = (names(open), names(usual));
    usual.len() > 2 * open.len() && open.is_subset(&usual)
}

/// Gives the tools of `open` the definitions that they have in `usual`.
pub(super) fn take_over(open: &Registry<'_>, usual: &Registry<'_>) {
    for theirs in usual.servers.borrow().iter() {
        let mut servers = open.servers.borrow_mut();
        // One function may make several servers.
        let made_alike = servers.iter_mut().filter(|it| it.anchor == theirs.anchor && it.sdk.entry == theirs.sdk.entry);
        let Some(ours) = made_alike.min_by_key(|ours| ours.name != theirs.name) else { continue };
        let mut by_name = FxHashMap::<String, Vec<usize>>::default();
        for (index, draft) in ours.tools.iter().enumerate() {
            by_name.entry(draft.tool.name.clone()).or_default().push(index);
        }
        drop_parameters_of_settings(&mut ours.tools, &theirs.tools);
        for usual in theirs.tools.iter().filter(|usual| !usual.is_known_by_shape) {
            let Some(namesakes) = by_name.get(&usual.tool.name) else {
                ours.tools.push(usual.detached());
                continue;
            };
            let identity = |draft: &Draft<'_>| (draft.places.first().copied(), draft.tool.origin.form);
            let is_same = |index: &&usize| namesakes.len() == 1 || identity(&ours.tools[**index]) == identity(usual);
            let Some(&index) = namesakes.iter().find(is_same) else { continue };
            let draft = &mut ours.tools[index];
            if draft.is_known_by_shape {
                *draft = Draft { invocation: draft.invocation.take(), ..usual.detached() };
            } else {
                take_definition(&mut draft.tool, &usual.tool);
            }
            // Namesakes that are all there by default do meet, whatever settings could keep them apart.
            let is_usual = |tool: &Tool| tool.name == usual.tool.name && tool.origin.wiring == Wiring::Trusted;
            let usual_namesakes = || theirs.tools.iter().filter(|other| is_usual(&other.tool)).count();
            if usual.tool.conditions.is_empty() && (namesakes.len() == 1 || usual_namesakes() == namesakes.len()) {
                draft.tool.conditions.clear();
            }
        }
        if ours.instructions.is_unknown() {
            ours.instructions.clone_from(&theirs.instructions);
        }
        let lists_tools = !theirs.tools.is_empty() || !theirs.mounts.is_empty();
        if lists_tools && !theirs.has_gaps {
            ours.generated.clone_from(&theirs.generated);
        }
    }
}

fn take_definition(tool: &mut Tool, usual: &Tool) {
    let unknowns = |tool: &Tool| {
        let texts = [&tool.title, &tool.description].map(|text| usize::from(text.is_unknown()));
        let objects = [&tool.output, &tool.annotations.published]
            .map(|object| object.known().map_or(usize::from(object.is_unknown()), Json::count_unknowns));
        tool.input.count_unknowns() + texts.iter().chain(&objects).sum::<usize>()
    };
    let usual_unknowns = unknowns(usual);
    if usual_unknowns == 0 || usual_unknowns <= unknowns(tool) {
        let keys = Schema::root(&tool.input).properties().iter().map(|it| it.key.to_string());
        let is_usual = |key: &String| Schema::root(&usual.input).properties().iter().any(|it| it.key == key);
        tool.origin.parameters_of_settings = keys.filter(|key| !is_usual(key)).collect();
        *tool = Tool { origin: tool.origin.clone(), conditions: tool.conditions.clone(), ..usual.clone() };
    }
}

/// A parameter that the usual tools lack is one that a setting adds, also to the tools that only a setting lists.
fn drop_parameters_of_settings(open: &mut [Draft<'_>], usual: &[Draft<'_>]) {
    let places =
        |tool: &Tool| FxHashSet::from_iter(Schema::root(&tool.input).properties().iter().map(|it| it.key_span));
    let usual = usual.iter().filter(|it| !it.tool.input.is_unknown() && !it.is_known_by_shape);
    let usual: FxHashMap<_, _> = usual.map(|it| (&it.tool.name, places(&it.tool))).collect();
    let in_use: FxHashSet<_> = usual.values().flatten().collect();
    let of_usual_tools = open.iter().filter(|it| usual.contains_key(&it.tool.name)).flat_map(|it| places(&it.tool));
    let added: FxHashSet<_> = of_usual_tools.filter(|place| !in_use.contains(place)).collect();
    for draft in open.iter_mut().filter(|draft| !usual.contains_key(&draft.tool.name)) {
        if let Some(Json { kind: JsonKind::Object { members, .. }, .. }) = draft.tool.input.member_mut("properties") {
            members.retain(|member| !added.contains(&member.key_span));
        }
    }
}
