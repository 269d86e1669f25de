//! Tells the host which target it was built for, and lists the assets that a shipped game embeds.

use std::path::{self, Path};
use std::{env, fs};

// A build script cannot use the crate that it builds, so it includes these files directly.
#[allow(dead_code)]
#[path = "src/asset_folder.rs"]
mod folder;

#[path = "../shared/kit/src/assets/litter.rs"]
mod litter;

#[path = "src/source_hash.rs"]
mod source_hash;

// This import is for `asset_folder.rs`, which looks for the function at `super::is_litter`.
use litter::is_litter;

fn main() {
    println!("cargo::rerun-if-changed=build.rs");
    println!(
        "cargo::rustc-env=HOST_TARGET={}",
        env::var("TARGET").unwrap()
    );
    if env::var("CARGO_CFG_TARGET_OS").unwrap() == "macos" {
        // `--in-process` needs a large stack: see `src/stack.rs`. macOS allows 512 MiB at most.
        println!("cargo::rustc-link-arg-bins=-Wl,-stack_size,0x20000000");
    }
    if env::var_os("CARGO_FEATURE_SHIP").is_some() {
        write_embedded();
    }
}

/// Writes the file that `src/embedded.rs` includes.
fn write_embedded() {
    println!("cargo::rerun-if-changed=../game/assets");
    // Cargo misses a file that is replaced by an older one, so `cargo ship` also gives it a hash.
    println!("cargo::rerun-if-env-changed=KINDLING_ASSETS_HASH");
    let assets = folder::list(&path::absolute("../game/assets").unwrap());
    for name in assets.outside_links {
        println!(
            "cargo::warning={name:?} is a link that leads out of game/assets, so it is not shipped"
        );
    }

    // A shipped game holds a hash of its source, so that a player's report can be matched to that source.
    let project = Path::new("..");
    for file in source_hash::files(project) {
        println!("cargo::rerun-if-changed={}", file.display());
    }
    let hash = source_hash::of(project);

    let mut code = format!("pub const SOURCE_HASH: u64 = {hash};\n");
    code += "const ASSETS: &[(&str, &[u8])] = &[\n";
    for (name, path) in assets.files {
        // `{:?}` adds the quotes and escapes that make any name a valid Rust string.
        code += &format!("({name:?}, include_bytes!({path:?})),\n");
    }
    code += "];\n";
    let out = env::var_os("OUT_DIR").unwrap();
    fs::write(Path::new(&out).join("embedded.rs"), code).unwrap();
}
