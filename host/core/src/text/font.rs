//! A TTF or OTF file.

use std::collections::HashSet;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use ab_glyph_rasterizer::{Point, Rasterizer, point};
use anyhow::{Context, Result, ensure};
use harfrust::{GlyphBuffer, ShapeOptions, ShaperData, UnicodeBuffer};
use image::{Rgba, RgbaImage};
use kit::{Vec2, vec2};
use skrifa::instance::{LocationRef, Size};
use skrifa::outline::pen::PathElement;
use skrifa::{FontRef, GlyphId, MetadataProvider};

/// A font. Its measures are fractions of a text's size, which runs from its descent to its ascent.
pub struct Font {
    /// No other font has it, not even an earlier version of this file.
    pub(super) id: u64,
    pub(super) ascent: f32,
    pub(super) line_gap: f32,
    pub(super) em: f32,
    pub(super) units_per_em: f32,
    letters: HashSet<u32>,
    shaper: ShaperData,
    bytes: Vec<u8>,
}

impl Font {
    /// Fails if the file is not a font, or has no letters that can be drawn.
    pub fn new(bytes: Vec<u8>) -> Result<Self> {
        static LAST_ID: AtomicU64 = AtomicU64::new(0);
        let font = FontRef::from_index(&bytes, 0)
            .ok()
            .context("it is not a whole TTF or OTF font")?;
        let metrics = font.metrics(Size::unscaled(), LocationRef::default());
        let (height, units_per_em) = (
            metrics.ascent - metrics.descent,
            metrics.units_per_em.into(),
        );
        let has_letters = font.outline_glyphs().format().is_some() && font.charmap().has_map();
        ensure!(
            has_letters && height > 0.0,
            "it is cut short, or has no outlines"
        );
        Ok(Self {
            id: LAST_ID.fetch_add(1, Relaxed),
            ascent: metrics.ascent / height,
            line_gap: metrics.leading / height,
            em: units_per_em / height,
            units_per_em,
            letters: font.charmap().mappings().map(|it| it.0).collect(),
            shaper: ShaperData::new(&font),
            bytes,
        })
    }

    fn tables(&self) -> FontRef<'_> {
        FontRef::from_index(&self.bytes, 0).expect("`new` has read it")
    }

    pub(super) fn has(&self, letter: char) -> bool {
        self.letters.contains(&letter.into())
    }

    /// Applies its kerning and ligatures.
    pub(super) fn shape(&self, text: UnicodeBuffer) -> GlyphBuffer {
        self.shaper
            .shaper(&self.tables())
            .build()
            .shape(text, ShapeOptions::new())
    }

    /// A glyph's picture for an em square of so many pixels, and its offset from the baseline.
    /// One that is blank, or wider or taller than `limit`, has none.
    pub(super) fn rasterize(
        &self,
        glyph: GlyphId,
        em: f32,
        limit: f32,
    ) -> Option<(RgbaImage, Vec2)> {
        let mut path: Vec<PathElement> = Vec::new();
        self.tables()
            .outline_glyphs()
            .get(glyph)?
            .draw(Size::new(em), &mut path)
            .ok()?;
        let steps: Vec<_> = path.iter().map(|it| (it, points_of(it))).collect();
        let points = || steps.iter().flat_map(|it| &it.1).copied();
        let corner = points().reduce(Vec2::min)?.floor();
        let size = points().reduce(Vec2::max)?.ceil() - corner;
        let size = Some(size)
            .filter(|it| it.max_element() <= limit)?
            .as_uvec2();

        let mut rasterizer = Rasterizer::new(size.x as usize, size.y as usize);
        let (mut start, mut last) = (Point::default(), Point::default());
        for (element, points) in steps {
            let points: Vec<_> = points
                .iter()
                .map(|it| point(it.x - corner.x, it.y - corner.y))
                .collect();
            match (element, &points[..]) {
                (PathElement::MoveTo { .. }, &[to]) => start = to,
                (_, &[to]) => rasterizer.draw_line(last, to),
                (_, &[control, to]) => rasterizer.draw_quad(last, control, to),
                (_, &[first, second, to]) => rasterizer.draw_cubic(last, first, second, to),
                _ => rasterizer.draw_line(last, start),
            }
            last = points.last().copied().unwrap_or(start);
        }
        let mut image = RgbaImage::new(size.x, size.y);
        rasterizer.for_each_pixel_2d(|x, y, ink| {
            image.put_pixel(x, y, Rgba([(ink * 255.0 + 0.5) as u8; 4]))
        });
        Some((image, corner))
    }
}

/// With y down.
fn points_of(element: &PathElement) -> Vec<Vec2> {
    match *element {
        PathElement::MoveTo { x, y } | PathElement::LineTo { x, y } => vec![vec2(x, -y)],
        PathElement::QuadTo { cx0, cy0, x, y } => vec![vec2(cx0, -cy0), vec2(x, -y)],
        PathElement::CurveTo {
            cx0,
            cy0,
            cx1,
            cy1,
            x,
            y,
        } => {
            vec![vec2(cx0, -cy0), vec2(cx1, -cy1), vec2(x, -y)]
        }
        PathElement::Close => Vec::new(),
    }
}
