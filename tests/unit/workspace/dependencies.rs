use crate::workspace::Workspace;

use crate::tests::support::Fixture;

/// `expected` is an exact version, a range `low..high`, or "none". CRLF must make no difference.
#[track_caller]
fn check(from: &str, package: &str, fixture: &str, expected: &str) {
    for fixture in [fixture.to_owned(), fixture.replace('\n', "\r\n")] {
        let fixture = Fixture::new(&fixture);
        let shown = |version: Option<semver::Version>| version.map(|it| it.to_string()).unwrap_or_default();
        let found = match Workspace::default().dependency(&fixture.path(from), package) {
            None => "none".to_owned(),
            Some(found) if found.exact.is_some() => shown(found.exact),
            Some(found) => format!("{}..{}", shown(found.at_least), shown(found.below)),
        };
        assert_eq!(found, expected);
    }
}

#[track_caller]
fn python(fixture: &str, expected: &str) {
    check("src/a.py", "mcp", fixture, expected);
}

#[track_caller]
fn zod(range: &str, lock: &str, expected: &str) {
    check(
        "app/a.ts",
        "zod",
        &format!("//- app/package.json\n{{\"dependencies\": {{\"zod\": \"{range}\"}}}}\n{lock}"),
        expected,
    );
}

#[test]
fn python_requirements() {
    for (line, expected) in [
        ("mcp", ".."),
        ("MCP[cli] >= 1.2, <2 ; python_version > '3.9'  # why", "1.2.0..2.0.0"),
        ("mcp==1.9 \\\n  --hash=sha256:0", "1.9.0"),
        ("mcp==1.*", "1.0.0..2.0.0"),
        ("mcp~=1.4", "1.4.0..2.0.0"),
        ("mcp~=1.4.2", "1.4.2..1.5.0"),
        ("mcp>1.4,!=1.6,<=1.8", "1.4.1..1.8.1"),
        ("mcp==2.0.0rc1", "2.0.0"),
        ("mcp @ git+https://example.com/mcp@v1.9.2", "1.9.2"),
        ("mcp @ git+https://example.com/mcp@v1.x", "1.0.0..2.0.0"),
        ("mcp @ git+https://example.com/mcp@7f3a9c1", ".."),
        ("mcp @ git+https://example.com/mcp@2.0-sign-in", ".."),
        ("mcp @ git+https://example.com/mcp@main\nmcp>=1.2,<2", "1.2.0..2.0.0"),
        ("mcp==1.9.4 \\\n\t--hash=sha256:0f", "1.9.4"),
        ("mcp @ git+ssh://git@10.0.0.1/mcp", ".."),
        ("mcp-extras==1.0\n# mcp==1.0", "none"),
    ] {
        python(&format!("//- requirements.txt\n{line}\n"), expected);
    }
}

#[test]
fn python_manifests() {
    python("//- pyproject.toml\n[project]\nkeywords = ['mcp']\ndependencies = ['mcp>=1.2']", "1.2.0..");
    python("//- pyproject.toml\n[tool.poetry.dependencies]\nmcp = { version = '^1.3' }", "1.3.0..2.0.0");
    python("//- pyproject.toml\n[project]\ndependencies = ['mcp>=1']\n//- requirements.txt\nmcp==1.5.0", "1.5.0");
    python("//- Pipfile\n[packages]\nmcp = '*'", "..");
    python("//- setup.py\nsetup(name='mcp', install_requires=[\"mcp>=1.1\"])", "1.1.0..");
    python("//- setup.cfg\n[options]\ninstall_requires =\n    mcp<2\n", "..2.0.0");
    python("//- requirements.txt\n-r requirements/base.txt\n//- requirements/base.txt\nmcp==1.7.0", "1.7.0");
    python(
        "//- requirements.txt\nmcp==2.0\n//- src/a.py\n# /// script\n# dependencies = [\"mcp<2\"]\n# ///\n",
        "..2.0.0",
    );
}

