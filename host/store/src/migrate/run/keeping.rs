//! Sets values aside, and finds them again.
//!
//! A value is usually found by its index in each container on the way to it.
//!
//! Those indices are not enough inside a recursive type, whose inner levels all reuse one *routine*, or
//! list of steps. There, each call of the routine is a *turn*, which is known by the hash of its path.
//! The turns so far are hashed into a *route*. A value is then found by its *address*, which is a hash
//! of the route and the indices.

use std::hash::Hash;

use xxhash_rust::xxh3::Xxh3;

use super::{Executor, Purpose};
use crate::migrate::kept::KeptField;
use crate::migrate::notes::NoteId;
use crate::migrate::plan::{Route, Step, Typed};

/// The turn to give [`Executor::address`] for a value's address, which adds no turn to the route.
const NO_TURN: u64 = 0;

/// A value that was kept aside.
struct Found<'a> {
    bytes: &'a [u8],
    heap: &'a [u8],
}

impl<'a> Executor<'a> {
    /// Whether many values of this type can be set aside by copying their bytes.
    pub(super) fn keeps_in_bulk(&self, (layout, ty): Typed) -> bool {
        self.purpose == Purpose::Migration && self.route.is_none() && !layout.facts(ty).has_heap
    }

    /// Sets one value aside. `column` is an index into the plan's `keeps`.
    pub(super) fn keep(&mut self, (layout, ty): Typed<'a>, old: &[u8], column: usize) {
        let reader = self.reader(layout);
        match self.route {
            Some(route) => {
                let address = self.address(Some(route.in_new_names), NO_TURN);
                self.findings.nested[column].insert(address, reader.canonical(ty, old));
            }
            None => self.findings.columns[column].push(&self.indices, reader, ty, old),
        }
    }

    /// Runs some steps on the value that was kept aside for this place, if there is one. The value counts
    /// towards `note`.
    pub(super) fn bring_back(
        &mut self,
        kept: &'a KeptField,
        steps: &'a [Step],
        note: NoteId,
        new: &mut [u8],
    ) {
        let Some(found) = self.find_in(kept, note) else {
            return;
        };
        self.findings.counts[note] += 1;
        // The kept value's slots lead into a heap of its own, not into the old state's.
        let outer = std::mem::replace(&mut self.old_heap, found.heap);
        self.steps(steps, found.bytes, new);
        self.old_heap = outer;
    }

    /// The route inside a reused routine, which is the route so far and then `turn`.
    pub(super) fn route_after(&self, turn: Route) -> Route {
        let old = self.route.map(|it| it.in_old_names);
        let new = self.route.map(|it| it.in_new_names);
        Route {
            in_old_names: self.address(old, turn.in_old_names),
            in_new_names: self.address(new, turn.in_new_names),
        }
    }

    /// A hash of a route, the current indices and a turn. It serves as a value's address, or as a longer
    /// route.
    ///
    /// Autosaves hold these hashes, so the way that they are made must not change.
    fn address(&self, route: Option<u64>, turn: u64) -> u64 {
        let mut address = Xxh3::new();
        (route, &self.indices, turn).hash(&mut address);
        address.digest()
    }

    /// The value in `kept` that belongs to the current place, if any. `note` picks this step's cursor.
    fn find_in(&mut self, kept: &'a KeptField, note: NoteId) -> Option<Found<'a>> {
        let size = kept.layout[kept.ty].size;
        if let Some(route) = self.route {
            let address = self.address(Some(route.in_old_names), NO_TURN);
            let image = kept.nested.get(&address)?;
            let (bytes, heap) = image.split_at(size);
            return Some(Found { bytes, heap });
        }
        // Items are migrated in the order of their indices, and the column is in that order too. So
        // each search can carry on from where the last one stopped.
        let column = &kept.values;
        let here = self.indices.as_slice();
        let cursor = &mut self.cursors[note];
        while *cursor < column.len {
            let indices = column.indices_of(*cursor, here.len())?;
            if indices == here {
                return Some(Found {
                    bytes: &column.bytes[*cursor * size..],
                    heap: &column.heap,
                });
            }
            if indices > here {
                break;
            }
            *cursor += 1;
        }
        None
    }
}
