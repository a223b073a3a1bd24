; server.registerTool("a", ..), registerAppTool(server, "a", ..)
(_
  function: [(_) @name (_ property: (_) @name)]
  (#any-of? @name
    "registerTool" "registerToolTask" "registerAppTool" "tool" "addTool" "addTools" "setRequestHandler")) @registration

; The grammar reads `await a.b<T>()` as `(await a.b)<T>()`.
(await_expression
  (_ property: (_) @name)
  (#any-of? @name "registerTool" "tool" "addTool")) @registration

([(property_identifier) (shorthand_property_identifier) (string_fragment)] @definition
  (#eq? @definition "inputSchema"))

((string_fragment) @method (#any-of? @method "tools/list" "tools/call"))
