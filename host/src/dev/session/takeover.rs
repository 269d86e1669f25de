//! Hands the session's state to a library. That may be a new library, the previous one, or the same
//! one after a fault.
//!
//! A [`Game`] is a library that has been loaded, and `self.game.holder` keeps the one in use.

use std::time::Instant;

use anyhow::Result;
use host_core::Engine;

use super::Session;
use crate::dev::events::Event;
use crate::dev::runner::{Game, Responsive};
use crate::dev::timings::ReloadTime;

impl Session {
    /// Swaps in a new library.
    pub fn reload(&mut self, library: Game, engine: &mut Engine, window: &mut dyn Responsive) {
        let time_to_load = library.time_to_load;
        let began = Instant::now();
        self.swap(library, engine, window);
        self.last_reload = Some(ReloadTime::new(time_to_load, began.elapsed()));
    }

    /// Goes back to the previous library. Fails if there is none, or if the game does not run with it.
    pub fn revert(&mut self, engine: &mut Engine, window: &mut dyn Responsive) -> Result<()> {
        let previous = self.game.holder.launch_previous()?;
        self.swap(previous, engine, window);
        self.require_running()
    }

    /// Notes that the author has saved a tunable's literal or an asset. That may mend a fault, so a
    /// game that has stopped with a fault is tried again.
    pub fn on_saved_file(
        &mut self,
        engine: &mut Engine,
        window: &mut dyn Responsive,
    ) -> Result<()> {
        self.game.timeline.note_new_files();
        self.try_again(engine, window)?;
        Ok(())
    }

    fn swap(&mut self, library: Game, engine: &mut Engine, window: &mut dyn Responsive) {
        self.unload(engine, window);
        self.game.swap(library, engine, window);
        self.after_takeover(engine, window);
    }

    /// After a fault, starts the same library anew. Returns whether there was a fault.
    pub(super) fn try_again(
        &mut self,
        engine: &mut Engine,
        window: &mut dyn Responsive,
    ) -> Result<bool> {
        let has_fault = self.game.holder.fault().is_some();
        if has_fault {
            self.game.restart(engine, window)?;
            self.after_takeover(engine, window);
        }
        Ok(has_fault)
    }

    /// Called once a library has been loaded or restarted. If the game is running, this pauses for any
    /// risks in the migration, and begins any replay that was waiting.
    fn after_takeover(&mut self, engine: &mut Engine, window: &mut dyn Responsive) {
        if self.game.holder.is_running() {
            self.pause_for_risks(engine);
            self.begin_replay(engine, window);
        }
    }

    /// Pauses so that the author can decide what to do, if the last migration has any *risks*: values
    /// that were lost, or changes that look like mistakes. It pauses only if an author is playing.
    pub(super) fn pause_for_risks(&mut self, engine: &mut Engine) {
        let risks = std::mem::take(&mut self.game.risks);
        self.has_unaccepted_loss =
            self.pauses_for_losses && self.is_for_player() && !risks.is_empty();
        if self.has_unaccepted_loss {
            self.game.set_paused(true);
            self.game.pause_sound_with_game(engine);
            self.game.events.push(Event::PausedForLoss { risks });
        }
    }
}
