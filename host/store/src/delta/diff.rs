//! Makes a delta by comparing two versions of an image: by pages, then by cache lines, then by words.
//!
//! Changed words that lie together make a *run*, and a delta is a list of runs.

use std::ops::Range;
use std::thread;

use image_format::{MIB, PAGE};

use super::{Delta, leb128, xor};

/// The size of a cache line, in bytes. All of a line's words are compared at once.
const LINE: usize = 64;

/// The size of a word, in bytes. A whole word counts as changed if any of its bytes has.
const WORD: usize = 4;

/// An image of this size or more is compared on two cores, which halves the wait for memory.
const SIZE_FOR_TWO_CORES: usize = 4 * MIB;

impl Delta {
    /// What changed from `old` to `new`, which are equally long and start at `offset` in the image.
    pub fn between(old: &[u8], new: &[u8], offset: usize) -> Self {
        let pages = differing_pages(old, new);
        Self::within(old, new, offset, pages.into_iter())
    }

    /// Like [`Delta::between`], but compares only `pages`. Those are ranges of bytes in `old` and `new`,
    /// and must be in order.
    pub(crate) fn within(
        old: &[u8],
        new: &[u8],
        offset: usize,
        pages: impl Iterator<Item = Range<usize>>,
    ) -> Self {
        let mut writer = RunWriter {
            old,
            new,
            offset,
            encoded: Vec::new(),
            last_end: 0,
        };
        // The run that is still growing. It is written once the next change is too far from it.
        let mut run = 0..0;
        for page in pages {
            for line_start in page.clone().step_by(LINE) {
                let line_end = page.end.min(line_start + LINE);
                let line = line_start..line_end;
                let mut words = differing_words(&old[line.clone()], &new[line]);
                // `words` has a bit set for each changed word. Each turn finds the first stretch of
                // changed words, and clears its bits.
                while words != 0 {
                    let first_word = words.trailing_zeros();
                    let word_count = (words >> first_word).trailing_ones();
                    let bits_after_stretch = u32::MAX << (first_word + word_count);
                    words &= bits_after_stretch;

                    let start = line_start + first_word as usize * WORD;
                    // A gap of one unchanged word does not end a run, since storing that word takes
                    // about as many bytes as starting another run.
                    if run.is_empty() || start > run.end + WORD {
                        writer.write(run);
                        run = start..start;
                    }
                    run.end = line_end.min(start + word_count as usize * WORD);
                }
            }
        }
        writer.write(run);
        writer.encoded.shrink_to_fit();
        Self(writer.encoded)
    }
}

/// Encodes runs, which must come in order.
struct RunWriter<'a> {
    old: &'a [u8],
    new: &'a [u8],
    /// Where `old` and `new` start in the image.
    offset: usize,
    encoded: Vec<u8>,
    /// Where in the image the last run ended.
    last_end: usize,
}

impl RunWriter<'_> {
    #[inline]
    fn write(&mut self, run: Range<usize>) {
        if run.is_empty() {
            return;
        }
        let gap = self.offset + run.start - self.last_end;
        leb128::write(&mut self.encoded, gap);
        leb128::write(&mut self.encoded, run.len());
        self.last_end = self.offset + run.end;

        // The run's bytes are the old ones XOR the new.
        let start = self.encoded.len();
        self.encoded.extend_from_slice(&self.old[run.clone()]);
        xor(&mut self.encoded[start..], &self.new[run]);
    }
}

/// The pages in which two equally long slices differ.
pub(super) fn differing_pages(old: &[u8], new: &[u8]) -> Vec<Range<usize>> {
    let len = old.len();
    if len < SIZE_FOR_TWO_CORES {
        return differing_pages_in(old, new, 0..len);
    }
    let middle = (len / 2).next_multiple_of(PAGE);
    thread::scope(|scope| {
        let second_half = scope.spawn(|| differing_pages_in(old, new, middle..len));
        let mut pages = differing_pages_in(old, new, 0..middle);
        pages.extend(second_half.join().expect("comparing cannot panic"));
        pages
    })
}

fn differing_pages_in(old: &[u8], new: &[u8], part: Range<usize>) -> Vec<Range<usize>> {
    let mut pages = Vec::new();
    for start in part.step_by(PAGE) {
        let end = old.len().min(start + PAGE);
        if old[start..end] != new[start..end] {
            pages.push(start..end);
        }
    }
    pages
}

/// A mask whose bit `n` is set if two lines differ in word `n`.
#[inline]
fn differing_words(old: &[u8], new: &[u8]) -> u32 {
    // A full line is treated as an array, since the compiler can then compare many words at once.
    if let Some(old) = old.first_chunk::<LINE>()
        && let Some(new) = new.first_chunk::<LINE>()
    {
        let (old_words, _) = old.as_chunks::<WORD>();
        let (new_words, _) = new.as_chunks::<WORD>();
        return differing_items(old_words.iter(), new_words.iter());
    }
    differing_items(old.chunks(WORD), new.chunks(WORD))
}

/// A mask whose bit `n` is set if two sequences differ at position `n`.
fn differing_items<T: PartialEq>(
    old: impl Iterator<Item = T>,
    new: impl Iterator<Item = T>,
) -> u32 {
    let pairs = old.zip(new).enumerate();
    pairs.fold(0, |bits, (position, (old, new))| {
        let bit = u32::from(old != new) << position;
        bits | bit
    })
}
