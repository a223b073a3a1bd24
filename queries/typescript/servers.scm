; new McpServer({ name: "a" })
(_
  constructor: [(_) @name (_ property: (_) @name)]
  (#any-of? @name "McpServer" "Server" "FastMCP" "MCPServer")) @server

(_ function: (_) @name (#eq? @name "createMcpHandler")) @server
