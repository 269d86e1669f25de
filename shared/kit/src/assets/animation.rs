//! Which frame of an animation shows when.

use crate::Source;
use crate::abi::AnimationFrame;

/// The frames of one *tag* of an Aseprite file, in the order in which they play. A tag is Aseprite's
/// word for a named animation, such as `walk`.
pub struct Animation<'a> {
    frames: &'a [FrameBytes],
}

/// An `AnimationFrame` as the host sent it. These bytes may not be aligned, so they cannot be cast in
/// place. `read` copies the frame out of them instead.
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

    /// The part of the picture to show, `seconds` after the animation's start. If the file has no such
    /// tag, this gives the picture's first frame.
    pub fn source_at(&self, seconds: f32) -> Source {
        let Some(last) = self.last() else {
            // A missing tag has no frames. For an animated picture, `Whole` means its first frame.
            return Source::Whole;
        };
        let is_looping = last.is_looped != 0;
        let seconds = if is_looping {
            seconds.rem_euclid(last.ends_at)
        } else {
            seconds
        };
        let frames_ended = self
            .frames
            .partition_point(|it| read(it).ends_at <= seconds);
        // Show the first frame that has yet to end. If all have ended, stay on the last.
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
