//! Splits a paragraph into runs that share a font, a script and a direction, and puts a line's runs
//! in order from left to right. A *script* is a writing system, such as Latin or Arabic.
//! To *shape* text is to choose and place its glyphs.

use std::ops::Range;

use harfrust::{Script, UnicodeBuffer, script};
use unicode_bidi::{BidiClass, Direction, Level, ParagraphBidiInfo};
use unicode_segmentation::UnicodeSegmentation;

use super::fonts::{AnyFont, FontList, OWN_FONT};
use super::line::Line;
use super::pixel_font::{PIXEL, is_invisible};

/// How many spaces apart the tab stops are.
const SPACES_PER_TAB: f32 = 4.0;

/// One whole tab stop and a little more. Text may end a rounding error short of a stop, and the extra
/// 0.001 makes that count as reaching the stop.
const TO_NEXT_STOP: f32 = 1.001;

const LEFT_TO_RIGHT_MARK: char = '\u{200e}';
const RIGHT_TO_LEFT_MARK: char = '\u{200f}';

/// The text between two line breaks. Its direction comes from its first letter that has a direction.
pub struct Paragraph<'a> {
    pub text: &'a str,
    fonts: &'a FontList,
    /// In the order in which they are read.
    runs: Vec<Run>,
    is_right_to_left: bool,
}

/// Letters that are shaped together. A tab is a run by itself.
struct Run {
    bytes: Range<usize>,
    /// Where its font is in the [`FontList`].
    font_index: usize,
    /// This is `None` while the run has only signs that all scripts share, such as digits.
    script: Option<Script>,
    /// Its embedding level in Unicode's bidirectional algorithm. An odd level runs from right to left.
    level: Level,
    is_tab: bool,
}

impl<'a> Paragraph<'a> {
    pub fn new(text: &'a str, fonts: &'a FontList) -> Self {
        let mut paragraph = Self {
            text,
            fonts,
            runs: Vec::new(),
            is_right_to_left: false,
        };
        // The level of each byte, as in `Run::level`. It stays empty if the text is all left to right.
        let mut levels = Vec::new();
        if text.contains(may_turn_direction) {
            let directions = ParagraphBidiInfo::new(text, None);
            paragraph.is_right_to_left = directions.paragraph_level.is_rtl();
            levels = directions.reordered_levels(0..text.len());
        }
        for (start, letter) in text.grapheme_indices(true) {
            let level = levels.get(start).copied().unwrap_or(Level::ltr());
            paragraph.add_letter(start, letter, level);
        }
        paragraph
    }

    /// `letter` looks like one letter, but may be several `char`s, such as an `e` and its accent.
    fn add_letter(&mut self, start: usize, letter: &str, level: Level) {
        let is_tab = letter == "\t";
        if letter.starts_with(char::is_control) && !is_tab {
            return;
        }
        let font_index = match self.runs.last() {
            // An invisible letter, such as a joiner, uses the font of the letter before it. A change of
            // font would split the run, and the letters on either side could not join.
            Some(last) if letter.chars().all(is_invisible) => last.font_index,
            _ => self.fonts.index_for(letter),
        };
        let script = match self.fonts.get(font_index) {
            AnyFont::File(_) => letter.chars().next().and_then(script_of),
            // The built-in font treats all scripts alike.
            AnyFont::BuiltIn => None,
        };
        let next = Run {
            bytes: start..start + letter.len(),
            font_index,
            script,
            level,
            is_tab,
        };
        match self.runs.last_mut() {
            Some(last) if last.goes_on_with(&next) => {
                last.bytes.end = next.bytes.end;
                last.script = last.script.or(next.script);
            }
            _ => self.runs.push(next),
        }
    }

    /// Shapes some of the text as one line.
    pub fn line(&self, bytes: Range<usize>) -> Line {
        self.line_with_suffix(bytes, "")
    }

    /// Like [`Paragraph::line`], with a hyphen at the line's end.
    pub fn hyphenated_line(&self, bytes: Range<usize>) -> Line {
        self.line_with_suffix(bytes, "-")
    }

