//! The session changes its game or its state: reloads, retries after a fault, resets and snapshots.

use std::time::Instant;

use anyhow::Result;
use store::State;
use store::history::Mark;
use store::migrate::Kept;

use super::handover::{Handover, hand_over, migrated};
use super::input::InputMode;
use super::slot::{Candidate, Origin};
use super::{Outside, Session};
use crate::dev::events::Event;
use crate::dev::runner::{Failure, Game};
use crate::dev::timings::ReloadTime;

impl Session {
    /// Swaps in a new library.
    pub fn reload(&mut self, game: Game, outside: &mut dyn Outside) {
        let (loading, began) = (game.time_to_load, Instant::now());
        self.swap(game, outside);
        self.last_reload = Some(ReloadTime::new(loading, began.elapsed()));
    }

    /// Goes back to the previous library.
    pub fn revert(&mut self, outside: &mut dyn Outside) -> Result<()> {
        self.swap(self.slot.launch_previous()?, outside);
        self.slot.require_running()
    }

    /// Unpauses, and after a fault tries the same library again.
    pub fn resume(&mut self, outside: &mut dyn Outside) -> Result<()> {
        if self.try_again(outside)? {
            self.slot.require_running()?;
        }
        self.set_paused(false);
        Ok(())
    }

    /// A literal or an asset has been saved, which may mend a fault.
    pub fn on_saved_file(&mut self, outside: &mut dyn Outside) -> Result<()> {
        self.timeline.note_saved_file();
        self.try_again(outside).map(drop)
    }

    /// Goes on from a snapshot, or from a fresh state.
    pub fn replace_state(
        &mut self,
        snapshot: Option<&State>,
        kept: &Kept,
        outside: &mut dyn Outside,
    ) -> Result<()> {
        let mut candidate = self.slot.take()?;
        self.input.set_mode(InputMode::Player, outside.engine());
        let migration = migrated(snapshot, &candidate.game, kept);
        let handover = hand_over(&mut candidate, snapshot, migration, &self.tunables, outside);
        if handover.is_ok() {
            self.input.failed = None;
            self.timeline.mark(Mark::Edit);
        }
        self.commit(candidate, handover, outside);
        self.slot.require_running()
    }

    fn swap(&mut self, game: Game, outside: &mut dyn Outside) {
        self.unload(outside);
        self.slot.clear();
        let origin = Origin::NewLibrary;
        self.take_over(Candidate { game, origin }, outside);
    }

    /// After a fault, starts the same library anew. Returns whether there was one.
    fn try_again(&mut self, outside: &mut dyn Outside) -> Result<bool> {
        let has_fault = self.slot.fault().is_some();
        if has_fault {
            let candidate = self.slot.take()?;
            self.take_over(candidate, outside);
        }
        Ok(has_fault)
    }

    /// Gives the present state to a game that has only just loaded.
    fn take_over(&mut self, mut candidate: Candidate, outside: &mut dyn Outside) {
        let old = self.timeline.state().ok();
        let migration = migrated(old, &candidate.game, self.timeline.kept());
        let handover = hand_over(&mut candidate, old, migration, &self.tunables, outside);
        self.timeline.note_reload();
        self.commit(candidate, handover, outside);
        self.begin_replay(outside);
    }

    /// Puts a candidate back, with the state that it has accepted or with its fault.
    pub(super) fn commit(
        &mut self,
        candidate: Candidate,
        handover: Result<Handover, Failure>,
        outside: &mut dyn Outside,
    ) {
        let Handover {
            migration,
            refusals,
            calls,
            tunables,
        } = match handover {
            Ok(handover) => handover,
            Err(failure) => return self.fail(Some(candidate), failure, outside),
        };
        let build = self.slot.put(candidate);
        self.timeline.replace(migration.state, migration.kept);
        self.tunables = tunables;
        self.send_tunables();
        self.pause_sound_with_game(outside);
        if build.is_some() {
            outside.engine().forget_parse_errors();
        }
        for returned in calls {
            outside
                .engine()
                .carry_out(returned.function, returned.output);
        }
        if !migration.changes.is_empty() {
            outside.emit(&Event::Migrated {
                changes: migration.changes,
            });
        }
        if !refusals.is_empty() && outside.show_lost_values(&refusals) {
            self.set_paused(true);
        }
        if let Some(build) = build {
            if build > 1 {
                self.timeline.mark(Mark::Reload);
            }
            outside.emit(&Event::Loaded { build });
        }
    }
}
