//! Rules about schemas that clients refuse.

use super::Rule;

pub(super) static RULES: &[&Rule] = &[];
