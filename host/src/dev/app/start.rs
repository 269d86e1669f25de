//! Sets up each part of the host, and takes down those that outlive it otherwise.

use std::sync::Arc;
use std::thread;
use std::time::{Duration, Instant};

use anyhow::{Context, Result};
use host_core::Engine;
use host_core::assets::Assets;
use host_core::clock::Clock;
use host_core::saves::{NoStorage, SaveStorage};

use super::App;
use super::inbox::Inbox;
use super::renewal::Run;
use crate::dev::args::Args;
use crate::dev::autosave::{self, Autosave};
use crate::dev::control::Control;
use crate::dev::events::Event;
use crate::dev::messages::{Message, Sender};
use crate::dev::overlay::{Overlay, USUAL_TRAIL};
use crate::dev::project::Project;
use crate::dev::reload::{Compiler, LibrarySource, Reloader, SuccessorBuilder};
use crate::dev::runner::{self, Launcher};
use crate::dev::scratch::Scratch;
use crate::dev::session::{Options, Outside, Replay, Session};
use crate::dev::timings::Timings;
use crate::dev::tunables::Tunables;
use crate::save_folder::SaveFolder;
use crate::sdl::{self, Platform};
use crate::{os, source_hash};

/// The compiler, the runners and their files. Dropping this clears them away.
pub struct Background {
    pub compiler: Compiler,
    pub scratch: Arc<Scratch>,
    launcher: Launcher,
}

/// Opens the window, and starts the threads that build and watch.
pub fn start(mut args: Args) -> Result<App> {
    let project = Project::find()?;
    os::unlock_executable(&project.direct().join("running"));
    let run = args.take_over.as_deref().map(Run::take).transpose();
    let run = run.context("cannot take over from the last host; try `--resume`")?;
    let is_successor = run.is_some();
    // The run of a replay does not replace the author's own.
    let has_autosave = !args.no_autosave && args.replay.is_none();
    if is_successor {
        (args.replay, args.resume) = (None, false);
    }
    let (data, name) = (project.data(), project.name());
    let replay = args.replay.as_ref().map(|it| Replay::read(it, args.accept));
    let mut options = Options {
        resumed: args
            .resume
            .then(|| autosave::read(&data))
            .transpose()?
            .flatten(),
        replay: replay.transpose()?,
        first_frame: 0,
        earlier_builds: 0,
        is_paused: args.paused,
        speed: 1.0,
        frames: args.frames,
        // What is accepted is written from the history, so that must hold all of it.
        history: if args.accept {
            usize::MAX
        } else {
            (args.history as usize).saturating_mul(1 << 20)
        },
        trail_seconds: if args.headless { 0.0 } else { USUAL_TRAIL },
        faults_folder: data.join("faults"),
    };
    run.iter().try_for_each(|it| it.apply_to(&mut options))?;
    let run = run.unwrap_or_default();
    let is_resumed = options.resumed.is_some();
    let report = options.replay.as_ref().and_then(|it| it.report.as_ref());
    if report.is_some_and(|it| it.source_hash != source_hash::of(&project.root)) {
        say!(
            "warning: this recording is from a game with other source code, so it may play differently"
        );
    }
    // It is from a stranger, so even once it has ended nothing of it may reach the author's saves.
    let has_temporary_saves = args.temporary_saves || report.is_some() || run.has_temporary_saves;
    let unsaved = args.resume.then(|| autosave::read_tunables(&data));
    let tunables = Tunables::new(project.root.clone(), &unsaved.unwrap_or(run.tunables));

    let (sender, messages) = Sender::new();
    let control = args
        .control
        .then(|| Control::open(sender.clone(), run.commands.into_vec()))
        .transpose()?;
    let scratch = Scratch::create(&data).map(Arc::new);
    let scratch = scratch.with_context(|| format!("cannot write in {}", data.display()))?;
    let launcher = Launcher::new(scratch.clone(), args.in_process, args.hang_timeout)?;
    quit_on_interrupt(sender.clone(), scratch.clone())?;
    let background = Background {
        compiler: Compiler::default(),
        scratch: scratch.clone(),
        launcher: launcher.clone(),
    };
    let is_checking_replay = args.headless && args.replay.is_some();
    let is_unattended = args.frames.is_some() || is_checking_replay;
    let can_build_host = project.root.join("host/Cargo.toml").exists();
    if can_build_host && !is_unattended && !args.no_build && args.library.is_none() {
        let builder = SuccessorBuilder {
            project: project.clone(),
            compiler: background.compiler.clone(),
            sender: sender.clone(),
            poll: args.poll,
            built_from: run.built_from,
        };
        thread::spawn(builder.start());
    }
    let reloader = Reloader {
        libraries: match &args.library {
            Some(path) => LibrarySource::Watch(std::path::absolute(path)?),
            None if args.no_build => LibrarySource::Watch(project.library()),
            None => LibrarySource::Build(background.compiler.clone()),
        },
        project: project.clone(),
        poll: args.poll,
        launcher: launcher.clone(),
        sender,
    };
    let assets = Assets::new(reloader.start(), sdl::in_background);

    let saves: Box<dyn SaveStorage> = match has_temporary_saves || is_checking_replay {
        true => Box::new(NoStorage),
        false => Box::new(SaveFolder::of(&name)),
    };
    let mut engine = Engine::new(&name, assets, saves);
    engine.adopt_settings(&run.settings);
    // Only now, so that cargo works while the window opens.
    let mut platform = {
        let _turn = os::turn_to_spawn();
        Platform::open(&engine, args.headless, run.window)?
    };
    if let Ok(input) = bytemuck::try_pod_read_unaligned(&run.input) {
        *platform.input() = input;
    }
    let mut overlay =
        (!args.headless).then(|| Overlay::new(platform.window().sdl(), project.root.clone()));
    overlay
        .iter_mut()
        .for_each(|it| it.is_open = run.is_overlay_open);
    let mut app = App {
        session: Session::new(launcher, tunables, options, &mut engine),
        overlay,
        engine,
        platform,
        control,
        inbox: Inbox::new(messages),
        timings: Timings::default(),
        clock: Clock::new(sdl::now()),
        autosave: has_autosave.then(|| Autosave::new(data.clone(), scratch, is_resumed)),
        has_temporary_saves,
        project,
        data,
        is_unattended,
        is_unthrottled: args.headless && is_unattended,
        background,
    };
    if is_successor {
        app.lend().1.emit(&Event::HostRenewed);
    }
    Ok(app)
}

impl Drop for Background {
    fn drop(&mut self) {
        self.compiler.stop();
        self.launcher.dismiss_spare();
        runner::wait_until_all_are_gone();
        self.scratch.remove();
    }
}

/// The first Ctrl-C quits in good order. A second is for a game that is stuck in-process.
fn quit_on_interrupt(sender: Sender, scratch: Arc<Scratch>) -> Result<()> {
    let mut first = None;
    let handler = move || {
        sender.send(Message::Interrupted);
        // `cargo run` and some shells pass on the signal that the terminal has sent already.
        if first.get_or_insert_with(Instant::now).elapsed() > Duration::from_millis(500) {
            scratch.remove();
            os::exit_now();
        }
    };
    Ok(ctrlc::set_handler(handler)?)
}
