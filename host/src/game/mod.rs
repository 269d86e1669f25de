//! Calling a game's entry points, in whichever process they are.

mod fault;
mod memory;
pub mod panics;
mod recording;

use std::collections::HashMap;

use shared::Input;
use shared::abi::{
    self, Bytes, Call, Command, Entries, HeapValues, Host, Outcome, Panic, Receiver,
};

pub use fault::{Fault, FaultKind, Frame};
use memory::Memory;
pub use recording::{MAX_DRAW_CALLS, Recording};

/// So that a game which asks something new each frame does not fill the memory with answers.
const MAX_ANSWERS: usize = 4096;

/// One call into the game.
#[derive(Clone, Copy)]
#[allow(missing_docs)]
pub enum Entry<'a> {
    /// See [`HeapValues`].
    Adopt(&'a [Option<&'a [u8]>]),
    Start,
    Load,
    Update(&'a Input),
    Draw,
    Unload,
}

/// Answers the one question in a recording.
pub type Oracle<'a> = &'a mut dyn FnMut(&Recording) -> Option<Vec<u8>>;

/// A game's code, with the memory that it works on.
pub struct Instance {
    entries: Entries,
    memory: Memory,
    answers: HashMap<Recording, Option<Vec<u8>>>,
}

/// A library's own account of its state, not yet checked.
pub struct Described {
    /// See [`shared::live::Description`].
    pub json: String,
    /// See [`shared::live::Description`].
    pub defaults: Vec<u8>,
}

/// Checks that a library speaks our interface, and asks it for its layout.
pub fn describe(entries: &Entries) -> Result<Described, Fault> {
    let mut recorder = Recorder {
        recording: Recording::default(),
        answers: &mut HashMap::new(),
        oracle: &mut |_| None,
    };
    let ours = abi::fingerprint();
    // SAFETY: this recorder gives no answers.
    if (entries.describe)(ours, &unsafe { Host::new(&mut recorder) }) != ours {
        return Err(Fault::crash(
            "its callback table differs from this host's; if you edited the kit in `shared`, \
             restart the host with `--resume`",
        ));
    }
    match recorder.recording.commands().next() {
        Some(Command::Described { json, defaults }) => Ok(Described {
            json: json.to_owned(),
            defaults: defaults.to_vec(),
        }),
        _ => Err(panics::take_stray().unwrap_or_else(panics::take_last)),
    }
}

impl Instance {
    /// `size` is that of the layout which these entries described.
    pub fn new(entries: Entries, size: usize) -> Self {
        Self {
            entries,
            memory: Memory::zeroed(size),
            answers: HashMap::new(),
        }
    }

    /// The plain state.
    pub fn memory(&mut self) -> &mut [u8] {
        self.memory.bytes()
    }

    /// Makes the game's next questions reach the oracle again.
    pub fn forget_answers(&mut self) {
        self.answers.clear();
    }

    /// Calls the game, and returns the commands that it gave.
    ///
    /// # Safety
    ///
    /// The memory must hold a valid state, and the oracle's answers must be what the questions
    /// promise. After the memory is written to, the next call must be [`Entry::Adopt`].
    pub unsafe fn call(&mut self, entry: Entry, oracle: Oracle) -> Result<Recording, Fault> {
        if self.answers.len() > MAX_ANSWERS {
            self.forget_answers();
        }
        let mut recorder = Recorder {
            recording: Recording::default(),
            answers: &mut self.answers,
            oracle,
        };
        // SAFETY: answers stay in `self.answers`, which only grows during a call.
        let host = unsafe { Host::new(&mut recorder) };
        // SAFETY: the memory is aligned and borrowed, and the caller vouches for its content.
        let call = unsafe { Call::new(self.memory.bytes().as_mut_ptr(), &host) };
        let outcome = match entry {
            Entry::Adopt(heap) => {
                let heap: Vec<_> = heap.iter().copied().map(Bytes::new).collect();
                (self.entries.adopt)(call, HeapValues::new(&heap))
            }
            Entry::Start => (self.entries.start)(call),
            Entry::Load => (self.entries.load)(call),
            Entry::Update(input) => (self.entries.update)(call, input),
            Entry::Draw => (self.entries.draw)(call),
            Entry::Unload => (self.entries.unload)(call),
        };
        match (panics::take_stray(), outcome) {
            (Some(fault), _) => Err(fault),
            (None, Outcome::Panicked) => Err(panics::take_last()),
            (None, Outcome::Returned) => {
                panics::forget_last();
                Ok(recorder.recording)
            }
        }
    }
}

/// Where the game's callbacks arrive.
struct Recorder<'a, 'b> {
    recording: Recording,
    answers: &'a mut HashMap<Recording, Option<Vec<u8>>>,
    oracle: Oracle<'b>,
}

impl Receiver for Recorder<'_, '_> {
    fn command(&mut self, id: u32, arguments: &[&[u8]]) {
        self.recording.push_command(id, arguments);
    }

    fn question(&mut self, id: u32, arguments: &[&[u8]]) -> Option<&[u8]> {
        let answer = self.answers.entry(Recording::of_question(id, arguments));
        answer.or_insert_with_key(&mut self.oracle).as_deref()
    }

    fn panicked(panic: &Panic) {
        panics::hear(panic);
    }
}
