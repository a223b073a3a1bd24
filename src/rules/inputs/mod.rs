//! Rules about parameters.

use super::Rule;

pub(super) static RULES: &[&Rule] = &[];
