//! Reads and edits source text in the style of its author. Nothing here knows about MCP.

mod document;
mod imports;
mod list;
mod node;
mod style;
mod wrap;

pub use document::Document;
pub use list::{Item, List};
pub use node::Node;
pub use style::{is_identifier, number};
