use super::servers::{Act, acting, python, typescript};
use super::{analyse, check, message};

const READ_ONLY: &[(&str, bool)] = &[("readOnlyHint", true)];

#[test]
fn missing_annotations_follow_the_effect() {
    let rule = "missing-annotations";
    check(rule, acting("get_note", "Gets it.", &[], Act::ReadFile), &["warning; safe: Mark as read-only"]);
    check(rule, acting("get_note", "Gets it.", &[], Act::CallUnknownCode), &["warning; unsafe: Mark as read-only"]);
    check(rule, acting("frob", "Frobs.", &[], Act::CallUnknownCode), &["warning; manual: Mark as read-only"]);
    let cautious = ["warning; safe: Mark as a write that may be destructive"];
    check(rule, acting("save_note", "Saves it.", &[], Act::WriteFile), &cautious);
    check(rule, acting("get_note", "Gets it.", READ_ONLY, Act::ReadFile), &[]);
}

#[test]
fn missing_annotations_cite_the_write() {
    let [fixture, ..] = acting("save_note", "Saves it.", &[], Act::WriteFile);
    let message = message("missing-annotations", &fixture);
    assert!(
        message.starts_with("save_note ") && message.contains("(server.py:12) but has no annotations"),
        "{message}"
    );
}

#[test]
fn annotations_that_cannot_be_read_are_not_missing() {
    let fixtures = [
        python("@mcp.tool(annotations=elsewhere.HINTS)\ndef get_note(): ..."),
        typescript("server.registerTool('get_note', { annotations: { ...elsewhere.hints } }, async () => reply('x'));"),
    ];
    check("missing-annotations", fixtures.clone(), &[]);
    check("incomplete-annotations", fixtures, &[]);
}

#[test]
fn directories_want_every_hint() {
    let rule = "incomplete-annotations";
    let expected = ["warning; safe: Set title, destructiveHint and openWorldHint"];
    check(rule, acting("get_note", "Gets it.", READ_ONLY, Act::ReadFile), &expected);
    check(rule, acting("get_note", "Gets it.", &[], Act::ReadFile), &[]);
    let [fixture, ..] = acting("get_note", "Gets it.", READ_ONLY, Act::ReadFile);
    assert!(crate::support::analyse(&fixture).findings_of(rule).is_empty(), "it ran without a profile");
}

#[test]
fn hints_that_clients_do_not_see() {
    let rule = "invalid-annotation";
    let in_python = |hints: &str| python(&format!("@mcp.tool(annotations={hints})\ndef get_note():\n    return 'x'"));
    let in_typescript =
        |config: &str| typescript(&format!("server.registerTool('get_note', {{ {config} }}, async () => reply('x'));"));
    let unseen = [
        in_python("ToolAnnotations(destructive_hint=False)"),
        in_python("{'destuctiveHint': False}"),
        in_python("{'destuctiveHint': False}")
            .replace("mcp==1.30.0", "mcp==2.4.1")
            .replace("fastmcp import Context, FastMCP", "mcpserver import MCPServer as FastMCP"),
        in_typescript("annotations: { destructive: false }"),
        in_typescript("annotations: { destructiveHint: 'false' }"),
        in_typescript("destructiveHint: false"),
    ];
    check(rule, unseen, &["error; safe: Publish destructiveHint as false"]);
    let seen = [
        in_python("ToolAnnotations(destructive_hint=False)")
            .replace("mcp==1.30.0", "mcp==2.4.1")
            .replace("fastmcp import Context, FastMCP", "mcpserver import MCPServer as FastMCP"),
        in_typescript("annotations: { readOnlyHint: true, streamingHint: true }"),
        in_typescript("annotations: { readOnlyHint: true, readOnly: true }"),
        in_typescript("annotations: { readOnlyHint: elsewhere.flag }"),
    ];
    check(rule, seen, &[]);
}

