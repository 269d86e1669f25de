//! The development host: everything that lets a game be edited while it runs.

// Items here need no docs, since apart from `main` they are public only for the sake of tests.
#![allow(missing_docs)]

mod app;
mod args;
mod autosave;
mod control;
mod events;
mod identity;
mod log;
mod messages;
mod overlay;
mod playtest;
mod project;
mod reload;
mod runner;
mod scratch;
mod session;
mod terminal;
mod timings;
mod tunables;
mod unshipped;

use std::process::ExitCode;

use clap::Parser;

/// Lets tests lay the overlay's panels out with no window.
#[doc(hidden)]
pub mod for_tests {
    pub use super::control::Command;
    pub use super::log::lock as log;
    pub use super::overlay::{Panels, View, apply_theme};
    pub use super::session::Status;
    pub use super::timings::Timings;
    pub use super::tunables::Tunables;
}

/// The `main` of the `host` executable. The same executable also serves as a runner, as
/// `cargo playtest`, and as cargo's wrapper for rustc.
pub fn main() -> ExitCode {
    // This variable is set only when cargo runs this executable as its wrapper for rustc.
    let result = match std::env::var_os(reload::capture::NOTES) {
        Some(notes_folder) => reload::capture::wrap(notes_folder.as_ref()),
        None => match args::Args::parse() {
            args if args.runner => runner::serve(),
            args if args.playtest => run_playtest(&args),
            args => run_host(args),
        },
    };
    let code = result.unwrap_or_else(|error| {
        terminal::say(&format!("error: {error:#}\n"));
        ExitCode::FAILURE
    });
    terminal::flush();
    code
}

fn run_playtest(args: &args::Args) -> anyhow::Result<ExitCode> {
    // A playtest's games run in other processes, so this stack needs no room for a game's state.
    let state_size = 0;
    crate::stack::run_with_room_for(state_size, || playtest::run(args))?
}

fn run_host(mut args: args::Args) -> anyhow::Result<ExitCode> {
    host_core::say::redirect(terminal::say);
    if crate::os::is_debugged(std::process::id()) {
        say!("a debugger is attached, so the game runs in this process");
        args.in_process = true;
    }
    // A stack cannot grow later, so a game in this process gets room for the largest state.
    // A game in a runner, which is a process of its own, needs no extra room here.
    let state_size = if args.in_process {
        store::MAX_STATE_SIZE
    } else {
        0
    };
    let run = || app::start(args).map(app::App::run);
    // The first `?` is for starting the thread, and the second is for starting the app.
    let exit = crate::stack::run_with_room_for(state_size, run)??;
    match exit {
        app::Exit::Quit(code) => Ok(code),
        app::Exit::HandOver(command) => app::start_successor(command),
    }
}
