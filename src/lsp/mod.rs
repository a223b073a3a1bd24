//! The language server.

/// Serves on stdio until the client says `exit` or goes away.
pub fn serve() -> std::process::ExitCode {
    todo!()
}
