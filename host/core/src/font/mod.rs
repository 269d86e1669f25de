//! A TTF or OTF file.

mod raster;

use std::collections::HashSet;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use anyhow::{Context, Result, ensure};
use harfrust::{GlyphBuffer, ShapeOptions, ShaperData, UnicodeBuffer};
use skrifa::instance::{LocationRef, Size};
use skrifa::outline::pen::PathElement;
use skrifa::{FontRef, GlyphId, MetadataProvider};

pub(crate) use raster::Raster;

/// A font. Its measures are fractions of a text's size, which runs from its descent to its ascent.
pub struct Font {
    /// No other font has this id, not even an earlier version of the same file.
    pub(crate) id: u64,
    pub(crate) ascent: f32,
    pub(crate) line_gap: f32,
    pub(crate) em: f32,
    pub(crate) units_per_em: f32,
    letters: HashSet<u32>,
    shaper: ShaperData,
    bytes: Vec<u8>,
}

impl Font {
    /// Fails if the file is not a font, or has no letters that can be drawn.
    pub fn new(bytes: Vec<u8>) -> Result<Self> {
        static NEXT_ID: AtomicU64 = AtomicU64::new(0);
        // A file may hold a collection of fonts. Index 0 is the first, or the only one.
        let font = FontRef::from_index(&bytes, 0)
            .ok()
            .context("it is not a whole TTF or OTF font")?;
        let metrics = font.metrics(Size::unscaled(), LocationRef::default());
        let height = metrics.ascent - metrics.descent;
        let units_per_em = f32::from(metrics.units_per_em);
        let has_letters = font.outline_glyphs().format().is_some() && font.charmap().has_map();
        ensure!(
            has_letters && height > 0.0,
            "it is cut short, or has no outlines"
        );
        let mappings = font.charmap().mappings();
        let letters = mappings.map(|(letter, _glyph)| letter).collect();
        Ok(Self {
            id: NEXT_ID.fetch_add(1, Relaxed),
            ascent: metrics.ascent / height,
            line_gap: metrics.leading / height,
            em: units_per_em / height,
            units_per_em,
            letters,
            shaper: ShaperData::new(&font),
            bytes,
        })
    }

    fn tables(&self) -> FontRef<'_> {
        FontRef::from_index(&self.bytes, 0).expect("`new` has read it")
    }

    pub(crate) fn has(&self, letter: char) -> bool {
        self.letters.contains(&letter.into())
    }

    /// Chooses and places the glyphs for a text, with the font's kerning and ligatures.
    pub(crate) fn shape(&self, text: UnicodeBuffer) -> GlyphBuffer {
        let tables = self.tables();
        let shaper = self.shaper.shaper(&tables).build();
        shaper.shape(text, ShapeOptions::new())
    }

    /// A glyph's picture, for an em square that is `em` pixels high. Returns `None` for a glyph
    /// that is blank, or wider or taller than `max_side`.
    pub(crate) fn rasterize(&self, glyph: GlyphId, em: f32, max_side: f32) -> Option<Raster> {
        let outline = self.tables().outline_glyphs().get(glyph)?;
        let mut path: Vec<PathElement> = Vec::new();
        outline.draw(Size::new(em), &mut path).ok()?;
        Raster::of_path(&path, max_side)
    }
}