    fn line_with_suffix(&self, bytes: Range<usize>, suffix: &str) -> Line {
        // The runs in `first..end` are those that overlap `bytes`.
        let first = self.runs.partition_point(|it| it.bytes.end <= bytes.start);
        let end = self.runs.partition_point(|it| it.bytes.start < bytes.end);
        let mut pieces = Vec::new();
        let mut levels = Vec::new();
        let mut width = 0.0;
        for run in &self.runs[first..end] {
            let piece = if run.is_tab {
                Line::blank(self.next_tab_stop(width) - width)
            } else {
                let part_start = run.bytes.start.max(bytes.start);
                let part_end = run.bytes.end.min(bytes.end);
                self.shape(&self.text[part_start..part_end], run.font_index, run.level)
            };
            width += piece.width;
            pieces.push(piece);
            levels.push(run.level);
        }
        if !suffix.is_empty() {
            let level = levels.last().copied().unwrap_or(Level::ltr());
            pieces.push(self.shape(suffix, self.fonts.index_for(suffix), level));
            levels.push(level);
        }

        // The pieces are in reading order. They are joined in their order on screen, from left to right.
        let mut line = Line::default();
        for index in ParagraphBidiInfo::reorder_visual(&levels) {
            let piece = std::mem::take(&mut pieces[index]);
            line.append(piece);
        }
        line.trim_last_gap();
        line.text = self.with_direction_mark(&self.text[bytes]) + suffix;
        line
    }

    /// Puts a direction mark before a line's text where needed, so that the line keeps the paragraph's
    /// direction even when it is drawn by itself.
    fn with_direction_mark(&self, text: &str) -> String {
        let starts_right_to_left = unicode_bidi::get_base_direction(text) == Direction::Rtl;
        match (self.is_right_to_left, starts_right_to_left) {
            (true, false) => format!("{RIGHT_TO_LEFT_MARK}{text}"),
            (false, true) => format!("{LEFT_TO_RIGHT_MARK}{text}"),
            _ => text.to_owned(),
        }
    }

    fn shape(&self, text: &str, font_index: usize, level: Level) -> Line {
        let baseline = self.fonts.metrics().baseline;
        Line::of_run(text, self.fonts.get(font_index), baseline, level.is_rtl())
    }

    /// The position of the next tab stop, measured from the side that the paragraph starts on.
    fn next_tab_stop(&self, width_so_far: f32) -> f32 {
        let space = self.shape(" ", OWN_FONT, Level::ltr());
        let spacing = (SPACES_PER_TAB * space.width).max(PIXEL);
        let stops_passed = width_so_far / spacing;
        let next_stop = (stops_passed + TO_NEXT_STOP).floor();
        next_stop * spacing
    }
}

impl Run {
    /// Whether `next` can be merged into this run.
    fn goes_on_with(&self, next: &Self) -> bool {
        let shares_script = match (self.script, next.script) {
            (Some(own), Some(other)) => own == other,
            _ => true,
        };
        shares_script
            && self.bytes.end == next.bytes.start
            && self.font_index == next.font_index
            && self.level == next.level
            && !self.is_tab
            && !next.is_tab
    }
}

/// Whether a character can make text run from right to left. Most texts have no such character, and can
/// skip the bidirectional algorithm.
fn may_turn_direction(character: char) -> bool {
    // These are Unicode's classes for right-to-left letters, for Arabic digits, and for the control
    // characters that start right-to-left text.
    use BidiClass::{AL, AN, R, RLE, RLI, RLO};
    !character.is_ascii()
        && matches!(
            unicode_bidi::bidi_class(character),
            R | AL | AN | RLE | RLI | RLO
        )
}

/// The script that a character belongs to, or `None` for a sign that all scripts share.
fn script_of(character: char) -> Option<Script> {
    if character.is_ascii() {
        return character.is_ascii_alphabetic().then_some(script::LATIN);
    }
    // `harfrust` knows each character's script, but can only be asked about a buffer of text. So the
    // character gets a buffer of its own.
    let mut buffer = UnicodeBuffer::new();
    buffer.add(character, 0);
    buffer.guess_segment_properties();
    match buffer.script() {
        script::UNKNOWN => None,
        // Japanese changes between these three scripts every few letters. They are all shaped alike, so
        // they count as one.
        script::HIRAGANA | script::KATAKANA => Some(script::HAN),
        other => Some(other),
    }
}
