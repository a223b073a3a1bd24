use std::path::{Path, PathBuf};

use super::{FileId, Span};

/// JavaScript and TSX count as TypeScript: one lowering reads all three.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Language {
    Python,
    TypeScript,
    Rust,
}

impl Language {
    pub fn of(path: &Path) -> Option<Self> {
        match path.extension()?.to_str()? {
            "py" => Some(Self::Python),
            "ts" | "tsx" | "mts" | "cts" | "js" | "jsx" | "mjs" | "cjs" => Some(Self::TypeScript),
            "rs" => Some(Self::Rust),
            _ => None,
        }
    }
}

/// One version of a file, decoded, without its byte order mark and with its line ends as written.
#[derive(Debug)]
pub struct SourceFile {
    pub id: FileId,
    pub path: PathBuf,
    /// `None` for text and data files.
    pub language: Option<Language>,
    pub text: String,
}

impl SourceFile {
    pub fn new(id: FileId, path: PathBuf, text: String) -> Self {
        Self { id, language: Language::of(&path), path, text }
    }

    /// The text under `span`; empty when the span does not fit this version of the file.
    pub fn slice(&self, span: Span) -> &str {
        self.text.get(span.range()).unwrap_or_default()
    }

    /// The line and column of a byte offset, both from 1, the column in characters.
    pub fn line_column(&self, _offset: u32) -> (u32, u32) {
        todo!()
    }
}
