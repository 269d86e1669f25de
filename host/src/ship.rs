//! The shipped game's main loop. The game is linked in, with no loader and no development tools.

use std::panic::{self, AssertUnwindSafe};
use std::path::PathBuf;
use std::process::ExitCode;
use std::time::UNIX_EPOCH;

use anyhow::{Result, anyhow};
use clap::Parser;
use host_core::assets::{AssetFiles, AssetReport, Assets};
use host_core::clock::Clock;
use host_core::game::{Fault, panics};
use host_core::report::ReportLog;
use host_core::saves::{SaveStatus, SaveStorage};
use host_core::{Engine, LinkedGame};
use kit::Key;
use kit::abi::Entries;
use sdl2::event::Event;
use sdl2::messagebox::{self, ButtonData, ClickedButton, MessageBoxButtonFlag, MessageBoxFlag};
use store::Layout;

use crate::files::write_atomically;
use crate::save_folder::{self, SaveFolder};
use crate::sdl::{self, Platform};
use crate::{embedded, stack};

/// Plays the game.
#[derive(Parser)]
struct Args {
    /// Use no display or sound device.
    #[arg(long)]
    headless: bool,

    /// Exit after N updates, at full speed if headless.
    #[arg(long, value_name = "N")]
    frames: Option<u64>,

    /// Hold this key from the first update on, for testing.
    #[arg(long, value_name = "KEY", value_parser = sdl::key_named)]
    hold: Vec<Key>,

    /// What `cx.seed()` gives. Without this flag, each run has another seed.
    #[arg(long, value_name = "N")]
    seed: Option<u64>,

    /// Write the last picture as a PNG on exiting.
    #[arg(long, value_name = "FILE")]
    screenshot: Option<PathBuf>,
}

/// The `main` of the shipped executable.
pub fn main(entries: Entries) -> ExitCode {
    main_with_assets(entries, embedded::assets())
}

/// Runs the game as [`main`] does, but with these assets in place of the built-in ones.
pub fn main_with_assets(entries: Entries, assets: AssetFiles) -> ExitCode {
    let args = Args::parse();
    // The log keeps the recent play, so that it can be written as a recording if the game panics.
    let log = ReportLog::new(embedded::SOURCE_HASH);
    run_and_show_errors(args.headless, &log, || {
        let layout = LinkedGame::describe(&entries)?;
        let state_size = layout.size();
        let main_loop = || run(entries, layout, assets, &log, &args);
        // The loop needs a stack that is large enough for the state, so it may get a thread of its own.
        // The `?` is for a failure to start that thread. The main loop's own result is returned.
        stack::run_with_room_for(state_size, main_loop)?
    })
}

/// Calls `game`. If that returns an error, or the host's own code panics, this tells the player.
pub fn run_and_show_errors(
    headless: bool,
    log: &ReportLog,
    game: impl FnOnce() -> Result<()>,
) -> ExitCode {
    let error = match panic::catch_unwind(AssertUnwindSafe(game)) {
        Ok(Ok(())) => return ExitCode::SUCCESS,
        Ok(Err(error)) => error,
        Err(payload) => anyhow!("the game's engine panicked: {}", panics::explain(&*payload)),
    };
    let mut message = format!("error: {error:#}");
    // A `Fault` is a panic in the game's own code, which its author can replay.
    if let Some(fault) = error.downcast_ref::<Fault>() {
        message += "\n\n";
        message += &write_replay(log, Some(fault.to_string()));
    }
    tell(headless, MessageBoxFlag::ERROR, &message);
    ExitCode::FAILURE
}

/// Writes the log as a recording, in the folder of the player's saves. Returns a message for the player,
/// which says where the file is or why it could not be written. `panic` is `None` if the game itself
/// has asked for the recording.
fn write_replay(log: &ReportLog, panic: Option<String>) -> String {
    let kind = if panic.is_some() { "crash" } else { "report" };
    let seconds = UNIX_EPOCH.elapsed().unwrap_or_default().as_secs();
    let folder = save_folder::path_of(embedded::id());
    let file = folder.join(format!("{kind}-{seconds}.recording"));
    let write = || {
        std::fs::create_dir_all(&folder)?;
        let bytes = log.file(panic)?;
        write_atomically(&file, &bytes)?;
        anyhow::Ok(())
    };
    match write() {
        Ok(()) => format!(
            "If you send the game's author this file, they can watch what led to it.\n\
             It has your recent input and this game's saves.\n{}",
            file.display()
        ),
        Err(error) => format!("A replay could not be written: {error:#}"),
    }
}

