//! The bytes that differ between two versions of the plain state.

use std::ops::Range;
use std::{iter, thread};

use serde::{Deserialize, Serialize};

/// Most of a state stands still, so it is compared in large pieces first.
pub(crate) const PAGE: usize = 4096;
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
