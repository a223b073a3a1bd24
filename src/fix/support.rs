//! From which version each SDK can take what a fix writes.

use crate::model::{Release, Sdk, SdkKind};

#[derive(Clone, Copy)]
pub enum Feature {
    Annotations,
    /// A title beside the annotations; one inside them came with them.
    Title,
    OutputSchema,
}

/// Whether the project's version of the SDK has `feature`.
pub fn supports(sdk: &Sdk, feature: Feature) -> bool {
    const ALWAYS: Option<Release> = Some((0, 0, 0));
    let [annotations, title, output_schema] = match sdk.kind {
        SdkKind::PythonMcp => [Some((1, 7, 0)), Some((1, 10, 0)), Some((1, 10, 0))],
        SdkKind::PythonFastMcp => [Some((2, 2, 7)), Some((2, 10, 0)), Some((2, 10, 0))],
        SdkKind::FastApiMcp | SdkKind::FastApi => [None, None, None],
        // Before 1.13.2 an output schema turns every error result into a protocol error.
        SdkKind::TypeScriptSdk => [Some((1, 11, 0)), Some((1, 13, 0)), Some((1, 13, 2))],
        SdkKind::TypeScriptFastMcp => [Some((1, 23, 0)), None, Some((4, 20, 0))],
        SdkKind::Rmcp => [Some((0, 2, 0)), Some((0, 7, 0)), Some((0, 7, 0))],
        SdkKind::RustMcpSdk => [Some((0, 3, 0)), Some((0, 5, 0)), None],
        SdkKind::TypeScriptServer | SdkKind::Other => [ALWAYS; 3],
    };
    let first = match feature {
        Feature::Annotations => annotations,
        Feature::Title => title,
        Feature::OutputSchema => output_schema,
    };
    first.is_some_and(|release| sdk.version.since(release))
}

/// Whether the project's zod or schemars is surely this release or later.
pub fn has_schema_library(sdk: &Sdk, release: Release) -> bool {
    sdk.schema_library.as_ref().is_some_and(|library| library.surely_since(release))
}
