//! Mends a build that has failed through no fault of the author's.

use std::fs;
use std::path::Path;

use super::outcome::{BackEnd, Damage, Ending, Outcome};

#[derive(Clone, Copy, PartialEq)]
enum Repair {
    /// Deletes the incremental cache. Rustc never mends a damaged cache, and on Windows rustc itself
    /// can cause the damage.
    NewCache,
    /// Links as cargo would, instead of in the quicker way of `direct/linking.rs`.
    OrdinaryLinking,
}

/// Builds with `back_end`, which is cargo or a direct build. If the build is broken, this makes a repair
/// that may help and builds again. Each repair is tried at most once.
///
/// `deliver` is called with the library's path as soon as the library is ready.
pub fn run_and_mend(back_end: &mut dyn BackEnd, deliver: &mut dyn FnMut(&Path)) -> Outcome {
    let mut untried = vec![Repair::NewCache, Repair::OrdinaryLinking];
    let mut news = None;
    loop {
        let outcome = back_end.run(deliver);
        let Ending::Broken(damage) = &outcome.ending else {
            // The build is not broken. If a repair came before it, tell the author of that repair.
            if let Some(news) = news {
                say!("{news}");
            }
            return outcome;
        };
        let Some(position) = untried.iter().position(|it| it.may_mend(damage)) else {
            return outcome;
        };
        let repair = untried.remove(position);
        let is_worth_retrying = repair.apply(back_end);
        if !is_worth_retrying {
            return outcome;
        }
        news = repair.news(damage);
    }
}

impl Repair {
    fn may_mend(self, damage: &Damage) -> bool {
        match damage {
            Damage::Rustc(_) => true,
            Damage::OwnAllocator => self == Self::OrdinaryLinking,
            Damage::FilesGone => false,
        }
    }

    /// Returns whether it is worth building again.
    fn apply(self, back_end: &mut dyn BackEnd) -> bool {
        match self {
            Self::NewCache => {
                for cache in back_end.caches() {
                    let _ = fs::remove_dir_all(cache);
                }
                true
            }
            Self::OrdinaryLinking => back_end.link_ordinarily(),
        }
    }

    /// What to tell the author if the repair has worked.
    fn news(self, damage: &Damage) -> Option<String> {
        let Damage::Rustc(complaint) = damage else {
            return None;
        };
        Some(match self {
            Self::NewCache => {
                "rustc could not use its incremental cache, so that has been made anew".to_owned()
            }
            Self::OrdinaryLinking => {
                format!(
                    "the game is linked the ordinary, slower way, since rustc said: {complaint}"
                )
            }
        })
    }
}
