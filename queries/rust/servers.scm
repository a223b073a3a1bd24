; In a pattern with children every node is `_`, since tree-sitter takes milliseconds to analyse each named one.
; Where the kind matters, our own `#kind?` tests it.

; impl ServerHandler for Docs
(_
  trait: [(_) @name (_ name: (_) @name)]
  (#any-of? @name "ServerHandler" "ServerHandlerCore")) @server
