//! Makes tiles from Tiled's tilesets, and places them in cells.
//!
//! A *piece* is something to draw, with its position, size, flips and rotation. A *stamp* is a tile as
//! it lies in a cell, with its piece and its solids. A tile's `id` is its number within its tileset.

use std::collections::HashMap;
use std::f32::consts::{FRAC_PI_2, FRAC_PI_3};
use std::ptr;
use std::rc::Rc;

use anyhow::{Context, Result, ensure};
use shared::glam::BVec2;
use shared::{Assets, Rect, Vec2, ivec2, uvec2, vec2};
use tiled::{FillMode, Orientation, TileRenderSize, Tileset};

use super::objects::{self, Plane};
use super::{properties, tidy};
use crate::cells::Stamp;
use crate::files::Sheet;
use crate::piece::{Fill, Frame, Piece};
use crate::{Picture, Tile, solids};

// Tiled calls the number in a cell a gid, for global tile id. Its top four bits say how the tile is
// flipped and turned.
const FLIP_X: u32 = 1 << 31;
const FLIP_Y: u32 = 1 << 30;
/// On a hexagonal map, this bit is a turn of 60 degrees.
const FLIP_DIAGONAL: u32 = 1 << 29;
const TURN_120: u32 = 1 << 28;
pub const ALL_FLAGS: u32 = FLIP_X | FLIP_Y | FLIP_DIAGONAL | TURN_120;

/// Makes each tile when it is first used, so that a tileset's unused tiles cost nothing.
pub struct Tiles<'a> {
    assets: Assets<'a>,
    map_name: &'a str,
    map: &'a tiled::Map,
    /// For each of the map's tilesets, the gid of its first tile.
    first_gids: Vec<u32>,
    /// The tiles made so far. The key is the address of the tileset, and the tile's id.
    made: HashMap<(*const Tileset, u32), Rc<Tile>>,
}

impl<'a> Tiles<'a> {
    pub fn new(
        assets: Assets<'a>,
        map_name: &'a str,
        map: &'a tiled::Map,
        first_gids: Vec<u32>,
    ) -> Self {
        Self {
            assets,
            map_name,
            map,
            first_gids,
            made: HashMap::new(),
        }
    }

    /// The tile that a gid stands for, placed in a cell of this size and flipped as the gid says.
    pub fn stamp(&mut self, gid: u32, cell_size: Vec2) -> Result<Stamp> {
        // This number counts through all the map's tilesets. The tile is in the last tileset that starts
        // at or before it.
        let number = gid & !ALL_FLAGS;
        let tilesets = self.first_gids.iter().zip(self.map.tilesets());
        let earlier = tilesets.filter(|(first, _)| **first <= number);
        let (first_gid, tileset) = earlier
            .max_by_key(|(first, _)| **first)
            .with_context(|| format!("tile {number} is in none of the map's tilesets"))?;
        let tile = self.tile(tileset, number - first_gid)?;

        let size = match tileset.tile_render_size {
            TileRenderSize::Tile => tile.size,
            TileRenderSize::Grid => cell_size,
        };
        // A tile of any size stands on its cell's bottom left corner.
        let area = Rect::at(vec2(0.0, cell_size.y - size.y), size);
        let mut piece = piece_of(&tile, tileset, area);
        let has = |flag| gid & flag != 0;
        piece.flips = BVec2::new(has(FLIP_X), has(FLIP_Y));
        if self.map.orientation == Orientation::Hexagonal {
            let sixths_of_a_turn = u8::from(has(FLIP_DIAGONAL)) + 2 * u8::from(has(TURN_120));
            piece.rotation = f32::from(sixths_of_a_turn) * FRAC_PI_3;
        } else if has(FLIP_DIAGONAL) {
            flip_diagonally(&mut piece, size);
        }
        let solids = solids::of_tile(&tile, &piece, Rect::at(Vec2::ZERO, cell_size));
        Ok(Stamp {
            tile,
            piece: Some(piece),
            solids,
        })
    }

    /// The tile with this id in a tileset. It is made only once, and then shared.
    pub fn tile(&mut self, tileset: &Tileset, id: u32) -> Result<Rc<Tile>> {
        let key = (ptr::from_ref(tileset), id);
        if let Some(tile) = self.made.get(&key) {
            return Ok(tile.clone());
        }
        let tile = Rc::new(self.make_tile(tileset, id)?);
        self.made.insert(key, tile.clone());
        Ok(tile)
    }

    fn make_tile(&self, tileset: &Tileset, id: u32) -> Result<Tile> {
        let (picture, size) = self.picture(tileset, id)?;
        let plain = tiled::TileData::default();
        // A tile with no properties, shapes or animation may have no entry in its tileset.
        let source = tileset.get_tile(id);
        let source = source.as_deref().unwrap_or(&plain);
        let fill = match source.animation.as_deref() {
            None | Some([]) => Fill::Stretched(picture.clone()),
            Some(frames) => self.animation(tileset, frames)?,
        };
        let shapes = source.collision.iter().flat_map(|it| it.object_data());
        let shapes = shapes.map(|it| objects::without_tile(it, Plane::FLAT, self.map_name));
        Ok(Tile {
            id,
            tileset: tileset.name.clone(),
            class: source.user_type.clone(),
            properties: properties::convert(&source.properties, self.map_name),
            picture: Some(picture),
            shapes: shapes.collect(),
            fill,
            size,
        })
    }

