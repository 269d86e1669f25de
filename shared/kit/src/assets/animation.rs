//! Which frame of an animation shows when.

use crate::Rect;
use crate::abi::Step;

/// The host's answer: the steps of one tag, in the order in which they play.
pub struct Animation<'a> {
    steps: &'a [StepBytes],
}

/// An answer may not be aligned, so each step is copied out when it is needed.
type StepBytes = [u8; size_of::<Step>()];

impl<'a> Animation<'a> {
    pub fn new(answer: &'a [u8]) -> Self {
        let (steps, _) = answer.as_chunks();
        Self { steps }
    }

    /// The length of one round.
    pub fn seconds(&self) -> f32 {
        self.last().map_or(0.0, |it| it.ends_at)
    }

    /// The part of the picture to show at a time.
    pub fn frame_at(&self, seconds: f32) -> Option<Rect> {
        let last = self.last()?;
        let seconds = if last.starts_again != 0 {
            seconds.rem_euclid(last.ends_at)
        } else {
            seconds
        };
        let ended = self.steps.partition_point(|it| read(it).ends_at <= seconds);
        // An animation that does not loop stays on its last frame.
        let step = self.steps.get(ended).map_or(last, read);
        Some(step.frame)
    }

    fn last(&self) -> Option<Step> {
        self.steps.last().map(read)
    }
}

fn read(bytes: &StepBytes) -> Step {
    bytemuck::pod_read_unaligned(bytes)
}
