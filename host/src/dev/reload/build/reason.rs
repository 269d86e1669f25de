//! Why a build goes through cargo. `docs/big-games.md` says what to do about each.

use std::fmt;
use std::path::{Path, PathBuf};

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub enum Reason {
    /// Cargo has yet to succeed, or has failed since.
    NoGoodBuild,
    /// This file has changed, and only cargo knows what that affects.
    Changed(PathBuf),
    /// A file that a crate reads from another's folder.
    Borrowed(PathBuf),
    /// The folder of a crate whose command is not known.
    Unseen(PathBuf),
    /// Only cargo knows when this package's script must run again.
    BuildScript(String),
    Wrapper,
    FilesGone,
    /// A direct build has broken down. This holds what rustc, or the system, has said.
    Failure(String),
}

impl fmt::Display for Reason {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::NoGoodBuild => write!(f, "it has yet to succeed"),
            Self::Changed(file) => write!(f, "`{}` has changed", name(file)),
            Self::Borrowed(file) => write!(f, "another crate reads `{}`", name(file)),
            Self::Unseen(folder) => {
                let name = name(folder);
                write!(f, "the host has yet to see how it compiles `{name}`")
            }
            Self::BuildScript(package) => write!(f, "`{package}` has a build script"),
            Self::Wrapper => write!(f, "its configuration has a `rustc-wrapper`"),
            Self::FilesGone => write!(f, "files of its last build have gone or changed"),
            Self::Failure(complaint) => write!(f, "rustc failed on its own: {complaint}"),
        }
    }
}

fn name(path: &Path) -> impl fmt::Display {
    path.file_name().unwrap_or_default().display()
}
