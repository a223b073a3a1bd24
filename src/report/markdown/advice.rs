//! The recommendations of a review: errors first, then security, then one for each part of the score.

use std::cmp::Reverse;

use indexmap::{IndexMap, IndexSet};

use super::escape::{code, escape};
use crate::model::{Hint, Intent, Level, Part, Safety};
use crate::report::summary::Recommendation;
use crate::report::text::count;
use crate::report::{Item, Report};
use crate::rules;

const MAX_TOPICS: usize = 7;
/// How many further findings of a rule are named, at most and at least.
const MOST_EXAMPLES: usize = 6;
const FEWEST_EXAMPLES: usize = 2;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Topic {
    Errors,
    Security,
    Part(Part),
    Server,
}

impl Topic {
    fn of(change: &Recommendation) -> Self {
        let is_about_tools = change.items.iter().any(|item| !item.finding.is_servers_own());
        match rules::find(change.rule).and_then(|rule| rule.cost.part) {
            _ if change.level == Level::Error => Self::Errors,
            _ if change.is_about_security() => Self::Security,
            Some(part) if is_about_tools => Self::Part(part),
            _ => Self::Server,
        }
    }

    fn heading(self) -> &'static str {
        match self {
            Self::Errors => "Mend what is broken or dangerous",
            Self::Security => "Keep callers within bounds",
            Self::Part(Part::Description) => "Make the descriptions true and distinct",
            Self::Part(Part::Inputs) => "Say what each parameter accepts",
            Self::Part(Part::Output) => "Return results that a model can use",
            Self::Part(Part::Errors) => "Make failures plain",
            Self::Part(Part::Annotations) => "Tell clients what each tool does to the world",
            Self::Part(Part::Name) => "Choose clearer names",
            Self::Server => "Put the server itself in order",
        }
    }
}

pub(super) struct Advice<'a> {
    report: &'a Report<'a>,
    /// The most pressing first.
    changes: Vec<Recommendation<'a>>,
    examples: usize,
    findings_left_out: usize,
}

impl<'a> Advice<'a> {
    pub(super) fn new(report: &'a Report<'a>, mut changes: Vec<Recommendation<'a>>) -> Self {
        // Errors keep their own order. A warning comes before advice, however many points that would win.
        changes.sort_by_key(|it| (Reverse(it.level), it.level != Level::Error && !it.is_about_security()));
        let mut advice = Self { report, changes, examples: MOST_EXAMPLES, findings_left_out: 0 };
        while advice.topics().len() > MAX_TOPICS {
            advice.drop_last();
        }
        advice
    }

    /// Names fewer examples, and then fewer rules. False when nothing more can go.
    pub(super) fn shorten(&mut self) -> bool {
        if self.examples > FEWEST_EXAMPLES {
            self.examples -= 1;
        } else if self.changes.len() > 1 {
            self.drop_last();
        } else {
            return false;
        }
        true
    }

    fn drop_last(&mut self) {
        self.findings_left_out += self.changes.pop().map_or(0, |change| change.items.len());
    }

    fn topics(&self) -> Vec<Topic> {
        let mut topics = Vec::new();
        for topic in self.changes.iter().map(Topic::of) {
            if !topics.contains(&topic) {
                topics.push(topic);
            }
        }
        topics
    }

    pub(super) fn to_markdown(&self) -> String {
        if self.changes.is_empty() {
            return String::new();
        }
        let mut text = String::from("## Recommendations\n\n");
        for (topic, rank) in self.topics().into_iter().zip(1..) {
            text += &format!("{rank}. **{}.**\n", topic.heading());
            for change in self.changes.iter().filter(|change| Topic::of(change) == topic) {
                text += &format!("   - {}\n", self.bullet(change));
            }
        }
        if self.findings_left_out > 0 {
            text += &format!("\n`mcp-analyzer check` shows {}.", count(self.findings_left_out, "lesser finding"));
        }
        text
    }

    /// One finding in full, and the change or the place of the others.
    fn bullet(&self, change: &Recommendation) -> String {
        let Some((lead, others)) = change.items.split_first() else { return String::new() };
        let mut text = escape(&lead.finding.message);
        if !lead.tool_names().any(|name| lead.finding.message.contains(name)) {
            text = format!("{}: {text}", self.subject(lead));
        }
        let lead_change = concrete_change(lead);
        if let Some(title) = &lead_change {
            text += &format!(" Fix: {}.", escape(title));
        }
        let mut by_change: IndexMap<Option<String>, IndexSet<String>> = IndexMap::new();
        let mut named = IndexSet::from([self.subject(lead)]);
        let mut rest = 0;
        for item in others {
            let subject = self.subject(item);
            if named.len() <= self.examples && named.insert(subject.clone()) {
                by_change.entry(concrete_change(item)).or_default().insert(subject);
            } else {
                rest += 1;
            }
        }
        let mut clauses = Vec::new();
        for (title, subjects) in by_change {
            let subjects = Vec::from_iter(subjects).join(", ");
            clauses.push(match title {
                Some(title) if Some(&title) != lead_change.as_ref() => {
                    format!("{subjects} ({})", escape(&title))
                }
                _ => subjects,
            });
        }
        clauses.extend((rest > 0).then(|| format!("{rest} more")));
        if !clauses.is_empty() {
            text += &format!(" Likewise {}.", clauses.join("; "));
        }
        format!("{text} (`{}`)", change.rule)
    }

    /// Such as `search.limit`, or the place of a finding about the server.
    fn subject(&self, item: &Item) -> String {
        let tools: Vec<_> = item.tool_names().collect();
        let Some((tool, sharers)) = tools.split_first() else {
            return code(&self.report.place(item.finding.span).to_string());
        };
        let own = match &item.finding.parameter {
            Some(parameter) => code(&format!("{tool}.{parameter}")),
            None => code(tool),
        };
        if sharers.is_empty() { own } else { format!("{own} and {}", count(sharers.len(), "other tool")) }
    }
}

/// A manual remedy only makes room for the author's words, so its title adds nothing.
fn concrete_change(item: &Item) -> Option<String> {
    let remedy = item.finding.remedies.first().filter(|remedy| remedy.safety != Safety::Manual)?;
    Some(match &remedy.intent {
        Intent::Annotate { hints, .. } if !hints.is_empty() => {
            let changed = hints
                .iter()
                .filter(|(hint, value)| matches!(hint, Hint::ReadOnly | Hint::Destructive) || *value != hint.assumed());
            Vec::from_iter(changed.map(|(hint, value)| format!("{}={value}", hint.key()))).join(", ")
        }
        _ => remedy.title.clone(),
    })
    .filter(|change| !change.is_empty())
}
