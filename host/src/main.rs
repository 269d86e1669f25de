//! `cargo run -p host`.

fn main() -> std::process::ExitCode {
    host::dev::main()
}
