//! What went wrong in the game, and where.

use std::fmt;

use serde::{Deserialize, Serialize};

/// The most frames of a backtrace that are shown.
const MAX_FRAMES: usize = 16;

/// A path that contains one of these is never the game author's own code, even if it also contains one
/// of [`AUTHORS_FOLDERS`].
const NEVER_AUTHORS: [&str; 5] = [
    "/rustc/",
    "/rustlib/",
    "/registry/src/",
    "/git/checkouts/",
    "/game/src/exports.rs",
];

/// A location in one of these folders is the author's. Its path is shown from that folder on, as in
/// `game/src/lib.rs:3`.
const AUTHORS_FOLDERS: [&str; 2] = ["/game/src/", "/shared/src/"];

/// The folders of the kit, the host and Rust. A Rust file in any other folder is taken to be in one of
/// the author's own crates.
const FOREIGN_FOLDERS: [&str; 12] = [
    "/shared/kit/",
    "/shared/maps/",
    "/host/src/",
    "/host/core/",
    "/host/store/",
    "/host/web/",
    "/host/wire/",
    "/library/alloc/",
    "/library/compiler-builtins/",
    "/library/core/",
    "/library/std/",
    "/rust/deps/",
];

/// A call into the game that did not return.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Fault {
    /// How it ended.
    pub kind: FaultKind,
    /// What is known of the cause.
    pub message: String,
    /// `file:line`. If any of the author's own code was on the stack, this is a place in that code.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub location: Option<String>,
    /// The author's own functions, innermost first.
    pub backtrace: Vec<StackFrame>,
}

/// How a call can fail.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[allow(missing_docs)]
pub enum FaultKind {
    Panic,
    Crash,
    Hang,
    Exit,
}

/// One line of a backtrace.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct StackFrame {
    /// The function's name, with its module.
    pub function: String,
    /// `file:line`.
    pub location: String,
}

impl Fault {
    /// A fault with no location.
    pub fn new(kind: FaultKind, message: impl Into<String>) -> Self {
        Self {
            kind,
            message: message.into(),
            location: None,
            backtrace: Vec::new(),
        }
    }

    /// A crash with no location.
    pub fn crash(message: impl Into<String>) -> Self {
        Self::new(FaultKind::Crash, message)
    }

    /// Adds a backtrace, keeping only the frames in the author's code. If the fault's location is outside
    /// that code, the fault takes the location of the innermost frame that was kept.
    pub fn traced(mut self, frames: impl IntoIterator<Item = StackFrame>) -> Self {
        let authors_frames = frames.into_iter().filter_map(|frame| {
            let location = in_authors_code(&frame.location)?;
            Some(StackFrame { location, ..frame })
        });
        self.backtrace = authors_frames.collect();
        self.backtrace.dedup();
        self.backtrace.truncate(MAX_FRAMES);
        if let Some(location) = self.location.as_deref().and_then(in_authors_code) {
            self.location = Some(location);
        } else if let Some(innermost) = self.backtrace.first() {
            self.location = Some(innermost.location.clone());
        }
        self
    }
}

/// The location as it is shown to the author, or `None` if it is in Rust, a dependency or the kit.
fn in_authors_code(location: &str) -> Option<String> {
    let location = location.replace('\\', "/");
    // The listed folders start with a slash. Add one, so that they match at a relative path's start too.
    let searched = format!("/{location}");
    let has_any = |parts: &[&str]| parts.iter().any(|it| searched.contains(it));
    if has_any(&NEVER_AUTHORS) {
        return None;
    }
    for folder in AUTHORS_FOLDERS {
        if let Some(slash) = searched.rfind(folder) {
            return Some(searched[slash + 1..].to_owned());
        }
    }
    let is_rust_file = searched.contains(".rs:");
    if is_rust_file && !has_any(&FOREIGN_FOLDERS) {
        Some(location)
    } else {
        None
    }
}

impl fmt::Display for Fault {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.message)?;
        if let Some(location) = &self.location {
            let at = if self.kind == FaultKind::Hang {
                "stuck at"
            } else {
                "at"
            };
            write!(f, "\n  {at} {location}")?;
        }
        for StackFrame { function, location } in &self.backtrace {
            write!(f, "\n    in {function} ({location})")?;
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::in_authors_code;

    #[test]
    fn an_authors_crate_may_be_named_library() {
        let location = "crates/library/src/lib.rs:3";
        assert_eq!(in_authors_code(location).as_deref(), Some(location));
    }

    #[test]
    fn the_hosts_crates_and_std_are_not_the_authors() {
        let of_host = ["host/core", "host/store", "host/web", "host/wire"];
        let of_std = ["library/core", "library/alloc", "library/std"];
        for folder in of_host.iter().chain(&of_std) {
            assert_eq!(in_authors_code(&format!("{folder}/src/lib.rs:3")), None);
        }
    }
}
