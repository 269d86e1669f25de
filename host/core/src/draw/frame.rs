//! The draw calls of the last frame that the game drew without a fault. The calls become triangles only
//! when the frame is painted.

use std::collections::HashSet;

use kit::abi::Drawing;
use kit::picture::Filter;
use kit::viewport::Viewport;
use kit::{Rect, UVec2, Vec2, uvec2};

use super::ghosts::Ghost;
use super::textures::check_size;
use crate::assets::Assets;
use crate::game::CallbackList;
use crate::text::Typesetter;

const DEFAULT_SIZE: UVec2 = uvec2(640, 360);

/// The part of the window that the game has.
#[derive(Clone, Copy, PartialEq)]
pub struct GameArea {
    /// In whole pixels.
    pub rect: Rect,
    /// Whether the game shares the window with the development tools. If so, the picture is always
    /// scaled to fit `rect`, even with `Scaling::Crisp`, which usually allows only whole scales.
    pub shares_window: bool,
}

/// What the game has drawn.
pub struct Frame {
    drawings: CallbackList,
    pub(crate) debug: CallbackList,
    pub(crate) ghosts: Vec<Ghost>,
    size: UVec2,
    filter: Filter,
    version: u64,
}

impl Default for Frame {
    fn default() -> Self {
        Self {
            drawings: CallbackList::default(),
            debug: CallbackList::default(),
            ghosts: Vec::new(),
            size: DEFAULT_SIZE,
            filter: Filter::Nearest,
            version: 0,
        }
    }
}

impl Frame {
    /// What `draw` last drew.
    pub fn drawings(&self) -> &CallbackList {
        &self.drawings
    }

    /// Replaces what `draw` last drew.
    pub fn set_drawings(&mut self, drawings: CallbackList) {
        self.drawings = drawings;
        self.mark_for_repaint();
    }

    /// Replaces what `update` drew with `cx.debug`, which lies over the picture. The new drawings do not
    /// show until something else marks the frame to be painted again.
    pub fn set_debug(&mut self, debug: CallbackList) {
        self.debug = debug;
    }

    /// Replaces the ghosts, and returns the old ones. A ghost is a faint copy of a moving thing. Ghosts
    /// show in the window, but are no part of the game's picture.
    pub fn set_ghosts(&mut self, ghosts: Vec<Ghost>) -> Vec<Ghost> {
        if !ghosts.is_empty() || !self.ghosts.is_empty() {
            self.mark_for_repaint();
        }
        std::mem::replace(&mut self.ghosts, ghosts)
    }

    /// The size of the game's picture, in pixels.
    pub fn size(&self) -> UVec2 {
        self.size
    }

    /// How the picture is scaled to the window.
    pub fn filter(&self) -> Filter {
        self.filter
    }

    pub(crate) fn set_resolution(&mut self, size: UVec2, filter: Filter) -> anyhow::Result<()> {
        check_size(size)?;
        if size != self.size || filter != self.filter {
            self.mark_for_repaint();
        }
        self.size = size;
        self.filter = filter;
        Ok(())
    }

    /// A number that changes whenever the frame has to be painted again.
    pub fn version(&self) -> u64 {
        self.version
    }

    /// Marks the frame to be painted again, because something in it has changed, such as an asset.
    pub fn mark_for_repaint(&mut self) {
        self.version += 1;
    }

    /// Where the picture goes in the game's area.
    pub fn viewport(&self, area: GameArea) -> Viewport {
        let area_size = area.rect.size().max(Vec2::ONE);
        let resolution = self.size.as_vec2();
        let scale_that_fits = (area_size / resolution).min_element();
        // `Filter::Nearest` stands for `Scaling::Crisp`. A crisp picture is scaled by a whole number, so
        // that all its pixels are the same size.
        let is_crisp =
            self.filter == Filter::Nearest && !area.shares_window && scale_that_fits >= 1.0;
        let scale = if is_crisp {
            scale_that_fits.floor()
        } else {
            scale_that_fits
        };
        let size = (resolution * scale).round().max(Vec2::ONE);
        let top_left = ((area_size - size) / 2.0).floor();
        Viewport::new(area_size, Rect::at(top_left, size), resolution)
    }

    /// Loads the frame's assets, so that a missing file or letter is reported even if the frame is never
    /// painted. Returns whether the frame has shaders, which only a renderer can check.
    pub fn load_assets(&self, assets: &mut Assets, typesetter: &mut Typesetter) -> bool {
        // The pictures that need no loading: they are loaded already, or are drawn offscreen.
        let mut known_images = HashSet::new();
        let mut last_image = "";
        let mut has_shaders = false;
        for drawing in self.drawings.drawings() {
            match drawing {
                Drawing::Target { name, .. } => {
                    known_images.insert(name);
                }
                // These triangles have no picture.
                Drawing::Triangles { image: "", .. } => {}
                Drawing::Sprite { image, .. }
                | Drawing::NineSlice { image, .. }
                | Drawing::Repeated { image, .. }
                | Drawing::Triangles { image, .. }
                | Drawing::Sampler { image, .. } => {
                    // Sprites come in runs of one picture, and comparing is quicker than hashing.
                    if image == last_image {
                        continue;
                    }
                    last_image = image;
                    let is_new = known_images.insert(image);
                    if is_new {
                        // Asking for a picture loads it.
                        assets.image(image);
                    }
                }
                Drawing::Text {
                    text,
                    font,
                    placement,
                } => {
                    // Laying a text out loads its font, and reports any letter that is missing.
                    typesetter.lay_out(text, font, placement.size, placement.wrap, assets);
                }
                Drawing::Shader { .. } => has_shaders = true,
                _ => {}
            }
        }
        has_shaders
    }
}
