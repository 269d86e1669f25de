//! Breaks a paragraph into lines, where Unicode's rules allow it.

use unicode_segmentation::UnicodeSegmentation;

use super::line::{FontList, Line};

/// A line still fits if it is up to this many times the width. This allows for rounding, so that
/// text which is wrapped to its own measured width stays as it is.
const TOLERANCE: f32 = 1.0001;

/// The search for a line's end starts with this many letters.
const FIRST_GUESS: usize = 16;

/// Each line is as long as fits in `width`, and has at least one letter.
pub fn lines(paragraph: &str, width: f32, fonts: &FontList) -> Vec<Line> {
    let fits = |line: &Line| line.width <= width * TOLERANCE;
    let whole = fonts.shape(paragraph);
    if fits(&whole) || paragraph.is_empty() || width.is_nan() {
        return vec![whole];
    }
    let word_ends = word_ends(paragraph);
    let letter_ends = letter_ends(paragraph);
    let mut lines = Vec::new();
    let mut start = 0;
    while start < paragraph.len() {
        let line_up_to = |end: usize| fonts.shape(paragraph[start..end].trim_end());
        let letter_ends = after(start, &letter_ends);
        let furthest = last_that_fits(letter_ends, |end| fits(&line_up_to(end)));
        let furthest = furthest.unwrap_or(letter_ends[0]);
        let word_ends = after(start, &word_ends).iter().copied();
        let last_word_end = word_ends.take_while(|&end| end <= furthest).last();
        // A word that is wider than a whole line is cut.
        let end = last_word_end.unwrap_or(furthest);
        lines.push(line_up_to(end));
        start = end;
    }
    lines
}

/// The byte offsets at which a line may be broken.
fn word_ends(paragraph: &str) -> Vec<usize> {
    let breaks = unicode_linebreak::linebreaks(paragraph);
    breaks.map(|(offset, _kind)| offset).collect()
}

/// The byte offset after each letter and its accents.
fn letter_ends(paragraph: &str) -> Vec<usize> {
    let letters = paragraph.grapheme_indices(true);
    letters.map(|(start, text)| start + text.len()).collect()
}

/// The offsets that are past `start`. They must be sorted.
fn after(start: usize, offsets: &[usize]) -> &[usize] {
    let first = offsets.partition_point(|&it| it <= start);
    &offsets[first..]
}

/// Doubles a guess until that is too long, and then searches below it. So the work for a line depends
/// on the length of the line, and not on that of the paragraph.
fn last_that_fits(ends: &[usize], fits: impl Fn(usize) -> bool) -> Option<usize> {
    let mut guess = FIRST_GUESS;
    while guess < ends.len() && fits(ends[guess]) {
        guess *= 2;
    }
    let candidates = &ends[..guess.min(ends.len())];
    let fitting = candidates.partition_point(|&end| fits(end));
    candidates[..fitting].last().copied()
}
