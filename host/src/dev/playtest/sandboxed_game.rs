//! One sandboxed game, with an engine and saves of its own, played frame by frame.

use std::sync::Arc;
use std::time::Duration;

use host_core::Engine;
use host_core::assets::{Assets, InBackground};
use host_core::game::Call;
use host_core::input::InputQueue;
use host_core::saves::TemporarySaves;
use host_core::settings::Settings;
use host_playtest::monkey::Listening;
use host_playtest::script::{Act, Moment};
use kit::abi::Action;
use kit::{Input, Key};
use store::State;
use store::history::{Entry, SaveReads, UpdateInput};
use store::migrate::Kept;
use store::snapshot::Snapshot;

use super::Playtest;
use super::finding::Trouble;
use crate::dev::reload::read_assets;
use crate::dev::runner::{Failure, Game, Responsive};
use crate::dev::session::{Candidate, Offer, Origin, Purpose, Sandbox, draw_input};
use crate::dev::tunables::Tunables;

pub struct SandboxedGame<'a> {
    playtest: &'a Playtest,
    engine: Engine,
    /// `None` after a fault, until the next `begin` or `go_to`.
    sandbox: Option<Sandbox>,
    queue: InputQueue,
    /// The keys that the game last asked about.
    keys_read: Vec<Key>,
    /// The input and the player saves that the last update was given, even if that update failed.
    pub given: UpdateInput,
}

/// A playtest has no window to keep alive.
struct NoWindow;

impl Responsive for NoWindow {
    fn stay_responsive(&mut self, _: &mut Engine) -> bool {
        true
    }

    fn keep_waiting(&mut self, _: &mut Engine, _: Duration) -> bool {
        true
    }
}

impl<'a> SandboxedGame<'a> {
    pub fn new(playtest: &'a Playtest) -> Self {
        // Sounds are decoded at once, so that a broken one is found in the same frame each time.
        let run_at_once: InBackground = |work| work();
        let assets = Assets::new(read_assets(&playtest.project.assets()), run_at_once);
        let game_name = "";
        Self {
            playtest,
            engine: Engine::new(game_name, assets, Box::<TemporarySaves>::default()),
            sandbox: None,
            queue: InputQueue::default(),
            keys_read: Vec::new(),
            given: UpdateInput::default(),
        }
    }

    /// Starts afresh, or migrates a stored state and calls `load` on it. Returns the first [`Moment`],
    /// which holds all that `go_to` needs to come back to this frame.
    pub fn begin(
        &mut self,
        stored: Option<&Snapshot>,
        saves: SaveReads,
        seed: u64,
    ) -> Result<Moment, Failure> {
        let mut candidate = Candidate {
            game: self.launch()?,
            origin: Origin::NewLibrary,
        };
        let fresh = State::fresh(candidate.game.layout.clone());
        let nothing_kept = Kept::default();
        let offer = match stored {
            Some(it) => Offer::new(&it.state, &it.kept, seed, Purpose::Revisit),
            None => Offer::new(&fresh, &nothing_kept, seed, Purpose::Start),
        };
        // For a fresh game, clear the settings, such as the resolution, since `start` will choose them
        // again. A stored state gets no `start`, so the engine keeps the settings that it has.
        if stored.is_none() {
            self.engine.replace_settings(&Settings::default());
        }
        // The game reads and writes these saves in memory, and never the real ones.
        self.engine.saves.use_stand_ins(Some(saves));
        // No slider or command overrides a tunable here, so each has the value in the source.
        let unsaved_values = "";
        let tunables = Tunables::new(self.playtest.project.root.clone(), unsaved_values);
        let accepted = offer.make(&mut candidate, &tunables, &mut self.engine, &mut NoWindow)?;
        for call in accepted.calls {
            self.engine.carry_out(call.function, call.output);
        }
        self.queue = InputQueue::default();
        self.sandbox = Some(Sandbox::holding(candidate.game, accepted.migration.state));
        Ok(self.moment())
    }

    /// Goes to a moment, as a rewind does.
    pub fn go_to(&mut self, moment: &Moment) -> Result<(), Failure> {
        self.engine.seed = moment.seed;
        self.engine.replace_settings(&moment.settings);
        self.engine.saves.use_stand_ins(Some(moment.saves.clone()));
        self.queue = moment.queue.clone();
        let state = moment.state.clone();
        let sandbox = match self.sandbox.take() {
            Some(mut sandbox) => {
                sandbox.set_state(state, &mut self.engine, &mut NoWindow)?;
                sandbox
            }
            None => Sandbox::load(self.launch()?, state, &mut self.engine, &mut NoWindow)?,
        };
        self.sandbox = Some(sandbox);
        Ok(())
    }

