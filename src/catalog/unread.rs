//! Frameworks that serve MCP, and have no reader.

use super::package::Sign;

/// Each name, with what code that serves through it holds: all of the signs.
pub(crate) const FRAMEWORKS: &[(&str, &[Sign<'static>])] = &[
    ("Gradio", &[Sign::Import("gradio"), Sign::Name("mcp_server")]),
    ("Azure Functions", &[Sign::Import("azure.functions"), Sign::Decorator("mcp_tool")]),
    ("Azure Functions", &[Sign::Import("azure.functions"), Sign::Decorator("mcp_tool_trigger")]),
    ("Azure Functions", &[Sign::Import("@azure/functions"), Sign::Name("mcpTool")]),
    ("The AWS Lambda handler", &[Sign::Import("awslabs.mcp_lambda_handler")]),
    ("django-mcp-server", &[Sign::Import("mcp_server.MCPToolset")]),
    ("django-mcp-server", &[Sign::Import("mcp_server.ModelQueryToolset")]),
    ("django-mcp-server", &[Sign::Import("mcp_server.mcp_server")]),
    ("django-mcp-server", &[Sign::Import("mcp_server.djangomcp")]),
    ("Arcade", &[Sign::Import("arcade_mcp_server")]),
    ("toolregistry-server", &[Sign::Import("toolregistry_server")]),
    ("@effect/ai", &[Sign::Import("@effect/ai.McpServer")]),
    ("@effect/ai", &[Sign::Import("@effect/ai/McpServer")]),
    ("@nuxtjs/mcp-toolkit", &[Sign::Name("defineMcpTool")]),
    ("rmcp-openapi", &[Sign::Import("rmcp_openapi")]),
    ("poem", &[Sign::Import("poem_mcpserver")]),
];
