//! What every format says of a server as a whole.

use std::collections::BTreeMap;

use rustc_hash::FxHashMap;

use super::text::count;
use super::{Item, Report, items};
use crate::analysis::{Reviewed, ServerView};
use crate::config::profile_name;
use crate::model::{Level, Safety, Server};
use crate::rules;
use crate::score::{Coverage, ToolScore};
use crate::text::and_list;

/// All the findings of one rule, and what mending them would add to the server's score.
pub(super) struct Recommendation<'a> {
    pub rule: &'static str,
    pub level: Level,
    pub points: f64,
    /// The gravest first, then the costliest.
    pub items: Vec<Item<'a>>,
}

impl Recommendation<'_> {
    pub(super) fn is_about_security(&self) -> bool {
        rules::find(self.rule).is_some_and(|rule| rule.is_about_security())
    }

    pub(super) fn summary(&self) -> &'static str {
        rules::find(self.rule).map_or("", |rule| rule.summary)
    }

    /// Such as "+12", or "+0.4".
    pub(super) fn gain(&self) -> String {
        format!("+{:.*}", usize::from(self.points < 0.95), self.points)
    }
}

/// The tools that some findings concern, as a phrase.
pub(super) fn reach(items: &[Item]) -> String {
    let names: indexmap::IndexSet<_> = items.iter().flat_map(Item::tool_names).collect();
    match names.len() {
        0 => "the server".to_owned(),
        1 | 2 => and_list(names),
        many => count(many, "tool"),
    }
}

/// Errors first, then in order of worth.
pub(super) fn recommendations<'a>(server: &'a ServerView) -> Vec<Recommendation<'a>> {
    let share = 1.0 / server.score.tools.len().max(1) as f64;
    let of_tools = server.score.tools.iter().flat_map(|tool| &tool.gains).map(|(index, gain)| (*index, gain * share));
    let mut points: FxHashMap<usize, f64> = FxHashMap::default();
    of_tools
        .chain(server.score.deductions.iter().copied())
        .for_each(|(at, gain)| *points.entry(at).or_default() += gain);
    let worth = |item: &Item| points.get(&item.index).copied().unwrap_or(0.0);
    let mut by_rule: BTreeMap<_, Vec<_>> = BTreeMap::new();
    items(server).for_each(|item| by_rule.entry(item.finding.rule).or_default().push(item));
    let recommend = |(rule, mut items): (&'static str, Vec<Item<'a>>)| {
        items.sort_by(|a, b| b.finding.level.cmp(&a.finding.level).then(worth(b).total_cmp(&worth(a))));
        let level = items.iter().map(|item| item.finding.level).max().unwrap_or(Level::Hint);
        Recommendation { rule, level, points: items.iter().map(worth).sum(), items }
    };
    let mut all: Vec<_> = by_rule.into_iter().map(recommend).collect();
    all.sort_by(|a, b| b.points.total_cmp(&a.points).then(b.level.cmp(&a.level)));
    all.sort_by_key(|change| (!change.items.iter().any(|item| item.finding.is_grave), change.level != Level::Error));
    all
}

/// The SDK and its version, and whether that was assumed.
pub(super) fn sdk(server: &Server) -> String {
    match server.language {
        None => "saved reply".to_owned(),
        _ if server.sdk.version.is_assumed() => format!("{} (assumed)", server.sdk),
        _ => server.sdk.to_string(),
    }
}

/// The facts that follow a server's name.
pub(super) fn facts(server: &ServerView) -> Vec<String> {
    let (shown, all) = (server.tool_indices.len(), server.server.tools.len());
    let tools = if shown == all { count(all, "tool") } else { format!("{shown} of its {}", count(all, "tool")) };
    let mut facts = vec![tools];
    let others = [(server.resources().count(), "resource"), (server.prompts().count(), "prompt")];
    facts.extend(others.into_iter().filter(|(number, _)| *number > 0).map(|(number, kind)| count(number, kind)));
    facts.push(sdk(&server.server));
    if all > 0 {
        facts.push(sight(server));
        facts.push(format!("effective spec {}", server.score.effective_spec));
        facts.push(format!("about {} tokens", server.score.tokens));
    }
    facts
}

/// How much was read, as a phrase.
pub(crate) fn sight(server: &Reviewed) -> String {
    let Coverage { tools, definitions, handlers } = server.score.coverage;
    match server.server.language {
        None => format!("{definitions}/{tools} definitions read"),
        Some(_) => format!("{definitions}/{tools} definitions and {handlers}/{tools} handlers read"),
    }
}

