//! Every state that the game has had, as far back as a limit on memory allows.
//!
//! The history is a list of *entries*, each of which is one change to the state. Now and then it also
//! keeps a whole state, so that a seek has few entries to redo. A whole state and the entries that
//! follow it make a *chunk*.
//!
//! Edits can give one frame several states. The state *at* a frame is the last of those states, which
//! is the one that the frame's update began with.

mod ask;
mod chunk;
mod entry;
mod held_saves;

use std::collections::VecDeque;
use std::ops::{Range, RangeInclusive};

pub use ask::Plot;
pub use entry::{Entry, HandEdit, SaveReads, TunableValues, UpdateInput};

use crate::State;
use chunk::Chunk;
use held_saves::HeldSaves;

/// The past of one game.
pub struct History {
    /// Each chunk starts with the last state of the previous chunk.
    chunks: VecDeque<Chunk>,
    /// Each mark with its frame, oldest first.
    marks: VecDeque<(u64, Mark)>,
    last_frame: u64,
    /// The sum of the chunks' sizes.
    chunks_size: usize,
    /// Counts the bytes of the player saves that the entries hold.
    saves: HeldSaves,
    /// The most bytes that the history may take.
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

impl History {
    /// An empty history that never takes more than `limit` bytes.
    pub fn new(limit: usize) -> Self {
        Self {
            chunks: VecDeque::new(),
            marks: VecDeque::new(),
            last_frame: 0,
            chunks_size: 0,
            saves: HeldSaves::default(),
            limit,
        }
    }

    /// The frames that the history has. `None` if it is empty.
    pub fn frames(&self) -> Option<RangeInclusive<u64>> {
        let oldest = self.chunks.front()?;
        Some(oldest.frame..=self.last_frame)
    }

    /// How many bytes of memory the history takes.
    pub fn size(&self) -> usize {
        self.chunks_size + self.saves.size()
    }

    /// The marks, oldest first.
    pub fn marks(&self) -> impl Iterator<Item = (u64, Mark)> {
        self.marks.iter().copied()
    }

    /// Marks the last frame. Does nothing if that frame has this mark already, or the history is empty.
    pub fn mark(&mut self, mark: Mark) {
        let new = (self.last_frame, mark);
        let newest_first = self.marks.iter().rev();
        let mut at_last_frame = newest_first.take_while(|&&(frame, _)| frame == self.last_frame);
        let is_repeat = at_last_frame.any(|&it| it == new);
        if !self.chunks.is_empty() && !is_repeat {
            self.marks.push_back(new);
        }
    }

    /// Adds an entry. `state` is the state that the entry has led to. An empty history has no earlier
    /// state to apply the entry to, so it keeps only `state`.
    pub fn push(&mut self, entry: Entry, state: &State) {
        self.last_frame += entry.frames();
        let Some(chunk) = self.chunks.back_mut() else {
            self.begin_chunk(state);
            return;
        };
        self.saves.hold(&entry);
        self.chunks_size += chunk.push(entry);
        if chunk.is_full(state) {
            self.begin_chunk(state);
        }
        self.shrink_to(self.limit);
    }

    /// Records that the last state, `old`, has been swapped for `new`.
    pub fn replace(&mut self, old: &State, new: &State) {
        if self.chunks.is_empty() {
            self.begin_chunk(new);
            return;
        }
        match old.change_to(new) {
            Some(change) if change.size() == 0 => {}
            Some(change) => self.push(Entry::Edit(None, change), new),
            // The two states have different layouts.
            None => self.push(Entry::Replace(Box::new(new.clone())), new),
        }
    }

    /// Forgets all that came after `frame`, and makes `state` the state there.
    pub fn branch(&mut self, frame: u64, state: &State) {
        let Some(old) = self.state_at(frame) else {
            // The history does not have that frame, so it begins again from there.
            *self = Self::new(self.limit);
            self.last_frame = frame;
            self.begin_chunk(state);
            return;
        };
        self.last_frame = frame;
        self.marks.retain(|&(marked, _)| marked <= frame);
        self.chunks.retain(|it| it.frame <= frame);
        let last = self.chunks.back_mut().expect("it has the frame");
        last.end_at(frame);

        // Entries have been dropped, so the sizes are counted afresh.
        self.chunks_size = self.chunks.iter().map(Chunk::size).sum();
        self.saves = HeldSaves::default();
        for entry in self.chunks.iter().flat_map(Chunk::entries) {
            self.saves.hold(entry);
        }
        self.replace(&old, state);
    }

    /// The state at a frame, in the layout that it had then. `None` if the history lacks that frame.
    pub fn state_at(&self, frame: u64) -> Option<State> {
        let index = self.chunk_of(frame)?;
        let chunk = &self.chunks[index];
        let mut state = chunk.state.clone();
        for entry in chunk.until(frame) {
            entry.redo(&mut state);
        }
        Some(state)
    }

    /// The entries that come after the state at a frame.
    pub fn since(&self, frame: u64) -> impl Iterator<Item = &Entry> {
        // If no chunk has the frame, an index past the last chunk gives no entries.
        let first_chunk = self.chunk_of(frame).unwrap_or(self.chunks.len());
        let chunk = self.chunks.get(first_chunk);
        let entries_before = chunk.map_or(0, |it| it.until(frame).count());
        let entries = self.chunks.range(first_chunk..).flat_map(Chunk::entries);
        entries.skip(entries_before)
    }

    /// What the updates of these frames were given.
    pub fn update_inputs(&self, frames: Range<u64>) -> impl Iterator<Item = &UpdateInput> {
        let count = frames.end.saturating_sub(frames.start) as usize;
        self.since(frames.start)
            .filter_map(Entry::update_input)
            .take(count)
    }

    /// The index of the last chunk that begins at or before a frame, if the history has that frame.
    fn chunk_of(&self, frame: u64) -> Option<usize> {
        if frame > self.last_frame {
            return None;
        }
        let after = self.chunks.partition_point(|it| it.frame <= frame);
        after.checked_sub(1)
    }

    /// Starts a new chunk with `state`. If `state` is as large as the limit, the history is left empty.
    fn begin_chunk(&mut self, state: &State) {
        // Room is made first, so that the limit holds at every moment.
        self.shrink_to(self.limit.saturating_sub(state.size()));
        if state.size() < self.limit {
            self.chunks_size += state.size();
            let chunk = Chunk::new(self.last_frame, state.clone());
            self.chunks.push_back(chunk);
        }
    }

    /// Forgets the oldest entries, until the history takes no more than `limit` bytes.
    fn shrink_to(&mut self, limit: usize) {
        while self.size() > limit
            && let Some(oldest) = self.chunks.front_mut()
        {
            // Popping an entry can resize the chunk's state too, so the whole chunk is counted anew.
            self.chunks_size -= oldest.size();
            if let Some(entry) = oldest.pop_oldest() {
                self.chunks_size += oldest.size();
                self.saves.release(&entry);
            } else {
                self.chunks.pop_front();
            }
        }
        // The marks of forgotten frames go too. If no chunk is left, that is all of them.
        let first_frame = self.chunks.front().map_or(u64::MAX, |it| it.frame);
        let gone = self
            .marks
            .partition_point(|&(frame, _)| frame < first_frame);
        self.marks.drain(..gone);
    }
}
