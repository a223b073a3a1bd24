//! However a file is stored, it gets the findings, positions and fixes of the plain one.

use serde_json::Value;

use super::{EXAMPLES, check_json, example, items};
use crate::support::Fixture;

/// The findings without their file's folder, and the source file after all fixes.
fn review(folder: &str, manifest: (&str, &[u8]), source: (&str, &[u8])) -> (Vec<Value>, Vec<u8>) {
    let fixture = Fixture::new("");
    fixture.write(&format!("{folder}/{}", manifest.0), manifest.1);
    fixture.write(&format!("{folder}/{}", source.0), source.1);
    let mut findings: Vec<_> = items(&check_json(&fixture)["findings"]).cloned().collect();
    for finding in &mut findings {
        *finding = serde_json::from_str(&finding.to_string().replace(&format!("{folder}/"), "")).unwrap();
    }
    fixture.run(&["check", "--fix", "--unsafe-fixes"]);
    (findings, std::fs::read(fixture.path(&format!("{folder}/{}", source.0))).unwrap())
}

/// `store` gives the bytes of a text, which `prepare` has first had its way with.
fn check(examples: &[[&str; 3]], folder: &str, prepare: fn(&str) -> String, store: fn(&str) -> Vec<u8>) {
    for [language, manifest, source] in examples {
        let (settings, text) = (example(language, manifest), prepare(&example(language, source)));
        let (findings, fixed) = review("plain", (manifest, settings.as_bytes()), (source, text.as_bytes()));
        let fixed = String::from_utf8(fixed).unwrap();
        assert!(!findings.is_empty() && fixed != text, "{language} has nothing to compare");
        let (found, stored) = review(folder, (manifest, &store(&settings)), (source, &store(&text)));
        assert_eq!(found, findings, "{language}");
        assert_eq!(stored.escape_ascii().to_string(), store(&fixed).escape_ascii().to_string(), "{language}");
    }
}

fn check_stored(store: fn(&str) -> Vec<u8>) {
    check(&EXAMPLES, "stored", |text| text.replace("Phrase to", "探す 📓 phrase to"), store);
}

#[test]
fn crlf() {
    check_stored(|text| text.replace('\n', "\r\n").into());
}

#[test]
fn lone_cr() {
    // TOML does not allow it.
    check_stored(|text| if text.starts_with("[package]") { text.into() } else { text.replace('\n', "\r").into() });
}

#[test]
fn a_byte_order_mark() {
    check_stored(|text| format!("\u{FEFF}{text}").into());
}

#[test]
fn utf_16() {
    check_stored(|text| format!("\u{FEFF}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect());
    check_stored(|text| format!("\u{FEFF}{text}").encode_utf16().flat_map(u16::to_be_bytes).collect());
}

#[test]
fn no_final_newline() {
    check_stored(|text| text.trim_end().into());
}

#[test]
fn declared_latin_1() {
    let prepare = |text: &str| format!("# coding: utf-8\n{}", text.replace("Phrase to", "Café phrase to"));
    check(&EXAMPLES[..1], "stored", prepare, |text| {
        text.replace("utf-8", "latin-1").chars().map(|it| u8::try_from(it).unwrap()).collect()
    });
}

#[test]
fn odd_paths() {
    check(&EXAMPLES, "my app/[transport] café %20#1", str::to_owned, |text| text.into());
}

/// Each finding's rule, line, and the text that its columns mark.
fn marks(language: &str, manifest: &str, source: &str, text: &str) -> (Vec<String>, String) {
    let (findings, fixed) = review("a", (manifest, example(language, manifest).as_bytes()), (source, text.as_bytes()));
    let mark = |finding: &Value| {
        let [line, start, end] =
            ["line", "column", "end_column"].map(|key| finding[key].as_u64().unwrap() as usize - 1);
        let marked: String = text.lines().nth(line).unwrap().chars().take(end).skip(start).collect();
        format!("{} {line} {marked}", finding["rule"])
    };
    (findings.iter().map(mark).collect(), String::from_utf8(fixed).unwrap())
}

#[test]
fn tabs() {
    for ([language, manifest, source], level) in EXAMPLES.into_iter().zip(["    ", "  ", "    "]) {
        let text = example(language, source);
        let (plain, _) = marks(language, manifest, source, &text);
        let (found, fixed) = marks(language, manifest, source, &text.replace(level, "\t"));
        assert_eq!(found, plain);
        assert!(!fixed.lines().any(|line| line.trim_start_matches('\t').starts_with(' ')), "{fixed}");
    }
}

#[test]
fn wide_characters_before_a_finding() {
    let lines = [
        ("query: str,", "query: Annotated[str, \"探す📓\"],"),
        ("limit: z", "/* 探す📓 */ limit: z"),
        ("limit: u", "/* 探す📓 */ limit: u"),
    ];
    for ([language, manifest, source], (plain, wide)) in EXAMPLES.into_iter().zip(lines) {
        let text = example(language, source).replace("import FastMCP", "import FastMCP\nfrom typing import Annotated");
        let (expected, fixed) = marks(language, manifest, source, &text.replace(plain, &wide.replace("探す📓", "abc")));
        let found = marks(language, manifest, source, &text.replace(plain, wide));
        assert_eq!(found, (expected, fixed.replace("abc", "探す📓")));
    }
}