/// For each profile that is on: whether the server is ready, a sentence, and the reasons.
pub(super) fn readiness<'a>(server: &'a ServerView) -> impl Iterator<Item = (bool, String, &'a [String])> {
    server.obstacles.iter().map(|(profile, obstacles)| {
        let (name, is_ready) = (profile_name(*profile), obstacles.is_empty());
        let verdict = if is_ready { format!("Ready for {name}.") } else { format!("Not ready for {name}, because:") };
        (is_ready, verdict, obstacles.as_slice())
    })
}

/// The parts that are left out of a tool's score.
pub(super) fn unknown_parts(score: &ToolScore) -> impl Iterator<Item = &'static str> {
    score.parts.iter().filter(|part| part.earned.is_none()).map(|part| part.part.as_str())
}

impl Report<'_> {
    /// What the analysis of a server could not see, and what it took for granted.
    pub(super) fn caveats(&self, server: &ServerView) -> Vec<String> {
        let mut caveats = Vec::new();
        if !server.generated.is_empty() {
            caveats.push(format!(
                "Tools generated at run time are not scored ({}). Save the server's lists with `mcp-analyzer record`, \
                 and check those.",
                and_list(server.generated.iter().map(|span| self.place(*span)))
            ));
        }
        if !server.server.unread.is_empty() {
            let places = and_list(server.server.unread.iter().map(|unread| self.place(unread.span)));
            caveats.push(format!("Definitions may be missing at {places} (unread-code)."));
        }
        if server.score.total.is_none() && !server.server.tools.is_empty() {
            caveats.push(
                "No score, since the description or inputs of over one tool in five could not be read. Save the \
                 server's lists with `mcp-analyzer record`, and check those."
                    .to_owned(),
            );
        }
        let stops: indexmap::IndexSet<_> =
            server.tools().filter_map(|(tool, _)| tool.behaviour.as_ref()?.stopped_at).collect();
        if !stops.is_empty() {
            caveats.push(format!(
                "Reading of handlers stopped at {}, so what they do after that is unknown.",
                and_list(stops.into_iter().map(|span| self.place(span)))
            ));
        }
        let mut unknown: BTreeMap<_, usize> = BTreeMap::new();
        server.tools().flat_map(|(_, score)| unknown_parts(score)).for_each(|it| *unknown.entry(it).or_default() += 1);
        if !unknown.is_empty() {
            let parts = unknown.into_iter().map(|(part, tools)| format!("{part} of {}", count(tools, "tool")));
            caveats.push(format!("Unknown, and left out of the score: {}.", and_list(parts)));
        }
        let errors: indexmap::IndexSet<_> =
            server.tool_indices.iter().filter_map(|&it| server.syntax_errors[it]).collect();
        if !errors.is_empty() {
            let places = and_list(errors.into_iter().map(|span| self.place(span)));
            caveats.push(format!("Could not parse {places}, so the tools there are partly unknown and get no fixes."));
        }
        let sdk = &server.server.sdk;
        if sdk.version.is_assumed() {
            caveats.push(format!("{sdk} was assumed, since no lock file or installed copy gives the version."));
        }
        caveats
    }

    /// Such as "5 findings: 1 error and 4 warnings.", and what was left out.
    pub(super) fn tally(&self) -> String {
        let levels = [Level::Error, Level::Warning, Level::Info, Level::Hint].map(|level| {
            let number = self.items().filter(|item| item.finding.level == level).count();
            (number > 0)
                .then(|| if level == Level::Info { format!("{number} info") } else { count(number, level.as_str()) })
        });
        let mut text = match self.items().count() {
            0 if self.baselined > 0 => "No new findings.".to_owned(),
            0 => "No findings.".to_owned(),
            all => format!("{}: {}.", count(all, "finding"), and_list(levels.into_iter().flatten())),
        };
        let hidden = self.servers.iter().map(|server| server.hidden).sum();
        let unseen = [(hidden, "ignored or not selected"), (self.baselined, "in the baseline")];
        let unseen: Vec<_> = unseen.iter().filter(|(n, _)| *n > 0).map(|(n, why)| format!("{n} {why}")).collect();
        if !unseen.is_empty() {
            text += &format!(" Not shown, but counted in the score: {}.", and_list(unseen));
        }
        text
    }

    /// How many findings each flag would mend; `None` when there are none.
    pub(crate) fn fixable(&self) -> Option<String> {
        let with = |safety| self.items().filter(|item| item.fix().is_some_and(|(it, _)| it.safety == safety)).count();
        match (with(Safety::Safe), with(Safety::Unsafe)) {
            (0, 0) => None,
            (safe, 0) => Some(format!("--fix mends {}.", count(safe, "finding"))),
            (0, risky) => Some(format!("--fix --unsafe-fixes mends {}.", count(risky, "finding"))),
            (safe, risky) => {
                Some(format!("--fix mends {}, and {risky} more with --unsafe-fixes.", count(safe, "finding")))
            }
        }
    }
}
