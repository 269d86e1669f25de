//! Holds what the other threads have sent, until the main loop is ready for it.

use std::collections::VecDeque;
use std::sync::mpsc::Receiver;
use std::time::SystemTime;

use crate::dev::messages::{Message, NewLibrary, Successor};
use crate::dev::tunables::source::Literals;

/// The news that waits for the main loop. It keeps arriving even during a long call into the game.
pub struct Inbox {
    /// The messages that have yet to be read. The other fields hold what earlier messages said.
    pub messages: Receiver<Message>,
    /// New libraries that have yet to be given the state. An `Err` says why a library cannot be used.
    pub libraries: VecDeque<NewLibrary>,
    /// A library has been taken from `libraries`, and is being given the state.
    pub is_reloading: bool,
    /// The literal of each `tune!` as it is on disk. `None` once the main loop has taken the literals.
    pub literals: Option<Literals>,
    /// A literal or an asset has been saved, which may mend a fault with no new library.
    pub has_saved_possible_fix: bool,
    pub is_building_game: bool,
    /// The game's last build has failed.
    pub has_build_errors: bool,
    /// How far the build of the next host has got, if the host's own source has changed.
    pub successor: Successor,
    pub last_library: LibraryNews,
    /// `game/name.txt` has been saved.
    pub has_new_name: bool,
}

/// What became of the last library.
#[derive(PartialEq)]
pub enum LibraryNews {
    /// There is no news yet. The first build is still under way or, with `--no-build`, the host is still
    /// looking for a library.
    Awaited,
    /// There is no library yet, and the host waits for something else to build one.
    Missing,
    Loaded,
    Rejected,
}

impl Inbox {
    pub fn new(messages: Receiver<Message>) -> Self {
        Self {
            messages,
            libraries: VecDeque::new(),
            is_reloading: false,
            literals: None,
            has_saved_possible_fix: false,
            is_building_game: false,
            has_build_errors: false,
            successor: Successor::NotNeeded,
            last_library: LibraryNews::Awaited,
            has_new_name: false,
        }
    }

    /// Whether a build is under way. This stays true until the new library is running, so that a
    /// script never mistakes the old code for the new.
    pub fn is_building(&self) -> bool {
        let has_new_code = self.is_reloading || !self.libraries.is_empty();
        self.is_building_game || has_new_code || self.successor == Successor::Building
    }

    /// If a new host can take over now, returns the time at which its build began. A new host must
    /// wait until the game has been built without errors.
    pub fn ready_successor(&self) -> Option<SystemTime> {
        match self.successor {
            Successor::Ready(began) if !self.is_building_game && !self.has_build_errors => {
                Some(began)
            }
            _ => None,
        }
    }

    /// Whether the last build has failed, or its library was rejected.
    pub fn has_failed(&self) -> bool {
        self.has_build_errors || self.last_library == LibraryNews::Rejected
    }

    /// Whether a usable library is waiting in `libraries`.
    pub fn has_library(&self) -> bool {
        self.libraries.iter().any(Result::is_ok)
    }
}
