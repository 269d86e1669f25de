//! Egui's meshes as a draw list, for the same painter that the game has.

use std::collections::HashMap;

use egui::epaint::{ImageData, Primitive};
use egui::{ClippedPrimitive, TexturesDelta};
use host_core::paint::{
    Batch, Corner, DrawList, Paint, Painter, Sampler, Style, TextureId, pixels_in,
};
use image::RgbaImage;
use kit::picture::Filter;
use kit::{Color, Rect, UVec2, Vec2, uvec2, vec2};

/// What egui has last laid out.
#[derive(Default)]
pub struct Meshes {
    shapes: Vec<ClippedPrimitive>,
    pixels_per_point: f32,
    window: UVec2,
    texture_sizes: HashMap<egui::TextureId, Vec2>,
}

impl Meshes {
    pub fn set(&mut self, shapes: Vec<ClippedPrimitive>, pixels_per_point: f32, window: UVec2) {
        (self.shapes, self.pixels_per_point, self.window) = (shapes, pixels_per_point, window);
    }

    pub fn is_empty(&self) -> bool {
        self.shapes.is_empty()
    }

    /// Makes the changes to egui's textures, and empties them.
    pub fn paint(
        &mut self,
        changes: &mut TexturesDelta,
        painter: &mut dyn Painter,
        target: TextureId,
    ) {
        for (id, patches) in changes.set.drain() {
            for patch in patches {
                let ImageData::Color(image) = &patch.image;
                let to_vector = |[x, y]: [usize; 2]| uvec2(x as u32, y as u32);
                let size = to_vector(image.size);
                if patch.pos.is_none() && painter.create_texture(texture(id), size).is_ok() {
                    self.texture_sizes.insert(id, size.as_vec2());
                }
                let bytes = image.pixels.iter().flat_map(|it| it.to_array()).collect();
                let pixels = RgbaImage::from_raw(size.x, size.y, bytes).expect("it has that size");
                painter.upload(
                    texture(id),
                    to_vector(patch.pos.unwrap_or_default()),
                    &pixels,
                );
            }
        }
        painter.paint(&self.draw_list(target));
        for id in changes.free.drain() {
            painter.free_texture(texture(id));
            self.texture_sizes.remove(&id);
        }
    }

    fn draw_list(&self, target: TextureId) -> DrawList {
        let mut list = DrawList::default();
        let to_pixels = |it: egui::Pos2| vec2(it.x, it.y) * self.pixels_per_point;
        for ClippedPrimitive {
            clip_rect,
            primitive,
        } in &self.shapes
        {
            let Primitive::Mesh(mesh) = primitive else {
                continue;
            };
            let size = self.texture_sizes.get(&mesh.texture_id);
            let cell = Rect::at(Vec2::ZERO, size.copied().unwrap_or(Vec2::ONE));
            let (first_corner, first) = (list.corners.len() as u32, list.triangles.len());
            list.corners.extend(mesh.vertices.iter().map(|it| Corner {
                position: to_pixels(it.pos),
                uv: vec2(it.uv.x, it.uv.y),
                cell,
                color: Color::rgba(it.color.r(), it.color.g(), it.color.b(), it.color.a()),
            }));
            let triangles = mesh.indices.as_chunks::<3>().0.iter();
            list.triangles
                .extend(triangles.map(|it| it.map(|index| first_corner + index)));
            let style = Style {
                texture: Some(Sampler {
                    texture: texture(mesh.texture_id),
                    filter: Filter::Smooth,
                }),
                has_premultiplied_colors: true,
                ..Style::default()
            };
            // A clip may be infinite.
            let [min, max] = [clip_rect.min, clip_rect.max]
                .map(|it| to_pixels(it).clamp(Vec2::ZERO, self.window.as_vec2()));
            list.batches.push(Batch {
                target,
                clip: pixels_in(Rect::at(min, max - min), self.window),
                paint: Paint::Triangles(first..list.triangles.len(), style),
            });
        }
        list
    }
}

/// The overlay has only textures that egui manages.
fn texture(id: egui::TextureId) -> TextureId {
    let (egui::TextureId::Managed(number) | egui::TextureId::User(number)) = id;
    TextureId::Overlay(number)
}
