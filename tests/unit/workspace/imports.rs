use std::path::PathBuf;

use crate::workspace::{Resolution, Workspace};

use crate::tests::support::Fixture;

/// `empty` lists files with no content. Each case is an import, and the path that it leads to.
#[track_caller]
fn check(fixture: &str, empty: &str, from: &str, cases: &[(&str, &str)]) {
    let (fixture, workspace) = (project(fixture, &format!("{empty} {from}")), Workspace::default());
    for (module, expected) in cases {
        let found = match workspace.resolve_import(&fixture.path(from), module) {
            Resolution::File(path) => fixture.relative(&path),
            Resolution::Folder(path) => fixture.relative(&path) + "/",
            other => format!("{other:?}"),
        };
        assert_eq!(found, *expected, "{module}");
    }
}

fn project(fixture: &str, empty: &str) -> Fixture {
    let fixture = Fixture::new(fixture);
    empty.split_whitespace().for_each(|path| fixture.write(path, ""));
    fixture
}

#[test]
fn python_packages_in_a_src_layout() {
    let files = "pyproject.toml src/app/__init__.py src/app/db.py src/app/tools/__init__.py src/app/data/x.py top.py";
    let cases = [
        ("app.db", "src/app/db.py"),
        ("app", "src/app/__init__.py"),
        ("app.data", "src/app/data/"),
        ("top", "top.py"),
        (".", "src/app/tools/__init__.py"),
        ("..db", "src/app/db.py"),
        ("..gone", "Missing"),
        ("httpx", "External"),
    ];
    check("", files, "src/app/tools/a.py", &cases);
    check("", files, "src/app/tools/__init__.py", &[("app.tools", "src/app/tools/__init__.py")]);
    check("", files, "scripts/run.py", &[("app.db", "src/app/db.py")]);
}

#[test]
fn a_python_module_does_not_hide_the_library_that_it_is_named_after() {
    let files = "app/__init__.py app/mcp/__init__.py app/mcp/server.py app/types.py app/ssl.py app/redis.py app/own.py";
    let cases = [
        ("mcp", "External"),
        ("mcp.server", "External"),
        ("types", "External"),
        ("ssl", "External"),
        ("redis", "External"),
        ("github", "External"),
        ("own", "app/own.py"),
        (".mcp.server", "app/mcp/server.py"),
        ("app.types", "app/types.py"),
    ];
    check("//- requirements.txt\nredis", files, "app/github.py", &cases);
}

#[test]
fn python_scripts_namespace_packages_and_monorepo_siblings() {
    check("", "bin/near.py lib/far.py", "bin/run.py", &[("near", "bin/near.py"), ("lib.far", "lib/far.py")]);
    let files = ".git/HEAD apps/api/setup.py apps/api/db.py";
    check("", files, "apps/api/main.py", &[("apps.api.db", "apps/api/db.py"), ("apps.api.gone", "External")]);
    check("", "setup.py org/a/__init__.py org/a/b.py", "org/a/c.py", &[("org.a.b", "org/a/b.py")]);
    let files =
        ".git/HEAD a/setup.py b/setup.py b/src/shared/__init__.py b/util/__init__.py c/setup.py c/util/__init__.py";
    check("", files, "a/main.py", &[("shared", "b/src/shared/__init__.py"), ("util", "External")]);
}

#[test]
fn the_modules_of_a_python_package() {
    let fixture = project("", "p/__init__.py p/b.py p/a/__init__.py p/data/x.txt p/notes.md");
    let (workspace, folder) = (Workspace::default(), fixture.path("p"));
    assert_eq!(workspace.package_modules(&folder), ["a", "b"]);
    assert_eq!(workspace.resolve_in_package(&folder, "b"), Resolution::File(fixture.path("p/b.py")));
    assert_eq!(workspace.resolve_in_package(&folder, "B"), Resolution::Missing);
}

#[test]
fn relative_typescript_imports() {
    let cases = [
        ("./a.js", "src/a.ts"),
        ("./b.schema", "src/b.schema.tsx"),
        ("./c.mjs", "src/c.mts"),
        ("./d", "src/d/index.js"),
        ("../data.json", "data.json"),
        ("./p.md?raw", "src/p.md"),
        ("./gone.js", "Missing"),
        ("node:fs", "External"),
    ];
    check("", "src/a.ts src/a.js src/b.schema.tsx src/c.mts src/d/index.js data.json src/p.md", "src/main.ts", &cases);
}

