//! Rules about dangerous code that an argument reaches.

use super::Rule;

pub(super) static RULES: &[&Rule] = &[];
