//! Finds tools that the source spells out beside listed ones, and that evaluation never came to.

use std::sync::LazyLock;

use regex::Regex;
use rustc_hash::FxHashSet;

use super::registry::Registry;
use super::spares::is_sample;
use crate::base::Span;
use crate::eval::Evaluator;
use crate::syntax::ir::{Site, SiteKind};

/// What follows the word of a registration: a decorated function, or a name as the first argument.
static REGISTERED: LazyLock<Regex> = LazyLock::new(|| {
    let pattern = r#"\A(?:\(\s*(?:name\s*=\s*)?["']([\w.-]+)["']|(?:\(\))?\s+(?:async )?def (\w+))"#;
    Regex::new(pattern).expect("the pattern is valid")
});
static NAMED: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r#"\bname["']?\s*[:=]\s*["']([\w.-]+)["']"#).expect("the pattern is valid"));

/// The place and name of the first such tool.
pub(super) fn first(evaluator: &Evaluator<'_>, registry: &Registry<'_>) -> Option<(Span, String)> {
    let servers = registry.servers.borrow();
    let drafts = servers.iter().flat_map(|it| it.tools.iter().chain(it.unregistered.iter().map(|(draft, _)| draft)));
    let tools = Vec::from_iter(drafts.map(|draft| &draft.tool));
    let hidden = servers.iter().flat_map(|server| server.hidden.iter().copied());
    let names: FxHashSet<&str> = tools.iter().map(|tool| tool.name.as_str()).chain(hidden).collect();
    let is_explained = |site: &Site| servers.iter().flat_map(|it| &it.defects).any(|it| it.span.touches(site.span));
    registry.candidates.files.iter().find_map(|(source, file)| {
        let id = file.sites.first()?.span.file;
        let places = tools.iter().flat_map(|tool| [tool.origin.definition, tool.origin.registration]);
        let places = Vec::from_iter(places.filter(|place| place.file == id));
        let (met, unmet): (Vec<&Site>, Vec<_>) =
            file.sites.iter().partition(|site| places.iter().any(|place| place.touches(site.span)));
        let has_met_peer = |site: &&Site| met.iter().any(|peer| source.slice(peer.word) == source.slice(site.word));
        unmet.into_iter().filter(has_met_peer).find_map(|site| {
            let place = place_of_name(&source.text, site)?;
            let name = source.slice(place);
            let is_lost = !names.contains(name) && !is_explained(site) && !is_sample(evaluator, id);
            (is_lost && !evaluator.workspace.is_remark(source, place)).then(|| (site.word, name.to_owned()))
        })
    })
}

fn place_of_name(text: &str, site: &Site) -> Option<Span> {
    let (before, after) = text.split_at(site.word.end as usize);
    let (start, found) = match site.kind {
        SiteKind::Registration if before.ends_with("tool") || before.ends_with("Tool") => {
            (before.len(), REGISTERED.captures(after))
        }
        // The key of the schema follows that of the name.
        SiteKind::Definition if before.ends_with("inputSchema") => (0, NAMED.captures_iter(before).last()),
        SiteKind::Definition => (site.span.start as usize, NAMED.captures(&text[site.span.range()])),
        _ => return None,
    };
    let name = found?.iter().skip(1).flatten().next()?;
    Some(Span::new(site.span.file, start + name.start()..start + name.end()))
}
