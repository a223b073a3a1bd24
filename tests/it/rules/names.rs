use super::check;
use super::servers::{described, python, typescript};

fn named(names: &[&str]) -> [String; 3] {
    described(&names.iter().map(|name| (*name, "Returns the answer.")).collect::<Vec<_>>())
}

#[test]
fn characters() {
    let rule = "invalid-tool-name";
    check(rule, named(&["Get Note!"]), &["error; unsafe: Rename to get_note"]);
    check(rule, named(&["notes.get"]), &["warning; unsafe: Rename to notes_get"]);
    check(rule, named(&["größe"]), &["error"]);
    check(rule, named(&["notes/get", "notes_get"]), &["error"]);
    check(rule, named(&["API-get_note2"]), &[]);
}

#[test]
fn length() {
    check("tool-name-too-long", named(&[&"a".repeat(65)]), &["error"]);
    check("tool-name-too-long", named(&[&"a".repeat(64)]), &[]);
}

#[test]
fn duplicates() {
    let rule = "duplicate-tool-name";
    check(rule, named(&["get_note", "get_note"]), &["error"]);
    let register = "server.registerTool('get_note', {}, async () => reply('x'));";
    let apart = [
        typescript(&format!("if (process.env.A) {{ {register} }} else {{ {register} }}")),
        typescript(&format!("if (process.env.A) {{ {register} }}\nif (!process.env.A) {{ {register} }}")),
        python("other = FastMCP('other')\n@mcp.tool()\n@other.tool()\ndef get_note(): ..."),
    ];
    check(rule, apart, &[]);
}

#[test]
fn vague_names() {
    for vague in ["process_data", "run", "search_notes_tool", "weather", "tool1"] {
        check("vague-tool-name", named(&[vague]), &["info"]);
    }
    check(
        "vague-tool-name",
        named(&["git_status", "call_tool", "email_customer", "hgetall", "get_process_info", "web_search"]),
        &[],
    );
}

#[test]
fn naming_style() {
    let rule = "inconsistent-tool-names";
    check(rule, named(&["get_note", "add_note", "dropNote", "ping"]), &["hint"]);
    check(rule, named(&["get_note", "dropNote"]), &[]);
}
