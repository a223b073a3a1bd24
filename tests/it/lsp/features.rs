use serde_json::{Value, json};

use super::editor::{Editor, items, rules, texts};
use super::{EXAMPLES, SHARED_MODEL, SMALL_SERVER, example};
use crate::support::Fixture;

fn opened(name: &str, text: &str) -> Editor {
    let mut editor = Editor::start(Fixture::new(""));
    editor.open_with(name, text);
    editor
}

#[test]
fn diagnostics_and_scores_are_those_of_the_command_line() {
    for (language, file) in EXAMPLES {
        let fixture = example(language);
        let report = fixture.run(&["check", "--output-format", "json"]).json();
        let mut editor = Editor::start(fixture);
        editor.open(file);
        let findings = items(report["findings"].clone());
        assert_eq!(texts(&editor.pushed(file), "/message"), texts(&findings, "/message"));

        let lenses = items(editor.about("codeLens", file, json!({})));
        let (titles, server) = (texts(&lenses, "/command/title"), &report["servers"][0]);
        let [grade, spec] = ["grade", "effective_spec"].map(|key| server[key].as_str().unwrap());
        let expected = format!("MCP server: grade {grade} ({}/100) · 2 tools · spec {spec}", server["score"]);
        assert!(titles.len() == 3 && titles.contains(&expected.as_str()), "{titles:?}");
        let tool = items(server["tools"].clone()).into_iter().find(|tool| tool["name"] == "search_notes").unwrap();
        assert!(
            titles.iter().any(|it| it.starts_with(&format!("MCP tool: {}/100 · reads · ~", tool["score"]))),
            "{titles:?}"
        );
    }
}

#[test]
fn hover_on_a_tool_explains_its_score() {
    let mut editor = Editor::start(example("python"));
    editor.open("server.py");
    let hover = editor.hover("server.py", "search_notes");
    for part in ["/100**", "inputs ", "/25", "unbounded-number on `limit`", "**Effect:** read. It ", "\"inputSchema\""]
    {
        assert!(hover.contains(part), "no {part} in {hover}");
    }
    assert_eq!(editor.hover("server.py", "@mcp.tool"), hover);
    assert_eq!(editor.hover("server.py", "NOTES"), "");
}

#[test]
fn hover_on_a_parameter_gives_its_schema_in_any_file() {
    let mut editor = Editor::start(Fixture::new(SHARED_MODEL));
    editor.open("models.py");
    let hover = editor.hover("models.py", "limit");
    assert!(hover.starts_with("MCP parameter `query.limit` of `search_books` · optional"), "{hover}");
    assert!(hover.contains("\"default\": 10"), "{hover}");
    assert!(editor.hover("server.py", "query").contains("How many books"));
}

#[test]
fn source_text_stays_text_in_a_hover() {
    let tool = "@mcp.tool(name='a`![x](y)', description='``` <b>x</b>')";
    let hover = opened("server.py", &SMALL_SERVER.replace("@mcp.tool()", tool)).hover("server.py", "get_time");
    assert!(hover.starts_with("MCP tool `` a`![x](y) ``"), "{hover}");
    assert!(hover.contains("````json\n") && hover.ends_with("\n````"), "{hover}");
}

#[test]
fn a_diagnostic_links_to_the_page_of_its_rule() {
    let mut editor = opened("server.py", SMALL_SERVER);
    let found = editor.diagnostic("server.py", "missing-description");
    assert!(
        found["codeDescription"]["href"]
            .as_str()
            .unwrap()
            .ends_with("/cache/mcp-analyzer/rules/missing-description.md")
    );
    assert!(
        editor.fixture.read("../cache/mcp-analyzer/rules/missing-description.md").starts_with("# missing-description")
    );
}

#[test]
fn a_diagnostic_points_at_its_evidence() {
    let mut editor = Editor::start(example("python"));
    let related = editor.diagnostic("server.py", "unbounded-number")["relatedInformation"][0]["location"].take();
    assert_eq!(editor.name(&related["uri"]), "server.py");
    assert!(editor.slice("server.py", &related["range"]).contains("limit"), "{related}");
}

#[test]
fn a_half_typed_line_leaves_the_other_tools() {
    for ((language, file), line) in EXAMPLES.into_iter().zip(["found = [note", "const found", "let notes"]) {
        let mut editor = Editor::start(example(language));
        editor.open(file);
        editor.replace(file, line, &format!("x = lookup(1, \n    {line}"));
        let symbols = items(editor.request("workspace/symbol", json!({"query": "addnote"})));
        assert_eq!(texts(&symbols, "/name"), ["add_note"], "{language}");
    }
}

#[test]
fn a_lens_shows_the_definition() {
    let mut editor = Editor::able_to(example("python"), json!({"window": {"showDocument": {"support": true}}}));
    let lens = items(editor.about("codeLens", "server.py", json!({}))).pop().unwrap();
    let shown = editor.request("workspace/executeCommand", lens["command"].clone());
    assert_eq!(texts(&items(shown["tools"].clone()), "/name"), ["add_note"]);
    editor.wait_for(|editor| editor.all("window/showDocument").first().map(drop));
    let written = editor.fixture.read("../cache/mcp-analyzer/tools-list.json");
    assert_eq!(serde_json::from_str::<Value>(&written).unwrap(), shown);
}

