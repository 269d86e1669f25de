//! The engine and a headless platform in the test's own process, for what needs no build.

use std::sync::{Mutex, MutexGuard, PoisonError};

use host::sdl::{self, Platform};
use host_core::assets::{Assets, ReadFile};
use host_core::game::{CallOutput, CallbackList, Function};
use host_core::paint::SoftwarePainter;
use host_core::saves::TemporarySaves;
use host_core::{Engine, Renderer};
use image::RgbImage;
use shared::abi::{self, Group, Outcome, Receiver};
use shared::{Canvas, Context, Input};

/// Only one exists at a time, since SDL belongs to one thread.
pub struct InProcess {
    /// What the callbacks act on.
    pub engine: Engine,
    /// The stand-in for a window.
    pub platform: Platform,
    _turn: MutexGuard<'static, ()>,
}

impl InProcess {
    /// With these files as its assets.
    pub fn open(files: &[(&str, Vec<u8>)]) -> Self {
        static SDL: Mutex<()> = Mutex::new(());
        let turn = SDL.lock().unwrap_or_else(PoisonError::into_inner);
        let readers = files.iter().map(|(name, bytes)| {
            let bytes = bytes.clone();
            let read: ReadFile = Box::new(move || Ok(bytes.clone().into()));
            (name.to_string(), read)
        });
        let assets = Assets::new(readers.collect(), sdl::in_background);
        let engine = Engine::new("Test", assets, Box::<TemporarySaves>::default());
        let platform = Platform::open(&engine, true, None).unwrap();
        Self {
            engine,
            platform,
            _turn: turn,
        }
    }

    /// Takes in SDL's events, and returns what the next update would see.
    pub fn next_input(&mut self) -> Input {
        self.platform.poll(&mut self.engine, |_| false);
        self.platform.take_input(&mut self.engine)
    }

    /// Runs code as a game's `draw`.
    pub fn draw(&mut self, mut code: impl FnMut(&mut Canvas)) {
        let output = self.call(|call| call.draw(|_, canvas| code(canvas)));
        self.engine.carry_out(Function::Draw, output);
    }

    /// What has been drawn.
    pub fn screenshot(&mut self) -> RgbImage {
        let renderer = self.platform.screen().renderer();
        renderer.screenshot(&mut self.engine)
    }

    /// The same, as a machine with no OpenGL paints it.
    pub fn software_screenshot(&mut self) -> RgbImage {
        Renderer::new(Box::<SoftwarePainter>::default()).screenshot(&mut self.engine)
    }

    /// Runs code as a game's `load`.
    pub fn load(&mut self, mut code: impl FnMut(&Context)) {
        let output = self.call(|call| call.change(|_, cx| code(cx)));
        self.engine.carry_out(Function::Load, output);
    }

    /// Runs code as a game's `update`.
    pub fn update(&mut self, mut code: impl FnMut(&Context)) {
        let output = self.call(|call| call.change(|_, cx| code(cx)));
        self.engine.carry_out(Function::Update, output);
    }

    fn call(&mut self, entry: impl FnOnce(abi::Call<u8>) -> Outcome) -> CallOutput {
        let mut link = abi::Link::default();
        let input = self.engine.draw_input();
        let mut recorder = Recorder {
            engine: &mut self.engine,
            output: CallOutput::default(),
            answers: Vec::new(),
        };
        // SAFETY: the recorder keeps each answer. The link is new, and its state is one byte.
        let outcome = unsafe {
            let mut host = abi::Host::new(&mut recorder);
            host.input = input;
            entry(abi::Call::new((&raw mut link).cast(), &host))
        };
        assert_eq!(outcome, Outcome::Returned);
        recorder.output
    }
}

/// Takes the callbacks of one call.
struct Recorder<'a> {
    engine: &'a mut Engine,
    output: CallOutput,
    answers: Vec<Vec<u8>>,
}

impl Receiver for Recorder<'_> {
    fn record(&mut self, group: Group, id: u32, arguments: &[&[u8]]) {
        match group {
            Group::Drawing => self.output.drawings.push(id, arguments),
            Group::Action => self.output.actions.push(id, arguments),
        }
    }

    fn question(&mut self, id: u32, arguments: &[&[u8]]) -> Option<&[u8]> {
        let mut question = CallbackList::default();
        question.push(id, arguments);
        let answer = self.engine.answer(&question)?;
        Some(self.answers.push_mut(answer))
    }

    fn panicked(_: &abi::Panic) {}
}
