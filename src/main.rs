fn main() -> std::process::ExitCode {
    hookman::cli::main()
}
