//! The game is built by one of two back ends: cargo, or a direct build. Each implements [`BackEnd`], and
//! reports an [`Outcome`].

use std::path::{Path, PathBuf};
use std::time::Duration;

use super::diagnostics::Diagnostics;

/// A way to build the game.
pub trait BackEnd {
    /// Builds once. Calls `deliver` with the library's path as soon as the library is ready.
    fn run(&mut self, deliver: &mut dyn FnMut(&Path)) -> Outcome;

    /// The folders that hold rustc's incremental caches for this back end.
    fn caches(&self) -> Vec<PathBuf>;

    /// Turns off the quicker way of linking, so that later builds link as cargo would. Returns whether
    /// that has changed anything.
    fn link_ordinarily(&mut self) -> bool;
}

pub struct Outcome {
    pub ending: Ending,
    pub diagnostics: Diagnostics,
    /// The files that the build has read, as far as they are known.
    pub files_read: Vec<PathBuf>,
    /// How long each crate took to compile, in the order of finishing. Empty for a build by cargo.
    pub times: Vec<CrateTime>,
}

pub struct CrateTime {
    pub package: String,
    pub time: Duration,
}

/// How a build ended, from the best to the worst. A build of several crates has the worst of their
/// endings.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub enum Ending {
    Built,
    /// There are errors in the author's files.
    Failed,
    /// The build was stopped early, as happens when the author saves again.
    Cancelled,
    /// The build has failed, but not because of an error in the author's files.
    Broken(Damage),
}

/// Why a build is [`Ending::Broken`].
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub enum Damage {
    /// The game has a `#[global_allocator]`. The quicker way of linking makes `std` a shared library,
    /// which would not use that allocator.
    OwnAllocator,
    /// Rustc has failed, but not over an error in the code. This holds the first complaint from rustc
    /// or from the system.
    Rustc(String),
    /// Files that the build needs have been deleted or replaced, as by `cargo clean`.
    FilesGone,
}

impl Outcome {
    /// An outcome with this ending, and with no diagnostics, files or times.
    pub fn of(ending: Ending) -> Self {
        Self {
            ending,
            diagnostics: Diagnostics::default(),
            files_read: Vec::new(),
            times: Vec::new(),
        }
    }
}