    fn animation(&self, tileset: &Tileset, source: &[tiled::Frame]) -> Result<Fill> {
        let mut frames = Vec::new();
        let mut milliseconds = 0.0;
        for frame in source {
            // In Tiled, a frame with a duration of 0 is shown for ever.
            milliseconds += match frame.duration {
                0 => f64::INFINITY,
                duration => f64::from(duration),
            };
            let (picture, _) = self.picture(tileset, frame.tile_id)?;
            let ends_at = (milliseconds / 1000.0) as f32;
            frames.push(Frame { picture, ends_at });
        }
        Ok(Fill::Animated(frames.into()))
    }

    /// A tile's picture, and its size.
    fn picture(&self, tileset: &Tileset, id: u32) -> Result<(Picture, Vec2)> {
        match &tileset.image {
            Some(image) => cut_from_sheet(&open(self.assets, image), tileset, id),
            None => self.picture_in_collection(tileset, id),
        }
    }

    /// For a tileset that is a collection of pictures, in which each tile has a file of its own.
    fn picture_in_collection(&self, tileset: &Tileset, id: u32) -> Result<(Picture, Vec2)> {
        let missing = || format!("the tileset `{}` has no tile {id}", tileset.name);
        let tile = tileset.get_tile(id).with_context(missing)?;
        let image = tile.image.as_ref().with_context(missing)?;
        let sheet = open(self.assets, image);
        let part = tile.image_rect.unwrap_or_default();
        let part = Rect::at(
            ivec2(part.x, part.y).as_vec2(),
            ivec2(part.width, part.height).as_vec2(),
        );
        // If the tile covered the whole picture when Tiled saved it, it still does, even if the picture
        // has grown since.
        let is_whole = part == Rect::at(Vec2::ZERO, stated_size(image));
        if is_whole {
            return Ok((sheet.whole.clone(), size_of_whole(&sheet, image)));
        }
        Ok((sheet.cut(part)?, part.size()))
    }
}

/// Opens a picture that a Tiled file names, with the colour that the file says is transparent.
pub fn open(assets: Assets, image: &tiled::Image) -> Sheet {
    let clear_color = image.transparent_colour.map(properties::color);
    Sheet::open(assets, &tidy::name_of(&image.source), clear_color)
}

/// A picture's size. If the picture cannot be used, this is the size to draw its placeholder at: the
/// size that Tiled saved, but no less than the placeholder's own.
pub fn size_of_whole(sheet: &Sheet, image: &tiled::Image) -> Vec2 {
    let of_placeholder = stated_size(image).max(sheet.whole.region.size());
    sheet.size.unwrap_or(of_placeholder)
}

/// The piece that draws a tile in an area. The tileset says whether the tile keeps its proportions, and
/// how far it is offset.
pub fn piece_of(tile: &Tile, tileset: &Tileset, area: Rect) -> Piece {
    let mut scale = area.size() / tile.size;
    let mut size = area.size();
    if tileset.fill_mode == FillMode::PreserveAspectFit {
        scale = Vec2::splat(scale.min_element());
        size = tile.size * scale;
    }
    let offset = ivec2(tileset.offset_x, tileset.offset_y).as_vec2() * scale;
    Piece::new(
        tile.fill.clone(),
        Rect::centered(area.center() + offset, size),
    )
}

/// Swaps the x and y axes of a piece's picture. `size` is that of the area that the piece was fitted to.
pub fn flip_diagonally(piece: &mut Piece, size: Vec2) {
    // Swapping the axes is the same as a vertical flip and then a quarter turn. Tiled applies the x and
    // y flips after the swap, but a piece is flipped before it is turned. So those two flips trade axes.
    piece.rotation = FRAC_PI_2;
    piece.flips = BVec2::new(piece.flips.y, !piece.flips.x);
    // The turn swaps the area's width and height. This shift, in both x and y, keeps its bottom left
    // corner where it was.
    piece.center += (size.y - size.x) / 2.0;
}

/// The size that the picture had when Tiled saved the file.
fn stated_size(image: &tiled::Image) -> Vec2 {
    ivec2(image.width, image.height).as_vec2()
}

/// A tile's picture and its size, for a tileset that has all its tiles in one picture.
fn cut_from_sheet(sheet: &Sheet, tileset: &Tileset, id: u32) -> Result<(Picture, Vec2)> {
    let size = uvec2(tileset.tile_width, tileset.tile_height).as_vec2();
    let Some(sheet_size) = sheet.size else {
        // The picture cannot be used, so the tile shows the placeholder.
        return Ok((sheet.whole.clone(), size));
    };
    let margin = tileset.margin as f32;
    let spacing = tileset.spacing as f32;
    let step = size + spacing;
    // Each step is a tile and a gap. The last tile has no gap after it, so add a gap before dividing.
    let counts = ((sheet_size - margin + spacing) / step).as_uvec2();
    let columns = counts.x;
    let rows = counts.y;
    ensure!(
        id < columns * rows,
        "tile {id} of the tileset `{}` is past the end of `{}`, which has {} tiles",
        tileset.name,
        sheet.file,
        columns * rows
    );
    let corner = margin + uvec2(id % columns, id / columns).as_vec2() * step;
    Ok((sheet.cut(Rect::at(corner, size))?, size))
}
