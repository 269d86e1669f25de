//! Every state that the game has had, as far back as a limit on memory allows.
//!
//! It is a list of changes, with a whole state now and then so that a seek has few to redo. The
//! state *at* a frame is the last one that the frame had: the one that its update began with.

mod ask;
mod entry;

use std::collections::VecDeque;
use std::ops::{Range, RangeInclusive};
use std::sync::Arc;

pub use ask::Plot;
pub use entry::{Conditions, Entry, Set, UpdateInput};

use crate::{Layout, State};

/// A chunk's changes take at least this many bytes, and this many times as many as its state.
const CHUNK_SIZE: usize = 256 << 10;
const CHUNK_STATES: usize = 4;
/// What keeping an entry takes besides its bytes: its place in a list, and the allocator's notes.
const OVERHEAD: usize = 2 * size_of::<(Entry, usize)>() + 64;

/// The past of one game.
pub struct History {
    /// Each starts with the state that the one before ends with.
    chunks: VecDeque<Chunk>,
    marks: VecDeque<(u64, Mark)>,
    last_frame: u64,
    /// The sum of the chunks' sizes.
    size: usize,
    limit: usize,
}

/// Something to show on a timeline.
#[derive(Clone, Copy, Debug, PartialEq, serde::Serialize)]
#[serde(rename_all = "lowercase")]
#[allow(missing_docs)]
pub enum Mark {
    Reload,
    Fault,
    Edit,
}

struct Chunk {
    frame: u64,
    state: State,
    /// Each with the bytes that it takes.
    entries: VecDeque<(Entry, usize)>,
    entries_size: usize,
}

impl History {
    /// An empty history that never takes more than `limit` bytes.
    pub fn new(limit: usize) -> Self {
        Self {
            chunks: VecDeque::new(),
            marks: VecDeque::new(),
            last_frame: 0,
            size: 0,
            limit,
        }
    }

    /// The frames that it has, unless it is empty.
    pub fn frames(&self) -> Option<RangeInclusive<u64>> {
        Some(self.chunks.front()?.frame..=self.last_frame)
    }

    /// The bytes that it takes.
    pub fn size(&self) -> usize {
        self.size
    }

    /// The marks, oldest first.
    pub fn marks(&self) -> impl Iterator<Item = (u64, Mark)> {
        self.marks.iter().copied()
    }

    /// Marks the last frame.
    pub fn mark(&mut self, mark: Mark) {
        let mut here = self
            .marks
            .iter()
            .rev()
            .take_while(|it| it.0 == self.last_frame);
        if !self.chunks.is_empty() && here.all(|it| it.1 != mark) {
            self.marks.push_back((self.last_frame, mark));
        }
    }

    /// Adds what has just turned the last state into `state`.
    pub fn push(&mut self, mut entry: Entry, state: &State) {
        self.last_frame += u64::from(entry.update_input().is_some());
        let Some(chunk) = self.chunks.back_mut() else {
            return self.begin_chunk(state);
        };
        let size = OVERHEAD
            + match &mut entry {
                Entry::Update(given, change) => change.size() + chunk.share(given),
                Entry::Edit(set, change) => {
                    change.size() + set.as_ref().map_or(0, |it| it.path.len() + it.json.len())
                }
                Entry::Replace(state) => state.size() + state.layout().size(),
            };
        chunk.entries.push_back((entry, size));
        chunk.entries_size += size;
        self.size += size;
        if chunk.entries_size >= CHUNK_SIZE.max(CHUNK_STATES * state.size()) {
            self.begin_chunk(state);
        }
        self.shrink_to(self.limit);
    }

    /// Adds that the last state, `old`, has been swapped for another.
    pub fn replace(&mut self, old: &State, new: &State) {
        match old.change_to(new) {
            _ if self.chunks.is_empty() => self.begin_chunk(new),
            Some(change) if change.size() == 0 => {}
            Some(change) => self.push(Entry::Edit(None, change), new),
            None => self.push(Entry::Replace(Box::new(new.clone())), new),
        }
    }

