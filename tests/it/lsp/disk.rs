//! Changes in other files: unsaved, reported by the editor, or found by the server itself.

use serde_json::json;

use super::editor::{Editor, rules};
use super::{SHARED_MODEL, SMALL_SERVER};
use crate::support::Fixture;

#[test]
fn unsaved_text_in_another_file_counts_until_it_is_closed() {
    let mut editor =
        Editor::able_to(Fixture::new(SHARED_MODEL), json!({"workspace": {"codeLens": {"refreshSupport": true}}}));
    editor.open("server.py");
    assert!(!rules(&editor.pushed("server.py")).contains(&"missing-description"));
    editor.open("texts.py");
    editor.replace("texts.py", "PURPOSE = ", "PURPOSE = '' #");
    editor.wait_for_rule("server.py", "missing-description", true);
    editor.wait_for(|editor| editor.all("workspace/codeLens/refresh").first().map(drop));
    editor.close("texts.py");
    editor.wait_for_rule("server.py", "missing-description", false);
}

/// `tell` gets the file and the protocol's number for what happened to it.
fn check(mut editor: Editor, tell: impl Fn(&mut Editor, &str, u8)) {
    editor.open("server.py");
    editor.wait_for_rule("models.py", "unbounded-number", true);

    editor.fixture.write("models.py", editor.text("models.py").replace("10,", "10, ge=1, le=50,"));
    tell(&mut editor, "models.py", 2);
    editor.wait_for_rule("models.py", "unbounded-number", false);
    assert!(editor.hover("server.py", "search_books").contains("\"maximum\": 50"));

    editor.fixture.write("more/clock.py", SMALL_SERVER);
    tell(&mut editor, "more", 1);
    editor.wait_for_rule("more/clock.py", "missing-description", true);

    std::fs::remove_dir_all(editor.fixture.path("more")).unwrap();
    tell(&mut editor, "more", 3);
    editor.pushed_when("more/clock.py", <[_]>::is_empty);
    editor.quit();
}

#[test]
fn an_editor_that_watches_files_reports_changes() {
    let can = json!({"workspace": {"didChangeWatchedFiles": {"dynamicRegistration": true}}});
    let mut editor = Editor::able_to(Fixture::new(SHARED_MODEL), can);
    assert_eq!(
        editor.next("client/registerCapability")["registrations"][0]["method"],
        "workspace/didChangeWatchedFiles"
    );
    check(editor, |editor, name, kind| {
        editor.notify("workspace/didChangeWatchedFiles", json!({"changes": [{"uri": editor.uri(name), "type": kind}]}));
    });
}

#[test]
fn changes_are_found_without_the_editor() {
    check(Editor::start(Fixture::new(SHARED_MODEL)), |_, _, _| {});
}

#[test]
fn a_save_finds_the_first_tool_of_a_workspace() {
    let mut editor = Editor::start(Fixture::new("//- notes.py\nx = 1\n"));
    editor.open("notes.py");
    editor.pulled("notes.py");
    editor.fixture.write("server.py", SMALL_SERVER);
    editor.notify("textDocument/didSave", json!({"textDocument": {"uri": editor.uri("notes.py")}}));
    editor.wait_for_rule("server.py", "missing-description", true);
}

#[test]
fn unsaved_text_wins_over_the_disk() {
    let mut editor = Editor::start(Fixture::new(SMALL_SERVER));
    editor.open_with("server.py", &SMALL_SERVER.replace("get_time", "get_date"));
    editor.fixture.write("server.py", SMALL_SERVER.replace("get_time", "get_zone"));
    editor.notify("workspace/didChangeWatchedFiles", json!({"changes": [{"uri": editor.uri("server.py"), "type": 2}]}));
    assert_eq!(editor.request("workspace/symbol", json!({"query": ""}))[0]["name"], "get_date");
    editor.close("server.py");
    assert_eq!(editor.request("workspace/symbol", json!({"query": ""}))[0]["name"], "get_zone");
}

#[test]
fn a_checkout_of_many_files_is_taken_in_at_once() {
    let can = json!({"workspace": {"didChangeWatchedFiles": {"dynamicRegistration": true}}});
    let mut editor = Editor::able_to(Fixture::new(SHARED_MODEL), can);
    editor.wait_for_rule("server.py", "missing-description", false);
    let mut names = Vec::from_iter((0..150).map(|index| format!("parts/part_{index}.py")));
    names.push("texts.py".to_owned());
    names.iter().for_each(|name| editor.fixture.write(name, "PURPOSE = ''\n"));
    let changes = Vec::from_iter(names.iter().map(|name| json!({"uri": editor.uri(name), "type": 1})));
    editor.notify("workspace/didChangeWatchedFiles", json!({"changes": changes}));
    editor.wait_for_rule("server.py", "missing-description", true);
}
