use serde_json::json;

use super::{SERVER, TWO_RULES, assert_refused, check_json, findings, project};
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
    let report = project("").run(&["check", TWO_RULES, "--profile=claude,gemini", "--verbose"]).stdout;
    let excerpts =
        ["warning[missing-description]", "--> server.py:6:5", "^^^^^", "unsafe fix: ", "- def count(", "+ def"];
    let card =
        ["demo: ", "(assumed)", "greet", "count", "Most to win", "Not ready for claude, because:", "Ready for gemini."];
    assert_holds(&report, &[&excerpts[..], &card, &["2 findings: 1 warning and 1 info.", "ignored"]].concat());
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
fn a_review_keeps_to_600_words_and_puts_errors_first() {
    let tools = (0..100).map(|n| format!("@mcp.tool\ndef get_{n}(limit: int, kind, url: str): return 'Error: no'\n"));
    let shell = "import os\n@mcp.tool\ndef ping(host: str) -> int:\n    return os.system('ping ' + host)\n";
    let fixture = Fixture::new(&format!("{SERVER}{}{shell}", tools.collect::<String>()));
    let run = fixture.run(&["check", "--profile=claude", "--output-format=markdown", "--output-file=review.md"]);
    assert_eq!((run.code, run.stdout.as_str()), (1, ""));
    let review = fixture.read("review.md");
    assert!(review.split_whitespace().count() <= 600 && !review.contains("\n8. "), "{review}");
    assert_holds(&review, &["# demo: ", "1 error to mend first", "\n1. ", "command-injection", "\n2. ", "## Protocol"]);
}

#[test]
fn github_and_sarif_give_paths_from_the_top_of_the_repository() {
    let fixture = Fixture::new("//- .git/HEAD\n");
    fixture.write("servers/notes/server.py", SERVER);
    let run = |format| {
        let mut command = fixture.command(&["check", "--output-format", format]);
        String::from_utf8(command.current_dir(fixture.path("servers/notes")).output().unwrap().stdout).unwrap()
    };
    assert_holds(&run("github"), &["file=servers/notes/server.py,"]);
    assert_holds(&run("sarif"), &[r#""uri": "servers/notes/server.py""#, "primaryLocationLineHash"]);
}

#[test]
fn statistics_count_each_rule() {
    let report = check_json(&project(""), &[TWO_RULES, "--statistics"]).json();
    let row =
        json!({"rule": "missing-description", "level": "warning", "count": 1, "safe_fixes": 0, "unsafe_fixes": 0});
    assert_eq!((&report["statistics"][0], &report["statistics"][1]["unsafe_fixes"]), (&row, &json!(1)));
}

#[test]
fn one_tool_can_be_reported_and_fixed_alone() {
    let fixture = project("");
    assert_eq!(findings(&check_json(&fixture, &[TWO_RULES, "--tool=greet"])), ["missing-description server.py:6"]);
    let listed = fixture.run(&["tools", "--tool=count", "--output-format=json"]).json();
    assert_eq!((&listed["tools"][0]["name"], &listed["tools"][1]), (&json!("count"), &json!(null)));
    assert_refused(fixture.run(&["check", "--tool=gret"]), "unknown tool `gret`; did you mean `greet`?");

    fixture.run(&["check", TWO_RULES, "--tool=greet", "--fix", "--unsafe-fixes"]);
    assert_eq!(fixture.read("server.py"), SERVER);
    fixture.run(&["check", TWO_RULES, "--tool=count", "--fix", "--unsafe-fixes"]);
    assert_eq!(findings(&check_json(&fixture, &[TWO_RULES])).len(), 1);
}

#[test]
fn levels_profiles_and_rules_are_taken_in_any_letter_case() {
    let fixture = project("//- mcp-analyzer.toml\nprofiles = ['OpenAI']\n[levels]\nMissing-Description = 'Info'");
    let run = check_json(&fixture, &["--select=MISSING-DESCRIPTION", "--profile=Claude", "--fail-on=Warning"]);
    assert_eq!((run.code, &run.json()["findings"][0]["level"]), (0, &json!("info")));
}

#[test]
fn the_tool_table_gives_parameters_and_places() {
    assert_holds(&project("").run(&["tools"]).stdout, &["demo", "greet", "name", "server.py:6", "count", "limit"]);
}

#[test]
fn a_review_puts_security_before_other_warnings_and_names_the_change() {
    let fixture = Fixture::new(
        r#"//- server.py
import sqlite3
from fastmcp import FastMCP
mcp = FastMCP("shop")
@mcp.tool
def list_orders(town: str):
    rows = sqlite3.connect("shop.db").execute(f"SELECT * FROM orders WHERE town = '{town}'")
    return "\n".join(f"{row['id']}: {row['total']}" for row in rows)"#,
    );
    let review = fixture.run(&["check", "--output-format=markdown"]).stdout;
    let security = ["may be open to attack (sql-injection)", "1. **Keep callers within bounds", "`sql-injection`"];
    assert_holds(&review, &[&security[..], &["readOnlyHint=true", "formats id and total"]].concat());
}

#[test]
fn a_review_tells_servers_of_one_name_apart() {
    let fixture = Fixture::new("");
    ["east.py", "west.py"].into_iter().for_each(|name| fixture.write(name, SERVER));
    let review = fixture.run(&["check", "--output-format=markdown"]).stdout;
    assert_holds(&review, &["# demo in `east.py:", "# demo in `west.py:"]);
}
