//! The fixed timer. All times are measured from one moment, which the platform chooses.

use std::time::Duration;

/// The time from one update to the next.
pub const STEP_DURATION: Duration =
    Duration::from_nanos(1_000_000_000 / kit::STEPS_PER_SECOND as u64);

/// A delay of this many steps or more counts as a stop, as at a breakpoint, and is not made up for.
const MAX_CATCH_UP: u32 = 5;

/// Says how many updates are due.
pub struct Clock {
    next_due: Duration,
}

impl Clock {
    /// A clock whose first update is due at `start`.
    pub fn new(start: Duration) -> Self {
        Self { next_due: start }
    }

    /// How many updates to run now.
    pub fn take_due(&mut self, now: Duration) -> u32 {
        let Some(delay) = now.checked_sub(self.next_due) else {
            return 0;
        };
        if delay >= STEP_DURATION * MAX_CATCH_UP {
            self.next_due = now + STEP_DURATION;
            return 1;
        }
        let missed = delay.div_duration_f64(STEP_DURATION) as u32;
        let due = 1 + missed;
        self.next_due += STEP_DURATION * due;
        due
    }

    /// Makes the next update due at once.
    pub fn hurry(&mut self, now: Duration) {
        self.next_due = self.next_due.min(now);
    }

    /// How long until the next update is due.
    pub fn until_next(&self, now: Duration) -> Duration {
        self.next_due.saturating_sub(now)
    }
}
