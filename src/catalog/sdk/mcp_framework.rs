//! npm `mcp-framework`.

use super::{Change, Listing, SdkEntry};
use crate::catalog::package::Package;
use crate::model::{Capabilities, Convention};

pub(crate) static SDK: SdkEntry = SdkEntry {
    package: Some(Package { name: "mcp-framework", lines: &[(0, 1, 29), (0, 2, 22)], clues: &[] }),
    capabilities: |_| Capabilities {
        converts_results: true,
        sends_results_as_written: false,
        structures_handler_records: true,
        needs_object_output: true,
        ..super::TYPESCRIPT
    },
    listing: |_| Listing { keeps_last_duplicate: true, ..Listing::default() },
};

/// A described field keeps its type inside `optional` and `default`, and may be required. Before, it was then text.
pub(crate) const WRAPPED_TYPES: Change = Change { sdk: &SDK, since: (0, 2, 12) };

pub(crate) const TOOL: Convention = super::RETURNS_DATA_OR_THROWS;
