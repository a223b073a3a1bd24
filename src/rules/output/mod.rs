//! Rules about what a tool returns.

mod flattened_output;
pub(super) mod lists;
mod missing_discovery_tool;
mod missing_output_schema;
mod missing_pagination;
mod missing_result_id;
mod missing_structured_content;
pub(super) mod return_type_mismatch;
mod unbounded_result;

use super::Rule;

pub(super) static RULES: &[&Rule] = &[
    &missing_output_schema::RULE,
    &flattened_output::RULE,
    &missing_structured_content::RULE,
    &return_type_mismatch::RULE,
    &unbounded_result::RULE,
    &missing_pagination::RULE,
    &missing_result_id::RULE,
    &missing_discovery_tool::RULE,
];
