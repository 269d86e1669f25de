//! Which frame of an animation shows when.

use crate::Rect;
use crate::abi::Step;

/// The host's answer: the steps of one tag, in the order in which they play.
pub struct Animation<'a>(pub &'a [u8]);

impl Animation<'_> {
    /// The length of one round.
    pub fn seconds(&self) -> f32 {
        self.last().map_or(0.0, |it| it.ends_at)
    }

    /// The part of the picture to show at a time.
    pub fn frame_at(&self, seconds: f32) -> Option<Rect> {
        let last = self.last()?;
        let seconds = match last.starts_again {
            0 => seconds,
            _ => seconds.rem_euclid(last.ends_at),
        };
        let index = self
            .steps()
            .partition_point(|it| read(it).ends_at <= seconds);
        Some(self.steps().get(index).map_or(last, read).frame)
    }

    fn steps(&self) -> &[[u8; size_of::<Step>()]] {
        self.0.as_chunks().0
    }

    fn last(&self) -> Option<Step> {
        self.steps().last().map(read)
    }
}

fn read(bytes: &[u8; size_of::<Step>()]) -> Step {
    bytemuck::pod_read_unaligned(bytes)
}
