//! Runs a game: the window, the timer and, in [`dev`], everything that lets it be edited while it
//! runs. `docs/architecture.md` has the map.

/// Prints a line for people. Unlike `eprintln!`, it does not panic when the terminal has gone.
macro_rules! say {
    ($($argument:tt)*) => {{
        let line = format!($($argument)*) + "\n";
        let _ = std::io::Write::write_all(&mut std::io::stderr(), line.as_bytes());
        #[cfg(feature = "dev")]
        $crate::dev::log::write(&line);
    }};
}

pub mod assets;
pub mod audio;
pub mod clock;
#[cfg(feature = "dev")]
pub mod dev;
pub mod game;
#[cfg(feature = "dev")]
mod os;
pub mod platform;
pub mod render;
pub mod saves;
#[cfg(feature = "ship")]
pub mod ship;
pub mod stage;
