//! What the tests are written with.

mod game;
pub mod ldtk;
pub mod memory;
pub mod tmx;

// These are the host's own tests' helpers, of which only a part is needed here.
#[allow(dead_code)]
#[path = "../../../../../host/tests/engine/support/aseprite_file.rs"]
pub mod aseprite_file;
#[path = "../../../../../host/tests/engine/support/messages.rs"]
mod messages;
#[allow(dead_code)]
#[path = "../../../../../host/tests/engine/support/pictures.rs"]
mod pictures;

use std::path::{Path, PathBuf};

pub use game::Game;
pub use messages::assert_says;
pub use pictures::*;
pub use shared::prelude::*;

/// The folder of one of the cases in `tests/cases`.
pub fn case(name: &str) -> PathBuf {
    let maps = std::env::var_os("CARGO_MANIFEST_DIR").expect("run this through cargo");
    Path::new(&maps).join("tests/cases").join(name)
}

/// Four tiles of 8 by 8: red, green, blue, and one with a colour in each quarter. Row by row, those
/// are red, green, blue and white.
pub fn sheet() -> Vec<u8> {
    let colors = [RED, GREEN, BLUE, WHITE];
    png(32, 8, |x, y| match x / 8 {
        3 => colors[(x % 8 / 4 + y / 4 * 2) as usize],
        tile => colors[tile as usize],
    })
}

/// The colours of the quarters of a square of 8 by 8, row by row.
pub fn quarters(picture: &image::RgbImage, x: u32, y: u32) -> [[u8; 3]; 4] {
    [(1, 1), (6, 1), (1, 6), (6, 6)].map(|(across, down)| picture[(x + across, y + down)].0)
}

/// The picture's top left shows this point of the world.
pub fn scrolled_to(x: f32, y: f32) -> Camera {
    Camera::new(vec2(x, y), Vec2::ZERO)
}