#[test]
fn inlay_hints_say_what_the_source_does_not() {
    let mounted = "from fastmcp import FastMCP\napp = FastMCP('app')\nmcp = FastMCP('clock')\n\
        @mcp.tool(annotations={'readOnlyHint': True, 'openWorldHint': False})\ndef now(): pass\n\
        app.mount(mcp, namespace='clock')\napp.run()\n";
    let read_only = SMALL_SERVER.replace("tool()", "tool(name='time', annotations={'readOnlyHint': True})");
    let unknown = SMALL_SERVER.replace("tool()", "tool(annotations=lookup())");
    let cases: [(&str, &[&str]); 4] = [
        (SMALL_SERVER, &["clients assume: destructive, open-world"]),
        (&read_only, &["clients assume: open-world"]),
        (&unknown, &[]),
        (mounted, &["published as clock_now"]),
    ];
    for (text, expected) in cases {
        let mut editor = opened("server.py", text);
        let hints = items(editor.about("inlayHint", "server.py", json!({"range": editor.range_of("server.py", text)})));
        assert_eq!(texts(&hints, "/label"), expected, "{text}");
    }
}

#[test]
fn annotation_keys_complete_in_the_spelling_of_the_sdk() {
    let cases = [
        (0, "@mcp.tool()", "@mcp.tool(annotations=ToolAnnotations(re$0))", Some("readOnlyHint=")),
        (0, "@mcp.tool()", "@mcp.tool(annotations={'readOnlyHint': True, $0})", Some("\"destructiveHint\": ")),
        (0, "@mcp.tool()", "@mcp.tool(annotations={\"$0\"})", Some("readOnlyHint")),
        (0, "@mcp.tool()", "@mcp.tool(annotations={'readOnlyHint': $0})", None),
        (0, "@mcp.tool()", "@mcp.tool($0)", None),
        (1, "inputSchema: {", "annotations: {\n r$0\n }, inputSchema: {", Some("readOnlyHint: ")),
        (2, "#[tool(desc", "#[tool(annotations(r$0), desc", Some("read_only_hint = ")),
    ];
    for (index, old, new, expected) in cases {
        let (language, file) = EXAMPLES[index];
        let mut editor = Editor::start(example(language));
        let text = editor.text(file).replacen(old, new, 1);
        editor.open_with(file, &text.replace("$0", ""));
        let found =
            editor.about("completion", file, json!({"position": editor.position(file, text.find("$0").unwrap())}));
        assert_eq!(found[0]["textEdit"]["newText"].as_str(), expected, "{new}");
        assert_eq!(found[0]["documentation"].is_string(), expected.is_some());
    }
}

#[test]
fn the_list_of_servers_has_the_worst_first() {
    let mut editor = Editor::start_with(example("python"), json!({"initializationOptions": {"notifyChanges": true}}));
    editor.next("mcp-analyzer/changed");
    editor.open_with("untitled:1", SMALL_SERVER);
    let servers = items(editor.request("mcp-analyzer/servers", json!({})));
    assert_eq!(servers.len(), 2);
    for list in [servers.clone(), items(servers[0]["tools"].clone()), items(servers[1]["tools"].clone())] {
        assert!(list.is_sorted_by_key(|item| item["score"].as_u64().unwrap()), "{list:?}");
    }
    let small = servers.iter().find(|server| server["name"] == "small").unwrap();
    assert_eq!(small["tools"][0]["location"]["uri"], "untitled:1");
    assert!(texts(&items(small["tools"][0]["findings"].clone()), "/rule").contains(&"missing-description"));
}

#[test]
fn an_editor_that_pulls_is_told_when_to_pull_again_and_gets_no_pushes() {
    let can = json!({"textDocument": {"diagnostic": {}}, "workspace": {"diagnostics": {"refreshSupport": true}}});
    let mut editor = Editor::able_to(Fixture::new(SHARED_MODEL), can);
    assert_eq!(editor.capabilities["diagnosticProvider"]["workspaceDiagnostics"], true);
    editor.open("server.py");
    editor.open("texts.py");
    let first = editor.about("diagnostic", "server.py", json!({}));
    let again = editor.about("diagnostic", "server.py", json!({"previousResultId": first["resultId"]}));
    assert_eq!(again["kind"], "unchanged");
    let all = items(editor.request("workspace/diagnostic", json!({"previousResultIds": []}))["items"].take());
    assert_eq!(Vec::from_iter(all.iter().map(|it| editor.name(&it["uri"]))), ["models.py", "server.py"]);

    editor.received.clear();
    editor.replace("texts.py", "PURPOSE = ", "PURPOSE = '' #");
    editor.next("workspace/diagnostic/refresh");
    assert!(rules(&editor.pulled("server.py")).contains(&"missing-description"));
    assert!(editor.all("textDocument/publishDiagnostics").is_empty());
}

#[test]
fn an_editor_that_cannot_be_told_to_pull_again_gets_pushes() {
    let mut editor = Editor::able_to(example("python"), json!({"textDocument": {"diagnostic": {}}}));
    assert!(editor.capabilities.get("diagnosticProvider").is_none());
    editor.wait_for_rule("server.py", "missing-annotations", true);
}
