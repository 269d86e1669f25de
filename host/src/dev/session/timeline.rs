//! The last good state, and its place in the history.
//!
//! After a seek the state is a draft: it can be edited, migrated and looped while the history keeps
//! its future. Only playing on makes the draft the history's own.

use std::collections::BTreeMap;
use std::ops::RangeInclusive;
use std::sync::Arc;

use anyhow::{Context, Result, ensure};
use host_core::saves::{SaveSet, Saves};
use store::history::{Conditions, Entry, History, Mark, Plot};
use store::migrate::{Kept, Migration, migrate_along};
use store::{Layout, Path, State, snapshot};

/// The state at one frame, and at all the others.
pub struct Timeline {
    /// `None` until `start` has succeeded.
    state: Option<State>,
    kept: Kept,
    frame: u64,
    position: Position,
    history: History,
    plot: Option<Plot>,
    conditions: Arc<Conditions>,
    /// From this frame on, the history was made by the running library.
    reloaded_at: u64,
    /// From this one on, also with the tunables and assets that are on disk now.
    saved_at: u64,
}

enum Position {
    /// The state is the history's last.
    Present,
    /// It is a draft, which will bring these marks along.
    Draft(Vec<Mark>),
}

impl Timeline {
    /// `limit` is the most bytes of history.
    pub(super) fn new(frame: u64, start: Option<(State, Kept)>, limit: usize) -> Self {
        let (state, kept) = start.unzip();
        Self {
            state,
            kept: kept.unwrap_or_default(),
            frame,
            position: Position::Draft(Vec::new()),
            history: History::new(limit),
            plot: None,
            conditions: Arc::default(),
            reloaded_at: 0,
            saved_at: 0,
        }
    }

    pub fn state(&self) -> Result<&State> {
        let why = "there is no state yet, since no library has started";
        self.state.as_ref().context(why)
    }

    pub fn kept(&self) -> &Kept {
        &self.kept
    }

    pub fn frame(&self) -> u64 {
        self.frame
    }

    pub fn history(&self) -> &History {
        &self.history
    }

    pub fn plot(&self) -> Option<&Plot> {
        self.plot.as_ref()
    }

    pub(super) fn is_draft(&self) -> bool {
        matches!(self.position, Position::Draft(_))
    }

    /// The frames that the history has.
    pub fn frames(&self) -> Result<RangeInclusive<u64>> {
        let why = "there is no history; --history must have room for the state";
        self.history.frames().context(why)
    }

    /// Fails unless the history has this frame.
    pub(super) fn check_frame(&self, frame: u64) -> Result<()> {
        let (first, last) = self.frames()?.into_inner();
        ensure!(
            (first..=last).contains(&frame),
            "the history has frames {first} to {last}, not {frame}"
        );
        Ok(())
    }

    /// The frames from which on the history was made by the running library, and with today's files.
    pub(super) fn unchanged_since(&self) -> [u64; 2] {
        [self.reloaded_at, self.reloaded_at.max(self.saved_at)]
    }

    /// The state at a frame of the history, and the same in another layout by way of each that came in between.
    pub(super) fn migrate_past(&self, frame: u64, layout: &Arc<Layout>) -> (State, Migration) {
        let past = self
            .history
            .state_at(frame)
            .expect("the frame has been checked");
        let between: Vec<_> = self.history.layouts_since(frame).cloned().collect();
        let mut kept = self.kept.clone();
        kept.forget_movable();
        let migration = migrate_along(&past, &between, layout, &kept);
        (past, migration)
    }

    /// The latest frame, up to this one, at which a part of the state changed.
    pub fn last_change(&self, path: &Path) -> Result<u64> {
        let (first, state) = (*self.frames()?.start(), self.state()?);
        state.get(path)?;
        let frame = self.history.last_change(path, state.layout(), self.frame);
        frame.with_context(|| format!("`{path}` has not changed since frame {first}"))
    }

    /// Follows a number through the history, or with `None` stops.
    pub(super) fn set_plot(&mut self, path: Option<Path>) -> Result<()> {
        let plot = path.map(|path| {
            self.frames()?;
            self.state()?.get(&path)?;
            let not_a_number = format!("`{path}` is not a number");
            Plot::new(&self.history, path, self.state()?).context(not_a_number)
        });
        self.plot = plot.transpose()?;
        Ok(())
    }

