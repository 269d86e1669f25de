//! When updates are due, on every platform. All times are measured from one moment, which the
//! platform chooses.
//!
//! A screen's frames come evenly, but their timestamps jitter, and browsers round them. So the clock
//! moves the game on by the length that frames usually have, and keeps count of how far the game's
//! time has fallen behind the timestamps.

use std::collections::VecDeque;
use std::time::Duration;

/// The time from one update to the next.
pub const STEP_DURATION: Duration =
    Duration::from_nanos(1_000_000_000 / kit::STEPS_PER_SECOND as u64);

// The times below are in steps: 1.0 is one `STEP_DURATION`.

/// The most that one frame moves the game on. On a machine that cannot keep up, the game then runs
/// slowly, and updates do not pile up.
const MAX_CATCH_UP: f64 = 5.0;

/// A frame this long means that the game was stopped, as at a breakpoint. The lost time is not made up.
const STOPPED_FRAME: f64 = 60.0;

/// How far a timestamp may be from where the usual length of a frame would put it. This is 2.5 ms.
const JITTER: f64 = 0.15;

/// The length of a frame on screens at 240, 120, 60 and 30 Hz. These are the *even* lengths, since
/// with them updates can come perfectly evenly.
const EVEN_FRAMES: [f64; 4] = [0.25, 0.5, 1.0, 2.0];

/// A frame that differs from an even length by at most this fraction counts as having that length.
const NEARLY_EVEN: f64 = 0.02;

/// The game may run slower or faster by this fraction, to keep in step with a screen whose rate is
/// nearly even, such as 59.94 Hz.
const MAX_DRIFT: f64 = 0.0015;

/// An update falls due this long before its frame, so that rounding never delays it to the next frame.
const HEAD_START: f64 = 0.125;

/// How many frames the usual length is taken from.
const RECENT_FRAMES: usize = 64;

/// Says how many updates are due, and how far the game is between two of them.
pub struct Clock {
    last_frame: Duration,
    recent_lengths: VecDeque<f64>,
    /// How far the timestamps are ahead of the game's time.
    lag: f64,
    /// How far the game is towards its next update, which is due at 1.0.
    progress: f64,
    speed: f64,
    /// The next frame gets exactly one update, however much time has passed.
    is_hurried: bool,
}

impl Clock {
    /// A clock whose first update is due at `start`.
    pub fn new(start: Duration) -> Self {
        Self {
            last_frame: start,
            recent_lengths: VecDeque::new(),
            lag: 0.0,
            progress: 0.0,
            speed: 1.0,
            is_hurried: true,
        }
    }

    /// Makes the game slower or faster. 1.0 is normal.
    pub fn set_speed(&mut self, speed: f64) {
        self.speed = speed;
    }

    /// Begins a frame. Returns how many updates to run before it is drawn.
    pub fn take_due(&mut self, now: Duration) -> u32 {
        let passed = now.saturating_sub(self.last_frame);
        self.last_frame = now;
        let passed = passed.as_secs_f64() * f64::from(kit::STEPS_PER_SECOND);
        if self.is_hurried || passed >= STOPPED_FRAME {
            // Run one update, and count time afresh from this frame. In slow motion the head start is
            // scaled down, like all other progress.
            self.is_hurried = false;
            self.lag = 0.0;
            self.progress = HEAD_START * self.speed.min(1.0);
            return 1;
        }
        let length = self.even_out(passed);
        self.progress += length.min(MAX_CATCH_UP) * self.speed;
        // Each whole step of progress is one update. The fraction is left for the next frame.
        let due = self.progress as u32;
        self.progress = self.progress.fract();
        due
    }

    /// Where this frame lies between the last update (0.0) and the next (1.0).
    pub fn between(&self) -> f32 {
        self.progress as f32
    }

    /// Makes one update due in the next frame, whenever that is.
    pub fn hurry(&mut self) {
        self.is_hurried = true;
    }

    /// How long a platform may sleep, if it draws at every refresh of a screen with this rate.
    /// This is usually zero, since showing the last picture has already waited for a refresh.
    pub fn until_refresh(&self, now: Duration, hertz: u32) -> Duration {
        // Systems round the rate down, so 1 Hz is added to avoid sleeping past a refresh.
        let period = Duration::from_secs(1) / (hertz + 1);
        (self.last_frame + period).saturating_sub(now)
    }

    /// How long a platform may sleep, if it has nothing to draw before the next update.
    pub fn until_next(&self, now: Duration) -> Duration {
        if self.is_hurried {
            return Duration::ZERO;
        }
        // At any speed but the normal one, frames are simply one step apart, and each runs as many
        // updates as are due.
        let mut steps = 1.0;
        if self.speed == 1.0 {
            // The next frame should come `HEAD_START` after its update falls due. `progress` and `lag`
            // are the parts of the wait that were already over when the last frame began.
            steps += HEAD_START - self.progress - self.lag;
        }
        let next = self.last_frame + STEP_DURATION.mul_f64(steps.max(0.0));
        next.saturating_sub(now)
    }

    /// The length of a frame with the jitter taken out. `passed` is the time between its timestamp
    /// and the one before.
    fn even_out(&mut self, passed: f64) -> f64 {
        if self.recent_lengths.len() == RECENT_FRAMES {
            self.recent_lengths.pop_front();
        }
        self.recent_lengths.push_back(passed);
        let usual = self.usual_length();
        let is_near = |even: &f64| (usual - even).abs() <= even * NEARLY_EVEN;
        let even = EVEN_FRAMES.into_iter().find(is_near);

        // This much time would bring the game level with the timestamps.
        let owed = self.lag + passed;
        // The time from one refresh to the next is the even length, if there is one. Otherwise it is the
        // usual length plus a small share of the lag, so that the lag is slowly made up.
        let length = even.unwrap_or(usual + self.lag / RECENT_FRAMES as f64);
        // The game may have missed a refresh or two, so guess that this frame lasted a whole number
        // of those lengths.
        let refreshes = (owed / length).round();
        let guess = length * refreshes;
        let is_good_guess = (owed - guess).abs() <= JITTER;
        if !is_good_guess {
            // Jitter cannot explain so large a difference, so believe the timestamp.
            self.lag = 0.0;
            return owed.max(0.0);
        }
        self.lag = owed - guess;
        if even.is_some() {
            // A little of the lag is forgotten, which lets the game drift to stay in step.
            let drift = MAX_DRIFT * passed;
            self.lag -= self.lag.clamp(-drift, drift);
        }
        guess
    }

    /// The mean length of the recent frames, leaving out those that were late or early.
    fn usual_length(&self) -> f64 {
        let mut lengths = Vec::from(self.recent_lengths.clone());
        lengths.sort_by(f64::total_cmp);
        let median = lengths[lengths.len() / 2];
        lengths.retain(|it| (it - median).abs() <= JITTER);
        lengths.iter().sum::<f64>() / lengths.len() as f64
    }
}
