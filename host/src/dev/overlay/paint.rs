//! Turns egui's meshes into a draw list, so that the game's painter can paint the overlay too.

use std::collections::HashMap;
use std::ops::Range;

use egui::epaint::{ImageData, ImageDelta, Primitive};
use egui::{ClippedPrimitive, Mesh, Pos2, TexturesDelta};
use host_core::paint::{
    Batch, Corner, DrawList, FilteredTexture, Paint, Painter, Style, TextureId, pixels_in,
};
use image::RgbaImage;
use kit::picture::Filter;
use kit::{Color, Rect, UVec2, Vec2, uvec2, vec2};

/// What egui has last laid out.
#[derive(Default)]
pub struct Meshes {
    shapes: Vec<ClippedPrimitive>,
    /// Egui measures in *points*. This is how many pixels one point is.
    pixels_per_point: f32,
    /// The window's size in pixels.
    window_size: UVec2,
    texture_sizes: HashMap<egui::TextureId, Vec2>,
}

impl Meshes {
    pub fn set(
        &mut self,
        shapes: Vec<ClippedPrimitive>,
        pixels_per_point: f32,
        window_size: UVec2,
    ) {
        self.shapes = shapes;
        self.pixels_per_point = pixels_per_point;
        self.window_size = window_size;
    }

    pub fn is_empty(&self) -> bool {
        self.shapes.is_empty()
    }

    /// Paints the meshes. Also carries out the `changes` to egui's textures, and empties that list.
    pub fn paint(
        &mut self,
        changes: &mut TexturesDelta,
        painter: &mut dyn Painter,
        target: TextureId,
    ) {
        for (id, patches) in changes.set.drain() {
            for patch in patches {
                self.upload(id, &patch, painter);
            }
        }
        painter.paint(&self.draw_list(target));
        for id in changes.free.drain() {
            painter.free_texture(texture(id));
            self.texture_sizes.remove(&id);
        }
    }

    /// Copies a patch of pixels into a texture. A patch with no position is the whole texture, so the
    /// texture is first made at that size.
    fn upload(&mut self, id: egui::TextureId, patch: &ImageDelta, painter: &mut dyn Painter) {
        let ImageData::Color(image) = &patch.image;
        let size = to_vector(image.size);
        let is_whole_texture = patch.pos.is_none();
        if is_whole_texture {
            let created = painter.create_texture(texture(id), size);
            if created.is_ok() {
                self.texture_sizes.insert(id, size.as_vec2());
            }
        }
        let bytes = image.pixels.iter().flat_map(|it| it.to_array()).collect();
        let pixels = RgbaImage::from_raw(size.x, size.y, bytes).expect("it has that size");
        let top_left = to_vector(patch.pos.unwrap_or_default());
        painter.upload(texture(id), top_left, &pixels);
    }

    fn draw_list(&self, target: TextureId) -> DrawList {
        let mut list = DrawList::default();
        for shape in &self.shapes {
            let Primitive::Mesh(mesh) = &shape.primitive else {
                continue;
            };
            let triangles = self.add_triangles(mesh, &mut list);
            let clip = self.within_window(shape.clip_rect);
            list.batches.push(Batch {
                target,
                clip: pixels_in(clip, self.window_size),
                paint: Paint::Triangles(triangles, style_of(mesh)),
            });
        }
        list
    }

    /// Adds a mesh to the list, and returns the range that it takes up in `list.triangles`.
    fn add_triangles(&self, mesh: &Mesh, list: &mut DrawList) -> Range<usize> {
        let texture_size = self.texture_sizes.get(&mesh.texture_id).copied();
        // The painter reads only within a corner's `cell`. A mesh may read all of its texture.
        let cell = Rect::at(Vec2::ZERO, texture_size.unwrap_or(Vec2::ONE));
        let corners = mesh.vertices.iter().map(|vertex| {
            let [r, g, b, a] = vertex.color.to_array();
            Corner {
                position: self.to_pixels(vertex.pos),
                uv: vec2(vertex.uv.x, vertex.uv.y),
                cell,
                color: Color::rgba(r, g, b, a),
            }
        });
        let first_corner = list.corners.len() as u32;
        list.corners.extend(corners);

        let first_triangle = list.triangles.len();
        let (triangles, _) = mesh.indices.as_chunks::<3>();
        // A mesh numbers its corners from 0, but in the list they come after those of earlier meshes.
        let in_list = |triangle: &[u32; 3]| triangle.map(|index| first_corner + index);
        list.triangles.extend(triangles.iter().map(in_list));
        first_triangle..list.triangles.len()
    }

    /// Converts a clip rectangle to pixels. Egui may give an infinite one, so it is cut to the window.
    fn within_window(&self, clip: egui::Rect) -> Rect {
        let window_size = self.window_size.as_vec2();
        let min = self.to_pixels(clip.min).clamp(Vec2::ZERO, window_size);
        let max = self.to_pixels(clip.max).clamp(Vec2::ZERO, window_size);
        Rect::at(min, max - min)
    }

    fn to_pixels(&self, point: Pos2) -> Vec2 {
        vec2(point.x, point.y) * self.pixels_per_point
    }
}

fn style_of(mesh: &Mesh) -> Style {
    Style {
        texture: Some(FilteredTexture {
            texture: texture(mesh.texture_id),
            filter: Filter::Smooth,
        }),
        has_premultiplied_colors: true,
        ..Style::default()
    }
}

/// The painter's id for one of egui's textures. A `User` and a `Managed` texture with the same number
/// would get the same id, but the overlay makes no `User` textures.
fn texture(id: egui::TextureId) -> TextureId {
    match id {
        egui::TextureId::Managed(number) | egui::TextureId::User(number) => {
            TextureId::Overlay(number)
        }
    }
}

fn to_vector([x, y]: [usize; 2]) -> UVec2 {
    uvec2(x as u32, y as u32)
}
