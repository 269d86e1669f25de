//! Calls the functions that a game exports. A runner and a shipped game both use this.

mod call;
mod callback_list;
mod fault;
pub mod panics;

use std::collections::HashMap;

use bytemuck::Zeroable;
use kit::Input;
use kit::abi::{
    self, Action, Bytes, Entries, Group, Host, Link, Outcome, Panic, Question, Receiver, Values,
};
use serde::{Deserialize, Serialize};

pub use call::{Call, Circumstances, Function, StateImage};
pub use callback_list::{CallOutput, CallbackList, Drawings, MAX_DRAW_CALLS};
pub use fault::{Fault, FaultKind, StackFrame};

/// The cache of answers is emptied once it has more than this many. Otherwise a game that asks
/// something new each frame would fill the memory.
const MAX_ANSWERS: usize = 4096;

/// A function that answers the game's questions. Each question comes as a list of just one callback.
pub type Answerer<'a> = &'a mut dyn FnMut(&CallbackList) -> Option<Vec<u8>>;

/// Each question that has been asked, with its answer.
type Answers = HashMap<CallbackList, Option<Vec<u8>>>;

/// A game's code, with the state that it works on.
pub struct Instance {
    entries: Entries,
    /// Points to the state, which the library owns.
    link: Link,
    /// False after a panic. The state may then be half changed, so it is leaked and never dropped.
    is_intact: bool,
    answers: Answers,
    /// The [`Circumstances::answers_version`] under which `answers` were cached.
    answers_version: u64,
    /// How many bytes the last frame's drawings took. That much is reserved for the next frame.
    last_drawings_size: usize,
}

/// A library's description of its state and its tunables, not yet checked.
#[derive(Serialize, Deserialize)]
pub struct Described {
    /// The state's layout. See [`kit::live::Description`].
    pub json: String,
    /// The images of the fields' default values.
    #[serde(with = "serde_bytes")]
    pub defaults: Vec<u8>,
    /// Every `tune!`.
    pub tunables: Vec<TunableSite>,
}

/// One `tune!`, as it is written.
#[derive(Serialize, Deserialize)]
#[allow(missing_docs)]
pub struct TunableSite {
    pub name: String,
    pub file: String,
    pub line: u32,
    pub literal: String,
    pub range: String,
}

/// The error from [`describe`] for a library that was built with another version of the kit.
pub const OTHER_TABLE: &str = "its callback table differs from this host's; if you edited \
    `shared/kit` and this host does not rebuild itself, restart the host with `--resume`";

/// Asks a library to describe its state and its tunables. Fails if the library's callback table differs
/// from the host's, or if the library panics.
pub fn describe(entries: &Entries) -> Result<Described, Fault> {
    let mut answers = HashMap::new();
    let mut no_answers = |_: &CallbackList| None;
    let mut sink = CallbackSink::new(&mut answers, &mut no_answers);
    let our_fingerprint = abi::fingerprint();
    // A `Host` is the handle through which the game makes its callbacks.
    // SAFETY: `Host::new` only needs answers to stay valid, and this sink gives none.
    let host = unsafe { Host::new(&mut sink) };
    let their_fingerprint = (entries.describe)(our_fingerprint, &host);
    if their_fingerprint != our_fingerprint {
        return Err(Fault::crash(OTHER_TABLE));
    }
    let mut actions = sink.output.actions();
    let Some(Action::Described { json, defaults }) = actions.next() else {
        // There is no description, so the library must have panicked while it made one.
        return Err(panics::take_stray().unwrap_or_else(panics::take_last));
    };
    let mut tunables = Vec::new();
    for action in actions {
        if let Action::Tunable {
            name,
            file,
            line,
            literal,
            range,
        } = action
        {
            tunables.push(TunableSite {
                name: name.to_owned(),
                file: file.to_owned(),
                line: *line,
                literal: literal.to_owned(),
                range: range.to_owned(),
            });
        }
    }
    Ok(Described {
        json: json.to_owned(),
        defaults: defaults.to_vec(),
        tunables,
    })
}

