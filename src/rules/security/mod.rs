//! Rules about code that a tool's argument reaches.

mod command_injection;
mod exposure;
mod path_traversal;
mod sql_injection;
mod unrestricted_url;

use super::Rule;

pub(super) static RULES: &[&Rule] =
    &[&command_injection::RULE, &sql_injection::RULE, &path_traversal::RULE, &unrestricted_url::RULE];
