//! Splits names and prose into words and sentences.

use smol_str::{SmolStr, StrExt};
use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::is_combining_mark;

/// The words of an identifier in any case style, in lower case: `getHTTPStatus` is get, http, status.
pub(crate) fn name_words(name: &str) -> Vec<SmolStr> {
    split_words(name).collect()
}

/// Like [`words`], with the identifiers in the text split too.
pub(crate) fn split_words(text: &str) -> impl Iterator<Item = SmolStr> {
    let humps = runs(text).flat_map(|mut rest| {
        std::iter::from_fn(move || {
            let (word, tail) = rest.split_at(first_hump(rest));
            rest = tail;
            Some(word).filter(|word| !word.is_empty())
        })
    });
    humps.map(lower)
}

fn first_hump(run: &str) -> usize {
    let starts_word = |((at, current), previous): &((usize, char), char)| {
        let rest = &run[at + current.len_utf8()..];
        // The s of "IDs" makes a plural, not a word.
        current.is_uppercase() && (!previous.is_uppercase() || (rest.starts_with(char::is_lowercase) && rest != "s"))
    };
    if run.bytes().skip(1).all(|byte| byte.is_ascii_lowercase()) {
        return run.len();
    }
    run.char_indices().skip(1).zip(run.chars()).find(starts_word).map_or(run.len(), |((at, _), _)| at)
}

/// The runs of letters and digits in prose, in lower case.
pub(crate) fn words(text: &str) -> impl Iterator<Item = SmolStr> {
    runs(text).map(lower)
}

fn runs(mut text: &str) -> impl Iterator<Item = &str> {
    std::iter::from_fn(move || {
        let from_word = &text[run_length(text, false)..];
        let (run, rest) = from_word.split_at(run_length(from_word, true));
        text = rest;
        Some(run).filter(|run| !run.is_empty())
    })
}

/// The bytes of the letters and digits, or of the other characters, that `text` starts with.
fn run_length(text: &str, is_word: bool) -> usize {
    let ascii = text.bytes().take_while(|byte| byte.is_ascii() && byte.is_ascii_alphanumeric() == is_word).count();
    match text.as_bytes().get(ascii) {
        Some(0x80..) => text[ascii..]
            .find(|c: char| (c.is_alphanumeric() || is_combining_mark(c)) != is_word)
            .map_or(text.len(), |at| ascii + at),
        _ => ascii,
    }
}

fn lower(word: &str) -> SmolStr {
    if word.is_ascii() { word.to_ascii_lowercase_smolstr() } else { word.to_lowercase().nfc().collect() }
}

/// Whether `name` stands in `text` with no letter, digit or underscore against it.
pub(crate) fn mentions(text: &str, name: &str) -> bool {
    word_places(text, name).next().is_some()
}

/// Where `name` starts in `text`, as a whole word.
pub(crate) fn word_places(text: &str, name: &str) -> impl Iterator<Item = usize> {
    let joins = |c: char| c.is_ascii_alphanumeric() || c == '_';
    let starts = memchr::memmem::find_iter(text.as_bytes(), name).take_while(|_| !name.is_empty());
    starts.filter(move |&at| !text[..at].ends_with(joins) && !text[at + name.len()..].starts_with(joins))
}

/// Whether `name` is `tail` behind a prefix, as `shop_list_orders` is `list_orders`.
pub(crate) fn ends_in_words(name: &str, tail: &str) -> bool {
    !tail.is_empty() && name.strip_suffix(tail).is_some_and(|prefix| prefix.ends_with(['_', '-', '.', '/', ':']))
}

pub(crate) fn has_any(words: &[SmolStr], wanted: &[&str]) -> bool {
    words.iter().any(|word| wanted.contains(&word.as_str()))
}

/// Whether one of `words` begins with one of `stems`.
pub(crate) fn has_stem(words: &[SmolStr], stems: &[&str]) -> bool {
    words.iter().any(|word| stems.iter().any(|stem| word.starts_with(stem)))
}

/// Whether the words of `phrase`, which are in lower case with one space between, follow each other.
pub(crate) fn has_phrase(words: &[SmolStr], phrase: &str) -> bool {
    let initial = phrase.bytes().next();
    (0..words.len()).any(|at| words[at].bytes().next() == initial && starts_with_phrase(&words[at..], phrase))
}

pub(crate) fn starts_with_phrase(words: &[SmolStr], phrase: &str) -> bool {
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
pub(crate) fn stem(word: &str) -> &str {
    let ending = match word.as_bytes() {
        [.., b's', b's'] => 0,
        [.., b'i', b'e', b's' | b'd'] | [.., b'i', b'n', b'g'] => 3,
        [.., b'e', b's' | b'd'] => 2,
        [.., b's' | b'e' | b'y'] => 1,
        _ => 0,
    };
    if word.len() - ending >= 3 { &word[..word.len() - ending] } else { word }
}

/// The sentences and list items of prose, trimmed. A line break alone does not end a sentence.
pub(crate) fn sentences(text: &str) -> impl Iterator<Item = &str> {
    let mut rest = text;
    std::iter::from_fn(move || {
        if rest.is_empty() {
            return None;
        }
        let (sentence, tail) = rest.split_at(sentence_end(rest));
        rest = tail;
        Some(sentence.trim())
    })
    .filter(|sentence| !sentence.is_empty())
}

fn sentence_end(text: &str) -> usize {
    let ends_here = |at: usize| match text.as_bytes()[at] {
        b'.' | b'!' | b'?' => {
            let is_abbreviation = ["e.g.", "i.e.", "E.g.", " vs."].iter().any(|short| text[..=at].ends_with(short));
            (text[at + 1..].starts_with(char::is_whitespace) && !is_abbreviation).then_some(at + 1)
        }
        b'\n' => {
            text[at + 1..].trim_start_matches([' ', '\t', '\r']).starts_with(['\n', '-', '*', '•']).then_some(at + 1)
        }
        // The first byte of a full-width stop.
        0xE3 | 0xEF => text[at..].starts_with(['。', '！', '？']).then_some(at + '。'.len_utf8()),
        _ => None,
    };
    (0..text.len()).find_map(ends_here).unwrap_or(text.len())
}
