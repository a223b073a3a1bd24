use super::{SERVER, TWO_RULES, assert_refused, check_json, findings, project};

#[test]
fn only_new_findings_fail_however_the_old_ones_move() {
    let fixture = project("");
    assert_eq!(fixture.run(&["check", "--write-baseline=ci.json"]).code, 0);
    fixture.write("server.py", format!("import os\n\n\n{}", SERVER.replace("(limit: int)", "(\n    limit: int,\n)")));
    let run = fixture.run(&["check", "--baseline=ci.json", "--fail-on=hint"]);
    assert!(run.code == 0 && run.stdout.contains("No new findings"), "{run:?}");

    fixture.write("server.py", SERVER.replace("(limit: int)", "(page: int, limit: int)"));
    fixture.write("mcp-analyzer.toml", "baseline = 'ci.json'");
    let run = check_json(&fixture, &[TWO_RULES]);
    assert_eq!((run.code, findings(&run)), (1, vec!["unbounded-number server.py:10".to_owned()]));
    assert_eq!((&run.json()["findings"][0]["parameter"], &run.json()["baselined"]), (&"page".into(), &2.into()));
}

#[test]
fn recording_one_path_keeps_the_others() {
    let fixture = project("");
    fixture.write("other/a.py", SERVER);
    fixture.run(&["check", "--write-baseline=other/ci.json"]);
    let whole = fixture.read("other/ci.json");
    fixture.run(&["check", "server.py", "--write-baseline=other/ci.json"]);
    assert_eq!(fixture.read("other/ci.json"), whole);
    assert!(whole.contains("\"../server.py\""));
}

#[test]
fn a_file_that_is_no_baseline_is_neither_used_nor_overwritten() {
    let fixture = project("//- next.json\n{\"version\": 2}\n//- package.json\n{}");
    assert_refused(fixture.run(&["check", "--baseline=gone.json"]), "--write-baseline gone.json");
    assert_refused(fixture.run(&["check", "--baseline=next.json"]), "a baseline of version 2");
    assert_refused(fixture.run(&["check", "--write-baseline=package.json"]), "package.json: it is not a baseline");
    assert_eq!(fixture.read("package.json"), "{}");
}
