; FastMCP("name"), fastmcp.FastMCP.from_fastapi(app)
(_
  function: [(_) @name (_ attribute: (_) @name) (_ value: (_) @name)]
  (#any-of? @name "FastMCP" "MCPServer" "Server" "FastApiMCP" "FastAPI" "from_fastapi" "from_openapi")) @server
