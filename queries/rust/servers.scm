; impl ServerHandler for Docs
(_
  trait: [(_) @name (_ name: (_) @name)]
  (#any-of? @name "ServerHandler" "ServerHandlerCore")) @server
