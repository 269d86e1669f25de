//! Small inputs that are easy to get wrong. Each has a folder in `host/tests/cases`, with its assets
//! and an `expected.png` that was worked out from the format's rules.

mod aseprite;
mod drawing;
mod mipmaps;
mod names;
mod shaders;
mod sound;
mod text;

use std::fs;

use image::RgbImage;
use shared::prelude::*;

use crate::support::asset_path;
use crate::support::in_process::InProcess;

/// How far a channel may be from the expected picture's.
const TOLERANCE: u8 = 3;

struct Case {
    name: &'static str,
    sdl: InProcess,
}

impl Case {
    /// The resolution is 64 by 64, and `Crisp`.
    fn open(name: &'static str) -> Self {
        let listing = host::asset_folder::list(&asset_path(&format!("../cases/{name}")));
        let mut files = Vec::new();
        for (name, path) in &listing.files {
            files.push((name.as_str(), fs::read(path).unwrap()));
        }
        Self::with_files(name, &files)
    }

    fn with_files(name: &'static str, files: &[(&str, Vec<u8>)]) -> Self {
        let mut sdl = InProcess::open(files);
        sdl.load(|cx| cx.set_resolution(uvec2(64, 64), Scaling::Crisp));
        Self { name, sdl }
    }

    fn after_load(mut self, load: impl FnMut(&Context)) -> Self {
        self.sdl.load(load);
        self
    }

    /// What OpenGL paints, and what software does.
    fn pictures(&mut self, draw: impl FnMut(&mut Canvas)) -> [RgbImage; 2] {
        self.sdl.draw(draw);
        [self.sdl.screenshot(), self.sdl.software_screenshot()]
    }

    /// Both painters must give the expected picture.
    #[track_caller]
    fn assert_right(mut self, draw: impl FnMut(&mut Canvas)) {
        for picture in self.pictures(draw) {
            self.assert_is_expected(&picture);
        }
    }

    #[track_caller]
    fn assert_is_expected(&self, picture: &RgbImage) {
        let file = file_of(self.name, "expected.png");
        let expected = image::load_from_memory(&file).unwrap().into_rgb8();
        assert_eq!(picture.dimensions(), expected.dimensions());
        for ((x, y, found), wanted) in picture.enumerate_pixels().zip(expected.pixels()) {
            let is_near = (0..3).all(|at| found[at].abs_diff(wanted[at]) <= TOLERANCE);
            assert!(is_near, "at {x}, {y} is {found:?}, not {wanted:?}");
        }
    }
}

fn file_of(case: &str, name: &str) -> Vec<u8> {
    crate::support::asset(&format!("../cases/{case}/{name}"))
}

/// A sprite with its top left at a position.
fn sprite_at(image: &str, position: Vec2) -> Sprite<'_> {
    Sprite {
        origin: Vec2::ZERO,
        ..Sprite::new(image, position)
    }
}
