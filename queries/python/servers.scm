; Where a field tells a node's kind, the node is `_`: each named parent adds milliseconds to start-up.

; FastMCP("name"), fastmcp.FastMCP.from_fastapi(app)
(_
  function: [(identifier) @name (_ attribute: (identifier) @name) (_ value: (identifier) @name)]
  (#any-of? @name "FastMCP" "MCPServer" "Server" "FastApiMCP" "FastAPI" "from_fastapi" "from_openapi")) @server
