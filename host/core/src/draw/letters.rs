//! Text as triangles: one quad for each letter. The letters' pictures, called glyphs, are kept together
//! on one texture, called the atlas.

use kit::abi::TextPlacement;
use kit::picture::Filter;
use kit::{Color, vec2};

use super::batcher::Batcher;
use super::corners::to_whole_pixel;
use super::uv::WHOLE_CELL;
use crate::font::Coloring;
use crate::paint::{FilteredTexture, TextureId};
use crate::text::atlas::{Atlas, AtlasGlyph};
use crate::text::{GlyphShape, Layout};

/// Adds a text's quads. Each letter starts on a whole pixel, whatever the camera's offset and zoom, so
/// that it is as sharp as it can be. `default_filter` is the filter that the game's pictures have by
/// default.
pub fn text(
    batcher: &mut Batcher,
    atlas: &mut Atlas,
    layout: &Layout,
    placement: &TextPlacement,
    default_filter: Filter,
) {
    let zoom = batcher.mesh.zoom();
    let color = placement.color;
    let size_in_pixels = placement.size * zoom;
    // The unit vector `(cos, sin)` of the camera's angle.
    let camera_turn = batcher.mesh.draw_state().x_axis / zoom;
    let text_position = to_whole_pixel(batcher.mesh.to_pixels(placement.position));
    // The layout is measured for a text of size 1, so its lengths are multiplied by `size_in_pixels`.
    for (row, line) in layout.lines.iter().enumerate() {
        // The anchor is 0 for lines that start at the text's position, and 1 for lines that end there.
        let offset = vec2(
            -placement.anchor * line.width,
            row as f32 * layout.line_height,
        );
        let offset_in_pixels = camera_turn.rotate(offset * size_in_pixels);
        // Round to whole pixels, with a half always going upwards. `round` would take -1.5 down to -2.
        let whole_offset = (offset_in_pixels + 0.5).floor();
        let line_start = text_position + whole_offset;
        for glyph in &line.glyphs {
            let Some(in_atlas) = put_in_atlas(batcher, atlas, &glyph.shape, size_in_pixels, color)
            else {
                continue;
            };
            if in_atlas.is_blank() {
                continue;
            }
            let position = (glyph.position * size_in_pixels).round();
            let upright = in_atlas.bounds.moved(position).corners();
            let corners = upright.map(|it| line_start + camera_turn.rotate(it));
            batcher.set_texture(Some(FilteredTexture {
                texture: TextureId::Glyphs,
                filter: filter_for(&glyph.shape, default_filter),
            }));
            let tint = tint_for(&glyph.shape, color);
            let mesh = batcher.begin_call();
            mesh.quad_in_pixels(corners, WHOLE_CELL, in_atlas.cell, tint);
        }
    }
}

/// Finds a letter in the atlas, or adds it. A full atlas is emptied to make room. Returns `None` if the
/// letter still does not fit.
#[inline(always)]
fn put_in_atlas(
    batcher: &mut Batcher,
    atlas: &mut Atlas,
    shape: &GlyphShape,
    size_in_pixels: f32,
    color: Color,
) -> Option<AtlasGlyph> {
    if let Some(glyph) = atlas.glyph(shape, size_in_pixels, color, batcher.painter) {
        return Some(glyph);
    }
    // The letters that are waiting in the draw list must be painted before their glyphs are overwritten.
    batcher.flush();
    *atlas = Atlas::default();
    atlas.glyph(shape, size_in_pixels, color, batcher.painter)
}

/// A glyph with colours of its own takes only the alpha of the text's colour.
fn tint_for(shape: &GlyphShape, color: Color) -> Color {
    match shape {
        GlyphShape::Outline {
            coloring: Coloring::Own | Coloring::Mixed,
            ..
        } => Color {
            a: color.a,
            ..Color::WHITE
        },
        _ => color,
    }
}

fn filter_for(shape: &GlyphShape, default_filter: Filter) -> Filter {
    match shape {
        GlyphShape::Outline { .. } => Filter::Smooth,
        GlyphShape::Pixels(_) if default_filter == Filter::Nearest => Filter::Nearest,
        GlyphShape::Pixels(_) => Filter::Sharp,
    }
}
