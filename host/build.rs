//! Tells the host what it was built for, and lists the assets that a shipped game carries.

use std::path::Path;
use std::{env, fs};

#[path = "src/assets/folder.rs"]
mod folder;

fn main() {
    println!("cargo::rerun-if-changed=build.rs");
    println!(
        "cargo::rustc-env=HOST_TARGET={}",
        env::var("TARGET").unwrap()
    );
    if env::var_os("CARGO_FEATURE_SHIP").is_some() {
        println!("cargo::rerun-if-changed=../game/assets");
        let (files, _) = folder::list(Path::new("../game/assets"));
        // `{:?}` makes a Rust string of any name.
        let entries = files
            .iter()
            .map(|(name, path)| format!("({name:?}, include_bytes!({path:?})),"));
        let list = format!("&[{}]", entries.collect::<String>());
        fs::write(
            Path::new(&env::var_os("OUT_DIR").unwrap()).join("assets.rs"),
            list,
        )
        .unwrap();
    }
}
