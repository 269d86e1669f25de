//! From Tiled's files to a [`Map`].
//!
//! First [`tidy`] checks each file and reads its cells. Then the crate `tiled` reads the rest.

mod data;
mod layers;
mod objects;
mod properties;
mod reader;
mod tag;
mod tidy;
mod tiles;

use anyhow::{Result, bail, ensure};
use shared::{Assets, Rect, Vec2, ivec2, uvec2, vec2};
use tiled::{Orientation, RenderOrder, StaggerAxis, StaggerIndex};

use crate::grid::{CellRange, Grid, Layout, Stagger};
use crate::{Layer, Map, limits};
use layers::LayerReader;

pub fn parse(assets: Assets, name: &str) -> Result<Map> {
    let (source, contents) = reader::read(assets, name)?;
    let grid = grid_of(&source)?;
    let layers = LayerReader::new(assets, name, &source, grid, contents).read()?;

    let mut cells = CellRange::of_size(uvec2(source.width, source.height));
    if source.infinite() {
        cells = cells_in_use(&layers).unwrap_or(cells);
    }
    let mut area = grid.area_of_range(cells);
    if !source.infinite() {
        // A finite map's area starts at the origin. Its cells usually do too, but not in a staggered map
        // whose only row or column is shifted by half a cell.
        area = Rect::at(Vec2::ZERO, area.bottom_right());
    }
    let furthest = area.top_left().abs().max(area.bottom_right().abs());
    limits::check_reach(furthest.max_element() as u64)?;

    let mut map = Map::new(name, grid, cells, area);
    map.layers = layers;
    map.properties = properties::convert(&source.properties, name);
    map.background_color = source.background_color.map(properties::color);
    // The map does not draw this colour itself, and warns if the game never asks for it.
    map.has_unused_color.set(map.background_color.is_some());
    Ok(map)
}

fn grid_of(map: &tiled::Map) -> Result<Grid> {
    let mut cell_size = uvec2(map.tile_width, map.tile_height).as_vec2();
    let mut origin = Vec2::ZERO;
    let layout = match map.orientation {
        Orientation::Orthogonal => Layout::Orthogonal {
            order: match map.render_order {
                RenderOrder::RightDown => ivec2(1, 1),
                RenderOrder::RightUp => ivec2(1, -1),
                RenderOrder::LeftDown => ivec2(-1, 1),
                RenderOrder::LeftUp => ivec2(-1, -1),
            },
        },
        Orientation::Isometric => {
            // Each row starts half a cell further left than the one before. So the first row is moved
            // right, until the first cell of the last row touches the map's left edge.
            origin = vec2((map.height as f32 - 1.0) * cell_size.x / 2.0, 0.0);
            Layout::Isometric
        }
        Orientation::Staggered | Orientation::Hexagonal => {
            // In these maps, Tiled rounds a cell's size down to an even number, so that half a cell is a
            // whole number of pixels.
            cell_size = (cell_size / 2.0).floor() * 2.0;
            Layout::Staggered(stagger_of(map))
        }
        Orientation::Oblique => {
            bail!("an oblique map cannot be drawn; give it another orientation")
        }
    };
    ensure!(
        cell_size.min_element() > 0.0,
        "its tiles of {} by {} pixels are too small",
        map.tile_width,
        map.tile_height
    );
    Ok(Grid {
        cell_size,
        origin,
        layout,
    })
}

fn stagger_of(map: &tiled::Map) -> Stagger {
    let side = match map.orientation {
        Orientation::Hexagonal => map.hex_side_length.unwrap_or(0).max(0),
        _ => 0,
    };
    Stagger {
        axis: match map.stagger_axis {
            StaggerAxis::X => 0,
            StaggerAxis::Y => 1,
        },
        shifts_odd_lines: map.stagger_index == StaggerIndex::Odd,
        side: side as f32,
    }
}

fn cells_in_use(layers: &[Layer]) -> Option<CellRange> {
    let ranges = layers.iter().filter_map(|it| it.cells.used);
    ranges.reduce(CellRange::union)
}
