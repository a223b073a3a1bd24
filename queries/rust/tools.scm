; #[tool], #[rmcp::tool_router]
(attribute
  [(_) @name (_ name: (_) @name)]
  (#any-of? @name "tool" "mcp_tool" "tool_router" "tool_handler")) @registration

; #[cfg_attr(feature = "mcp", tool_router)]
(token_tree
  (_) @registration
  (#any-of? @registration "mcp_tool" "tool_router" "tool_handler"))

; Tool::new(..), Tool { .. }, also as the bare tokens of a macro's arguments
([(identifier) (type_identifier)] @definition (#any-of? @definition "Tool" "ToolBuilder"))

((string_content) @definition (#eq? @definition "inputSchema"))

((string_content) @method (#any-of? @method "tools/list" "tools/call"))
