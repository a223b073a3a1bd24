; @mcp.tool, mcp.add_tool(f), @server.list_tools()
(_
  attribute: (_) @name
  (#any-of? @name "tool" "add_tool" "list_tools" "call_tool" "from_function" "from_tool" "mount" "import_server")) @registration

; @tool, @tool(name="a")
(decorator
  [(_) @name (_ function: (_) @name)]
  (#any-of? @name "tool" "mcp_tool")) @registration

; Tool(name="a"), types.Tool(name="a")
(_
  function: [(_) @name (_ attribute: (_) @name)]
  (#any-of? @name "Tool" "FunctionTool" "MCPTool")) @definition

(_ name: (_) @definition (#eq? @definition "inputSchema"))

((string_content) @definition (#eq? @definition "inputSchema"))

((string_content) @method (#any-of? @method "tools/list" "tools/call"))