#[test]
fn python_locks_and_environments() {
    let entries = "[[package]]\nname = \"fastmcp\"\nversion = \"3.0.0\"\ndependencies = [\n  { name = \"mcp\" },\n]\n\n\
                   [[package]]\nname = \"mcp\"\nversion = \"1.9.4\"\n";
    for lock in ["uv.lock", "poetry.lock", "pdm.lock"] {
        python(&format!("//- {lock}\n{entries}"), "1.9.4");
    }
    python(&format!("//- uv.lock\n{entries}//- requirements.txt\nmcp>=2"), "2.0.0..");
    python("//- Pipfile.lock\n{\"default\": {\n \"mcp\": {\n \"hashes\": [],\n \"version\": \"==1.8.0\"\n}}}", "1.8.0");
    python("//- .venv/lib/python3.12/site-packages/mcp-1.6.0.dist-info/METADATA\n", "1.6.0");
}

#[test]
fn npm_ranges() {
    for (range, expected) in [
        ("3.25.1", "3.25.1"),
        ("^3.25", "3.25.0..4.0.0"),
        ("^0.4.1", "0.4.1..0.5.0"),
        ("~3.25.1", "3.25.1..3.26.0"),
        ("3.x", "3.0.0..4.0.0"),
        (">= 3.1 <4", "3.1.0..4.0.0"),
        ("^3.25 || ^4.0", "3.25.0..5.0.0"),
        ("3.1 - 3.4", "3.1.0..3.5.0"),
        ("npm:zod@^4.1", "4.1.0..5.0.0"),
        ("latest", ".."),
        ("workspace:*", ".."),
    ] {
        zod(range, "", expected);
    }
    check("a.ts", "zod", "//- deno.json\n{\"imports\": {\"z\": \"npm:zod@^3.2/v3\"}}", "3.2.0..4.0.0");
}

#[test]
fn javascript_locks_give_the_copy_that_this_package_uses() {
    let npm = |key: &str, version: &str| format!("\"{key}node_modules/zod\": {{\n \"version\": \"{version}\"\n }},\n");
    let copies = npm("", "3.24.0") + &npm("node_modules/other/", "3.26.0");
    zod("^3.1", &format!("//- package-lock.json\n{copies}"), "3.24.0");
    zod("^3.1", &format!("//- package-lock.json\n{copies}{}", npm("app/", "3.22.0")), "3.22.0");
    let pnpm = "//- pnpm-lock.yaml\nimporters:\n  app:\n    dependencies:\n      zod:\n        specifier: ^3.1\n        \
                version: 3.22.0(x@1.0.0)\npackages:\n  zod@3.22.0:\n  zod@3.26.0:\n  x-zod@3.29.0:\n";
    zod("^3.1", pnpm, "3.22.0");
    zod(
        "^3.1",
        "//- yarn.lock\nzod@^3.0, zod@^3.1:\n  version \"3.22.0\"\n\nzod@^3.26:\n  version \"3.26.0\"\n",
        "3.22.0",
    );
    zod("^3.1", "//- yarn.lock\n\"zod@npm:^3.1\":\n  version: 3.22.0\n", "3.22.0");
    zod("^3.1", "//- bun.lock\n\"zod\": [\"zod@3.22.0\", \"\"],\n\"a/zod\": [\"zod@4.0.0\", \"\"],\n", "3.22.0");
    zod("^3.1", "//- node_modules/zod/package.json\n{\"version\": \"3.21.4\"}", "3.21.4");
}

#[test]
fn cargo_inherits_from_its_workspace() {
    let manifests = "//- Cargo.toml\n[workspace.package]\nversion = '0.3.0'\n\
                     [workspace.dependencies]\nrmcp = { version = '0.8', features = ['server'] }\n\
                     //- a/Cargo.toml\n[package]\nname = 'a'\nversion.workspace = true\n\
                     [dependencies]\nrmcp = { workspace = true, features = ['macros'] }\n";
    check("a/src/main.rs", "rmcp", manifests, "0.8.0..0.9.0");
    let entry = |version| format!("[[package]]\nname = \"rmcp\"\nversion = \"{version}\"\n");
    check(
        "a/src/main.rs",
        "rmcp",
        &format!("{manifests}//- Cargo.lock\n{}{}", entry("0.8.5"), entry("1.0.0")),
        "0.8.5",
    );
    let (fixture, workspace) = (Fixture::new(manifests), Workspace::default());
    assert_eq!(workspace.dependency(&fixture.path("a/src/main.rs"), "rmcp").unwrap().features, ["macros", "server"]);
    assert_eq!(workspace.package(&fixture.path("a/src/main.rs")), (Some("a".into()), Some("0.3.0".into())));
}
