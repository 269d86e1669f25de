//! The bytes that differ between two versions of an image.

use std::ops::Range;
use std::{iter, thread};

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
        let delta = match touched {
            None => Delta::between(old, new, 0),
            Some(touched) => {
                let starts = (0..new.len()).step_by(PAGE).zip(touched);
                let pages = starts.filter(|it| *it.1 != 0);
                let pages = pages.map(|(start, _)| start..new.len().min(start + PAGE));
                Delta::within(old, new, 0, pages)
            }
        };
        delta.apply(old);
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
        let pages = |within| differing::<PAGE>(old, new, within);
        if old.len() < FOR_TWO_CORES {
            return Self::within(old, new, offset, pages(0..old.len()));
        }
        let middle = (old.len() / 2).next_multiple_of(PAGE);
        thread::scope(|scope| {
            let late = scope.spawn(|| pages(middle..old.len()).collect::<Vec<_>>());
            let late = iter::once(late).flat_map(|it| it.join().expect("comparing cannot panic"));
            Self::within(old, new, offset, pages(0..middle).chain(late))
        })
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
            let pairs = old[run.clone()].iter().zip(&new[run]);
            delta.0.extend(pairs.map(|(old, new)| old ^ new));
        };
        let mut run = 0..0;
        for page in pages {
            for line in differing::<LINE>(old, new, page) {
                for word in differing::<WORD>(old, new, line) {
                    // Bridging one equal word is about as cheap as starting another run.
                    if run.is_empty() || word.start > run.end + WORD {
                        write(std::mem::replace(&mut run, word.clone()));
                    }
                    run.end = word.end;
                }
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
        let mut runs = Vec::new();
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
        for (byte, xor) in bytes[run.start..].iter_mut().zip(run.xor) {
            *byte ^= xor;
        }
    }
}

/// The pieces of `within`, each `N` long or the last, in which the two differ.
fn differing<const N: usize>(
    old: &[u8],
    new: &[u8],
    within: Range<usize>,
) -> impl Iterator<Item = Range<usize>> {
    let (old, old_rest) = old[within.clone()].as_chunks::<N>();
    let (new, new_rest) = new[within.clone()].as_chunks::<N>();
    let rest = (old_rest != new_rest).then(|| within.end - old_rest.len()..within.end);
    let starts = within.step_by(N).zip(old.iter().zip(new));
    let whole = starts.filter(|(_, (old, new))| old != new);
    whole.map(|(start, _)| start..start + N).chain(rest)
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
