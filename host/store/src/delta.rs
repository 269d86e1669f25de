//! The bytes that differ between two versions of an image.

use std::ops::Range;
use std::thread;

use serde::{Deserialize, Serialize};

/// Most of a state stands still, so it is compared in large pieces first.
pub const PAGE: usize = 4096;
const LINE: usize = 64;
const WORD: usize = 4;

/// From this size on, comparing waits for memory, and a second core halves that wait.
const FOR_TWO_CORES: usize = 4 << 20;

/// Runs of changed bytes, each as old XOR new, so applying a delta twice undoes it.
///
/// A run is the gap since the last one and its length, both in LEB128, and then its bytes.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Delta(#[serde(with = "serde_bytes")] Vec<u8>);

/// One run of a [`Delta`].
#[derive(Clone, Copy)]
pub(crate) struct Run<'a> {
    pub start: usize,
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
    /// It is applied once the image has been cut, or lengthened with zeros, to its new size.
    pub delta: Delta,
    /// The image's size, if that has changed.
    pub new_size: Option<usize>,
}

impl Change {
    /// Makes `old` the same as `new`, and returns the change. `touched` has a byte for each
    /// [`PAGE`], which is 0 if they are known to agree there.
    pub fn catch_up(old: &mut Vec<u8>, new: &[u8], touched: Option<&[u8]>) -> Self {
        let new_size = (old.len() != new.len()).then_some(new.len());
        old.resize(new.len(), 0);
        let pages = match touched {
            None => differing_pages(old, new),
            Some(touched) => {
                let starts = (0..new.len()).step_by(PAGE).zip(touched);
                let pages = starts.filter(|it| *it.1 != 0);
                pages
                    .map(|(start, _)| start..new.len().min(start + PAGE))
                    .collect()
            }
        };
        let delta = Delta::within(old, new, 0, pages.iter().cloned());
        for page in pages {
            old[page.clone()].copy_from_slice(&new[page]);
        }
        Self { delta, new_size }
    }

    /// Changes an image without checking what that makes of it. `None` if it does not fit.
    pub fn apply(&self, image: &mut Vec<u8>) -> Option<()> {
        image.resize(self.new_size.unwrap_or(image.len()), 0);
        self.delta.apply(image)
    }

    /// The bytes that it takes to keep.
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
    /// What changed from `old` to `new`, two equally long stretches that start at `offset`.
    pub fn between(old: &[u8], new: &[u8], offset: usize) -> Self {
        Self::within(old, new, offset, differing_pages(old, new).into_iter())
    }

    /// The same, if only these pages, which are in order, can differ.
    pub(crate) fn within(
        old: &[u8],
        new: &[u8],
        offset: usize,
        pages: impl Iterator<Item = Range<usize>>,
    ) -> Self {
        let mut delta = Self::default();
        let mut written_to = 0;
        let mut write = |run: Range<usize>| {
            if run.is_empty() {
                return;
            }
            write_number(&mut delta.0, offset + run.start - written_to);
            write_number(&mut delta.0, run.len());
            written_to = offset + run.end;
            let start = delta.0.len();
            delta.0.extend_from_slice(&old[run.clone()]);
            xor(&mut delta.0[start..], &new[run]);
        };
        let mut run = 0..0;
        for line in pages.flat_map(|page| {
            page.clone()
                .step_by(LINE)
                .map(move |start| start..page.end.min(start + LINE))
        }) {
            let mut words = differing_words(&old[line.clone()], &new[line.clone()]);
            while words != 0 {
                let (first, count) = (
                    words.trailing_zeros(),
                    (words >> words.trailing_zeros()).trailing_ones(),
                );
                words &= u32::MAX << (first + count);
                let start = line.start + first as usize * WORD;
                // Bridging one equal word is about as cheap as starting another run.
                if run.is_empty() || start > run.end + WORD {
                    write(std::mem::replace(&mut run, start..start));
                }
                run.end = line.end.min(start + count as usize * WORD);
            }
        }
        write(run);
        delta.0.shrink_to_fit();
        delta
    }

    /// What overwriting `old`, which is at `offset`, and appending `more` at `end` comes to.
    pub(crate) fn of_edit(
        old: &[u8],
        new: &[u8],
        offset: usize,
        (end, more): (usize, &[u8]),
    ) -> Self {
        let mut delta = Self::between(old, new, offset);
        if !more.is_empty() {
            let runs = delta.runs(end).expect("it has just been made");
            let gap = end - runs.last().map_or(0, Run::end);
            write_number(&mut delta.0, gap);
            write_number(&mut delta.0, more.len());
            delta.0.extend_from_slice(more);
        }
        delta
    }

