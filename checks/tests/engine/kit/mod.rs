//! What a jam game is made with.

mod aseprite;
mod assets;
mod drawing;
mod gallery;
mod input;
mod parsed;
mod pixels;
mod recipes;
mod saves;
mod shaders;
mod shipping;
mod sound;
mod sound_files;
mod text;

use std::io::Cursor;
use std::process::Command;

use checks::Project;
use image::{ImageFormat, RgbImage, RgbaImage};

const BLACK: [u8; 3] = [0, 0, 0];
const RED: [u8; 3] = [255, 0, 0];
const GREEN: [u8; 3] = [0, 255, 0];
const BLUE: [u8; 3] = [0, 0, 255];
const WHITE: [u8; 3] = [255, 255, 255];

/// Builds the fixture, and gives the command that runs it in the shipped game's main loop.
pub fn shipped(project: &Project) -> Command {
    project.build();
    let mut command = project.prepare(Command::new(env!("CARGO_BIN_EXE_shipped")));
    command.env("FIXTURE_LIBRARY", project.library());
    command
}

/// A PNG whose pixels are given by a function.
fn png(width: u32, height: u32, color: impl Fn(u32, u32) -> [u8; 3]) -> Vec<u8> {
    let image = RgbaImage::from_fn(width, height, |x, y| {
        let [r, g, b] = color(x, y);
        [r, g, b, 255].into()
    });
    let mut bytes = Cursor::new(Vec::new());
    image.write_to(&mut bytes, ImageFormat::Png).unwrap();
    bytes.into_inner()
}

/// Blending and JPEG may each round a little differently.
#[track_caller]
fn assert_pixels(picture: &RgbImage, expected: &[(u32, u32, [u8; 3])]) {
    for &(x, y, color) in expected {
        let found = picture[(x, y)].0;
        let is_near = found.iter().zip(color).all(|(a, b)| a.abs_diff(b) <= 4);
        assert!(is_near, "at {x}, {y} is {found:?}, not {color:?}");
    }
}
