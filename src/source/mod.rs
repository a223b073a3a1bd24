//! Decoded source text, and places in it.

mod encoding;
mod file;
mod lines;
mod span;

pub use encoding::{DecodeError, EncodeError, Encoding, decode};
pub use file::{Language, SourceFile};
pub use lines::LineIndex;
pub use span::{FileId, Span};
