//! npm `xmcp`.

use super::{Listing, SdkEntry};
use crate::catalog::package::Package;
use crate::model::{Capabilities, Convention};

pub(crate) static SDK: SdkEntry = SdkEntry {
    package: Some(Package { name: "xmcp", lines: &[(0, 6, 0), (1, 1, 3)], clues: &[] }),
    capabilities: |_| Capabilities {
        has_title: false,
        makes_up_titles: true,
        converts_results: true,
        needs_object_output: true,
        ..super::TYPESCRIPT
    },
    listing: |_| Listing::default(),
};

pub(crate) const TOOL: Convention = super::RETURNS_DATA_OR_THROWS;
