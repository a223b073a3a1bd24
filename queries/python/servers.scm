; FastMCP("name"), fastmcp.FastMCP.from_fastapi(app)
(call
  function: [(identifier) @name (attribute attribute: (identifier) @name) (subscript value: (identifier) @name)]
  (#any-of? @name "FastMCP" "MCPServer" "Server" "FastApiMCP" "FastAPI" "from_fastapi" "from_openapi")) @server
