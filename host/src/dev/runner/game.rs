//! Calls into a loaded library, whether it is in a runner or in the host itself.

use std::collections::HashMap;
use std::sync::Arc;
use std::time::Duration;

use host_core::Engine;
use host_core::game::{
    Call, CallOutput, CallbackList, Fault, Function, StateImage, TunableSite, panics,
};
use host_wire::{CallResult, Request};
use kit::abi::Action;
use store::migrate::Refusals;
use store::{Change, Layout, State, StateError};

use super::library::Library;
use super::loaded::Loaded;
use super::process::{Process, Waiter};

/// Once a call into an unoptimised library has taken this long, the host asks for its optimised twin.
/// If the call goes on to count as hung, it is made again in the twin, which may be fast enough.
const LONG_CALL: Duration = Duration::from_millis(250);

/// A library that has loaded and described its state.
pub struct Game {
    pub library: Arc<Library>,
    pub layout: Arc<Layout>,
    /// Each `tune!` in the library.
    pub sites: Vec<TunableSite>,
    /// The time from when the library was found until it had loaded. This is measured only the first
    /// time that a library is launched, and is zero otherwise.
    pub time_to_load: Duration,
    /// New values for the tunables, to be sent with the next call. The list has one for each of `sites`.
    /// A `None` in the list stands for the value that the library was built with.
    pub tunables: Option<Vec<Option<i128>>>,
    /// The type of each integer tunable that the game has read, by the tunable's name.
    pub integer_types: HashMap<String, String>,
    /// The size in bytes of the state's image. The larger the state, the longer a call may take before
    /// it counts as hung.
    pub(super) size: usize,
    pub(super) place: GameLocation,
}

pub(super) enum GameLocation {
    Runner(Process),
    InProcess(Loaded),
}

/// What a call returned, before any of it has taken effect.
pub struct Returned {
    pub function: Function,
    pub change: Change,
    /// The values that the game could not deserialise, each with serde's reason.
    pub refusals: Refusals,
    pub output: CallOutput,
}

/// A fault, and where it happened.
pub struct Failure {
    pub fault: Fault,
    /// The entry point that was running, or `None` if the fault happened between calls.
    pub call: Option<Function>,
}

/// Keeps the window and `--control` alive while the game, or other long work, holds up the host.
pub trait Responsive {
    /// Call this often during long work. Returns false if the host should quit.
    fn stay_responsive(&mut self, engine: &mut Engine) -> bool;

    /// This is called every few milliseconds of a long call. Returns whether to go on waiting.
    fn keep_waiting(&mut self, engine: &mut Engine, waited: Duration) -> bool;
}

/// The host's side of one call into a runner. While the call lasts, this answers the game's questions
/// and keeps the window alive.
struct Caller<'a> {
    engine: &'a mut Engine,
    window: &'a mut dyn Responsive,
    library: &'a Library,
}

impl Waiter for Caller<'_> {
    fn answer(&mut self, question: &CallbackList) -> Option<Vec<u8>> {
        self.engine.answer(question)
    }

    fn keep_waiting(&mut self, waited: Duration) -> bool {
        if waited >= LONG_CALL
            && let Some(twin) = &self.library.twin
        {
            twin.ask();
        }
        self.window.keep_waiting(self.engine, waited)
    }
}

impl Game {
    /// Calls one of the game's entry points. After a failure, this `Game` is of no more use.
    pub fn call(
        &mut self,
        call: Call,
        engine: &mut Engine,
        window: &mut dyn Responsive,
    ) -> Result<Returned, Failure> {
        let function = call.function();
        let failure = |fault| Failure {
            fault,
            call: Some(function),
        };
        // A call that gives the game a whole new state also sets the state's size.
        if let Call::Adopt {
            image: StateImage::Whole(image),
            ..
        } = &call
        {
            self.size = image.len();
        }
        // The tunables' values are sent only once, since the library keeps them.
        let tunables = self.tunables.take();
        let request = Request {
            call,
            circumstances: engine.circumstances(),
            tunables,
        };
        let result = match &mut self.place {
            GameLocation::Runner(process) => {
                let library = &self.library;
                let mut caller = Caller {
                    engine,
                    window,
                    library,
                };
                process.call(request, self.size, &mut caller)
            }
            GameLocation::InProcess(loaded) => loaded.call(request, &mut |it| engine.answer(it)),
        };

        let CallResult { change, output } = result.map_err(failure)?;
        if !output.is_well_formed() {
            let message = "a callback was given malformed data, such as invalid text";
            return Err(failure(Fault::crash(message)));
        }
        if let Some(new_size) = change.new_size {
            self.size = new_size;
        }
        let mut refusals = Refusals::new();
        for action in output.actions() {
            match action {
                Action::SerdeRefused { slot, reason } => {
                    refusals.insert(*slot as usize, reason.to_owned());
                }
                Action::TunableType { name, integer } => {
                    self.integer_types.insert(name.into(), integer.into());
                }
                _ => {}
            }
        }
        Ok(Returned {
            function,
            change,
            refusals,
            output,
        })
    }

    /// Returns the failure, if the game has had one between calls.
    pub fn take_failure(&mut self) -> Option<Failure> {
        let fault = match &mut self.place {
            GameLocation::Runner(process) => process.take_fault(),
            GameLocation::InProcess(_) => panics::take_stray(),
        };
        fault.map(|fault| Failure { fault, call: None })
    }
}

impl Returned {
    /// Applies the call's change to `state`. This fails if the game has left the state invalid,
    /// which only unsafe code can do.
    pub fn apply_to(self, state: &mut State) -> Result<Self, Failure> {
        let failure = |error: StateError| Failure {
            fault: Fault::crash(error.to_string()),
            call: Some(self.function),
        };
        state.apply(&self.change).map_err(failure)?;
        Ok(self)
    }
}

impl Failure {
    /// The failure for a state that could not be given to the game.
    pub fn of_load(reason: impl ToString) -> Self {
        Self {
            fault: Fault::crash(reason.to_string()),
            call: Some(Function::Load),
        }
    }
}

impl From<Failure> for anyhow::Error {
    fn from(Failure { fault, call }: Failure) -> Self {
        match call {
            Some(call) => anyhow::anyhow!("`{call}` failed: {fault}"),
            None => anyhow::anyhow!("the game failed: {fault}"),
        }
    }
}
