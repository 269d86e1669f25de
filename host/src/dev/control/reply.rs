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
    Saved {
        saved: Vec<String>,
    },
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
    Plot {
        first: u64,
        values: Vec<Option<f64>>,
    },
    Error {
        error: String,
    },
}
