//! `cargo playtest`: plays the game at random on every core, and records what goes wrong.
//!
//! A *sight* is one fact about a state, such as "`screen` is `Options`". A *spot* is a state that has
//! shown something new, together with the input that led there. Each core's [`Explorer`] plays short
//! *rounds*, which usually begin at a spot. The [`Guide`] keeps the spots, and favours those with the
//! rarest sights.
//!
//! A *finding* is something that went wrong, such as a panic. When the time is up, the input that led to
//! each finding is shortened and written as a recording.

mod cut;
mod explorer;
mod finding;
mod sandboxed_game;
mod starts;
mod trial;
mod write;

use std::num::NonZero;
use std::process::ExitCode;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};
use std::sync::mpsc::Receiver;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::thread;
use std::time::{Duration, Instant};

use anyhow::{Error, Result, ensure};
use host_playtest::guide::Guide;
use host_playtest::nan::NanFinder;
use kit::{Rng, STEPS_PER_SECOND};
use store::Layout;

use super::app::Background;
use super::args::Args;
use super::messages::{Message, Sender};
use super::project::Project;
use super::runner::{Launcher, Library};
use crate::{sdl, stack};
use explorer::Explorer;
use finding::Finding;
use starts::Start;

const PROGRESS_EVERY: Duration = Duration::from_secs(2);

/// What all the cores share.
struct Playtest {
    project: Project,
    launcher: Launcher,
    library: Arc<Library>,
    layout: Arc<Layout>,
    nans: NanFinder,
    /// With `--plain`, every round starts afresh and all keys are equally likely. That is a baseline
    /// to measure guided play against.
    is_plain: bool,
    /// Places to start from, which come from the recordings and the author's last run. Each is played
    /// once, by the core that takes it from this list.
    starts: Mutex<Vec<Start>>,
    guide: Mutex<Guide>,
    findings: Mutex<Vec<Finding>>,
    /// How many frames all the cores have played.
    frames: AtomicU64,
    /// Tells the explorers to stop. It is also set when Ctrl-C ends the play early.
    is_time_up: AtomicBool,
    /// Whether Ctrl-C has been pressed.
    is_interrupted: AtomicBool,
}

/// Builds the game, plays it, and reports. The exit code is 1 if anything was found.
pub fn run(args: &Args) -> Result<ExitCode> {
    // Random play causes many warnings, such as for letters that a font lacks. They are not findings,
    // so they are dropped.
    host_core::say::redirect(|_| {});
    let project = Project::find()?;
    let library_path = match &args.library {
        Some(path) => path.clone(),
        None => project.library(),
    };
    if args.library.is_none() && !args.no_build {
        let status = project.build_command("game").status()?;
        ensure!(status.success(), "the game does not build");
    }
    let (sender, messages) = Sender::new();
    let background = Background::new(args, &project, &sender)?;
    let launcher = &background.launcher;
    let library = launcher.copy(&library_path, None).map_err(Error::msg)?;
    // This sandbox is launched only to learn the layout of the state.
    let layout = launcher.launch_sandbox(&library)?.layout;
    let playtest = Arc::new(Playtest {
        starts: Mutex::new(starts::read_all(&project)),
        project,
        launcher: launcher.clone(),
        library,
        nans: NanFinder::new(&layout),
        layout,
        is_plain: args.plain,
        guide: Mutex::default(),
        findings: Mutex::default(),
        frames: AtomicU64::new(0),
        is_time_up: AtomicBool::new(false),
        is_interrupted: AtomicBool::new(false),
    });

    let cores = args.cores.or(thread::available_parallelism().ok());
    let cores = cores.map_or(1, NonZero::get);
    let summary = play(&playtest, args, cores, &messages);
    let reports = write::all(&playtest, cores, &messages)?;

    println!("{summary}");
    for unreached in lock(&playtest.guide).unreached_variants(&playtest.layout) {
        println!("never reached: {unreached}");
    }
    if reports.is_empty() {
        println!("found nothing wrong");
        return Ok(ExitCode::SUCCESS);
    }
    println!("to watch one: cargo run -p host -- --replay FILE");
    println!("once it is mended, `cargo accept` keeps it as a test");
    for report in reports {
        println!("\n{report}");
    }
    Ok(ExitCode::FAILURE)
}

/// Plays until the time is up. Returns a line that says how much was played.
fn play(
    playtest: &Arc<Playtest>,
    args: &Args,
    cores: usize,
    messages: &Receiver<Message>,
) -> String {
    let seed = args.seed.unwrap_or_else(sdl::random_seed);
    eprintln!(
        "playing for {:?} with --cores {cores} --seed {seed}",
        args.seconds
    );
    let began = Instant::now();
    let mut seeds = Rng::new(seed);
    let mut explorers = Vec::new();
    for _ in 0..cores {
        let playtest = playtest.clone();
        let rng = Rng::new(seeds.bits());
        explorers.push(stack::spawn(move || Explorer::new(&playtest, rng).run()));
    }

    while let Some(time_left) = args.seconds.checked_sub(began.elapsed()) {
        let limit = time_left.min(PROGRESS_EVERY);
        let is_interrupted = playtest.wait_for_interrupt(messages, limit);
        if is_interrupted {
            break;
        }
        if began.elapsed() < args.seconds {
            eprintln!("{}", playtest.progress(began.elapsed()));
        }
    }
    playtest.is_time_up.store(true, Relaxed);
    let summary = playtest.progress(began.elapsed());
    for explorer in explorers {
        explorer.join().expect("an explorer does not panic");
    }
    summary
}

impl Playtest {
    /// Waits up to `limit` for Ctrl-C. Returns whether it has been pressed, during this wait or earlier.
    fn wait_for_interrupt(&self, messages: &Receiver<Message>, limit: Duration) -> bool {
        if let Ok(Message::Interrupted) = messages.recv_timeout(limit) {
            self.is_interrupted.store(true, Relaxed);
        }
        self.is_interrupted.load(Relaxed)
    }

    fn progress(&self, elapsed: Duration) -> String {
        let seconds = elapsed.as_secs_f64();
        let frames = self.frames.load(Relaxed);
        let speed = frames as f64 / f64::from(STEPS_PER_SECOND) / seconds;
        let sights = lock(&self.guide).sight_count();
        let findings = lock(&self.findings).len();
        format!(
            "{seconds:.0} s: {frames} frames, {speed:.0} times real time, {sights} things seen, {findings} found"
        )
    }
}

fn lock<T>(shared: &Mutex<T>) -> MutexGuard<'_, T> {
    shared.lock().unwrap_or_else(PoisonError::into_inner)
}