impl Instance {
    /// A game that has no state until it is given one.
    pub fn new(entries: Entries) -> Self {
        Self {
            entries,
            link: Link::default(),
            is_intact: true,
            answers: HashMap::new(),
            answers_version: 0,
            last_drawings_size: 0,
        }
    }

    /// The link to the library's state. Use it to read the state's image, as the last call left it.
    pub fn link(&self) -> &Link {
        &self.link
    }

    /// Tells the library to drop the state, which would otherwise stay until the process ends. After a
    /// panic, this does nothing.
    pub fn drop_state(&mut self) {
        if self.is_intact {
            let wants_checkpoint = false;
            self.adopt_without_image(wants_checkpoint);
        }
    }

    /// Makes a *checkpoint*: an image of the state, made on request. A shipped game needs this, since
    /// its other calls make no image. Returns `None` if no image can be made, such as for a state that
    /// is too large.
    pub fn checkpoint(&mut self) -> Option<&[u8]> {
        let wants_checkpoint = true;
        self.adopt_without_image(wants_checkpoint);
        self.link.image()
    }

    /// Calls `adopt` with no image. The library then makes a checkpoint if `wants_checkpoint`, and
    /// otherwise drops its state.
    fn adopt_without_image(&mut self, wants_checkpoint: bool) {
        let mut no_answers = |_: &CallbackList| None;
        let mut sink = CallbackSink::new(&mut self.answers, &mut no_answers);
        // SAFETY: the sink gives no new answers and drops none, so every answer stays valid. The
        // link is as this library left it, and `&mut self` keeps everything else from using it.
        unsafe {
            let mut host = Host::new(&mut sink);
            host.wants_checkpoint = wants_checkpoint;
            let abi_call = abi::Call::new((&raw mut self.link).cast(), &host);
            (self.entries.adopt)(abi_call, Values::new(&[]));
        }
    }

    /// Sets every tunable, in the order in which [`describe`] lists them. A tunable whose setting is
    /// `None` has the value that is written in its `tune!`.
    pub fn tune(&mut self, settings: &[Option<i128>]) {
        // There are two lists, because `encoded` must own the bytes that `values` points to.
        let mut encoded = Vec::new();
        for setting in settings {
            encoded.push(setting.map(i128::to_le_bytes));
        }
        let mut values = Vec::new();
        for bytes in &encoded {
            let bytes = bytes.as_ref().map(|it| it.as_slice());
            values.push(Bytes::new(bytes));
        }
        (self.entries.tune)(Values::new(&values));
    }

