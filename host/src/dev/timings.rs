//! Where each frame's time goes.

use std::collections::VecDeque;
use std::time::{Duration, Instant};

/// How many frames are remembered.
pub const FRAMES: usize = 120;

/// The last few frames.
#[derive(Default)]
pub struct Timings {
    /// Oldest first.
    pub frames: VecDeque<Split>,
    /// The frame that is under way.
    pub now: Split,
    began: Option<Instant>,
}

/// One frame. The game's two calls include their way to the runner and back.
#[derive(Clone, Copy, Default)]
pub struct Split {
    pub update: Duration,
    pub draw: Duration,
    /// All the rest, less any waiting.
    pub host: Duration,
}

impl Timings {
    pub fn begin_frame(&mut self) {
        (self.now, self.began) = (Split::default(), Some(Instant::now()));
    }

    pub fn end_frame(&mut self) {
        if let Some(began) = self.began.take() {
            let host = began
                .elapsed()
                .saturating_sub(self.now.update + self.now.draw);
            self.frames
                .drain(..self.frames.len().saturating_sub(FRAMES - 1));
            self.frames.push_back(Split { host, ..self.now });
        }
    }
}
