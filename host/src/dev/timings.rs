//! Where the time of a frame, and of a reload, goes.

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

impl Split {
    pub fn parts(&self) -> [Duration; 3] {
        [self.update, self.draw, self.host]
    }
}

impl Timings {
    /// The mean of each part, in milliseconds.
    pub fn means(&self) -> [f64; 3] {
        let total = |part: usize| {
            self.frames
                .iter()
                .map(|it| it.parts()[part].as_secs_f64())
                .sum::<f64>()
        };
        [0, 1, 2].map(|part| total(part) * 1000.0 / self.frames.len().max(1) as f64)
    }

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

/// What the host spent on one reload.
#[derive(Clone, Copy, serde::Serialize)]
pub struct Reload {
    /// Copying the library and proving it, while the old one plays on.
    loading_ms: f64,
    /// From `unload` to the end of `load`, between two frames.
    migrating_ms: f64,
}

impl Reload {
    pub fn new(loading: Duration, migrating: Duration) -> Self {
        let [loading_ms, migrating_ms] = [loading, migrating].map(|it| it.as_secs_f64() * 1000.0);
        Self {
            loading_ms,
            migrating_ms,
        }
    }
}
