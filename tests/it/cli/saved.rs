use super::{TWO_RULES, assert_refused, check_json, findings, project};
use crate::support::{Fixture, Run};

const TOOLS: &str = r#"[
  {"name": "delete_all", "description": null,
   "inputSchema": {"type": "object", "properties": {
     "limit": {"type": "integer"}}}}]"#;

fn check(reply: &str) -> Run {
    check_json(&Fixture::new(&format!("//- reply.json\n{reply}")), &[TWO_RULES, "reply.json"])
}

#[test]
fn a_reply_is_reviewed_bare_or_in_its_envelope() {
    let result = format!("{{\"tools\": {TOOLS}}}");
    for reply in [TOOLS, &result, &format!("{{\"jsonrpc\": \"2.0\", \"id\": 1, \"result\": {result}}}")] {
        let run = check(reply);
        assert_eq!(findings(&run), ["missing-description reply.json:2", "unbounded-number reply.json:4"]);
        assert_eq!(run.json()["servers"][0]["tools"][0]["effect"], "destroy");
        assert_eq!(run.json()["findings"][1].get("fix"), None);
    }
}

#[test]
fn a_reply_is_read_only_when_named_or_piped() {
    let fixture = Fixture::new(&format!("//- reply.json\n{TOOLS}"));
    assert!(findings(&check_json(&fixture, &[])).is_empty());
    let piped = fixture.run_with_input(&["check", "-", "--output-format=json", TWO_RULES], TOOLS.as_bytes());
    assert_eq!(findings(&piped).len(), 2);
}

#[test]
fn other_json_is_refused_with_the_cause() {
    assert_refused(check("{\"tools\": [\n{"), "reply.json: it is not valid JSON at line 2");
    assert_refused(check("{\"name\": \"x\"}"), "it has no `tools` array");
    assert_refused(check("[\n{}]"), "the entry at line 2 is not a tool");
    assert_refused(check("{\"error\": {\"message\": \"Method not found\"}}"), "Method not found");
    assert_refused(check(""), "it is empty");
    assert_refused(check(&"[".repeat(50_000)), "it is not valid JSON");
}

#[test]
fn what_was_unknown_in_a_prediction_stays_unknown() {
    let unknown = r#""_meta": {"mcp-analyzer": {"unknown": ["/description", "/inputSchema/properties/limit"]}},"#;
    assert!(findings(&check(&TOOLS.replace("\"description\": null,", unknown))).is_empty());
}

#[test]
fn a_saved_prediction_does_not_differ_from_its_source() {
    let fixture = project("");
    fixture.write("saved.json", fixture.run(&["tools", "--output-format=json"]).stdout);
    assert!(fixture.run(&["diff", "saved.json", "."]).stdout.contains("No change to what clients receive"));
}

#[test]
fn a_reply_is_found_among_other_messages() {
    let reply = r#"{"id": 2, "result": {"tools": [{"name": "a"}], "nextCursor": "x"}}"#;
    for transcript in
        [format!("{{\"id\": 1, \"result\": {{}}}}\n{reply}\n"), format!("event: message\ndata: {reply}\n")]
    {
        let run = check(&transcript);
        assert_eq!(findings(&run), ["missing-description reply.json:2"]);
        assert!(run.stderr.contains("the server has more tools than these"));
    }
}
