//! Plain FastAPI routes, reviewed as the tools that they would become.

use super::{Listing, SdkEntry};
use crate::catalog::package::Package;
use crate::model::{Capabilities, Convention, ErrorAdvice, LibraryVersion};

pub(crate) static SDK: SdkEntry = SdkEntry {
    package: Some(Package { name: "fastapi", lines: &[(0, 168, 4)], clues: &[] }),
    capabilities,
    listing: |_| Listing::default(),
};

/// A route, whichever library makes a tool of it.
pub(crate) const ROUTE: Convention = Convention {
    makes_up_description: true,
    runs_plain_handlers_in_thread: true,
    error_advice: Some(ErrorAdvice::Raise("Raise HTTPException")),
    coerces_results: true,
    ..Convention::PLAIN
};

fn capabilities(_: &LibraryVersion) -> Capabilities {
    Capabilities {
        has_annotations: false,
        has_title: false,
        has_output_schema: false,
        may_default_to_stdio: false,
        ..super::PYTHON
    }
}
