//! Drawing a map's layers.

use std::ops::{Bound, Range, RangeBounds};

use shared::{Blend, Canvas, Rect, Vec2};

use crate::piece::Placing;
use crate::{Layer, Map};

impl Map {
    /// Draws the part of the map that the camera sees. `seconds` is the time for animated tiles.
    pub fn draw(&self, canvas: &mut Canvas, seconds: f32) {
        self.draw_layers(canvas, .., seconds);
    }

    /// Draws one layer, or one group.
    pub fn draw_layer(&self, canvas: &mut Canvas, name: &str, seconds: f32) {
        self.draw_layers(canvas, name..=name, seconds);
    }

    /// Draws a range of layers or groups, from the bottom one up. A range with no start includes the
    /// background.
    ///
    /// ```
    /// # fn draw(map: &maps::Map, canvas: &mut shared::Canvas, seconds: f32) {
    /// map.draw_layers(canvas, .."roofs", seconds);
    /// // The characters go here.
    /// map.draw_layers(canvas, "roofs".., seconds);
    /// # }
    /// ```
    pub fn draw_layers<'a>(
        &self,
        canvas: &mut Canvas,
        layers: impl RangeBounds<&'a str>,
        seconds: f32,
    ) {
        let start = layers.start_bound().cloned();
        let end = layers.end_bound().cloned();
        self.draw_between(canvas, start, end, seconds);
    }

    /// This is not generic, so it is not compiled again with each edit of the game.
    fn draw_between(
        &self,
        canvas: &mut Canvas,
        start: Bound<&str>,
        end: Bound<&str>,
        seconds: f32,
    ) {
        if start == Bound::Unbounded {
            self.draw_background(canvas, seconds);
        }
        // A name that the map lacks counts as lying above its layers. So of `.."roofs"` and
        // `"roofs"..`, the first draws them all.
        let first = match start {
            Bound::Included(name) => self.positions_of(name).start,
            Bound::Excluded(name) => self.positions_of(name).end,
            Bound::Unbounded => 0,
        };
        let past_last = match end {
            Bound::Included(name) => self.positions_of(name).end,
            Bound::Excluded(name) => self.positions_of(name).start,
            Bound::Unbounded => self.layers.len(),
        };
        for layer in self.layers.get(first..past_last).unwrap_or_default() {
            layer.draw(canvas, seconds);
        }
        self.warn_if_downwards(canvas, start, end);
        self.warn_of_missing_layers(canvas.assets());
    }

    fn draw_background(&self, canvas: &mut Canvas, seconds: f32) {
        self.background.draw(canvas, seconds);
        if self.has_unused_color.take() {
            let name = &self.name;
            canvas.assets().warn(&format!(
                "the background colour of `{name}` is not drawn; first give `map.background_color()` \
                 to `canvas.clear`"
            ));
        }
    }

    /// Where the lowest layer or group with this name is in the list.
    fn positions_of(&self, name: &str) -> Range<usize> {
        let layers = &self.layers;
        let Some(first) = layers.iter().position(|it| it.is_within(name)) else {
            self.note_missing_layer(name);
            return layers.len()..layers.len();
        };
        let members = layers[first..].iter().take_while(|it| it.is_within(name));
        first..first + members.count()
    }

    fn warn_if_downwards(&self, canvas: &Canvas, start: Bound<&str>, end: Bound<&str>) {
        if let Bound::Included(start) | Bound::Excluded(start) = start
            && let Bound::Included(end) | Bound::Excluded(end) = end
            && let Some(upper) = self.positions_of(start).next()
            && upper >= self.positions_of(end).end
        {
            canvas.assets().warn(&format!(
                "no layers are drawn from `{start}` to `{end}`; a range goes from the lower layer up"
            ));
        }
    }
}

impl Layer {
    /// Draws the part of this layer that the camera sees, unless the layer is hidden. It leaves no
    /// ghosts in a trail.
    pub fn draw(&self, canvas: &mut Canvas, seconds: f32) {
        if !self.is_visible {
            return;
        }
        let style = self.style;
        let shift = match canvas.camera() {
            Some(camera) => (camera.target - style.parallax_origin) * (1.0 - style.parallax),
            None => Vec2::ZERO,
        };
        let placing = Placing {
            scale: style.scale,
            shift,
            tint: style.tint,
            view: canvas.view(),
            seconds,
        };
        canvas.without_trail(|canvas| match style.blend {
            // A plain layer keeps whatever blend the game has chosen.
            Blend::Alpha => self.draw_pieces(canvas, placing),
            blend => canvas.with_blend(blend, |canvas| self.draw_pieces(canvas, placing)),
        });
    }

    fn draw_pieces(&self, canvas: &mut Canvas, placing: Placing) {
        let Placing {
            scale, shift, view, ..
        } = placing;
        let seen = Rect::at((view.top_left() - shift) / scale, view.size() / scale);
        for (cell, stamp) in self.cells.near(&self.grid, seen) {
            let corner = self.grid.area_of(cell).top_left();
            if let Some(piece) = &stamp.piece
                && piece.area().moved(corner).overlaps(seen)
            {
                let shift = shift + corner * scale;
                piece.draw(canvas, Placing { shift, ..placing });
            }
        }
        for piece in self.pieces.touching(seen) {
            piece.draw(canvas, placing);
        }
    }
}