    /// Calls the game, and returns its callbacks. `answerer` answers the game's questions, and the
    /// answers are cached until [`Circumstances::answers_version`] changes.
    ///
    /// # Safety
    ///
    /// The first call must set a whole state, each state that is set must be valid, and the
    /// answers must be what the questions promise.
    pub unsafe fn call(
        &mut self,
        call: &Call,
        circumstances: Circumstances,
        answerer: Answerer,
    ) -> Result<CallOutput, Fault> {
        let version = circumstances.answers_version;
        if self.answers_version != version || self.answers.len() > MAX_ANSWERS {
            self.answers.clear();
            self.answers_version = version;
        }
        let misfit_fault = || Fault::crash("the host's data does not fit the library");
        let mut sink = CallbackSink::new(&mut self.answers, answerer);
        let is_draw = matches!(call, Call::Draw(_));
        if is_draw {
            sink.output.drawings.reserve(self.last_drawings_size);
        }
        // SAFETY: each answer stays valid as long as `host`, since nothing is removed from the
        // sink's maps during a call. The caller vouches for what the answers hold.
        let mut host = unsafe { Host::new(&mut sink) };
        host.version = version as u32;
        host.seed = circumstances.seed;
        // Only an update fills this in and uses it.
        let mut input = Input::zeroed();
        match call {
            Call::Draw(bytes) => {
                // `between` is how far the picture is from one update to the next. Only `draw` gets
                // the real value. Other calls get 1.0, so that `cx.debug` sees the same in a replay.
                host.between = circumstances.between;
                host.input = bytemuck::try_pod_read_unaligned(bytes).map_err(|_| misfit_fault())?;
            }
            Call::Update(bytes) => {
                input = bytemuck::try_pod_read_unaligned(bytes).map_err(|_| misfit_fault())?;
                host.seed = input.seed();
                // `cx.debug` draws during an update, and may ask what is in view.
                host.input.viewport = input.viewport();
            }
            _ => {}
        }
        // SAFETY: the link is this library's own, and the caller vouches for each image.
        let abi_call = unsafe { abi::Call::new((&raw mut self.link).cast(), &host) };
        let outcome = match call {
            Call::Adopt { image, field } => {
                // The caller must turn a `StateImage::Changed` into a whole image first.
                let StateImage::Whole(image) = image else {
                    return Err(misfit_fault());
                };
                // If there is a `field`, it is the index of the only field of the state that has changed.
                let field = field.as_ref().map(bytemuck::bytes_of);
                let values = [Bytes::new(Some(image)), Bytes::new(field)];
                (self.entries.adopt)(abi_call, Values::new(&values))
            }
            Call::Start => (self.entries.start)(abi_call),
            Call::Load => (self.entries.load)(abi_call),
            Call::Update(_) => (self.entries.update)(abi_call, &input),
            Call::Draw(_) => (self.entries.draw)(abi_call),
            Call::Unload => (self.entries.unload)(abi_call),
        };
        if is_draw {
            self.last_drawings_size = sink.output.drawings.size();
        }
        if outcome != Outcome::Returned {
            self.is_intact = false;
        }
        // A panic on a thread that the game has started fails this call too.
        if let Some(fault) = panics::take_stray() {
            return Err(fault);
        }
        match outcome {
            Outcome::Panicked => Err(panics::take_last()),
            Outcome::Returned => {
                // If there was a panic, the game has caught it, so it is no fault.
                panics::forget_last();
                Ok(sink.output)
            }
        }
    }
}

// SAFETY: a state's values are only ever used inside a call, and the host makes every call to one
// game from the same thread. An instance moves between threads only before its first call.
unsafe impl Send for Instance {}

/// Where the game's callbacks arrive.
struct CallbackSink<'a, 'b> {
    output: CallOutput,
    answers: &'a mut Answers,
    /// Answers about player saves are cached only until the call ends. Each update must then ask again,
    /// which is how the host knows which saves the update has read.
    save_answers: Answers,
    answerer: Answerer<'b>,
}

impl<'a, 'b> CallbackSink<'a, 'b> {
    fn new(answers: &'a mut Answers, answerer: Answerer<'b>) -> Self {
        Self {
            output: CallOutput::default(),
            answers,
            save_answers: Answers::new(),
            answerer,
        }
    }
}

impl Receiver for CallbackSink<'_, '_> {
    #[inline(always)]
    fn record(&mut self, group: Group, id: u32, arguments: &[&[u8]]) {
        self.output.push(group, id, arguments);
    }

    fn question(&mut self, id: u32, arguments: &[&[u8]]) -> Option<&[u8]> {
        let mut question = CallbackList::default();
        question.push(id, arguments);
        let answers = match question.question() {
            Some(
                Question::Saved { .. } | Question::SavedPart { .. } | Question::SaveNames { .. },
            ) => &mut self.save_answers,
            _ => &mut *self.answers,
        };
        // The answerer is asked only if the answer is not cached.
        let cached = answers.entry(question);
        cached.or_insert_with_key(&mut self.answerer).as_deref()
    }

    fn panicked(panic: &Panic) {
        panics::on_panic(panic);
    }
}
