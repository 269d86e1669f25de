//! Where each update's input comes from.

use std::ops::Range;
use std::sync::Arc;

use host_core::Engine;
use host_core::saves::SaveSet;
use kit::Input;
use kit::abi::DrawInput;
use store::history::{Conditions, UpdateInput};

use super::outside::Outside;
use super::replay::Replay;
use super::timeline::saves_of;

/// The player, or the past.
#[derive(Default)]
pub struct InputSource {
    mode: InputMode,
    /// An update that failed, so that the fix is tried on the very case that broke.
    pub failed: Option<UpdateInput>,
    /// Those of the past, whose saves the game is being given.
    conditions: Option<Arc<Conditions>>,
}

#[derive(Default)]
pub enum InputMode {
    #[default]
    Player,
    /// A stretch of the history plays over and over. The history stands still meanwhile.
    Loop {
        first: u64,
        inputs: Vec<UpdateInput>,
    },
    Replay(Box<Replay>),
}

impl InputSource {
    /// While the past plays, the game neither writes the player's saves nor quits.
    pub fn set_mode(&mut self, mode: InputMode, engine: &mut Engine) {
        let was_past = self.is_past();
        (self.mode, self.conditions) = (mode, None);
        if let Some(report) = self.replay().and_then(|it| it.report.clone()) {
            // The same saves hold from `start` to the end, with whatever the game writes over them.
            engine.use_recorded_saves(Some(saves_of(&report.saves)));
            self.conditions = self
                .replay()
                .and_then(|it| Some(it.next_input()?.conditions.clone()));
        } else if was_past || self.is_past() {
            engine.use_recorded_saves(self.is_past().then(SaveSet::new));
        }
    }

    pub fn is_past(&self) -> bool {
        !matches!(self.mode, InputMode::Player)
    }

    pub fn looped_frames(&self) -> Option<Range<u64>> {
        match &self.mode {
            InputMode::Loop { first, inputs } => Some(*first..first + inputs.len() as u64),
            _ => None,
        }
    }

    pub fn replay(&mut self) -> Option<&mut Replay> {
        match &mut self.mode {
            InputMode::Replay(replay) => Some(replay),
            _ => None,
        }
    }

    /// The input for the update at this frame, and whether a replay's tunables change with it.
    pub fn next(&mut self, frame: u64, outside: &mut dyn Outside) -> Option<(UpdateInput, bool)> {
        if let Some(failed) = self.failed.take() {
            return Some((failed, false));
        }
        let mut input = outside.take_input();
        let given = match &self.mode {
            InputMode::Player => {
                let changed = outside.engine().take_changed_assets();
                changed.iter().for_each(|it| input.change_asset(it));
                let input = bytemuck::bytes_of(&input).into();
                return Some((
                    UpdateInput {
                        input,
                        ..UpdateInput::default()
                    },
                    false,
                ));
            }
            InputMode::Loop { first, inputs } => {
                // Each round forgets what the one before has saved.
                self.conditions.take_if(|_| frame == *first);
                inputs[(frame - first) as usize].clone()
            }
            InputMode::Replay(replay) => replay.next_input()?.clone(),
        };
        let before = self.conditions.replace(given.conditions.clone());
        let are_new = before.is_none_or(|it| !Arc::ptr_eq(&it, &given.conditions));
        if are_new {
            outside
                .engine()
                .use_recorded_saves(Some(saves_of(&given.conditions)));
        }
        Some((given, are_new && self.replay().is_some()))
    }
}

/// What `draw` sees. After an update from the past, that is the mouse as it was then.
pub fn draw_input(engine: &Engine, past: Option<&UpdateInput>) -> DrawInput {
    let mut input = engine.draw_input();
    if let Some(past) =
        past.and_then(|it| bytemuck::try_pod_read_unaligned::<Input>(&it.input).ok())
    {
        input.mouse = past.mouse;
        input.mouse.end_step();
    }
    input
}
