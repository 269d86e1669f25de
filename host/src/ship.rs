//! The shipped game: the same entry points, linked in, with no loader and no development tools.

use std::panic::{self, AssertUnwindSafe};
use std::path::PathBuf;
use std::process::ExitCode;
use std::time::Instant;

use anyhow::{Context, Error, Result, bail};
use clap::Parser;
use sdl2::messagebox::{self, ButtonData, ClickedButton, MessageBoxButtonFlag, MessageBoxFlag};
use shared::abi::Entries;
use store::Layout;

use crate::assets::{Assets, News, Source};
use crate::clock::Clock;
use crate::game::{self, CallList, Entry, Instance, panics};
use crate::saves::{SaveFolder, SaveStatus};
use crate::stage::{Layer, Stage};
use crate::{platform, stack};

const NAME: &str = include_str!("../../game/name.txt");

/// Listed by `build.rs`.
const ASSETS: &[(&str, &[u8])] = include!(concat!(env!("OUT_DIR"), "/assets.rs"));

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
    #[arg(long, value_name = "KEY", value_parser = platform::key_named)]
    hold: Vec<usize>,

    /// Write the last picture as a PNG on exiting.
    #[arg(long, value_name = "FILE")]
    screenshot: Option<PathBuf>,
}

/// The shipped executable.
pub fn main(entries: Entries) -> ExitCode {
    let args = Args::parse();
    report(args.headless, || {
        let described = game::describe(&entries).map_err(Error::msg)?;
        let layout = Layout::read(&described.json, &described.defaults)?;
        stack::run_with_room_for(layout.size(), || run(entries, &layout, &args))?
    })
}

/// Runs the game, and tells the player of an error or of a panic in the host's own code.
pub fn report(headless: bool, game: impl FnOnce() -> Result<()>) -> ExitCode {
    let result = panic::catch_unwind(AssertUnwindSafe(game)).unwrap_or_else(|panic| {
        // The game's panic hook is this executable's too, so it has the place.
        match panics::take_stray().or_else(panics::last) {
            Some(fault) => bail!("the game's engine panicked: {fault}"),
            None => bail!("the game's engine panicked: {}", message_of(&*panic)),
        }
    });
    let Err(error) = result else {
        return ExitCode::SUCCESS;
    };
    let message = format!("{error:#}");
    say!("error: {message}");
    if !headless {
        let _ = messagebox::show_simple_message_box(
            MessageBoxFlag::ERROR,
            platform::title(NAME),
            &message,
            None,
        );
    }
    ExitCode::FAILURE
}

fn message_of(panic: &dyn std::any::Any) -> &str {
    let text = panic.downcast_ref::<String>().map(String::as_str);
    text.or(panic.downcast_ref::<&str>().copied())
        .unwrap_or("no message")
}

fn run(entries: Entries, layout: &Layout, args: &Args) -> Result<()> {
    let stage = Stage::open(
        platform::title(NAME),
        Assets::new(Source::Embedded(ASSETS)),
        args.headless,
    )?;
    let mut game = Linked::start(entries, layout, stage)?;
    args.hold
        .iter()
        .for_each(|&key| game.stage.platform.input.press(key));

    let is_racing = args.headless && args.frames.is_some();
    let (mut clock, mut updates_left) =
        (Clock::new(Instant::now()), args.frames.unwrap_or(u64::MAX));
    while updates_left > 0 && !game.stage.platform.wants_to_quit {
        game.stage.poll(|_| false);
        for News { name, failure } in game.stage.assets.take_news() {
            say!("`{name}` cannot be used: {}", failure.unwrap_or_default());
        }
        match game.stage.saves.folder.take_status() {
            Some(SaveStatus::Failing(_)) => game.stage.platform.window.set_note(" (cannot save)"),
            Some(SaveStatus::Written) => game.stage.platform.window.set_note(""),
            None => {}
        }
        let due = if is_racing {
            1
        } else {
            clock.take_due(Instant::now())
        };
        for _ in 0..updates_left.min(due.into()) {
            let input = game.stage.take_input();
            game.call(Entry::Update(&input), Layer::Neither)?;
            updates_left -= 1;
        }
        game.call(Entry::Draw, Layer::Picture)?;
        game.stage.renderer.present(&mut game.stage.assets, |_| {});
        if !is_racing {
            std::thread::sleep(clock.until_next());
        }
    }

    if let Some(file) = &args.screenshot {
        let Stage {
            renderer, assets, ..
        } = &mut game.stage;
        renderer.screenshot(assets, file)?;
    }
    game.call(Entry::Unload, Layer::Neither)?;
    if !args.headless {
        // A message box may not show over a game that fills the screen.
        game.stage.platform.window.set_fullscreen(false);
        insist_on_saving(&game.stage.saves.folder);
    }
    Ok(())
}

/// Until the saves are written, or the player gives up on them.
fn insist_on_saving(saves: &SaveFolder) {
    let button = |button_id, text, flags| ButtonData {
        flags,
        button_id,
        text,
    };
    let buttons = [
        button(0, "Quit anyway", MessageBoxButtonFlag::NOTHING),
        button(1, "Try again", MessageBoxButtonFlag::RETURNKEY_DEFAULT),
    ];
    while let SaveStatus::Failing(reason) = saves.flush() {
        let text = format!("Your progress has not been saved:\n{reason}");
        let clicked = messagebox::show_message_box(
            MessageBoxFlag::WARNING,
            &buttons,
            "Not saved",
            &text,
            None,
            None,
        );
        if !matches!(clicked, Ok(ClickedButton::CustomButton(it)) if it.button_id == 1) {
            return;
        }
    }
}

/// A game that is part of this executable.
struct Linked {
    instance: Instance,
    stage: Stage,
}

impl Linked {
    fn start(entries: Entries, layout: &Layout, stage: Stage) -> Result<Self> {
        let mut instance = Instance::new(entries, layout.size());
        instance
            .memory()
            .copy_from_slice(&layout.fresh(layout.root()));
        let mut game = Self { instance, stage };
        let defaults = vec![Some(&[][..]); layout.heap().len()];
        for entry in [Entry::Adopt(&defaults), Entry::Start, Entry::Load] {
            game.call(entry, Layer::Neither)?;
        }
        Ok(game)
    }

    fn call(&mut self, entry: Entry, layer: Layer) -> Result<()> {
        self.instance.expire_answers(self.stage.answers_version());
        // A panic cannot unwind through the game's call, and would abort without a word.
        let mut panicked = None;
        let mut answer = |asked: &CallList| {
            let answer = AssertUnwindSafe(|| self.stage.answer(asked.question()?, None));
            panic::catch_unwind(answer)
                .map_err(|it| panicked = Some((it, panics::last())))
                .ok()?
        };
        // SAFETY: the state began as the layout's own defaults, and only the game has written to it.
        let recorded = unsafe { self.instance.call(entry, &mut answer) };
        match panicked {
            Some((_, Some(fault))) => bail!("the game's engine panicked: {fault}"),
            Some((panic, None)) => panic::resume_unwind(panic),
            None => {}
        }
        self.stage.carry_out(
            recorded.map_err(Error::msg).context("the game panicked")?,
            layer,
        );
        Ok(())
    }
}
