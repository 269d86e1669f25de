//! What went wrong in the game, and where.

use std::fmt;

use serde::{Deserialize, Serialize};

/// The most frames of a backtrace that are shown.
const MAX_FRAMES: usize = 16;

/// A call into the game that did not return.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Fault {
    /// How it ended.
    pub kind: FaultKind,
    /// What is known of the cause.
    pub message: String,
    /// `file:line`, in the author's code if any was running.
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
    /// With its module.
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

    /// Adds the author's part of a backtrace, and points at its top unless already in their code.
    pub fn traced(mut self, frames: impl IntoIterator<Item = StackFrame>) -> Self {
        let own = frames.into_iter().filter_map(|frame| {
            let location = in_authors_code(&frame.location)?;
            Some(StackFrame { location, ..frame })
        });
        self.backtrace = own.collect();
        self.backtrace.dedup();
        self.backtrace.truncate(MAX_FRAMES);
        let own = self.location.as_deref().and_then(in_authors_code);
        let top = self.backtrace.first().map(|it| it.location.clone());
        self.location = own.or(top).or(self.location);
        self
    }
}

/// The location as an editor would name it, unless it is in Rust, a dependency or the kit.
fn in_authors_code(location: &str) -> Option<String> {
    let location = format!("/{}", location.replace('\\', "/"));
    let within = |folder: &str| {
        location
            .rfind(folder)
            .map(|at| location[at + 1..].to_owned())
    };
    let is_in = |folders: &[&str]| folders.iter().any(|it| location.contains(it));
    if is_in(&[
        "/rustc/",
        "/rustlib/",
        "/registry/src/",
        "/git/checkouts/",
        "/game/src/exports.rs",
    ]) {
        return None;
    }
    let own = within("/game/src/").or_else(|| within("/shared/src/"));
    let is_foreign = is_in(&[
        "/shared/kit/",
        "/host/src/",
        "/host/core/",
        "/library/",
        "/rust/deps/",
    ]) || !is_in(&[".rs:"]);
    own.or_else(|| (!is_foreign).then(|| location[1..].to_owned()))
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
