//! Colour glyphs, such as emoji. A font describes them in its COLR table. In version 0 of that table, a
//! colour glyph is a stack of *layers*, and each layer is a plain glyph in one colour.

use kit::Color;
use skrifa::raw::TableProvider;
use skrifa::{FontRef, GlyphId, MetadataProvider};

/// Where a glyph's colours come from.
#[derive(Clone, Copy, PartialEq)]
pub enum Coloring {
    /// It has the text's colour.
    Plain,
    /// It has colours of its own.
    Own,
    /// At least one of its layers has the text's colour. The others have colours of their own.
    Mixed,
    /// Its colours are in version 1 of the COLR table, which is not supported. Only its plain outline is
    /// drawn, and that is often blank.
    Unsupported,
}

pub struct Layer {
    pub glyph: GlyphId,
    /// `None` stands for the text's colour.
    pub color: Option<Color>,
}

pub fn coloring(font: &FontRef, glyph: GlyphId) -> Coloring {
    match layers(font, glyph) {
        Some(layers) if layers.iter().all(|it| it.color.is_some()) => Coloring::Own,
        Some(_) => Coloring::Mixed,
        None if font.color_glyphs().get(glyph).is_some() => Coloring::Unsupported,
        None => Coloring::Plain,
    }
}

/// Returns a colour glyph's layers, bottom first, with the colours of the font's first palette. Returns
/// `None` if the glyph has no layers that can be read, as for a plain glyph.
pub fn layers(font: &FontRef, glyph: GlyphId) -> Option<Vec<Layer>> {
    let table = font.colr().ok()?;
    let Ok(Some(indices)) = table.v0_base_glyph(glyph) else {
        return None;
    };
    let palettes = font.color_palettes();
    let palette = palettes.get(0)?;
    let mut layers = Vec::new();
    for index in indices {
        let (glyph, color_index) = table.v0_layer(index).ok()?;
        // A font asks for the text's colour with an index that is past the end of any palette, so `get`
        // returns `None` for it.
        let color = palette.colors().get(usize::from(color_index));
        layers.push(Layer {
            glyph: glyph.into(),
            color: color.map(|it| Color::rgba(it.red, it.green, it.blue, it.alpha)),
        });
    }
    Some(layers)
}
