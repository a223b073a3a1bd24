//! Input that is hostile, merely unusual, or half written. `docs/limits.md` states what is promised.

mod hostile;
mod properties;
mod variants;

use std::path::Path;

use serde_json::Value;

use crate::support::Fixture;

/// The folder, the manifest and the source file of each language's example.
const EXAMPLES: [[&str; 3]; 3] = [
    ["python", "requirements.txt", "server.py"],
    ["typescript", "package.json", "server.ts"],
    ["rust", "Cargo.toml", "src/main.rs"],
];

fn example(folder: &str, file: &str) -> String {
    let text = std::fs::read_to_string(Path::new(env!("CARGO_MANIFEST_DIR")).join("examples").join(folder).join(file));
    text.unwrap().replace("\r\n", "\n")
}

fn check_json(fixture: &Fixture) -> Value {
    let run = fixture.run(&["check", "--output-format", "json"]);
    assert_eq!(run.stderr, "");
    run.json()
}

fn items(list: &Value) -> impl Iterator<Item = &Value> {
    list.as_array().unwrap().iter()
}
