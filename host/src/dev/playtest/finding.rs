//! The troubles that a playtest can find, and how to tell whether two of them have the same cause.

use std::fmt;
use std::sync::Arc;

use host_core::game::{FaultKind, Function};
use host_playtest::script::{ScriptStep, Spot};
use store::compare::Mismatch;

use crate::dev::runner::Failure;

/// Something that has gone wrong.
pub enum Trouble {
    /// A panic, a crash, a hang, or a state past its limit.
    Fault(Failure),
    /// The float at this path has become NaN.
    NaN(String),
    Asset {
        name: String,
        reason: String,
    },
    /// After a rewind or a reload, the same input leads to a different state.
    Rewind(Mismatch),
}

/// Troubles with equal causes are reported once.
#[derive(Clone, PartialEq, Hash)]
pub struct Cause {
    pub kind: CauseKind,
    /// Tells apart the causes of one kind: a line of the source, say, or a path in the state.
    key: String,
}

/// The variants of [`Trouble`], except that hangs are set apart from the other faults.
#[derive(Clone, Copy, Debug, PartialEq, Hash)]
pub enum CauseKind {
    Fault { is_in_draw: bool },
    Hang { is_in_draw: bool },
    NaN,
    Asset,
    Rewind,
}

/// A trouble, and the way to reproduce it.
pub struct Finding {
    pub trouble: Trouble,
    pub way: Way,
}

/// How to reproduce a trouble.
pub enum Way {
    /// The game's `start` or `load` fails with this seed.
    Start { seed: u64 },
    /// The trouble comes in a *round*, which is a short spell of play. The round begins at the state in
    /// `spot`, and `steps` are its input.
    Round {
        spot: Arc<Spot>,
        steps: Vec<ScriptStep>,
    },
}

impl Trouble {
    pub fn cause(&self) -> Cause {
        let (kind, key) = match self {
            Self::Fault(failure) => return cause_of(failure),
            // A vector's x and y usually become NaN together, so they count as one cause.
            Self::NaN(path) => {
                let vector = path.trim_end_matches(".x").trim_end_matches(".y");
                (CauseKind::NaN, without_indices(vector))
            }
            // Numbered files, such as `step1.wav` and `step2.wav`, count as one cause.
            Self::Asset { name, .. } => (CauseKind::Asset, without_digits(name)),
            Self::Rewind(mismatch) => (CauseKind::Rewind, without_indices(&mismatch.path)),
        };
        Cause { kind, key }
    }
}

fn cause_of(Failure { fault, call }: &Failure) -> Cause {
    let is_in_draw = *call == Some(Function::Draw);
    // An endless loop may be stopped at any of its lines, even in a function that it calls. So the
    // line cannot tell one hang from another.
    if fault.kind == FaultKind::Hang {
        let kind = CauseKind::Hang { is_in_draw };
        let key = String::new();
        return Cause { kind, key };
    }
    let by_message = || without_digits(&fault.message);
    Cause {
        kind: CauseKind::Fault { is_in_draw },
        key: fault.location.clone().unwrap_or_else(by_message),
    }
}

impl CauseKind {
    /// The word that stands for this kind in the name of a finding's recording.
    pub fn word(self) -> &'static str {
        match self {
            Self::Fault { .. } => "fault",
            Self::Hang { .. } => "hang",
            Self::NaN => "nan",
            Self::Asset => "asset",
            Self::Rewind => "rewind",
        }
    }

    /// Whether `draw` must be called to reproduce the trouble, since updates alone may not cause it.
    pub fn needs_draw(self) -> bool {
        match self {
            Self::Fault { is_in_draw } | Self::Hang { is_in_draw } => is_in_draw,
            Self::Asset => true,
            Self::NaN | Self::Rewind => false,
        }
    }
}

impl fmt::Display for Trouble {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Fault(Failure { fault, call }) => {
                let kind = format!("{:?}", fault.kind).to_lowercase();
                match call {
                    Some(function) => write!(f, "{kind} in `{function}`: {fault}"),
                    None => write!(f, "{kind}: {fault}"),
                }
            }
            Self::NaN(path) => write!(f, "`{path}` becomes NaN"),
            Self::Asset { name, reason } => {
                write!(f, "the asset `{name}` cannot be used: {reason}")
            }
            Self::Rewind(Mismatch {
                path,
                expected,
                found,
            }) => write!(
                f,
                "a rewind changes the play: `{path}` is {expected} without one, and {found} with one; {}",
                crate::dev::session::DETERMINISM_HINT
            ),
        }
    }
}

/// `bats[3].home` becomes `bats[].home`.
pub fn without_indices(path: &str) -> String {
    let mut kept = String::new();
    let mut is_in_index = false;
    for letter in path.chars() {
        if letter == ']' {
            is_in_index = false;
        }
        if !is_in_index {
            kept.push(letter);
        }
        if letter == '[' {
            is_in_index = true;
        }
    }
    kept
}

fn without_digits(text: &str) -> String {
    text.replace(|it: char| it.is_ascii_digit(), "")
}
