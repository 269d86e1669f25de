//! Runs frames in a second runner, where they can do no harm: for trails, and to check determinism.

use anyhow::{Error, Result, anyhow};
use shared::STEPS_PER_SECOND;
use store::State;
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
pub(super) struct Understudy {
    pub game: Game,
    pub state: State,
}

impl Understudy {
    pub fn call(&mut self, call: Call, shell: &mut Shell) -> Result<Applied> {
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
    pub(super) fn brief(&mut self, game: Option<Game>, state: &State) -> Result<Understudy> {
        let is_new = game.is_none();
        let mut game = game.map_or_else(|| self.launch_apart(), Ok)?;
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
