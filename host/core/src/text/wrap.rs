//! Breaks a paragraph into lines, where Unicode's rules allow it.
//!
//! A *letter* here is any character together with its accents, which Unicode calls a grapheme.

use unicode_segmentation::UnicodeSegmentation;

use super::line::Line;
use super::paragraph::Paragraph;

/// The wrap width is multiplied by this, to allow for rounding errors. Otherwise, wrapping a text to its
/// own measured width could break it in a new place.
const TOLERANCE: f32 = 1.0001;

/// Marks a place where a word may be broken. It shows as a hyphen only if the word is broken there.
const SOFT_HYPHEN: char = '\u{ad}';

/// Wraps a paragraph. Each line takes as much text as fits in `width`, but always at least one letter.
pub fn lines(paragraph: &Paragraph, width: f32) -> Vec<Line> {
    let text = paragraph.text;
    let fits = |line: &Line| line.width <= width * TOLERANCE;
    let whole = paragraph.line(0..text.len());
    if fits(&whole) || text.is_empty() || width.is_nan() {
        return vec![whole];
    }
    let all_word_ends = find_word_ends(text);
    let all_letter_ends = find_letter_ends(text);
    // About this many letters fit on a line. That is the first guess for each line's length.
    let usual_letter_count = (all_letter_ends.len() as f32 * width / whole.width) as usize;
    let mut lines = Vec::new();
    let mut start = 0;
    while start < text.len() {
        // The line from `start` to `end`, less any spaces at its end.
        let cut_at = |end: usize| {
            let kept = text[start..end].trim_end();
            paragraph.line(start..start + kept.len())
        };
        // Like `cut_at`, but if the break is at a soft hyphen, the line ends with a visible hyphen.
        let broken_at = |end: usize| match text[start..end].strip_suffix(SOFT_HYPHEN) {
            Some(kept) if end < text.len() => paragraph.hyphenated_line(start..start + kept.len()),
            _ => cut_at(end),
        };

        // First find the last letter that fits.
        let letter_ends = after(start, &all_letter_ends);
        let furthest = last_that_fits(letter_ends, usual_letter_count, |end| fits(&cut_at(end)));
        // A line has at least one letter, even if that does not fit.
        let furthest = furthest.unwrap_or(letter_ends[0]);

        // Then go back from there to the end of a word.
        let word_ends = after(start, &all_word_ends);
        let count_within_reach = word_ends.partition_point(|&end| end <= furthest);
        let within_reach = &word_ends[..count_within_reach];
        // The last of these ends may need a hyphen for which there is no room. So try each, going back.
        let mut choices = within_reach.iter().rev().map(|&end| (end, broken_at(end)));
        let choice = choices.find(|(_, line)| fits(line));
        // If none fits, the word is wider than a whole line. Cut it after the last letter that fits.
        let (end, line) = choice.unwrap_or_else(|| (furthest, cut_at(furthest)));
        lines.push(line);
        start = end;
    }
    lines
}

/// The byte offsets at which a line may be broken. A word's end comes after any spaces that follow it.
fn find_word_ends(paragraph: &str) -> Vec<usize> {
    let breaks = unicode_linebreak::linebreaks(paragraph);
    breaks.map(|(offset, _kind)| offset).collect()
}

/// The byte offset after each letter and its accents.
fn find_letter_ends(paragraph: &str) -> Vec<usize> {
    let letters = paragraph.grapheme_indices(true);
    letters.map(|(start, text)| start + text.len()).collect()
}

/// The offsets that are past `start`. `offsets` must be sorted.
fn after(start: usize, offsets: &[usize]) -> &[usize] {
    let first = offsets.partition_point(|&it| it <= start);
    &offsets[first..]
}

/// Finds the last of `ends` that fits, or `None` if none does. The search starts at the index `guess`,
/// takes ever longer steps until it has passed the answer, and then does a binary search. So the work for
/// a line depends on the line's length, and not on the paragraph's.
fn last_that_fits(ends: &[usize], guess: usize, fits: impl Fn(usize) -> bool) -> Option<usize> {
    // The indices that are still in doubt. All before this range fit, and none after it does.
    let mut unknown = 0..ends.len();
    let mut probe = guess.min(ends.len() - 1);
    let mut step = 1;
    while unknown.contains(&probe) {
        if fits(ends[probe]) {
            unknown.start = probe + 1;
            probe += step;
        } else {
            unknown.end = probe;
            probe = probe.saturating_sub(step);
        }
        step *= 2;
    }
    let known_to_fit = unknown.start;
    let found_to_fit = ends[unknown].partition_point(|&end| fits(end));
    let fitting = &ends[..known_to_fit + found_to_fit];
    fitting.last().copied()
}
