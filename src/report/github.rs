//! Workflow commands, which GitHub Actions turns into annotations.

use std::cmp::Reverse;

use super::text::printable;
use super::{Item, Report};
use crate::model::Level;
use crate::score::grade;

pub fn github(report: &Report) -> String {
    let mut items: Vec<_> = report.items().collect();
    // GitHub shows only the first few annotations of a step.
    items.sort_by_key(|item| Reverse(item.finding.level));
    let scores = report.servers.iter().filter_map(|server| {
        let (name, score) = (printable(&server.server.name), server.score.total?);
        Some(format!("::notice title=mcp-analyzer::{} scores {score}/100 ({})\n", data(&name), grade(score)))
    });
    scores.chain(items.into_iter().map(|item| annotation(report, item))).collect()
}

fn annotation(report: &Report, Item { finding, .. }: Item) -> String {
    let command = match finding.level {
        Level::Error => "error",
        Level::Warning => "warning",
        Level::Info | Level::Hint => "notice",
    };
    let place = report.place(finding.span);
    let mut properties = format!("file={},line={},endLine={}", property(&place.file), place.line, place.end_line);
    // GitHub refuses columns on a range of several lines.
    if place.line == place.end_line {
        properties += &format!(",col={},endColumn={}", place.column, place.end_column);
    }
    // The log shows the message alone, so it repeats the place.
    let message = data(&printable(&format!("{place}: {}", finding.message)));
    format!("::{command} title=mcp-analyzer ({}),{properties}::{message}\n", finding.rule)
}

fn data(text: &str) -> String {
    text.replace('%', "%25").replace('\r', "%0D").replace('\n', "%0A")
}

fn property(text: &str) -> String {
    data(text).replace(':', "%3A").replace(',', "%2C")
}
