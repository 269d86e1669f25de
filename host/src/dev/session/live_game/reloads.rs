//! Changing the library or the state: reloads, retries after a fault, resets, snapshots and seeks.
//!
//! Each of these takes the same steps. A *candidate* is the game that is to go on: a new library, or
//! the one taken out of `self.holder`. `offer` migrates a state and gives it to the candidate. `commit`
//! then puts the candidate in the holder, or records its fault.
//!
//! `kept` has the values that migrations have kept aside, such as those of a removed field.

use anyhow::Result;
use host_core::Engine;
use store::State;
use store::history::Mark;
use store::migrate::Kept;
use store::snapshot::Snapshot;

use super::LiveGame;
use super::loading::{Accepted, Offer, Purpose};
use super::optimising::wait_for_twin;
use crate::dev::events::Event;
use crate::dev::runner::{Failure, Game, QuickBuilds, Responsive};
use crate::dev::session::holder::{Candidate, Origin};
use crate::dev::session::pace::Pace;
use crate::sdl::random_seed;

impl LiveGame {
    /// Gives the state to a new library.
    pub fn swap(&mut self, game: Game, engine: &mut Engine, window: &mut dyn Responsive) {
        self.holder.clear();
        self.pace = Pace::default();
        let origin = Origin::NewLibrary;
        self.take_over(Candidate { game, origin }, engine, window);
    }

    /// After a fault, gives the state to the same library in a new runner.
    pub fn restart(&mut self, engine: &mut Engine, window: &mut dyn Responsive) -> Result<()> {
        let candidate = self.holder.take()?;
        self.take_over(candidate, engine, window);
        Ok(())
    }

    /// Goes on from a snapshot or, if that is `None`, from a fresh state. The new state inherits the
    /// old one's `kept`.
    pub fn replace_state(
        &mut self,
        snapshot: Option<Snapshot>,
        engine: &mut Engine,
        window: &mut dyn Responsive,
    ) -> Result<()> {
        let mut candidate = self.holder.take()?;
        engine.saves.report_anew();
        let mut accepted = match &snapshot {
            Some(Snapshot { state, kept, seed }) => {
                let seed = seed.unwrap_or(self.timeline.seed());
                let offer = Offer::new(state, kept, seed, Purpose::PlayOn);
                self.offer(offer, &mut candidate, engine, window)
            }
            None => self.start_afresh(&mut candidate, engine, window),
        };
        if let Ok(accepted) = &mut accepted {
            accepted.migration.kept.inherit(self.timeline.kept());
            self.failed_update = None;
            self.timeline.mark(Mark::Edit);
        }
        self.commit(candidate, accepted, engine, window);
        self.holder.require_running()
    }

    /// Moves to a frame of the history.
    pub fn go_to(
        &mut self,
        frame: u64,
        engine: &mut Engine,
        window: &mut dyn Responsive,
    ) -> Result<()> {
        let past = self.timeline.past(frame)?;
        let mut candidate = self.holder.take()?;
        let is_same_library =
            !self.timeline.has_reloaded_while_rewound() && candidate.has_loaded_before();
        // On a return to the newest frame with the same library, the state should be just as it was left.
        let is_as_left = past.is_present && is_same_library;
        // But that frame's `kept` may hold a baseline: the state from before the latest edits to the
        // code. An offer would migrate from the baseline all over again. So the offer gets `lasting`,
        // a copy of `kept` with no baseline, and the whole of `kept` is put back below.
        let lasting = past.kept.lasting();
        let offer = Offer {
            state: &past.state,
            kept: if is_as_left { &lasting } else { &past.kept },
            between: &past.between,
            seed: past.seed,
            purpose: Purpose::Revisit,
        };
        let mut accepted = self.offer(offer, &mut candidate, engine, window);
        if let Ok(Accepted { migration, .. }) = &mut accepted {
            // The author has been told of these changes already, when each library loaded.
            migration.changes.clear();
            if is_as_left {
                migration.kept = past.kept;
            }
            self.timeline.rewind_to(frame);
            self.failed_update = None;
            // The debug drawings belong to the frame that is being left.
            engine.frame.set_debug(Default::default());
        }
        self.commit(candidate, accepted, engine, window);
        self.holder.require_running()
    }

