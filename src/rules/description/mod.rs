//! Rules about the text that a model chooses a tool by.

use super::Rule;

pub(super) static RULES: &[&Rule] = &[];
