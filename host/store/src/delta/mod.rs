//! A [`Delta`] holds the bytes that differ between two versions of an image. A [`Change`] is a delta that
//! may also resize the image.

mod diff;
mod leb128;

use std::ops::Range;

use image_format::PAGE;
use serde::{Deserialize, Serialize};

/// The bytes that an encoded run usually takes, for guessing how many runs a delta has.
const USUAL_RUN_SIZE: usize = 8;

/// The most runs for which room is set aside before a delta is decoded.
const MAX_RESERVED_RUNS: usize = 1 << 16;

/// The changes to an image, as *runs*: stretches of changed bytes. A run holds the old bytes XOR the new,
/// so applying a delta twice undoes it.
///
/// Each run is stored as the gap since the run before, then its length, and then its bytes. The gap
/// and the length are in LEB128, an encoding in which a small number takes only one byte.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Delta(#[serde(with = "serde_bytes")] Vec<u8>);

/// One run of a [`Delta`].
#[derive(Clone, Copy)]
pub(crate) struct Run<'a> {
    /// Its offset in the image.
    pub start: usize,
    /// The old bytes XOR the new.
    pub xor: &'a [u8],
}

impl Run<'_> {
    pub fn end(&self) -> usize {
        self.start + self.xor.len()
    }
}

/// What one call into the game, or one edit, did to the state's image.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Change {
    /// The image is first cut, or lengthened with zeros, to `new_size`. Then this delta is applied.
    pub delta: Delta,
    /// The image's size, if that has changed.
    pub new_size: Option<usize>,
}

impl Change {
    /// Makes `old` the same as `new`, and returns the change.
    ///
    /// `touched` has one byte for each [`PAGE`] of the image. A 0 means that the page is known to be
    /// unchanged, so it is not compared. If `touched` is `None`, every page is compared.
    pub fn catch_up(old: &mut Vec<u8>, new: &[u8], touched: Option<&[u8]>) -> Self {
        let is_resized = old.len() != new.len();
        let new_size = is_resized.then_some(new.len());
        old.resize(new.len(), 0);
        let pages = match touched {
            Some(touched) => touched_pages(touched, new.len()),
            None => diff::differing_pages(old, new),
        };
        let delta = Delta::within(old, new, 0, pages.iter().cloned());
        for page in pages {
            old[page.clone()].copy_from_slice(&new[page]);
        }
        Self { delta, new_size }
    }

    /// Changes an image, and does not check that the result is valid. Returns `None` if the delta
    /// is damaged or does not fit.
    pub fn apply(&self, image: &mut Vec<u8>) -> Option<()> {
        if let Some(new_size) = self.new_size {
            image.resize(new_size, 0);
        }
        self.delta.apply(image)
    }

    /// Roughly how many bytes of memory the change takes. A resize adds one, so that the result is 0
    /// only if nothing changed.
    pub fn size(&self) -> usize {
        self.delta.size() + usize::from(self.new_size.is_some())
    }
}

impl From<Delta> for Change {
    fn from(delta: Delta) -> Self {
        Self {
            delta,
            new_size: None,
        }
    }
}

impl Delta {
    /// The delta of an edit that overwrites `old` with `new` at `offset`, and adds `appended` to
    /// the end of the image. `image_size` is the whole image's size before the edit.
    pub(crate) fn of_edit(
        old: &[u8],
        new: &[u8],
        offset: usize,
        image_size: usize,
        appended: &[u8],
    ) -> Self {
        let overwrite = Self::between(old, new, offset);
        if appended.is_empty() {
            return overwrite;
        }
        let runs = overwrite.runs(image_size).expect("it has just been made");
        let last_end = runs.last().map_or(0, Run::end);

        // The appended bytes become one more run. They are stored as they are, since the image is
        // lengthened with zeros, and XOR with zero changes nothing.
        let Self(mut encoded) = overwrite;
        let gap = image_size - last_end;
        leb128::write(&mut encoded, gap);
        leb128::write(&mut encoded, appended.len());
        encoded.extend_from_slice(appended);
        Self(encoded)
    }

    /// Whether nothing changed.
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// The size of the encoded runs, in bytes.
    pub fn size(&self) -> usize {
        self.0.len()
    }

    /// Turns the old bytes into the new, or the new into the old. Changes nothing and returns
    /// `None` if the delta is damaged or does not fit.
    pub fn apply(&self, bytes: &mut [u8]) -> Option<()> {
        let runs = self.runs(bytes.len())?;
        apply(&runs, bytes);
        Some(())
    }

    /// Decodes the runs, in order. Returns `None` if one is damaged, or reaches past `size` bytes.
    pub(crate) fn runs(&self, size: usize) -> Option<Vec<Run<'_>>> {
        let mut rest = self.0.as_slice();
        let likely_count = rest.len() / USUAL_RUN_SIZE;
        let mut runs = Vec::with_capacity(likely_count.min(MAX_RESERVED_RUNS));
        let mut last_end: usize = 0;
        while !rest.is_empty() {
            let gap = leb128::read(&mut rest)?;
            let len = leb128::read(&mut rest)?;
            let xor = rest.split_off(..len)?;
            let start = last_end.checked_add(gap)?;
            let end = start.checked_add(len)?;
            if len == 0 || end > size {
                return None;
            }
            runs.push(Run { start, xor });
            last_end = end;
        }
        Some(runs)
    }
}

/// The runs that overlap a span of the image.
#[inline]
pub(crate) fn runs_in<'a, 'b>(runs: &'a [Run<'b>], span: Range<usize>) -> &'a [Run<'b>] {
    let first = runs.partition_point(|run| run.end() <= span.start);
    let runs = &runs[first..];
    // An exponential search: most spans have few runs, so doubling a bound until it is past the span
    // is quicker than a binary search of all the remaining runs.
    let mut bound = 1;
    while bound < runs.len() && runs[bound].start < span.end {
        bound *= 2;
    }
    let candidates = &runs[..bound.min(runs.len())];
    let count = candidates.partition_point(|run| run.start < span.end);
    &runs[..count]
}

/// Applies runs that are known to fit.
pub(crate) fn apply(runs: &[Run], bytes: &mut [u8]) {
    for run in runs {
        xor(&mut bytes[run.start..run.end()], run.xor);
    }
}

/// XORs `other` into `bytes`, one 4-byte word at a time. Most runs are only a word or two long, and a
/// plain loop over bytes compiles to code that is slower for such short runs.
#[inline]
fn xor(bytes: &mut [u8], other: &[u8]) {
    let (words, rest) = bytes.as_chunks_mut();
    let (other_words, other_rest) = other.as_chunks();
    for (word, other_word) in words.iter_mut().zip(other_words) {
        let combined = u32::from_ne_bytes(*word) ^ u32::from_ne_bytes(*other_word);
        *word = combined.to_ne_bytes();
    }
    for (byte, other_byte) in rest.iter_mut().zip(other_rest) {
        *byte ^= other_byte;
    }
}

/// The range of each page whose byte in `touched` is not 0. `size` is the size of the image.
fn touched_pages(touched: &[u8], size: usize) -> Vec<Range<usize>> {
    let starts = (0..size).step_by(PAGE);
    let mut pages = Vec::new();
    for (start, &mark) in starts.zip(touched) {
        if mark != 0 {
            pages.push(start..size.min(start + PAGE));
        }
    }
    pages
}
