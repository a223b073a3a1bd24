//! What handlers are found to do.

mod effects;
mod state;
mod uses;

use crate::tests::support::analyse;

const PYTHON_HEAD: &str = "\
import asyncio, base64, json, logging, os, re, shlex, shutil, sqlite3, subprocess, sys, time
from pathlib import Path
from typing import Literal, TypedDict
from urllib.parse import urlsplit
import httpx, requests
from mcp.server.fastmcp import Context, FastMCP
from mcp.server.fastmcp.exceptions import ToolError
from mcp.types import CallToolResult, ImageContent, TextContent
mcp = FastMCP('example')
db = sqlite3.connect('app.db')
";

const TYPESCRIPT_HEAD: &str = r#"
import { McpServer } from "@modelcontextprotocol/sdk/server/mcp.js";
import { StdioServerTransport } from "@modelcontextprotocol/sdk/server/stdio.js";
import { exec, execFile, execSync, spawn } from "node:child_process";
import fs from "node:fs/promises";
import path from "node:path";
import { promisify } from "node:util";
import Database from "better-sqlite3";
import { z } from "zod";
const server = new McpServer({ name: "example", version: "1.0.0" });
const db = new Database("app.db");
const say = (text: string) => ({ content: [{ type: "text", text }] });
"#;

const RUST_HEAD: &str = "
use rmcp::handler::server::wrapper::Parameters;
use rmcp::model::{CallToolResult, ContentBlock};
use rmcp::{ErrorData, ServiceExt, tool, tool_router, transport::stdio};
use std::path::Path;
use std::sync::{Arc, Mutex};
#[derive(serde::Deserialize, schemars::JsonSchema)]
struct Args { text: String, limit: usize }
#[derive(Clone)]
struct App { notes: Arc<Mutex<Vec<String>>>, db: Arc<Mutex<rusqlite::Connection>> }
";

/// A server on `mcp` 1.30. A line of `@` alone registers the function below it.
fn python(code: &str) -> String {
    let code = code.replace("@\n", "@mcp.tool()\n");
    format!("//- requirements.txt\nmcp==1.30.0\n//- server.py\n{PYTHON_HEAD}{code}\nmcp.run()\n")
}

fn typescript_server(code: &str) -> String {
    let manifest = r#"{"dependencies": {"@modelcontextprotocol/sdk": "1.32.3", "zod": "4.6.7"}}"#;
    let tail = "await server.connect(new StdioServerTransport());";
    format!("//- package.json\n{manifest}\n//- server.ts\n{TYPESCRIPT_HEAD}{code}\n{tail}\n")
}

/// A tool that takes `text` and `limit`.
fn typescript(name: &str, body: &str) -> String {
    let input = "inputSchema: { text: z.string(), limit: z.number().int() }";
    typescript_server(&format!(
        "server.registerTool('{name}', {{ {input} }}, async ({{ text, limit }}) => {{\n{body}\n}});"
    ))
}

/// A tool that takes `args.text` and `args.limit`, and returns `Result<String, String>`.
fn rust(name: &str, body: &str) -> String {
    let manifest = "[package]\nname = \"example\"\nversion = \"1.0.0\"\n[dependencies]\nrmcp = \"=3.16.0\"";
    format!(
        "//- Cargo.toml\n{manifest}\n//- src/main.rs\n{RUST_HEAD}
#[tool_router(server_handler)]
impl App {{
    #[tool]
    async fn {name}(&self, Parameters(args): Parameters<Args>) -> Result<String, String> {{\n{body}\n}}
}}
#[tokio::main]
async fn main() -> anyhow::Result<()> {{
    App::new().serve(stdio()).await?.waiting().await?;
    Ok(())
}}\n"
    )
}

/// Each project must give one finding of `rule`, whose level, underlined text and message, joined
/// as `level [text] message`, contain the expected text; or none, when that is empty.
#[track_caller]
fn check(rule: &str, cases: &[(String, &str)]) {
    check_each(cases, |project| {
        let analysed = analyse(project);
        assert!(!analysed.tools().is_empty(), "no tool in\n{project}");
        let findings = analysed.findings_of(rule);
        findings.iter().map(|it| format!("{} [{}] {}", it.level.as_str(), analysed.text(it.span), it.message)).collect()
    });
}

#[track_caller]
fn check_each(cases: &[(String, &str)], observe: impl Fn(&str) -> Vec<String>) {
    let mut wrong = Vec::new();
    for (index, (project, expected)) in cases.iter().enumerate() {
        let found = observe(project);
        let is_right = match &found[..] {
            [] => expected.is_empty(),
            [only] => !expected.is_empty() && only.contains(expected),
            _ => false,
        };
        if !is_right {
            wrong.push(format!("case {index}: expected {expected:?}, found {found:?}"));
        }
    }
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
}
