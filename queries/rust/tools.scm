; #[tool], #[rmcp::tool_router]
((_ [(_) @name (_ name: (_) @name)]) @registration
  (#kind? @registration attribute)
  (#any-of? @name "tool" "mcp_tool" "tool_router" "tool_handler"))

; #[cfg_attr(feature = "mcp", tool_router)]
((_ (_) @registration) @tokens
  (#kind? @tokens token_tree)
  (#any-of? @registration "mcp_tool" "tool_router" "tool_handler"))

; Tool::new(..), Tool { .. }, also as the bare tokens of a macro's arguments
([(identifier) (type_identifier)] @definition (#any-of? @definition "Tool" "ToolBuilder"))

((string_content) @definition (#eq? @definition "inputSchema"))

((string_content) @method (#any-of? @method "tools/list" "tools/call"))
