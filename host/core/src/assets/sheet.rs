//! A *sheet* is a decoded picture. An animated picture has all its frames side by side in the sheet, so
//! that they fit in one texture. Its *tags* are named animations, each of which plays some of the frames.

use std::collections::BTreeMap;

use anyhow::{Result, ensure};
use image::{GenericImageView, RgbaImage, imageops};
use kit::abi::AnimationFrame;
use kit::{Rect, UVec2, uvec2};

use super::limits::MAX_SIDE;

/// The error for an unknown tag lists at most this many of the sheet's tags.
const MAX_LISTED_TAGS: usize = 50;

/// A decoded picture.
pub struct Sheet {
    /// The frames, row by row.
    pub pixels: RgbaImage,
    /// The size of each frame.
    pub frame_size: UVec2,
    /// How long each frame shows, in seconds.
    durations: Vec<f32>,
    pub(super) tags: BTreeMap<String, Tag>,
}

/// A named animation.
pub(super) struct Tag {
    /// A function that returns the frames' indices, in the order in which they play. The list can be
    /// long, so it is made only for a tag that is used.
    pub frames: Box<dyn Fn() -> Vec<usize> + Send + Sync>,
    /// Whether the animation starts again at its end. If not, it stays on its last frame.
    pub loops: bool,
}

impl From<RgbaImage> for Sheet {
    fn from(pixels: RgbaImage) -> Self {
        Self {
            frame_size: pixels.dimensions().into(),
            pixels,
            // A still picture has one frame, so any duration would do.
            durations: vec![1.0],
            tags: BTreeMap::new(),
        }
    }
}

impl Sheet {
    /// Makes a transparent sheet that has one frame for each duration.
    pub(super) fn blank(frame_size: UVec2, durations: Vec<f32>) -> Result<Self> {
        let size = Self::size_for(frame_size, durations.len() as u32)?;
        Ok(Self {
            pixels: RgbaImage::new(size.x, size.y),
            frame_size,
            durations,
            tags: BTreeMap::new(),
        })
    }

    /// The size of a sheet with `count` frames. Fails if they do not fit in one picture.
    pub(super) fn size_for(frame_size: UVec2, count: u32) -> Result<UVec2> {
        let (width, height) = frame_size.into();
        ensure!(frame_size.min_element() > 0 && count > 0, "it is empty");
        ensure!(
            frame_size.max_element() <= MAX_SIDE,
            "it is {width} by {height}, and the limit is {MAX_SIDE} pixels a side"
        );
        let columns = count.min(MAX_SIDE / width);
        let rows = count.div_ceil(columns);
        let size = uvec2(columns, rows) * frame_size;
        ensure!(
            size.y <= MAX_SIDE,
            "its frames of {width} by {height} do not fit in the limit of {MAX_SIDE} by {MAX_SIDE} pixels"
        );
        Ok(size)
    }

    pub(super) fn set_frame(&mut self, index: usize, pixels: &RgbaImage) {
        let corner = self.corner_of(index).as_i64vec2();
        imageops::replace(&mut self.pixels, pixels, corner.x, corner.y);
    }

    /// A copy of all the frames, with no tags.
    pub(super) fn without_tags(&self) -> Self {
        Self {
            pixels: self.pixels.clone(),
            frame_size: self.frame_size,
            durations: self.durations.clone(),
            tags: BTreeMap::new(),
        }
    }

    /// A copy of the first frame, which for a still picture is the whole picture.
    pub fn first_frame(&self) -> RgbaImage {
        self.pixels
            .view(0, 0, self.frame_size.x, self.frame_size.y)
            .to_image()
    }

    /// The frames of a tag, each with the time at which it ends. An empty `tag` stands for every frame.
    pub fn animation(&self, tag: &str) -> Result<Vec<AnimationFrame>, String> {
        if let Some(tag) = self.tags.get(tag) {
            let frames = (tag.frames)();
            return Ok(self.timed(frames, tag.loops));
        }
        if tag.is_empty() {
            let frames = (0..self.durations.len()).collect();
            let loops = true;
            return Ok(self.timed(frames, loops));
        }
        let names: Vec<_> = self.tags.keys().take(MAX_LISTED_TAGS).collect();
        Err(format!("it has no tag `{tag}`; its tags are {names:?}"))
    }

    /// Gives each of these frames its place in the sheet, and the time at which it ends.
    fn timed(&self, frames: Vec<usize>, loops: bool) -> Vec<AnimationFrame> {
        let mut animation = Vec::new();
        let mut ends_at = 0.0;
        for index in frames {
            // A damaged file's tag may name a frame that is not there.
            let Some(&duration) = self.durations.get(index) else {
                continue;
            };
            ends_at += f64::from(duration);
            animation.push(AnimationFrame {
                region: Rect::at(self.corner_of(index).as_vec2(), self.frame_size.as_vec2()),
                ends_at: ends_at as f32,
                is_looped: loops.into(),
            });
        }
        animation
    }

    /// The top left of a frame.
    fn corner_of(&self, index: usize) -> UVec2 {
        let index = index as u32;
        let columns = self.pixels.width() / self.frame_size.x;
        uvec2(index % columns, index / columns) * self.frame_size
    }
}
