//! The development host's main loop.

use std::process::ExitCode;
use std::sync::Arc;
use std::time::{Duration, Instant};

use anyhow::{Context, Result};

use super::args::Args;
use super::autosave::{self, Autosave};
use super::control::Control;
use super::obey::{obey, obey_overlay};
use super::overlay::Overlay;
use super::postbox::{Message, Postbox};
use super::project::Project;
use super::reload::{Compiler, Libraries, Reloader};
use super::runner::{self, Launcher};
use super::scratch::Scratch;
use super::session::{Plan, Replay, Session};
use super::shell::Shell;
use super::tunables::Tunables;
use crate::assets::Assets;
use crate::clock::Clock;
use crate::os;
use crate::saves::{SaveFolder, Saves};
use crate::stage::Stage;

/// How long the window's events may wait while nothing in it moves.
const DOZE: Duration = Duration::from_millis(60);

/// The running host.
pub struct App {
    session: Session,
    clock: Clock,
    /// Updates follow each other without waiting for the clock.
    is_unthrottled: bool,
    autosave: Option<Autosave>,
    compiler: Compiler,
    launcher: Launcher,
    scratch: Arc<Scratch>,
}

impl App {
    /// Runs until told to quit.
    pub fn run(mut self) -> ExitCode {
        while !self.session.is_over() {
            self.session.shell.take_news();
            if self.session.take_saves() {
                self.clock.hurry();
            }
            let has_more_commands = obey(&mut self.session);
            obey_overlay(&mut self.session);

            let is_racing = self.is_unthrottled && self.session.is_playing();
            let due = self.clock.take_due(Instant::now());
            self.session.play(if is_racing { 1 } else { due });
            self.session.draw();
            self.session.shell.present();

            if let (Some(autosave), Some(progress)) = (&mut self.autosave, self.session.progress())
            {
                autosave.save_if_due(&progress);
            }
            self.rest(is_racing || has_more_commands);
        }
        self.quit()
    }

    /// Sleeps until there is something to do.
    fn rest(&mut self, is_busy: bool) {
        if is_busy || self.session.is_over() {
            self.session.shell.wait(Duration::ZERO);
        } else if self.session.is_playing() || self.session.shell.is_lively() {
            self.session.shell.wait(self.clock.until_next());
        } else {
            self.session.shell.wait(DOZE);
            self.clock = Clock::new(Instant::now());
        }
    }

    /// Opens the window, and starts the threads that build and watch.
    pub fn start(args: Args) -> Result<Self> {
        let project = Project::find()?;
        let library = args.library.as_ref().map(std::path::absolute).transpose()?;
        let resumed = args
            .resume
            .then(|| autosave::read(&project.data()))
            .transpose()?
            .flatten();

        let replay = args
            .replay
            .as_ref()
            .map(|file| Replay::read(file, args.accept))
            .transpose()?;
        let unsaved = if args.resume {
            autosave::read_tunables(&project.data())
        } else {
            String::new()
        };
        let tunables = Tunables::new(project.root.clone(), &unsaved);

        let (postbox, inbox) = Postbox::new();
        let control = args.control.then(|| Control::open(postbox.clone()));
        let control = control.transpose()?;

        let scratch = Scratch::create(&project.data()).map(Arc::new);
        let scratch =
            scratch.with_context(|| format!("cannot write in {}", project.data().display()))?;
        let launcher = Launcher::new(scratch.clone(), args.in_process, args.hang_timeout)?;
        quit_on_interrupt(postbox.clone(), scratch.clone())?;

        let compiler = Compiler::default();
        let autosave = (!args.no_autosave && args.replay.is_none())
            .then(|| Autosave::new(project.data(), scratch.clone(), args.resume));
        let is_unattended = args.frames.is_some() || args.headless && replay.is_some();
        let plan = Plan {
            resumed,
            replay,
            frames: args.frames,
            is_unattended,
            // What is accepted is written from the history, so that must hold all of it.
            history: if args.accept {
                usize::MAX
            } else {
                (args.history as usize).saturating_mul(1 << 20)
            },
            faults: project.data().join("faults"),
        };
        let reloader = Reloader {
            libraries: match library {
                Some(path) => Libraries::Watch(path),
                None if args.no_build => Libraries::Watch(project.library()),
                None => Libraries::Build(compiler.clone()),
            },
            project: project.clone(),
            poll: args.poll,
            launcher: launcher.clone(),
            postbox,
        };
        let assets = Assets::new(reloader.start());

        // Only now, so that cargo works while the window opens.
        let stage = {
            let _turn = os::turn_to_spawn();
            Stage::open(&project.name(), assets, args.headless)
        };
        let mut stage = stage.inspect_err(|_| {
            compiler.stop();
            clear_up(&launcher, &scratch);
        })?;
        if args.temporary_saves || args.headless && args.replay.is_some() {
            stage.saves = Saves::new(SaveFolder::at(scratch.new_path("saves", "")?));
        }
        let overlay = (!args.headless).then(|| Overlay::new(stage.renderer.canvas(), &project));
        let shell = Shell::new(stage, overlay, control, inbox);
        let mut session = Session::new(shell, launcher.clone(), tunables, plan);
        session.set_paused(args.paused);
        Ok(Self {
            session,
            clock: Clock::new(Instant::now()),
            is_unthrottled: args.headless && is_unattended,
            autosave,
            compiler,
            launcher,
            scratch,
        })
    }

    fn quit(mut self) -> ExitCode {
        self.compiler.stop();
        self.session.retire();
        if let (Some(autosave), Some(progress)) = (self.autosave, self.session.progress()) {
            autosave.finish(&progress);
        }
        let has_failed = self.session.has_failed();
        drop(self.session);
        clear_up(&self.launcher, &self.scratch);
        ExitCode::from(u8::from(has_failed))
    }
}

fn clear_up(launcher: &Launcher, scratch: &Scratch) {
    launcher.dismiss_spare();
    runner::wait_until_all_are_gone();
    scratch.remove();
}

/// The first Ctrl-C quits in good order. A second is for a game that is stuck in-process.
fn quit_on_interrupt(postbox: Postbox, scratch: Arc<Scratch>) -> Result<()> {
    let mut first = None;
    let handler = move || {
        postbox.send(Message::Interrupted);
        // `cargo run` and some shells pass on the signal that the terminal has sent already.
        if first.get_or_insert_with(Instant::now).elapsed() > Duration::from_millis(500) {
            scratch.remove();
            os::exit_now();
        }
    };
    Ok(ctrlc::set_handler(handler)?)
}
