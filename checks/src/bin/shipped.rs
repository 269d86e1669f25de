//! The shipped game's main loop round any library, so that a test need not wait for `cargo ship`.

use std::process::ExitCode;

use shared::abi::Entries;

fn main() -> ExitCode {
    if let Ok(message) = std::env::var("FIXTURE_PANIC") {
        return host::ship::report(false, || panic!("{message}"));
    }
    let path = std::env::var_os("FIXTURE_LIBRARY").expect("the test names a library");
    // SAFETY: the library is the fixture game, and it stays loaded until the game has ended.
    unsafe {
        let library = libloading::Library::new(path).unwrap();
        let find = |name: &str| library.get::<*const ()>(name).map(|it| *it);
        host::ship::main(Entries::find(find).unwrap())
    }
}
