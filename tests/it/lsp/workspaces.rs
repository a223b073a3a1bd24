use serde_json::json;

use super::SMALL_SERVER;
use super::editor::{Editor, items, texts};
use crate::support::Fixture;

fn tools(editor: &mut Editor) -> String {
    texts(&items(editor.request("workspace/symbol", json!({"query": ""}))), "/name").join(" ")
}

#[test]
fn workspace_folders_come_and_go() {
    let fixture = Fixture::new("");
    for name in ["a", "b", "c"] {
        fixture.write(&format!("{name}/server.py"), SMALL_SERVER.replace("get_time", &format!("get_{name}")));
    }
    let mut editor = Editor::spawn(fixture);
    let [a, b, c] = ["a", "b", "c"].map(|name| json!({"uri": editor.uri(name), "name": name}));
    editor.request("initialize", json!({"capabilities": {}, "workspaceFolders": [a, b]}));
    editor.notify("initialized", json!({}));
    assert_eq!(tools(&mut editor), "get_a get_b");
    editor.notify("workspace/didChangeWorkspaceFolders", json!({"event": {"added": [c], "removed": [a]}}));
    assert_eq!(tools(&mut editor), "get_b get_c");
    editor.pushed_when("a/server.py", <[_]>::is_empty);
}

#[test]
fn a_document_needs_no_workspace_and_no_file() {
    for name in ["server.py", "app/[transport]/my sérver 100%.py", "untitled:Untitled-1"] {
        for params in [json!({"rootUri": null}), json!({})] {
            let mut editor = Editor::start_with(Fixture::new(""), params);
            editor.open_with(name, SMALL_SERVER);
            editor.wait_for_rule(name, "missing-description", true);
            editor.close(name);
            editor.pushed_when(name, <[_]>::is_empty);
            editor.quit();
        }
    }
}

#[test]
fn an_open_test_or_dependency_is_not_reviewed_but_other_files_are() {
    let fixture = Fixture::new("//- pyproject.toml\n//- .gitignore\nscratch.py\n");
    let names = ["test_server.py", ".venv/lib/site-packages/clock/server.py", "scratch.py", ".agent/server.py"];
    names.iter().for_each(|name| fixture.write(name, SMALL_SERVER));
    let mut editor = Editor::start(fixture);
    names.iter().for_each(|name| editor.open(name));
    assert_eq!(names.map(|name| editor.pulled(name).is_empty()), [true, true, false, false]);
}

#[test]
fn a_project_without_tools_hears_nothing_until_it_has_one() {
    let can = json!({"window": {"workDoneProgress": true}, "workspace": {"codeLens": {"refreshSupport": true}}});
    let mut editor = Editor::able_to(Fixture::new("//- pyproject.toml\n//- app.py\nx = 1\n"), can);
    editor.open("app.py");
    editor.replace("app.py", "1", "2");
    assert_eq!(editor.about("codeLens", "app.py", json!({})), json!([]));
    assert_eq!(tools(&mut editor), "");
    assert_eq!((editor.received.len(), editor.log().as_str()), (0, ""));
    editor.replace("app.py", "x = 2\n", SMALL_SERVER);
    editor.wait_for_rule("app.py", "missing-description", true);
}

#[test]
fn a_large_workspace_reports_its_progress() {
    let fixture = Fixture::new("");
    for index in 0..250 {
        fixture.write(&format!("{index}/pyproject.toml"), "");
        fixture.write(&format!("{index}/server.py"), SMALL_SERVER);
    }
    let mut editor = Editor::able_to(fixture, json!({"window": {"workDoneProgress": true}}));
    editor.open("99/server.py");
    assert!(editor.hover("99/server.py", "get_time").contains("/100"));
    assert_eq!(editor.wait_for(|it| it.all("$/progress").first().copied().cloned())["value"]["kind"], "begin");
    editor.wait_for(|editor| editor.all("$/progress").last().filter(|it| it["value"]["kind"] == "end").map(drop));
    assert_eq!(tools(&mut editor).split(' ').count(), 250);
}

#[test]
fn in_a_large_project_an_edit_reaches_files_that_did_not_matter_before() {
    let fixture = Fixture::new(
        "//- pyproject.toml\n//- texts.py\nPURPOSE = ''\n//- other.py\nx = 1  # mcp-analyzer: ignore[missing-enum]\n",
    );
    (0..120).for_each(|index| fixture.write(&format!("filler/part_{index}.py"), "x = 1\n"));
    let mut editor = Editor::start(fixture);
    editor.open_with("server.py", "x = 1\n");
    assert_eq!(tools(&mut editor), "");
    editor.replace("server.py", "x = 1\n", &SMALL_SERVER.replace("tool()", "tool(description='Tell the time.')"));
    editor.wait_for_rule("server.py", "missing-description", false);
    editor.replace(
        "server.py",
        "@mcp.tool(description='Tell the time.')",
        "import texts\n@mcp.tool(description=texts.PURPOSE)",
    );
    editor.wait_for_rule("server.py", "missing-description", true);
    // Nothing imports this one.
    editor.wait_for_rule("other.py", "unused-ignore", true);
}

#[test]
fn outside_a_workspace_the_whole_server_is_listed_and_only_open_files_are_marked() {
    let fixture =
        Fixture::new("//- requirements.txt\n//- more.py\nfrom server import mcp\n@mcp.tool()\ndef get_date(): pass\n");
    fixture.write("server.py", SMALL_SERVER);
    let mut editor = Editor::start_with(fixture, json!({"rootUri": null}));
    editor.open("server.py");
    assert_eq!(items(editor.request("mcp-analyzer/servers", json!({}))[0]["tools"].take()).len(), 2);
    assert!(editor.pulled("more.py").is_empty());
}
