//! One call into the game: answering its questions, and then carrying out what it did.

use std::borrow::Cow;
use std::time::Duration;

use serde_bytes::Bytes;
use shared::abi::Command;
use store::history::Step;
use store::{Blob, Change, Delta, State};

use crate::dev::runner::{Call, Game, Plain, Reply, Waiter};
use crate::dev::shell::Shell;
use crate::game::{CallList, Fault, Recorded};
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

/// A call whose change has been made, and what is left to carry out.
pub struct Applied {
    pub change: Change,
    pub recorded: Recorded,
    pub layer: Layer,
}

/// Calls the game, which may ask about the `old` state. Nothing takes effect yet.
pub fn try_out(
    game: &mut Game,
    call: Call,
    old: Option<&State>,
    shell: &mut Shell,
) -> Result<Returned, Failure> {
    let name = call.name();
    let layer = match call {
        Call::Draw => Layer::Picture,
        Call::Update(_) => Layer::Debug,
        _ => Layer::Neither,
    };
    // Answers about the old state hold for this call alone, so it gets a version to itself.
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

/// The call that gives the game a whole state.
pub fn adopt_whole(state: &State) -> Call<'_> {
    Call::Adopt {
        plain: Plain::Whole(borrow(state.root().bytes())),
        heap: state.heap().iter().map(|it| Some(borrow(it))).collect(),
    }
}

/// The call that makes it decode each serde static anew, as a rewind does.
pub fn adopt_again(heap: &[Blob]) -> Call<'_> {
    Call::Adopt {
        plain: Plain::Patch(Delta::default()),
        heap: heap.iter().map(|it| Some(borrow(it))).collect(),
    }
}

/// The call that gives it one serde static.
pub fn adopt_blob(index: usize, blob: &Blob) -> Call<'_> {
    Call::Adopt {
        plain: Plain::Patch(Delta::default()),
        heap: (0..=index)
            .map(|at| (at == index).then(|| borrow(blob)))
            .collect(),
    }
}

/// The call that runs a step.
pub fn update(step: &Step) -> Call<'static> {
    Call::Update(Box::new(bytemuck::pod_read_unaligned(&step.input)))
}

fn borrow(bytes: &[u8]) -> Cow<'_, Bytes> {
    Cow::Borrowed(Bytes::new(bytes))
}

impl Returned {
    /// Makes the change, unless the game has left the state invalid, which takes unsafe code.
    pub fn apply_to(self, state: &mut State) -> Result<Applied, Failure> {
        match state.apply(&self.change) {
            Ok(()) => Ok(Applied {
                change: self.change,
                recorded: self.recorded,
                layer: self.layer,
            }),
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
    fn answer(&mut self, question: &CallList) -> Option<Vec<u8>> {
        self.shell.stage.answer(question.question()?, self.old)
    }

    fn keep_waiting(&mut self, waited: Duration) -> bool {
        self.shell.keep_waiting(waited)
    }
}
