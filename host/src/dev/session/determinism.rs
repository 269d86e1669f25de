//! Finds out whether a rewind or a reload would change how the game plays.

use std::sync::Arc;
use std::time::{Duration, Instant};

use anyhow::{Result, bail, ensure};
use shared::Input;
use store::State;
use store::compare::{Mismatch, first_mismatch};
use store::history::{Conditions, Entry, Step};
use store::migrate::{Kept, migrate_along};

use super::past::saves_of;
use super::understudy::Understudy;
use super::{Session, calls};

/// How long a check may spend on starting new runners. Within that, each frame gets its own.
const TIME_FOR_RELOADS: Duration = Duration::from_secs(5);

impl Session {
    /// Checks the frames before this one. Where the history is too short, it goes on with no input.
    pub fn check_determinism(&mut self, frames: u64) -> Result<()> {
        self.require_game()?;
        let now = self.shell.status.frame;
        let history = self.past.history.frames();
        let first = history.map_or(now, |it| now.saturating_sub(frames).max(*it.start()));
        self.compare_two_runs(first, frames)?;

        let saves = self.shell.stage.rehearse(None);
        let result =
            self.compare_with_history(first.max(self.past.reloaded_at).max(self.past.saved_at));
        self.shell.stage.rehearse(saves);
        result
    }

    /// One run goes straight through. The other keeps only the state from frame to frame.
    fn compare_two_runs(&mut self, first: u64, frames: u64) -> Result<()> {
        let (now, history) = (self.shell.status.frame, &self.past.history);
        let mut start = self.started_state()?.clone();
        if let Some(past) = history.state_at(first).filter(|_| first < now) {
            let between: Vec<_> = history.layouts_since(first).cloned().collect();
            start = migrate_along(&past, &between, start.layout(), &Kept::default()).state;
        }
        let recorded: Vec<_> = history.steps(first..now).cloned().collect();
        let idle = Step {
            input: bytemuck::bytes_of(&Input::default()).into(),
            ..Step::default()
        };

        let [mut one, mut other] = [self.brief(None, &start)?, self.brief(None, &start)?];
        let mut reloading = Duration::ZERO;
        let steps = recorded.iter().chain(std::iter::repeat(&idle));
        for (step, done) in steps.zip(1..=frames) {
            one.call(calls::update(step), &mut self.shell)?;
            // Starting a runner also takes long enough for a clock to show another millisecond.
            if done.is_power_of_two()
                || reloading < TIME_FOR_RELOADS.mul_f64(done as f64 / frames as f64)
            {
                let began = Instant::now();
                other = self.brief(None, &other.state)?;
                self.launcher.prepare();
                reloading += began.elapsed();
            }
            self.rewind_and_update(&mut other, step)?;
            compare(&one.state, &other.state, first + done)?;
        }
        Ok(())
    }

    /// The game that really ran may have had more than the state from before those frames.
    fn compare_with_history(&mut self, first: u64) -> Result<()> {
        let (now, history) = (self.shell.status.frame, &self.past.history);
        let Some(mut expected) = history.state_at(first).filter(|_| first < now) else {
            return Ok(());
        };
        let entries: Vec<_> = history.since(first).cloned().collect();
        let mut rerun = self.brief(None, &expected)?;
        let (mut frame, mut conditions) = (first, Arc::<Conditions>::default());
        for entry in entries {
            entry.redo(&mut expected);
            let Entry::Update(step, _) = entry else {
                rerun = self.brief(Some(rerun.game), &expected)?;
                conditions = Arc::default();
                continue;
            };
            if !Arc::ptr_eq(&conditions, &step.conditions) {
                conditions = step.conditions.clone();
                let mut tunables = self.tunables.clone();
                tunables.impose(&conditions.tunables);
                rerun.game.tunables = Some(tunables.settings());
                self.shell.stage.rehearse(Some(saves_of(&conditions)));
            }
            self.rewind_and_update(&mut rerun, &step)?;
            frame += 1;
            compare(&expected, &rerun.state, frame)?;
            if frame == now {
                break;
            }
        }
        Ok(())
    }

    fn rewind_and_update(&mut self, run: &mut Understudy, step: &Step) -> Result<()> {
        ensure!(self.shell.stay_responsive(), "the host is quitting");
        let heap = run.state.heap().to_vec();
        run.call(calls::adopt_again(&heap), &mut self.shell)?;
        run.call(calls::update(step), &mut self.shell).map(drop)
    }
}

fn compare(one: &State, other: &State, frame: u64) -> Result<()> {
    let Some(Mismatch {
        path,
        expected,
        found,
    }) = first_mismatch(one, other)
    else {
        return Ok(());
    };
    bail!(
        "at frame {frame}, `{path}` is {expected} in one run and {found} in the other; does the game \
         read a clock, iterate a `HashMap`, use randomness from outside the state, or keep something \
         in an ordinary static or a `#[serde(skip)]` field?"
    )
}
