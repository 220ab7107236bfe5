//! The `oddsmith` command.

#[global_allocator]
static ALLOCATOR: oddsmith_cli::Allocator = oddsmith_cli::Allocator;

fn main() -> std::process::ExitCode {
    oddsmith_cli::run(std::env::args_os()).into()
}
