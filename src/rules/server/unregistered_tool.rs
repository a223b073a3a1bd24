use rustc_hash::FxHashSet;

use crate::base::Language;
use crate::model::{Level, Part};
use crate::rules::{Check, Cost, Draft, Example, Review, Rule};

pub(super) static RULE: Rule = Rule {
    name: "unregistered-tool",
    level: Level::Warning,
    summary: "A tool that is defined and never reaches a server",
    cost: Cost::once(Part::Name, 5.0),
    what: "Reports a tool that provably is in no list, such as a `#[tool]` method in an `impl` with no router, or in a \
           router that is never merged, or one that is registered in a file or a function that nothing names. \
           Where more than three files hold such tools, it is `info`.",
    why: "The code compiles and the server starts, but clients never see the tool.",
    example: Example::whole(
        Language::Rust,
        r#"
use rmcp::{ServiceExt, tool, tool_router, transport::stdio};

#[derive(Clone)]
struct Clock;

#[tool_router(server_handler)]
impl Clock {
    /// Return the name of the time zone that the server runs in.
    #[tool(annotations(read_only_hint = true))]
    fn get_zone(&self) -> String {
        "UTC".to_owned()
    }
}

impl Clock {
    /// Return the name of the calendar that dates are given in.
    #[tool(annotations(read_only_hint = true))]
    fn get_calendar(&self) -> String {
        "Gregorian".to_owned()
    }
}

#[tokio::main]
async fn main() -> anyhow::Result<()> {
    Clock.serve(stdio()).await?.waiting().await?;
    Ok(())
}
"#,
    )
    .mended(&[("}\n\nimpl Clock {", "")]),
    check: Check::Server(check),
    ..Rule::BASE
};

/// More were retired on purpose.
const MAX_FORGOTTEN_FILES: usize = 3;

fn check(review: &Review, drafts: &mut Vec<Draft>) {
    // A library has no tools of its own, and its user may list these by hand.
    if review.tools.is_empty() && review.server.runtime.transports.is_empty() {
        return;
    }
    let files: FxHashSet<_> = review.server.unregistered.iter().map(|(tool, _)| tool.origin.anchor.file).collect();
    let level = if files.len() > MAX_FORGOTTEN_FILES { Level::Info } else { Level::Warning };
    for (tool, reason) in &review.server.unregistered {
        let message = format!("{} never reaches clients: {reason}. Register it, or remove it.", tool.name);
        drafts.push(Draft::new(tool.origin.anchor, message).level(level).habit());
    }
}
