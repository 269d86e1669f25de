//! Triangles on their way to SDL. Nothing that the game sends gets past here unchecked.

use sdl2::pixels;
use sdl2::rect::FPoint;
use sdl2::render;
use shared::abi::Pen;
use shared::glam::{Vec4, Vec4Swizzles};
use shared::{Color, Rect, Vec2, Vertex};

/// SDL's software renderer overflows on triangles that reach much further out than this.
const MARGIN: f32 = 1024.0;

/// One batch of triangles, in the pixels of the picture being painted.
pub struct Mesh {
    pub vertices: Vec<render::Vertex>,
    pub indices: Vec<[u32; 3]>,
    pub pen: Pen,
    /// What can be seen of the picture.
    pub visible: Rect,
    /// The opacity of the ghosts that are being added, if any are.
    pub ghostliness: Option<f32>,
}

impl Default for Mesh {
    fn default() -> Self {
        Self {
            vertices: Vec::new(),
            indices: Vec::new(),
            pen: Pen::PLAIN,
            visible: Rect::default(),
            ghostliness: None,
        }
    }
}

impl Mesh {
    /// How many pixels one of the game's is.
    pub fn zoom(&self) -> f32 {
        self.pen.x_axis.length()
    }

    /// Adds a triangle or a convex quad, unless it is out of sight or not made of numbers.
    #[inline(always)]
    pub fn add<const N: usize>(&mut self, mut corners: [Vertex; N]) {
        // A position and its `uv` go through each step together, as one SIMD vector.
        let join = |position: Vec2, uv: Vec2| Vec4::from((position, uv));
        let origin = join(self.pen.origin, Vec2::ZERO);
        let (x_axis, y_axis) = (
            join(self.pen.x_axis, Vec2::ONE),
            join(self.pen.y_axis, Vec2::ZERO),
        );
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
        if let Some(opacity) = self.ghostliness {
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
    fn fan<const N: usize>(&mut self, corners: [Vertex; N]) {
        let first = self.vertices.len() as u32;
        let mut converted = [for_sdl(corners[0]); N];
        for at in 1..N {
            converted[at] = for_sdl(corners[at]);
        }
        self.vertices.extend_from_slice(&converted);
        for last in 2..N as u32 {
            self.indices.push([first, first + last - 1, first + last]);
        }
    }
}

#[inline(always)]
fn for_sdl(
    Vertex {
        position,
        uv,
        color,
    }: Vertex,
) -> render::Vertex {
    // One coordinate outside the picture would make SDL refuse the whole batch.
    let uv = uv.clamp(Vec2::ZERO, Vec2::ONE);
    render::Vertex {
        position: FPoint::new(position.x, position.y),
        color: pixels::Color::RGBA(color.r, color.g, color.b, color.a),
        tex_coord: FPoint::new(uv.x, uv.y),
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
                    let mut position = from
                        .position
                        .as_dvec2()
                        .lerp(to.position.as_dvec2(), along)
                        .as_vec2();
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
