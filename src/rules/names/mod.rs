//! Rules about tool names.

use super::Rule;

pub(super) static RULES: &[&Rule] = &[];
