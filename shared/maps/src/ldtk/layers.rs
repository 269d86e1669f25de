//! Turns LDtk's layers into [`Layer`]s.
//!
//! An *IntGrid* is a layer whose cells hold numbers, such as 1 for a wall. A [`Stamp`] says which tile a
//! cell has, and where the cell is solid. A [`Piece`] is one rectangle to draw.

use std::collections::hash_map::Entry;
use std::rc::Rc;

use anyhow::{Context, Result, ensure};
use ldtk2::{LayerDefinition, LayerInstance};
use rustc_hash::FxHashMap;
use shared::glam::BVec2;
use shared::{Color, Rect, UVec2, Vec2, vec2};

use super::{LevelReader, pair, parse_color, point, square_grid};
use crate::cells::Stamp;
use crate::grid::CellRange;
use crate::piece::{Fill, Piece};
use crate::{Layer, Properties, Tile, Value, solids};

/// LDtk shrinks a distant layer no further than this.
const MIN_SCALE: f32 = 0.01;

// The bits of a placed tile's field `f`.
const FLIP_X: i64 = 1;
const FLIP_Y: i64 = 2;

impl LevelReader<'_> {
    /// Reads one layer. `level` is the area of the whole level.
    pub(super) fn layer(&mut self, source: &LayerInstance, level: Rect) -> Result<Layer> {
        let mut definitions = self.project.definitions.layers.iter();
        let definition = definitions.find(|it| it.uid == source.layer_def_uid);
        let definition = definition.context("the project has no such layer")?;

        let offset = point(source.px_total_offset_x, source.px_total_offset_y);
        let grid = square_grid(source.grid_size)?.moved(offset);
        let mut layer = Layer::new(&source.identifier, grid);
        layer.is_visible = source.visible;
        layer.is_int_grid = source.layer_instance_type == "IntGrid";
        layer.style.tint = Color::WHITE.faded(source.opacity as f32);
        set_parallax(&mut layer, definition, level);

        let size = point(source.c_wid, source.c_hei).as_uvec2();
        // This fails if the map has too many cells in all.
        self.cell_count.add(size)?;
        if layer.is_int_grid {
            add_values(&mut layer, source, definition, size)?;
        }
        if let Some(tileset_uid) = source.tileset_def_uid {
            self.add_tiles(&mut layer, source, definition, tileset_uid)?;
        }
        for entity in &source.entity_instances {
            let object = self.entity(entity, &layer);
            let object = object.with_context(|| format!("entity `{}`", entity.identifier))?;
            for piece in &object.pieces {
                layer.add_piece(piece.clone());
            }
            layer.add_object(object);
        }
        Ok(layer)
    }

    /// Adds a layer's tiles. They may be stacked, and may lie off the grid. So each is drawn as a piece
    /// of its own. A cell's stamp draws nothing, and stands for the tile that is on top.
    fn add_tiles(
        &mut self,
        layer: &mut Layer,
        source: &LayerInstance,
        definition: &LayerDefinition,
        tileset_uid: i64,
    ) -> Result<()> {
        let tileset = self.tilesets.get(tileset_uid)?;
        // The pivot is a point given as fractions of a rectangle's size: (0, 0) is the top left.
        let pivot = vec2(
            definition.tile_pivot_x as f32,
            definition.tile_pivot_y as f32,
        );
        let cell_size = layer.grid.cell_size;
        // The tile and the stamp for each tile id, made when the id is first met.
        let mut known = FxHashMap::default();
        for placed in source.auto_layer_tiles.iter().chain(&source.grid_tiles) {
            let tile_id = placed.t;
            let (tile, stamp) = match known.entry(tile_id) {
                Entry::Occupied(entry) => entry.into_mut(),
                Entry::Vacant(entry) => {
                    let corner_in_sheet = pair(&placed.src)?;
                    let tile = Rc::new(tileset.tile(tile_id, corner_in_sheet)?);
                    let stamp = layer.cells.add_stamp(stamp_of(&tile, cell_size));
                    entry.insert((tile, stamp))
                }
            };
            let position = pair(&placed.px)?;
            let cell = Rect::at(layer.grid.origin + position, cell_size);
            // An IntGrid's cells hold its values, and its tiles are only drawn.
            if !layer.is_int_grid {
                layer.cells.set(layer.cell_at(cell.center()), *stamp);
            }
            if tile.picture.is_none() {
                continue;
            }
            // A tile may differ in size from its cell. It is placed so that its pivot lies on the cell's
            // pivot. A flip then mirrors the tile's position about the cell's middle.
            let flips = BVec2::new(placed.f & FLIP_X != 0, placed.f & FLIP_Y != 0);
            let corner_in_cell = (cell_size - tileset.tile_size()) * pivot;
            // From the cell's middle to the tile's middle. `tile.size` is less than the tileset's usual
            // size if the edge of the sheet cuts the tile short.
            let from_middle = corner_in_cell + (tile.size - cell_size) / 2.0;
            let center = cell.center() + Vec2::select(flips, -from_middle, from_middle);
            layer.add_piece(Piece {
                flips,
                opacity: placed.a as f32,
                ..Piece::new(tile.fill.clone(), Rect::centered(center, tile.size))
            });
        }
        let has_tiles = !known.is_empty();
        if has_tiles && tileset.sheet.is_none() && layer.is_visible {
            let reason = tileset.why_blank();
            let name = &layer.name;
            self.warn(&format!("the layer `{name}` is not drawn, since {reason}"));
        }
        Ok(())
    }
}

