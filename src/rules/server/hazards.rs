//! What the rules about the stdio transport share.

use crate::model::{Hazard, Sdk, SdkKind, Server, Transport};
use crate::rules::ToolView;

pub fn hazards<'a>(tool: &ToolView<'a>) -> &'a [Hazard] {
    tool.tool.behaviour.as_ref().map_or(&[], |behaviour| &behaviour.hazards)
}

/// Whether the server can serve on stdio; `None` when no transport was seen.
pub fn serves_stdio(server: &Server) -> Option<bool> {
    let transports = &server.runtime.transports;
    match server.sdk.kind {
        SdkKind::FastApi | SdkKind::FastApiMcp | SdkKind::Other if transports.is_empty() => Some(false),
        _ => (!transports.is_empty()).then(|| transports.iter().any(|(transport, _)| *transport == Transport::Stdio)),
    }
}

/// Whether the SDK takes stdin and stdout away from handlers while it serves.
pub fn shields_stdio(sdk: &Sdk) -> bool {
    sdk.is(SdkKind::PythonMcp, (2, 0, 0)) || sdk.is(SdkKind::PythonFastMcp, (4, 0, 0))
}
