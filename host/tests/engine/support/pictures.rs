//! Makes pictures, and looks at them.

use std::io::Cursor;

use image::{ImageFormat, RgbImage, RgbaImage};

pub const BLACK: [u8; 3] = [0, 0, 0];
pub const RED: [u8; 3] = [255, 0, 0];
pub const GREEN: [u8; 3] = [0, 255, 0];
pub const BLUE: [u8; 3] = [0, 0, 255];
pub const WHITE: [u8; 3] = [255, 255, 255];

/// An opaque PNG whose pixels are given by a function.
pub fn png(width: u32, height: u32, color: impl Fn(u32, u32) -> [u8; 3]) -> Vec<u8> {
    png_with_alpha(width, height, |x, y| {
        let [r, g, b] = color(x, y);
        [r, g, b, 255]
    })
}

pub fn png_with_alpha(width: u32, height: u32, color: impl Fn(u32, u32) -> [u8; 4]) -> Vec<u8> {
    let picture = RgbaImage::from_fn(width, height, |x, y| color(x, y).into());
    let mut bytes = Cursor::new(Vec::new());
    picture.write_to(&mut bytes, ImageFormat::Png).unwrap();
    bytes.into_inner()
}

/// Each is an x, a y and a colour. Blending and JPEG may each round a little differently.
#[track_caller]
pub fn assert_pixels(picture: &RgbImage, expected: &[(u32, u32, [u8; 3])]) {
    for &(x, y, color) in expected {
        let found = picture[(x, y)].0;
        let is_near = found.iter().zip(color).all(|(a, b)| a.abs_diff(b) <= 4);
        assert!(is_near, "at {x}, {y} is {found:?}, not {color:?}");
    }
}

/// How many pixels have exactly this colour.
pub fn count(picture: &RgbImage, color: [u8; 3]) -> usize {
    picture.pixels().filter(|pixel| pixel.0 == color).count()
}

/// The smallest box around the pixels that are not black. Each edge is inside it.
pub struct Ink {
    pub left: u32,
    pub top: u32,
    pub right: u32,
    pub bottom: u32,
}

impl Ink {
    #[track_caller]
    pub fn of(picture: &RgbImage) -> Self {
        let mut ink = Self {
            left: u32::MAX,
            top: u32::MAX,
            right: 0,
            bottom: 0,
        };
        for (x, y, pixel) in picture.enumerate_pixels() {
            if pixel.0 != BLACK {
                ink.left = ink.left.min(x);
                ink.top = ink.top.min(y);
                ink.right = ink.right.max(x);
                ink.bottom = ink.bottom.max(y);
            }
        }
        assert!(ink.left <= ink.right, "the picture is all black");
        ink
    }
}
