use crate::base::Language;
use crate::model::{HazardKind, Level, Part, PlainHandlers};
use crate::rules::{Check, Cost, Draft, Example, Review, Rule, ToolView};

pub(super) static RULE: Rule = Rule {
    name: "blocking-call",
    level: Level::Warning,
    summary: "Blocks the event loop",
    cost: Cost::once(Part::Errors, 3.0),
    what: "Reports a sleep, a synchronous HTTP request or a wait for a process that runs on the event loop. It is only \
           `info` in a plain `def` on `mcp` 1 or fastmcp 2, which run it there too, and in Rust, which has several workers. Work handed to a thread is left alone, \
           and so is a program that ends at once or is given at most 5 seconds. A tool's calls in one file are one finding.",
    why: "Until the call ends the server answers no ping, no cancellation and no other tool call.",
    references: &[(
        "Plain handlers on the event loop",
        "https://github.com/modelcontextprotocol/python-sdk/issues/1839",
    )],
    example: Example::whole(
        Language::Python,
        r#"
import time

from mcp.server.fastmcp import FastMCP
from mcp.types import ToolAnnotations

mcp = FastMCP("example")


@mcp.tool(annotations=ToolAnnotations(readOnlyHint=True))
async def wait_a_minute() -> None:
    """Wait for sixty seconds, for example between two checks on a slow job."""
    time.sleep(60)


mcp.run()
"#,
    )
    .mended(&[("import time", "import asyncio"), ("time.sleep", "await asyncio.sleep")]),
    check: Check::Tool(check),
    ..Rule::BASE
};

fn check(review: &Review, tool: &ToolView, drafts: &mut Vec<Draft>) {
    let sdk = &review.server.sdk;
    let plain_handlers = if tool.origin.convention.runs_plain_handlers_in_thread {
        PlainHandlers::InThread
    } else {
        sdk.capabilities.plain_handlers
    };
    let harm = "so pings, cancellations and other calls wait until it ends";
    for hazard in tool.hazards() {
        let HazardKind::Blocks { in_async, instead } = hazard.kind else { continue };
        let callee = &hazard.callee;
        if review.language().has_worker_threads {
            let message = format!("{callee} holds one of the runtime's few workers until it ends. Use {instead}.");
            drafts.push(Draft::new(hazard.span, message).level(Level::Info).habit());
        } else if in_async || plain_handlers == PlainHandlers::LikeAsync {
            drafts.push(
                Draft::new(hazard.span, format!("{callee} blocks the event loop, {harm}. Use {instead}.")).habit(),
            );
        } else if plain_handlers == PlainHandlers::OnLoop {
            let message = format!(
                "{callee} blocks the event loop, where {sdk} runs a plain def, {harm}. Make the tool async and use \
                 {instead}."
            );
            drafts.push(Draft::new(hazard.span, message).level(Level::Info).habit());
        }
    }
}
