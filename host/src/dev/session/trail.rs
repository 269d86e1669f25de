//! Ghosts of what comes next: the recorded input, run with the current code.
//!
//! A trail grows a little between the window's frames, so a slow game does not freeze the window,
//! and a newer trail simply takes its place.

use std::time::{Duration, Instant};

use anyhow::Result;
use host_core::draw::Ghosts;
use host_core::game::Call;
use kit::STEPS_PER_SECOND;
use store::history::UpdateInput;

use super::input::draw_input;
use super::outside::Outside;
use super::sandbox::Sandbox;
use super::slot::GameSlot;
use super::timeline::Timeline;
use crate::dev::events::Event;
use crate::dev::tunables::Tunables;

/// The frames from one ghost to the next.
const SPACING: usize = 4;
/// The opacity of the nearest ghost, and of the furthest.
const OPACITY: [f32; 2] = [0.7, 0.25];

/// Runs trails in a sandbox.
#[derive(Default)]
pub struct TrailRunner {
    /// How far ahead they show.
    seconds: f64,
    /// How many things the last one shows.
    shown: usize,
    growing: Option<Trail>,
    /// Kept from one trail to the next.
    sandbox: Option<Sandbox>,
}

/// One that is not yet complete.
struct Trail {
    inputs: Vec<UpdateInput>,
    /// How many of those have been run.
    done: usize,
    ghosts: Ghosts,
}

impl TrailRunner {
    pub fn seconds(&self) -> f64 {
        self.seconds
    }

    pub fn set_seconds(&mut self, seconds: f64) {
        self.seconds = seconds;
    }

    pub fn shown(&self) -> usize {
        self.shown
    }

    pub fn is_growing(&self) -> bool {
        self.growing.is_some()
    }

    /// Takes the trail away, and lets its runner go.
    pub fn stop(&mut self, outside: &mut dyn Outside) {
        (self.shown, self.growing, self.sandbox) = (0, None, None);
        outside.engine().picture.set_ghosts(Vec::new());
    }

    /// Replaces the trail with the beginning of one from the timeline's frame.
    pub fn start(&mut self, timeline: &Timeline, outside: &mut dyn Outside) {
        let length = (self.seconds * f64::from(STEPS_PER_SECOND)) as u64;
        let frames = timeline.frame()..timeline.frame() + length;
        let picture = &mut outside.engine().picture;
        picture.set_ghosts(Vec::new());
        self.shown = 0;
        self.growing = Some(Trail {
            inputs: timeline.history().update_inputs(frames).cloned().collect(),
            done: 0,
            ghosts: Ghosts::new(picture.drawings()),
        });
    }

    /// Runs the trail's next updates, and begins no more of them after `time`.
    pub fn grow(
        &mut self,
        time: Duration,
        slot: &GameSlot,
        timeline: &Timeline,
        tunables: &Tunables,
        outside: &mut dyn Outside,
    ) {
        let (Some(mut trail), began) = (self.growing.take(), Instant::now()) else {
            return;
        };
        let mut run = || {
            let mut sandbox = match self.sandbox.take() {
                Some(sandbox) if trail.done > 0 => sandbox,
                Some(mut sandbox) => {
                    sandbox.game.tunables = Some(tunables.settings());
                    sandbox.set_state(timeline.state()?.clone(), outside)?;
                    sandbox
                }
                None => Sandbox::start(slot, timeline.state()?.clone(), tunables, outside)?,
            };
            while trail.step(&mut sandbox, outside)?
                && began.elapsed() < time
                && outside.stay_responsive()
            {}
            anyhow::Ok(sandbox)
        };
        match run() {
            Ok(sandbox) => self.sandbox = Some(sandbox),
            Err(error) => outside.emit(&Event::TrailFailed {
                message: format!("{error:#}"),
            }),
        }
        if std::mem::replace(&mut self.shown, trail.ghosts.calls) != self.shown {
            outside
                .engine()
                .picture
                .set_ghosts(trail.ghosts.found.clone());
        }
        self.growing = Some(trail).filter(|it| self.sandbox.is_some() && it.done < it.inputs.len());
    }
}

impl Trail {
    /// Runs one update, and draws if a ghost is due. Returns false if there was none left.
    fn step(&mut self, sandbox: &mut Sandbox, outside: &mut dyn Outside) -> Result<bool> {
        let Some(given) = self.inputs.get(self.done) else {
            return Ok(false);
        };
        sandbox.call(Call::update(&given.input), outside)?;
        let distance = (self.done / SPACING * SPACING) as f32 / self.inputs.len() as f32;
        self.done += 1;
        if self.done.is_multiple_of(SPACING) || self.done == self.inputs.len() {
            let picture = sandbox
                .call(
                    Call::draw(&draw_input(outside.engine(), Some(given))),
                    outside,
                )?
                .drawings;
            self.ghosts
                .add(&picture, OPACITY[0] + (OPACITY[1] - OPACITY[0]) * distance);
        }
        Ok(true)
    }
}
