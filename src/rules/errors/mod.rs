//! Rules about how a tool fails.

use super::Rule;

pub(super) static RULES: &[&Rule] = &[];
