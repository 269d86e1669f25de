//! The shipped game's main loop round any library, so that a test need not wait for `cargo ship`.

use std::path::{Path, PathBuf};
use std::process::ExitCode;

use host_core::assets::ReadFile;
use shared::abi::Entries;

fn main() -> ExitCode {
    if let Ok(message) = std::env::var("FIXTURE_PANIC") {
        return host::ship::run_and_show_errors(false, &Default::default(), || panic!("{message}"));
    }
    let path = std::env::var_os("FIXTURE_LIBRARY").expect("the test names a library");
    // The library is in the project's `target/debug`.
    let project = Path::new(&path).ancestors().nth(3).unwrap();
    let files = host::asset_folder::list(&project.join("game/assets")).files;
    let reader = |(name, path): (String, PathBuf)| {
        let read: ReadFile = Box::new(move || Ok(std::fs::read(&path)?.into()));
        (name, read)
    };
    let assets = files.into_iter().map(reader).collect();
    // SAFETY: the library is the fixture game, and it stays loaded until the game has ended.
    unsafe {
        let library = libloading::Library::new(path).unwrap();
        let find = |name: &str| library.get::<*const ()>(name).map(|it| *it);
        host::ship::main_with_assets(Entries::find(find).unwrap(), assets)
    }
}
