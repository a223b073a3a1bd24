//! A server's strengths and gaps, in plain sentences.

use indexmap::IndexSet;

use super::text::count;
use crate::analysis::ServerView;
use crate::model::{Level, Part};
use crate::rules;
use crate::text::and_list;

const STRONG_SHARE: f64 = 0.9;
const WEAK_SHARE: f64 = 0.7;

/// The mean points of each part over the tools where it is known; `None` when it is known for none.
pub(super) fn part_means(server: &ServerView) -> [(Part, Option<f64>); 6] {
    Part::ALL.map(|part| {
        let scores = server.tools().flat_map(|(_, score)| &score.parts).filter(|score| score.part == part);
        let earned: Vec<f64> = scores.filter_map(|score| score.earned).collect();
        (part, (!earned.is_empty()).then(|| earned.iter().sum::<f64>() / earned.len() as f64))
    })
}

fn topic(part: Part) -> &'static str {
    match part {
        Part::Description => "descriptions",
        Part::Inputs => "input schemas",
        Part::Output => "structured output",
        Part::Errors => "error reporting",
        Part::Annotations => "annotations",
        Part::Name => "names",
    }
}

/// Two sentences: what is wrong, and what is good.
pub(super) fn verdict(server: &ServerView) -> String {
    let share = |(part, mean): (Part, Option<f64>)| Some((part, mean? / part.points()));
    let mut shares: Vec<_> = part_means(server).into_iter().filter_map(share).collect();
    shares.sort_by(|a, b| a.1.total_cmp(&b.1));
    let topics = |wanted: &dyn Fn(f64) -> bool| -> Vec<_> {
        shares.iter().filter(|(_, share)| wanted(*share)).map(|(part, _)| topic(*part)).collect()
    };
    let weak = topics(&|share| share < WEAK_SHARE);
    let middling = topics(&|share| (WEAK_SHARE..STRONG_SHARE).contains(&share));
    let strong = topics(&|share| share >= STRONG_SHARE);

    let mut faults = Vec::new();
    let errors: Vec<_> = server.findings().filter(|finding| finding.level == Level::Error).collect();
    if !errors.is_empty() {
        let rules: IndexSet<_> = errors.iter().map(|finding| finding.rule).collect();
        faults.push(format!("has {} to mend first ({})", count(errors.len(), "error"), and_list(rules)));
    }
    let is_hole = |rule: &&str| rules::find(rule).is_some_and(|rule| rule.is_about_security());
    let warnings = server.findings().filter(|finding| finding.level == Level::Warning);
    let holes: IndexSet<_> = warnings.map(|finding| finding.rule).filter(is_hole).collect();
    if !holes.is_empty() {
        faults.push(format!("may be open to attack ({})", and_list(holes)));
    }
    if !weak.is_empty() {
        faults.push(format!("falls short on {}", and_list(weak)));
    } else if !middling.is_empty() {
        faults.push(format!("could do better on {}", and_list(middling)));
    }
    let bad = (!faults.is_empty()).then(|| format!("It {}.", faults.join(", and ")));
    let good = (!strong.is_empty()).then(|| format!("It does well on {}.", and_list(strong)));
    Vec::from_iter(bad.into_iter().chain(good)).join(" ")
}
