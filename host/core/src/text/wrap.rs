//! Breaks a paragraph into lines, where Unicode's rules allow it.

use unicode_segmentation::UnicodeSegmentation;

use super::line::{FontList, Line};

/// So that a text which is wrapped to its own measured width stays as it is.
const ROUNDING: f32 = 1.0001;

/// Each line is as long as fits in `width`, and has at least one letter.
pub fn lines(paragraph: &str, width: f32, fonts: &FontList) -> Vec<Line> {
    let fits = |line: &Line| line.width <= width * ROUNDING;
    let whole = fonts.shape(paragraph);
    if fits(&whole) || paragraph.is_empty() || width.is_nan() {
        return vec![whole];
    }
    let words: Vec<_> = unicode_linebreak::linebreaks(paragraph)
        .map(|it| it.0)
        .collect();
    let letters = paragraph.grapheme_indices(true);
    let letters: Vec<_> = letters.map(|(at, it)| at + it.len()).collect();
    let (mut lines, mut start) = (Vec::new(), 0);
    while start < paragraph.len() {
        let shape = |end: usize| fonts.shape(paragraph[start..end].trim_end());
        let [words, letters] =
            [&words, &letters].map(|ends| &ends[ends.partition_point(|&it| it <= start)..]);
        let limit = last_that_fits(letters, |end| fits(&shape(end))).unwrap_or(letters[0]);
        // A word that is wider than a whole line is cut.
        let after_word = words.iter().take_while(|&&it| it <= limit).last();
        let end = after_word.copied().unwrap_or(limit);
        lines.push(shape(end));
        start = end;
    }
    lines
}

/// It looks no further than twice as far as it has to, so a long paragraph costs no more for each line.
fn last_that_fits(ends: &[usize], fits: impl Fn(usize) -> bool) -> Option<usize> {
    let mut count = 16;
    while count < ends.len() && fits(ends[count]) {
        count *= 2;
    }
    let near = &ends[..count.min(ends.len())];
    near[..near.partition_point(|&end| fits(end))]
        .last()
        .copied()
}
