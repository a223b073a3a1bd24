//! Rules about how a tool fails.

pub(super) mod error_as_success;
mod hidden_error_message;
mod swallowed_exception;
mod unhelpful_error;

use super::Rule;

pub(super) static RULES: &[&Rule] =
    &[&error_as_success::RULE, &swallowed_exception::RULE, &unhelpful_error::RULE, &hidden_error_message::RULE];
