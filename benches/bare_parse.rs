//! The yardstick for keystroke latency: tree-sitter alone, parsing a file from nothing.
//!
//! For each path on stdin, it prints the nanoseconds that one parse takes.

use std::io::{self, Write};
use std::time::Instant;

fn main() -> anyhow::Result<()> {
    let mut parser = tree_sitter::Parser::new();
    for path in io::stdin().lines() {
        let path = path?;
        let language = match path.rsplit('.').next() {
            Some("py") => tree_sitter_python::LANGUAGE,
            Some("ts") => tree_sitter_typescript::LANGUAGE_TYPESCRIPT,
            Some("rs") => tree_sitter_rust::LANGUAGE,
            _ => anyhow::bail!("{path} is not Python, TypeScript or Rust"),
        };
        parser.set_language(&language.into())?;
        let text = std::fs::read(&path)?;
        let start = Instant::now();
        let tree = parser.parse(&text, None);
        let elapsed = start.elapsed();
        anyhow::ensure!(tree.is_some_and(|tree| !tree.root_node().has_error()), "{path} does not parse");
        writeln!(io::stdout(), "{}", elapsed.as_nanos())?;
    }
    Ok(())
}
