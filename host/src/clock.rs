//! The fixed timer.

use std::time::{Duration, Instant};

/// The time from one update to the next.
pub const STEP: Duration = Duration::from_nanos(1_000_000_000 / shared::STEPS_PER_SECOND as u64);

/// A longer delay than this many steps is a stop, such as a breakpoint, and is not made up for.
const MAX_CATCH_UP: u32 = 5;

/// Says how many updates are due.
pub struct Clock {
    next: Instant,
}

impl Clock {
    /// A clock whose first update is due at `start`.
    pub fn new(start: Instant) -> Self {
        Self { next: start }
    }

    /// How many updates to run now.
    pub fn take_due(&mut self, now: Instant) -> u32 {
        let Some(late) = now.checked_duration_since(self.next) else {
            return 0;
        };
        if late >= STEP * MAX_CATCH_UP {
            self.next = now + STEP;
            return 1;
        }
        let due = late.div_duration_f64(STEP) as u32 + 1;
        self.next += STEP * due;
        due
    }

    /// Makes the next update due at once.
    pub fn hurry(&mut self) {
        self.next = self.next.min(Instant::now());
    }

    /// How long until the next update is due.
    pub fn until_next(&self) -> Duration {
        self.next.saturating_duration_since(Instant::now())
    }
}
