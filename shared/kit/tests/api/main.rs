//! The kit by itself, with no host. Run these with `cargo test -p kit --features serde`.

// The macros write `::shared::…`.
extern crate kit as shared;

mod callbacks;
mod derive;
mod format;
mod library;
mod limits;
mod motion;
mod plain_types;
mod pool;
mod ranges;
mod rng;
mod state;
mod tables;

use shared::live::{Live, raw};

fn image_of<T: Live>(value: &T) -> Vec<u8> {
    let mut image = Vec::new();
    raw::append(&mut image, value);
    image
}

/// What a reload makes of a value.
fn reloaded<T: Live>(value: &T) -> T {
    // SAFETY: the kit has just written this image, of a `T`.
    unsafe { raw::read(&image_of(value)) }.unwrap()
}
