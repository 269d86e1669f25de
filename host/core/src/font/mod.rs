//! A font from a TTF or OTF file. It *shapes* a text, which means choosing and placing its glyphs, and
//! it turns each glyph into pixels.

mod colors;
mod raster;

use std::collections::{HashMap, HashSet};
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::{Mutex, PoisonError};

use anyhow::{Context, Result, ensure};
use harfrust::{
    Direction, GlyphBuffer, Script, ShapeOptions, ShapePlan, ShaperData, UnicodeBuffer, script,
};
use kit::Color;
use skrifa::instance::{LocationRef, Size};
use skrifa::outline::pen::PathElement;
use skrifa::raw::TableProvider;
use skrifa::{FontRef, GlyphId, MetadataProvider};

pub use colors::Coloring;
pub(crate) use raster::Raster;

use colors::Layer;
use raster::Fill;

/// A font. Its ascent, descent and line gap are fractions of a text's size. That size is the side of the
/// font's *em square*, which is the box that the letters were designed in.
pub struct Font {
    /// No other font has this id, not even an earlier version of the same file.
    pub(crate) id: u64,
    /// How far the letters reach above the baseline.
    pub(crate) ascent: f32,
    /// How far the letters reach below the baseline. It is positive.
    pub(crate) descent: f32,
    pub(crate) line_gap: f32,
    pub(crate) units_per_em: f32,
    pub(crate) has_colors: bool,
    /// The letters that the font has glyphs for, as Unicode code points.
    letters: HashSet<u32>,
    shaper: ShaperData,
    /// The shaper needs a plan for each pair of a *script* (a writing system, such as Latin) and a
    /// direction. Plans are kept, since making one takes longer than shaping a few words with it.
    plans: Mutex<HashMap<(Option<Script>, Direction), ShapePlan>>,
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
        // A font file gives its descent as a negative number.
        let height = metrics.ascent - metrics.descent;
        let units_per_em = f32::from(metrics.units_per_em);
        let has_letters = font.outline_glyphs().format().is_some() && font.charmap().has_map();
        ensure!(
            has_letters && height > 0.0 && units_per_em > 0.0,
            "it is cut short, or has no outlines"
        );
        let mappings = font.charmap().mappings();
        let letters = mappings.map(|(letter, _glyph)| letter).collect();
        Ok(Self {
            id: NEXT_ID.fetch_add(1, Relaxed),
            ascent: metrics.ascent / units_per_em,
            descent: -metrics.descent / units_per_em,
            line_gap: metrics.leading / units_per_em,
            units_per_em,
            has_colors: font.colr().is_ok(),
            letters,
            shaper: ShaperData::new(&font),
            plans: Mutex::default(),
            bytes,
        })
    }

    /// A view of the file's tables, which hold the outlines, the colours and so on.
    fn tables(&self) -> FontRef<'_> {
        FontRef::from_index(&self.bytes, 0).expect("`new` has read it")
    }

    pub(crate) fn has_glyph_for(&self, letter: char) -> bool {
        self.letters.contains(&letter.into())
    }

    /// Chooses and places the glyphs for a text in one script, with the font's kerning and
    /// ligatures. The glyphs are listed from the left, whichever way the text runs.
    pub(crate) fn shape(&self, text: &str, is_right_to_left: bool) -> GlyphBuffer {
        let mut buffer = UnicodeBuffer::new();
        buffer.push_str(text);
        buffer.set_direction(if is_right_to_left {
            Direction::RightToLeft
        } else {
            Direction::LeftToRight
        });
        // This works out the script from the letters.
        buffer.guess_segment_properties();
        let tables = self.tables();
        let shaper = self.shaper.shaper(&tables).build();
        let mut plans = self.plans.lock().unwrap_or_else(PoisonError::into_inner);
        let direction = buffer.direction();
        let script = match buffer.script() {
            script::UNKNOWN => None,
            known => Some(known),
        };
        let language = None;
        let extra_features = [];
        let new_plan = || ShapePlan::new(&shaper, direction, script, language, &extra_features);
        let plan = plans.entry((script, direction)).or_insert_with(new_plan);
        shaper.shape(buffer, ShapeOptions::new().plan(Some(plan)))
    }

    pub(crate) fn coloring(&self, glyph: GlyphId) -> Coloring {
        if self.has_colors {
            colors::coloring(&self.tables(), glyph)
        } else {
            Coloring::Plain
        }
    }

    /// Draws a glyph with an em square that is `em` pixels high. A glyph is made of *layers*, which are
    /// outlines of one colour each. A layer with no colour of its own gets the colour `ink`.
    ///
    /// Returns `None` for a glyph that is blank, or wider or taller than `max_side`.
    pub(crate) fn rasterize(
        &self,
        glyph: GlyphId,
        em: f32,
        ink: Color,
        max_side: f32,
    ) -> Option<Raster> {
        let tables = self.tables();
        let outlines = tables.outline_glyphs();
        // A glyph with no colours of its own is a single layer.
        let plain = || vec![Layer { glyph, color: None }];
        let layers = colors::layers(&tables, glyph).unwrap_or_else(plain);
        let mut fills = Vec::new();
        for layer in layers {
            let mut path: Vec<PathElement> = Vec::new();
            let outline = outlines.get(layer.glyph)?;
            outline.draw(Size::new(em), &mut path).ok()?;
            let color = layer.color.unwrap_or(ink);
            fills.push(Fill { path, color });
        }
        Raster::of_fills(&fills, max_side)
    }
}
