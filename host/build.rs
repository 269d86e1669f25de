//! Tells the host what it was built for, so that it can build the game for the same.

use std::env;

fn main() {
    println!("cargo::rerun-if-changed=build.rs");
    println!(
        "cargo::rustc-env=HOST_TARGET={}",
        env::var("TARGET").unwrap()
    );
}
