//! Reads the text that a value stands for.

use crate::base::Span;
use crate::eval::{CallTerm, Kind, Term, Value};
use crate::syntax::ir::BinaryOp;
use crate::text::{HOLE, Vocabulary};

const MAX_DEPTH: usize = 12;
const MAX_PIECES: usize = 200;

/// Calls that give back the text of their receiver or first argument.
static KEEPS_TEXT: Vocabulary = Vocabulary::new(
    "str String toString to_string strip lstrip rstrip trim trimStart trimEnd trim_start trim_end lower upper casefold
     toLowerCase toUpperCase to_lowercase to_uppercase to_ascii_lowercase to_ascii_uppercase dedent text sql SQL
     anyhow! bail! display to_string_lossy to_str fspath expanduser normalize normpath",
);

/// The value whose text a call gives back, perhaps trimmed or in another case.
pub(super) fn kept_text<'a>(call: &CallTerm<'a>) -> Option<Value<'a>> {
    call.name().filter(|name| KEEPS_TEXT.has(name))?;
    call.method().map(|(receiver, _)| receiver).or(call.args.at(0))
}

/// The constants and unknowns that a text is joined from. Of several possible texts it takes the
/// one with the most pieces.
pub(super) fn pieces(value: Value<'_>) -> Vec<Value<'_>> {
    pieces_at(value, MAX_DEPTH, true, &mut { MAX_PIECES })
}

/// As [`pieces`], with a part that may be one of several texts left as it is.
pub(super) fn sure_pieces(value: Value<'_>) -> Vec<Value<'_>> {
    pieces_at(value, MAX_DEPTH, false, &mut { MAX_PIECES })
}

fn pieces_at<'a>(value: Value<'a>, depth: usize, picks: bool, budget: &mut usize) -> Vec<Value<'a>> {
    if depth == 0 || *budget == 0 {
        return vec![value];
    }
    *budget -= 1;
    let is_composed = |value: &Value<'a>| matches!(value.untyped().term(), Some(Term::Text(_)));
    let mut inner = |value| pieces_at(value, depth - 1, picks, budget);
    match value.untyped().kind {
        Kind::Term(Term::Text(parts)) => parts.iter().flat_map(|part| inner(*part)).collect(),
        Kind::Term(Term::Binary(BinaryOp::Add, left, right)) => [inner(*left), inner(*right)].concat(),
        Kind::Term(Term::Call(call)) => kept_text(call).map_or(vec![value], inner),
        Kind::Either(_)
            if picks
                && value
                    .alternatives()
                    .any(|choice| is_composed(&choice) || choice.as_str().is_some_and(has_words)) =>
        {
            let length = |all: &Vec<Value<'a>>| {
                (all.len(), all.iter().filter_map(|piece| piece.as_str()).map(str::len).sum::<usize>())
            };
            value.alternatives().take(4).map(inner).max_by_key(length).unwrap_or_default()
        }
        _ => vec![value],
    }
}

fn has_words(text: &str) -> bool {
    text.contains(' ')
}

/// The text, with a [`HOLE`] for each unknown.
pub(super) fn outline(value: Value<'_>) -> String {
    joined(pieces(value))
}

/// As [`outline`], with only what is in every possible text.
pub(crate) fn sure_outline(value: Value<'_>) -> String {
    joined(sure_pieces(value))
}

fn joined(pieces: Vec<Value<'_>>) -> String {
    let mut text = String::new();
    for piece in pieces {
        match (piece.as_str(), piece.as_int()) {
            (Some(known), _) => text.push_str(known),
            (_, Some(number)) => text.push_str(&number.to_string()),
            _ if text.ends_with(HOLE) => {}
            _ => text.push(HOLE),
        }
    }
    text
}

/// Where the longest constant part of a text is written.
pub(super) fn main_span(value: Value<'_>) -> Option<Span> {
    sure_pieces(value)
        .into_iter()
        .filter_map(|piece| Some((piece.as_str()?.len(), piece.span)))
        .max_by_key(|(length, _)| *length)
        .map(|(_, span)| span)
}

/// Whether the value is surely text.
pub(super) fn is_text(value: Value<'_>) -> bool {
    value.as_str().is_some() || matches!(value.untyped().term(), Some(Term::Text(_)))
}

/// The words before the colon in each line that has an unknown after it, as in `Session ID: …`.
pub(super) fn labels_in(text: Value<'_>) -> Vec<String> {
    let outline = if is_text(text) { outline(text) } else { String::new() };
    let labelled = outline
        .split(['\n', ','])
        .filter_map(|line| line.split_once([':', '=']))
        .filter(|(_, value)| value.contains(HOLE));
    labelled.map(|(label, _)| label.to_owned()).collect()
}
