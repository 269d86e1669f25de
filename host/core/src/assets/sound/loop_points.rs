//! The part of a sound that repeats, as its file marks it. What comes before that part is an intro.
//!
//! A *frame* here is one moment of sound: a sample for each channel.

use std::ops::Range;

use anyhow::{Context, Result, ensure};
use symphonia::core::formats::FormatReader;

/// A WAV starts with `RIFF`, its size and `WAVE`.
const WAV_HEADER_BYTES: usize = 12;

// A `smpl` chunk is an array of 32-bit numbers. These are indices into it.
const LOOP_COUNT: usize = 7;
const FIRST_LOOP_START: usize = 11;
const FIRST_LOOP_LAST_FRAME: usize = 12;

/// The loop's *points*, or marks. Each is a count of frames or a time. They are kept as text, since
/// that is what a file's comments hold, and [`Self::frames`] converts them.
#[derive(Default)]
pub struct LoopPoints {
    start: Option<String>,
    end: Option<String>,
    length: Option<String>,
}

impl LoopPoints {
    /// Takes the first loop from a WAV's `smpl` chunk. The decoder does not read that chunk.
    pub fn read_wav(&mut self, wav: &[u8]) {
        let Some(chunk) = find_chunk(wav, b"smpl") else {
            return;
        };
        let (numbers, _) = chunk.as_chunks::<4>();
        let number = |index: usize| {
            let bytes = numbers.get(index)?;
            Some(u64::from(u32::from_le_bytes(*bytes)))
        };
        if number(LOOP_COUNT).is_some_and(|it| it > 0) {
            self.start = number(FIRST_LOOP_START).map(|it| it.to_string());
            // The file names the loop's last frame, whereas `end` is the frame after it.
            self.end = number(FIRST_LOOP_LAST_FRAME).map(|it| (it + 1).to_string());
        }
    }

    /// Takes the marks from the comments `LOOPSTART`, `LOOPEND` and `LOOPLENGTH` in the file's metadata.
    /// In those names, letter case, `_` and `-` are ignored.
    pub fn read_comments(&mut self, reader: &mut dyn FormatReader) {
        let mut metadata = reader.metadata();
        let Some(revision) = metadata.skip_to_latest() else {
            return;
        };
        let track_tags = revision.per_track.iter().flat_map(|it| &it.metadata.tags);
        for tag in revision.media.tags.iter().chain(track_tags) {
            let key = tag.raw.key.to_ascii_uppercase().replace(['_', '-'], "");
            let point = match key.as_str() {
                "LOOPSTART" => &mut self.start,
                "LOOPEND" => &mut self.end,
                "LOOPLENGTH" => &mut self.length,
                _ => continue,
            };
            *point = Some(tag.raw.value.to_string());
        }
    }

    /// The frames that repeat, in a sound of `frame_count` frames. With no marks, every frame does.
    pub fn frames(&self, frame_count: usize, rate: u32) -> Result<Range<usize>> {
        let frames_or_zero = |point: &Option<String>| match point {
            Some(text) => to_frames(text, rate),
            None => Ok(0),
        };
        let start = frames_or_zero(&self.start)?;
        let length = frames_or_zero(&self.length)?;
        let marked_end = frames_or_zero(&self.end)?;
        // A length or an end of 0 counts as missing. Some programs write 0 for a loop that runs to the
        // sound's end.
        let end = if length > 0 {
            start.saturating_add(length)
        } else if marked_end > 0 {
            marked_end
        } else {
            frame_count
        };
        // A lossy format may decode to slightly fewer frames than the original had when it was marked.
        let end = end.min(frame_count);
        ensure!(
            start < end,
            "its loop starts at frame {start}, and must end at {end}"
        );
        Ok(start..end)
    }
}

/// Converts a mark to a count of frames. A whole number is such a count already. Anything else is a
/// time, such as `12.5` in seconds, or `1:02.5` in minutes and seconds.
fn to_frames(point: &str, rate: u32) -> Result<usize> {
    if let Ok(frames) = point.trim().parse() {
        return Ok(frames);
    }
    let mut seconds = 0.0;
    for part in point.trim().split(':') {
        let number = part.parse::<f64>().ok().filter(|it| *it >= 0.0);
        let unreadable = || format!("its loop point `{point:.40}` is neither a frame nor a time");
        let number = number.with_context(unreadable)?;
        // Each colon makes the parts before it worth 60 times as much.
        seconds = 60.0 * seconds + number;
    }
    Ok((seconds * f64::from(rate)).round() as usize)
}

/// The content of one of a WAV's chunks.
fn find_chunk<'a>(wav: &'a [u8], wanted: &[u8; 4]) -> Option<&'a [u8]> {
    let mut chunks = wav.get(WAV_HEADER_BYTES..)?;
    loop {
        let (name, rest) = chunks.split_first_chunk::<4>()?;
        let (size, rest) = rest.split_first_chunk::<4>()?;
        let size = u32::from_le_bytes(*size) as usize;
        let (content, rest) = rest.split_at_checked(size)?;
        if name == wanted {
            return Some(content);
        }
        // A chunk of an odd size is followed by a byte of padding.
        let padding = size % 2;
        chunks = rest.get(padding..)?;
    }
}
