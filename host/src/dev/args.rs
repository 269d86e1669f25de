//! The command line.

use std::num::NonZero;
use std::path::PathBuf;
use std::time::Duration;

use clap::Parser;

/// Runs the game, and keeps it running while you edit it.
#[derive(Parser)]
#[command(name = "host", version, after_help = super::control::help())]
pub struct Args {
    /// Use no display or sound device. Screenshots still work.
    #[arg(long)]
    pub headless: bool,

    /// Exit after N updates, at full speed if headless. The exit code is 1 on a fault.
    #[arg(long, value_name = "N")]
    pub frames: Option<u64>,

    /// What `cx.seed()` gives. Without this flag, each fresh start has another seed.
    /// With --playtest, this is the seed of the random input.
    #[arg(long, value_name = "N")]
    pub seed: Option<u64>,

    /// Start paused at frame 0.
    #[arg(long)]
    pub paused: bool,

    /// Take the commands below on standard input, and answer in JSON. End of input quits.
    #[arg(long)]
    pub control: bool,

    /// Never build, but load what something else builds.
    #[arg(long)]
    pub no_build: bool,

    /// Load and watch this file. Implies --no-build.
    #[arg(long, value_name = "PATH")]
    pub library: Option<PathBuf>,

    /// Load the game into the host itself, for profilers. Under a debugger this is automatic.
    #[arg(long)]
    pub in_process: bool,

    /// Find changes by polling, for mounts that send no events.
    #[arg(long)]
    pub poll: bool,

    /// How long one call into the game may take before it is a hang. 0 means for ever.
    #[arg(long, value_name = "SECONDS", default_value = "2", value_parser = parse_seconds)]
    pub hang_timeout: Duration,

    /// Memory for rewinding. 0 means none.
    #[arg(long, value_name = "MIB", default_value = "256")]
    pub history: u32,

    /// Play a recording. If headless, the exit code is 0 when it matches and 1 when it does not.
    #[arg(long, value_name = "FILE", conflicts_with = "resume")]
    pub replay: Option<PathBuf>,

    /// With --replay: write the recording anew, with what the code does now.
    #[arg(long, requires = "replay", conflicts_with = "history")]
    pub accept: bool,

    /// Go on from the state of the last run.
    #[arg(long)]
    pub resume: bool,

    /// Do not overwrite the last run's state.
    #[arg(long)]
    pub no_autosave: bool,

    /// Start with no player saves, and keep none. A headless replay does this by itself.
    #[arg(long)]
    pub temporary_saves: bool,

    /// Play the game at random, and record what goes wrong. This is `cargo playtest`.
    #[arg(long, conflicts_with_all = ["control", "replay", "frames", "resume", "in_process"])]
    pub playtest: bool,

    /// With --playtest: how long to play, by the wall clock.
    #[arg(long, value_name = "N", default_value = "60", value_parser = parse_seconds, requires = "playtest")]
    pub seconds: Duration,

    /// With --playtest: how many games to play at once. The default is one for each core.
    #[arg(long, value_name = "N", requires = "playtest")]
    pub cores: Option<NonZero<usize>>,

    /// With --playtest: start every round afresh, never from a state found earlier. The benchmark
    /// uses this as its baseline.
    #[arg(long, hide = true, requires = "playtest")]
    pub plain: bool,

    /// Go on with the run in this file. A host passes this to its successor.
    #[arg(long, hide = true, value_name = "FILE")]
    pub take_over: Option<PathBuf>,

    /// Be a runner. The host passes this to itself.
    #[arg(long, hide = true)]
    pub runner: bool,
}

impl Args {
    /// Whether a recording is played as a test.
    pub fn is_checking_replay(&self) -> bool {
        self.headless && self.replay.is_some()
    }

    /// Whether the run ends by itself, with nobody there to fix a fault. A replay with `--control`
    /// does not end by itself, since the script may want to look at its last frame.
    pub fn is_unattended(&self) -> bool {
        self.frames.is_some() || (self.is_checking_replay() && !self.control)
    }
}

fn parse_seconds(text: &str) -> Result<Duration, &'static str> {
    let number = text.parse().ok();
    let duration = number.and_then(|it| Duration::try_from_secs_f64(it).ok());
    duration.ok_or("expected a number of seconds, such as 2 or 0.5")
}