    /// Goes to a moment in a new runner, as a reload does.
    pub fn reload_at(&mut self, moment: &Moment) -> Result<(), Failure> {
        self.sandbox = None;
        self.go_to(moment)
    }

    pub fn has_runner(&self) -> bool {
        self.sandbox.is_some()
    }

    /// The game's state. Panics if there is no runner, as after a fault.
    pub fn state(&self) -> &State {
        self.sandbox.as_ref().expect("the game runs").state()
    }

    pub fn moment(&mut self) -> Moment {
        // `use_stand_ins` returns the in-memory saves that it replaces. So to copy them, take them out
        // and put them back.
        let saves = self.engine.saves.use_stand_ins(None);
        self.engine.saves.use_stand_ins(saves.clone());
        Moment {
            state: self.state().clone(),
            saves: saves.unwrap_or_default(),
            queue: self.queue.clone(),
            seed: self.engine.seed,
            settings: self.engine.settings().clone(),
        }
    }

    /// The input that has been gathered for the next update. It says what is held down.
    pub fn input(&mut self) -> &Input {
        self.queue.next_mut()
    }

    /// What the game listens for, so that random input can be chosen to suit it.
    pub fn listening(&self) -> Listening {
        Listening {
            keys: self.keys_read.clone(),
            reads_text: self.engine.window.text_input_updates_left > 0,
            resolution: self.engine.viewport().resolution(),
        }
    }

    /// Adds input for the next update. A recorded input replaces all that is in the queue.
    pub fn act(&mut self, acts: &[Act]) {
        for act in acts {
            match act {
                Act::Event(event) => self.queue.push(event.clone()),
                Act::Recorded(input) => {
                    self.queue = InputQueue::default();
                    self.queue.go_on_from(**input);
                }
            }
        }
    }

    /// Runs one update. Returns its input and its change to the state, as an entry for a recording.
    pub fn update(&mut self) -> Result<Entry, Failure> {
        let is_fullscreen = self.engine.window.fullscreen.is_wanted;
        // There is no window, so the game is told that it is fullscreen whenever it has asked to be.
        self.queue.next_mut().set_fullscreen(is_fullscreen);
        let input = self.queue.take(&mut self.engine);
        let input = bytemuck::bytes_of(&input);
        // Forget which player saves were read earlier, so that only this update's reads are recorded.
        self.engine.saves.take_reads();
        let change = self.call(Call::update(input));
        self.given.input = input.into();
        self.given.saves = Arc::new(self.engine.saves.take_reads());
        // A failure is returned only after `given` is set, since a recording needs that update's input.
        let change = change?;
        Ok(Entry::Update(self.given.clone(), change))
    }

    pub fn draw(&mut self) -> Result<(), Failure> {
        let input = draw_input(&self.engine, Some(&self.given));
        self.call(Call::draw(&input))?;
        // Nothing is painted or heard, but the pictures and sounds are loaded, to find any broken ones.
        let engine = &mut self.engine;
        engine
            .frame
            .load_assets(&mut engine.assets, &mut engine.typesetter);
        engine.audio.take_changes(&mut engine.assets);
        Ok(())
    }

    /// Returns a [`Trouble`] for each asset that has failed to load since this was last called. An engine
    /// reports each broken asset only once.
    pub fn take_asset_troubles(&mut self) -> Vec<Trouble> {
        // Reports of migrated player saves would pile up. They are dropped here, since this function is
        // called in every frame.
        self.engine.saves.take_migrations();
        let mut troubles = Vec::new();
        for report in self.engine.poll_assets() {
            if let Some(reason) = report.failure {
                let name = report.name;
                troubles.push(Trouble::Asset { name, reason });
            }
        }
        troubles
    }

    fn launch(&self) -> Result<Game, Failure> {
        let Playtest {
            launcher, library, ..
        } = self.playtest;
        launcher.launch_sandbox(library).map_err(Failure::of_load)
    }

    fn call(&mut self, call: Call) -> Result<store::Change, Failure> {
        // The sandbox is put back only if the call succeeds.
        let mut sandbox = self.sandbox.take().expect("the game runs");
        let returned = sandbox.call(call, &mut self.engine, &mut NoWindow)?;
        self.sandbox = Some(sandbox);
        for action in returned.output.actions() {
            if let Action::ReadKeys { keys } = action {
                let read = Key::ALL.iter().filter(|&&it| keys.contains(&(it as u8)));
                self.keys_read = read.copied().collect();
            }
        }
        self.engine.carry_out(returned.function, returned.output);
        Ok(returned.change)
    }
}
