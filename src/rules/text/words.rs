//! Splits names and prose into words and sentences.

use smol_str::{SmolStr, StrExt};

/// The words of an identifier in any case style, in lower case: `getHTTPStatus` is get, http, status.
pub fn name_words(name: &str) -> Vec<SmolStr> {
    let mut found = Vec::new();
    for part in name.split(|c: char| !c.is_alphanumeric()).filter(|part| !part.is_empty()) {
        let (mut start, mut previous) = (0, ' ');
        for (at, current) in part.char_indices() {
            if current.is_uppercase() && at > 0 {
                let rest = &part[at + current.len_utf8()..];
                // The s of "IDs" makes a plural, not a word.
                if !previous.is_uppercase() || (rest.starts_with(char::is_lowercase) && rest != "s") {
                    found.push(part[start..at].to_lowercase_smolstr());
                    start = at;
                }
            }
            previous = current;
        }
        found.push(part[start..].to_lowercase_smolstr());
    }
    found
}

/// The runs of letters and digits in prose, in lower case.
pub fn words(text: &str) -> impl Iterator<Item = SmolStr> {
    text.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty()).map(StrExt::to_lowercase_smolstr)
}

/// The runs of ASCII letters, digits and underscores, as written.
pub fn identifiers(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c: char| !c.is_ascii_alphanumeric() && c != '_').filter(|word| !word.is_empty())
}

/// Whether `name` stands in `text` with no letter, digit or underscore against it.
pub fn mentions(text: &str, name: &str) -> bool {
    let joins = |c: char| c.is_ascii_alphanumeric() || c == '_';
    !name.is_empty()
        && text
            .match_indices(name)
            .any(|(at, _)| !text[..at].ends_with(joins) && !text[at + name.len()..].starts_with(joins))
}

pub fn has_any(words: &[SmolStr], wanted: &[&str]) -> bool {
    words.iter().any(|word| wanted.contains(&word.as_str()))
}

/// Whether one of `words` begins with one of `stems`.
pub fn has_stem(words: &[SmolStr], stems: &[&str]) -> bool {
    words.iter().any(|word| stems.iter().any(|stem| word.starts_with(stem)))
}

/// Whether the words of `phrase`, which are in lower case with one space between, follow each other.
pub fn has_phrase(words: &[SmolStr], phrase: &str) -> bool {
    (0..words.len()).any(|at| starts_with_phrase(&words[at..], phrase))
}

pub fn starts_with_phrase(words: &[SmolStr], phrase: &str) -> bool {
    let mut rest = phrase;
    for word in words {
        match rest.strip_prefix(word.as_str()) {
            Some("") => return true,
            Some(after) if after.starts_with(' ') => rest = &after[1..],
            _ => break,
        }
    }
    false
}

/// A rough stem, enough to match the plural, past and continuous forms of one English word.
pub fn stem(word: &str) -> &str {
    let cut = ["ies", "ied", "ing", "es", "ed", "s", "e", "y"].iter().find_map(|ending| word.strip_suffix(ending));
    match cut {
        Some(stem) if stem.len() >= 3 && !word.ends_with("ss") => stem,
        _ => word,
    }
}

/// The sentences and list items of prose, trimmed. A line break alone does not end a sentence.
pub fn sentences(text: &str) -> impl Iterator<Item = &str> {
    let mut rest = text;
    std::iter::from_fn(move || {
        if rest.is_empty() {
            return None;
        }
        let end = rest.char_indices().map(|(at, c)| (at + c.len_utf8(), c)).find(|(after, c)| match c {
            '.' | '!' | '?' => {
                rest[*after..].starts_with(char::is_whitespace)
                    && !["e.g.", "i.e.", "E.g.", " vs."].iter().any(|short| rest[..*after].ends_with(short))
            }
            '。' | '！' | '？' => true,
            '\n' => rest[*after..].trim_start_matches([' ', '\t', '\r']).starts_with(['\n', '-', '*', '•']),
            _ => false,
        });
        let (sentence, tail) = rest.split_at(end.map_or(rest.len(), |(after, _)| after));
        rest = tail;
        Some(sentence.trim())
    })
    .filter(|sentence| !sentence.is_empty())
}
