//! Where cells are, on each kind of grid.
//!
//! A cell's "box" is the upright rectangle round it. A "line" is a row or a column of a staggered grid.

use shared::{IVec2, Rect, UVec2, Vec2, ivec2, vec2};

/// A cell's coordinates are clamped to this, so that sums of them cannot overflow.
const FURTHEST_CELL: f32 = 1e8;

#[derive(Clone, Copy)]
pub struct Grid {
    /// The size of a cell's box.
    pub cell_size: Vec2,
    /// The top left of the box of cell (0, 0), before any shift of a staggered line.
    pub origin: Vec2,
    pub layout: Layout,
}

#[derive(Clone, Copy)]
pub enum Layout {
    /// Rectangles. `order.x` is 1 if they are drawn from left to right, and -1 if from right to left.
    /// `order.y` is 1 if they are drawn from the top down, and -1 if from the bottom up.
    Orthogonal { order: IVec2 },
    /// Diamonds, with x running down to the right and y down to the left.
    Isometric,
    /// Hexagons or diamonds, laid out in lines. Every second line is shifted by half a cell.
    Staggered(Stagger),
}

#[derive(Clone, Copy)]
pub struct Stagger {
    /// The axis that runs across the lines: 0 (x) if they are columns, and 1 (y) if they are rows.
    pub axis: usize,
    pub shifts_odd_lines: bool,
    /// The length of a hexagon's straight sides, the two that are parallel to `axis`. For a diamond, 0.
    pub side: f32,
}

/// The cells from `min` to `max`, including both.
#[derive(Clone, Copy)]
pub struct CellRange {
    pub min: IVec2,
    pub max: IVec2,
}

impl Grid {
    pub fn orthogonal(cell_size: Vec2) -> Self {
        Self {
            cell_size,
            origin: Vec2::ZERO,
            layout: Layout::Orthogonal { order: IVec2::ONE },
        }
    }

    pub fn moved(self, by: Vec2) -> Self {
        Self {
            origin: self.origin + by,
            ..self
        }
    }

    /// The upright box round a cell.
    pub fn area_of(&self, cell: IVec2) -> Rect {
        let at = cell.as_vec2();
        let top_left = match self.layout {
            Layout::Orthogonal { .. } => at * self.cell_size,
            Layout::Isometric => vec2(at.x - at.y, at.x + at.y) * self.cell_size / 2.0,
            Layout::Staggered(stagger) => {
                let mut top_left = at * stagger.step(self.cell_size);
                if stagger.is_shifted(cell) {
                    let along_line = 1 - stagger.axis;
                    top_left[along_line] += self.cell_size[along_line] / 2.0;
                }
                top_left
            }
        };
        Rect::at(self.origin + top_left, self.cell_size)
    }

    /// The cell that a point is in.
    pub fn cell_at(&self, point: Vec2) -> IVec2 {
        let from_origin = point - self.origin;
        match self.layout {
            Layout::Orthogonal { .. } => floor(from_origin / self.cell_size),
            Layout::Isometric => {
                // The point is measured in cells, from the top tip of the diamond of cell (0, 0).
                let from_tip = from_origin / self.cell_size - vec2(0.5, 0.0);
                floor(vec2(from_tip.y + from_tip.x, from_tip.y - from_tip.x))
            }
            Layout::Staggered(stagger) => {
                // The boxes of neighbouring lines overlap, so the point may be in any of four cells:
                // `last`, or one that comes just before it in x, in y or in both. It is in the nearest.
                let last = floor(from_origin / stagger.step(self.cell_size));
                let candidates = [IVec2::ZERO, IVec2::X, IVec2::Y, IVec2::ONE].map(|it| last - it);
                let distance = |cell: &IVec2| stagger.distance(self.area_of(*cell), point);
                let nearer = |a: &IVec2, b: &IVec2| distance(a).total_cmp(&distance(b));
                candidates.into_iter().min_by(nearer).unwrap_or(last)
            }
        }
    }

    /// A range that contains every cell which reaches into an area, and perhaps a few more. `reach` is
    /// the rectangle that a cell's content may cover, measured from the top left of the cell's box.
    pub fn cells_reaching(&self, area: Rect, reach: Rect) -> CellRange {
        // A cell reaches into the area only if its centre is within `centers`. The first such cell lies
        // up and to the left, where the bottom right of its content just touches the area's top left.
        let first_top_left = area.top_left() - reach.bottom_right();
        let first_center = first_top_left + self.cell_size / 2.0;
        let centers = Rect::at(first_center, area.size() + reach.size());
        let [a, b, c, d] = centers.corners().map(|it| self.cell_at(it));
        // One more cell is added all round, since a staggered grid's lines zigzag.
        CellRange {
            min: a.min(b).min(c).min(d) - 1,
            max: a.max(b).max(c).max(d) + 1,
        }
    }

