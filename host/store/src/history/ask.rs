//! Follows one part of the state through the history, to plot it or to find when it last changed.
//!
//! The history is kept in *chunks*. Each has one whole state, and then *entries* that change that state.

use std::collections::VecDeque;
use std::sync::Arc;

use super::History;
use super::chunk::Chunk;
use crate::layout::TypeId;
use crate::{Layout, Path, State};

/// Reads the same part from one state after another, even if the part has been renamed.
struct Probe {
    /// The part's path, followed by the paths that the part may have had before a rename.
    paths: Vec<Path>,
    /// The last reading is kept for reuse, since most frames leave the part alone.
    last: Option<Reading>,
}

/// A part as JSON, and the bytes that the JSON was made from.
struct Reading {
    layout: Arc<Layout>,
    /// The part's type. Even in one layout this can change, if the path goes through an enum.
    ty: TypeId,
    bytes: Vec<u8>,
    json: Option<Arc<str>>,
}

impl Probe {
    /// `path` uses the names that `layout` has.
    fn new(path: &Path, layout: &Layout) -> Self {
        Self {
            paths: path.with_former_names(layout),
            last: None,
        }
    }

    /// The part as a number, or `None` if it is missing or is not a number. A `bool` counts as 0 or 1.
    fn number(&mut self, state: &State) -> Option<f64> {
        let json = self.read(state)?;
        match &*json {
            "false" => Some(0.0),
            "true" => Some(1.0),
            // JSON has no NaN or infinity, so these come as strings.
            json @ (r#""NaN""# | r#""inf""# | r#""-inf""#) => json.trim_matches('"').parse().ok(),
            json => json.parse().ok(),
        }
    }

    /// The part as JSON, if the state has it.
    fn read(&mut self, state: &State) -> Option<Arc<str>> {
        let root = state.root();
        let path = self.paths.iter().find(|it| root.find(it).is_ok())?;
        let (value, _) = root.find(path).ok()?;
        // The bytes are compared with the last reading's, to see whether the part has changed. If the
        // part has blocks on the heap, `value.bytes()` would leave them out, so use `canonical`.
        let bytes = if value.layout.facts(value.ty).has_heap {
            value.canonical()
        } else {
            value.bytes().to_vec()
        };
        if let Some(last) = &self.last
            && Arc::ptr_eq(&last.layout, state.layout())
            && last.ty == value.ty
            && last.bytes == bytes
        {
            return last.json.clone();
        }
        let json = state.get(path).ok().map(Arc::from);
        self.last = Some(Reading {
            layout: state.layout().clone(),
            ty: value.ty,
            bytes,
            json: json.clone(),
        });
        json
    }
}

/// The values that one number in the state has had, at each frame of the history.
pub struct Plot {
    /// Where the number is.
    pub path: Path,
    /// The frame that `numbers[0]` belongs to.
    pub first: u64,
    /// One for each frame. It is `None` if that frame's state had no such number.
    pub numbers: VecDeque<Option<f64>>,
    probe: Probe,
}

impl Plot {
    /// Plots a path. In the state `now`, the path must lead to a number, a `bool` or an empty `Option`.
    /// Otherwise this returns `None`.
    pub fn new(history: &History, path: Path, now: &State) -> Option<Self> {
        let mut probe = Probe::new(&path, now.layout());
        // An `Option` that is empty now may hold a number at other frames.
        let is_empty_option = probe.read(now).as_deref() == Some("null");
        if !is_empty_option && probe.number(now).is_none() {
            return None;
        }
        let mut plot = Self {
            path,
            first: 0,
            numbers: VecDeque::new(),
            probe,
        };
        for chunk in &history.chunks {
            chunk.each_state(u64::MAX, |frame, state| plot.end_at(frame, state));
        }
        Some(plot)
    }

    /// Brings the plot up to date after the history has changed. `state` is the history's last state.
    pub fn follow(&mut self, history: &History, state: &State) {
        self.end_at(history.last_frame, state);
        let oldest_frame = history
            .frames()
            .map_or(history.last_frame, |it| *it.start());
        // Frames that the history has forgotten are dropped from the plot too.
        while self.first < oldest_frame && !self.numbers.is_empty() {
            self.numbers.pop_front();
            self.first += 1;
        }
    }

    /// Drops any numbers from `frame` on, and then adds `state`'s number for that frame.
    fn end_at(&mut self, frame: u64, state: &State) {
        let earlier_frames = frame.saturating_sub(self.first) as usize;
        self.numbers.truncate(earlier_frames);
        // `first` is set so that the new number lands on `frame`, even if the plot was empty.
        self.first = frame - self.numbers.len() as u64;
        self.numbers.push_back(self.probe.number(state));
    }
}

impl History {
    /// The latest frame, up to `until`, at which a part changed. `path` uses `layout`'s names.
    pub fn last_change(&self, path: &Path, layout: &Layout, until: u64) -> Option<u64> {
        let mut probe = Probe::new(path, layout);
        // The newest chunk is searched first. A chunk's states can only be visited oldest first, so
        // the search goes through all of them and keeps the last change that it meets.
        for chunk in self.chunks.iter().rev().filter(|it| it.frame <= until) {
            let mut before = probe.read(&chunk.state);
            let mut changed_at = None;
            chunk.each_state(until, |frame, state| {
                let now = probe.read(state);
                if now != before {
                    changed_at = Some(frame);
                }
                before = now;
            });
            if changed_at.is_some() {
                return changed_at;
            }
        }
        None
    }
}

impl Chunk {
    /// Visits the chunk's first state, and then the state after each entry, up to the frame `until`.
    fn each_state(&self, until: u64, mut visit: impl FnMut(u64, &State)) {
        let mut frame = self.frame;
        let mut state = self.state.clone();
        visit(frame, &state);
        for entry in self.until(until) {
            entry.redo(&mut state);
            frame += entry.frames();
            visit(frame, &state);
        }
    }
}
