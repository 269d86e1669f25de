//! Turns Tiled's layers into [`Layer`]s. A group does not become a layer: its members inherit its offset,
//! style and properties.

use std::collections::hash_map::Entry;
use std::vec;

use anyhow::{Context, Result};
use rustc_hash::FxHashMap;
use shared::glam::BVec2;
use shared::{Assets, Blend, Color, Rect, vec2};
use tiled::{DrawOrder, LayerType};

use super::data::CellRect;
use super::objects::{self, Plane};
use super::properties;
use super::tidy::Contents;
use super::tiles::{self, Tiles};
use crate::grid::Grid;
use crate::piece::{self, Fill, Piece};
use crate::{Layer, Shape};

pub struct LayerReader<'a> {
    assets: Assets<'a>,
    map_name: &'a str,
    map: &'a tiled::Map,
    grid: Grid,
    tiles: Tiles<'a>,
    /// For each tile layer that has yet to be read, the rectangles of cells that make it up.
    rects: vec::IntoIter<Vec<CellRect>>,
    layers: Vec<Layer>,
}

impl<'a> LayerReader<'a> {
    pub fn new(
        assets: Assets<'a>,
        map_name: &'a str,
        map: &'a tiled::Map,
        grid: Grid,
        contents: Contents,
    ) -> Self {
        Self {
            assets,
            map_name,
            map,
            grid,
            tiles: Tiles::new(assets, map_name, map, contents.first_gids),
            rects: contents.layers.into_iter(),
            layers: Vec::new(),
        }
    }

    /// Every layer, from the bottom one up.
    pub fn read(mut self) -> Result<Vec<Layer>> {
        // The top-level layers inherit from this, as a group's members do from their group.
        let mut root = Layer::new("", self.grid);
        root.style.parallax_origin = vec2(self.map.parallax_origin_x, self.map.parallax_origin_y);
        for source in self.map.layers() {
            self.add(source, &root)?;
        }
        Ok(self.layers)
    }

    fn add(&mut self, source: tiled::Layer, group: &Layer) -> Result<()> {
        let mut layer = self.empty_layer(&source, group);
        let filled = match source.layer_type() {
            LayerType::Group(members) => {
                for member in members.layers() {
                    self.add(member, &layer)?;
                }
                return Ok(());
            }
            LayerType::Tiles(_) => self.add_cells(&mut layer),
            LayerType::Objects(objects) => self.add_objects(&mut layer, objects),
            LayerType::Image(image) => {
                self.add_image(&mut layer, &image);
                Ok(())
            }
        };
        filled.with_context(|| format!("layer `{}`", layer.path))?;
        self.layers.push(layer);
        Ok(())
    }

    /// A layer with no content yet. It combines the settings of `source` with those of its group.
    fn empty_layer(&self, source: &tiled::LayerData, group: &Layer) -> Layer {
        let grid = group.grid.moved(vec2(source.offset_x, source.offset_y));
        let mut layer = Layer::new(&source.name, grid);
        if !group.path.is_empty() {
            layer.path = format!("{}/{}", group.path, source.name);
        }
        layer.class.clone_from(&source.user_type);
        layer.properties = properties::convert(&source.properties, self.map_name);
        properties::inherit(&mut layer.properties, &group.properties);
        layer.is_visible = source.visible && group.is_visible;

        let tint = source.tint_color.map_or(Color::WHITE, properties::color);
        layer.style = group.style;
        layer.style.tint = piece::multiply(group.style.tint, tint.faded(source.opacity));
        layer.style.parallax *= vec2(source.parallax_x, source.parallax_y);
        match source.blend_mode.as_str() {
            // The layer keeps its group's blend mode.
            "normal" => {}
            "add" => layer.style.blend = Blend::Add,
            "multiply" => layer.style.blend = Blend::Multiply,
            other => self.warn(
                &layer,
                &format!("the blend mode `{other}` is drawn as `normal`"),
            ),
        }
        layer
    }

    fn add_cells(&mut self, layer: &mut Layer) -> Result<()> {
        // A cell's *gid* is its tile's number, with flag bits that flip and turn the tile. A *stamp* is
        // a tile as it lies in a cell. All the cells with one gid share one stamp, which is kept here.
        let mut stamps = FxHashMap::default();
        // Tile layers are read in the file's order, so the next list of rects belongs to this layer.
        let rects = self.rects.next().unwrap_or_default();
        for rect in rects {
            for (cell, gid) in rect.cells.cells().zip(rect.gids) {
                let tile_number = gid & !tiles::ALL_FLAGS;
                let is_empty = tile_number == 0;
                if is_empty {
                    continue;
                }
                let stamp = match stamps.entry(gid) {
                    Entry::Occupied(known) => *known.get(),
                    Entry::Vacant(unknown) => {
                        let stamp = self.tiles.stamp(gid, self.grid.cell_size);
                        let stamp =
                            stamp.with_context(|| format!("cell {}, {}", cell.x, cell.y))?;
                        *unknown.insert(layer.cells.add_stamp(stamp))
                    }
                };
                layer.cells.set(cell, stamp);
            }
        }
        Ok(())
    }

    fn add_objects(&mut self, layer: &mut Layer, source: tiled::ObjectLayer) -> Result<()> {
        let plane = Plane::of(&layer.grid);
        // A *piece* is one rectangle to draw. Each is kept with its object's y, so that the pieces can be
        // sorted if the layer is drawn from the top down.
        let mut pieces = Vec::new();
        for placed in source.objects() {
            let object = objects::object(placed, plane, self.map_name, &mut self.tiles);
            let object = object.with_context(|| format!("object {}", placed.id()))?;
            if object.is_visible {
                let y = object.position.y;
                pieces.extend(object.pieces.iter().map(|it| (y, it.clone())));
            }
            if let Shape::Text(text) = &object.shape
                && object.is_visible
                && layer.is_visible
            {
                let id = &object.id;
                let warning = format!("the text {text:?} of object {id} is not drawn");
                self.warn(layer, &warning);
            }
            layer.add_object(object);
        }
        if source.draw_order == DrawOrder::TopDown {
            pieces.sort_by(|(y, _), (other_y, _)| y.total_cmp(other_y));
        }
        for (_, piece) in pieces {
            layer.add_piece(piece);
        }
        Ok(())
    }

    fn add_image(&self, layer: &mut Layer, source: &tiled::ImageLayerData) {
        let Some(image) = &source.image else {
            return;
        };
        let sheet = tiles::open(self.assets, image);
        // A picture is placed by its layer's offset alone. The layer's origin is that offset plus the
        // map's origin, which is not zero on an isometric map.
        let offset = layer.grid.origin - self.grid.origin;
        let area = Rect::at(offset, tiles::size_of_whole(&sheet, image));
        let fill = match BVec2::new(source.repeat_x, source.repeat_y) {
            BVec2::FALSE => Fill::Stretched(sheet.whole),
            axes => Fill::Endless(sheet.whole, axes),
        };
        layer.add_piece(Piece::new(fill, area));
    }

    fn warn(&self, layer: &Layer, warning: &str) {
        let map = self.map_name;
        let layer = &layer.path;
        self.assets
            .warn(&format!("`{map}`, layer `{layer}`: {warning}"));
    }
}
