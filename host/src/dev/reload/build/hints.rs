//! Hints for newcomers' compile errors, and for *slow saves*: edits that take long to build.

use std::time::Duration;

use super::diagnostics::Diagnostics;
use super::outcome::CrateTime;

/// The hint for the commonest error when porting a game to the kit: the state's types have moved to
/// `shared`, while their `impl`s are still in `game`.
const IMPL_HINT: &str = "hint: an `impl` must be in the same crate as its type, so move it to \
    shared/src/state.rs, or move your state's types into `game`, which keeps their values. To add \
    methods to one of the kit's types, write a trait.";

const CONSTANT_HINT: &str = "hint: `tune!` cannot be a constant. Write `shared::tunable::tunables! { \
    const SPEED: f32 = 200.0; }`, and read it with `SPEED.get()`";

/// A build that takes this long is slow.
const SLOW: Duration = Duration::from_secs(1);

/// A hint is given after this many slow builds in a row. One or two builds may be slow only because
/// they are filling rustc's cache.
const SLOW_IN_A_ROW: u32 = 3;

pub fn for_errors(diagnostics: &Diagnostics) -> Option<&'static str> {
    let has_code = |code| diagnostics.error_codes.contains(code);
    // E0116 is an `impl` for a type from another crate.
    if has_code("E0116") {
        return Some(IMPL_HINT);
    }
    // E0015 is a call to a non-`const` function in a constant. `tune!` expands to a call to
    // `Setting::or`, so that name shows that the constant has a `tune!`.
    if has_code("E0015") && diagnostics.plain_text().contains("Setting::or") {
        return Some(CONSTANT_HINT);
    }
    None
}

/// Counts slow builds in a row, and prints a hint about which crate is to blame. It does so only once.
#[derive(Default)]
pub struct SlowSaves {
    in_a_row: u32,
    has_spoken: bool,
}

impl SlowSaves {
    /// Notes how long a build and each of its crates took, and prints the hint if it is due.
    pub fn note(&mut self, total: Duration, crates: &[CrateTime]) {
        if total < SLOW {
            self.in_a_row = 0;
            return;
        }
        self.in_a_row += 1;
        if self.in_a_row >= SLOW_IN_A_ROW
            && !self.has_spoken
            && let Some(advice) = advice(total, crates)
        {
            self.has_spoken = true;
            let seconds = total.as_secs_f32();
            say!("hint: a save now takes {seconds:.1} s, {advice}; see docs/big-games.md");
        }
    }
}

/// The second half of the hint, which names a crate and says what to do. `None` if no crate is to blame.
fn advice(total: Duration, crates: &[CrateTime]) -> Option<String> {
    let slowest = crates.iter().max_by_key(|it| it.time)?;
    if slowest.time > total / 2 {
        return Some(format!(
            "most of it in `{}`. Split that crate, so that an edit compiles less",
            slowest.package
        ));
    }
    // No single crate takes most of the time, so blame the crate that finished compiling first. The
    // others are assumed to depend on it, and to have been rebuilt for that reason.
    let (first, dependents) = crates.split_first()?;
    let later = match dependents.len() {
        0 => return None,
        1 => "another crate is".to_owned(),
        count => format!("{count} more crates are"),
    };
    Some(format!(
        "since {later} compiled after `{}`. Move the code that you edit most to a crate that \
         only `game` uses",
        first.package
    ))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_lone_crate_that_compiles_quickly_is_not_blamed_for_a_slow_save() {
        let game = CrateTime {
            package: "game".to_owned(),
            time: SLOW / 4,
        };
        assert_eq!(advice(SLOW, &[game]), None);
    }
}
