//! A short review of each server, for a pull request or a job summary.

mod advice;
pub(super) mod escape;

use self::advice::Advice;
use self::escape::{bullets, code, escape};
use super::Report;
use super::summary::{facts, readiness, recommendations};
use super::verdict::verdict;
use crate::analysis::ServerView;
use crate::base::relative;
use crate::score::grade;
use crate::workspace::FileProblem;

/// For one server. With the closing lines, a review stays within 600.
const MAX_WORDS: usize = 570;
const MAX_LISTED: usize = 3;
const DEPRECATED: &str = "deprecated-feature";

pub(crate) fn markdown(report: &Report) -> String {
    let mut blocks: Vec<_> = report.servers.iter().map(|server| review(report, server)).collect();
    match report.absence() {
        Some(absence) => blocks.extend(absence.lines().map(escape)),
        None => blocks.push(format!("---\n\n{} {}", report.tally(), report.fixable().unwrap_or_default())),
    }
    let problem = |it: &FileProblem| format!("{}: {}", code(&relative(&it.path, report.folder)), escape(&it.reason));
    blocks.push(short_list(report.problems().map(problem).collect()));
    joined(&blocks) + "\n"
}

fn review(report: &Report, server: &ServerView) -> String {
    let opening = opening(report, server);
    let protocol = protocol(report, server);
    let mut changes = recommendations(server);
    changes.retain(|change| change.rule != DEPRECATED);
    let mut advice = Advice::new(report, changes);
    loop {
        let text = joined(&[opening.clone(), advice.to_markdown(), protocol.clone()]);
        if text.split_whitespace().count() <= MAX_WORDS || !advice.shorten() {
            return text;
        }
    }
}

fn opening(report: &Report, server: &ServerView) -> String {
    let score = server.score.total.map_or("no score".to_owned(), |total| format!("{total}/100 ({})", grade(total)));
    let name = &server.server.name;
    let has_namesake = report.servers.iter().filter(|other| other.server.name == *name).nth(1).is_some();
    let place = if has_namesake {
        format!(" in {}", code(&report.place(server.server.anchor).to_string()))
    } else {
        String::new()
    };
    let mut blocks = vec![format!("# {}{place}: {score}", escape(name)), escape(&facts(server).join(", ")) + "."];
    blocks.extend(report.caveats(server).iter().map(|caveat| format!("> {}", escape(caveat))));
    blocks.push(escape(&verdict(server)));
    for (_, verdict, obstacles) in readiness(server) {
        blocks.push(format!("**{verdict}**"));
        blocks.push(short_list(obstacles.iter().map(|obstacle| escape(obstacle)).collect()));
    }
    joined(&blocks)
}

fn protocol(report: &Report, server: &ServerView) -> String {
    if server.tool_indices.is_empty() {
        return String::new();
    }
    let spec = format!("## Protocol\n\nThe effective spec is **{}**.", server.score.effective_spec);
    // Hidden ones count too: saying that there are none must be true.
    let uses = server.findings.iter().filter(|finding| finding.rule == DEPRECATED);
    let uses: Vec<_> = uses
        .map(|finding| format!("{}: {}", code(&report.place(finding.span).to_string()), escape(&finding.message)))
        .collect();
    match server.server.language {
        None => spec + " A saved reply does not show whether it uses deprecated features.",
        Some(_) if uses.is_empty() => spec + " No use of a deprecated feature was found.",
        Some(_) => format!("{spec} It uses deprecated features:\n\n{}", short_list(uses)),
    }
}

fn short_list(mut items: Vec<String>) -> String {
    if items.len() > MAX_LISTED {
        let rest = items.split_off(MAX_LISTED);
        items.push(format!("And {} more.", rest.len()));
    }
    bullets(items)
}

fn joined(blocks: &[String]) -> String {
    let filled = blocks.iter().map(|block| block.trim_end()).filter(|block| !block.is_empty());
    filled.collect::<Vec<_>>().join("\n\n")
}
