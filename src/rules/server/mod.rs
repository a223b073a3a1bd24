//! Rules about the server around the tools.

use super::Rule;

pub(super) static RULES: &[&Rule] = &[];
