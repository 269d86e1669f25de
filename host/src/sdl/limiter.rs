//! Turns the mixed sound down while it is too loud, since cutting its peaks off would make it crackle.
//! Each sample is multiplied by a *gain*, which is 1 for full volume.

use std::mem;

/// How many frames of sound (pairs of samples) are in a block. The limiter looks one block ahead,
/// which is under 3 ms.
pub const BLOCK_FRAMES: usize = 128;

/// How quickly the gain recovers after a loud sound. With each block, it rises by this fraction of its
/// distance from 1. So it is more than halfway back after 0.25 s.
const RELEASE: f32 = 0.01;

/// Sound, with a left and a right sample in each frame.
pub type Block = [[f32; 2]; BLOCK_FRAMES];

/// Keeps samples between -1 and 1. Sound that already stays in that range is not changed.
#[derive(Default)]
pub struct Limiter {
    held: Option<Held>,
}

/// A block that waits until the next one is known.
struct Held {
    block: Block,
    /// The gain at the start of `block`.
    gain: f32,
}

impl Limiter {
    /// Takes a block, and gives back the one before it. So the first call gives nothing.
    pub fn push(&mut self, next: Block) -> Option<Block> {
        let Some(held) = &mut self.held else {
            let gain = highest_gain(&next);
            self.held = Some(Held { block: next, gain });
            return None;
        };
        let mut block = mem::replace(&mut held.block, next);
        // The gain moves in a straight line from `start` to `end`. Both are low enough for this block,
        // and `end` is low enough for the next block too, since that block starts at this gain.
        let start = held.gain;
        let released = start + (1.0 - start) * RELEASE;
        let highest_for_both = highest_gain(&block).min(highest_gain(&next));
        let end = released.min(highest_for_both);
        held.gain = end;
        for (index, frame) in block.iter_mut().enumerate() {
            let gain = start + (end - start) * index as f32 / BLOCK_FRAMES as f32;
            *frame = frame.map(|sample| sample * gain);
        }
        Some(block)
    }
}

/// The highest gain, up to 1, that keeps all of a block's samples between -1 and 1.
fn highest_gain(block: &Block) -> f32 {
    let samples = block.as_flattened().iter();
    // The peak starts at 1, so that a quiet block is not turned up.
    let peak = samples.fold(1.0, |peak, sample| sample.abs().max(peak));
    peak.recip()
}
