//! The reasons why a build goes through cargo, and cannot be a direct build. `docs/big-games.md` says
//! what to do about each reason.

use std::fmt;
use std::path::{Path, PathBuf};

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub enum Reason {
    /// Cargo has not finished a build yet, or its latest build did not succeed.
    NoGoodBuild,
    /// This file has changed, and only cargo knows what that affects.
    Changed(PathBuf),
    /// This file has changed. It is in one crate's folder, but another crate reads it.
    ReadByOtherCrate(PathBuf),
    /// The host does not know cargo's rustc command for the crate in this folder.
    CommandUnknown(PathBuf),
    /// This package has a build script, and only cargo knows when that script must run again.
    BuildScript(String),
    /// Cargo's configuration has a `rustc-wrapper`, so the host cannot put in its own wrapper to
    /// learn the commands.
    Wrapper,
    /// Files that a direct build needs have been deleted or replaced, as by `cargo clean`.
    FilesGone,
    /// A direct build has broken down. This holds the error message from rustc or from the system.
    Failure(String),
}

/// In these texts, "it" and "its" refer to cargo.
impl fmt::Display for Reason {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::NoGoodBuild => write!(f, "it has yet to succeed"),
            Self::Changed(file) => write!(f, "`{}` has changed", name(file)),
            Self::ReadByOtherCrate(file) => write!(f, "another crate reads `{}`", name(file)),
            Self::CommandUnknown(folder) => {
                let name = name(folder);
                write!(f, "the host has yet to see how it compiles `{name}`")
            }
            Self::BuildScript(package) => write!(f, "`{package}` has a build script"),
            Self::Wrapper => write!(f, "its configuration has a `rustc-wrapper`"),
            Self::FilesGone => write!(f, "files of its last build have gone or changed"),
            Self::Failure(complaint) => write!(f, "running rustc directly failed: {complaint}"),
        }
    }
}

fn name(path: &Path) -> impl fmt::Display {
    path.file_name().unwrap_or_default().display()
}
