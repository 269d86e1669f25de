//! Triangles on their way to SDL. Nothing that the game sends gets past here unchecked.

use sdl2::pixels;
use sdl2::rect::FPoint;
use sdl2::render;
use shared::abi::Pen;
use shared::{Color, Rect, Vec2, Vertex};

/// SDL's software renderer overflows on triangles that reach much further out than this.
const MARGIN: f32 = 1024.0;

/// One batch of triangles, in the pixels of the picture being painted.
pub struct Mesh {
    pub vertices: Vec<render::Vertex>,
    pub indices: Vec<u32>,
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
    #[inline]
    pub fn add<const N: usize>(&mut self, mut corners: [Vertex; N]) {
        let Pen {
            x_axis,
            y_axis,
            origin,
            ..
        } = self.pen;
        let (mut min, mut max, mut sum) = (Vec2::INFINITY, Vec2::NEG_INFINITY, Vec2::ZERO);
        for Vertex { position, uv, .. } in &mut corners {
            *position = origin + x_axis * position.x + y_axis * position.y;
            (min, max, sum) = (
                min.min(*position),
                max.max(*position),
                sum + (*position + *uv) * 0.0,
            );
        }
        let seen = self.visible;
        if sum != Vec2::ZERO
            || max.x <= seen.x
            || max.y <= seen.y
            || min.x >= seen.right()
            || min.y >= seen.bottom()
        {
            return;
        }
        if let Some(opacity) = self.ghostliness {
            // The ghost of a scrolling backdrop would only veil the rest.
            if (max - min).cmpgt(seen.size() / 2.0).any() {
                return;
            }
            corners
                .iter_mut()
                .for_each(|it| it.color = it.color.faded(opacity));
        }
        let safe = seen.grown(MARGIN);
        match safe.contains(min) && safe.contains(max) {
            true => self.fan(&corners),
            false => self.fan(&clipped(&corners, safe)),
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
        self.add::<4>(std::array::from_fn(|at| Vertex {
            position: corners[at],
            uv: uvs[at],
            color,
        }));
    }

    #[inline]
    fn fan(&mut self, corners: &[Vertex]) {
        let first = self.vertices.len() as u32;
        self.vertices.extend(corners.iter().map(
            |&Vertex {
                 position,
                 uv,
                 color,
             }| render::Vertex {
                position: FPoint::new(position.x, position.y),
                color: pixels::Color::RGBA(color.r, color.g, color.b, color.a),
                // One coordinate outside the picture would make SDL refuse the whole batch.
                tex_coord: FPoint::new(uv.x.clamp(0.0, 1.0), uv.y.clamp(0.0, 1.0)),
            },
        ));
        for last in first + 2..first + corners.len() as u32 {
            self.indices.extend_from_slice(&[first, last - 1, last]);
        }
    }
}

/// The part of a convex shape that is inside `area`, cut one edge at a time.
#[cold]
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
