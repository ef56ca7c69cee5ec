//! The `boardjudge` command.

fn main() -> std::process::ExitCode {
    boardjudge::main()
}
