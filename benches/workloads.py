"""Generated projects. Each tool takes about 20 lines, calls an HTTP API and has a few common flaws."""

import json
import random
from dataclasses import dataclass
from pathlib import Path
from string import Template

VERBS = ["search", "list", "find", "fetch", "query"]
NOUNS = ["invoice", "ticket", "order", "parcel", "contact", "report", "device", "lesson", "recipe", "booking"]
WORDS = [
    *["archived", "billing", "calendar", "customer", "deadline", "draft", "export", "history", "inventory", "label"],
    *["ledger", "location", "member", "overdue", "owner", "payment", "pending", "priority", "project", "receipt"],
    *["region", "revision", "schedule", "shipment", "status", "summary", "supplier", "template", "vendor", "workflow"],
]


@dataclass(frozen=True)
class Language:
    """How to write a project in one language. Templates take `$name`, `$Name`, `$noun` and `$about`."""

    name: str
    extension: str
    manifest: tuple[str, str]
    main: str
    head: str
    tool: str
    tail: str
    # A type that goes before all the tools.
    request: str = ""
    middle: str = ""
    # A module of tools: its start, its end, and the lines by which the main file imports and uses it.
    module: tuple[str, str, str, str] = ("", "", "", "")
    # Ten lines that have nothing to do with tools.
    filler: str = ""
    # A statement to type into a handler, and the text of the line that it goes before.
    statement: tuple[str, str] = ("", "")


PYTHON = Language(
    name="Python",
    extension="py",
    manifest=("pyproject.toml", '[project]\nname = "shop"\nversion = "1.0.0"\ndependencies = ["mcp==1.30.0"]\n'),
    main="server.py",
    head="""import httpx
from mcp.server.fastmcp import FastMCP

mcp = FastMCP("shop")
API = "https://shop.example/api"
""",
    tool='''

@mcp.tool(annotations={"readOnlyHint": True, "openWorldHint": True})
async def $name(query: str, limit: int = 10, order: str = "newest") -> list[dict]:
    """Find each $noun by $about. Use it when the user asks about one.

    Args:
        query: Phrase to look for in the $noun.
        limit: How many results to return.
        order: Which end of the list to start from.
    """
    if order not in ("newest", "oldest"):
        raise ValueError(f"order must be newest or oldest, not {order}")
    limit = max(1, min(limit, 50))
    async with httpx.AsyncClient() as client:
        response = await client.get(f"{API}/$noun", params={"q": query, "order": order})
    response.raise_for_status()
    rows = response.json()["items"][:limit]
    # Only what a reader needs.
    return [{"id": row["id"], "title": row["title"]} for row in rows]
''',
    tail='\n\nif __name__ == "__main__":\n    mcp.run()\n',
    module=("import httpx\nfrom server import API, mcp\n", "", "import $name\n", ""),
    filler='''

def $name(rows: list[dict], factor: float) -> float:
    """Add up each $noun by $about."""
    total = 0.0
    for row in rows:
        if row.get("amount") is None:
            continue
        total += row["amount"] * factor
    return round(total, 2)
''',
    statement=('    query = query.strip().replace("*", "")', "    limit = max("),
)

TYPESCRIPT = Language(
    name="TypeScript",
    extension="ts",
    manifest=(
        "package.json",
        json.dumps({"type": "module", "dependencies": {"@modelcontextprotocol/sdk": "1.32.3", "zod": "4.6.7"}}),
    ),
    main="server.ts",
    head="""import { McpServer } from "@modelcontextprotocol/sdk/server/mcp.js";
import { StdioServerTransport } from "@modelcontextprotocol/sdk/server/stdio.js";
import { z } from "zod";

const server = new McpServer({ name: "shop", version: "1.0.0" });
export const API = "https://shop.example/api";
""",
    tool="""
server.registerTool(
  "$name",
  {
    description: "Find each $noun by $about. Use it when the user asks about one.",
    inputSchema: {
      query: z.string().describe("Phrase to look for in the $noun"),
      limit: z.number().int().default(10).describe("How many results to return"),
      order: z.enum(["newest", "oldest"]).describe("Which end of the list to start from"),
    },
    annotations: { readOnlyHint: true, openWorldHint: true },
  },
  async ({ query, limit, order }) => {
    const response = await fetch(`$${API}/$noun?q=$${encodeURIComponent(query)}&order=$${order}`);
    if (!response.ok) throw new Error(`The shop answered $${response.status}; try again later`);
    const rows = (await response.json()).items.slice(0, Math.min(limit, 50));
    const found = rows.map((row: any) => ({ id: row.id, title: row.title }));
    return { content: [{ type: "text", text: JSON.stringify(found) }] };
  },
);
""",
    tail="\nawait server.connect(new StdioServerTransport());\n",
    module=(
        'import { z } from "zod";\nimport { API } from "./server.js";\n\nexport function register(server) {',
        "}\n",
        'import { register as $name } from "./$name.js";\n',
        "$name(server);\n",
    ),
    filler="""
/** Adds up each $noun by $about. */
export function $name(rows: Array<{ amount?: number }>, factor: number): number {
  let total = 0;
  for (const row of rows) {
    if (row.amount === undefined) continue;
    total += row.amount * factor;
  }
  return Math.round(total * 100) / 100;
}
""",
    statement=('    query = query.trim().replace("*", "");', "    const response = "),
)

