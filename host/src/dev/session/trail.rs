//! Trails. While the game is paused in the past, the recorded input of the next frames is run with
//! the current code. What those frames draw is shown faintly over the picture, as "ghosts".
//!
//! A trail is made a little at a time, between the window's frames. So a slow game does not freeze the
//! window, and an unfinished trail can simply be replaced by a newer one.

use std::time::{Duration, Instant};

use anyhow::Result;
use host_core::Engine;
use host_core::draw::Ghosts;
use host_core::game::Call;
use kit::STEPS_PER_SECOND;
use store::history::UpdateInput;

use super::live_game::{LiveGame, draw_input};
use super::sandbox::Sandbox;
use super::timeline::Timeline;
use crate::dev::runner::Responsive;

/// How many frames there are from one ghost to the next.
const SPACING: usize = 4;

/// The ghosts fade along the trail, from this opacity for the first towards `FURTHEST_OPACITY`.
const NEAREST_OPACITY: f32 = 0.7;
const FURTHEST_OPACITY: f32 = 0.25;

/// Runs trails in a sandbox.
#[derive(Default)]
pub struct TrailRunner {
    /// How far ahead a trail shows.
    seconds: f64,
    /// How many draw calls the latest trail's ghosts have in all.
    shown: usize,
    growing: Option<Trail>,
    /// The sandbox is kept from one trail to the next.
    sandbox: Option<Sandbox>,
}

/// A trail that is not yet complete.
struct Trail {
    inputs: Vec<UpdateInput>,
    /// How many of the inputs have been run.
    done: usize,
    ghosts: Ghosts,
}

impl TrailRunner {
    pub fn new(seconds: f64) -> Self {
        Self {
            seconds,
            ..Self::default()
        }
    }

    pub fn seconds(&self) -> f64 {
        self.seconds
    }

    pub fn set_seconds(&mut self, seconds: f64) {
        self.seconds = seconds;
    }

    /// How many draw calls the ghosts have in all.
    pub fn shown(&self) -> usize {
        self.shown
    }

    pub fn is_growing(&self) -> bool {
        self.growing.is_some()
    }

    /// Takes the trail away, and ends the sandbox's process.
    pub fn stop(&mut self, engine: &mut Engine) {
        *self = Self::new(self.seconds);
        engine.frame.set_ghosts(Vec::new());
    }

    /// Clears the old trail, and begins a new one from the frame that is showing.
    pub fn start(&mut self, timeline: &Timeline, engine: &mut Engine) {
        let length = (self.seconds * f64::from(STEPS_PER_SECOND)) as u64;
        let frames = timeline.frame()..timeline.frame() + length;
        engine.frame.set_ghosts(Vec::new());
        self.shown = 0;
        self.growing = Some(Trail {
            inputs: timeline.history().update_inputs(frames).cloned().collect(),
            done: 0,
            ghosts: Ghosts::new(engine.frame.drawings()),
        });
    }

    /// Runs the trail's next updates for about `time`. If the game fails, the trail stops growing but
    /// keeps the ghosts that it has so far.
    pub fn grow(
        &mut self,
        time: Duration,
        game: &LiveGame,
        engine: &mut Engine,
        window: &mut dyn Responsive,
    ) -> Result<()> {
        let Some(mut trail) = self.growing.take() else {
            return Ok(());
        };
        let result = self.run(&mut trail, time, game, engine, window);
        let has_new_ghosts = self.shown != trail.ghosts.calls;
        if has_new_ghosts {
            self.shown = trail.ghosts.calls;
            engine.frame.set_ghosts(trail.ghosts.found.clone());
        }
        if result.is_ok() && !trail.is_complete() {
            self.growing = Some(trail);
        }
        result
    }

    fn run(
        &mut self,
        trail: &mut Trail,
        time: Duration,
        game: &LiveGame,
        engine: &mut Engine,
        window: &mut dyn Responsive,
    ) -> Result<()> {
        let began = Instant::now();
        let state = game.timeline.state()?;
        let mut sandbox = match self.sandbox.take() {
            // The sandbox is part of the way through this trail.
            Some(sandbox) if trail.done > 0 => sandbox,
            // The sandbox is left from an earlier trail.
            Some(mut sandbox) => {
                sandbox.game.tunables = Some(game.tunables.settings());
                sandbox.set_state(state.clone(), engine, window)?;
                sandbox
            }
            None => Sandbox::start(game, state.clone(), engine, window)?,
        };
        while !trail.is_complete() {
            trail.step(&mut sandbox, engine, window)?;
            if began.elapsed() >= time {
                break;
            }
            let should_go_on = window.stay_responsive(engine);
            if !should_go_on {
                break;
            }
        }
        self.sandbox = Some(sandbox);
        Ok(())
    }
}

impl Trail {
    fn is_complete(&self) -> bool {
        self.done == self.inputs.len()
    }

    /// Runs the next update, and draws if a ghost is due.
    fn step(
        &mut self,
        sandbox: &mut Sandbox,
        engine: &mut Engine,
        window: &mut dyn Responsive,
    ) -> Result<()> {
        let given = &self.inputs[self.done];
        sandbox.call(Call::update(&given.input), engine, window)?;
        // How many inputs had been run when the previous ghost was drawn, or 0 if there is none yet.
        let previous_ghost_at = self.done - self.done % SPACING;
        self.done += 1;
        if self.done.is_multiple_of(SPACING) || self.is_complete() {
            let input = draw_input(engine, Some(given));
            let returned = sandbox.call(Call::draw(&input), engine, window)?;
            // This is 0 for the first ghost, and grows towards 1 at the end of the trail.
            let fraction = previous_ghost_at as f32 / self.inputs.len() as f32;
            let opacity = NEAREST_OPACITY + (FURTHEST_OPACITY - NEAREST_OPACITY) * fraction;
            self.ghosts.add(&returned.output.drawings, opacity);
        }
        Ok(())
    }
}
