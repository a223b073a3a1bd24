//! Settings, shared by the command line and the language server.
