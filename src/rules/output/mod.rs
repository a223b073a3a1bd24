//! Rules about what a tool returns.

use super::Rule;

pub(super) static RULES: &[&Rule] = &[];
