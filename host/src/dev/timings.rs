//! Where the time of a frame, and of a reload, goes.

use std::collections::VecDeque;
use std::time::{Duration, Instant};

use host_core::game::Function;

/// How many frames are remembered.
pub const FRAMES: usize = 120;

/// The last few frames.
#[derive(Default)]
pub struct Timings {
    /// Oldest first.
    pub frames: VecDeque<FrameTime>,
    /// The frame that is under way.
    now: FrameTime,
    began: Option<Instant>,
    ended: Option<Instant>,
}

/// One frame. The game's two calls include their way to the runner and back.
#[derive(Clone, Copy, Default)]
pub struct FrameTime {
    pub update: Duration,
    pub draw: Duration,
    /// All the rest, less any waiting.
    pub host: Duration,
}

impl FrameTime {
    pub fn parts(&self) -> [Duration; 3] {
        [self.update, self.draw, self.host]
    }
}

impl Timings {
    /// The mean of each part, in milliseconds.
    pub fn means(&self) -> [f64; 3] {
        let total = |part: usize| self.frames.iter().map(|it| it.parts()[part]).sum();
        [0, 1, 2].map(|part| {
            Duration::as_secs_f64(&total(part)) * 1000.0 / self.frames.len().max(1) as f64
        })
    }

    /// Adds a call into the game to the frame that is under way.
    pub fn add_call(&mut self, function: Function, time: Duration) {
        match function {
            Function::Update => self.now.update += time,
            Function::Draw => self.now.draw += time,
            _ => {}
        }
    }

    pub fn begin_frame(&mut self) {
        (self.now, self.began) = (FrameTime::default(), Some(Instant::now()));
    }

    /// Whether the window's picture has changed in the last second.
    pub fn is_lively(&self) -> bool {
        self.ended
            .is_some_and(|it| it.elapsed() < Duration::from_secs(1))
    }

    pub fn end_frame(&mut self) {
        self.ended = Some(Instant::now());
        if let Some(began) = self.began.take() {
            let in_game = self.now.update + self.now.draw;
            let host = began.elapsed().saturating_sub(in_game);
            self.frames
                .drain(..self.frames.len().saturating_sub(FRAMES - 1));
            self.frames.push_back(FrameTime { host, ..self.now });
        }
    }
}

/// What the host spent on one reload.
#[derive(Clone, Copy, serde::Serialize)]
pub struct ReloadTime {
    /// Copying the library and loading it, while the old one plays on.
    loading_ms: f64,
    /// From `unload` to the end of `load`, between two frames.
    migrating_ms: f64,
}

impl ReloadTime {
    pub fn new(loading: Duration, migrating: Duration) -> Self {
        let [loading_ms, migrating_ms] = [loading, migrating].map(|it| it.as_secs_f64() * 1000.0);
        Self {
            loading_ms,
            migrating_ms,
        }
    }
}
