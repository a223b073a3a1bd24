//! The rules: one file each, with its check, its cost and its documentation.
//!
//! To add one, write a `pub(super) static RULE: Rule` that ends in `..Rule::BASE`, and list it in
//! its section's `mod.rs`.

mod annotations;
mod cost;
mod description;
mod documentation;
mod draft;
mod errors;
mod example;
mod inputs;
mod merge;
mod names;
mod nodes;
mod output;
mod resources;
mod review;
mod schemas;
mod security;
mod server;
mod sight;
mod sources;
mod unused_ignore;

#[cfg(test)]
pub(crate) use documentation::index;

pub(crate) use annotations::missing_for_profile;
pub(crate) use cost::{Cost, Spread};
pub(crate) use draft::Draft;
pub(crate) use example::{Example, Twin};
pub(crate) use review::{ParameterView, Review, ToolView};

use rustc_hash::FxHashMap;

use crate::base::{Sources, WorkingOn, map_in_parallel};
use crate::model::{Finding, Level, Profile, Server, Subject};

pub(crate) struct Rule {
    pub name: &'static str,
    /// The highest level that it reports at.
    pub level: Level,
    /// One line.
    pub summary: &'static str,
    pub has_fix: bool,
    /// It runs only under one of these; always, when there are none.
    pub profiles: &'static [Profile],
    /// The clients that refuse a server with this flaw.
    pub refused_by: &'static [Profile],
    /// Whether, as an error, it keeps a server out of every client.
    pub is_fatal: bool,
    /// Whether its check of a tool or parameter also runs on resources and prompts.
    pub(crate) reads_all_definitions: bool,
    /// The rules that find the same lack. Of their findings about a tool, only the gravest is kept.
    pub same_cause: &'static [&'static str],
    pub cost: Cost,
    /// Markdown: what it reports, and what it leaves alone.
    pub what: &'static str,
    /// Markdown: why that matters.
    pub why: &'static str,
    /// Markdown: what the fix writes and how safe it is. Empty when there is none.
    pub fix: &'static str,
    /// Markdown: where it is known to be wrong or blind. Empty when nowhere.
    pub known_problems: &'static str,
    /// The title and address of each source that it rests on.
    pub references: &'static [(&'static str, &'static str)],
    pub example: Example,
    pub check: Check,
}

/// What a rule looks at. A draft is attributed to the tool and parameter that it was made for.
pub(crate) enum Check {
    Server(fn(&Review, &mut Vec<Draft>)),
    Tool(fn(&Review, &ToolView, &mut Vec<Draft>)),
    Parameter(fn(&Review, &ToolView, &ParameterView) -> Option<Draft>),
    /// Reported by the code that applies ignore comments, after the other rules have run.
    Elsewhere,
}

impl Rule {
    /// Supplies the fields that a rule has no use for.
    const BASE: Rule = Rule {
        name: "",
        level: Level::Warning,
        summary: "",
        has_fix: false,
        profiles: &[],
        refused_by: &[],
        is_fatal: false,
        reads_all_definitions: false,
        same_cause: &[],
        cost: Cost::FREE,
        what: "",
        why: "",
        fix: "",
        known_problems: "",
        references: &[],
        example: Example::python(""),
        check: Check::Elsewhere,
    };

    /// The rule's page, in Markdown.
    pub(crate) fn documentation(&self) -> String {
        documentation::page(self)
    }

    fn gravity(&self, finding: &Finding) -> (Level, u32) {
        (finding.level, self.cost.points as u32 * u32::from(finding.weight))
    }

    fn runs_under(&self, profiles: &[Profile]) -> bool {
        self.profiles.is_empty() || self.profiles.iter().any(|profile| profiles.contains(profile))
    }

    fn drafts(&self, review: &Review) -> Vec<Draft> {
        let mut drafts = Vec::new();
        let others = if self.reads_all_definitions { &review.others[..] } else { &[] };
        match self.check {
            Check::Server(check) => check(review, &mut drafts),
            Check::Tool(check) => {
                for tool in review.tools.iter().chain(others) {
                    let _blame = WorkingOn(tool.origin.anchor.file);
                    let first = drafts.len();
                    check(review, tool, &mut drafts);
                    for draft in drafts[first..].iter_mut().filter(|draft| draft.subject == Subject::Server) {
                        draft.subject = tool.subject;
                    }
                }
            }
            Check::Parameter(check) => {
                for tool in review.tools.iter().chain(others) {
                    let _blame = WorkingOn(tool.origin.anchor.file);
                    let meant = tool.parameters.iter().filter(|parameter| !review.is_published_by_mistake(parameter));
                    drafts.extend(meant.filter_map(|parameter| {
                        Some(check(review, tool, parameter)?.about(tool.subject).for_parameter(&parameter.path))
                    }));
                }
            }
            Check::Elsewhere => {}
        }
        drafts
    }
}

/// The catalogue: each section's heading and rules.
fn sections() -> [(&'static str, &'static [&'static Rule]); 12] {
    [
        ("Annotations", annotations::RULES),
        ("Inputs", inputs::RULES),
        ("Description", description::RULES),
        ("Output", output::RULES),
        ("Errors", errors::RULES),
        ("Names", names::RULES),
        ("Schemas that clients refuse", schemas::RULES),
        ("Server", server::RULES),
        ("Resources and prompts", resources::RULES),
        ("Security", security::RULES),
        ("Sight", sight::RULES),
        ("Ignore comments", unused_ignore::RULES),
    ]
}

impl Rule {
    pub(crate) fn is_about_security(&self) -> bool {
        security::RULES.iter().any(|rule| rule.name == self.name)
    }
}

/// Every rule, in the order of the catalogue.
pub(crate) fn all() -> impl Iterator<Item = &'static Rule> {
    sections().into_iter().flat_map(|(_, rules)| rules.iter().copied())
}

pub(crate) fn find(name: &str) -> Option<&'static Rule> {
    all().find(|rule| rule.name == name)
}

/// Runs every rule on `server`. The rules of a profile report only when it is in `profiles`. A flaw
/// in a shared definition is one finding. `sources` only serve to name places in messages.
pub(crate) fn check(server: &Server, profiles: &[Profile], sources: &dyn Sources) -> Vec<Finding> {
    let review = Review::new(server, profiles, sources);
    let rules: Vec<_> = all().filter(|rule| rule.runs_under(profiles)).collect();
    let run = |rule: &&Rule| merge::findings(rule, rule.drafts(&review), &review);
    let mut findings = map_in_parallel(&rules, run);
    for (position, rule) in rules.iter().enumerate().filter(|(_, rule)| !rule.same_cause.is_empty()) {
        let mut gravest = FxHashMap::default();
        for (other, found) in rules.iter().zip(&findings).filter(|(other, _)| rule.same_cause.contains(&other.name)) {
            for (finding, subject) in
                found.iter().flat_map(|finding| finding.subjects.iter().map(move |subject| (finding, *subject)))
            {
                let known = gravest.entry(subject).or_insert(other.gravity(finding));
                *known = other.gravity(finding).max(*known);
            }
        }
        findings[position].retain(|finding| {
            finding.subjects.iter().any(|subject| gravest.get(subject) < Some(&rule.gravity(finding)))
        });
    }
    findings.concat()
}
