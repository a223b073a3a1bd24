//! Wraps a few lines in a whole project.

use serde_json::{Value, json};

use crate::support::files;

const PYTHON: &str = "\
//- requirements.txt
mcp==1.30.0
//- server.py
import base64, logging, os, smtplib, sqlite3
from pathlib import Path
from typing import Annotated, Any, Literal
from mcp.server.fastmcp import Context, FastMCP
from mcp.server.lowlevel import Server
from mcp.types import TextContent, Tool, ToolAnnotations
from pydantic import BaseModel, Field
import elsewhere
";

const TYPESCRIPT: &str = r#"//- package.json
{"dependencies": {"@modelcontextprotocol/sdk": "1.32.3", "zod": "4.6.7"}}
//- server.ts
import fs from "node:fs";
import { Server } from "@modelcontextprotocol/sdk/server/index.js";
import { McpServer } from "@modelcontextprotocol/sdk/server/mcp.js";
import { CallToolRequestSchema, ListToolsRequestSchema } from "@modelcontextprotocol/sdk/types.js";
import { z } from "zod";
import elsewhere from "elsewhere";
const reply = (text: string) => ({ content: [{ type: "text" as const, text }] });
"#;

const RUST: &str = r#"//- Cargo.toml
[package]
name = "demo"
version = "1.0.0"
[dependencies]
rmcp = "=3.16.0"
//- src/main.rs
use rmcp::handler::server::wrapper::Parameters;
use rmcp::model::*;
use rmcp::{ErrorData, RoleServer, ServerHandler, service::RequestContext, tool, tool_router};
use serde_json::json;
#[derive(Clone)]
struct Demo;
"#;

fn dedent(text: &str) -> String {
    files(text).remove(0).1
}

/// Tools on `mcp`.
pub fn python(body: &str) -> String {
    format!("{PYTHON}mcp = FastMCP('demo')\n{}\n", dedent(body))
}

/// Tools on `server`; `reply(text)` makes a result.
pub fn typescript(body: &str) -> String {
    format!("{TYPESCRIPT}const server = new McpServer({{ name: 'demo', version: '1' }});\n{}\n", dedent(body))
}

/// The methods of a router, with the fields of `Args`.
pub fn rust(fields: &str, methods: &str) -> String {
    format!(
        "{RUST}#[derive(serde::Deserialize, schemars::JsonSchema)]\nstruct Args {{\n{fields}\n}}\n\
         #[tool_router(server_handler)]\nimpl Demo {{\n{}\n}}\n",
        dedent(methods)
    )
}

/// Tools with no parameters, by name and description, in each language.
pub fn described(tools: &[(&str, &str)]) -> [String; 3] {
    let each = |write: fn(usize, String, String) -> String| -> String {
        let literal = |text: &str| format!("\"{}\"", text.replace('"', "\\\"").replace('\n', "\\n"));
        tools.iter().enumerate().map(|(at, (name, text))| write(at, literal(name), literal(text))).collect()
    };
    [
        python(&each(|at, name, text| {
            format!("@mcp.tool(name={name}, description={text})\ndef f{at}():\n    return 'x'\n")
        })),
        typescript(&each(|_, name, text| {
            format!("server.registerTool({name}, {{ description: {text} }}, async () => reply('x'));\n")
        })),
        rust(
            "",
            &each(|at, name, text| {
                format!("#[tool(name = {name}, description = {text})]\nfn f{at}(&self) -> String {{ \"x\".into() }}\n")
            }),
        ),
    ]
}

/// One listed tool with this literal input schema and no handler, in each language.
pub fn listed(schema: Value) -> [String; 3] {
    let python_schema =
        schema.to_string().replace(":true", ":True").replace(":false", ":False").replace(":null", ":None");
    let about = "Look up a parcel.";
    [
        format!(
            "{PYTHON}app = Server('demo')\n@app.list_tools()\nasync def tools():\n    \
             return [Tool(name='find_parcel', description='{about}', inputSchema={python_schema})]\n"
        ),
        low_level_typescript(&schema, ""),
        format!(
            "{RUST}impl ServerHandler for Demo {{\n\
             async fn list_tools(&self, _: Option<PaginatedRequestParams>, _: RequestContext<RoleServer>) \
             -> Result<ListToolsResult, ErrorData> {{\n\
             Ok(ListToolsResult::with_all_items(vec![Tool::new(\"find_parcel\", \"{about}\", object(json!({schema})))]))\n}}\n}}\n"
        ),
    ]
}

/// One listed tool with these properties, in each language.
pub fn with_properties(properties: Value) -> [String; 3] {
    listed(json!({"type": "object", "properties": properties}))
}

