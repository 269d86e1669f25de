//! How the session stands, for scripts and the overlay.

use serde::Serialize;

use crate::dev::events::Event;
use crate::dev::timings::ReloadTime;

/// The reply to `status`.
#[derive(Clone, Default, Serialize)]
pub struct Status {
    /// How many updates have led to the frame that is showing.
    pub frame: u64,
    pub paused: bool,
    /// How many libraries have loaded so far.
    pub build: u64,
    /// The panic, crash or other fault that has stopped the game, if there is one.
    pub fault: Option<Event>,
    /// Whether a build of the game or of a new host is under way. It is also true while a new library
    /// has yet to run.
    pub building: bool,
    /// How fast the game runs. 1.0 is normal, and 0.5 is half speed.
    pub speed: f64,
    /// The frames at the two ends of the loop that is playing, if there is one.
    #[serde(rename = "loop")]
    pub looping: Option<[u64; 2]>,
    /// The length of the *trail*, in seconds. While the game is paused in the past, the trail shows what
    /// the coming frames draw, as faint *ghosts*.
    pub trail: f64,
    /// How many draw calls the trail's ghosts have in all.
    pub ghosts: usize,
    /// Whether the trail has yet to reach its full length.
    pub trail_growing: bool,
    /// How long the latest reload took.
    pub reload: Option<ReloadTime>,
}
