//! The crate `mcp-attr`.

use super::{Listing, SdkEntry};
use crate::catalog::package::Package;
use crate::model::{Capabilities, ErrorAdvice};

pub(crate) static SDK: SdkEntry = SdkEntry {
    package: Some(Package { name: "mcp-attr", lines: &[(0, 0, 7)], clues: &[] }),
    capabilities: |_| Capabilities {
        publishes_inputs_only: true,
        has_annotations: false,
        has_title: false,
        has_output_schema: false,
        error_advice: ErrorAdvice::Return("Return Err"),
        ..super::RUST
    },
    listing: |_| Listing::default(),
};
