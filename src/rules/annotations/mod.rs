//! Rules about the hints that tell clients what a tool does.

mod required;

pub use required::missing_for_profile;

use super::Rule;

pub(super) static RULES: &[&Rule] = &[];
