//! A game in the test's own process: the host's engine, the software painter, and one library.

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;
use std::rc::Rc;

use host_core::assets::{AssetFiles, Assets, ReadFile};
use host_core::game::{CallOutput, CallbackList, Function};
use host_core::paint::SoftwarePainter;
use host_core::saves::TemporarySaves;
use host_core::{Engine, Renderer};
use image::RgbImage;
use maps::Map;
use shared::abi::{self, Action, Drawing, Group, Outcome, Receiver};
use shared::{Canvas, Context, Scaling, UVec2};

pub struct Game {
    pub engine: Engine,
    /// Each warning, as often as the library has sent it.
    pub warnings: Vec<String>,
    files: BTreeMap<String, Vec<u8>>,
    /// The library's side, which keeps the parsed maps.
    link: abi::Link,
}

impl Game {
    /// A game of 64 by 64 pixels, with no assets.
    pub fn new() -> Self {
        let assets = Assets::new(AssetFiles::default(), |work| work());
        let mut game = Self {
            engine: Engine::new("Test", assets, Box::<TemporarySaves>::default()),
            warnings: Vec::new(),
            files: BTreeMap::new(),
            link: abi::Link::default(),
        };
        game.resize(UVec2::splat(64));
        game
    }

    pub fn resize(&mut self, size: UVec2) {
        self.update(|cx| cx.set_resolution(size, Scaling::Crisp));
    }

    pub fn save(&mut self, name: &str, content: impl Into<Vec<u8>>) {
        self.files.insert(name.to_owned(), content.into());
        let readers = self.files.iter().map(|(name, bytes)| {
            let bytes = bytes.clone();
            let read: ReadFile = Box::new(move || Ok(bytes.clone().into()));
            (name.clone(), read)
        });
        self.engine
            .reload_assets(readers.collect(), vec![name.to_owned()]);
    }

    /// Saves each file of a folder.
    pub fn save_all(&mut self, folder: &Path) {
        for entry in fs::read_dir(folder).unwrap() {
            let entry = entry.unwrap();
            let name = entry.file_name().into_string().unwrap();
            self.save(&name, fs::read(entry.path()).unwrap());
        }
    }

    /// Starts a new library, as a save of the code does.
    pub fn reload(&mut self) {
        self.link = abi::Link::default();
        self.engine.forget_parse_errors();
    }

    pub fn try_load(&mut self, name: &str) -> Option<Rc<Map>> {
        let mut map = None;
        self.update(|cx| map = maps::load(cx.assets(), name));
        map
    }

    #[track_caller]
    pub fn load(&mut self, name: &str) -> Rc<Map> {
        match self.try_load(name) {
            Some(map) => map,
            None => panic!("{:?}", self.failures()),
        }
    }

    /// What the window would show since this was last asked, each as `file: reason`.
    pub fn failures(&mut self) -> Vec<String> {
        let reports = self.engine.poll_assets().into_iter();
        let failures = reports.filter_map(|it| Some(format!("{}: {}", it.name, it.failure?)));
        failures.collect()
    }

    /// The last thing that is said of a map which does not load.
    #[track_caller]
    pub fn refusal(&mut self, name: &str) -> String {
        assert!(self.try_load(name).is_none(), "the map has loaded");
        self.failures().pop().expect("nothing says why")
    }

    /// The whole of a map, with no camera.
    #[track_caller]
    pub fn picture_of(&mut self, name: &str) -> RgbImage {
        let map = self.load(name);
        self.picture(|canvas| map.draw(canvas, 0.0))
    }

    pub fn picture(&mut self, code: impl FnMut(&mut Canvas)) -> RgbImage {
        self.draw(code);
        Renderer::new(Box::<SoftwarePainter>::default()).screenshot(&mut self.engine)
    }

    pub fn count_sprites(&mut self, code: impl FnMut(&mut Canvas)) -> usize {
        let is_sprite = |it: &Drawing| matches!(it, Drawing::Sprite { .. });
        self.draw(code).drawings().filter(is_sprite).count()
    }

    pub fn draw(&mut self, mut code: impl FnMut(&mut Canvas)) -> &CallbackList {
        self.call(Function::Draw, |call| call.draw(|_, canvas| code(canvas)));
        self.engine.frame.drawings()
    }

    pub fn update(&mut self, mut code: impl FnMut(&Context)) {
        self.call(Function::Update, |call| call.change(|_, cx| code(cx)));
    }

    fn call(&mut self, function: Function, entry: impl FnOnce(abi::Call<u8>) -> Outcome) {
        let input = self.engine.draw_input();
        let version = self.engine.answers_version() as u32;
        let mut callbacks = Callbacks {
            engine: &mut self.engine,
            made: CallOutput::default(),
            answers: Vec::new(),
        };
        // SAFETY: `callbacks` keeps each answer.
        let mut host = unsafe { abi::Host::new(&mut callbacks) };
        host.input = input;
        host.version = version;
        // SAFETY: the link is new or as the last call left it, and its state is always one byte.
        let call = unsafe { abi::Call::new((&raw mut self.link).cast(), &host) };
        assert_eq!(entry(call), Outcome::Returned);

        let output = callbacks.made;
        for action in output.actions() {
            if let Action::Warn { message } = action {
                self.warnings.push(message.to_owned());
            }
        }
        self.engine.carry_out(function, output);
    }
}

struct Callbacks<'a> {
    engine: &'a mut Engine,
    made: CallOutput,
    answers: Vec<Vec<u8>>,
}

impl Receiver for Callbacks<'_> {
    fn record(&mut self, group: Group, id: u32, arguments: &[&[u8]]) {
        let list = match group {
            Group::Drawing => &mut self.made.drawings,
            Group::Action => &mut self.made.actions,
        };
        list.push(id, arguments);
    }

    fn question(&mut self, id: u32, arguments: &[&[u8]]) -> Option<&[u8]> {
        let mut asked = CallbackList::default();
        asked.push(id, arguments);
        self.answers.push(self.engine.answer(&asked)?);
        self.answers.last().map(Vec::as_slice)
    }

    fn panicked(_: &abi::Panic) {}
}
