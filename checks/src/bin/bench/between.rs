//! What a picture between two updates costs in development.

use std::thread::sleep;
use std::time::Duration;

use checks::*;

use crate::games::Folder;
use crate::table;

/// Plays the demo in a window at a hundredth of its speed, so that nearly every picture lies between
/// two updates.
pub fn run() {
    let folder = Folder::kit("host");
    let display = Display::start();
    let mut command = folder.host("--control --temporary-saves --no-autosave");
    // Mesa's software driver then fills no pixels, which is a graphics card's work.
    command.env("DISPLAY", &display.name).env("LP_NO_RAST", "1");
    let mut host = Host::spawn(&mut command);
    for line in [
        "press Space",
        "press Right",
        "step 60",
        "speed 0.01",
        "resume",
    ] {
        host.ok(line);
    }
    let before = host.ok("history");
    sleep(Duration::from_secs(5));
    let after = host.ok("history");
    let growth = |name: &str| after[name].as_u64().unwrap() - before[name].as_u64().unwrap();
    let timings = host.ok("timings");
    let ms = |name: &str| timings[name].as_f64().unwrap();

    table("The demo, for five seconds | Measured");
    println!("| Updates | {} |", growth("last"));
    println!("| Growth of the history | {} bytes |", growth("bytes"));
    println!("| `draw`, for each picture | {:.2} ms |", ms("draw_ms"));
    println!("| The host's share of each | {:.2} ms |", ms("host_ms"));
}
