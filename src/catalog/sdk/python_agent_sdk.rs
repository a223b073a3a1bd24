//! PyPI `claude-agent-sdk`.

use super::{Listing, SdkEntry};
use crate::catalog::package::Package;
use crate::model::{Capabilities, ErrorAdvice, FieldSpelling};

pub(crate) static SDK: SdkEntry = SdkEntry {
    package: Some(Package { name: "claude-agent-sdk", lines: &[(0, 2, 205)], clues: &[] }),
    capabilities: |_| Capabilities {
        has_title: false,
        has_output_schema: false,
        may_default_to_stdio: false,
        sends_results_as_written: true,
        error_advice: ErrorAdvice::Return("Add \"is_error\": True"),
        field_spelling: FieldSpelling::SnakeCaseToo,
        types_module: Some("mcp.types"),
        ..super::PYTHON
    },
    listing: |_| Listing::default(),
};
