fn main() -> std::process::ExitCode {
    mcp_analyzer::cli::main()
}
