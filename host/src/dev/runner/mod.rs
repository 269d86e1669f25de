//! A loaded game library, in a runner process or in the host itself.
//!
//! No signal handler can recover soundly from a segfault or an endless loop, and a Rust library that
//! has touched a thread-local cannot be unloaded. Ending a process deals with all of those, so each
//! build gets its own: this executable, started again with `--runner`.

mod loaded;
mod output;
mod process;
mod serve;
mod wire;

use std::env::{self, consts};
use std::fs;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Context, Result};
use store::Layout;

pub use process::wait_until_all_are_gone;
pub use serve::serve;
pub use wire::{Call, Plain, Reply};

use super::scratch::Scratch;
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

/// A private copy of a build. Windows locks a loaded library, so cargo's own must stay free.
pub struct Library(PathBuf);

impl Drop for Library {
    fn drop(&mut self) {
        let _ = fs::remove_file(&self.0);
    }
}

/// A library that has loaded and described its state.
pub struct Game {
    pub library: Arc<Library>,
    pub layout: Arc<Layout>,
    pub sites: Vec<Site>,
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

/// Makes games of libraries.
#[derive(Clone)]
pub struct Launcher {
    scratch: Arc<Scratch>,
    /// `None` to load in-process.
    runner: Option<PathBuf>,
    hang_timeout: Duration,
}

impl Launcher {
    pub fn new(scratch: Arc<Scratch>, in_process: bool, hang_timeout: Duration) -> Result<Self> {
        // Runners must be this very executable, even after it is rebuilt or `cargo clean` has run.
        let keep_executable = || {
            let (ours, kept) = (
                env::current_exe()?,
                scratch.new_path("runner", consts::EXE_SUFFIX),
            );
            fs::hard_link(&ours, &kept).or_else(|_| fs::copy(&ours, &kept).map(drop))?;
            anyhow::Ok(kept)
        };
        let runner = (!in_process).then(keep_executable).transpose();
        Ok(Self {
            runner: runner.context("cannot keep a copy of the host to start runners from")?,
            scratch,
            hang_timeout,
        })
    }

    /// Copies a library and launches it, or says why it is unfit.
    pub fn prove(&self, bytes: &[u8]) -> Result<Game, String> {
        let copy = self.scratch.write("game", consts::DLL_SUFFIX, bytes);
        let copy = copy.map_err(|error| format!("it cannot be copied: {error}"))?;
        self.launch(&Arc::new(Library(copy)))
            .map_err(|fault| fault.to_string())
    }

    /// Loads a library, with its ordinary statics at their starting values.
    pub fn launch(&self, library: &Arc<Library>) -> Result<Game, Fault> {
        let (layout, described, place) = match &self.runner {
            Some(runner) => {
                let (process, described) = Process::start(runner, library, self.hang_timeout)?;
                (
                    loaded::check(&described)?,
                    described,
                    Place::Runner(process),
                )
            }
            None => {
                // The system would hand back the old instance of a path that it has loaded. The
                // file stays until the host quits, since debuggers read it.
                let path = self.scratch.new_path("game", consts::DLL_SUFFIX);
                fs::copy(&library.0, &path).map_err(|error| Fault::crash(error.to_string()))?;
                let (entries, described) = loaded::open(&path)?;
                let layout = loaded::check(&described)?;
                let loaded = Loaded::new(entries, layout.size());
                (layout, described, Place::InProcess(loaded))
            }
        };
        Ok(Game {
            library: library.clone(),
            layout: Arc::new(layout),
            sites: described.tunables,
            tunables: None,
            place,
        })
    }
}
