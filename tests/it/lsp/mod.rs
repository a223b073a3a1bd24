//! Tests of lsp.
