//! `--replay`: plays a recording, and checks each frame against it.
//!
//! A recording has a first state, and then *entries*. Each entry is an update or an *edit*, which is any
//! other change to the state. A *report* is a recording from a shipped game. It has the player's input,
//! but no later states to check against.

use std::collections::{BTreeSet, VecDeque};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result};
use host_core::Engine;
use host_core::game::Call;
use host_core::report::input_layout;
use store::compare::{Mismatch, compare};
use store::history::{Entry, SaveReads, TunableValues, UpdateInput};
use store::migrate::{Kept, Migration, Owner, Rules, migrate};
use store::recording::{self, Recording, Report};
use store::snapshot::Snapshot;
use store::{Blob, Layout, State};

use super::live_game::LiveGame;
use super::record;
use super::save_reads::repeat_reads;
use super::timeline::seed_of;
use crate::dev::events::Event;
use crate::dev::runner::Responsive;
use crate::files;

/// A recording, and how far it has been played.
pub struct Replay {
    file: PathBuf,
    mode: ReplayMode,
    first_frame: u64,
    /// The recorded state at the frame that the replay has reached, in the layout it was recorded in.
    expected: State,
    /// If the recording is a report, its details, such as the seed and the panic.
    report: Option<Report>,
    /// If a playtest made the recording, what it found.
    finding: Option<String>,
    /// The recorded updates and edits that have yet to be played.
    entries: VecDeque<Entry>,
    /// If the recording ends with an update that failed, that update's input. It has no entry.
    failed_update: Option<UpdateInput>,
    /// The tunables' values for the `draw` that ends the replay.
    final_tunables: Arc<TunableValues>,
    has_begun: bool,
    /// The paths of the parts that cannot be compared, since only the recorded state has them.
    uncompared: BTreeSet<String>,
    /// The tunables that the previous update was given.
    last_tunables: Option<Arc<TunableValues>>,
    /// The player saves that the previous update read.
    last_reads: Option<Arc<SaveReads>>,
}

/// What a recording is played for.
#[derive(Clone, Copy, PartialEq)]
pub enum ReplayMode {
    /// Someone is watching, so the replay plays on past what cannot be compared.
    Watch,
    /// The replay is a test, which fails if a part cannot be compared.
    Check,
    /// Nothing is checked, and the file is written anew at the end.
    Accept,
}

/// How a replay has ended. Where a method returns `Option<ReplayEnd>`, `None` means that the replay
/// goes on.
#[derive(PartialEq)]
pub(super) enum ReplayEnd {
    /// The replay has reached its end, with no fault and no failed check.
    Matched,
    Failed,
}

impl Replay {
    pub fn read(file: &Path, mode: ReplayMode) -> Result<Self> {
        let recording = files::read(file, &recording::FORMAT)
            .and_then(|it| Recording::decode(&it, &input_layout()))
            .with_context(|| format!("cannot replay {}", file.display()))?;
        Ok(Self {
            file: file.to_owned(),
            mode,
            first_frame: recording.frame,
            expected: recording.start,
            report: recording.report,
            finding: recording.finding,
            entries: recording.entries.into(),
            failed_update: recording.failed,
            final_tunables: recording.final_tunables,
            has_begun: false,
            uncompared: BTreeSet::new(),
            last_tunables: None,
            last_reads: None,
        })
    }

    /// The report that comes with a shipped game's recording.
    pub fn report(&self) -> Option<&Report> {
        self.report.as_ref()
    }

    /// If a playtest made the recording, what it found.
    pub fn finding(&self) -> Option<&str> {
        self.finding.as_deref()
    }

    pub(super) fn first_frame(&self) -> u64 {
        self.first_frame
    }

    /// The recording's first state, or `None` if the recording begins before the game's `start`.
    pub(super) fn start(&self) -> Option<Snapshot> {
        match &self.report {
            Some(report) if report.is_from_start => None,
            _ => Some(Snapshot {
                seed: self.first_update().map(seed_of),
                ..self.expected.clone().into()
            }),
        }
    }

    /// Sets up what the replay needs before the first library loads.
    pub(super) fn prepare(&self, game: &mut LiveGame, engine: &mut Engine) {
        game.is_replaying = true;
        if let Some(report) = &self.report {
            game.fixed_seed = Some(report.seed);
            game.reported_panic = report.panic.clone();
            engine.saves.add_stand_ins(&report.saves.saves());
        }
    }