fn low_level_typescript(schema: &Value, rest: &str) -> String {
    format!(
        "{TYPESCRIPT}const server = new Server({{ name: 'demo', version: '1' }}, {{ capabilities: {{ tools: {{}} }} }});\n\
         server.setRequestHandler(ListToolsRequestSchema, async () => ({{\n\
         tools: [{{ name: 'find_parcel', description: 'Look up a parcel.', inputSchema: {schema} }}] }}));\n{rest}"
    )
}

/// One listed tool in each language, whose handler returns the argument `key`.
pub fn reading(properties: Value, key: &str) -> [String; 3] {
    let schema = json!({"type": "object", "properties": properties});
    let [python, _, rust] = listed(schema.clone());
    [
        format!(
            "{python}@app.call_tool()\nasync def call(name, arguments):\n    if name == 'find_parcel':\n        \
             return [TextContent(type='text', text=str(arguments.get('{key}')))]\n    raise ValueError(name)\n"
        ),
        low_level_typescript(
            &schema,
            &format!(
                "server.setRequestHandler(CallToolRequestSchema, async (request) => {{\n\
                 const args = request.params.arguments ?? {{}};\n\
                 if (request.params.name === 'find_parcel') return reply(String(args.{key}));\n\
                 throw new Error('unknown');\n}});\n"
            ),
        ),
        format!(
            "{}async fn call_tool(&self, request: CallToolRequestParams, _: RequestContext<RoleServer>) \
             -> Result<CallToolResponse, ErrorData> {{\n\
             let args = request.arguments.unwrap_or_default();\n\
             match request.name.as_ref() {{\n\
             \"find_parcel\" => {{\nlet text = args.get(\"{key}\").map(|value| value.to_string()).unwrap_or_default();\n\
             Ok(CallToolResult::success(vec![ContentBlock::text(text)]).into())\n}}\n\
             _ => Err(ErrorData::invalid_params(\"unknown\", None)),\n}}\n}}\n}}\n",
            rust.strip_suffix("}\n").unwrap()
        ),
    ]
}

/// What the one tool of [`acting`] does.
#[derive(Clone, Copy)]
pub enum Act {
    ReadFile,
    WriteFile,
    DeleteFile,
    Log,
    CallUnknownCode,
}

/// One tool with these hints, in camelCase, whose handler does one thing, in each language.
pub fn acting(name: &str, description: &str, hints: &[(&str, bool)], act: Act) -> [String; 3] {
    let [in_python, in_typescript, in_rust] = match act {
        Act::ReadFile => ["Path('a.txt').read_text()", "fs.readFileSync('a.txt')", "std::fs::read(\"a.txt\").unwrap()"],
        Act::WriteFile => [
            "Path('a.txt').write_text('x')",
            "fs.writeFileSync('a.txt', 'x')",
            "std::fs::write(\"a.txt\", \"x\").unwrap()",
        ],
        Act::DeleteFile => ["os.remove('a.txt')", "fs.unlinkSync('a.txt')", "std::fs::remove_file(\"a.txt\").unwrap()"],
        Act::Log => ["logging.info('x')", "console.error('x')", "eprintln!(\"x\")"],
        Act::CallUnknownCode => ["elsewhere.frob()", "elsewhere.frob()", "elsewhere::frob()"],
    };
    let option = |open: &str, close: &str, write: fn(&str, bool) -> String| {
        let written: Vec<_> = hints.iter().map(|(key, value)| write(key, *value)).collect();
        if hints.is_empty() { String::new() } else { format!(", {open}{}{close}", written.join(", ")) }
    };
    let python_hints = option("annotations=ToolAnnotations(", ")", |key, value| {
        format!("{key}={}", if value { "True" } else { "False" })
    });
    let typescript_hints = option("annotations: { ", " }", |key, value| format!("{key}: {value}"));
    let rust_hints = option("annotations(", ")", |key, value| format!("{} = {value}", heck::AsSnakeCase(key)));
    [
        python(&format!(
            "@mcp.tool(description='{description}'{python_hints})\ndef {name}():\n    {in_python}\n    return 'ok'"
        )),
        typescript(&format!(
            "server.registerTool('{name}', {{ description: '{description}'{typescript_hints} }}, async () => {{\n\
             {in_typescript};\nreturn reply('ok');\n}});"
        )),
        rust(
            "",
            &format!(
                "#[tool(description = \"{description}\"{rust_hints})]\nfn {name}(&self) -> String {{\n{in_rust};\n\"ok\".to_owned()\n}}"
            ),
        ),
    ]
}
