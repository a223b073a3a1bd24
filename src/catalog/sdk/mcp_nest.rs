//! npm `@rekog/mcp-nest`.

use super::{Listing, SdkEntry};
use crate::catalog::package::Package;
use crate::model::{Capabilities, Convention};

pub(crate) static SDK: SdkEntry = SdkEntry {
    package: Some(Package { name: "@rekog/mcp-nest", lines: &[(1, 9, 0), (2, 0, 9)], clues: &[] }),
    capabilities: |_| Capabilities {
        has_title: false,
        may_default_to_stdio: false,
        converts_results: true,
        structures_handler_records: true,
        needs_object_output: true,
        ..super::TYPESCRIPT
    },
    listing: |_| Listing::default(),
};

pub(crate) const TOOL: Convention = super::RETURNS_DATA_OR_THROWS;