fn tell(headless: bool, kind: MessageBoxFlag, message: &str) {
    say!("{message}");
    if !headless {
        let _ = messagebox::show_simple_message_box(kind, embedded::name(), message, None);
    }
}

fn run(
    entries: Entries,
    layout: Layout,
    assets: AssetFiles,
    log: &ReportLog,
    args: &Args,
) -> Result<()> {
    let assets = Assets::new(assets, sdl::in_background);
    let saves = SaveFolder::open(save_folder::path_of(embedded::id()));
    let engine = &mut Engine::new(embedded::name(), assets, Box::new(saves));
    engine.seed = args.seed.unwrap_or_else(sdl::random_seed);
    let mut platform = Platform::open(engine, args.headless, None)?;
    let mut game = LinkedGame::start(entries, layout, log.clone(), engine)?;
    for &key in &args.hold {
        platform.input().next_mut().press(key);
    }

    let is_full_speed = args.headless && args.frames.is_some();
    let mut clock = Clock::new(sdl::now());
    let mut updates_left = args.frames.unwrap_or(u64::MAX);
    while updates_left > 0 && !engine.wants_to_quit {
        // A shipped game has no overlay to intercept events, so they all reach the game.
        let intercept = |_: &Event| false;
        platform.poll(engine, intercept);
        for AssetReport { name, failure, .. } in platform.screen().poll_assets(engine) {
            say!("`{name}` cannot be used: {}", failure.unwrap_or_default());
        }
        match engine.saves.storage().take_status() {
            Some(SaveStatus::Failing(_)) => platform.window().set_title_note(" (cannot save)"),
            Some(SaveStatus::Written) => platform.window().set_title_note(""),
            None => {}
        }
        let updates_due = if is_full_speed {
            1
        } else {
            clock.take_due(sdl::now())
        };
        for _ in 0..updates_left.min(updates_due.into()) {
            let input = platform.take_input(engine);
            game.update(&input, engine)?;
            updates_left -= 1;
        }
        if !args.headless {
            engine.between = clock.between();
        }
        // A game whose `draw` reads `between` moves between updates, so it draws even if none was due.
        if updates_due > 0 || engine.has_read_between {
            game.draw(engine)?;
        }
        // The closure is for painting an overlay, which a shipped game does not have.
        platform.present(engine, |_, _| {});
        if engine.wants_report {
            engine.wants_report = false;
            let message = write_replay(log, None);
            tell(args.headless, MessageBoxFlag::INFORMATION, &message);
        }
        if !is_full_speed {
            std::thread::sleep(platform.until_next_frame(&clock, engine.has_read_between));
        }
    }

    if let Some(file) = &args.screenshot {
        // The screenshot shows the state as it is, and not a moment between two updates.
        engine.between = 1.0;
        game.draw(engine)?;
        platform.screen().screenshot(engine, file)?;
    }
    game.unload(engine)?;
    if !args.headless {
        // Saving may show a message box, which a full-screen window might hide. So the window
        // closes first.
        drop(platform);
        insist_on_saving(engine.saves.storage());
    }
    Ok(())
}

/// Writes the saves. Each time that this fails, it asks the player whether to try again or to quit.
fn insist_on_saving(saves: &mut dyn SaveStorage) {
    const QUIT: i32 = 0;
    const TRY_AGAIN: i32 = 1;
    let button = |button_id, text, flags| ButtonData {
        flags,
        button_id,
        text,
    };
    let buttons = [
        button(QUIT, "Quit anyway", MessageBoxButtonFlag::NOTHING),
        button(
            TRY_AGAIN,
            "Try again",
            MessageBoxButtonFlag::RETURNKEY_DEFAULT,
        ),
    ];
    loop {
        let status = saves.flush();
        let SaveStatus::Failing(reason) = status else {
            return;
        };
        let text = format!("Your progress has not been saved:\n{reason}");
        let clicked = messagebox::show_message_box(
            MessageBoxFlag::WARNING,
            &buttons,
            "Not saved",
            &text,
            None,
            None,
        );
        let wants_to_retry = match clicked {
            Ok(ClickedButton::CustomButton(choice)) => choice.button_id == TRY_AGAIN,
            _ => false,
        };
        if !wants_to_retry {
            return;
        }
    }
}
