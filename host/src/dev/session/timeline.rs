//! The last good state, and its place in the history.
//!
//! After a seek the state is a draft: it can be edited, migrated and looped while the history keeps
//! the later frames. The draft enters the history only when the game plays on from it.

use std::ops::RangeInclusive;
use std::sync::Arc;

use anyhow::{Context, Result, ensure};
use kit::Input;
use store::history::{Entry, History, Mark, Plot, UpdateInput};
use store::migrate::Kept;
use store::snapshot::Snapshot;
use store::{Layout, Path, State};

use super::lineage::Lineage;

/// The state at the frame that is showing, and the history of all the other frames.
pub struct Timeline {
    /// `None` until the game's `start` has succeeded. A run from a snapshot has a state at once.
    state: Option<State>,
    /// The values that migrations have kept aside, since the state's layout has no place for them.
    kept: Kept,
    /// What `cx.seed()` gives in the run that the state is from.
    seed: u64,
    frame: u64,
    /// `None` while the state is that of the history's newest frame.
    draft: Option<Draft>,
    history: History,
    /// The layouts and the kept values of past frames, which are needed to migrate those frames.
    lineage: Lineage,
    /// The values that one number of the state has had through the history, if a plot was asked for.
    plot: Option<Plot>,
    /// From this frame on, the history was made by the running library, with the files on disk now.
    unchanged_since: u64,
}

/// What there is to remember while the state is a draft.
struct Draft {
    /// The history's newest frame, as it was just before the seek.
    present: Snapshot,
    /// A mark for each kind of thing that has happened to the draft: an edit, a fault or a reload. The
    /// marks are added to the history when the game plays on.
    marks: Vec<Mark>,
}

/// The newest frame, even if a seek has gone back to an earlier one.
pub struct Present<'a> {
    pub frame: u64,
    pub state: &'a State,
    pub kept: &'a Kept,
    pub seed: u64,
}

/// A frame of the history, in the layout that it had.
pub struct Past {
    pub state: State,
    pub kept: Kept,
    pub seed: u64,
    /// The layouts that have been loaded since this frame, which lie between its own and today's.
    pub between: Vec<Arc<Layout>>,
    /// Whether this frame is the newest.
    pub is_present: bool,
}

impl Timeline {
    /// `limit` is the most bytes that the history may take up.
    pub(super) fn new(frame: u64, start: Option<Snapshot>, limit: usize) -> Self {
        let seed = start.as_ref().and_then(|it| it.seed);
        let (state, kept) = match start {
            Some(snapshot) => (Some(snapshot.state), snapshot.kept),
            None => (None, Kept::default()),
        };
        Self {
            state,
            kept,
            seed: seed.unwrap_or_default(),
            frame,
            draft: None,
            history: History::new(limit),
            lineage: Lineage::default(),
            plot: None,
            unchanged_since: 0,
        }
    }

    pub fn state(&self) -> Result<&State> {
        let why = "there is no state yet, since no library has started";
        self.state.as_ref().context(why)
    }

    pub fn kept(&self) -> &Kept {
        &self.kept
    }

    pub fn seed(&self) -> u64 {
        self.seed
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

    /// The newest frame, or `None` until there is a state.
    pub fn present(&self) -> Option<Present<'_>> {
        let Some(Draft { present, .. }) = &self.draft else {
            let state = self.state.as_ref()?;
            return Some(Present {
                frame: self.frame,
                state,
                kept: &self.kept,
                seed: self.seed,
            });
        };
        let frames = self.history.frames()?;
        let seed = present.seed?;
        Some(Present {
            frame: *frames.end(),
            state: &present.state,
            kept: &present.kept,
            seed,
        })
    }

    /// The frames that the history has.
    pub fn frames(&self) -> Result<RangeInclusive<u64>> {
        let why = "there is no history; --history must have room for the state";
        self.history.frames().context(why)
    }

    /// The latest frame at which the value at `path` changed. Frames after the one that is showing do
    /// not count.
    pub fn last_change(&self, path: &Path) -> Result<u64> {
        let first = *self.frames()?.start();
        let state = self.state()?;
        // This fails if the state has no such part.
        state.get(path)?;
        let frame = self.history.last_change(path, state.layout(), self.frame);
        frame.with_context(|| format!("`{path}` has not changed since frame {first}"))
    }

    pub(super) fn is_draft(&self) -> bool {
        self.draft.is_some()
    }

