//! npm `@mastra/mcp`.

use super::{Change, Listing, SdkEntry};
use crate::catalog::package::Package;
use crate::model::{Capabilities, Convention};

pub(crate) static SDK: SdkEntry = SdkEntry {
    package: Some(Package { name: "@mastra/mcp", lines: &[(0, 14, 5), (1, 0, 0), (2, 11, 0)], clues: &[] }),
    capabilities: |_| Capabilities {
        has_title: false,
        converts_results: true,
        sends_results_as_written: false,
        structures_handler_records: true,
        needs_object_output: true,
        ..super::TYPESCRIPT
    },
    listing: |_| Listing::default(),
};

pub(crate) const TOOL: Convention = super::RETURNS_DATA_OR_THROWS;

/// From here a handler is given its arguments, and not a record that holds them.
pub(crate) const PLAIN_ARGUMENTS: Change = Change { sdk: &SDK, since: (1, 0, 0) };
