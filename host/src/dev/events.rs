//! What the host tells people and scripts.

use std::collections::BTreeSet;
use std::fmt;

use serde::Serialize;
use store::compare::Mismatch;
use store::migrate::Note;

use super::tunables::TunedValue;
use host_core::game::{Fault, FaultKind, Function};

/// Something that happened. It is serialised as JSON for `--control`, and displayed as text for people.
#[derive(Clone, Serialize)]
#[serde(tag = "event", rename_all = "kebab-case")]
pub enum Event {
    BuildStarted,
    BuildFailed {
        message: String,
    },
    /// The state has been migrated to a new layout.
    Migrated {
        changes: Vec<Note>,
    },
    /// A player save has been migrated, since the game now reads it as a different type.
    SaveMigrated {
        name: String,
        changes: Vec<Note>,
    },
    /// The game has paused because an edit would lose some of the state's values. This never happens
    /// with `--control`, since a script would not expect the game to stop.
    PausedForLoss {
        risks: Vec<Note>,
    },
    /// A new library is running. `build` counts the libraries that have loaded.
    Loaded {
        build: u64,
    },
    /// A new library was built, but cannot be used.
    Rejected {
        reason: String,
    },
    /// This host has taken over from one that was built from older source.
    HostRenewed,
    /// An asset has been reloaded.
    Asset {
        path: String,
    },
    AssetFailed {
        path: String,
        reason: String,
        /// True if the asset is a shader or a parsed file that has mistakes in it, or if it was deleted
        /// while in use. Such a failure stays on screen until the file is fixed.
        #[serde(skip)]
        has_errors: bool,
    },
    Tuned {
        name: String,
        value: TunedValue,
    },
    Fault {
        #[serde(flatten)]
        fault: Fault,
        /// The function that was running, or nothing if the game failed between calls.
        call: Option<Function>,
        frame: u64,
        /// The path of a recording that reproduces the fault.
        recording: Option<String>,
    },
    /// The trail, which previews the next frames while the game is paused in the past, has ended early.
    TrailFailed {
        message: String,
    },
    /// A recording has played to its end with no mismatch.
    Replayed {
        frames: u64,
        /// The paths of the recorded values that could not be compared, since the state no longer
        /// has them.
        #[serde(skip_serializing_if = "BTreeSet::is_empty")]
        uncompared: BTreeSet<String>,
    },
    /// A *report*, which is a recording from a player's shipped game, has played to its end.
    ReportEnded {
        frames: u64,
        /// If the player's game panicked and the replay did not, this is the panic's message.
        missed: Option<String>,
    },
    /// A replay has reached a state that differs from the recorded one.
    Diverged {
        frame: u64,
        #[serde(flatten)]
        mismatch: Mismatch,
        #[serde(skip_serializing_if = "BTreeSet::is_empty")]
        uncompared: BTreeSet<String>,
    },
}

impl fmt::Display for Event {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::BuildStarted => write!(f, "building…"),
            // The compiler's errors have been printed already, so `message` is left out.
            Self::BuildFailed { .. } => write!(f, "the build failed; fix it and save again"),
            Self::Migrated { changes } => {
                write!(f, "the state was migrated:")?;
                write_notes(f, changes)
            }
            Self::SaveMigrated { name, changes } => {
                write!(f, "the player save `{name}` was migrated:")?;
                write_notes(f, changes)?;
                if changes.iter().any(Note::is_loss) {
                    write!(f, "\n  a copy of the file is kept before it is replaced")?;
                }
                Ok(())
            }
            Self::PausedForLoss { risks } => {
                write!(f, "paused, since this edit would lose values:")?;
                for Note { path, advice, .. } in risks {
                    write!(f, "\n  {path}: {}", advice.as_deref().unwrap_or_default())?;
                }
                write!(
                    f,
                    "\nsave a fix to keep the values, or accept the loss; then F6 plays on"
                )
            }
            Self::Loaded { build } => write!(f, "loaded build {build}"),
            Self::Rejected { reason } => f.write_str(reason),
            Self::HostRenewed => write!(f, "the new host has taken over"),
            Self::Asset { path } => write!(f, "reloaded `{path}`"),
            Self::AssetFailed { path, reason, .. } => write!(f, "cannot use `{path}`: {reason}"),
            Self::Tuned { name, value } => write!(f, "{name} = {value}"),
            Self::TrailFailed { message } => write!(f, "the trail ends early, since {message}"),
            Self::Replayed { frames, uncompared } if uncompared.is_empty() => {
                write!(f, "all {frames} frames match the recording")
            }
            Self::Replayed { frames, uncompared } => {
                write!(f, "the {frames} frames have been replayed")?;
                write_uncompared(f, uncompared)
            }
            Self::ReportEnded {
                frames,
                missed: None,
            } => write!(f, "the player's {frames} frames have been replayed"),
            // `:.2000` prints no more than the first 2000 characters of the panic's message.
            Self::ReportEnded {
                frames,
                missed: Some(panic),
            } => write!(
                f,
                "the player's {frames} frames have been replayed without their panic: {panic:.2000}\n\
                 unless you have fixed it, see \"When a replay misses\" in docs/shipping.md"
            ),
            Self::Diverged {
                frame,
                mismatch,
                uncompared,
            } => {
                let Mismatch {
                    path,
                    expected,
                    found,
                } = mismatch;
                write!(
                    f,
                    "at frame {frame}, `{path}` is {found}, but the recording has {expected}"
                )?;
                write_uncompared(f, uncompared)
            }
            Self::Fault {
                fault,
                call,
                frame,
                recording,
            } => {
                let failed = match fault.kind {
                    FaultKind::Panic => "panicked",
                    FaultKind::Crash => "crashed",
                    FaultKind::Hang => "hung",
                    FaultKind::Exit => "exited",
                };
                let culprit = call.map_or("the game".to_owned(), |call| format!("`{call}`"));
                writeln!(f, "{culprit} {failed} at frame {frame}: {fault}")?;
                if let Some(file) = recording {
                    writeln!(f, "to see it again, pass --replay {file}")?;
                }
                write!(f, "the state is as it was before; save a fix to play on")
            }
        }
    }
}

fn write_notes(f: &mut fmt::Formatter, notes: &[Note]) -> fmt::Result {
    for Note { path, change, .. } in notes {
        if path.is_root() {
            write!(f, "\n  {change}")?;
        } else {
            write!(f, "\n  {path}: {change}")?;
        }
    }
    Ok(())
}

fn write_uncompared(f: &mut fmt::Formatter, paths: &BTreeSet<String>) -> fmt::Result {
    if paths.is_empty() {
        return Ok(());
    }
    let quoted: Vec<_> = paths.iter().map(|path| format!("`{path}`")).collect();
    write!(
        f,
        "\nthe state has nothing to compare with the recording's {}; \
         if you meant that, run `cargo accept`",
        quoted.join(", ")
    )
}
