//! The engine and a headless platform in the test's own process, for what needs no build.

use std::sync::{Mutex, MutexGuard, PoisonError};

use host::sdl::{self, Platform};
use host_core::Engine;
use host_core::assets::{Assets, ReadFile};
use host_core::game::CallbackList;
use host_core::saves::NoStorage;
use image::RgbImage;
use shared::abi::{self, Group, Outcome, Receiver};
use shared::{Canvas, Input};

/// Only one exists at a time, since SDL belongs to one thread.
pub struct InProcess {
    pub engine: Engine,
    platform: Platform,
    _turn: MutexGuard<'static, ()>,
}

impl InProcess {
    /// With these files as its assets.
    pub fn open(files: &[(&str, Vec<u8>)]) -> Self {
        static SDL: Mutex<()> = Mutex::new(());
        let _turn = SDL.lock().unwrap_or_else(PoisonError::into_inner);
        let reader = |(name, bytes): (&str, Vec<u8>)| {
            (
                name.to_owned(),
                Box::new(move || Ok(bytes.clone().into())) as ReadFile,
            )
        };
        let assets = Assets::new(
            files.iter().cloned().map(reader).collect(),
            sdl::in_background,
        );
        let engine = Engine::new("Test", assets, Box::new(NoStorage));
        let platform = Platform::open(&engine, true).unwrap();
        Self {
            engine,
            platform,
            _turn,
        }
    }

    /// Takes in SDL's events, and returns what the next update would see.
    pub fn next_input(&mut self) -> Input {
        self.platform.poll(&mut self.engine, |_| false);
        self.platform.take_input(&self.engine)
    }

    /// Runs code as a game's `draw`.
    pub fn draw(&mut self, mut code: impl FnMut(&mut Canvas)) {
        let mut link = abi::Link::default();
        let mut recorder = Recorder {
            engine: &mut self.engine,
            drawings: CallbackList::default(),
            answers: Vec::new(),
        };
        // SAFETY: the recorder keeps each answer. The link is new, and its state has no fields.
        let outcome = unsafe {
            abi::Call::new((&raw mut link).cast(), &abi::Host::new(&mut recorder))
                .draw(|_, canvas| code(canvas))
        };
        assert!(matches!(outcome, Outcome::Returned));
        let drawings = recorder.drawings;
        self.engine.picture.set_drawings(drawings);
    }

    /// What has been drawn.
    pub fn screenshot(&mut self) -> RgbImage {
        let file = tempfile::Builder::new().suffix(".png").tempfile().unwrap();
        self.platform
            .renderer()
            .screenshot(&mut self.engine, file.path())
            .unwrap();
        image::open(file).unwrap().into_rgb8()
    }
}

struct Recorder<'a> {
    engine: &'a mut Engine,
    drawings: CallbackList,
    answers: Vec<Vec<u8>>,
}

impl Receiver for Recorder<'_> {
    fn record(&mut self, group: Group, id: u32, arguments: &[&[u8]]) {
        if group == Group::Drawing {
            self.drawings.push(id, arguments);
        }
    }

    fn question(&mut self, id: u32, arguments: &[&[u8]]) -> Option<&[u8]> {
        let mut question = CallbackList::default();
        question.push(id, arguments);
        Some(self.answers.push_mut(self.engine.answer(&question)?))
    }

    fn panicked(_: &abi::Panic) {}
}
