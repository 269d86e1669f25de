//! Runs the shipped game in a browser. The web page's scripts make a [`Game`], and call [`Game::frame`]
//! whenever the browser asks for a frame. In this file, "the canvas" is the page's `<canvas>` element.

use std::sync::Arc;
use std::time::Duration;

use anyhow::{Context, Result};
use host_core::assets::{AssetReport, Assets, Sheet};
use host_core::clock::Clock;
use host_core::draw::GameArea;
use host_core::input::InputQueue;
use host_core::paint::{GlPainter, TextureId};
use host_core::saves::SaveStatus;
use host_core::{Engine, LinkedGame, Renderer};
use kit::{Rect, UVec2, Vec2, uvec2};
use wasm_bindgen::prelude::*;
use web_sys::WebGl2RenderingContext;

use crate::page::Page;
use crate::saves::Saves;
use crate::sound::Clips;
use crate::to_js;

/// How often saves are written. Local storage blocks the page, and a game may save in each update.
const SAVE_EVERY: Duration = Duration::from_millis(250);

/// The running game.
#[wasm_bindgen]
pub struct Game {
    /// `None` once the game has ended.
    game: Option<LinkedGame>,
    engine: Engine,
    renderer: Renderer,
    page: Page,
    pub(crate) input: InputQueue,
    /// The game's requests to enter or leave fullscreen are numbered. This is the number of the last
    /// request that the page was given.
    fullscreen_request: u32,
    /// The decoded sounds that the page has been given.
    clips: Clips,
    /// The icon that the page was last given.
    icon: Option<Arc<Sheet>>,
    /// The canvas's size when it was last drawn on. `None` if it has no picture yet.
    drawn_size: Option<UVec2>,
    clock: Clock,
    /// The sum of the times that the page has passed to `frame`.
    time: Duration,
    /// What `time` was when the saves were last written.
    saved_at: Duration,
}

#[wasm_bindgen]
impl Game {
    /// Calls the game's `start` and `load`.
    #[wasm_bindgen(constructor)]
    pub fn new(
        page: Page,
        saves: &Saves,
        gl: WebGl2RenderingContext,
        seed: u64,
    ) -> Result<Self, JsError> {
        Self::start(page, saves, gl, seed).map_err(to_js)
    }

    /// Makes a new renderer, after the browser has lost and restored the WebGL context.
    pub fn restore(&mut self, gl: WebGl2RenderingContext) -> Result<(), JsError> {
        self.renderer = renderer(gl).map_err(to_js)?;
        self.drawn_size = None;
        Ok(())
    }

    /// Moves time on by `milliseconds`, runs the updates that are due, and draws at this size.
    /// Returns false once the game has ended.
    pub fn frame(&mut self, milliseconds: f64, width: u32, height: u32) -> Result<bool, JsError> {
        self.time += Duration::try_from_secs_f64(milliseconds / 1000.0).unwrap_or_default();
        // A canvas can have no area, but a picture needs at least one pixel.
        let size = uvec2(width, height).max(UVec2::ONE);
        self.run(size).map_err(to_js)?;
        self.tell_page();
        if self.engine.wants_to_quit {
            self.quit()?;
        }
        Ok(self.game.is_some())
    }

    /// Writes the saves that are waiting.
    pub fn save(&mut self) {
        self.saved_at = self.time;
        match self.engine.saves.storage().flush() {
            SaveStatus::Written => self.page.show_save_problem(None),
            SaveStatus::Failing(why) => self.page.show_save_problem(Some(&why)),
        }
    }

    /// Ends the game: calls its `unload`, and then writes the saves that are waiting.
    pub fn quit(&mut self) -> Result<(), JsError> {
        let unloaded = match self.game.take() {
            Some(game) => game.unload(&mut self.engine),
            None => Ok(()),
        };
        self.save();
        unloaded.map_err(to_js)
    }
}

