use crate::base::Language;
use crate::model::{Level, Part, Transport};
use crate::rules::{Check, Cost, Draft, Example, Review, Rule, sources};

pub(super) static RULE: Rule = Rule {
    name: "missing-origin-check",
    level: Level::Warning,
    summary: "Serves HTTP with no check of Host, Origin or a credential",
    cost: Cost::once(Part::Errors, 6.0),
    what: "Reports an HTTP transport on an SDK version that checks nothing by default: the TypeScript SDK 1, `mcp` before \
           1.23 and `rmcp` before 1.4. It is silent when the project turns the SDK's protection on, uses a known \
           middleware, reads the Origin header or a credential itself, or answers with 401 or 403, and in a function \
           for a hosting platform.",
    why: "By DNS rebinding, any web page that the user opens can call the tools of a server on their machine or network.",
    known_problems: "A proxy in front of the server may do the check, which the source cannot show.",
    references: &[sources::TRANSPORTS],
    example: Example::whole(
        Language::TypeScript,
        r#"
import { createServer } from "node:http";
import { McpServer } from "@modelcontextprotocol/sdk/server/mcp.js";
import { StreamableHTTPServerTransport } from "@modelcontextprotocol/sdk/server/streamableHttp.js";

createServer(async (request, response) => {
  const server = new McpServer({ name: "example", version: "1.0.0" });
  server.registerTool("get_hours", { description: "Return today's opening hours." }, async () => ({
    content: [{ type: "text", text: "09:00 to 17:00" }],
  }));
  const transport = new StreamableHTTPServerTransport({});
  await server.connect(transport);
  await transport.handleRequest(request, response);
}).listen(3000, "localhost");
"#,
    )
    .mended(&[(
        "Transport({})",
        "Transport({ enableDnsRebindingProtection: true, allowedHosts: [\"localhost:3000\"] })",
    )]),
    check: Check::Server(check),
    ..Rule::BASE
};

fn check(review: &Review, drafts: &mut Vec<Draft>) {
    let runtime = &review.server.runtime;
    let on_http = runtime.transports.iter().find(|(transport, _)| *transport != Transport::Stdio);
    if let Some((_, span)) = on_http.filter(|_| review.capabilities().trusts_any_origin && !runtime.checks_callers) {
        let message = format!(
            "This serves HTTP, and neither {} nor the code checks the Host, Origin or Authorization header, so a web \
             page can call the tools by DNS rebinding. Allow only your own hosts, or ask for a token.",
            review.server.sdk
        );
        drafts.push(Draft::new(*span, message));
    }
}
