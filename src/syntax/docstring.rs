//! Splits documentation text into prose and sections.

/// Documentation in the Google, NumPy, Sphinx or JSDoc style.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Docstring {
    /// The dedented text before the first section.
    pub summary: String,
    /// Each documented parameter, with its text.
    pub parameters: Vec<(String, String)>,
    pub returns: Option<String>,
}

impl Docstring {
    /// Reads the text as a person would, forgiving loose layout.
    pub fn parse(_text: &str) -> Self {
        todo!()
    }

    /// Reads a raw `__doc__` exactly as `griffe` does for fastmcp 3.2.4 and later.
    pub fn parse_strictly(_text: &str) -> Self {
        todo!()
    }
}

/// Python's `inspect.cleandoc`.
pub fn clean(_text: &str) -> String {
    todo!()
}

/// Python's `textwrap.dedent`.
pub fn dedent(_text: &str) -> String {
    todo!()
}
