//! The cells of one layer of a map, and the tile that lies in each.

use std::rc::Rc;

use rustc_hash::FxHashMap;
use shared::motion::Solid;
use shared::{IVec2, Rect};

use crate::Tile;
use crate::grid::{CellRange, Grid};
use crate::nearby::entries_within;
use crate::piece::Piece;

/// Cells are kept in *chunks*: squares with this many cells on each side. A chunk exists only if one of
/// its cells is used, so the empty parts of a map take no room.
pub const CHUNK_SIDE: i32 = 16;

/// A chunk's cells, row by row. Each is 0 if it is empty, or else a [`StampId`].
type Chunk = [u32; (CHUNK_SIDE * CHUNK_SIDE) as usize];

/// A tile as it lies in a cell, with its flips. All the cells that look alike share one stamp. So the
/// stamp's positions are measured from the top left of a cell, and not from the map's origin.
pub struct Stamp {
    pub tile: Rc<Tile>,
    /// What the stamp draws, if anything. For an LDtk tile this is `None`, since the layer itself holds
    /// the pieces that draw its tiles. An LDtk IntGrid value with no tileset does draw a piece.
    pub piece: Option<Piece>,
    pub solids: Vec<Solid>,
}

/// A stamp's index in `Cells::stamps` plus one. The one is added since 0 stands for an empty cell.
#[derive(Clone, Copy)]
pub struct StampId(u32);

#[derive(Default)]
pub struct Cells {
    stamps: Vec<Stamp>,
    chunks: FxHashMap<IVec2, Box<Chunk>>,
    /// How far a stamp may stick out of its cell. This rectangle is measured from a cell's top left,
    /// and contains the pictures and solids of all the stamps.
    reach: Rect,
    /// The smallest range that contains every cell with a stamp.
    pub used: Option<CellRange>,
}

impl Cells {
    pub fn add_stamp(&mut self, stamp: Stamp) -> StampId {
        let mut points = self.reach.corners().to_vec();
        points.extend(stamp.piece.iter().flat_map(|it| it.area().corners()));
        points.extend(stamp.solids.iter().flat_map(|it| it.area.corners()));
        self.reach = Rect::around(&points);
        self.stamps.push(stamp);
        StampId(self.stamps.len() as u32)
    }

    pub fn set(&mut self, cell: IVec2, StampId(id): StampId) {
        let empty = || Box::new([0; _]);
        let chunk = self.chunks.entry(chunk_of(cell)).or_insert_with(empty);
        chunk[place_in_chunk(cell)] = id;
        let alone = CellRange {
            min: cell,
            max: cell,
        };
        self.used = Some(self.used.unwrap_or(alone).union(alone));
    }

    pub fn get(&self, cell: IVec2) -> Option<&Stamp> {
        let chunk = self.chunks.get(&chunk_of(cell))?;
        self.stamp_in(chunk, cell)
    }

    /// The cells whose stamps may reach into an area, in the order in which they are drawn.
    pub fn near(&self, grid: &Grid, area: Rect) -> Vec<(IVec2, &Stamp)> {
        let mut found = self.within(grid.cells_reaching(area, self.reach));
        // `found` has runs of cells that are in order already, which makes a stable sort quick.
        found.sort_by_key(|(cell, _)| grid.draw_order(*cell));
        found
    }

    /// The cells in a range that have a stamp, in no particular order.
    pub fn within(&self, range: CellRange) -> Vec<(IVec2, &Stamp)> {
        let chunks = CellRange {
            min: chunk_of(range.min),
            max: chunk_of(range.max),
        };
        let mut found = Vec::new();
        for (&chunk_position, chunk) in entries_within(&self.chunks, chunks) {
            let first_cell = chunk_position * CHUNK_SIDE;
            let last_cell = first_cell + CHUNK_SIDE - 1;
            let range_in_chunk = CellRange {
                min: range.min.max(first_cell),
                max: range.max.min(last_cell),
            };
            for cell in range_in_chunk.cells() {
                if let Some(stamp) = self.stamp_in(chunk, cell) {
                    found.push((cell, stamp));
                }
            }
        }
        found
    }

    fn stamp_in(&self, chunk: &Chunk, cell: IVec2) -> Option<&Stamp> {
        match chunk[place_in_chunk(cell)] {
            0 => None,
            id => self.stamps.get(id as usize - 1),
        }
    }
}

fn chunk_of(cell: IVec2) -> IVec2 {
    cell.div_euclid(IVec2::splat(CHUNK_SIDE))
}

fn place_in_chunk(cell: IVec2) -> usize {
    let place = cell.rem_euclid(IVec2::splat(CHUNK_SIDE));
    (place.y * CHUNK_SIDE + place.x) as usize
}
