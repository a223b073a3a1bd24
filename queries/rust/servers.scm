; Where a field tells a node's kind, the node is `_`: each named parent adds milliseconds to start-up.

; impl ServerHandler for Docs
(_
  trait: [(type_identifier) @name (_ name: (type_identifier) @name)]
  (#any-of? @name "ServerHandler" "ServerHandlerCore")) @server
