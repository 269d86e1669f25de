//! Measures how long the parts of a frame take, and the parts of a reload.

use std::collections::VecDeque;
use std::time::{Duration, Instant};

use host_core::game::Function;

/// How many frames are remembered.
pub const FRAMES: usize = 120;

/// The times of the last few frames.
#[derive(Default)]
pub struct Timings {
    /// Oldest first.
    pub frames: VecDeque<FrameTime>,
    /// The frame that is under way.
    current: FrameTime,
    /// When the current frame began.
    began: Option<Instant>,
    /// When the last frame ended.
    ended: Option<Instant>,
}

/// The times of one frame. `update` and `draw` include the trip to the runner and back.
#[derive(Clone, Copy, Default)]
pub struct FrameTime {
    pub update: Duration,
    pub draw: Duration,
    /// The rest of the frame's time, not counting any waiting.
    pub host: Duration,
}

impl FrameTime {
    /// The times of `update`, `draw` and the host, in that order.
    pub fn parts(&self) -> [Duration; 3] {
        [self.update, self.draw, self.host]
    }
}

impl Timings {
    /// The mean of each of [`FrameTime::parts`], in milliseconds.
    pub fn mean_milliseconds(&self) -> [f64; 3] {
        let mut total = FrameTime::default();
        for frame in &self.frames {
            total.update += frame.update;
            total.draw += frame.draw;
            total.host += frame.host;
        }
        let count = self.frames.len().max(1) as f64;
        total.parts().map(|time| milliseconds(time) / count)
    }

    /// Adds the time of an `update` or a `draw` to the frame that is under way. The time of any other
    /// call ends up in [`FrameTime::host`].
    pub fn add_call(&mut self, function: Function, time: Duration) {
        match function {
            Function::Update => self.current.update += time,
            Function::Draw => self.current.draw += time,
            _ => {}
        }
    }

    pub fn begin_frame(&mut self) {
        self.current = FrameTime::default();
        self.began = Some(Instant::now());
    }

    /// Whether the window has been painted in the last second.
    pub fn has_recent_frame(&self) -> bool {
        self.ended
            .is_some_and(|it| it.elapsed() < Duration::from_secs(1))
    }

    pub fn end_frame(&mut self) {
        self.ended = Some(Instant::now());
        let Some(began) = self.began.take() else {
            return;
        };
        let mut frame = self.current;
        let in_game = frame.update + frame.draw;
        frame.host = began.elapsed().saturating_sub(in_game);
        while self.frames.len() >= FRAMES {
            self.frames.pop_front();
        }
        self.frames.push_back(frame);
    }
}

/// What the host spent on one reload.
#[derive(Clone, Copy, serde::Serialize)]
pub struct ReloadTime {
    /// The time to copy the new library and load it, while the old library keeps running.
    loading_ms: f64,
    /// The time from `unload` to the end of `load`. All of this happens between two frames.
    migrating_ms: f64,
}

impl ReloadTime {
    pub fn new(loading: Duration, migrating: Duration) -> Self {
        Self {
            loading_ms: milliseconds(loading),
            migrating_ms: milliseconds(migrating),
        }
    }
}

fn milliseconds(time: Duration) -> f64 {
    time.as_secs_f64() * 1000.0
}
