//! Sets up each part of the host.
//!
//! When a host replaces itself with a newly built *successor*, it leaves a file with all that must carry
//! over. That file is the *handover*.

use std::time::{Instant, SystemTime};

use anyhow::{Context, Result};
use host_core::Engine;
use host_core::assets::Assets;
use host_core::clock::Clock;
use host_core::saves::{SaveStorage, TemporarySaves};
use store::MIB;

use super::App;
use super::background::Background;
use super::frontend::Frontend;
use super::inbox::Inbox;
use super::renewal::Handover;
use crate::dev::args::Args;
use crate::dev::autosave::{self, Autosave};
use crate::dev::control::Control;
use crate::dev::events::Event;
use crate::dev::identity;
use crate::dev::messages::Sender;
use crate::dev::overlay::{Overlay, USUAL_TRAIL};
use crate::dev::project::Project;
use crate::dev::session::{Options, Replay, ReplayMode, Session, Status};
use crate::dev::timings::Timings;
use crate::dev::tunables::Tunables;
use crate::dev::unshipped::Unshipped;
use crate::save_folder;
use crate::sdl::{self, Platform};
use crate::{os, source_hash};

/// Opens the window, and starts the threads that build and watch.
pub fn start(mut args: Args) -> Result<App> {
    let project = Project::find()?;
    // Let cargo replace this executable while it runs, which Windows would otherwise refuse.
    os::unlock_executable(&project.build_folders(), &project.direct().join("running"));
    let data_folder = project.data_folder();
    let name = project.name();
    // Note this first, since a successor clears `args.replay` below.
    let is_for_replay = args.replay.is_some();

    let handover = args.take_over.as_deref().map(Handover::take).transpose();
    let handover = handover.context("cannot take over from the last host; try `--resume`")?;
    let is_successor = handover.is_some();
    if is_successor {
        // These flags say how the first host began. A successor begins from the handover.
        args.replay = None;
        args.resume = false;
    }
    let mut options = session_options(&args, &project)?;
    if let Some(handover) = &handover {
        handover.apply_to(&mut options)?;
    }
    // A first host uses an empty handover, so that the code below serves for both kinds of host.
    let mut handover = handover.unwrap_or_default();
    if args.resume {
        // A resumed run gets its unsaved tunables from the autosave, in the same form as a handover's.
        handover.tunables = autosave::read_tunables(&data_folder);
    }
    let tunables = Tunables::new(project.root.clone(), &handover.tunables);
    let is_resumed = options.resumed.is_some();
    // Only a shipped game's recording has a report. Such a recording is from a stranger, so nothing in it
    // may reach the author's own saves, even after a reset. It is therefore played with temporary saves.
    let is_from_shipped_game = options.replay.as_ref().and_then(Replay::report).is_some();
    let has_temporary_saves = args.temporary_saves
        || args.is_checking_replay()
        || is_from_shipped_game
        || handover.has_temporary_saves;

    let (sender, messages) = Sender::new();
    let mut control = None;
    if args.control {
        let unread = handover.commands.into_vec();
        control = Some(Control::open(sender.clone(), unread)?);
    }
    let background = Background::new(&args, &project, &sender)?;
    let saves: Box<dyn SaveStorage> = if has_temporary_saves {
        Box::new(TemporarySaves::default())
    } else {
        let id = identity::game_id(&project.root, &name)?;
        Box::new(save_folder::development::open(&id)?)
    };
    background.build_successors(&args, &project, &sender, handover.build_began);
    let asset_files = background.watch_game(&args, &project, sender)?;

    let assets = Assets::new(asset_files, sdl::in_background);
    let mut engine = Engine::new(&name, assets, saves);
    engine.restore_settings(&handover.settings);
    // The window opens only after the build has started, so that cargo works meanwhile.
    let mut platform = {
        // While SDL starts, it has pipes that any new process would inherit. This lock keeps other
        // threads from starting a process meanwhile.
        let _spawn_lock = os::lock_spawning();
        Platform::open(&engine, args.headless, handover.window)?
    };
    // What a script held down in the old host stays down. If there was no script, `handover.input` is
    // empty, so this read fails.
    if let Ok(input) = bytemuck::try_pod_read_unaligned(&handover.input) {
        platform.input().go_on_from(input);
    }
    let mut overlay = None;
    if !args.headless {
        let mut new_overlay = Overlay::new(platform.window().sdl(), project.root.clone());
        new_overlay.is_open = handover.is_overlay_open;
        overlay = Some(new_overlay);
    }

    // A replay is not autosaved, since that would replace the author's own last run.
    let has_autosave = !args.no_autosave && options.replay.is_none() && !options.is_from_recording;
    let scratch = background.scratch.clone();
    let autosave = has_autosave.then(|| Autosave::new(data_folder.clone(), scratch, is_resumed));
    // `Unshipped` keeps a file that lists how the running game differs from what `cargo ship` would make.
    // If several hosts run at once, only the first is in charge of replacing the last run's list.
    let is_in_charge = autosave.as_ref().is_some_and(Autosave::is_only_host);
    let mut frontend = Frontend {
        overlay,
        platform,
        control,
        inbox: Inbox::new(messages),
        timings: Timings::default(),
        unshipped: Unshipped::new(project.root.clone(), is_in_charge),
        status: Status::default(),
        title_says_building: false,
        polled_at: Instant::now(),
    };
    if is_successor {
        frontend.emit(&Event::HostRenewed);
    }
    Ok(App {
        session: Session::new(background.launcher.clone(), tunables, options, &mut engine),
        frontend,
        engine,
        clock: Clock::new(sdl::now()),
        was_playing: false,
        project,
        name,
        data_folder,
        autosave,
        wants_autosave: !args.no_autosave,
        started_at: SystemTime::now(),
        has_temporary_saves,
        is_for_replay,
        is_unattended: args.is_unattended(),
        is_headless: args.headless,
        background,
    })
}

fn session_options(args: &Args, project: &Project) -> Result<Options> {
    let mut resumed = None;
    if args.resume {
        resumed = autosave::read(&project.data_folder())?;
    }
    // `--accept` writes the new recording from the history, so the history then has no limit.
    let history = if args.accept {
        usize::MAX
    } else {
        (args.history as usize).saturating_mul(MIB)
    };
    Ok(Options {
        resumed,
        is_from_recording: false,
        replay: read_replay(args, project)?,
        first_frame: 0,
        earlier_builds: 0,
        is_paused: args.paused,
        // If a person is playing, the game pauses when an edit would lose values. A script would not
        // expect the game to stop, and hears of losses through the `migrated` event.
        pauses_for_losses: !args.headless && !args.control && !args.is_unattended(),
        speed: 1.0,
        seed: args.seed,
        frames: args.frames,
        history,
        trail_seconds: if args.headless { 0.0 } else { USUAL_TRAIL },
        faults_folder: project.data_folder().join("faults"),
    })
}

fn read_replay(args: &Args, project: &Project) -> Result<Option<Replay>> {
    let Some(file) = &args.replay else {
        return Ok(None);
    };
    let mode = if args.accept {
        ReplayMode::Accept
    } else if args.headless {
        ReplayMode::Check
    } else {
        ReplayMode::Watch
    };
    let replay = Replay::read(file, mode)?;
    if let Some(finding) = replay.finding() {
        say!("a playtest has made this recording, for what it found: {finding}");
    }
    if let Some(report) = replay.report()
        && report.source_hash != source_hash::of(&project.root)
    {
        say!(
            "warning: this recording is from a game with other source code, so it may play differently"
        );
    }
    Ok(Some(replay))
}
