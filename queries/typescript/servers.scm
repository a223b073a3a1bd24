; Where a field tells a node's kind, the node is `_`: each named parent adds milliseconds to start-up.

; new McpServer({ name: "a" })
(_
  constructor: [(identifier) @name (_ property: (property_identifier) @name)]
  (#any-of? @name "McpServer" "Server" "FastMCP" "MCPServer")) @server

(_ function: (identifier) @name (#eq? @name "createMcpHandler")) @server