    /// Forgets all that came after `frame`, and makes `state` the state there.
    pub fn branch(&mut self, frame: u64, state: &State) {
        let old = self.state_at(frame);
        self.last_frame = frame;
        let Some(old) = old else {
            (self.chunks, self.marks, self.size) = Default::default();
            return self.begin_chunk(state);
        };
        self.marks.retain(|it| it.0 <= frame);
        self.chunks.retain(|it| it.frame <= frame);
        let chunk = self.chunks.back_mut().expect("it has the frame");
        let kept = chunk.until(frame).count();
        chunk.entries_size -= chunk.entries.drain(kept..).map(|it| it.1).sum::<usize>();
        self.size = self.chunks.iter().map(Chunk::size).sum();
        self.replace(&old, state);
    }

    /// The state at a frame, in the layout that it had.
    pub fn state_at(&self, frame: u64) -> Option<State> {
        let chunk = &self.chunks[self.chunk_of(frame)?];
        let mut state = chunk.state.clone();
        chunk.until(frame).for_each(|entry| entry.redo(&mut state));
        Some(state)
    }

    /// All that has happened to the state at a frame since.
    pub fn since(&self, frame: u64) -> impl Iterator<Item = &Entry> {
        let first = self.chunk_of(frame).unwrap_or(self.chunks.len());
        let past = self
            .chunks
            .get(first)
            .map_or(0, |it| it.until(frame).count());
        self.chunks
            .range(first..)
            .flat_map(|it| &it.entries)
            .map(|it| &it.0)
            .skip(past)
    }

    /// What the updates of these frames were given.
    pub fn update_inputs(&self, frames: Range<u64>) -> impl Iterator<Item = &UpdateInput> {
        let count = frames.end.saturating_sub(frames.start) as usize;
        self.since(frames.start)
            .filter_map(Entry::update_input)
            .take(count)
    }

    /// The layouts that the state has had since a frame.
    pub fn layouts_since(&self, frame: u64) -> impl Iterator<Item = &Arc<Layout>> {
        self.since(frame).filter_map(|entry| match entry {
            Entry::Replace(state) => Some(state.layout()),
            _ => None,
        })
    }

    fn chunk_of(&self, frame: u64) -> Option<usize> {
        let after = self.chunks.partition_point(|it| it.frame <= frame);
        after.checked_sub(1).filter(|_| frame <= self.last_frame)
    }

    fn begin_chunk(&mut self, state: &State) {
        // Room is made first, so that the limit holds at every moment.
        self.shrink_to(self.limit.saturating_sub(state.size()));
        if state.size() < self.limit {
            let (frame, state) = (self.last_frame, state.clone());
            self.size += state.size();
            self.chunks.push_back(Chunk {
                frame,
                state,
                entries: VecDeque::new(),
                entries_size: 0,
            });
        }
    }

    /// Forgets the oldest entries.
    fn shrink_to(&mut self, limit: usize) {
        while let Some(oldest) = self.chunks.front_mut().filter(|_| self.size > limit) {
            self.size -= oldest.size();
            match oldest.entries.pop_front() {
                Some((entry, freed)) => {
                    entry.redo(&mut oldest.state);
                    oldest.frame += u64::from(entry.update_input().is_some());
                    oldest.entries_size -= freed;
                    self.size += oldest.size();
                }
                None => drop(self.chunks.pop_front()),
            }
        }
        let first = self.chunks.front().map_or(u64::MAX, |it| it.frame);
        while self.marks.pop_front_if(|it| it.0 < first).is_some() {}
    }
}

impl Chunk {
    fn size(&self) -> usize {
        self.state.size() + self.entries_size
    }

    /// The entries that lead to the state at a frame.
    fn until(&self, frame: u64) -> impl Iterator<Item = &Entry> {
        let mut reached = self.frame;
        self.entries
            .iter()
            .map(|it| &it.0)
            .take_while(move |entry| {
                reached += u64::from(entry.update_input().is_some());
                reached <= frame
            })
    }

    /// Lets an update share what it can with the one before. Returns the bytes of the rest.
    fn share(&self, given: &mut UpdateInput) -> usize {
        let before = self.entries.iter().rev().find_map(|it| it.0.update_input());
        let mut size = 0;
        match before {
            Some(before) if before.input == given.input => given.input = before.input.clone(),
            _ => size += given.input.len(),
        }
        if before.is_none_or(|it| !Arc::ptr_eq(&it.conditions, &given.conditions)) {
            size += given.conditions.size();
        }
        size
    }
}
