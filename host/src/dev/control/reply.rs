//! The replies to commands.

use serde::Serialize;
use serde_json::value::RawValue;
use store::history::Mark;

use crate::dev::session::Status;
use crate::dev::tunables::Tunable;

/// The fields of a reply's JSON, besides the field `ok` that every reply has.
#[derive(Serialize)]
#[serde(untagged)]
pub enum Reply {
    /// Adds no fields. The braces make serde write an empty object, rather than `null`.
    Done {},
    Status(Status),
    Frame {
        frame: u64,
    },
    Value {
        value: Box<RawValue>,
    },
    Tunables {
        tunables: Vec<Tunable>,
    },
    /// The tunables that `tune-save` has written into the source.
    Saved {
        saved: Vec<String>,
    },
    /// The history's first and last frames, its size, and each mark with its frame.
    History {
        first: u64,
        last: u64,
        bytes: usize,
        marks: Vec<(u64, Mark)>,
    },
    Timings {
        update_ms: f64,
        draw_ms: f64,
        host_ms: f64,
    },
    /// One value for each frame, starting at the frame `first`.
    Plot {
        first: u64,
        values: Vec<Option<f64>>,
    },
    Error {
        error: String,
    },
}
