//! Parses source text and lowers each language to the shared form in [`ir`].

pub mod docstring;
pub mod ir;

use crate::source::SourceFile;

/// A file with its syntax tree, kept so that the next version can be parsed incrementally.
#[derive(Debug)]
pub struct Parsed {
    pub tree: tree_sitter::Tree,
    pub module: std::sync::Arc<ir::Module>,
}

/// Why a file was given up.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum ParseError {
    #[error("it is not Python, TypeScript, JavaScript or Rust")]
    UnknownLanguage,
}

pub fn parse(_source: &SourceFile) -> Result<Parsed, ParseError> {
    todo!()
}

/// Parses `source`, reusing the work done for an earlier version of the same file.
pub fn reparse(_source: &SourceFile, _old_source: &SourceFile, _old: &Parsed) -> Result<Parsed, ParseError> {
    todo!()
}

/// The syntax tree alone.
pub fn parse_tree(_source: &SourceFile) -> Result<tree_sitter::Tree, ParseError> {
    todo!()
}

/// Lowers a type that was written as a string, such as `"Model | None"`. Every part gets `span`.
pub fn parse_python_type(_text: &str, _span: crate::source::Span) -> Option<ir::Expr> {
    todo!()
}
