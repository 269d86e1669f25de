//! Calling a library that has loaded, wherever it is.

use std::sync::Arc;
use std::time::Duration;

use host_core::game::{Call, CallOutput, Fault, Function, Image, TunableSite, panics};
use kit::abi::Action;
use store::{Change, Layout, State, StateError};

use super::library::Library;
use super::loaded::Loaded;
use super::process::{Process, Waiter};
use super::wire::{CallResult, Request};

/// A library that has loaded and described its state.
pub struct Game {
    pub library: Arc<Library>,
    pub layout: Arc<Layout>,
    pub sites: Vec<TunableSite>,
    pub time_to_load: Duration,
    /// The settings to send with the next call.
    pub tunables: Option<Vec<Option<i128>>>,
    /// The size of its state's image.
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
    /// The slots of serde values that could not decode what they were given, and why.
    pub refused: Vec<(usize, String)>,
    pub output: CallOutput,
}

/// A fault, and the function that it happened in unless it was between calls.
pub struct Failure {
    pub fault: Fault,
    pub call: Option<Function>,
}

impl Game {
    /// After a failure, the game is of no more use.
    pub fn call(&mut self, call: Call, waiter: &mut dyn Waiter) -> Result<Returned, Failure> {
        let function = call.function();
        let failure = |fault| Failure {
            fault,
            call: Some(function),
        };
        if let Call::Adopt {
            image: Image::Whole(image),
            ..
        } = &call
        {
            self.size = image.len();
        }
        let request = Request {
            call,
            answers_version: waiter.answers_version(),
            tunables: self.tunables.take(),
        };
        let result = match &mut self.place {
            GameLocation::Runner(process) => process.call(request, self.size, waiter),
            GameLocation::InProcess(loaded) => loaded.call(request, &mut |it| waiter.answer(it)),
        };

        let CallResult { change, output } = result.map_err(failure)?;
        if !output.is_well_formed() {
            let message = "a callback was given malformed data, such as invalid text";
            return Err(failure(Fault::crash(message)));
        }
        self.size = change.new_size.unwrap_or(self.size);
        let refusal = |action| match action {
            Action::SerdeRefused { slot, reason } => Some((*slot as usize, reason.to_owned())),
            _ => None,
        };
        let refused = output.actions().filter_map(refusal).collect();
        Ok(Returned {
            function,
            change,
            refused,
            output,
        })
    }

    /// A fault that has happened between calls.
    pub fn take_failure(&mut self) -> Option<Failure> {
        let fault = match &mut self.place {
            GameLocation::Runner(process) => process.take_fault(),
            GameLocation::InProcess(_) => panics::take_stray(),
        };
        fault.map(|fault| Failure { fault, call: None })
    }
}

impl Returned {
    /// Makes the change, unless the game has left the state invalid, which takes unsafe code.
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
    /// A state could not be given to the game.
    pub fn of_load(reason: impl ToString) -> Self {
        Self {
            fault: Fault::crash(reason.to_string()),
            call: Some(Function::Load),
        }
    }
}

impl From<Failure> for anyhow::Error {
    fn from(Failure { fault, call }: Failure) -> Self {
        let what = call.map_or("the game".to_owned(), |it| it.to_string());
        anyhow::anyhow!("`{what}` failed: {fault}")
    }
}
