mod baseline;
mod check;
mod config;
mod diff;
mod fix;
mod formats;
mod ignores;
mod saved;
mod unparsed;

use crate::support::{Fixture, Run};

/// `greet` lacks a description on line 6, and `count` a bound on line 10.
const SERVER: &str = r#"from fastmcp import FastMCP

mcp = FastMCP("demo")

@mcp.tool
def greet(name: str) -> str:
    return name

@mcp.tool
def count(limit: int) -> str:
    """Count the entries of the guest book, and return the number as text."""
    return str(limit)
"#;

/// The flags that keep the two findings of [`SERVER`] and no others.
const TWO_RULES: &str = "--select=missing-description,unbounded-number";

/// [`SERVER`] with these other files.
fn project(others: &str) -> Fixture {
    let fixture = Fixture::new(others);
    fixture.write("server.py", SERVER);
    fixture
}

fn check_json(fixture: &Fixture, arguments: &[&str]) -> Run {
    fixture.run(&[&["check", "--output-format=json"], arguments].concat())
}

/// Each finding as `rule file:line`.
fn findings(run: &Run) -> Vec<String> {
    let report = run.json();
    let line = |it: &serde_json::Value| format!("{} {}:{}", it["rule"], it["file"], it["line"]).replace('"', "");
    report["findings"].as_array().unwrap().iter().map(line).collect()
}

/// The command could not run, and said so in words that hold `cause`.
#[track_caller]
fn assert_refused(run: Run, cause: &str) {
    assert!(run.code == 2 && run.stdout.is_empty() && run.stderr.contains(cause), "{run:?}");
}
