//! Hand-written JSON-RPC, a library with no file here, or a saved reply.

use super::{Listing, SdkEntry};
use crate::model::{BareResults, Capabilities, Convention, ErrorAdvice};

pub(crate) static PYTHON: SdkEntry =
    SdkEntry { package: None, capabilities: |_| IN_PYTHON, listing: |_| Listing::default() };
pub(crate) static TYPESCRIPT: SdkEntry =
    SdkEntry { package: None, capabilities: |_| Capabilities::PLAIN, listing: |_| Listing::default() };
pub(crate) static RUST: SdkEntry =
    SdkEntry { package: None, capabilities: |_| IN_RUST, listing: |_| Listing::default() };

pub(super) const IN_PYTHON: Capabilities = Capabilities {
    error_advice: ErrorAdvice::Return("Return a CallToolResult with isError set"),
    ..Capabilities::PLAIN
};
pub(super) const IN_RUST: Capabilities =
    Capabilities { error_advice: ErrorAdvice::Return("Return CallToolResult::error or Err"), ..Capabilities::PLAIN };

/// An entry of a saved reply.
pub(crate) const SAVED: Convention = Convention { is_listed_by_hand: true, ..Convention::PLAIN };

/// An entry of a list that is sent as written, with or without an SDK.
pub(crate) const LISTED: Convention = Convention {
    is_listed_by_hand: true,
    is_dispatched_by_name: true,
    leaves_blocks_unstructured: true,
    checks_structured_content: true,
    ..Convention::PLAIN
};
/// A Python dispatcher may return the structured content alone.
pub(crate) const LISTED_IN_PYTHON: Convention = Convention { checked_bare_results: BareResults::Records, ..LISTED };
