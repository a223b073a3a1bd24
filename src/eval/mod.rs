//! One bounded partial evaluator for all languages.

/// The stack that a thread needs to parse and evaluate at the depth limits.
pub const STACK_SIZE: usize = 256 << 20;
