use std::ops::Range;
use std::path::PathBuf;
use std::sync::{Arc, OnceLock};

use rustc_hash::FxHashSet;

use super::{Encoding, FileId, Habits, Language, LineIndex, Span};

/// Searching a shorter text again and again is quicker than indexing it.
const INDEXED_BYTES: usize = 100_000;
/// A saved reply may be one line of megabytes, so a column is counted from the nearest of these steps.
const COLUMN_STRIDE: usize = 256;

/// One version of a file, decoded, without its byte order mark and with its line ends as written.
#[derive(Debug)]
pub(crate) struct SourceFile {
    pub id: FileId,
    pub path: PathBuf,
    /// `None` for text and data files.
    pub language: Option<Language>,
    pub text: String,
    /// How the text is stored on disk.
    pub encoding: Encoding,
    lines: OnceLock<LineIndex>,
    /// How many characters come before each multiple of [`COLUMN_STRIDE`] bytes.
    characters: OnceLock<Vec<u32>>,
    habits: OnceLock<Box<Habits>>,
    words: OnceLock<FxHashSet<Box<str>>>,
}

impl SourceFile {
    pub(crate) fn new(id: FileId, path: PathBuf, text: String) -> Self {
        Self {
            id,
            language: Language::of(&path),
            path,
            text,
            encoding: Encoding::Utf8,
            lines: OnceLock::new(),
            characters: OnceLock::new(),
            habits: OnceLock::new(),
            words: OnceLock::new(),
        }
    }

    /// The text under `span`; empty when the span does not fit this version of the file.
    pub(crate) fn slice(&self, span: Span) -> &str {
        self.text.get(span.range()).unwrap_or_default()
    }

    /// The line and column of a byte offset, both from 1, the column in characters.
    pub(crate) fn line_column(&self, offset: u32) -> (u32, u32) {
        let start = self.line_range(offset).start;
        let end = self.text.floor_char_boundary(offset as usize).max(start);
        let column = match end - start {
            ..COLUMN_STRIDE => count_characters(&self.text.as_bytes()[start..end]),
            _ => self.characters_before(end) - self.characters_before(start),
        };
        (self.lines().line_of(offset) as u32 + 1, column + 1)
    }

    fn characters_before(&self, offset: usize) -> u32 {
        let bytes = self.text.as_bytes();
        let totals = self.characters.get_or_init(|| {
            let sums = bytes.chunks(COLUMN_STRIDE).scan(0, |total, chunk| {
                *total += count_characters(chunk);
                Some(*total)
            });
            [0].into_iter().chain(sums).collect()
        });
        totals[offset / COLUMN_STRIDE] + count_characters(&bytes[offset - offset % COLUMN_STRIDE..offset])
    }

    /// The bytes of the line that holds `offset`, without its line end.
    pub(crate) fn line_range(&self, offset: u32) -> Range<usize> {
        self.lines().range(self.lines().line_of(offset), &self.text)
    }

    pub(crate) fn lines(&self) -> &LineIndex {
        self.lines.get_or_init(|| LineIndex::new(&self.text))
    }

    pub(crate) fn habits(&self) -> &Habits {
        self.habits.get_or_init(|| Box::new(Habits::of(self)))
    }

    /// False only when this identifier stands nowhere in the text.
    pub(crate) fn may_have_word(&self, word: &str) -> bool {
        let words = || {
            let all = self.text.split(|c: char| !c.is_alphanumeric() && c != '_').filter(|word| !word.is_empty());
            FxHashSet::from_iter(all).into_iter().map(Box::from).collect()
        };
        self.text.len() < INDEXED_BYTES || self.words.get_or_init(words).contains(word)
    }

    /// What ends the first line, and so should end new ones.
    pub(crate) fn line_end(&self) -> &'static str {
        match memchr::memchr2(b'\n', b'\r', self.text.as_bytes()).map(|at| &self.text[at..]) {
            Some(rest) if rest.starts_with("\r\n") => "\r\n",
            Some(rest) if rest.starts_with('\r') => "\r",
            _ => "\n",
        }
    }
}

/// Gives the current text of a file that was read before.
pub(crate) trait Sources: Sync {
    fn source(&self, file: FileId) -> Option<Arc<SourceFile>>;

    /// Whether `text` stands in a file, outside its comments and docstrings.
    fn has_in_code(&self, file: FileId, text: &str) -> bool;
}

/// Counts the bytes of UTF-8 that start a character.
fn count_characters(bytes: &[u8]) -> u32 {
    bytes.iter().filter(|byte| **byte & 0xC0 != 0x80).count() as u32
}
