//! Triangles on their way into a draw list. Nothing that the game sends gets past here unchecked.

use std::ops::Range;

use kit::abi::Pen;
use kit::glam::{Vec4, Vec4Swizzles};
use kit::{Color, Rect, Vec2, Vertex};

use super::list::DrawList;

/// SDL's software renderer overflows on triangles that reach much further out than this.
const MARGIN: f32 = 1024.0;

/// Adds triangles to a list, in the pixels of the picture being painted.
pub struct Mesh {
    pub list: DrawList,
    /// The first vertex and the first triangle of the batch that is under way.
    batch: (usize, usize),
    pub pen: Pen,
    /// What can be seen of the picture.
    pub visible: Rect,
    /// The opacity of the ghosts that are being added, if any are.
    pub ghost_opacity: Option<f32>,
}

impl Default for Mesh {
    fn default() -> Self {
        Self {
            list: DrawList::default(),
            batch: (0, 0),
            pen: Pen::PLAIN,
            visible: Rect::default(),
            ghost_opacity: None,
        }
    }
}

impl Mesh {
    /// How many pixels one of the game's is.
    pub fn zoom(&self) -> f32 {
        self.pen.x_axis.length()
    }

    /// The vertices and the triangles that have been added since this was last called.
    pub fn end_batch(&mut self) -> (Range<usize>, Range<usize>) {
        let end = (self.list.vertices.len(), self.list.triangles.len());
        let start = std::mem::replace(&mut self.batch, end);
        (start.0..end.0, start.1..end.1)
    }

    /// Forgets what has been painted, and keeps the memory.
    pub fn clear(&mut self) {
        self.batch = (0, 0);
        self.list.batches.clear();
        self.list.vertices.clear();
        self.list.triangles.clear();
        self.list.new_glyphs.clear();
    }

    /// Adds a triangle or a convex quad, unless it is out of sight or not made of numbers.
    #[inline(always)]
    pub fn add<const N: usize>(&mut self, mut corners: [Vertex; N]) {
        // A position and its `uv` go through each step together, as one SIMD vector.
        let join = |position: Vec2, uv: Vec2| Vec4::from((position, uv));
        let origin = join(self.pen.origin, Vec2::ZERO);
        let x_axis = join(self.pen.x_axis, Vec2::ONE);
        let y_axis = join(self.pen.y_axis, Vec2::ZERO);
        let (mut min, mut max) = (Vec4::INFINITY, Vec4::NEG_INFINITY);
        // Zero times a number is zero, but zero times NaN or infinity is NaN.
        let mut zero = Vec4::ZERO;
        for corner in &mut corners {
            let given = join(corner.position, corner.uv);
            let moved = origin + x_axis * given.xxzw() + y_axis * given.yyyy();
            (min, max, zero) = (min.min(moved), max.max(moved), zero + moved * 0.0);
            corner.position = moved.xy();
        }
        let (seen, min, max) = (self.visible, min.xy(), max.xy());
        let is_seen = max.cmpgt(seen.top_left()) & min.cmplt(seen.bottom_right());
        if zero != Vec4::ZERO || !is_seen.all() {
            return;
        }
        if let Some(opacity) = self.ghost_opacity {
            // The ghost of a scrolling backdrop would only veil the rest.
            if (max - min).cmpgt(seen.size() / 2.0).any() {
                return;
            }
            for corner in &mut corners {
                corner.color = corner.color.faded(opacity);
            }
        }
        let safe = seen.grown(MARGIN);
        match safe.contains(min) && safe.contains(max) {
            true => self.fan(corners),
            false => self.clip(&corners, safe),
        }
    }

    /// The same, in one colour with no picture.
    pub fn fill<const N: usize>(&mut self, corners: [Vec2; N], color: Color) {
        self.add(corners.map(|position| Vertex {
            position,
            uv: Vec2::ZERO,
            color,
        }));
    }

    /// The same, with a part of a picture, in fractions of its size.
    #[inline]
    pub fn textured(&mut self, corners: [Vec2; 4], part: Rect, color: Color) {
        let uvs = part.corners();
        let corner = |at: usize| Vertex {
            position: corners[at],
            uv: uvs[at],
            color,
        };
        self.add([corner(0), corner(1), corner(2), corner(3)]);
    }

    #[cold]
    fn clip(&mut self, corners: &[Vertex], area: Rect) {
        let corners = clipped(corners, area);
        for last in 2..corners.len() {
            self.fan([corners[0], corners[last - 1], corners[last]]);
        }
    }

    #[inline(always)]
    fn fan<const N: usize>(&mut self, mut corners: [Vertex; N]) {
        let first = (self.list.vertices.len() - self.batch.0) as u32;
        for corner in &mut corners {
            // One coordinate outside the picture would make SDL refuse the whole batch.
            corner.uv = corner.uv.clamp(Vec2::ZERO, Vec2::ONE);
        }
        self.list.vertices.extend_from_slice(&corners);
        for last in 2..N as u32 {
            self.list
                .triangles
                .push([first, first + last - 1, first + last]);
        }
    }
}

/// The part of a convex shape that is inside `area`, cut one edge at a time.
fn clipped(corners: &[Vertex], area: Rect) -> Vec<Vertex> {
    let edges = [
        (0, area.x, 1.0),
        (0, area.right(), -1.0),
        (1, area.y, 1.0),
        (1, area.bottom(), -1.0),
    ];
    edges
        .into_iter()
        .fold(corners.to_vec(), |corners, (axis, edge, inward)| {
            let depth = |it: &Vertex| (f64::from(it.position[axis]) - f64::from(edge)) * inward;
            let mut kept = Vec::new();
            for (from, to) in corners.iter().zip(corners.iter().cycle().skip(1)) {
                kept.extend((depth(from) >= 0.0).then_some(*from));
                if (depth(from) >= 0.0) != (depth(to) >= 0.0) {
                    let along = depth(from) / (depth(from) - depth(to));
                    let [start, end] = [from, to].map(|it| it.position.as_dvec2());
                    let mut position = start.lerp(end, along).as_vec2();
                    position[axis] = edge;
                    kept.push(Vertex {
                        position,
                        uv: from.uv.lerp(to.uv, along as f32),
                        color: from.color.lerp(to.color, along as f32),
                    });
                }
            }
            kept
        })
}
