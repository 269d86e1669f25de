//! A *chunk* of the history: a whole state, and the entries that follow it. Each entry is one change to
//! the state, such as an update or an edit.

use std::collections::VecDeque;
use std::sync::Arc;

use super::{Entry, UpdateInput};
use crate::State;

/// A chunk is full only once its entries take at least this many bytes.
const FULL_BYTES: usize = 256 << 10;

/// For a chunk to be full, its entries must also take at least this many times the size of the state.
/// That keeps whole states a small share of the history.
const FULL_TIMES_STATE: usize = 4;

/// A rough count of the memory that an entry takes besides its data: its place in a list that may be
/// half empty, and the allocator's bookkeeping.
const ENTRY_OVERHEAD: usize = 2 * size_of::<SizedEntry>() + 64;

/// A rough count of the memory that it takes to list one tunable or one player save by name, besides the
/// name's own bytes. It also serves as the estimate for a hand edit's verb and path.
const NAME_OVERHEAD: usize = 128;

pub(super) struct Chunk {
    /// The frame that `state` belongs to.
    pub frame: u64,
    /// The state before the first entry.
    pub state: State,
    entries: VecDeque<SizedEntry>,
    entries_size: usize,
}

struct SizedEntry {
    entry: Entry,
    /// The bytes that the entry takes. Player saves are left out, since `HeldSaves` counts them.
    size: usize,
}

impl Chunk {
    pub fn new(frame: u64, state: State) -> Self {
        Self {
            frame,
            state,
            entries: VecDeque::new(),
            entries_size: 0,
        }
    }

    pub fn size(&self) -> usize {
        self.state.size() + self.entries_size
    }

    /// Whether the next entries should go in a new chunk, which would begin with `state`.
    pub fn is_full(&self, state: &State) -> bool {
        self.entries_size >= FULL_BYTES.max(FULL_TIMES_STATE * state.size())
    }

    pub fn entries(&self) -> impl DoubleEndedIterator<Item = &Entry> {
        self.entries.iter().map(|it| &it.entry)
    }

    /// The entries that lead from the chunk's state to the state at `frame`. Any edits made at `frame`
    /// are included.
    pub fn until(&self, frame: u64) -> impl Iterator<Item = &Entry> {
        let mut reached = self.frame;
        self.entries().take_while(move |entry| {
            reached += entry.frames();
            reached <= frame
        })
    }

    /// Adds an entry, and returns the bytes that it takes.
    pub fn push(&mut self, mut entry: Entry) -> usize {
        let own_size = match &mut entry {
            Entry::Update(given, change) => {
                let unshared_size = self.share(given);
                change.size() + unshared_size
            }
            Entry::Edit(Some(edit), change) => change.size() + NAME_OVERHEAD + edit.json.len(),
            Entry::Edit(None, change) => change.size(),
            Entry::Replace(state) => state.size() + state.layout().size(),
        };
        let size = ENTRY_OVERHEAD + own_size;
        self.entries.push_back(SizedEntry { entry, size });
        self.entries_size += size;
        size
    }

    /// Removes the oldest entry, applies it to the chunk's state, and returns the entry.
    pub fn pop_oldest(&mut self) -> Option<Entry> {
        let SizedEntry { entry, size } = self.entries.pop_front()?;
        entry.redo(&mut self.state);
        self.frame += entry.frames();
        self.entries_size -= size;
        Some(entry)
    }

    /// Drops the entries that come after the state at a frame.
    pub fn end_at(&mut self, frame: u64) {
        let entries_to_keep = self.until(frame).count();
        self.entries.truncate(entries_to_keep);
        self.entries_size = self.entries.iter().map(|it| it.size).sum();
    }

    /// If `given` has the same input bytes as the previous update, makes both use one copy.
    ///
    /// Returns the size of all that the two updates do not share. That covers the tunables and the
    /// saves' names too, which may have been shared already.
    fn share(&self, given: &mut UpdateInput) -> usize {
        let before = self.entries().rev().find_map(Entry::update_input);
        let mut size = 0;
        match before {
            Some(before) if before.input == given.input => given.input = before.input.clone(),
            _ => size += given.input.len(),
        }
        if before.is_none_or(|it| !Arc::ptr_eq(&it.tunables, &given.tunables)) {
            for (name, json) in given.tunables.iter() {
                size += NAME_OVERHEAD + name.len() + json.len();
            }
        }
        if before.is_none_or(|it| !Arc::ptr_eq(&it.saves, &given.saves)) {
            for name in given.saves.keys() {
                size += NAME_OVERHEAD + name.len();
            }
        }
        size
    }
}
