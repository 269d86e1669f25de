//! Finds out whether a rewind or a reload would change how the game plays.

use std::time::{Duration, Instant};

use anyhow::{Result, bail, ensure};
use host_core::Engine;
use host_core::game::Call;
use kit::Input;
use store::compare::{Mismatch, compare};
use store::history::Entry;
use store::migrate::{Owner, Rules, migrate};
use store::{Change, State};

use super::live_game::LiveGame;
use super::sandbox::Sandbox;
use crate::dev::runner::Responsive;

/// A check imitates a reload by starting a new runner, which is slow. It does so for as many frames as
/// fit in about this much time.
const TIME_FOR_RELOADS: Duration = Duration::from_secs(5);

/// The usual reasons why two runs differ.
pub const DETERMINISM_HINT: &str = "does the game read a clock, iterate a `HashMap` or a `HashSet` \
    (use a `BTreeMap` or a `BTreeSet`, whose order never changes), use randomness from outside the \
    state, or keep something in an ordinary static or a `#[serde(skip)]` field?";

/// One run of the command `determinism`.
pub struct DeterminismCheck<'a> {
    pub game: &'a LiveGame,
    pub engine: &'a mut Engine,
    pub window: &'a mut dyn Responsive,
}

impl DeterminismCheck<'_> {
    /// Checks the last `frames` frames, up to the one that is showing. If the history has too few, the
    /// check makes up the number by running further frames with no input.
    pub fn run(mut self, frames: u64) -> Result<()> {
        self.game.holder.require_running()?;
        let timeline = &self.game.timeline;
        let now = timeline.frame();
        let oldest = timeline.frames().map_or(now, |it| *it.start());
        let first = now.saturating_sub(frames).max(oldest);
        self.compare_two_runs(first, frames)?;

        // `compare_with_history` gives the engine recorded player saves, as "stand-ins" for the stored
        // ones. Any stand-ins that the live game has are taken out here, and put back afterwards.
        let stand_ins = self.engine.saves.use_stand_ins(None);
        // Frames from before the last change to the code or to an asset may rightly play differently.
        let first_comparable = first.max(timeline.unchanged_since());
        let result = self.compare_with_history(first_comparable);
        self.engine.saves.use_stand_ins(stand_ins);
        result
    }

    /// Runs the frames twice. One run goes straight through. The other is interrupted as if by
    /// rewinds and reloads, so that only the state lasts from frame to frame.
    fn compare_two_runs(&mut self, first: u64, frames: u64) -> Result<()> {
        let timeline = &self.game.timeline;
        let idle = Input::default();
        let recorded = timeline.history().update_inputs(first..timeline.frame());
        let inputs = recorded
            .map(|it| &*it.input)
            .chain(std::iter::repeat(bytemuck::bytes_of(&idle)));

        let start = self.state_at(first)?;
        let mut straight = self.start_sandbox(&start)?;
        let mut interrupted = self.start_sandbox(&start)?;
        let mut time_spent_reloading = Duration::ZERO;
        for (input, frames_done) in inputs.zip(1..=frames) {
            straight.call(Call::update(input), self.engine, self.window)?;
            // To imitate a reload, the interrupted run gets a new runner. It always does at frames 1, 2,
            // 4, 8 and so on, and at other frames if time allows. This also catches a game that reads a
            // clock, since starting a runner delays one run by a millisecond or more.
            let time_allowed_so_far = TIME_FOR_RELOADS.mul_f64(frames_done as f64 / frames as f64);
            if frames_done.is_power_of_two() || time_spent_reloading < time_allowed_so_far {
                let began = Instant::now();
                interrupted = self.start_sandbox(interrupted.state())?;
                self.game.holder.launcher().start_spare();
                time_spent_reloading += began.elapsed();
            }
            self.rewind_and_update(&mut interrupted, input)?;
            require_same(straight.state(), interrupted.state(), first + frames_done)?;
        }
        Ok(())
    }

    /// Runs the frames again, and compares them with what really happened.
    ///
    /// This catches a game that keeps something from earlier frames outside its state. `compare_two_runs`
    /// can miss that, since both of its runs start afresh and so agree with each other.
    fn compare_with_history(&mut self, first: u64) -> Result<()> {
        let now = self.game.timeline.frame();
        let history = self.game.timeline.history();
        if first >= now {
            return Ok(());
        }
        let Some(mut expected) = history.state_at(first) else {
            return Ok(());
        };
        let mut rerun = self.start_sandbox(&expected)?;
        let mut frame = first;
        let mut last_tunables = None;
        for entry in history.since(first) {
            entry.redo(&mut expected);
            let Entry::Update(given, _) = entry else {
                // Only updates are run again. For any other entry, the rerun takes the recorded state.
                rerun.set_state(expected.clone(), self.engine, self.window)?;
                continue;
            };
            // The update gets the tunables' values and the player saves that it had the first time.
            if last_tunables != Some(&given.tunables) {
                let mut tunables = self.game.tunables.clone();
                tunables.impose(&given.tunables);
                rerun.game.tunables = Some(tunables.settings());
                last_tunables = Some(&given.tunables);
            }
            self.engine.saves.add_stand_ins(&given.saves);
            self.rewind_and_update(&mut rerun, &given.input)?;
            frame += 1;
            require_same(&expected, rerun.state(), frame)?;
            if frame == now {
                break;
            }
        }
        Ok(())
    }

    /// The state at a frame, in today's layout.
    fn state_at(&self, frame: u64) -> Result<State> {
        let timeline = &self.game.timeline;
        let current = timeline.state()?;
        if frame >= timeline.frame() {
            return Ok(current.clone());
        }
        let past = timeline.past(frame)?;
        let rules = Rules {
            owner: Owner::Author,
            kept: &past.kept,
            between: &past.between,
        };
        let migration = migrate(&past.state, current.layout(), rules)?;
        Ok(migration.state)
    }

    fn start_sandbox(&mut self, state: &State) -> Result<Sandbox> {
        Sandbox::start(self.game, state.clone(), self.engine, self.window)
    }

    /// Runs an update as if the game had just been rewound to its current state.
    fn rewind_and_update(&mut self, run: &mut Sandbox, input: &[u8]) -> Result<()> {
        let should_go_on = self.window.stay_responsive(self.engine);
        ensure!(should_go_on, "the host is quitting");
        if run.state().layout().has_heap() {
            // An empty patch makes the game build its values, such as each `Vec`, anew from the state's
            // bytes. A rewind does the same.
            let rebuild = Call::patch(Change::default(), None);
            run.call(rebuild, self.engine, self.window)?;
        }
        run.call(Call::update(input), self.engine, self.window)?;
        Ok(())
    }
}

fn require_same(one: &State, other: &State, frame: u64) -> Result<()> {
    let Some(mismatch) = compare(one, other).mismatch else {
        return Ok(());
    };
    let Mismatch {
        path,
        expected,
        found,
    } = mismatch;
    bail!(
        "at frame {frame}, `{path}` is {expected} in one run and {found} in the other; {DETERMINISM_HINT}"
    )
}
