//! One file for each SDK or framework: its releases, and what each can do.

pub(crate) mod fastapi;
pub(crate) mod fastapi_mcp;
pub(crate) mod mastra;
pub(crate) mod mcp_attr;
pub(crate) mod mcp_core;
pub(crate) mod mcp_framework;
pub(crate) mod mcp_lite;
pub(crate) mod mcp_nest;
pub(crate) mod python_agent_sdk;
pub(crate) mod python_fastmcp;
pub(crate) mod python_mcp;
pub(crate) mod rmcp;
pub(crate) mod rust_mcp_sdk;
pub(crate) mod tmcp;
pub(crate) mod typescript_agent_sdk;
pub(crate) mod typescript_fastmcp;
pub(crate) mod typescript_sdk;
pub(crate) mod typescript_server;
pub(crate) mod unknown;
pub(crate) mod xmcp;

use super::package::Package;
use super::schema::SchemaEntry;
use super::surface::Surface;
use crate::model::{Capabilities, Convention, ErrorAdvice, LibraryVersion, Move, PlainHandlers, Release};

/// An SDK. Each is a `static`, and equal only to itself.
#[derive(Debug)]
pub(crate) struct SdkEntry {
    /// `None` for code that uses no known SDK.
    pub package: Option<Package>,
    pub capabilities: fn(&LibraryVersion) -> Capabilities,
    pub listing: fn(&LibraryVersion) -> Listing,
}

impl PartialEq for SdkEntry {
    fn eq(&self, other: &Self) -> bool {
        std::ptr::eq(self, other)
    }
}

/// What an SDK does to any tool on its way into `tools/list`.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Listing {
    /// Whether it turns `read_only_hint` into `readOnlyHint`, and drops keys that it does not know.
    pub normalises_annotations: bool,
    /// Whether a tool replaces an earlier one of its name.
    pub keeps_last_duplicate: bool,
    /// Whether a list that the SDK makes is in the order of the names.
    pub sorts_by_name: bool,
    /// Whether it checks arguments against the schemas in a list that the author makes.
    pub(crate) validates_listed_input: bool,
    /// Whether it asks a schema library for JSON Schema 2020-12.
    pub writes_2020_dialect: bool,
    /// What each release lets code import and call.
    pub(crate) surface: Option<&'static Surface>,
    /// The groups of requests that its low-level server takes a handler for only if they are among its capabilities,
    /// each from a release on.
    pub(crate) required_capabilities: &'static [(&'static str, Release)],
    /// What its next major release has renamed.
    pub(crate) renamed: Option<Move>,
    /// Another package that keeps this one's next major release out, when it is older than this.
    pub(crate) held_back_by: Option<(&'static Package, Release)>,
    /// The least release of each library that its next major release needs.
    pub(crate) next_major_needs: &'static [(&'static str, Release)],
    /// The release of a schema library that it brings, when it takes no later line.
    pub brings: Option<(&'static SchemaEntry, Release)>,
}

/// Something that one SDK does from a release on, and that only its own reader asks about.
#[derive(Clone, Copy)]
pub(crate) struct Change {
    pub sdk: &'static SdkEntry,
    pub since: Release,
}

/// What the SDKs of a language have in common.
const PYTHON: Capabilities = Capabilities {
    may_default_to_stdio: true,
    plain_handlers: PlainHandlers::OnLoop,
    sends_results_as_written: false,
    has_protocol_types: true,
    ..unknown::IN_PYTHON
};
const TYPESCRIPT: Capabilities = Capabilities {
    may_default_to_stdio: true,
    plain_handlers: PlainHandlers::LikeAsync,
    has_protocol_types: true,
    ..Capabilities::PLAIN
};
const RUST: Capabilities = Capabilities {
    may_default_to_stdio: true,
    plain_handlers: PlainHandlers::LikeAsync,
    sends_results_as_written: false,
    has_protocol_types: true,
    ..unknown::IN_RUST
};

/// A handler that returns plain data, and throws to fail.
const RETURNS_DATA_OR_THROWS: Convention = Convention {
    error_advice: Some(ErrorAdvice::Raise("Throw an error")),
    takes_objects_as_data: true,
    ..Convention::PLAIN
};
