//! PyPI `mcp`, the official Python SDK.

use super::{Change, Listing, SdkEntry};
use crate::catalog::package::{Clue, Package, Sign};
use crate::catalog::surface;
use crate::model::{
    BareResults, Capabilities, Convention, DispatcherErrors, ErrorAdvice, Export, FieldSpelling, LibraryVersion, Move,
    PlainHandlers,
};

pub(crate) static SDK: SdkEntry = SdkEntry {
    package: Some(Package {
        name: "mcp",
        lines: &[(1, 30, 0), (2, 4, 1)],
        clues: &[
            Clue::since(Sign::Import("mcp.server.mcpserver"), (2, 0, 0)),
            Clue::since(Sign::Import("mcp.server.MCPServer"), (2, 0, 0)),
            Clue::since(Sign::Name("on_list_tools"), (2, 0, 0)),
            Clue::between(Sign::Import("mcp.server.fastmcp"), (1, 2, 0), (2, 0, 0)),
            Clue::between(Sign::Import("mcp.server.FastMCP"), (1, 2, 0), (2, 0, 0)),
            Clue::between(Sign::Decorator("call_tool"), (1, 0, 0), (2, 0, 0)),
        ],
    }),
    capabilities,
    listing,
};

/// A function given to a high-level server, by decorator or by call.
pub(crate) const FUNCTION: Convention = Convention {
    error_advice: Some(ErrorAdvice::Raise("Raise ToolError")),
    coerces_results: true,
    checked_bare_results: BareResults::All,
    ..Convention::PLAIN
};

/// A function that returns content blocks gets no output schema.
pub(crate) const NO_SCHEMA_FOR_CONTENT: Change = Change { sdk: &SDK, since: (2, 1, 0) };
/// A returned `TypedDict` is described as it is written, docstring included.
pub(crate) const OWN_TYPED_DICTS: Change = Change { sdk: &SDK, since: (2, 1, 0) };
/// Parameters and fields get no `title`.
pub(crate) const NO_FIELD_TITLES: Change = Change { sdk: &SDK, since: (2, 4, 0) };
/// `typing.Dict` is published as `dict` is, and not under `result`.
pub(crate) const UNWRAPPED_TYPING_DICT: Change = Change { sdk: &SDK, since: (2, 4, 0) };

/// A URI is published as it is written, and may have `{+path}` and `{?query}`.
pub(crate) const OWN_URI_TEMPLATES: Change = Change { sdk: &SDK, since: (2, 0, 0) };

fn capabilities(version: &LibraryVersion) -> Capabilities {
    Capabilities {
        has_annotations: version.since((1, 7, 0)),
        annotations_come_with: version.short_of((1, 7, 0)),
        output_schemas_come_with: version.short_of((1, 10, 0)),
        trusts_any_origin: !version.since((1, 23, 0)),
        refuses_pushed_requests: version.since((2, 0, 0)),
        vets_template_paths: version.since((2, 0, 0)),
        has_title: version.since((1, 10, 0)),
        has_output_schema: version.since((1, 10, 0)),
        shields_stdio: version.since((2, 0, 0)),
        decodes_optional_text: !version.since((2, 4, 1)),
        plain_handlers: if version.since((2, 0, 0)) { PlainHandlers::InThread } else { PlainHandlers::OnLoop },
        tool_error: Some(Export {
            module: if version.since((2, 0, 0)) {
                "mcp.server.mcpserver.exceptions"
            } else {
                "mcp.server.fastmcp.exceptions"
            },
            name: "ToolError",
        }),
        withholds_unexpected_errors: version.since((2, 1, 0)),
        passes_protocol_errors: version.since((2, 0, 0)),
        dispatcher_errors: if version.since((2, 0, 0)) {
            DispatcherErrors::Withheld
        } else {
            DispatcherErrors::ErrorResult
        },
        // Before this, a dispatcher cannot return a whole result.
        error_advice: if version.since((1, 19, 0)) {
            super::PYTHON.error_advice
        } else {
            ErrorAdvice::Raise("Raise an exception")
        },
        splits_returned_lists: true,
        structures_dispatcher_records: !version.since((2, 0, 0)),
        types_module: Some("mcp.types"),
        text_block_type: Some("TextContent"),
        field_spelling: if version.since((2, 0, 0)) {
            FieldSpelling::SnakeCaseToo
        } else {
            FieldSpelling::CamelCaseOnly
        },
        prefers_snake_case_fields: version.since((2, 0, 0)),
        ..super::PYTHON
    }
}

fn listing(version: &LibraryVersion) -> Listing {
    Listing {
        normalises_annotations: version.since((2, 0, 0)),
        surface: Some(&surface::MCP),
        renamed: Some(Move {
            old_module: "mcp.server.fastmcp",
            new_module: "mcp.server.mcpserver",
            old_name: "FastMCP",
            new_name: "MCPServer",
        }),
        held_back_by: super::python_fastmcp::SDK.package.as_ref().map(|package| (package, (4, 0, 0))),
        next_major_needs: &[
            ("pydantic", (2, 12, 0)),
            ("anyio", (4, 9, 0)),
            ("sse-starlette", (3, 0, 0)),
            ("uvicorn", (0, 31, 1)),
        ],
        validates_listed_input: version.since((1, 10, 0)) && !version.since((2, 0, 0)),
        ..Listing::default()
    }
}
