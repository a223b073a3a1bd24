//! Rules about the text that a model chooses a tool by.

mod coercive_description;
mod hidden_instructions;
mod long_description;
mod missing_description;
mod missing_usage_guidance;
mod siblings;
mod similar_descriptions;
mod stale_description;
mod thin_description;
mod undisclosed_side_effect;

use super::Rule;

pub(super) static RULES: &[&Rule] = &[
    &missing_description::RULE,
    &thin_description::RULE,
    &long_description::RULE,
    &similar_descriptions::RULE,
    &missing_usage_guidance::RULE,
    &undisclosed_side_effect::RULE,
    &stale_description::RULE,
    &coercive_description::RULE,
    &hidden_instructions::RULE,
];
