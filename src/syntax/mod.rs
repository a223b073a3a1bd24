//! Parses source text and lowers each language to the shared form in [`ir`].

pub mod docstring;
mod edit;
mod flat;
mod grammar;
pub mod ir;
mod lower;
mod sites;

use std::borrow::Cow;
use std::sync::Arc;

use tree_sitter::Tree;

use crate::source::{SourceFile, Span};
use edit::Edit;
use flat::FlatTree;
use grammar::Grammar;

/// How deeply a file's syntax may nest. Each term of `a + b + c` and each `elif` is a level.
pub const MAX_DEPTH: usize = 2_000;

/// A file with its syntax tree, kept so that the next version can be parsed incrementally.
#[derive(Debug)]
pub struct Parsed {
    pub tree: Tree,
    pub module: Arc<ir::Module>,
}

/// Why a file was given up.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum ParseError {
    #[error("it is not Python, TypeScript, JavaScript or Rust")]
    UnknownLanguage,
    #[error("its code nests more than {MAX_DEPTH} levels deep")]
    TooDeep,
    #[error("parsing it takes far more steps than source code of its size needs")]
    TooComplex,
}

pub fn parse(source: &SourceFile) -> Result<Parsed, ParseError> {
    let text = parser_text(source);
    let grammar = Grammar::of(source)?;
    finish(source, &text, grammar, grammar.parse(&text, None)?, None)
}

/// Parses `source`, reusing the work done for an earlier version of the same file.
pub fn reparse(source: &SourceFile, old_source: &SourceFile, old: &Parsed) -> Result<Parsed, ParseError> {
    let grammar = Grammar::of(source)?;
    if grammar != Grammar::of(old_source)? {
        return parse(source);
    }
    let (text, old_text) = (parser_text(source), parser_text(old_source));
    let edit = Edit::between(&old_text, &text);
    let tree = grammar.parse(&text, Some(&edit.apply(&old.tree, &old_text, &text)))?;
    if tree.root_node().has_error() {
        return parse(source);
    }
    finish(source, &text, grammar, tree, Some((old, edit)))
}

fn finish(
    source: &SourceFile,
    text: &str,
    grammar: Grammar,
    tree: Tree,
    _old: Option<(&Parsed, Edit)>,
) -> Result<Parsed, ParseError> {
    let flat = FlatTree::new(grammar, &tree, None)?;
    let (body, _) = lower::file(&flat, text, source.id, None);
    let sites = sites::find(grammar, &tree, text, source.id);
    let errors = flat.errors().into_iter().map(|range| Span::new(source.id, range)).collect();
    let module = ir::Module { file: source.id, language: grammar.language(), body, sites, errors };
    Ok(Parsed { tree, module: Arc::new(module) })
}

/// The syntax tree alone.
pub fn parse_tree(source: &SourceFile) -> Result<Tree, ParseError> {
    Grammar::of(source)?.parse(&parser_text(source), None)
}

/// Lowers a type that was written as a string, such as `"Model | None"`. Every part gets `span`.
pub fn parse_python_type(text: &str, span: Span) -> Option<ir::Expr> {
    let text = format!("({text}\n)");
    let tree = Grammar::Python.parse(&text, None).ok().filter(|tree| !tree.root_node().has_error())?;
    lower::python_expression(&FlatTree::new(Grammar::Python, &tree, None).ok()?, &text, span)
}

/// tree-sitter does not end a line at a lone CR, so it reads a copy with LF in its place.
fn parser_text(source: &SourceFile) -> Cow<'_, str> {
    let mut text = Cow::Borrowed(source.text.as_str());
    let bytes = source.text.as_bytes();
    for at in memchr::memchr_iter(b'\r', bytes).filter(|at| bytes.get(at + 1) != Some(&b'\n')) {
        text.to_mut().replace_range(at..=at, "\n");
    }
    text
}
