//! Going back in time, in the running host.

mod recordings;
mod reports;
mod seeking;
mod trails;

use checks::Host;

/// Holds a key for some updates.
fn walk(host: &mut Host, key: &str, updates: u32) {
    host.ok(&format!("press {key}"));
    host.ok(&format!("step {updates}"));
    host.ok(&format!("release {key}"));
}