    /// The upright box round a rectangle of cells.
    pub fn area_of_range(&self, range: CellRange) -> Rect {
        let CellRange { min, max } = range;
        // On a staggered grid, the four corner cells are not enough. If the range's first and last lines
        // are both shifted, or both unshifted, its second line sticks out past them.
        let second = (min + 1).min(max);
        let mut points = Vec::new();
        for x in [min.x, second.x, max.x] {
            for y in [min.y, second.y, max.y] {
                points.extend(self.area_of(ivec2(x, y)).corners());
            }
        }
        Rect::around(&points)
    }

    /// Cells are drawn in the order of this key. Keys are compared number by number, from the first.
    pub fn draw_order(&self, cell: IVec2) -> [i32; 3] {
        match self.layout {
            Layout::Orthogonal { order } => [cell.y * order.y, cell.x * order.x, 0],
            Layout::Isometric => [cell.x + cell.y, cell.x, 0],
            // If the lines are columns, the shifted cells of a row lie half a cell lower, so they are
            // drawn after the others. If the lines are rows, the middle number is the same for a whole
            // row.
            Layout::Staggered(stagger) => [cell.y, stagger.is_shifted(cell).into(), cell.x],
        }
    }
}

impl Stagger {
    fn is_shifted(self, cell: IVec2) -> bool {
        let is_odd = cell[self.axis] & 1 == 1;
        is_odd == self.shifts_odd_lines
    }

    /// How far a cell's tip reaches past the end of its straight sides. As in Tiled, any fraction of a
    /// pixel is dropped.
    fn tip(self, cell_size: Vec2) -> f32 {
        ((cell_size[self.axis] - self.side) / 2.0).trunc()
    }

    /// The distance in pixels from one cell to the next, on each axis.
    fn step(self, cell_size: Vec2) -> Vec2 {
        let mut step = cell_size;
        step[self.axis] = self.tip(cell_size) + self.side;
        step
    }

    /// How far a point is from a cell's middle, scaled to the cell's shape: it is under 1 inside the
    /// hexagon or diamond, and exactly 1 on its edge.
    fn distance(self, cell_box: Rect, point: Vec2) -> f32 {
        let half = cell_box.size() / 2.0;
        let away = (point - cell_box.center()).abs();
        let along_line = 1 - self.axis;
        // This is 0 in the middle, and 1 on the straight sides.
        let sideways = away[along_line] / half[along_line];
        // The further a point is to the side, the nearer the slanted edge is to the middle.
        let inset = sideways * self.tip(cell_box.size());
        // So this is 0 in the middle, and 1 all along the slanted edges.
        let towards_tip = (away[self.axis] + inset) / half[self.axis];
        // A point must be inside both kinds of edge, so the larger number counts.
        sideways.max(towards_tip)
    }
}

impl CellRange {
    /// The cells of a grid of this size. A width or a height of 0 counts as 1.
    pub fn of_size(size: UVec2) -> Self {
        Self {
            min: IVec2::ZERO,
            max: size.as_ivec2().max(IVec2::ONE) - 1,
        }
    }

    pub fn contains(self, cell: IVec2) -> bool {
        cell.cmpge(self.min).all() && cell.cmple(self.max).all()
    }

    pub fn union(self, other: Self) -> Self {
        Self {
            min: self.min.min(other.min),
            max: self.max.max(other.max),
        }
    }

    pub fn count(self) -> u64 {
        let size = (self.max - self.min + 1).max(IVec2::ZERO);
        size.x as u64 * size.y as u64
    }

    /// Row by row.
    pub fn cells(self) -> impl Iterator<Item = IVec2> {
        let Self { min, max } = self;
        (min.y..=max.y).flat_map(move |y| (min.x..=max.x).map(move |x| ivec2(x, y)))
    }
}

/// Rounds down to a whole cell, no further out than [`FURTHEST_CELL`].
fn floor(cells: Vec2) -> IVec2 {
    let limit = Vec2::splat(FURTHEST_CELL);
    cells.floor().max(-limit).min(limit).as_ivec2()
}
