; new McpServer({ name: "a" })
(new_expression
  constructor: [(identifier) @name (member_expression property: (property_identifier) @name)]
  (#any-of? @name "McpServer" "Server" "FastMCP" "MCPServer")) @server

(call_expression function: (identifier) @name (#eq? @name "createMcpHandler")) @server
