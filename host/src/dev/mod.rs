//! The development host: everything that lets a game be edited while it runs.

mod app;
mod args;
mod autosave;
mod control;
mod events;
pub(crate) mod log;
mod overlay;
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

/// The `host` executable, which is also its own runner.
pub fn main() -> ExitCode {
    let args = args::Args::parse();
    let result = match &args.runner {
        Some(library) => runner::serve(library),
        None => app::App::start(args).map(app::App::run),
    };
    result.unwrap_or_else(|error| {
        say!("error: {error:#}");
        ExitCode::FAILURE
    })
}
