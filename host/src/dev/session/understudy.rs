//! Runs frames in a second runner, where they can do no harm: for trails, and to check determinism.

use anyhow::{Context, Error, Result, anyhow, bail};
use shared::{Input, STEPS_PER_SECOND};
use store::State;
use store::compare::{Mismatch, first_mismatch};
use store::history::Step;

use super::Session;
use super::calls::{self, Applied, Failure};
use crate::dev::events::Event;
use crate::dev::runner::{Call, Game};
use crate::dev::shell::Shell;
use crate::render::Ghosts;

/// The frames from one ghost to the next.
const SPACING: usize = 4;
/// The opacity of the nearest ghost, and of the furthest.
const OPACITY: [f32; 2] = [0.7, 0.25];

/// A game with a state of its own. Nothing that it asks for is carried out.
struct Understudy {
    game: Game,
    state: State,
}

impl Understudy {
    fn call(&mut self, call: Call, shell: &mut Shell) -> Result<Applied> {
        let returned = calls::try_out(&mut self.game, call, None, shell);
        returned
            .and_then(|it| it.apply_to(&mut self.state))
            .map_err(explain)
    }
}

fn explain(failure: Failure) -> Error {
    anyhow!(
        "`{}` failed: {}",
        failure.call.unwrap_or("the game"),
        failure.fault
    )
}

impl Session {
    /// Shows this many seconds ahead while paused in the past.
    pub fn set_trail(&mut self, seconds: f64) {
        self.shell.status.trail = seconds;
        self.is_picture_stale = true;
    }

    pub(super) fn draw_trail(&mut self) {
        let status = &self.shell.status;
        let frames = (status.trail * f64::from(STEPS_PER_SECOND)) as u64;
        let mut ghosts = None;
        if status.paused && self.past.is_rewound() && self.game.is_some() && frames > 0 {
            let steps: Vec<_> = self
                .past
                .history
                .steps(status.frame..status.frame + frames)
                .cloned()
                .collect();
            let mut found = Ghosts::new(self.shell.stage.renderer.picture());
            if let Err(error) = self.run_trail(&steps, &mut found) {
                self.shell.emit(&Event::TrailFailed {
                    message: format!("{error:#}"),
                });
            }
            ghosts = Some(found);
        }
        self.shell.status.ghosts = ghosts.as_ref().map_or(0, |it| it.calls);
        self.shell
            .stage
            .renderer
            .set_ghosts(ghosts.map_or(Vec::new(), |it| it.found));
    }

    /// Runs the frames before this one twice, each time in a new runner, and fails if they differ.
    /// Where the history is too short, it goes on with no input.
    pub fn check_determinism(&mut self, frames: u64) -> Result<()> {
        self.require_game()?;
        let now = self.shell.status.frame;
        let first = self
            .past
            .history
            .frames()
            .map_or(now, |it| now.saturating_sub(frames).max(*it.start()));
        let mut start = self.started_state()?.clone();
        if let Some(past) = self.past.history.state_at(first).filter(|_| first < now) {
            let between: Vec<_> = self.past.history.layouts_since(first).cloned().collect();
            start =
                store::migrate::migrate_along(&past, &between, start.layout(), &Default::default())
                    .state;
        }
        let recorded: Vec<_> = self.past.history.steps(first..now).cloned().collect();
        let idle = Step {
            input: bytemuck::bytes_of(&Input::default()).into(),
            ..Step::default()
        };

        let [mut one, mut other] = [self.brief(None, &start)?, self.brief(None, &start)?];
        for (step, done) in recorded
            .iter()
            .chain(std::iter::repeat(&idle))
            .zip(1..=frames)
        {
            one.call(calls::update(step), &mut self.shell)?;
            // A clock that counts milliseconds should not show the same to both.
            if done.is_power_of_two() || done == frames {
                std::thread::sleep(std::time::Duration::from_millis(2));
            }
            other.call(calls::update(step), &mut self.shell)?;
            if let Some(Mismatch {
                path,
                expected,
                found,
            }) = first_mismatch(&one.state, &other.state)
            {
                bail!(
                    "at frame {}, `{path}` is {expected} in one run and {found} in the other; \
                     does the game read a clock, iterate a `HashMap`, or use randomness from outside the state?",
                    first + done
                );
            }
            self.shell
                .stay_responsive()
                .then_some(())
                .context("the host is quitting")?;
        }
        Ok(())
    }

    fn run_trail(&mut self, steps: &[Step], ghosts: &mut Ghosts) -> Result<()> {
        let (game, state) = (self.understudy.take(), self.started_state()?.clone());
        let mut understudy = self.brief(game, &state)?;
        for (index, steps_to_ghost) in steps.chunks(SPACING).enumerate() {
            for step in steps_to_ghost {
                understudy.call(calls::update(step), &mut self.shell)?;
            }
            let picture = understudy
                .call(Call::Draw, &mut self.shell)?
                .recorded
                .drawings;
            let distance = (index * SPACING) as f32 / steps.len() as f32;
            ghosts.add(&picture, OPACITY[0] + (OPACITY[1] - OPACITY[0]) * distance);
        }
        self.understudy = Some(understudy.game);
        Ok(())
    }

    /// Gives a runner of the current library, or with `None` a new one, a state and the tunables.
    fn brief(&mut self, game: Option<Game>, state: &State) -> Result<Understudy> {
        let is_new = game.is_none();
        let mut game = game.map_or_else(|| self.launch_current(), Ok)?;
        game.tunables = Some(self.tunables.settings());
        let first_calls = is_new.then(|| [calls::adopt_whole(state), Call::Load]);
        for call in first_calls
            .into_iter()
            .flatten()
            .chain([calls::adopt_whole(state)])
        {
            calls::try_out(&mut game, call, None, &mut self.shell).map_err(explain)?;
        }
        Ok(Understudy {
            game,
            state: state.clone(),
        })
    }
}
