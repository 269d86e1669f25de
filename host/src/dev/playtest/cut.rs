//! When a playtest finds *trouble*, such as a panic, this cuts its input down to what causes the trouble.
//!
//! The input is a list of *steps*. Here a step is some *acts*, such as key presses, and then a wait of
//! some frames. A *stretch* is a run of neighbouring steps.

use host_core::input::{InputButton, InputEvent};
use host_playtest::script::{Act, ScriptStep, shortened};

/// Plays some steps, and says whether the trouble still comes.
pub type Attempt<'a> = &'a mut dyn FnMut(&[ScriptStep]) -> Outcome;

pub enum Outcome {
    /// The trouble came after this many frames.
    TroubleAfter(u64),
    NoTrouble,
    /// The cutting must stop, since it has taken too much effort or has been interrupted.
    GaveUp,
}

/// Holds the shortest steps so far that lead to a trouble, and tries to shorten them further.
pub struct Cutter<'a> {
    pub steps: Vec<ScriptStep>,
    attempt: Attempt<'a>,
    has_given_up: bool,
}

impl<'a> Cutter<'a> {
    pub fn new(steps: Vec<ScriptStep>, attempt: Attempt<'a>) -> Self {
        Self {
            steps,
            attempt,
            has_given_up: false,
        }
    }

    /// Takes out all the input that is not needed to cause the trouble. The passes go from coarse to
    /// fine, so that the first attempts gain most.
    pub fn cut(&mut self) {
        self.leave_out_buttons();
        // First leave out whole steps. Then leave out only their acts, and keep their waits.
        self.for_each_stretch(|steps, stretch| {
            steps.drain(stretch);
        });
        self.for_each_stretch(|steps, stretch| {
            for step in &mut steps[stretch] {
                step.acts.clear();
            }
        });
        self.leave_out_single_acts();
        self.join_idle_steps();
        self.shorten_waits();
    }

    /// Tries a change to the steps, and keeps it if the trouble still comes. Returns whether the change
    /// was kept.
    fn try_with(&mut self, change: impl FnOnce(&mut Vec<ScriptStep>)) -> bool {
        if self.has_given_up {
            return false;
        }
        let mut steps = self.steps.clone();
        change(&mut steps);
        let is_unchanged = weight_of(&steps) == weight_of(&self.steps);
        if steps.is_empty() || is_unchanged {
            return false;
        }
        let outcome = (self.attempt)(&steps);
        self.has_given_up = matches!(outcome, Outcome::GaveUp);
        let Outcome::TroubleAfter(frames) = outcome else {
            return false;
        };
        // The trouble may have come sooner than before, so drop whatever follows it.
        self.steps = shortened(&steps, frames);
        true
    }

    /// Leaves out all the presses of a button at once, which keeps the timing of the other buttons. Most
    /// buttons do not matter, so this first leaves out a whole group of them. If the trouble then
    /// does not come, it tries each half of the group.
    fn leave_out_buttons(&mut self) {
        // All the acts that have no button count as one more button, `None`.
        let mut buttons = Vec::new();
        for button in self.steps.iter().flat_map(|it| &it.acts).map(button_of) {
            if !buttons.contains(&button) {
                buttons.push(button);
            }
        }
        let mut groups = vec![&buttons[..]];
        while let Some(group) = groups.pop() {
            let is_left_out = self.try_with(|steps| {
                for step in steps {
                    step.acts.retain(|act| !group.contains(&button_of(act)));
                }
            });
            if !is_left_out && group.len() > 1 {
                let (first, second) = group.split_at(group.len() / 2);
                groups.extend([first, second]);
            }
        }
    }

    /// Tries a change on each half of the steps, then on each quarter, and so on down to each step.
    fn for_each_stretch(&mut self, change: fn(&mut Vec<ScriptStep>, std::ops::Range<usize>)) {
        let mut length = self.steps.len();
        while length > 1 {
            length = length.div_ceil(2);
            // From the end, so that a change does not move the stretches that are yet to be tried.
            for start in (0..self.steps.len()).step_by(length).rev() {
                let end = self.steps.len().min(start + length);
                // An earlier change may have brought the trouble sooner, and so dropped this stretch.
                if start < end {
                    self.try_with(|steps| change(steps, start..end));
                }
            }
        }
    }

    fn leave_out_single_acts(&mut self) {
        for index in (0..self.steps.len()).rev() {
            // A cut that brings the trouble sooner drops the later steps, so this step may have gone.
            let act_count = self.steps.get(index).map_or(0, |it| it.acts.len());
            for act_index in (0..act_count).rev() {
                self.try_with(|steps| {
                    if let Some(step) = steps.get_mut(index) {
                        step.acts.remove(act_index);
                    }
                });
            }
        }
    }

    /// Joins each step that has no acts to the one before it, which then waits for longer.
    fn join_idle_steps(&mut self) {
        // `dedup_by` removes `step` when the closure returns true.
        self.steps.dedup_by(|step, before| {
            let is_idle = step.acts.is_empty();
            if is_idle {
                before.frames += step.frames;
            }
            is_idle
        });
    }

    fn shorten_waits(&mut self) {
        // The last step is skipped, since it ends at the trouble already.
        for index in 0..self.steps.len().saturating_sub(1) {
            // Try to take off all but one frame, then half as many, and so on.
            let mut frames_off = self.steps.get(index).map_or(0, |it| it.frames - 1);
            while frames_off > 0 {
                self.try_with(|steps| {
                    if let Some(step) = steps.get_mut(index) {
                        step.frames = step.frames.saturating_sub(frames_off).max(1);
                    }
                });
                frames_off /= 2;
            }
        }
    }
}

/// The number of frames plus the number of acts. A cut never adds a frame or an act, so if this sum is
/// the same after a cut, the steps are unchanged.
fn weight_of(steps: &[ScriptStep]) -> usize {
    steps
        .iter()
        .map(|it| it.frames as usize + it.acts.len())
        .sum()
}

/// The button that an act presses or releases, if any.
fn button_of(act: &Act) -> Option<InputButton> {
    match act {
        Act::Event(InputEvent::Button(button, _)) => Some(*button),
        _ => None,
    }
}
