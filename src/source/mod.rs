//! Decoded source text, and places in it.

mod encoding;
mod file;
mod habits;
mod lines;
mod span;

pub use encoding::{DecodeError, EncodeError, Encoding, decode};
pub use file::{Language, SourceFile};
pub use habits::Habits;
pub use lines::LineIndex;
pub use span::{FileId, Span};