    /// Makes a change to the state and adds it to the history, unless it would leave the state invalid.
    pub(super) fn apply(&mut self, entry: Entry) -> Result<()> {
        let (Entry::Update(_, change) | Entry::Edit(_, change), Some(state)) =
            (&entry, &mut self.state)
        else {
            return Ok(());
        };
        state.apply(change)?;
        match &entry {
            Entry::Update(..) => {
                self.frame += 1;
                self.kept.forget_movable();
            }
            Entry::Edit(Some(set), _) => self.kept.forget_movable_in(&set.changed_part()?),
            _ if change.size() == 0 => return Ok(()),
            _ => {}
        }
        if let Position::Present = self.position {
            self.history.push(entry, state);
            self.update_plot();
        }
        Ok(())
    }

    /// Swaps the state for another at the same frame.
    pub(super) fn replace(&mut self, state: State, kept: Kept) {
        if let (Position::Present, Some(old)) = (&self.position, &self.state) {
            self.history.replace(old, &state);
        }
        (self.state, self.kept) = (Some(state), kept);
        match self.position {
            Position::Present => self.update_plot(),
            Position::Draft(_) if self.history.frames().is_none() => self.play_on(),
            Position::Draft(_) => {}
        }
    }

    /// Moves to a frame of the history, whose state must follow through [`Timeline::replace`].
    pub(super) fn rewind_to(&mut self, frame: u64) {
        match &mut self.position {
            Position::Draft(marks) => marks.retain(|it| *it == Mark::Reload),
            present => *present = Position::Draft(Vec::new()),
        }
        self.frame = frame;
    }

    /// Makes a draft the history's last state, in place of all that came after its frame.
    pub(super) fn play_on(&mut self) {
        if let Some(state) = &self.state
            && let Position::Draft(marks) = std::mem::replace(&mut self.position, Position::Present)
        {
            self.history.branch(self.frame, state);
            marks.into_iter().for_each(|it| self.history.mark(it));
            self.reloaded_at = self.reloaded_at.min(self.frame);
            self.saved_at = self.saved_at.min(self.frame);
            self.update_plot();
        }
    }

    pub(super) fn note_reload(&mut self) {
        self.reloaded_at = if self.is_draft() {
            u64::MAX
        } else {
            self.frame
        };
    }

    pub(super) fn note_saved_file(&mut self) {
        self.saved_at = if self.is_draft() {
            u64::MAX
        } else {
            self.frame
        };
    }

    pub(super) fn note_tunables(&mut self, tunables: BTreeMap<String, String>) {
        if self.conditions.tunables != tunables {
            Arc::make_mut(&mut self.conditions).tunables = tunables;
        }
    }

    pub(super) fn mark(&mut self, mark: Mark) {
        match &mut self.position {
            Position::Draft(marks) if marks.contains(&mark) => {}
            Position::Draft(marks) => marks.push(mark),
            Position::Present => self.history.mark(mark),
        }
    }

    /// The tunables, and the saves that the game has read so far.
    pub(super) fn conditions(&mut self, saves: &mut Saves) -> Arc<Conditions> {
        let encode = |(name, save): (&String, &Option<State>)| {
            let bytes = save.as_ref().and_then(|it| snapshot::encode(it).ok());
            (name.clone(), bytes.unwrap_or_default().into())
        };
        let told = saves.take_told().map(|it| it.iter().map(encode).collect());
        if let Some(told) = told.filter(|it| *it != self.conditions.saves) {
            Arc::make_mut(&mut self.conditions).saves = told;
        }
        self.conditions.clone()
    }

    fn update_plot(&mut self) {
        if let (Some(plot), Some(state)) = (&mut self.plot, &self.state) {
            plot.follow(&self.history, state);
        }
    }
}

/// The saves that an update of the past has read.
pub(super) fn saves_of(conditions: &Conditions) -> SaveSet {
    let saves = conditions.saves.iter();
    saves
        .map(|(name, bytes)| (name.clone(), snapshot::decode(bytes).ok()))
        .collect()
}