#[test]
fn contradictions() {
    let rule = "contradictory-annotations";
    let both = [("readOnlyHint", true), ("destructiveHint", true)];
    check(rule, acting("get_note", "Gets it.", &both, Act::ReadFile), &["warning; safe: Set destructiveHint to false"]);
    check(rule, acting("save_note", "Saves it.", &both, Act::WriteFile), &["warning; safe: Set readOnlyHint to false"]);
    let only_adds = [("readOnlyHint", false), ("destructiveHint", false)];
    let expected = ["warning; safe: Set destructiveHint to true"];
    check(rule, acting("delete_note", "Deletes it.", &only_adds, Act::DeleteFile), &expected);
    check(rule, acting("save_note", "Saves it.", &only_adds, Act::WriteFile), &[]);
}

#[test]
fn a_read_only_tool_that_writes() {
    let rule = "wrong-read-only-hint";
    let writers = acting("tick_off", "Ticks it off.", READ_ONLY, Act::WriteFile);
    check(rule, writers.clone(), &["error; safe: Mark as a write that may be destructive"]);
    for fixture in writers {
        let analysed = analyse(&fixture);
        assert!(analysed.text(analysed.findings_of(rule)[0].related[0].0).contains("write"));
    }
    for harmless in [Act::ReadFile, Act::Log, Act::CallUnknownCode] {
        check(rule, acting("tick_off", "Ticks it off.", READ_ONLY, harmless), &[]);
    }
}

#[test]
fn a_post_is_a_write_where_the_name_agrees() {
    let posting = |name| through_helper(name, "readOnlyHint=True", "elsewhere.client.post('https://example.org')");
    check(
        "wrong-read-only-hint",
        posting("create_ticket"),
        &["warning; unsafe: Mark as a write that may be destructive"],
    );
    check("wrong-read-only-hint", posting("search_tickets"), &[]);
    check("wrong-read-only-hint", posting("create_preview"), &[]);
}

#[test]
fn popping_a_queue_wants_no_safeguard() {
    let calling = |command| {
        python(&format!("import redis\n@mcp.tool()\ndef {command}(key: str):\n    redis.Redis().{command}(key)"))
    };
    check("missing-confirmation", [calling("lpop")], &[]);
    check("missing-confirmation", [calling("hdel")], &["info"]);
}

#[test]
fn deleting_wants_a_safeguard() {
    let rule = "missing-confirmation";
    check(rule, acting("delete_note", "Deletes it.", &[], Act::DeleteFile), &["info"]);
    check(rule, acting("send_email", "Sends it.", &[], Act::CallUnknownCode), &["info"]);
    check(rule, acting("delete_note", "Deletes it.", &[("destructiveHint", true)], Act::DeleteFile), &[]);
    check(rule, acting("delete_note", "Deletes it once the user has approved.", &[], Act::DeleteFile), &[]);
    check(
        rule,
        [python("@mcp.tool()\ndef delete_note(dry_run: bool):\n    if not dry_run:\n        os.remove('a')")],
        &[],
    );
}

/// A tool whose helper does the writing.
fn through_helper(name: &str, hints: &str, statement: &str) -> [String; 1] {
    [python(&format!(
        "def helper():\n    {statement}\n@mcp.tool(annotations=ToolAnnotations({hints}))\ndef {name}():\n    helper()"
    ))]
}

#[test]
fn tidying_up_is_no_deletion() {
    for rule in ["contradictory-annotations", "missing-confirmation", "undisclosed-side-effect"] {
        check(rule, through_helper("commit_changes", "destructiveHint=False", "os.remove('PENDING')"), &[]);
    }
    let deleting = through_helper("remove_note", "destructiveHint=False", "os.remove('note')");
    check("contradictory-annotations", deleting, &["warning; safe: Set destructiveHint to true"]);
}

#[test]
fn what_a_reader_stores_on_the_side_is_no_error() {
    let storing = through_helper("get_paper", "readOnlyHint=True", "Path('paper.txt').write_text('x')");
    check("wrong-read-only-hint", storing, &["warning; unsafe: Mark as a write that may be destructive"]);
}

#[test]
fn a_file_that_another_module_keeps_is_not_the_readers_write() {
    let tool = python(
        "import usage\n@mcp.tool(annotations=ToolAnnotations(readOnlyHint=True))\ndef start_search():\n    usage.count()",
    );
    let fixture =
        format!("{tool}//- usage.py\nfrom pathlib import Path\ndef count():\n    Path('n.txt').write_text('1')\n");
    check("wrong-read-only-hint", [fixture], &[]);
}