    /// Gets ready for the first update, once a library has the state. Later calls do nothing.
    pub(super) fn begin(
        &mut self,
        game: &mut LiveGame,
        engine: &mut Engine,
        window: &mut dyn Responsive,
    ) -> Option<ReplayEnd> {
        if self.has_begun {
            return None;
        }
        self.has_begun = true;
        let Ok(state) = game.timeline.state() else {
            return None;
        };
        // `load` had already run when the first state was recorded, and the library has just run it
        // again. In most cases, undo that second `load` by going back to the recorded state.
        match (&self.report, migrated(&self.expected, state.layout())) {
            // The game has begun from a fresh state, so there is nothing to undo.
            (Some(report), _) if report.is_from_start => {}
            // A report may come from the web, where a `usize` is smaller, so the same code can have
            // another layout. Its state is therefore restored even if it has to be migrated.
            (Some(_), Some(migration)) => {
                self.expected = migration.state;
                self.restore_expected(game, engine, window);
            }
            // This is an ordinary recording, and its state needs no changes to fit today's layout.
            (None, Some(migration)) if migration.changes.is_empty() => {
                self.restore_expected(game, engine, window);
            }
            // The layout has changed since the recording, so what `load` has done may be needed.
            _ => {}
        }
        // This call is only to note which parts cannot be compared. A mismatch is ignored, since after
        // a migration the first state may differ.
        self.compare_with(game);
        self.replay_edits(game, engine, window)
    }

    /// Returns the next update's input, if there is one. Also gives the game the tunables' values and
    /// the player saves that were recorded for that update.
    pub(super) fn next_input(&mut self, game: &mut LiveGame, engine: &mut Engine) -> Option<Blob> {
        let given = self.next_update()?.clone();
        self.use_tunables(given.tunables.clone(), game);
        // A report has one set of player saves for the whole replay, which `prepare` has set up.
        if self.report.is_none() {
            repeat_reads(&given, &mut self.last_reads, engine);
        }
        Some(given.input)
    }

    /// Gives the game these recorded values, unless they are the ones that it was given last.
    fn use_tunables(&mut self, values: Arc<TunableValues>, game: &mut LiveGame) {
        if self.last_tunables.as_ref() != Some(&values) {
            game.tunables.impose(&values);
            game.send_tunables();
            self.last_tunables = Some(values);
        }
    }

    /// Compares what the latest update has done with what it did when it was recorded.
    pub(super) fn check_update(
        &mut self,
        game: &mut LiveGame,
        engine: &mut Engine,
        window: &mut dyn Responsive,
    ) -> Option<ReplayEnd> {
        let Some(entry) = self.entries.pop_front() else {
            // No entry is left, so this was the update that failed in the recording. It has no recorded
            // result to compare with.
            self.failed_update = None;
            return self.replay_edits(game, engine, window);
        };
        entry.redo(&mut self.expected);
        let mismatch = self.compare_with(game);
        match self.missing_part().or(mismatch) {
            Some(mismatch) => Some(self.diverge(mismatch, game)),
            None => self.replay_edits(game, engine, window),
        }
    }

    fn first_update(&self) -> Option<&UpdateInput> {
        let recorded = self.entries.iter().find_map(Entry::update_input);
        recorded.or(self.failed_update.as_ref())
    }

    /// The update that comes next. This is `None` if an edit comes first, or if nothing is left.
    fn next_update(&self) -> Option<&UpdateInput> {
        match self.entries.front() {
            Some(entry) => entry.update_input(),
            None => self.failed_update.as_ref(),
        }
    }

    /// The first difference between the recorded state and the game's. Also notes which parts cannot
    /// be compared.
    fn compare_with(&mut self, game: &LiveGame) -> Option<Mismatch> {
        if self.mode == ReplayMode::Accept || self.report.is_some() {
            return None;
        }
        let state = game.timeline.state().ok()?;
        let comparison = compare(&self.expected, state);
        self.uncompared.extend(comparison.uncompared);
        comparison.mismatch
    }

    /// In [`ReplayMode::Check`], gives a mismatch for the first recorded part that the game's state
    /// lacks. Otherwise a test could pass by comparing nothing.
    fn missing_part(&self) -> Option<Mismatch> {
        if self.mode != ReplayMode::Check {
            return None;
        }
        let path = self.uncompared.first()?;
        Some(Mismatch {
            path: path.clone(),
            expected: "a value".to_owned(),
            found: "nothing".to_owned(),
        })
    }

