//! All that the session sees of the rest of the host.

use std::time::Duration;

use host_core::Engine;
use host_core::game::Function;
use kit::Input;
use store::migrate::Noted;

use crate::dev::events::Event;
use crate::dev::runner::Waiter;

/// The main loop lends this for each thing that it asks of the session. It is a trait so that the
/// session depends on no window, overlay or stream.
pub trait Outside: Waiter {
    fn engine(&mut self) -> &mut Engine;

    /// What the player has done since the last update.
    fn take_input(&mut self) -> Input;

    /// Tells people and scripts.
    fn emit(&mut self, event: &Event);

    /// Serde values no longer decode. Shows why, and returns whether the game should wait for the
    /// author, rather than play on without them.
    fn show_lost_values(&mut self, refusals: &[Noted]) -> bool;

    /// A call into the game has taken this long.
    fn add_time(&mut self, function: Function, time: Duration);

    /// Keeps the window alive during long work. Returns false if the host should quit.
    fn stay_responsive(&mut self) -> bool;
}
