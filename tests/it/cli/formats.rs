use serde_json::json;

use super::{SERVER, TWO_RULES, check_json, project};
use crate::support::Fixture;

#[track_caller]
fn assert_holds(text: &str, parts: &[&str]) {
    let mut rest = text;
    for part in parts {
        rest = rest.split_once(part).unwrap_or_else(|| panic!("no {part:?}, in this order, in:\n{text}")).1;
    }
}

#[test]
fn json_places_a_finding_in_characters() {
    let fixture = Fixture::new("//- requirements.txt\nfastmcp==2.14.0");
    fixture.write("server.py", SERVER.replace("count(limit", "count(größe: str, limit"));
    let report = check_json(&fixture, &[TWO_RULES]).json();
    let (server, finding) = (&report["servers"][0], &report["findings"][1]);
    let pick = |from: &serde_json::Value, keys: &str| json!(keys.split(' ').map(|key| &from[key]).collect::<Vec<_>>());
    assert_eq!(pick(server, "name sdk sdk_assumed"), json!(["demo", "fastmcp 2.14.0", false]));
    assert_eq!(pick(&server["tools"][1], "name file line"), json!(["count", "server.py", 10]));
    assert_eq!(
        pick(finding, "line column end_line end_column tools parameter"),
        json!([10, 23, 10, 28, ["count"], "limit"])
    );
    assert_eq!(finding["fix"]["safety"], "unsafe");
}

#[test]
fn the_full_report_shows_excerpts_then_the_scorecard() {
    let report = project("").run(&["check", TWO_RULES, "--profile=claude,gemini"]).stdout;
    let excerpts =
        ["warning[missing-description]", "--> server.py:6:5", "^^^^^", "unsafe fix: ", "- def count(", "+ def"];
    let card =
        ["demo: ", "(assumed)", "greet", "count", "Most to win", "Not ready for claude, because:", "Ready for gemini."];
    assert_holds(&report, &[&excerpts[..], &card, &["2 findings: 2 warnings.", "ignored"]].concat());
}

#[test]
fn a_large_server_stays_readable() {
    let tools: String = (0..100).map(|n| format!("@mcp.tool\ndef get_{n}(limit: int): return limit\n")).collect();
    let fixture = Fixture::new(&format!("{SERVER}{tools}"));
    let report = fixture.run(&["check"]).stdout;
    assert!(report.lines().count() < 200, "{report}");
    assert_holds(&report, &["--select unbounded-number shows all", "87 more tools"]);
    for flag in ["--verbose", "--select=unbounded-number"] {
        assert_eq!(fixture.run(&["check", flag]).stdout.matches("[unbounded-number]").count(), 101);
    }
}

#[test]
fn generated_tools_have_a_place_and_no_score() {
    let fixture = Fixture::new("from fastmcp import FastMCP\nimport specs\nmcp = FastMCP.from_openapi(specs.load())\n");
    assert_holds(&fixture.run(&["check"]).stdout, &["no score", "generated at run time", "server.py:3"]);
    assert_eq!(check_json(&fixture, &[]).json()["servers"][0]["score"], json!(null));
}

#[test]
fn text_from_the_source_cannot_command_a_terminal_or_a_runner() {
    let fixture = Fixture::new("");
    fixture.write("a,b%.json", json!([{"name": "x\n::error::y \u{1b}[2J 100%"}]).to_string());
    let run = |format| fixture.run(&["check", "a,b%.json", "--color=always", "--output-format", format]).stdout;
    for format in ["full", "concise", "github", "markdown", "html"] {
        assert!(!run(format).contains("\u{1b}[2J"), "{format}");
        assert!(format == "html" || !run(format).contains("\n::error::y"), "{format}");
    }
    assert_holds(
        &run("github"),
        &["::error title=mcp-analyzer (invalid-tool-name),file=a%2Cb%25.json,line=1", "100%25"],
    );
}

#[test]
fn sarif_fingerprints_survive_moved_lines() {
    let fixture = project("");
    let fingerprints = || {
        let log = fixture.run(&["check", "--output-format=sarif"]).json();
        let results = log["runs"][0]["results"].as_array().unwrap();
        let all: std::collections::BTreeSet<_> =
            results.iter().map(|it| it["partialFingerprints"].to_string()).collect();
        assert!(all.len() == results.len() && all.len() > 2);
        all
    };
    let before = fingerprints();
    fixture.write("server.py", format!("\n\n{SERVER}"));
    assert_eq!(fingerprints(), before);
}

#[test]
fn markdown_reads_as_a_review() {
    let fixture = project("");
    let run = fixture.run(&["check", "--output-format=markdown", "--output-file=review.md"]);
    assert_eq!((run.code, run.stdout.as_str()), (1, ""));
    let parts =
        ["# demo: ", "It falls short on", "## Recommendations", "### 1. ", "```diff", "effective spec", "deprecated"];
    assert_holds(&fixture.read("review.md"), &parts);
}

#[test]
fn the_tool_table_gives_parameters_and_places() {
    assert_holds(&project("").run(&["tools"]).stdout, &["demo", "greet", "name", "server.py:6", "count", "limit"]);
}
