//! Following one part of the state through the history.

use std::collections::VecDeque;
use std::sync::Arc;

use super::{Chunk, History};
use crate::{Layout, Path, State};

/// Reads one part of state after state, under whichever name each has for it.
struct Probe {
    paths: Vec<Path>,
    /// The bytes that `json` was made from. Most frames leave them alone.
    source: Option<(Arc<Layout>, Vec<u8>)>,
    json: Option<Arc<str>>,
}

impl Probe {
    /// `path` is in the names of `layout`.
    fn new(path: &Path, layout: &Layout) -> Self {
        Self {
            paths: path.with_former_names(layout),
            source: None,
            json: None,
        }
    }

    /// The part as a number, if the state has it and it is one. A `bool` counts as 0 or 1.
    fn number(&mut self, state: &State) -> Option<f64> {
        match &*self.read(state)? {
            "false" => Some(0.0),
            "true" => Some(1.0),
            // JSON has no such numbers, so they come as text.
            json @ (r#""NaN""# | r#""inf""# | r#""-inf""#) => json.trim_matches('"').parse().ok(),
            json => json.parse().ok(),
        }
    }

    /// The part as JSON, if the state has it.
    fn read(&mut self, state: &State) -> Option<Arc<str>> {
        let mut paths = self.paths.iter();
        let (path, (value, _)) =
            paths.find_map(|it| Some((it, state.root().locate(&it.0).ok()?)))?;
        let bytes = match value.layout.facts(value.ty).has_heap {
            true => value.canonical(),
            false => value.bytes().to_vec(),
        };
        let is_known = |it: &(_, _)| Arc::ptr_eq(&it.0, state.layout()) && it.1 == bytes;
        if !self.source.as_ref().is_some_and(is_known) {
            self.source = Some((state.layout().clone(), bytes));
            self.json = state.get(path).ok().map(Into::into);
        }
        self.json.clone()
    }
}

/// One number at each frame of the history.
pub struct Plot {
    /// Where the number is.
    pub path: Path,
    /// The frame of the first number.
    pub first: u64,
    /// `None` where the state had no such number.
    pub numbers: VecDeque<Option<f64>>,
    probe: Probe,
}

impl Plot {
    /// The plot of a path in the state `now`, unless that is not a number or a `bool`.
    pub fn new(history: &History, path: Path, now: &State) -> Option<Self> {
        let mut probe = Probe::new(&path, now.layout());
        // An empty `Maybe` may hold a number at other frames.
        if &*probe.read(now)? != "null" {
            probe.number(now)?;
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

    /// Keeps up with a history whose last state is now `state`.
    pub fn follow(&mut self, history: &History, state: &State) {
        self.end_at(history.last_frame, state);
        let first = history
            .frames()
            .map_or(history.last_frame, |it| *it.start());
        while self.first < first && self.numbers.pop_front().is_some() {
            self.first += 1;
        }
    }

    fn end_at(&mut self, frame: u64, state: &State) {
        self.numbers
            .truncate(frame.saturating_sub(self.first) as usize);
        self.first = frame - self.numbers.len() as u64;
        self.numbers.push_back(self.probe.number(state));
    }
}

impl History {
    /// The latest frame, up to `until`, at which a part changed. `path` is in the names of `layout`.
    pub fn last_change(&self, path: &Path, layout: &Layout, until: u64) -> Option<u64> {
        let mut probe = Probe::new(path, layout);
        self.chunks
            .iter()
            .rev()
            .filter(|it| it.frame <= until)
            .find_map(|chunk| {
                let (mut before, mut changed_at) = (probe.read(&chunk.state), None);
                chunk.each_state(until, |frame, state| {
                    if std::mem::replace(&mut before, probe.read(state)) != before {
                        changed_at = Some(frame);
                    }
                });
                changed_at
            })
    }
}

impl Chunk {
    fn each_state(&self, until: u64, mut visit: impl FnMut(u64, &State)) {
        let (mut frame, mut state) = (self.frame, self.state.clone());
        visit(frame, &state);
        for entry in self.until(until) {
            entry.redo(&mut state);
            frame += u64::from(entry.update_input().is_some());
            visit(frame, &state);
        }
    }
}
