//! The development host, which `cargo run -p host` starts.

fn main() -> std::process::ExitCode {
    host::dev::main()
}
