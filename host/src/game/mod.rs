//! Calling a game's entry points, in whichever process they are.

mod call_list;
mod fault;
mod memory;
pub mod panics;

use std::collections::HashMap;

use serde::{Deserialize, Serialize};
use shared::Input;
use shared::abi::{
    self, Bytes, Call, Command, Entries, Group, Host, Outcome, Panic, Receiver, Values,
};

pub use call_list::{CallList, Drawings, MAX_DRAW_CALLS, Recorded};
pub use fault::{Fault, FaultKind, Frame};
use memory::Memory;

/// So that a game which asks something new each frame does not fill the memory with answers.
const MAX_ANSWERS: usize = 4096;

/// One call into the game.
#[derive(Clone, Copy)]
#[allow(missing_docs)]
pub enum Entry<'a> {
    /// See [`Entries::adopt`].
    Adopt(&'a [Option<&'a [u8]>]),
    Start,
    Load,
    Update(&'a Input),
    Draw,
    Unload,
}

/// Answers the one question in a list.
pub type Oracle<'a> = &'a mut dyn FnMut(&CallList) -> Option<Vec<u8>>;

/// A game's code, with the memory that it works on.
pub struct Instance {
    entries: Entries,
    memory: Memory,
    answers: HashMap<CallList, Option<Vec<u8>>>,
    answers_version: u64,
    /// How many bytes the last picture took, which the next is likely to.
    picture_size: usize,
}

/// A library's own account of its state, not yet checked.
#[derive(Serialize, Deserialize)]
pub struct Described {
    /// See [`shared::live::Description`].
    pub json: String,
    /// See [`shared::live::Description`].
    #[cfg_attr(feature = "dev", serde(with = "serde_bytes"))]
    pub defaults: Vec<u8>,
    /// Every `tune!`.
    pub tunables: Vec<Site>,
}

/// One `tune!`, as it is written.
#[derive(Serialize, Deserialize)]
#[allow(missing_docs)]
pub struct Site {
    pub name: String,
    pub file: String,
    pub line: u32,
    pub literal: String,
    pub range: String,
}

/// Checks that a library speaks our interface, and asks it for its layout.
pub fn describe(entries: &Entries) -> Result<Described, Fault> {
    let mut recorder = Recorder {
        recorded: Recorded::default(),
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
    let mut commands = recorder.recorded.commands();
    let Some(Command::Described { json, defaults }) = commands.next() else {
        return Err(panics::take_stray().unwrap_or_else(panics::take_last));
    };
    let site = |command| match command {
        Command::Tunable {
            name,
            file,
            line,
            literal,
            range,
        } => {
            let [name, file, literal, range] = [name, file, literal, range].map(str::to_owned);
            Some(Site {
                name,
                file,
                line: *line,
                literal,
                range,
            })
        }
        _ => None,
    };
    Ok(Described {
        json: json.to_owned(),
        defaults: defaults.to_vec(),
        tunables: commands.filter_map(site).collect(),
    })
}

impl Instance {
    /// `size` is that of the layout which these entries described.
    pub fn new(entries: Entries, size: usize) -> Self {
        Self {
            entries,
            memory: Memory::zeroed(size),
            answers: HashMap::new(),
            answers_version: 0,
            picture_size: 0,
        }
    }

    /// The plain state.
    pub fn memory(&mut self) -> &mut [u8] {
        self.memory.bytes()
    }

    /// Forgets the cached answers, unless they are of this version.
    pub fn expire_answers(&mut self, version: u64) {
        if std::mem::replace(&mut self.answers_version, version) != version
            || self.answers.len() > MAX_ANSWERS
        {
            self.answers.clear();
        }
    }

    /// Sets every tunable. `None` leaves one at its literal.
    pub fn tune(&mut self, settings: &[Option<i128>]) {
        let bytes: Vec<_> = settings
            .iter()
            .map(|it| it.map(i128::to_le_bytes))
            .collect();
        let values: Vec<_> = bytes
            .iter()
            .map(|it| Bytes::new(it.as_ref().map(|it| &it[..])))
            .collect();
        (self.entries.tune)(Values::new(&values));
    }

    /// Calls the game, and returns the commands that it gave.
    ///
    /// # Safety
    ///
    /// The memory must hold a valid state, and the oracle's answers must be what the questions
    /// promise. After the memory is written to, the next call must be [`Entry::Adopt`].
    pub unsafe fn call(&mut self, entry: Entry, oracle: Oracle) -> Result<Recorded, Fault> {
        let mut recorder = Recorder {
            recorded: Recorded::default(),
            answers: &mut self.answers,
            oracle,
        };
        let is_draw = matches!(entry, Entry::Draw);
        if is_draw {
            recorder.recorded.drawings.reserve(self.picture_size);
        }
        // SAFETY: answers stay in `self.answers`, which only grows during a call.
        let host = unsafe { Host::new(&mut recorder) };
        // SAFETY: the memory is aligned and borrowed, and the caller vouches for its content.
        let call = unsafe { Call::new(self.memory.bytes().as_mut_ptr(), &host) };
        let outcome = match entry {
            Entry::Adopt(heap) => {
                let heap: Vec<_> = heap.iter().copied().map(Bytes::new).collect();
                (self.entries.adopt)(call, Values::new(&heap))
            }
            Entry::Start => (self.entries.start)(call),
            Entry::Load => (self.entries.load)(call),
            Entry::Update(input) => (self.entries.update)(call, input),
            Entry::Draw => (self.entries.draw)(call),
            Entry::Unload => (self.entries.unload)(call),
        };
        if is_draw {
            self.picture_size = recorder.recorded.drawings.parts().0.len();
        }
        match (panics::take_stray(), outcome) {
            (Some(fault), _) => Err(fault),
            (None, Outcome::Panicked) => Err(panics::take_last()),
            (None, Outcome::Returned) => {
                panics::forget_last();
                Ok(recorder.recorded)
            }
        }
    }
}

/// Where the game's callbacks arrive.
struct Recorder<'a, 'b> {
    recorded: Recorded,
    answers: &'a mut HashMap<CallList, Option<Vec<u8>>>,
    oracle: Oracle<'b>,
}

impl Receiver for Recorder<'_, '_> {
    #[inline(always)]
    fn record(&mut self, group: Group, id: u32, arguments: &[&[u8]]) {
        self.recorded.push(group, id, arguments);
    }

    fn question(&mut self, id: u32, arguments: &[&[u8]]) -> Option<&[u8]> {
        let mut question = CallList::default();
        question.push(id, arguments);
        let answer = self.answers.entry(question);
        answer.or_insert_with_key(&mut self.oracle).as_deref()
    }

    fn panicked(panic: &Panic) {
        panics::hear(panic);
    }
}
