//! One file for each thing that an editor can ask about a view.

pub mod actions;
pub mod batch;
pub mod completion;
pub mod diagnostics;
mod edits;
pub mod hints;
pub mod hover;
pub mod lens;
mod markdown;
pub mod overview;
