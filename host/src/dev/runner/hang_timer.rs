//! Decides when a runner has taken so long that it must be stuck. The main limit is the *hang timeout*,
//! which the author can set with `--hang-timeout`.

use std::time::Duration;

use store::MIB;

/// The host waits for a long call in slices of this length, and keeps the window alive between them.
pub const SLICE: Duration = Duration::from_millis(16);

/// How long a runner may spend on a backtrace, once it has said that it is making one.
pub const TIME_TO_TRACE: Duration = Duration::from_secs(10);

/// The most that one slice counts towards a hang. If a slice took longer, the host itself must have
/// been suspended, which is not the game's fault.
const LONGEST_SLICE: Duration = SLICE.saturating_mul(4);

/// The extra time that a call gets for each MiB of state. Sending and comparing a large state takes
/// time that is not the game's fault.
const TIME_PER_MIB: Duration = Duration::from_millis(15);

/// The time that a runner gets to start and load its library, on top of the hang timeout.
const TIME_TO_START: Duration = Duration::from_secs(3);

/// Times one wait for a runner.
#[derive(Default)]
pub struct HangTimer {
    waited: Duration,
    /// `None` to wait for ever.
    limit: Option<Duration>,
    /// Whether the limit has been extended for a backtrace already.
    is_extended: bool,
    /// While a debugger is attached, the timer stands still, since the game may be at a breakpoint.
    pub is_debugged: bool,
}

impl HangTimer {
    /// A timer for loading a library. It has a limit even if the hang timeout is zero, since a library
    /// that gets stuck as it loads must not block every later build.
    pub fn for_load(hang_timeout: Duration) -> Self {
        Self::with_limit(hang_timeout.saturating_add(TIME_TO_START))
    }

    /// A timer for a call into the game. With a hang timeout of zero, it never runs out.
    pub fn for_call(hang_timeout: Duration, state_size: usize) -> Self {
        if hang_timeout.is_zero() {
            return Self::default();
        }
        let state_mib = (state_size / MIB) as u32;
        Self::with_limit(hang_timeout.saturating_add(TIME_PER_MIB * state_mib))
    }

    fn with_limit(limit: Duration) -> Self {
        Self {
            limit: Some(limit),
            ..Self::default()
        }
    }

    /// Counts the time that one slice of waiting has taken.
    pub fn add_slice(&mut self, time: Duration) {
        if !self.is_debugged {
            self.waited += time.min(LONGEST_SLICE);
        }
    }

    /// Gives the runner time for a backtrace, but only once.
    pub fn allow_for_backtrace(&mut self) {
        if !self.is_extended {
            self.is_extended = true;
            self.limit = self.limit.map(|it| it.saturating_add(TIME_TO_TRACE));
        }
    }

    pub fn waited(&self) -> Duration {
        self.waited
    }

    pub fn has_run_out(&self) -> bool {
        !self.is_debugged && self.limit.is_some_and(|limit| self.waited > limit)
    }
}
