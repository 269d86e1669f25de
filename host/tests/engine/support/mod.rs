//! What the tests are written with.

pub mod aseprite_file;
pub mod desk;
pub mod hearing;
pub mod in_process;
pub mod messages;
pub mod pictures;
#[cfg(target_os = "linux")]
pub mod shader_file;
pub mod wav_file;

use std::path::{Path, PathBuf};
use std::{env, fs};

/// The path of a file in `host/tests/assets`.
pub fn asset_path(name: &str) -> PathBuf {
    let host = env::var_os("CARGO_MANIFEST_DIR").expect("run this through cargo");
    Path::new(&host).join("tests/assets").join(name)
}

/// The bytes of that file.
pub fn asset(name: &str) -> Vec<u8> {
    fs::read(asset_path(name)).unwrap()
}