    /// Whether nothing changed.
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// The bytes that it takes to keep.
    pub fn size(&self) -> usize {
        self.0.len()
    }

    /// Turns the old bytes into the new, or the new into the old. Changes nothing and returns
    /// `None` if the delta is damaged or does not fit.
    pub fn apply(&self, bytes: &mut [u8]) -> Option<()> {
        apply(&self.runs(bytes.len())?, bytes);
        Some(())
    }

    /// The runs in order, if they are well formed and all end within `size` bytes.
    pub(crate) fn runs(&self, size: usize) -> Option<Vec<Run<'_>>> {
        let (mut rest, mut end) = (self.0.as_slice(), 0);
        let mut runs = Vec::with_capacity((rest.len() / 8).min(1 << 16));
        while !rest.is_empty() {
            let start = read_number(&mut rest)?.checked_add(end)?;
            let len = read_number(&mut rest).filter(|&len| len > 0)?;
            let xor = rest.split_off(..len)?;
            end = start.checked_add(len).filter(|&end| end <= size)?;
            runs.push(Run { start, xor });
        }
        Some(runs)
    }
}

/// Those of the runs that overlap a stretch.
#[inline]
pub(crate) fn runs_in<'a, 'b>(runs: &'a [Run<'b>], span: Range<usize>) -> &'a [Run<'b>] {
    let runs = &runs[runs.partition_point(|run| run.end() <= span.start)..];
    // Doubling finds the end quickly, since most stretches have few runs.
    let mut most = 1;
    while most < runs.len() && runs[most].start < span.end {
        most *= 2;
    }
    &runs[..runs[..most.min(runs.len())].partition_point(|run| run.start < span.end)]
}

pub(crate) fn apply(runs: &[Run], bytes: &mut [u8]) {
    for run in runs {
        xor(&mut bytes[run.start..run.end()], run.xor);
    }
}

/// Most runs are a word or two, which is too short for the compiler's own wide loop to pay.
#[inline]
fn xor(bytes: &mut [u8], with: &[u8]) {
    let ((words, rest), (other_words, other_rest)) = (bytes.as_chunks_mut(), with.as_chunks());
    for (word, other) in words.iter_mut().zip(other_words) {
        *word = (u32::from_ne_bytes(*word) ^ u32::from_ne_bytes(*other)).to_ne_bytes();
    }
    rest.iter_mut()
        .zip(other_rest)
        .for_each(|(byte, other)| *byte ^= other);
}

/// The pages in which two equally long stretches differ.
fn differing_pages(old: &[u8], new: &[u8]) -> Vec<Range<usize>> {
    let within = |part: Range<usize>| {
        let pages = part
            .step_by(PAGE)
            .map(|start| start..old.len().min(start + PAGE));
        pages
            .filter(|it| old[it.clone()] != new[it.clone()])
            .collect::<Vec<_>>()
    };
    if old.len() < FOR_TWO_CORES {
        return within(0..old.len());
    }
    let middle = (old.len() / 2).next_multiple_of(PAGE);
    thread::scope(|scope| {
        let late = scope.spawn(|| within(middle..old.len()));
        [
            within(0..middle),
            late.join().expect("comparing cannot panic"),
        ]
        .concat()
    })
}

/// A bit for each word in which two lines differ.
#[inline]
fn differing_words(old: &[u8], new: &[u8]) -> u32 {
    fn bits<T: PartialEq>(old: impl Iterator<Item = T>, new: impl Iterator<Item = T>) -> u32 {
        let words = old.zip(new).enumerate();
        words.fold(0, |bits, (at, (old, new))| {
            bits | u32::from(old != new) << at
        })
    }
    // With a length that it knows, the compiler compares many words at once.
    match (old.first_chunk::<LINE>(), new.first_chunk::<LINE>()) {
        (Some(old), Some(new)) => bits(old.as_chunks::<WORD>().0.iter(), new.as_chunks().0.iter()),
        _ => bits(old.chunks(WORD), new.chunks(WORD)),
    }
}

fn write_number(bytes: &mut Vec<u8>, mut number: usize) {
    while number >= 0x80 {
        bytes.push(number as u8 | 0x80);
        number >>= 7;
    }
    bytes.push(number as u8);
}

fn read_number(bytes: &mut &[u8]) -> Option<usize> {
    let mut number = 0;
    for shift in (0..35).step_by(7) {
        let byte = *bytes.split_off_first()?;
        number |= usize::from(byte & 0x7f) << shift;
        if byte < 0x80 {
            return Some(number);
        }
    }
    None
}