RUST = Language(
    name="Rust",
    extension="rs",
    manifest=("Cargo.toml", '[package]\nname = "shop"\nversion = "1.0.0"\n\n[dependencies]\nrmcp = "=3.16.0"\n'),
    main="src/main.rs",
    head="""use rmcp::handler::server::wrapper::Parameters;
use rmcp::{ServiceExt, tool, tool_router, transport::stdio};

const API: &str = "https://shop.example/api";

#[derive(Clone, Default)]
struct Shop {
    client: reqwest::Client,
}
""",
    request="""
#[derive(serde::Deserialize, schemars::JsonSchema)]
struct $Name {
    /// Phrase to look for in the $noun
    query: String,
    /// How many results to return
    limit: usize,
}
""",
    middle="\n#[tool_router(server_handler)]\nimpl Shop {",
    tool="""
    #[tool(
        description = "Find each $noun by $about. Use it when the user asks about one.",
        annotations(read_only_hint = true, open_world_hint = true)
    )]
    async fn $name(&self, Parameters(request): Parameters<$Name>) -> Result<String, String> {
        let call = self.client.get(format!("{API}/$noun")).query(&[("q", &request.query)]);
        let response = call.send().await.map_err(|error| format!("The shop did not answer: {error}"))?;
        let mut rows: Vec<String> = response.json().await.map_err(|error| error.to_string())?;
        rows.truncate(request.limit.clamp(1, 50));
        Ok(rows.join("\\n"))
    }
""",
    tail="""}

#[tokio::main]
async fn main() -> anyhow::Result<()> {
    Shop::default().serve(stdio()).await?.waiting().await?;
    Ok(())
}
""",
    module=("use super::*;\n", "}\n", "mod $name;\n", ""),
    filler="""
/// Adds up each $noun by $about.
pub fn $name(rows: &[Option<f64>], factor: f64) -> f64 {
    let mut total = 0.0;
    for row in rows {
        let Some(amount) = row else { continue };
        total += amount * factor;
    }
    (total * 100.0).round() / 100.0
}
""",
    statement=('        let query = request.query.trim().replace("*", "");', "        let call = "),
)

LANGUAGES = [PYTHON, TYPESCRIPT, RUST]


def fill(template: str, numbers: range) -> str:
    """One copy of the template for each number, each with its own name and words."""
    copies = []
    for number in numbers:
        noun = NOUNS[number % len(NOUNS)]
        name = f"{VERBS[number // len(NOUNS) % len(VERBS)]}_{noun}_{number}"
        about = "{}, {}, {}, {} or {}".format(*random.Random(number).sample(WORDS, 5))
        copies.append(Template(template).substitute(name=name, Name=f"{noun.title()}{number}", noun=noun, about=about))
    return "".join(copies)


def write(path: Path, text: str) -> Path:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text)
    return path


def server(folder: Path, language: Language, tools: int, modules: int = 0) -> Path:
    """Write a server with `tools` in its main file and in each of `modules` more, and give the main file."""
    write(folder / language.manifest[0], language.manifest[1])
    main = folder / language.main
    start, end, imports, uses = language.module
    links = ""
    for module in range(1, modules + 1):
        numbers, name = range(module * tools, (module + 1) * tools), f"part{module}"
        middle = language.middle.replace("server_handler", f'router = {name}, vis = "pub"')
        text = start + fill(language.request, numbers) + middle + fill(language.tool, numbers) + end
        write(main.with_name(f"{name}.{language.extension}"), text)
        links += Template(imports + uses).substitute(name=name)
    numbers = range(tools)
    middle, tail = language.middle, language.tail
    if modules and language is RUST:
        routers = "".join(f" + Self::part{module}()" for module in range(1, modules + 1))
        middle = middle.replace("(server_handler)", "")
        tail += f"\n#[rmcp::tool_handler(router = (Self::tool_router(){routers}))]\n"
        tail += "impl rmcp::ServerHandler for Shop {}\n"
    body = fill(language.request, numbers) + middle + fill(language.tool, numbers)
    return write(main, language.head + links + body + tail)


def other_files(folder: Path, language: Language, count: int, lines: int) -> None:
    """Write source files that define no tool, 100 to a folder."""
    text = fill(language.filler, range(lines // 10))
    for number in range(count):
        write(folder / f"area{number // 100}" / f"sums{number}.{language.extension}", text)


def monorepo(folder: Path, servers: int) -> None:
    """Write servers of over 10,000 lines each, in each language by turns: 100 tools, and 40 other files."""
    for number in range(servers):
        language = LANGUAGES[number % len(LANGUAGES)]
        main = server(folder / f"server{number}", language, tools=20, modules=4)
        other_files(main.parent, language, count=40, lines=200)
