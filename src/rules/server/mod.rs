//! Rules about the server as a whole.

mod blocking_call;
mod deprecated_feature;
mod hazards;
mod sdk_misuse;
mod stdout_pollution;
mod subprocess_inherits_stdin;
mod too_many_tools;
mod undispatched_tool;
mod unregistered_tool;

use super::Rule;

pub(super) static RULES: &[&Rule] = &[
    &stdout_pollution::RULE,
    &sdk_misuse::RULE,
    &unregistered_tool::RULE,
    &undispatched_tool::RULE,
    &deprecated_feature::RULE,
    &blocking_call::RULE,
    &subprocess_inherits_stdin::RULE,
    &too_many_tools::RULE,
];
