//! Drawing a map's layers. A layer is drawn as *pieces*: rectangles filled with a picture or a colour.

use std::ops::{Bound, Range, RangeBounds};

use shared::{Blend, Camera, Canvas, Vec2};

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
        self.draw_range(canvas, start, end, seconds);
    }

    /// The work of [`Map::draw_layers`]. This is not generic, so it is not compiled again with each edit
    /// of the game.
    fn draw_range(&self, canvas: &mut Canvas, start: Bound<&str>, end: Bound<&str>, seconds: f32) {
        if start == Bound::Unbounded {
            self.draw_background(canvas, seconds);
        }
        // A missing layer counts as lying above all the others. So in a map with no layer "roofs",
        // `.."roofs"` draws everything and `"roofs"..` draws nothing.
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
        // If the range is the wrong way round, `get` gives `None`, and nothing is drawn.
        for layer in self.layers.get(first..past_last).unwrap_or_default() {
            layer.draw(canvas, seconds);
        }
        self.warn_if_downwards(canvas, start, end);
        self.warn_of_missing_layers(canvas.assets());
    }

    fn draw_background(&self, canvas: &mut Canvas, seconds: f32) {
        self.background.draw(canvas, seconds);
        // A Tiled map leaves its background colour to the game. Warn once if the game ignores it.
        if self.has_unused_color.get() {
            self.has_unused_color.set(false);
            let name = &self.name;
            canvas.assets().warn(&format!(
                "the background colour of `{name}` is not drawn; first give `map.background_color()` \
                 to `canvas.clear`"
            ));
        }
    }

    /// The positions in `layers` of the layer or group with this name. If several have the name, this
    /// takes the lowest. If none has, it notes the name for a warning, and returns an empty range past
    /// the last layer.
    fn positions_of(&self, name: &str) -> Range<usize> {
        let layers = &self.layers;
        let Some(first) = layers.iter().position(|it| it.is_or_is_in_group(name)) else {
            self.note_missing_layer(name);
            return layers.len()..layers.len();
        };
        let members = layers[first..]
            .iter()
            .take_while(|it| it.is_or_is_in_group(name));
        first..first + members.count()
    }

    /// Warns if a range is the wrong way round, with its start above its end.
    fn warn_if_downwards(&self, canvas: &Canvas, start: Bound<&str>, end: Bound<&str>) {
        if let Bound::Included(start) | Bound::Excluded(start) = start
            && let Bound::Included(end) | Bound::Excluded(end) = end
            && let start_positions = self.positions_of(start)
            // A missing layer has no positions, and gets a warning of its own.
            && !start_positions.is_empty()
            && start_positions.start >= self.positions_of(end).end
        {
            canvas.assets().warn(&format!(
                "no layers are drawn from `{start}` to `{end}`; a range goes from the lower layer up"
            ));
        }
    }
}

impl Layer {
    /// Draws the part of this layer that the camera sees, unless the layer is hidden. The layer is left
    /// out of trails, as if it were drawn inside `canvas.without_trail`.
    pub fn draw(&self, canvas: &mut Canvas, seconds: f32) {
        if !self.is_visible {
            return;
        }
        canvas.without_trail(|canvas| match self.own_camera(canvas.camera()) {
            Some(camera) => canvas.with_camera(camera, |canvas| self.draw_blended(canvas, seconds)),
            None => self.draw_blended(canvas, seconds),
        });
    }

    fn draw_blended(&self, canvas: &mut Canvas, seconds: f32) {
        match self.style.blend {
            // A plain layer keeps whatever blend the game has chosen.
            Blend::Alpha => self.draw_pieces(canvas, seconds),
            blend => canvas.with_blend(blend, |canvas| self.draw_pieces(canvas, seconds)),
        }
    }

    /// The camera that gives the layer its parallax and its scale, or `None` if it has neither.
    ///
    /// The layer needs a camera of its own because the host rounds each camera to whole pixels. If the
    /// pieces were shifted instead, they would move smoothly while the game's camera moved in steps, and
    /// the layer would jitter.
    fn own_camera(&self, game_camera: Option<Camera>) -> Option<Camera> {
        let style = self.style;
        // If the game has no camera, start from one that moves nothing.
        let mut camera = game_camera.unwrap_or(Camera::new(Vec2::ZERO, Vec2::ZERO));
        let has_parallax = game_camera.is_some() && style.parallax != Vec2::ONE;
        if has_parallax {
            let from_origin = camera.target - style.parallax_origin;
            camera.target = style.parallax_origin + from_origin * style.parallax;
        }
        // Together, these two lines scale the layer about the world's origin.
        camera.target /= style.scale;
        camera.zoom *= style.scale;
        (has_parallax || style.scale != 1.0).then_some(camera)
    }

    fn draw_pieces(&self, canvas: &mut Canvas, seconds: f32) {
        // The host's rounding of the camera may bring a little more into view, so add one screen pixel.
        let zoom = canvas.camera().map_or(1.0, |it| it.zoom.abs());
        let view = canvas.view().grown(1.0 / zoom);
        let placing = Placing {
            shift: Vec2::ZERO,
            tint: self.style.tint,
            view,
            seconds,
        };
        // A stamp is the tile in a cell. Its piece is placed relative to the cell's top left.
        for (cell, stamp) in self.cells.near(&self.grid, view) {
            let shift = self.grid.area_of(cell).top_left();
            if let Some(piece) = &stamp.piece
                && piece.area().moved(shift).overlaps(view)
            {
                piece.draw(canvas, Placing { shift, ..placing });
            }
        }
        // The layer's other pieces belong to no cell, so they need no shift.
        for piece in self.pieces.touching(view) {
            piece.draw(canvas, placing);
        }
    }
}
