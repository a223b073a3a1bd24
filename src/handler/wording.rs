//! Tells a failure's message from an answer.

use crate::text::{HOLE, has_any, has_phrase, starts_with_phrase, words};

#[rustfmt::skip]
const OPENINGS: &[&str] = &[
    "failed", "failure", "could not", "couldn t", "cannot", "can t", "unable to", "an error", "an unexpected error",
    "unexpected error", "something went wrong", "permission denied", "access denied", "unauthorized", "unknown tool",
    "error occurred", "error while", "error during", "error in", "error from", "error with", "exception occurred",
];
const REPORT_TITLES: &[&str] =
    &["failure details", "failure summary", "failure report", "failure analysis", "failure rate"];
/// These open a verdict too, in a tool that checks something.
const COMPLAINTS: &[&str] = &["invalid", "unknown", "unsupported", "missing required", "no such", "not found"];
#[rustfmt::skip]
const PHRASES: &[&str] = &[
    "not found", "does not exist", "doesn t exist", "is required", "are required", "must be", "not configured",
    "not allowed", "not supported", "not initialized", "timed out", "failed", "cannot be empty",
];
/// "Error" in several languages. It counts when a colon follows.
#[rustfmt::skip]
const LABELS: &[&str] =
    &["error", "err", "exception", "fatal", "erro", "errore", "erreur", "fehler", "ошибка", "错误", "錯誤", "エラー", "오류"];
/// A longer opening sentence is an answer that happens to use one of the phrases.
const MAX_COMPLAINT_WORDS: usize = 10;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Tone {
    Answer,
    /// Says that something is wrong, which may be the answer.
    Complaint,
    Failure,
}

pub(super) fn tone(text: &str) -> Tone {
    let line = first_line(text);
    let line = line.char_indices().nth(240).map_or(line, |(cut, _)| &line[..cut]);
    let opening: Vec<_> = words(line.split(". ").next().unwrap_or(line)).collect();
    let starts_known = !line.starts_with(HOLE);
    let label: Vec<_> = line.split_once([':', '：']).map(|(label, _)| words(label).collect()).unwrap_or_default();
    let is_labelled = label.len() <= 3 && label.last().is_some_and(|last| LABELS.contains(&last.as_str()));
    let is_doing = matches!(&opening[..], [first, second, ..] if first == "error" && second.ends_with("ing"));
    let opens_with =
        |phrases: &[&str]| starts_known && phrases.iter().any(|phrase| starts_with_phrase(&opening, phrase));
    if opens_with(REPORT_TITLES) {
        Tone::Answer
    } else if is_labelled || is_doing || opens_with(OPENINGS) {
        Tone::Failure
    } else if opens_with(COMPLAINTS)
        || (line.starts_with('❌') && !(is_empty_answer(line) && has_any(&opening, &["found", "available"])))
        || line.starts_with(&format!("HTTP {HOLE}:"))
        || (opening.len() <= MAX_COMPLAINT_WORDS
            && is_one_line(text)
            && PHRASES.iter().any(|phrase| has_phrase(&opening[..statement_length(line).min(opening.len())], phrase))
            && !is_excused(&opening)
            && !tells_of_a_remedy(line))
    {
        Tone::Complaint
    } else {
        Tone::Answer
    }
}

/// How many words count. After a whole statement, "(the first attempt failed)" is only an aside.
fn statement_length(line: &str) -> usize {
    let before_aside = line.split_once(" (").map(|(statement, _)| words(statement).count());
    before_aside.filter(|count| *count >= 3 && line.contains(" failed)")).unwrap_or(usize::MAX)
}

fn is_one_line(text: &str) -> bool {
    // After an unknown beginning, a line end shows that this is one line of a report.
    !(if text.starts_with(HOLE) { text } else { text.trim() }).contains('\n')
}

/// "No failed jobs" and "3 passed, 1 failed" report on something else, and "is empty or does not
/// exist" is an answer from a store that cannot tell the two apart.
fn is_excused(opening: &[smol_str::SmolStr]) -> bool {
    opening.first().is_some_and(|first| first == "no")
        || ["is empty or", "or failed", "or operation failed"].iter().any(|phrase| has_phrase(opening, phrase))
        || opening.iter().any(|word| matches!(word.as_str(), "passed" | "succeeded" | "successfully" | "skipped"))
}

/// "No baseline was found. Created one.": the work was done another way.
fn tells_of_a_remedy(line: &str) -> bool {
    let next = line.split_once(". ").and_then(|(_, rest)| words(rest).next());
    next.is_some_and(|verb| matches!(verb.as_str(), "created" | "used" | "using" | "falling"))
}

/// "You have no notes yet" and "Using the defaults" are answers, whatever error led to them.
pub(super) fn is_calm(text: &str) -> bool {
    let all: Vec<_> = words(first_line(text).split(". ").next().unwrap_or_default()).collect();
    (has_any(&all, &["no", "nothing"]) && all.last().is_some_and(|last| last == "yet"))
        || starts_with_phrase(&all, "using")
}

/// "Build started", from a catch: only a later step went wrong.
pub(super) fn tells_of_success(text: &str) -> bool {
    let opening: Vec<_> = words(first_line(text)).take(6).collect();
    has_any(&opening, &["successfully", "initiated", "started", "created", "saved", "completed"])
        && !has_any(&opening, &["not", "no", "never", "t", "be", "error", "failed", "cannot", "already"])
}

/// "Already registered": what was asked for holds.
pub(super) fn is_done_already(text: &str) -> bool {
    let opening: Vec<_> = words(first_line(text)).take(5).collect();
    opening
        .windows(2)
        .any(|pair| pair[0] == "already" && (pair[1].ends_with("ed") || matches!(&*pair[1], "there" | "empty")))
}

fn first_line(text: &str) -> &str {
    text.trim_start().lines().next().unwrap_or("")
}

/// Whether text is a sentence for a reader, in any language, and not a value.
pub(super) fn is_message(text: &str) -> bool {
    let is_unspaced = |c: &char| ('\u{2E80}'..'\u{D7B0}').contains(c);
    words(text).count() >= 3 || text.chars().filter(is_unspaced).count() >= 4
}

/// "Deletion cancelled.", but not "The order is already cancelled".
pub(super) fn tells_of_cancelling(text: &str) -> bool {
    let all: Vec<_> = words(text).collect();
    has_any(&all, &["cancelled", "canceled"]) && !has_any(&all, &["already", "not", "cannot", "failed"])
}

/// "No notes yet": an empty answer.
pub(super) fn is_empty_answer(text: &str) -> bool {
    let opening: Vec<_> = words(text).take(8).collect();
    (starts_with_phrase(&opening, "no") && !starts_with_phrase(&opening, "no such")) || has_phrase(&opening, "is empty")
}
