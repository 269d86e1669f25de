//! A playtest's input as a list of steps, and the route of steps that has led to each state.

use std::sync::Arc;

use host_core::input::{InputEvent, InputQueue};
use host_core::settings::Settings;
use kit::Input;
use store::State;
use store::history::SaveReads;

use crate::monkey::Habits;

/// The player does all of `acts` at once, and then the game runs for `frames` updates.
#[derive(Clone)]
pub struct ScriptStep {
    pub acts: Vec<Act>,
    pub frames: u32,
}

/// One thing that the player does.
#[derive(Clone)]
pub enum Act {
    /// A change in the input, such as a key going down.
    Event(InputEvent),
    /// All of one update's input, from a recording.
    Recorded(Arc<Input>),
}

/// Everything that is needed to continue the game from one frame.
#[derive(Clone)]
pub struct Moment {
    pub state: State,
    /// The player saves.
    pub saves: SaveReads,
    /// The input queue, which knows which keys and buttons are held down.
    pub queue: InputQueue,
    pub seed: u64,
    /// The resolution and the like, which the input depends on.
    pub settings: Settings,
}

/// A moment to return to, and how it was reached.
pub struct Spot {
    pub moment: Moment,
    pub route: Route,
    /// The habits of the random player, or "monkey", that played the last part of the route. `None` if
    /// no monkey played that part.
    pub habits: Option<Habits>,
}

/// How a moment was reached: where play began, and every step since.
#[derive(Clone)]
pub struct Route {
    /// Where play began: a fresh start, the state of the last run, or a state in a recording.
    pub origin: Arc<Moment>,
    /// How many frames all the steps take.
    pub frames: u64,
    last_leg: Option<Arc<Leg>>,
}

/// A part of a route, linked to the part before it. Routes that begin alike share their first legs.
struct Leg {
    before: Option<Arc<Leg>>,
    steps: Vec<ScriptStep>,
}

impl Spot {
    pub fn at_origin(moment: Moment) -> Arc<Self> {
        let route = Route::new(Arc::new(moment.clone()));
        Arc::new(Self {
            moment,
            route,
            habits: None,
        })
    }

    /// Roughly how many bytes of memory this spot keeps in use.
    pub fn size(&self) -> usize {
        let saves: usize = self.moment.saves.values().map(|it| it.len()).sum();
        let states = self.moment.state.size() + self.route.origin.state.size();
        // Only the last leg counts, since the earlier legs are shared with other routes.
        let steps = self.route.last_leg.as_ref().map_or(0, |it| it.steps.len());
        // This supposes one act in each step.
        let step_size = size_of::<ScriptStep>() + size_of::<Act>();
        size_of::<Self>() + states + saves + steps * step_size
    }
}

impl Route {
    pub fn new(origin: Arc<Moment>) -> Self {
        Self {
            origin,
            frames: 0,
            last_leg: None,
        }
    }

    pub fn extended(&self, steps: &[ScriptStep]) -> Self {
        let leg = Leg {
            before: self.last_leg.clone(),
            steps: steps.to_vec(),
        };
        Self {
            origin: self.origin.clone(),
            frames: self.frames + frames_of(steps),
            last_leg: Some(Arc::new(leg)),
        }
    }

    /// Every step from the origin.
    pub fn steps(&self) -> Vec<ScriptStep> {
        // The links run from the last leg back to the first.
        let legs = std::iter::successors(self.last_leg.as_deref(), |leg| leg.before.as_deref());
        let legs: Vec<&Leg> = legs.collect();
        legs.iter().rev().flat_map(|it| it.steps.clone()).collect()
    }
}

pub fn frames_of(steps: &[ScriptStep]) -> u64 {
    steps.iter().map(|it| u64::from(it.frames)).sum()
}

/// A copy of `steps` that is cut off after `frames` frames, even if that is in the middle of a step.
pub fn shortened(steps: &[ScriptStep], mut frames: u64) -> Vec<ScriptStep> {
    let mut kept = Vec::new();
    for step in steps {
        if frames == 0 {
            break;
        }
        let own_frames = frames.min(step.frames.into());
        frames -= own_frames;
        kept.push(ScriptStep {
            acts: step.acts.clone(),
            frames: own_frames as u32,
        });
    }
    kept
}