    /// Whether a new library has loaded since a seek went back from the newest frame.
    pub(super) fn has_reloaded_while_rewound(&self) -> bool {
        let draft = self.draft.as_ref();
        draft.is_some_and(|it| it.marks.contains(&Mark::Reload))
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

    /// The first frame that was played with today's library and files. From that frame on, the history
    /// should play the same if it is run again.
    pub(super) fn unchanged_since(&self) -> u64 {
        self.unchanged_since
    }

    /// The input of the update that led to the frame that is showing.
    pub(super) fn last_update(&self) -> Option<&UpdateInput> {
        let previous = self.frame.checked_sub(1)?;
        self.history.update_inputs(previous..self.frame).next()
    }

    pub(super) fn past(&self, frame: u64) -> Result<Past> {
        self.check_frame(frame)?;
        let between = self.lineage.layouts_after(frame).to_vec();
        // The history holds a seed only as a part of each update's input.
        let next_update = self.history.update_inputs(frame..frame + 1).next();
        Ok(match self.present() {
            Some(present) if present.frame == frame => Past {
                state: present.state.clone(),
                kept: present.kept.clone(),
                seed: present.seed,
                between,
                is_present: true,
            },
            _ => Past {
                state: self.history.state_at(frame).expect("it has been checked"),
                kept: self.lineage.kept_at(frame),
                seed: next_update.map_or(self.seed, seed_of),
                between,
                is_present: false,
            },
        })
    }

    /// Plots the number at `path` through the history. `None` ends the plot.
    pub(super) fn set_plot(&mut self, path: Option<Path>) -> Result<()> {
        let Some(path) = path else {
            self.plot = None;
            return Ok(());
        };
        // This fails if there is no history.
        self.frames()?;
        let state = self.state()?;
        // This fails if the state has no such part.
        state.get(&path)?;
        let not_a_number = format!("`{path}` is not a number");
        let plot = Plot::new(&self.history, path, state);
        self.plot = Some(plot.context(not_a_number)?);
        Ok(())
    }

    /// Changes the state, or fails if that would leave it invalid. Unless the state is a draft, the
    /// change is also added to the history.
    pub(super) fn apply(&mut self, entry: Entry) -> Result<()> {
        let change = match &entry {
            Entry::Update(_, change) | Entry::Edit(_, change) => change,
            // A whole new state comes through `Timeline::replace` instead.
            Entry::Replace(_) => return Ok(()),
        };
        let Some(state) = &mut self.state else {
            return Ok(());
        };
        state.apply(change)?;
        match &entry {
            Entry::Update(given, _) => {
                self.seed = seed_of(given);
                self.frame += 1;
                self.kept.note_update();
            }
            Entry::Edit(Some(edit), _) => self.kept.note_hand_edit(edit, state),
            // Any other entry, such as one from `draw`, stays out of the history if it changes nothing.
            _ if change.size() == 0 => return Ok(()),
            _ => {}
        }
        if self.draft.is_none() {
            if self.history.frames().is_some() {
                self.history.push(entry, state);
            } else {
                // This is an edit before the game has ever loaded, so the history begins here.
                self.history.branch(self.frame, state);
            }
            self.update_plot();
        }
        Ok(())
    }

    /// Swaps the state for another at the same frame.
    pub(super) fn replace(&mut self, state: State, kept: Kept, seed: u64) {
        self.lineage.note_layout(state.layout());
        if self.draft.is_none() {
            match &self.state {
                Some(old) if self.history.frames().is_some() => self.history.replace(old, &state),
                // The history is empty, so it begins here.
                _ => self.history.branch(self.frame, &state),
            }
            self.begin_era(&kept);
        }
        self.state = Some(state);
        self.kept = kept;
        self.seed = seed;
        if self.draft.is_none() {
            self.update_plot();
        }
    }

    /// Moves to a frame of the history. The caller must then pass that frame's state to
    /// [`Timeline::replace`].
    pub(super) fn rewind_to(&mut self, frame: u64) {
        self.frame = frame;
        if let Some(draft) = &mut self.draft {
            // A seek undoes the draft's edits and faults, so their marks go. It undoes no reload.
            draft.marks.retain(|it| *it == Mark::Reload);
        } else if let Some(state) = self.state.take() {
            // The newest frame is being left. It is remembered, so that a seek can return to it.
            let kept = std::mem::take(&mut self.kept);
            self.draft = Some(Draft {
                present: Snapshot {
                    state,
                    kept,
                    seed: Some(self.seed),
                },
                marks: Vec::new(),
            });
        }
    }

    /// If the state is a draft, makes it the history's newest frame. All later frames are dropped.
    pub(super) fn commit_draft(&mut self) {
        let Some(draft) = self.draft.take() else {
            return;
        };
        let Some(state) = &self.state else {
            return;
        };
        self.history.branch(self.frame, state);
        for mark in draft.marks {
            self.history.mark(mark);
        }
        self.begin_era(&self.kept.lasting());
        self.unchanged_since = self.unchanged_since.min(self.frame);
        self.update_plot();
    }

    /// Notes that the library, an asset or a tunable's literal has changed. The frames so far might play
    /// differently if they were run again.
    pub(super) fn note_new_files(&mut self) {
        self.unchanged_since = if self.is_draft() {
            // No frame counts as unchanged, until `commit_draft` lowers this to its own frame.
            u64::MAX
        } else {
            self.frame
        };
    }

    /// Marks the history. A draft holds its marks back, one of each kind, until the game plays on.
    pub(super) fn mark(&mut self, mark: Mark) {
        match &mut self.draft {
            Some(draft) if draft.marks.contains(&mark) => {}
            Some(draft) => draft.marks.push(mark),
            None => self.history.mark(mark),
        }
    }

    /// Tells the lineage that the frames from here on have the newest layout and these kept values.
    /// The lineage also forgets the frames that the history has dropped.
    fn begin_era(&mut self, kept: &Kept) {
        self.lineage.begin_era(self.frame, kept);
        let first = self.history.frames().map_or(self.frame, |it| *it.start());
        self.lineage.forget_before(first);
    }

    fn update_plot(&mut self) {
        if let (Some(plot), Some(state)) = (&mut self.plot, &self.state) {
            plot.follow(&self.history, state);
        }
    }
}

/// What `cx.seed()` gave in an update.
pub(super) fn seed_of(given: &UpdateInput) -> u64 {
    let input = bytemuck::try_pod_read_unaligned::<Input>(&given.input);
    input.map_or(0, |it| it.seed())
}
