//! One call into the game: answering its questions, and then carrying out what it did.

use std::time::Duration;

use shared::abi::{Command, Question};
use store::{Change, Layout, State, migrate};

use crate::dev::runner::{Call, Game, Reply, Request, Waiter};
use crate::dev::shell::Shell;
use crate::game::{Fault, MAX_DRAW_CALLS, Recording};

/// A fault, and the entry point that it happened in.
pub struct Failure {
    pub fault: Fault,
    pub call: Option<&'static str>,
}

/// What calls have in common from one to the next.
#[derive(Default)]
pub struct Caller {
    answers_version: u64,
    was_cut: bool,
}

/// What a call returned, before any of it has taken effect.
pub struct Returned {
    pub change: Change,
    /// Serde statics that could not decode what they were given, and why.
    pub refused: Vec<(usize, String)>,
    pub commands: Recording,
    call: &'static str,
}

impl Caller {
    /// Calls the game and, only if all of it went well, changes the state and carries out its
    /// commands.
    pub fn call(
        &mut self,
        game: &mut Game,
        state: &mut State,
        call: Call,
        shell: &mut Shell,
    ) -> Result<(), Failure> {
        let commands = self.try_out(game, call, None, shell)?.apply_to(state)?;
        self.carry_out(commands, shell);
        Ok(())
    }

    /// Calls the game, which may ask about the `old` state. Nothing takes effect yet.
    pub fn try_out(
        &mut self,
        game: &mut Game,
        call: Call,
        old: Option<&State>,
        shell: &mut Shell,
    ) -> Result<Returned, Failure> {
        // Answers about the old state hold for this call alone.
        self.answers_version += u64::from(old.is_some());
        let (name, answers_version) = (call.name(), self.answers_version);
        self.answers_version += u64::from(old.is_some());

        let reply = game.call(
            Request {
                call,
                answers_version,
            },
            &mut Attendant { shell, old },
        );
        let Reply { delta, commands } = reply.map_err(|fault| Failure {
            fault,
            call: Some(name),
        })?;
        let (mut heap, mut refused) = (Vec::new(), Vec::new());
        for command in commands.commands() {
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
            commands,
            call: name,
        })
    }

    /// Carries out the commands of a call that went well.
    pub fn carry_out(&mut self, (call, commands): Applied, shell: &mut Shell) {
        if commands.is_cut && !self.was_cut {
            say!(
                "`{call}` went past the limit of {MAX_DRAW_CALLS} draw calls or 256 MiB in a frame; the rest are dropped"
            );
        }
        if call == "draw" {
            self.was_cut = commands.is_cut;
            shell.platform.renderer.set_picture(commands);
        }
    }
}

/// The name of a call whose change has been made, and its commands.
pub type Applied = (&'static str, Recording);

impl Returned {
    /// Makes the change, unless the game has left the state invalid, which takes unsafe code.
    pub fn apply_to(self, state: &mut State) -> Result<Applied, Failure> {
        match state.apply(self.change) {
            Ok(_) => Ok((self.call, self.commands)),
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
        match question.question()? {
            Question::OldValue {
                path,
                json,
                defaults,
            } => {
                let old = self.old?;
                let path = path
                    .parse()
                    .inspect_err(|error| say!("`cx.old({path:?})`: {error}"));
                migrate::convert(old, &path.ok()?, &Layout::read(json, defaults).ok()?)
            }
        }
    }

    fn keep_waiting(&mut self, waited: Duration) -> bool {
        self.shell.keep_waiting(waited)
    }
}
