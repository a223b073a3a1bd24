//! Which version of a library a project uses.

use std::path::Path;

use semver::Version;

use super::candidates::Candidates;
use crate::model::{LibraryVersion, Release, SdkKind};
use crate::workspace::Workspace;

/// The newest release known of each line of a library, oldest line first.
fn lines(package: &str, kind: SdkKind) -> &'static [Release] {
    match (package, kind) {
        ("zod", _) => &[(3, 25, 76), (4, 6, 7)],
        ("schemars", _) => &[(0, 8, 22), (0, 9, 0), (1, 2, 3)],
        (_, SdkKind::PythonMcp) => &[(1, 30, 0), (2, 4, 1)],
        (_, SdkKind::PythonFastMcp) => &[(2, 14, 7), (3, 4, 16), (4, 2, 10)],
        (_, SdkKind::FastApiMcp) => &[(0, 4, 0)],
        (_, SdkKind::FastApi) => &[(0, 168, 4)],
        (_, SdkKind::TypeScriptSdk) => &[(0, 7, 0), (1, 32, 3)],
        (_, SdkKind::TypeScriptServer) => &[(2, 6, 0)],
        (_, SdkKind::TypeScriptFastMcp) => &[(1, 27, 7), (2, 2, 4), (3, 35, 0), (4, 20, 16)],
        (_, SdkKind::Rmcp) => &[(0, 1, 5), (0, 8, 5), (0, 17, 0), (1, 8, 0), (2, 0, 0), (3, 16, 0)],
        (_, SdkKind::RustMcpSdk) => &[(1, 0, 1), (2, 0, 0)],
        (_, SdkKind::Other) => &[(0, 0, 0)],
    }
}

/// Text in the code that only some versions accept: from the first release, and before the second.
fn evidence(kind: SdkKind) -> &'static [(&'static str, Release, Option<Release>)] {
    match kind {
        SdkKind::PythonMcp => &[
            ("mcp.server.mcpserver", (2, 0, 0), None),
            ("import MCPServer", (2, 0, 0), None),
            ("on_list_tools=", (2, 0, 0), None),
            ("mcp.server.fastmcp", (1, 2, 0), Some((2, 0, 0))),
            ("mcp.server import FastMCP", (1, 2, 0), Some((2, 0, 0))),
            (".call_tool()", (1, 0, 0), Some((2, 0, 0))),
        ],
        SdkKind::PythonFastMcp => &[
            ("exclude_args=", (2, 6, 0), Some((4, 0, 0))),
            ("fastmcp.tools.tool import", (2, 0, 0), Some((4, 0, 0))),
            ("ctx.sample(", (2, 0, 0), Some((4, 0, 0))),
        ],
        SdkKind::TypeScriptSdk => &[(".registerTool(", (1, 11, 4), None), ("server/mcp.js", (1, 3, 0), None)],
        SdkKind::Rmcp => &[
            ("#[tool(tool_box)]", (0, 1, 0), Some((0, 2, 0))),
            ("ContentBlock::", (2, 0, 0), None),
            ("Content::text(", (0, 1, 0), Some((2, 0, 0))),
            ("wrapper::Parameters", (0, 6, 1), None),
            ("#[tool_router", (0, 2, 0), None),
        ],
        _ => &[],
    }
}

fn version((major, minor, patch): Release) -> Version {
    Version::new(major, minor, patch)
}

/// The locked version, else the newest that the manifest's range and the code both allow.
pub(super) fn resolve(
    workspace: &Workspace,
    from: &Path,
    package: &str,
    kind: SdkKind,
    candidates: &Candidates,
) -> LibraryVersion {
    let dependency = workspace.dependency(from, package).unwrap_or_default();
    if let Some(exact) = dependency.exact {
        return LibraryVersion::exactly(exact);
    }
    let lines = lines(package, kind);
    let mut oldest = dependency.at_least.unwrap_or(Version::new(lines[0].0, 0, 0));
    let mut below = dependency.below;
    for (text, first, end) in if package == kind.package() { evidence(kind) } else { &[] } {
        let (first, end) =
            (version(*first).max(oldest.clone()), end.map(version).into_iter().chain(below.clone()).min());
        if end.as_ref().is_none_or(|end| first < *end) && candidates.mention(text) {
            (oldest, below) = (first, end);
        }
    }
    let allowed = lines
        .iter()
        .copied()
        .map(version)
        .rfind(|line| *line >= oldest && below.as_ref().is_none_or(|below| line < below));
    let just_below = below
        .filter(|below| below.patch == 0 && below.minor > 0)
        .map(|below| Version::new(below.major, below.minor - 1, 0));
    LibraryVersion { version: allowed.max(just_below).unwrap_or(oldest.clone()).max(oldest.clone()), oldest }
}
