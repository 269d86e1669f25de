//! How the session stands, for scripts and the overlay.

use serde::Serialize;

use crate::dev::events::Event;
use crate::dev::timings::ReloadTime;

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
    /// It is not yet as long as it will be.
    pub trail_growing: bool,
    /// The latest.
    pub reload: Option<ReloadTime>,
}