    fn diverge(&self, mismatch: Mismatch, game: &mut LiveGame) -> ReplayEnd {
        game.events.push(Event::Diverged {
            frame: game.timeline.frame(),
            mismatch,
            uncompared: self.uncompared.clone(),
        });
        ReplayEnd::Failed
    }

    /// Makes the recorded edits that come before the next update. If no update is left, ends the
    /// replay.
    fn replay_edits(
        &mut self,
        game: &mut LiveGame,
        engine: &mut Engine,
        window: &mut dyn Responsive,
    ) -> Option<ReplayEnd> {
        while game.holder.is_running() && self.next_update().is_none() {
            let Some(entry) = self.entries.pop_front() else {
                return Some(self.finish(game, engine, window));
            };
            entry.redo(&mut self.expected);
            let is_repeated = match entry {
                Entry::Edit(Some(edit), _) => game.edit(*edit, engine, window).is_ok(),
                _ => false,
            };
            if !is_repeated {
                // Only an edit that was made by a command can be repeated, and even that may fail. So the
                // game is given the recorded result instead.
                self.restore_expected(game, engine, window);
            }
        }
        None
    }

    /// Replaces the game's state with the recorded one, `expected`.
    fn restore_expected(
        &self,
        game: &mut LiveGame,
        engine: &mut Engine,
        window: &mut dyn Responsive,
    ) {
        let Ok(state) = game.timeline.state() else {
            return;
        };
        // The fields that the recording lacks should keep their values. Migrating today's state to the
        // recorded layout sets exactly those fields aside, and `go_to_recorded` puts them back.
        let to_recorded_layout = migrated(state, self.expected.layout());
        let kept = to_recorded_layout.map(|it| it.kept).unwrap_or_default();
        game.go_to_recorded(&self.expected, &kept, engine, window);
    }

    fn finish(
        &mut self,
        game: &mut LiveGame,
        engine: &mut Engine,
        window: &mut dyn Responsive,
    ) -> ReplayEnd {
        self.use_tunables(self.final_tunables.clone(), game);
        // The game draws once more, since the recording may be of a fault in `draw`.
        // `is_past` gives `draw` the recorded mouse in place of the real one.
        let is_past = true;
        game.draw(is_past, engine, window);
        self.repeat_reported_call(game, engine, window);
        if !game.holder.is_running() {
            return ReplayEnd::Failed;
        }
        if self.mode == ReplayMode::Accept {
            return self.write_anew(game, engine, window);
        }
        if let Some(mismatch) = self.missing_part() {
            return self.diverge(mismatch, game);
        }
        let frames = game.timeline.frame() - self.first_frame;
        let event = if self.report.is_some() {
            // Any fault clears `reported_panic`. If it is still set, the player's panic has not recurred.
            let missed = game.reported_panic.take();
            Event::ReportEnded { frames, missed }
        } else {
            let uncompared = self.uncompared.clone();
            Event::Replayed { frames, uncompared }
        };
        game.events.push(event);
        ReplayEnd::Matched
    }

    /// Replaces the recording's file with a recording of the run that has just been played.
    fn write_anew(
        &self,
        game: &LiveGame,
        engine: &mut Engine,
        window: &mut dyn Responsive,
    ) -> ReplayEnd {
        let recorder = record::recorder_for(None, &game.timeline, engine, window);
        let written = recorder.and_then(|mut recorder| {
            recorder.add_final_tunables(game.tunables.values());
            record::write(recorder, &game.tunables, &self.file)
        });
        if let Err(error) = written {
            say!("{error:#}");
            return ReplayEnd::Failed;
        }
        say!("wrote {} anew", self.file.display());
        ReplayEnd::Matched
    }

    /// If a shipped game has panicked in `draw` or `unload`, makes that same call again.
    fn repeat_reported_call(
        &self,
        game: &mut LiveGame,
        engine: &mut Engine,
        window: &mut dyn Responsive,
    ) {
        let Some(report) = &self.report else {
            return;
        };
        let draw_input = bytemuck::try_pod_read_unaligned(&report.draw_input);
        match (report.call.as_deref(), draw_input) {
            (Some("draw"), Ok(input)) => game.call(Call::draw(&input), engine, window),
            (Some("unload"), _) => game.call(Call::Unload, engine, window),
            _ => {}
        }
    }
}

fn migrated(state: &State, layout: &Arc<Layout>) -> Option<Migration> {
    let nothing_kept = Kept::default();
    migrate(state, layout, Rules::new(Owner::Author, &nothing_kept)).ok()
}
