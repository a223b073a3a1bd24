//! The result of `diff`.

use serde_json::json;

use super::json::{VERSION, pretty};
use super::text::{BOLD, DIM, GREEN, RED, YELLOW, count, paint, printable};
use crate::analysis::compare::{ServerDifference, Status, ToolDifference};

pub fn difference_json(servers: &[ServerDifference]) -> String {
    pretty(&json!({"version": VERSION, "breaking": breaking(servers), "servers": servers}))
}

pub fn difference(servers: &[ServerDifference]) -> String {
    let mut text = String::new();
    for server in servers {
        let name = paint(BOLD, printable(&server.name));
        text += &format!("{name}: {}\n", movement(server.status, server.old_score, server.new_score));
        text.extend(server.tools.iter().map(tool));
        text.push('\n');
    }
    let closing = match (servers.iter().flat_map(ServerDifference::changes).count(), breaking(servers)) {
        _ if servers.is_empty() => "No MCP tools found on either side.".to_owned(),
        (0, _) => "No change to what clients receive.".to_owned(),
        (all, 0) => format!("{}, none breaking.", count(all, "change")),
        (all, breaking) => format!("{}, {breaking} breaking.", count(all, "change")),
    };
    text + &paint(BOLD, closing) + "\n"
}

fn breaking(servers: &[ServerDifference]) -> usize {
    servers.iter().flat_map(ServerDifference::changes).filter(|change| change.breaking).count()
}

fn tool(tool: &ToolDifference) -> String {
    let sign = match tool.status {
        Status::Added => paint(GREEN, '+'),
        Status::Removed => paint(RED, '-'),
        Status::Changed | Status::Unchanged => paint(YELLOW, '~'),
    };
    let scores = paint(DIM, movement(Status::Changed, tool.old_score, tool.new_score));
    let changes = tool.changes.iter().filter(|_| tool.status != Status::Added).map(|change| {
        let mark = if change.breaking { paint(RED, "breaking") } else { " ".repeat("breaking".len()) };
        format!("      {mark}  {}\n", printable(&change.message))
    });
    format!("  {sign} {}  {scores}\n{}", printable(&tool.name), changes.collect::<String>())
}

fn movement(status: Status, old: Option<u8>, new: Option<u8>) -> String {
    let scores = match (old, new) {
        (Some(old), Some(new)) if old != new => format!("score {old} → {new} ({:+})", i16::from(new) - i16::from(old)),
        (_, Some(score)) => format!("score {score}"),
        (Some(old), None) => format!("scored {old}"),
        (None, None) => "no score".to_owned(),
    };
    match status {
        Status::Added => format!("new server, {scores}"),
        Status::Removed => format!("server removed, {scores}"),
        Status::Changed | Status::Unchanged => scores,
    }
}
