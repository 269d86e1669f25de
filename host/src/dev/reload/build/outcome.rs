//! What the two back ends, cargo and the direct build, have in common: a trait, and a build's outcome.

use std::path::{Path, PathBuf};
use std::time::Duration;

use super::diagnostics::Diagnostics;

/// A way to build the game.
pub trait BackEnd {
    /// Builds once, and gives the library to `deliver` as soon as there is one.
    fn run(&mut self, deliver: &mut dyn FnMut(&Path)) -> Outcome;

    /// The folders in which rustc keeps its work between these builds.
    fn caches(&self) -> Vec<PathBuf>;

    /// Makes later builds link as cargo would. Returns `false` if builds link that way already.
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
    /// There has been a newer save.
    Cancelled,
    Broken(Damage),
}

/// A failure that is not the author's.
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
