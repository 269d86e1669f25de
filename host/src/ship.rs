//! The shipped game: the same entry points, linked in, with no loader and no development tools.

use std::path::PathBuf;
use std::process::ExitCode;
use std::time::Instant;

use anyhow::{Context, Error, Result};
use clap::Parser;
use sdl2::messagebox::{MessageBoxFlag, show_simple_message_box};
use shared::abi::Entries;
use store::Layout;

use crate::assets::{Assets, News, Source};
use crate::clock::Clock;
use crate::game::{self, CallList, Entry, Instance};
use crate::platform;
use crate::stage::{Layer, Stage};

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
    let Err(error) = run(entries, &args) else {
        return ExitCode::SUCCESS;
    };
    let message = format!("{error:#}");
    say!("error: {message}");
    if !args.headless {
        let _ =
            show_simple_message_box(MessageBoxFlag::ERROR, platform::title(NAME), &message, None);
    }
    ExitCode::FAILURE
}

fn run(entries: Entries, args: &Args) -> Result<()> {
    let stage = Stage::open(
        platform::title(NAME),
        Assets::new(Source::Embedded(ASSETS)),
        args.headless,
    )?;
    let mut game = Linked::start(entries, stage)?;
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
        let due = if is_racing {
            1
        } else {
            clock.take_due(Instant::now())
        };
        for _ in 0..updates_left.min(due.into()) {
            let input = game.stage.platform.take_input();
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
    game.call(Entry::Unload, Layer::Neither)
}

/// A game that is part of this executable.
struct Linked {
    instance: Instance,
    stage: Stage,
}

impl Linked {
    fn start(entries: Entries, stage: Stage) -> Result<Self> {
        let described = game::describe(&entries).map_err(Error::msg)?;
        let layout = Layout::read(&described.json, &described.defaults)?;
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
        let mut answer = |asked: &CallList| self.stage.answer(asked.question()?, None);
        // SAFETY: the state began as the layout's own defaults, and only the game has written to it.
        let recorded = unsafe { self.instance.call(entry, &mut answer) };
        self.stage.carry_out(
            recorded.map_err(Error::msg).context("the game panicked")?,
            layer,
        );
        Ok(())
    }
}