#[test]
fn tsconfig_paths_and_package_imports() {
    let fixture = r##"
        //- tsconfig.json
        { /* inherited */ "extends": ["./config/base"], }
        //- config/base.json
        { "extends": "../tsconfig.json", // a cycle
          "compilerOptions": { "baseUrl": "../src", "paths": { "@/*": ["gone/*", "*"], "@/x/*": ["deep/*"] } } }
        //- package.json
        { "imports": { "#lib/*": { "types": "./dist/*.d.ts", "default": "./dist/*.js" } } }
    "##;
    let cases =
        [("@/a.js", "src/a.ts"), ("@/x/b", "src/deep/b.ts"), ("deep/b", "src/deep/b.ts"), ("#lib/a", "src/a.ts")];
    check(fixture, "src/a.ts src/deep/b.ts src/zod.ts", "src/main.ts", &[&cases[..], &[("zod", "External")]].concat());
}

#[test]
fn monorepo_packages_lead_back_to_their_source() {
    let fixture = r#"
        //- package.json
        {}
        //- packages/a/package.json
        { "name": "@x/a", "exports": { ".": { "import": "./dist/esm/main.mjs" }, "./tools/*": "./dist/tools/*.js" } }
        //- packages/b/package.json
        { "name": "b", "main": "lib/index.js" }
        //- apps/s/package.json
        {}
    "#;
    let files = "packages/a/src/main.ts packages/a/dist/esm/main.mjs packages/a/src/tools/t.ts \
                 packages/b/src/index.ts packages/b/src/util.ts";
    let cases = [
        ("@x/a", "packages/a/src/main.ts"),
        ("@x/a/tools/t", "packages/a/src/tools/t.ts"),
        ("b", "packages/b/src/index.ts"),
        ("b/lib/util.js", "packages/b/src/util.ts"),
        ("@x/c", "External"),
    ];
    check(fixture, files, "apps/s/main.ts", &cases);
}

#[test]
fn rust_modules_and_crates() {
    let fixture = r#"
        //- Cargo.toml
        [workspace.dependencies]
        core-lib = { path = "core" }
        //- core/Cargo.toml
        [package]
        name = "core-lib"
        //- app/Cargo.toml
        [package]
        name = "my-app"
        [dependencies]
        core-lib.workspace = true
        //- app/src/main.rs
        mod cli;
    "#;
    let files =
        "core/src/lib.rs app/src/lib.rs app/src/cli.rs app/src/a.rs app/src/a/b/mod.rs app/src/a/i/c.rs app/src/x.rs";
    let (fixture, workspace) = (project(fixture, files), Workspace::default());
    let at = |path: &str| fixture.path(&format!("app/src/{path}"));
    let is = |found: Option<PathBuf>, expected| assert_eq!(found, Some(at(expected)));
    is(workspace.rust_module(&at("lib.rs"), &[], "a", None), "a.rs");
    is(workspace.rust_module(&at("a.rs"), &[], "b", None), "a/b/mod.rs");
    is(workspace.rust_module(&at("a.rs"), &["i"], "c", None), "a/i/c.rs");
    is(workspace.rust_module(&at("a.rs"), &[], "other", Some("x.rs")), "x.rs");
    is(workspace.rust_parent(&at("a/b/mod.rs")), "a.rs");
    is(workspace.rust_parent(&at("cli.rs")), "main.rs");
    is(workspace.rust_crate(&at("main.rs"), "my_app"), "lib.rs");
    is(workspace.rust_crate(&at("main.rs"), "core_lib"), "../../core/src/lib.rs");
    assert_eq!(workspace.rust_parent(&at("main.rs")), None);
    assert_eq!(workspace.rust_crate(&at("main.rs"), "serde"), None);
}

#[test]
fn a_path_into_output_that_is_not_built_leads_to_the_source() {
    check(
        "//- core/package.json\n{}",
        "core/src/index.ts",
        "app/src/server.ts",
        &[("../../core/dist/index.js", "core/src/index.ts"), ("../../core/dist/other.js", "Missing")],
    );
}
