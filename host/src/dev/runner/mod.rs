//! A loaded game library, in a runner process or in the host itself.
//!
//! No signal handler can recover soundly from a segfault or an endless loop, and a Rust library that
//! has touched a thread-local cannot be unloaded. Ending a process deals with all of those, so each
//! build gets its own: this executable, started again with `--runner`.

mod launcher;
mod library;
mod loaded;
mod output;
mod process;
mod serve;
mod wire;

use std::sync::Arc;
use std::time::Duration;

use store::Layout;

pub use launcher::Launcher;
pub use library::Library;
pub use process::wait_until_all_are_gone;
pub use serve::serve;
pub use wire::{Call, Plain, Reply};

use crate::game::{CallList, Fault, Site, panics};
use loaded::Loaded;
use process::Process;
use wire::Request;

/// What a runner gets, beyond the hang timeout, to start and load its library.
const TIME_TO_START: Duration = Duration::from_secs(3);

/// What the host does while it waits for the game.
pub trait Waiter {
    /// Answers one of the game's questions.
    fn answer(&mut self, question: &CallList) -> Option<Vec<u8>>;

    /// Called every few milliseconds of a long call. Returns whether to go on waiting.
    fn keep_waiting(&mut self, waited: Duration) -> bool;
}

/// For a library that is only being loaded.
struct Idle;

impl Waiter for Idle {
    fn answer(&mut self, _: &CallList) -> Option<Vec<u8>> {
        None
    }

    fn keep_waiting(&mut self, _: Duration) -> bool {
        true
    }
}

/// A library that has loaded and described its state.
pub struct Game {
    pub library: Arc<Library>,
    pub layout: Arc<Layout>,
    pub sites: Vec<Site>,
    pub time_to_load: Duration,
    /// The settings to send with the next call.
    pub tunables: Option<Vec<Option<i128>>>,
    place: Place,
}

enum Place {
    Runner(Process),
    InProcess(Loaded),
}

impl Game {
    /// After a fault, the game is of no more use.
    pub fn call(
        &mut self,
        call: Call,
        answers_version: u64,
        waiter: &mut dyn Waiter,
    ) -> Result<Reply, Fault> {
        let request = Request {
            call,
            answers_version,
            tunables: self.tunables.take(),
        };
        let reply = match &mut self.place {
            Place::Runner(process) => process.call(request, self.layout.size(), waiter)?,
            Place::InProcess(loaded) => loaded.call(request, &mut |it| waiter.answer(it))?,
        };
        match reply.recorded.is_well_formed() {
            true => Ok(reply),
            false => Err(Fault::crash(
                "a callback was given malformed data, such as invalid text",
            )),
        }
    }

    /// A fault that has happened between calls.
    pub fn take_fault(&mut self) -> Option<Fault> {
        match &mut self.place {
            Place::Runner(process) => process.take_fault(),
            Place::InProcess(_) => panics::take_stray(),
        }
    }
}
