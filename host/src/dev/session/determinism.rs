//! Finds out whether a rewind or a reload would change how the game plays.

use std::sync::Arc;
use std::time::{Duration, Instant};

use anyhow::{Result, bail, ensure};
use host_core::game::Call;
use kit::Input;
use store::compare::first_mismatch;
use store::history::{Conditions, Entry};
use store::{Change, State};

use super::outside::Outside;
use super::sandbox::Sandbox;
use super::slot::GameSlot;
use super::timeline::{Timeline, saves_of};
use crate::dev::tunables::Tunables;

/// How long a check may spend on starting new runners. Within that, each frame gets its own.
const TIME_FOR_RELOADS: Duration = Duration::from_secs(5);

/// One run of the command `determinism`.
pub struct DeterminismCheck<'a> {
    pub slot: &'a GameSlot,
    pub timeline: &'a Timeline,
    pub tunables: &'a Tunables,
    pub outside: &'a mut dyn Outside,
}

impl DeterminismCheck<'_> {
    /// Checks the frames before this one. Where the history is too short, it goes on with no input.
    pub fn run(mut self, frames: u64) -> Result<()> {
        self.slot.require_running()?;
        let (now, [_, unchanged]) = (self.timeline.frame(), self.timeline.unchanged_since());
        let oldest = self.timeline.frames().map_or(now, |it| *it.start());
        let first = now.saturating_sub(frames).max(oldest);
        self.compare_two_runs(first, frames)?;

        let saves = self.outside.engine().use_recorded_saves(None);
        let result = self.compare_with_history(first.max(unchanged));
        self.outside.engine().use_recorded_saves(saves);
        result
    }

    /// One run goes straight through. The other keeps only the state from frame to frame.
    fn compare_two_runs(&mut self, first: u64, frames: u64) -> Result<()> {
        let (timeline, idle) = (self.timeline, Input::default());
        let present = timeline.state()?;
        let start = match first < timeline.frame() {
            true => &timeline.migrate_past(first, present.layout()).1.state,
            false => present,
        };
        let recorded = timeline.history().update_inputs(first..timeline.frame());
        let inputs = recorded
            .map(|it| &*it.input)
            .chain(std::iter::repeat(bytemuck::bytes_of(&idle)));

        let [mut one, mut other] = [self.start(start)?, self.start(start)?];
        let mut reloading = Duration::ZERO;
        for (input, done) in inputs.zip(1..=frames) {
            one.call(Call::update(input), self.outside)?;
            // Starting a runner also takes long enough for a clock to show another millisecond.
            let share = TIME_FOR_RELOADS.mul_f64(done as f64 / frames as f64);
            if done.is_power_of_two() || reloading < share {
                let began = Instant::now();
                other = self.start(other.state())?;
                self.slot.launcher().prepare();
                reloading += began.elapsed();
            }
            self.rewind_and_update(&mut other, input)?;
            compare(one.state(), other.state(), first + done)?;
        }
        Ok(())
    }

    /// The game that really ran may have had more than the state from before those frames.
    fn compare_with_history(&mut self, first: u64) -> Result<()> {
        let (now, history) = (self.timeline.frame(), self.timeline.history());
        let Some(mut expected) = history.state_at(first).filter(|_| first < now) else {
            return Ok(());
        };
        let mut rerun = self.start(&expected)?;
        let (mut frame, mut conditions) = (first, Arc::<Conditions>::default());
        for entry in history.since(first) {
            entry.redo(&mut expected);
            let Entry::Update(given, _) = entry else {
                rerun.set_state(expected.clone(), self.outside)?;
                continue;
            };
            if !Arc::ptr_eq(&conditions, &given.conditions) {
                conditions = given.conditions.clone();
                let mut tunables = self.tunables.clone();
                tunables.impose(&conditions.tunables);
                rerun.game.tunables = Some(tunables.settings());
                let saves = saves_of(&conditions);
                self.outside.engine().use_recorded_saves(Some(saves));
            }
            self.rewind_and_update(&mut rerun, &given.input)?;
            frame += 1;
            compare(&expected, rerun.state(), frame)?;
            if frame == now {
                break;
            }
        }
        Ok(())
    }

    fn start(&mut self, state: &State) -> Result<Sandbox> {
        Sandbox::start(self.slot, state.clone(), self.tunables, self.outside)
    }

    fn rewind_and_update(&mut self, run: &mut Sandbox, input: &[u8]) -> Result<()> {
        ensure!(self.outside.stay_responsive(), "the host is quitting");
        if run.state().layout().has_heap() {
            run.call(Call::patch(Change::default(), None), self.outside)?;
        }
        run.call(Call::update(input), self.outside).map(drop)
    }
}

fn compare(one: &State, other: &State, frame: u64) -> Result<()> {
    let Some(mismatch) = first_mismatch(one, other) else {
        return Ok(());
    };
    let (path, expected, found) = (mismatch.path, mismatch.expected, mismatch.found);
    bail!(
        "at frame {frame}, `{path}` is {expected} in one run and {found} in the other; does the game \
         read a clock, iterate a `HashMap` or a `HashSet` (use a `BTreeMap` or a `BTreeSet`, whose \
         order never changes), use randomness from outside the state, or keep something in an \
         ordinary static or a `#[serde(skip)]` field?"
    )
}
