//! Rules about tool names.

mod duplicate_tool_name;
mod inconsistent_tool_names;
mod invalid_tool_name;
mod tool_name_too_long;
mod vague_tool_name;

use super::Rule;

pub(super) static RULES: &[&Rule] = &[
    &invalid_tool_name::RULE,
    &tool_name_too_long::RULE,
    &duplicate_tool_name::RULE,
    &vague_tool_name::RULE,
    &inconsistent_tool_names::RULE,
];
