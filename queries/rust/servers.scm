; impl ServerHandler for Docs
(impl_item
  trait: [(type_identifier) @name (scoped_type_identifier name: (type_identifier) @name)]
  (#any-of? @name "ServerHandler" "ServerHandlerCore")) @server