    /// Goes on from a recorded state. The fields that this state lacks come from `kept`.
    pub fn go_to_recorded(
        &mut self,
        state: &State,
        kept: &Kept,
        engine: &mut Engine,
        window: &mut dyn Responsive,
    ) {
        let Ok(mut candidate) = self.holder.take() else {
            return;
        };
        let offer = Offer::new(state, kept, self.timeline.seed(), Purpose::Revisit);
        let mut accepted = self.offer(offer, &mut candidate, engine, window);
        if let Ok(accepted) = &mut accepted {
            // The author has made no edit just now, so there are no changes to report.
            accepted.migration.changes.clear();
        }
        self.commit(candidate, accepted, engine, window);
    }

    /// Gives the state to a candidate whose runner has only just started.
    fn take_over(
        &mut self,
        mut candidate: Candidate,
        engine: &mut Engine,
        window: &mut dyn Responsive,
    ) {
        engine.saves.report_anew();
        let accepted = match self.timeline.state() {
            Ok(state) => {
                let seed = self.timeline.seed();
                let offer = Offer::new(state, self.timeline.kept(), seed, Purpose::PlayOn);
                self.offer(offer, &mut candidate, engine, window)
            }
            // There is no state yet.
            Err(_) => self.start_afresh(&mut candidate, engine, window),
        };
        self.timeline.note_new_files();
        self.commit(candidate, accepted, engine, window);
    }

    fn start_afresh(
        &self,
        candidate: &mut Candidate,
        engine: &mut Engine,
        window: &mut dyn Responsive,
    ) -> Result<Accepted, Failure> {
        let fresh = State::fresh(candidate.game.layout.clone());
        let nothing_kept = Kept::default();
        let seed = self.fixed_seed.unwrap_or_else(random_seed);
        let offer = Offer::new(&fresh, &nothing_kept, seed, Purpose::Start);
        self.offer(offer, candidate, engine, window)
    }

    /// Gives a candidate a state. If an unoptimised ("quick") library runs out of time or stack, its
    /// "twin", an optimised build of it, is tried in its place.
    fn offer(
        &self,
        offer: Offer,
        candidate: &mut Candidate,
        engine: &mut Engine,
        window: &mut dyn Responsive,
    ) -> Result<Accepted, Failure> {
        let failure = match offer.make(candidate, &self.tunables, engine, window) {
            Ok(accepted) => return Ok(accepted),
            Err(failure) => failure,
        };
        let launcher = self.holder.launcher();
        let Some(twin) = wait_for_twin(&candidate.game.library, &failure, engine, window) else {
            return Err(failure);
        };
        let Ok(game) = launcher.launch(&twin) else {
            return Err(failure);
        };
        candidate.game = game;
        // The twin is in a new runner, so it needs `load`. `Offer::make` calls that for any origin
        // but `Running`.
        if candidate.origin == Origin::Running {
            candidate.origin = Origin::Restarted;
        }
        let accepted = offer.make(candidate, &self.tunables, engine, window)?;
        // The first try failed only because the library was not optimised. So later edits to the code
        // get no quick builds.
        launcher.judge_quick_builds(QuickBuilds::Faulted);
        Ok(accepted)
    }

    /// Puts a candidate in the holder, and makes the state that it has accepted the current one. If the
    /// candidate has failed, this records the fault instead.
    fn commit(
        &mut self,
        candidate: Candidate,
        accepted: Result<Accepted, Failure>,
        engine: &mut Engine,
        window: &mut dyn Responsive,
    ) {
        let accepted = match accepted {
            Ok(accepted) => accepted,
            Err(failure) => {
                self.fail(Some(candidate), failure, engine, window);
                return;
            }
        };
        // This is the build's number if the library is new, and otherwise `None`.
        let new_build = self.holder.put(candidate);
        let migration = accepted.migration;
        self.timeline
            .replace(migration.state, migration.kept, accepted.seed);
        self.risks = accepted.risks;
        self.tunables = accepted.tunables;
        self.send_tunables();
        self.pause_sound_with_game(engine);
        if new_build.is_some() {
            engine.forget_parse_errors();
        }
        for returned in accepted.calls {
            engine.carry_out(returned.function, returned.output);
        }

        self.report_save_migrations(engine);
        if !migration.changes.is_empty() {
            let changes = migration.changes;
            self.events.push(Event::Migrated { changes });
        }
        if let Some(build) = new_build {
            // The first build is not a reload.
            if build > 1 {
                self.timeline.mark(Mark::Reload);
            }
            self.events.push(Event::Loaded { build });
        }
    }
}
