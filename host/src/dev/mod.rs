//! The development host: everything that lets a game be edited while it runs.

mod app;
mod args;
mod autosave;
mod control;
mod events;
pub(crate) mod log;
mod obey;
mod overlay;
mod postbox;
mod project;
mod reload;
mod runner;
mod scratch;
mod session;
mod shell;
mod timings;
mod tunables;

use std::process::ExitCode;

use clap::Parser;

/// The `host` executable, which is also its own runner, and a wrapper for rustc.
pub fn main() -> ExitCode {
    let result = match std::env::var_os(reload::recipe::NOTES) {
        Some(notes) => reload::recipe::wrap(notes.as_ref()),
        None => match args::Args::parse() {
            args if args.runner => runner::serve(),
            args => app::App::start(args).map(app::App::run),
        },
    };
    result.unwrap_or_else(|error| {
        say!("error: {error:#}");
        ExitCode::FAILURE
    })
}
