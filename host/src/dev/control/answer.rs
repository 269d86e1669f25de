//! What commands reply.

use serde::Serialize;
use serde_json::value::RawValue;
use store::history::Mark;

use crate::dev::events::Event;
use crate::dev::timings::Reload;
use crate::dev::tunables::Tunable;

/// What a reply adds to `ok`.
#[derive(Serialize)]
#[serde(untagged)]
pub enum Answer {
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

/// The reply to `status`.
#[derive(Clone, Default, Serialize)]
pub struct Status {
    /// Updates so far.
    pub frame: u64,
    pub paused: bool,
    /// Libraries loaded so far.
    pub build: u64,
    pub fault: Option<Event>,
    /// The host's own build is under way.
    pub building: bool,
    /// Updates for each tick of the clock.
    pub speed: f64,
    #[serde(rename = "loop")]
    pub looping: Option<[u64; 2]>,
    /// In seconds.
    pub trail: f64,
    /// How many things the trail shows.
    pub ghosts: usize,
    /// The latest.
    pub reload: Option<Reload>,
}
