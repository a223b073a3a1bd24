; In a pattern with children every node is `_`, since tree-sitter takes milliseconds to analyse each named one.
; Where the kind matters, our own `#kind?` tests it.

; new McpServer({ name: "a" })
(_
  constructor: [(_) @name (_ property: (_) @name)]
  (#any-of? @name "McpServer" "Server" "FastMCP" "MCPServer")) @server

(_ function: (_) @name (#eq? @name "createMcpHandler")) @server
