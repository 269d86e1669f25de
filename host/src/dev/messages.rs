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
    /// With its library, unless that is the one that is running.
    BuildSucceeded(Option<NewLibrary>),
    /// With what the compiler printed.
    BuildFailed(String),
    /// How far the next host has got.
    Successor(Successor),
    /// With what cargo, or the new host, printed.
    SuccessorFailed(String),
    /// One that does not end a build.
    Library(NewLibrary),
    /// There is nothing at this path to start with.
    NoLibrary(PathBuf),
    /// The asset folder as it is now, and the names that have changed.
    Assets(AssetFiles, Vec<String>),
    /// `game/name.txt` has been saved.
    NameSaved,
    /// Every `tune!` as it is now on disk.
    Literals(Literals),
    /// The save that those come from changed nothing else, so no build follows.
    LiteralsSaved,
    CodeSaved,
    /// Something waits elsewhere, such as a line of `--control`.
    Wake,
    /// Ctrl-C.
    Interrupted,
}

/// A library that has loaded, or why it is unfit.
pub type NewLibrary = Result<Box<Game>, String>;

/// How far the next host has got.
#[derive(Clone, Copy, PartialEq)]
pub enum Successor {
    /// This host is what the source gives.
    NotNeeded,
    Building,
    Failed,
    /// With the time at which its build began.
    Ready(SystemTime),
}

/// Lets another thread wake the main loop.
#[derive(Clone)]
pub struct Sender(mpsc::Sender<Message>);

impl Sender {
    /// One, and the receiver that it leads to.
    pub fn new() -> (Self, Receiver<Message>) {
        let (sender, inbox) = mpsc::channel();
        (Self(sender), inbox)
    }

    pub fn send(&self, message: Message) {
        let _ = self.0.send(message);
    }
}