impl Game {
    fn start(page: Page, saves: &Saves, gl: WebGl2RenderingContext, seed: u64) -> Result<Self> {
        // `crate::prepare` has left the shipped game here.
        let shipped = crate::PREPARED.take();
        let shipped = shipped.context("the game has started already")?;
        // This is the log of recent play, from which a bug report is made.
        let log = crate::LOG.with(|it| it.get().cloned()).unwrap_or_default();
        // `Assets` gives the closure any slow work, such as decoding a long sound. The page has no
        // other threads, so the closure does the work at once.
        let assets = Assets::new(shipped.assets, |work| work());
        let mut engine = Engine::new(shipped.name, assets, Box::new(saves.storage.clone()));
        engine.seed = seed;
        let layout = LinkedGame::describe(&shipped.entries)?;
        let game = LinkedGame::start(shipped.entries, layout, log, &mut engine)?;
        Ok(Self {
            game: Some(game),
            engine,
            renderer: renderer(gl)?,
            page,
            input: InputQueue::default(),
            fullscreen_request: 0,
            clips: Clips::default(),
            icon: None,
            drawn_size: None,
            clock: Clock::new(Duration::ZERO),
            time: Duration::ZERO,
            saved_at: Duration::ZERO,
        })
    }

    /// Runs the updates that are due, and draws if the picture may have changed.
    fn run(&mut self, size: UVec2) -> Result<()> {
        let Some(game) = &mut self.game else {
            return Ok(());
        };
        let engine = &mut self.engine;
        let rect = Rect::at(Vec2::ZERO, size.as_vec2());
        engine.real_game_area = Some(GameArea {
            rect,
            shares_window: false,
        });
        let updates_due = self.clock.take_due(self.time);
        for _ in 0..updates_due {
            let input = self.input.take(engine);
            game.update(&input, engine)?;
        }
        engine.between = self.clock.between();
        let is_new_size = self.drawn_size != Some(size);
        // A game that calls `canvas.between` moves things between updates, so it is drawn in every frame.
        if is_new_size || updates_due > 0 || engine.has_read_between {
            self.drawn_size = Some(size);
            // This works out where the mouse is in the picture, for `draw`.
            self.input.place(engine);
            game.draw(engine)?;
            self.renderer.compose(engine, TextureId::Screen, size)?;
        }
        // `poll_assets` reports failures and reloads, but a shipped game never reloads an asset.
        for AssetReport { name, failure, .. } in self.renderer.poll_assets(engine) {
            say!("`{name}` cannot be used: {}", failure.unwrap_or_default());
        }
        Ok(())
    }

    /// Passes on what the game has asked for: sounds, the window's settings, saves and a bug report.
    fn tell_page(&mut self) {
        let engine = &mut self.engine;
        let page = &self.page;
        let changes = engine.audio.take_changes(&mut engine.assets);
        self.clips.play(changes, page);
        let window = &engine.window;
        let reads_text = window.text_input_updates_left > 0;
        page.set_window(&window.title, window.has_cursor, reads_text);
        if self.fullscreen_request != window.fullscreen.request {
            self.fullscreen_request = window.fullscreen.request;
            page.set_fullscreen(window.fullscreen.is_wanted);
        }
        if let Some(icon) = &window.icon {
            let is_same = self.icon.as_ref().is_some_and(|it| Arc::ptr_eq(it, icon));
            if !is_same {
                page.set_icon(&icon.first_frame(), icon.frame_size.x);
                self.icon = Some(icon.clone());
            }
        }
        if engine.wants_report {
            engine.wants_report = false;
            page.offer_report();
        }
        if self.time - self.saved_at >= SAVE_EVERY {
            self.save();
        }
    }
}

fn renderer(gl: WebGl2RenderingContext) -> Result<Renderer> {
    // SAFETY: the painter needs a context that is current and that nothing else uses. A WebGL
    // context is always current, and the page does not draw with this one.
    let painter = unsafe { GlPainter::new(glow::Context::from_webgl2_context(gl)) }?;
    Ok(Renderer::new(Box::new(painter)))
}
