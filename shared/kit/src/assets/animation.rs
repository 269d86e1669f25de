//! Which frame of an animation shows when.

use crate::Source;
use crate::abi::AnimationFrame;

/// The frames of one *tag* of an Aseprite file, in the order in which they play. A tag is Aseprite's
/// word for a named animation, such as `walk`.
pub struct Animation<'a> {
    frames: &'a [FrameBytes],
}

/// The host's bytes may not be aligned, so each frame is copied out when it is needed.
type FrameBytes = [u8; size_of::<AnimationFrame>()];

impl<'a> Animation<'a> {
    /// `answer` is the host's answer to the question `animation`: the frames' bytes, side by side.
    pub fn new(answer: &'a [u8]) -> Self {
        let (frames, _) = answer.as_chunks();
        Self { frames }
    }

    /// How long the animation takes to play once.
    pub fn seconds(&self) -> f32 {
        self.last().map_or(0.0, |it| it.ends_at)
    }

    /// The part of the picture to show, `seconds` after the animation's start. A tag that is missing
    /// shows the picture's first frame.
    pub fn source_at(&self, seconds: f32) -> Source {
        let Some(last) = self.last() else {
            // A missing tag has no frames. For an animated picture, `Whole` means its first frame.
            return Source::Whole;
        };
        let is_looping = last.starts_again != 0;
        let seconds = if is_looping {
            seconds.rem_euclid(last.ends_at)
        } else {
            seconds
        };
        let frames_ended = self
            .frames
            .partition_point(|it| read(it).ends_at <= seconds);
        // An animation that does not loop stays on its last frame.
        let frame = self.frames.get(frames_ended).map_or(last, read);
        Source::Region(frame.region)
    }

    fn last(&self) -> Option<AnimationFrame> {
        self.frames.last().map(read)
    }
}

fn read(bytes: &FrameBytes) -> AnimationFrame {
    bytemuck::pod_read_unaligned(bytes)
}
