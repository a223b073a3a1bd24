use std::process::Stdio;

use serde_json::json;

use super::{SERVER, TWO_RULES, assert_refused, check_json, findings, project};
use crate::support::Fixture;

const SPLIT: &str = r#"
    //- requirements.txt
    fastmcp==2.14.0
    //- app.py
    from fastmcp import FastMCP
    mcp = FastMCP("split")
    import tools.a, tools.b
    //- tools/a.py
    from app import mcp
    @mcp.tool
    def first(): ...
    //- tools/b.py
    from app import mcp
    @mcp.tool
    def second(): ...
"#;

fn tool_names(fixture: &Fixture, path: &str) -> Vec<String> {
    let list = fixture.run(&["tools", path, "--output-format=json"]).json();
    let mut names: Vec<_> =
        list["tools"].as_array().unwrap().iter().map(|it| it["name"].as_str().unwrap().to_owned()).collect();
    names.sort();
    names
}

#[test]
fn gates_decide_the_exit_status() {
    let fixture = project("");
    for (flags, code) in [
        ("", 1),
        ("--fail-on=error", 0),
        ("--exit-zero", 0),
        ("--fail-on=never --min-score=1", 0),
        ("--fail-on=never --min-score=99", 1),
        ("--select=invalid-tool-name", 0),
    ] {
        let arguments: Vec<_> = ["check"].into_iter().chain(flags.split_whitespace()).collect();
        assert_eq!(fixture.run(&arguments).code, code, "{flags}");
    }
    assert!(fixture.run(&["check", "--min-score=99"]).stderr.contains("and 99 is required"));
}

#[test]
fn no_tools_is_no_failure_and_no_score() {
    let fixture = Fixture::new("//- a.py\nprint(1)\n//- dist/a.js\n");
    let run = fixture.run(&["check"]);
    assert_eq!(run.code, 0);
    for words in ["No MCP tools found in 1 file", "Looked for", "Skipped as build output: dist"] {
        assert!(run.stdout.contains(words), "{run:?}");
    }
    assert_eq!(check_json(&fixture, &[]).json()["servers"], json!([]));
    assert_eq!(fixture.run(&["tools", "--output-format=json"]).json(), json!({"tools": []}));
    assert_eq!(fixture.run(&["check", "--min-score=0"]).code, 1);
}

#[test]
fn routes_are_suggested_and_can_be_switched_on() {
    let fixture = Fixture::new("from fastapi import FastAPI\napp = FastAPI()\n@app.get('/a')\ndef read_a(): ...\n");
    assert!(fixture.run(&["check"]).stdout.contains("Found 1 FastAPI route: --routes"));
    fixture.write("mcp-analyzer.toml", "routes = true");
    assert_eq!(tool_names(&fixture, "."), ["read_a"]);
}

#[test]
fn a_route_that_serves_a_page_is_no_tool() {
    let fixture = Fixture::new(
        "from fastapi import FastAPI, Response, responses
app = FastAPI()
@app.get('/', response_class=responses.HTMLResponse)
def home(): ...
@app.get('/about')
def about(): return Response('<p>Us</p>', media_type='text/html; charset=utf-8')
@app.get('/beds')
def list_beds(): return Response('[]', media_type='application/json')
",
    );
    fixture.write("mcp-analyzer.toml", "routes = true");
    assert_eq!(tool_names(&fixture, "."), ["list_beds"]);
}

#[test]
fn a_named_path_that_cannot_be_used_is_an_error_and_any_other_a_warning() {
    let fixture = project("//- notes.md\n//- blob.py\n\0");
    assert_refused(fixture.run(&["check", "gone"]), "gone: no such file or folder");
    assert_refused(fixture.run(&["check", "notes.md"]), "notes.md: it is not Python");
    assert_refused(fixture.run(&["check", "blob.py"]), "blob.py: it is a binary file");
    assert_refused(fixture.run(&["check", "--select=missing-enums"]), "did you mean `missing-enum`?");
    let run = check_json(&fixture, &[TWO_RULES]);
    assert_eq!((findings(&run).len(), run.stderr.as_str()), (2, "warning: blob.py: it is a binary file\n"));
}

#[test]
fn a_named_file_is_read_with_its_project_and_reported_alone() {
    let fixture = Fixture::new(SPLIT);
    assert_eq!(tool_names(&fixture, "tools/b.py"), ["second"]);
    assert_eq!(tool_names(&fixture, "app.py"), ["first", "second"]);
    let run = check_json(&fixture, &[TWO_RULES, "tools/b.py"]);
    assert_eq!(findings(&run), ["missing-description tools/b.py:3"]);
    assert_eq!(run.json()["servers"][0]["name"], "split");
}

#[test]
fn a_tool_that_two_projects_reach_is_reported_once() {
    let fixture = Fixture::new(
        r#"
        //- .git/HEAD
        //- lib/pyproject.toml
        //- lib/shared/__init__.py
        from fastmcp import FastMCP
        mcp = FastMCP("shared")
        @mcp.tool
        def common(): ...
        //- app/pyproject.toml
        //- app/main.py
        from shared import mcp
        @mcp.tool
        def own(): ...
        "#,
    );
    assert_eq!(tool_names(&fixture, "."), ["common", "own"]);
    let run = check_json(&fixture, &[TWO_RULES]);
    assert_eq!((findings(&run).len(), run.json()["servers"].as_array().unwrap().len()), (2, 1));
}

#[test]
fn stdin_replaces_the_named_file() {
    let fixture = Fixture::new(SPLIT);
    let text = b"from app import mcp\n\n@mcp.tool\ndef typed(): ...\n";
    let run =
        fixture.run_with_input(&["check", "--output-format=json", TWO_RULES, "--stdin-filename=tools/b.py"], text);
    assert_eq!(findings(&run), ["missing-description tools/b.py:4"]);
    assert_refused(fixture.run_with_input(&["check", "-"], SERVER.as_bytes()), "needs --stdin-filename");
}

#[test]
fn a_closed_pipe_is_no_error() {
    let fixture = project("");
    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    let output = fixture.command(&["tools"]).stdout(writer).stderr(Stdio::piped()).output().unwrap();
    assert_eq!((output.status.code(), output.stderr.len()), (Some(0), 0));
}

#[test]
fn colour_is_off_in_a_pipe_unless_asked_for() {
    let fixture = project("");
    assert!(!fixture.run(&["check"]).stdout.contains('\x1b'));
    assert!(fixture.run(&["check", "--color=always"]).stdout.contains('\x1b'));
    assert!(!fixture.run(&["check", "--color=always", "--output-format=json"]).stdout.contains('\x1b'));
}

#[test]
fn rules_and_completions_are_printed() {
    let fixture = Fixture::new("");
    let pages = std::fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/docs/rules")).unwrap();
    // The heading stands for the index page.
    assert_eq!(fixture.run(&["rule"]).stdout.lines().count(), pages.count());
    assert!(fixture.run(&["rule", "missing-enum"]).stdout.starts_with("# missing-enum"));
    assert_refused(fixture.run(&["rule", "unbounded"]), "did you mean `unbounded-");
    assert!(fixture.run(&["completions", "zsh"]).stdout.contains("--output-format"));
}
