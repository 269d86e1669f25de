//! The last good picture, as draw calls. They become triangles only when someone is to see them.

use std::collections::HashSet;

use kit::abi::Drawing;
use kit::{Rect, UVec2, Vec2, uvec2};

use super::ghosts::Ghost;
use super::list::DrawList;
use super::tessellate::{Reused, Tessellator, check_size};
use crate::assets::Assets;
use crate::game::CallbackList;

/// What the game has drawn.
pub struct Picture {
    drawings: CallbackList,
    debug: CallbackList,
    ghosts: Vec<Ghost>,
    size: UVec2,
    is_smooth: bool,
    version: u64,
    reused: Reused,
}

impl Default for Picture {
    fn default() -> Self {
        Self {
            drawings: CallbackList::default(),
            debug: CallbackList::default(),
            ghosts: Vec::new(),
            size: uvec2(640, 360),
            is_smooth: false,
            version: 0,
            reused: Reused::default(),
        }
    }
}

impl Picture {
    /// What `draw` last drew.
    pub fn drawings(&self) -> &CallbackList {
        &self.drawings
    }

    /// Replaces that.
    pub fn set_drawings(&mut self, drawings: CallbackList) {
        self.drawings = drawings;
        self.outdate();
    }

    /// Replaces what is drawn over it. That shows with the next change.
    pub fn set_debug(&mut self, debug: CallbackList) {
        self.debug = debug;
    }

    /// Replaces the ghosts, which show in the window but are no part of the game's picture, and
    /// returns those from before.
    pub fn set_ghosts(&mut self, ghosts: Vec<Ghost>) -> Vec<Ghost> {
        self.version += u64::from(!(ghosts.is_empty() && self.ghosts.is_empty()));
        std::mem::replace(&mut self.ghosts, ghosts)
    }

    /// In pixels.
    pub fn size(&self) -> UVec2 {
        self.size
    }

    /// Whether it, and each texture in it, is filtered when scaled.
    pub fn is_smooth(&self) -> bool {
        self.is_smooth
    }

    pub(crate) fn set_resolution(&mut self, size: UVec2, is_smooth: bool) {
        if let Err(error) = check_size(size) {
            return self
                .reused
                .warnings
                .warn(format!("cannot set the resolution: {error}"));
        }
        self.version += u64::from((size, is_smooth) != (self.size, self.is_smooth));
        (self.size, self.is_smooth) = (size, is_smooth);
    }

    /// Changes whenever it has to be painted again.
    pub fn version(&self) -> u64 {
        self.version
    }

    /// An asset has changed, or the platform has lost its textures.
    pub fn outdate(&mut self) {
        self.version += 1;
    }

    /// Where it goes in a window of this many pixels, or in the `area` of it that the overlay leaves.
    pub fn placement(&self, window: Vec2, area: Option<Rect>) -> Rect {
        let room = area.unwrap_or(Rect::at(Vec2::ZERO, window));
        let fit = (room.size() / self.size.as_vec2()).min_element();
        let is_crisp = !self.is_smooth && area.is_none() && fit >= 1.0;
        let size = self.size.as_vec2() * if is_crisp { fit.floor() } else { fit };
        let size = size.round().max(Vec2::ONE);
        Rect::at((room.center() - size / 2.0).floor(), size)
    }

    /// Makes its triangles. So that they never take much memory, `paint` gets a large picture in parts.
    pub fn tessellate(&mut self, assets: &mut Assets, paint: &mut dyn FnMut(&DrawList)) {
        let mut tessellator = Tessellator::new(self.size, &mut self.reused, assets, paint);
        tessellator.add(&self.drawings, &self.ghosts);
        tessellator.add(&self.debug, &[]);
        tessellator.finish();
    }

    /// Loads the assets that it uses, so that a missing one is reported even if nobody is looking.
    pub fn load_assets(&self, assets: &mut Assets) {
        let (mut seen, mut last) = (HashSet::new(), "");
        for drawing in self.drawings.drawings() {
            match drawing {
                Drawing::Target { name, .. } => drop(seen.insert(name)),
                Drawing::Triangles { image: "", .. } => {}
                Drawing::Sprite { image, .. } | Drawing::Triangles { image, .. }
                    if std::mem::replace(&mut last, image) != image && seen.insert(image) =>
                {
                    drop(assets.image(image))
                }
                Drawing::Text { font, .. } => drop(assets.font(font)),
                _ => {}
            }
        }
    }
}
