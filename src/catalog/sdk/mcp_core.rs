//! The crate `mcp-core`, with `mcp-core-macros`.

use super::{Change, Listing, SdkEntry};
use crate::catalog::package::Package;
use crate::model::{Capabilities, ErrorAdvice};

pub(crate) static SDK: SdkEntry = SdkEntry {
    package: Some(Package { name: "mcp-core", lines: &[(0, 1, 50)], clues: &[] }),
    capabilities: |_| Capabilities {
        has_title: false,
        has_output_schema: false,
        error_advice: ErrorAdvice::Return("Return Err"),
        ..super::RUST
    },
    listing: |_| Listing::default(),
};

/// The release of the macros from which each tool has annotations, at their defaults unless the author sets them.
pub(crate) const ANNOTATIONS: Change = Change { sdk: &SDK, since: (0, 1, 50) };
