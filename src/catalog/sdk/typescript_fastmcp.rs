//! npm `fastmcp`.

use super::{Listing, SdkEntry};
use crate::catalog::package::Package;
use crate::model::{BareResults, Capabilities, Convention, ErrorAdvice, Export, LibraryVersion};

pub(crate) static SDK: SdkEntry = SdkEntry {
    package: Some(Package { name: "fastmcp", lines: &[(1, 27, 7), (2, 2, 4), (3, 35, 0), (4, 20, 16)], clues: &[] }),
    capabilities,
    listing,
};

/// `addTool({..})`.
pub(crate) const ADD_TOOL: Convention = Convention {
    error_advice: Some(ErrorAdvice::Raise("Throw UserError")),
    leaves_text_unstructured: true,
    checked_bare_results: BareResults::Records,
    takes_objects_as_data: true,
    ..Convention::PLAIN
};

fn capabilities(version: &LibraryVersion) -> Capabilities {
    Capabilities {
        has_annotations: version.since((1, 23, 0)),
        annotations_come_with: version.short_of((1, 23, 0)),
        output_schemas_come_with: version.short_of((4, 20, 0)),
        has_title: false,
        has_output_schema: version.since((4, 20, 0)),
        needs_object_output: true,
        tool_error: Some(Export { module: "fastmcp", name: "UserError" }),
        structures_handler_records: true,
        sends_lists_as_written: true,
        converts_results: true,
        ..super::TYPESCRIPT
    }
}

fn listing(_: &LibraryVersion) -> Listing {
    Listing { keeps_last_duplicate: true, ..Listing::default() }
}
