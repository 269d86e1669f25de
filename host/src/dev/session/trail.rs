//! Ghosts of what comes next: the recorded input, run with the current code.

use anyhow::Result;
use host_core::draw::Ghosts;
use host_core::game::Call;
use kit::STEPS_PER_SECOND;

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
    pub seconds: f64,
    /// How many things the last one shows.
    pub ghosts: usize,
    sandbox: Option<Sandbox>,
}

impl TrailRunner {
    /// Takes the trail away, and lets its runner go.
    pub fn stop(&mut self, outside: &mut dyn Outside) {
        (self.ghosts, self.sandbox) = (0, None);
        outside.engine().picture.set_ghosts(Vec::new());
    }

    /// Replaces the trail with that of the timeline's frame.
    pub fn start(
        &mut self,
        slot: &GameSlot,
        timeline: &Timeline,
        tunables: &Tunables,
        outside: &mut dyn Outside,
    ) {
        let mut ghosts = Ghosts::new(outside.engine().picture.drawings());
        if let Err(error) = self.run(&mut ghosts, slot, timeline, tunables, outside) {
            outside.emit(&Event::TrailFailed {
                message: format!("{error:#}"),
            });
        }
        self.ghosts = ghosts.calls;
        outside.engine().picture.set_ghosts(ghosts.found);
    }

    fn run(
        &mut self,
        ghosts: &mut Ghosts,
        slot: &GameSlot,
        timeline: &Timeline,
        tunables: &Tunables,
        outside: &mut dyn Outside,
    ) -> Result<()> {
        let frames = (self.seconds * f64::from(STEPS_PER_SECOND)) as u64;
        let inputs: Vec<_> = timeline
            .history()
            .update_inputs(timeline.frame()..timeline.frame() + frames)
            .collect();
        let state = timeline.state()?.clone();
        let mut sandbox = match self.sandbox.take() {
            Some(mut sandbox) => {
                sandbox.game.tunables = Some(tunables.settings());
                sandbox.set_state(state, outside).map(|()| sandbox)?
            }
            None => {
                let mut game = slot.launcher().launch_apart(slot.library()?)?;
                game.tunables = Some(tunables.settings());
                Sandbox::start(game, state, outside)?
            }
        };
        for (index, inputs_to_ghost) in inputs.chunks(SPACING).enumerate() {
            for given in inputs_to_ghost {
                sandbox.call(Call::update(&given.input), outside)?;
            }
            let distance = (index * SPACING) as f32 / inputs.len() as f32;
            let picture = sandbox.call(Call::Draw, outside)?.drawings;
            ghosts.add(&picture, OPACITY[0] + (OPACITY[1] - OPACITY[0]) * distance);
        }
        self.sandbox = Some(sandbox);
        Ok(())
    }
}
