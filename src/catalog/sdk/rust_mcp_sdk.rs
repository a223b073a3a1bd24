//! The crate `rust-mcp-sdk`.

use super::{Listing, SdkEntry};
use crate::catalog::package::Package;
use crate::model::{Capabilities, Construction, Convention, ErrorAdvice, Export, LibraryVersion};

pub(crate) static SDK: SdkEntry = SdkEntry {
    package: Some(Package { name: "rust-mcp-sdk", lines: &[(1, 0, 1), (2, 0, 0)], clues: &[] }),
    capabilities,
    listing: |_| Listing::default(),
};

/// A struct with `#[mcp_tool]`.
pub(crate) const TOOL_STRUCT: Convention = Convention {
    is_dispatched_by_name: true,
    error_advice: Some(ErrorAdvice::Return("Return it as Err")),
    ..Convention::PLAIN
};

fn capabilities(version: &LibraryVersion) -> Capabilities {
    Capabilities {
        has_annotations: version.since((0, 3, 0)),
        has_title: version.since((0, 5, 0)),
        has_output_schema: false,
        types_module: Some("rust_mcp_sdk::schema"),
        construction: Construction::Structs,
        tool_error: Some(Export { module: "rust_mcp_sdk::schema", name: "CallToolError" }),
        ..super::RUST
    }
}
