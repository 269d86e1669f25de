//! How the other threads reach the main loop.

use std::path::PathBuf;
use std::sync::mpsc::{self, Receiver};
use std::time::SystemTime;

use super::runner::Game;
use super::tunables::source::Literals;
use host_core::assets::AssetFiles;

/// A message from another thread.
pub enum Message {
    BuildStarted,
    /// The game has been built. This holds the library, or `None` if that library has been sent already.
    BuildSucceeded(Option<NewLibrary>),
    /// The game's build has failed. This holds what the compiler printed.
    BuildFailed(String),
    /// News of the next host, which is built when the host's own source is saved.
    Successor(Successor),
    /// The next host cannot be built or started. This holds what cargo, or that host, printed.
    SuccessorFailed(String),
    /// A library has arrived by itself, not as the end of a build. That happens with `--no-build`,
    /// for example.
    Library(NewLibrary),
    /// There is no library at this path yet, so the game cannot start.
    NoLibrary(PathBuf),
    /// The asset folder as it is now, and the names of the assets that have changed.
    Assets(AssetFiles, Vec<String>),
    /// `game/name.txt` has been saved.
    NameSaved,
    /// Every `tune!` as it is now on disk.
    Literals(Literals),
    /// A save has changed only the literals in `tune!`, so no build follows.
    LiteralsSaved,
    /// A save has changed the code, and not only the literals in `tune!`.
    CodeSaved,
    /// This only wakes the main loop, so that it finds work in another queue, such as a line of
    /// `--control`.
    Wake,
    /// The user has pressed Ctrl-C.
    Interrupted,
}

/// A library that has loaded, or the reason why it cannot be used.
pub type NewLibrary = Result<Box<Game>, String>;

/// How far the build of the next host has got. That host will take the place of the running one.
#[derive(Clone, Copy, PartialEq)]
pub enum Successor {
    /// The running host is up to date with its source.
    NotNeeded,
    Building,
    /// This is never sent. The main loop sets it when it gets [`Message::SuccessorFailed`].
    Failed,
    /// The next host can take over. This holds the time at which its build began.
    Ready(SystemTime),
}

/// Lets another thread send messages to the main loop. Each message wakes the loop.
#[derive(Clone)]
pub struct Sender(mpsc::Sender<Message>);

impl Sender {
    /// Makes a sender, and the receiver that gets its messages.
    pub fn new() -> (Self, Receiver<Message>) {
        let (sender, inbox) = mpsc::channel();
        (Self(sender), inbox)
    }

    pub fn send(&self, message: Message) {
        let _ = self.0.send(message);
    }
}
