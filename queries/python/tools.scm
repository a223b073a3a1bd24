; @mcp.tool, mcp.add_tool(f), @server.list_tools()
(_
  attribute: (identifier) @name
  (#any-of? @name "tool" "add_tool" "list_tools" "call_tool" "from_function" "from_tool" "mount" "import_server")) @registration

; @tool, @tool(name="a")
(decorator
  [(identifier) @name (_ function: (identifier) @name)]
  (#any-of? @name "tool" "mcp_tool")) @registration

; Tool(name="a"), types.Tool(name="a")
(_
  function: [(identifier) @name (_ attribute: (identifier) @name)]
  (#any-of? @name "Tool" "FunctionTool" "MCPTool")) @definition

(_ name: (identifier) @definition (#eq? @definition "inputSchema"))

((string_content) @definition (#eq? @definition "inputSchema"))

((string_content) @method (#any-of? @method "tools/list" "tools/call"))
