//! Reading names and prose, and wording messages.

mod language;
mod wording;
mod words;

pub use language::is_english;
pub use wording::*;
pub use words::*;
