//! One call into the game: answering its questions, and then carrying out what it did.

use std::time::Duration;

use shared::abi::Command;
use store::{Change, State};

use crate::dev::runner::{Call, Game, Reply, Waiter};
use crate::dev::shell::Shell;
use crate::game::{Fault, Recorded, Recording};
use crate::stage::Layer;

/// A fault, and the entry point that it happened in.
pub struct Failure {
    pub fault: Fault,
    pub call: Option<&'static str>,
}

/// What a call returned, before any of it has taken effect.
pub struct Returned {
    pub change: Change,
    /// Serde statics that could not decode what they were given, and why.
    pub refused: Vec<(usize, String)>,
    recorded: Recorded,
    layer: Layer,
    call: &'static str,
}

/// What is left to carry out once a call's change has been made.
pub type Applied = (Recorded, Layer);

/// Calls the game and, only if all of it went well, changes the state and carries out the rest.
pub fn call(
    game: &mut Game,
    state: &mut State,
    call: Call,
    shell: &mut Shell,
) -> Result<(), Failure> {
    let (recorded, layer) = try_out(game, call, None, shell)?.apply_to(state)?;
    shell.stage.carry_out(recorded, layer);
    Ok(())
}

/// Calls the game, which may ask about the `old` state. Nothing takes effect yet.
pub fn try_out(
    game: &mut Game,
    call: Call,
    old: Option<&State>,
    shell: &mut Shell,
) -> Result<Returned, Failure> {
    let (name, layer) = (call.name(), call.layer());
    // Answers about the old state hold for this call alone.
    old.inspect(|_| shell.stage.outdate_answers());
    let version = shell.stage.answers_version();
    old.inspect(|_| shell.stage.outdate_answers());

    let reply = game.call(call, version, &mut Attendant { shell, old });
    let Reply { delta, recorded } = reply.map_err(|fault| Failure {
        fault,
        call: Some(name),
    })?;
    let (mut heap, mut refused) = (Vec::new(), Vec::new());
    for command in recorded.commands() {
        match command {
            Command::HeapChanged { index, value } => heap.push((*index as usize, value.into())),
            Command::HeapRefused { index, reason } => {
                refused.push((*index as usize, reason.to_owned()))
            }
            _ => {}
        }
    }
    Ok(Returned {
        change: Change { plain: delta, heap },
        refused,
        recorded,
        layer,
        call: name,
    })
}

impl Returned {
    /// Makes the change, unless the game has left the state invalid, which takes unsafe code.
    pub fn apply_to(self, state: &mut State) -> Result<Applied, Failure> {
        match state.apply(self.change) {
            Ok(_) => Ok((self.recorded, self.layer)),
            Err(error) => Err(Failure {
                fault: Fault::crash(error.to_string()),
                call: Some(self.call),
            }),
        }
    }
}

/// Serves the game during a call.
struct Attendant<'a> {
    shell: &'a mut Shell,
    old: Option<&'a State>,
}

impl Waiter for Attendant<'_> {
    fn answer(&mut self, question: &Recording) -> Option<Vec<u8>> {
        self.shell.stage.answer(question.question()?, self.old)
    }

    fn keep_waiting(&mut self, waited: Duration) -> bool {
        self.shell.keep_waiting(waited)
    }
}