fn set_parallax(layer: &mut Layer, definition: &LayerDefinition, level: Rect) {
    // LDtk's factor is how far the layer lags behind the map: 0 moves with it, and 1 stands still.
    let lag = vec2(
        definition.parallax_factor_x as f32,
        definition.parallax_factor_y as f32,
    );
    layer.style.parallax = 1.0 - lag;
    if definition.parallax_scaling {
        layer.style.scale = (1.0 - lag.x).max(MIN_SCALE);
    } else {
        layer.style.parallax_origin = level.center();
    }
}

/// Fills the cells of an IntGrid with its values. `size` is in cells.
fn add_values(
    layer: &mut Layer,
    source: &LayerInstance,
    definition: &LayerDefinition,
    size: UVec2,
) -> Result<()> {
    let values = &source.int_grid_csv;
    ensure!(
        values.len() == size.element_product() as usize,
        "it is {} by {} cells, but has {} values",
        size.x,
        size.y,
        values.len()
    );
    // The editor shows an IntGrid as coloured squares, or as tiles if the layer has a tileset.
    let shows_colors = source.tileset_def_uid.is_none();
    let cell_size = layer.grid.cell_size;
    let mut stamps = FxHashMap::default();
    for value in &definition.int_grid_values {
        let tile = Rc::new(tile_of_value(value, definition, cell_size)?);
        let mut stamp = stamp_of(&tile, cell_size);
        if shows_colors {
            let area = Rect::at(Vec2::ZERO, cell_size);
            stamp.piece = Some(Piece::new(tile.fill.clone(), area));
        }
        stamps.insert(value.value, layer.cells.add_stamp(stamp));
    }
    for (cell, value) in CellRange::of_size(size).cells().zip(values) {
        if *value != 0 {
            let unknown = || format!("it has the value {value}, which the project does not list");
            let stamp = stamps.get(value).with_context(unknown)?;
            layer.cells.set(cell, *stamp);
        }
    }
    Ok(())
}

/// The tile that stands for one of an IntGrid's values: a plain square in the value's colour.
fn tile_of_value(
    value: &ldtk2::IntGridValueDefinition,
    definition: &LayerDefinition,
    size: Vec2,
) -> Result<Tile> {
    let color = parse_color(&value.color)?;
    let mut properties = Properties::default();
    properties.add("color", Value::Color(color));
    let mut groups = definition.int_grid_values_groups.iter();
    if let Some(group) = groups.find(|it| it.uid == value.group_uid)
        && let Some(name) = &group.identifier
    {
        properties.add("group", Value::Text(name.clone()));
    }
    Ok(Tile {
        id: value.value as u32,
        tileset: definition.identifier.clone(),
        class: value.identifier.clone().unwrap_or_default(),
        properties,
        picture: None,
        shapes: Vec::new(),
        fill: Fill::Color(color),
        size,
    })
}

/// A stamp that is solid all over its cell, and is not drawn.
fn stamp_of(tile: &Rc<Tile>, cell_size: Vec2) -> Stamp {
    let cell = Rect::at(Vec2::ZERO, cell_size);
    Stamp {
        tile: tile.clone(),
        piece: None,
        solids: solids::of_area(cell, &tile.class, &tile.properties),
    }
}
