use crate::model::{Level, Unread, UnreadCause};
use crate::rules::{Check, Draft, Example, Review, Rule};

pub(super) static RULE: Rule = Rule {
    name: "unread-code",
    level: Level::Warning,
    summary: "Definitions may be missing from the review",
    what: "Reports a file of the server that was given up or read in part, a registration whose name could not be worked \
           out, a server in which nothing was found, and a framework that has no reader. It is only `info` for tools \
           that a handler registers, that are made from run-time data, or that stand beside listed ones \
           and were not reached, and where the server is handed to a plug-in or a library that may add some.",
    why: "Silence about code that was not read looks like an all clear. `mcp-analyzer record` saves what the running \
          server publishes, and `check` reviews that file.",
    example: Example::python(
        r#"
import plugins

mcp.add_tool(plugins.opening_hours, name=plugins.choose_name())
"#,
    )
    .mended(&[(
        "import plugins\n\nmcp.add_tool(plugins.opening_hours, name=plugins.choose_name())",
        "@mcp.tool()\ndef get_opening_hours() -> str:\n    return \"09:00 to 17:00\"",
    )]),
    check: Check::Server(check),
    ..Rule::BASE
};

const STEP: &str = "Save the running server's lists with mcp-analyzer record, and check that file";

fn check(review: &Review, drafts: &mut Vec<Draft>) {
    let server = review.server;
    for Unread { span, cause } in &server.unread {
        let what = match cause {
            UnreadCause::File(reason) => {
                format!("This file was not read whole ({reason}), so definitions may be missing")
            }
            UnreadCause::UnknownName => {
                "The name of what is registered here could not be worked out, so it is not reviewed".to_owned()
            }
            UnreadCause::Transform => {
                "This may rename, hide or add tools, so clients may get another list than the one reviewed".to_owned()
            }
            UnreadCause::HandedOn => {
                "The server goes here to code that was not read, and that may add tools".to_owned()
            }
            UnreadCause::Late => "A tool is registered here while the server runs, and is not reviewed".to_owned(),
            UnreadCause::PassedOver(name) => {
                format!("{name} is defined here, and start-up was not seen to list it, so it is not reviewed")
            }
            UnreadCause::NothingFound => "A server is made here, but none of its definitions was found".to_owned(),
            UnreadCause::Framework(name) => format!("{name} serves MCP here, and what it publishes is not known"),
        };
        let level = if matches!(cause, UnreadCause::HandedOn | UnreadCause::Late | UnreadCause::PassedOver(_)) {
            Level::Info
        } else {
            Level::Warning
        };
        let draft = Draft::new(*span, format!("{what}. {STEP}.")).level(level);
        drafts.push(if *cause == UnreadCause::UnknownName { draft.habit() } else { draft });
    }
    for span in server.generated.iter().filter(|span| server.unread.iter().all(|unread| unread.span != **span)) {
        let message = format!("These tools are made from run-time data, so they are not reviewed. {STEP}.");
        drafts.push(Draft::new(*span, message).level(Level::Info));
    }
}
