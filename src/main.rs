/// On Linux it also serves tree-sitter's `malloc`; see `Cargo.toml`.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> std::process::ExitCode {
    mcp_analyzer::cli::main()
}
