//! Times the running library's frames, to decide whether the library needs optimising.

use std::time::Duration;

use host_core::game::Function;

/// How many frames are judged together.
const FRAMES: usize = 30;

/// A slow game is judged sooner: this many frames are enough if they add up to [`ENOUGH_TIME`].
const FEWEST_FRAMES: usize = 3;

const ENOUGH_TIME: Duration = Duration::from_millis(100);

/// A quick library may be twenty times as slow as an optimised one. So if an optimised frame takes less
/// than this, the same frame in a quick library would stay under [`TOO_HEAVY`].
const LIGHT: Duration = Duration::from_micros(600);

/// A quarter of the 16 ms that a frame has.
const HEAVY: Duration = Duration::from_millis(4);

/// The 16 ms that a frame has, less about 4 for the host.
const TOO_HEAVY: Duration = Duration::from_millis(12);

/// The verdict on a series of frames: how heavy they were, judged by the time that they took.
#[derive(Clone, Copy, PartialEq)]
pub enum Weight {
    /// The mean is under [`LIGHT`], and each frame had an update.
    Light,
    Ordinary,
    /// The mean is at least [`HEAVY`]. One very slow frame can be enough for that.
    Heavy,
    /// The median is at least [`TOO_HEAVY`], so the game is steadily slow.
    TooHeavy,
}

#[derive(Default)]
pub struct Pace {
    /// For each frame, how long its `update` and `draw` took together.
    frames: Vec<Duration>,
    /// Whether the latest call was an `update`, so that a `draw` now belongs to the same frame.
    awaits_draw: bool,
    /// Whether some frame was only drawn, as in a pause. Such a frame says nothing of how heavy an
    /// update is.
    lacks_updates: bool,
}

impl Pace {
    pub fn note_call(&mut self, function: Function, time: Duration) {
        match (function, self.frames.last_mut()) {
            (Function::Draw, Some(frame)) if self.awaits_draw => *frame += time,
            // This draw belongs to an update that `take_weight` has already judged and forgotten.
            (Function::Draw, None) if self.awaits_draw => {}
            // A draw with no update before it is a frame of its own.
            (Function::Draw, _) => {
                self.frames.push(time);
                self.lacks_updates = true;
            }
            (Function::Update, _) => self.frames.push(time),
            _ => {}
        }
        self.awaits_draw = function == Function::Update;
    }

    /// Judges the frames so far and forgets them. Returns `None` until there are enough to judge.
    pub fn take_weight(&mut self) -> Option<Weight> {
        let count = self.frames.len();
        let total: Duration = self.frames.iter().sum();
        let are_enough = count >= FRAMES || (count >= FEWEST_FRAMES && total >= ENOUGH_TIME);
        if !are_enough {
            return None;
        }
        let mut frames = std::mem::take(&mut self.frames);
        let lacks_updates = std::mem::take(&mut self.lacks_updates);
        frames.sort();
        let median = frames[count / 2];
        let mean = total / count as u32;
        Some(if median >= TOO_HEAVY {
            Weight::TooHeavy
        } else if mean >= HEAVY {
            Weight::Heavy
        } else if mean >= LIGHT || lacks_updates {
            Weight::Ordinary
        } else {
            Weight::Light
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn weight_of(milliseconds: &[u64]) -> Option<Weight> {
        let mut pace = Pace::default();
        for &time in milliseconds {
            let half = Duration::from_millis(time) / 2;
            pace.note_call(Function::Update, half);
            pace.note_call(Function::Draw, half);
        }
        pace.take_weight()
    }

    #[test]
    fn one_slow_frame_is_not_yet_judged() {
        assert!(weight_of(&[500]).is_none());
    }

    #[test]
    fn a_stutter_is_heavy_and_only_steady_slowness_is_too_heavy() {
        assert!(weight_of(&[1, 500, 1]) == Some(Weight::Heavy));
        assert!(weight_of(&[40, 40, 40]) == Some(Weight::TooHeavy));
    }

    #[test]
    fn frames_that_are_only_drawn_are_never_light() {
        let mut pace = Pace::default();
        for _ in 0..FRAMES {
            pace.note_call(Function::Draw, Duration::ZERO);
        }
        assert!(pace.take_weight() == Some(Weight::Ordinary));
    }

    #[test]
    fn an_update_and_its_draw_are_one_frame() {
        assert!(weight_of(&[5; FRAMES]) == Some(Weight::Heavy));
        assert!(weight_of(&[3; FRAMES]) == Some(Weight::Ordinary));
        assert!(weight_of(&[0; FRAMES]) == Some(Weight::Light));
    }
}
