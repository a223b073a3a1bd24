//! Decoded source text, and places in it.

mod file;
mod span;

pub use file::{Language, SourceFile};
pub use span::{FileId, Span};
