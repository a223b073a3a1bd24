use mcp_analyzer::config::{Configuration, json_schema};
use mcp_analyzer::workspace::Workspace;

use super::{SERVER, TWO_RULES, assert_refused, check_json, findings, project};

#[track_caller]
fn check_mistake(settings: &str, expected: &str) {
    assert_refused(project(&format!("//- mcp-analyzer.toml\n{settings}")).run(&["check"]), expected);
}

#[test]
fn a_mistake_names_its_place_and_the_nearest_valid_name() {
    check_mistake("\nmin_score = 3", "mcp-analyzer.toml:2:1: unknown setting `min_score`; did you mean `min-score`?");
    check_mistake("ignore = [\n 'mising-enum']", ":2:2: unknown rule `mising-enum`; did you mean `missing-enum`?");
    check_mistake("[levels]\nmissing-enum = 'warn'", ":2:16: unknown level `warn`; did you mean `warning`?");
    check_mistake("profiles = ['x']", "expected one of claude, openai, gemini");
    check_mistake("select = 'missing-enum'", ":1:10: expected an array, found this string");
    check_mistake("min-score = 101", "from 0 to 100");
    check_mistake("[[per-path]]\nignore = []", "needs a list of `paths`");
    check_mistake("exclude = ['a{']", "mcp-analyzer.toml:1:12:");
    check_mistake("routes = ", "mcp-analyzer.toml:1:");
    assert_refused(project("//- pyproject.toml\n[tool.mcp_analyzer]").run(&["check"]), "did you mean `mcp-analyzer`?");
    assert_refused(project("").run(&["check", "--config=gone.toml"]), "gone.toml: no such file");
}

#[test]
fn rules_levels_excludes_and_paths() {
    let fixture = project(
        r#"
        //- pyproject.toml
        [tool.mcp-analyzer]
        select = ["missing-description", "unbounded-number"]
        exclude = ["old/"]
        levels = { unbounded-number = "error" }
        [[tool.mcp-analyzer.per-path]]
        paths = ["draft/*.py"]
        ignore = ["missing-description"]
        //- own/mcp-analyzer.toml
        select = ["missing-description"]
        "#,
    );
    ["old/a.py", "draft/a.py", "own/a.py"].iter().for_each(|path| fixture.write(path, SERVER));
    let run = check_json(&fixture, &[]);
    let expected = [
        "unbounded-number draft/a.py:10",
        "missing-description own/a.py:6",
        "missing-description server.py:6",
        "unbounded-number server.py:10",
    ];
    assert_eq!(findings(&run), expected);
    assert_eq!(run.json()["findings"][0]["level"], "error");
    assert_eq!(findings(&check_json(&fixture, &["old"])).len(), 2);
    assert_eq!(findings(&check_json(&fixture, &["draft", TWO_RULES])).len(), 2);
}

#[test]
fn no_setting_changes_the_score() {
    let score = |others| check_json(&project(others), &[]).json()["servers"][0]["score"].as_u64().unwrap();
    assert_eq!(score("//- mcp-analyzer.toml\nselect = []"), score(""));
    assert_eq!(score("//- mcp-analyzer.toml\nlevels.unbounded-number = 'error'"), score(""));
}

#[test]
fn gates_come_from_the_file_and_flags_win() {
    let fixture = project("//- mcp-analyzer.toml\nfail-on = 'never'\nmin-score = 99");
    assert_eq!(fixture.run(&["check"]).code, 1);
    assert_eq!(fixture.run(&["check", "--min-score=1"]).code, 0);
}

#[test]
fn a_reload_keeps_the_last_good_settings() {
    let (fixture, workspace) = (project("//- mcp-analyzer.toml\nmin-score = 70"), Workspace::default());
    let configuration = Configuration::default();
    let state = || (configuration.for_folder(&workspace, &fixture.root).min_score, configuration.errors().len());
    assert_eq!(state(), (Some(70), 0));
    for (text, expected) in [("min-score = ", (Some(70), 1)), ("min-score = 80", (Some(80), 0))] {
        fixture.write("mcp-analyzer.toml", text);
        workspace.invalidate(&fixture.path("mcp-analyzer.toml"));
        configuration.reload();
        assert_eq!(state(), expected);
    }
}

#[test]
fn the_published_schema_is_current() {
    let path = concat!(env!("CARGO_MANIFEST_DIR"), "/docs/mcp-analyzer.schema.json");
    let current = serde_json::to_string_pretty(&json_schema()).unwrap() + "\n";
    if std::env::var_os("UPDATE_DOCS").is_some() {
        std::fs::write(path, &current).unwrap();
    }
    assert!(std::fs::read_to_string(path).unwrap() == current, "run: UPDATE_DOCS=1 cargo test --test it cli::config");
}
