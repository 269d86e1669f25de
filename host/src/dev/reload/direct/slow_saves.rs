//! Says once which crate makes saves slow.

use std::time::Duration;

/// A build that takes this long is slow.
const SLOW: Duration = Duration::from_secs(1);

/// One or two may only be filling rustc's cache.
const SLOW_IN_A_ROW: u32 = 3;

/// Counts slow builds.
#[derive(Default)]
pub struct SlowSaves {
    in_a_row: u32,
    has_spoken: bool,
}

impl SlowSaves {
    /// Takes in a build's time, and that of each crate in the order in which they were linked.
    pub fn note(&mut self, total: Duration, crates: &[(String, Duration)]) {
        self.in_a_row = if total < SLOW { 0 } else { self.in_a_row + 1 };
        let slowest = crates.iter().max_by_key(|it| it.1);
        let (Some((slowest, time)), SLOW_IN_A_ROW, false) =
            (slowest, self.in_a_row, self.has_spoken)
        else {
            return;
        };
        self.has_spoken = true;
        let advice = if *time > total / 2 {
            format!("most of it in `{slowest}`. Split that crate, so that an edit compiles less")
        } else {
            let (first, users) = (&crates[0].0, crates.len() - 1);
            format!(
                "since {users} more crates are compiled after `{first}`. Move the code that you \
                 edit most to a crate that only `game` uses"
            )
        };
        let seconds = total.as_secs_f32();
        say!("hint: a save now takes {seconds:.1} s, {advice}; see docs/big-games.md");
    }
}
