//! Pictures, sounds, fonts and data files, loaded when first named and again when saved.

mod decode;
pub mod folder;
mod source;

use std::collections::HashMap;
use std::sync::{Arc, LazyLock};
use std::thread::{self, JoinHandle};

use ab_glyph::FontVec;
use anyhow::{Result, anyhow};
use image::{Rgba, RgbaImage};

pub use decode::{Clip, Decode};
pub use source::Source;

/// The most pixels along one side of a picture.
pub const MAX_SIDE: u32 = 8192;

/// The most bytes of one asset, decoded.
pub const MAX_DECODED: usize = 256 << 20;

/// So that a game which makes up a new name each frame fills neither memory nor the terminal.
const MAX_MISSING: usize = 1000;

/// Drawn in place of a picture that is missing.
static PLACEHOLDER: LazyLock<Arc<RgbaImage>> = LazyLock::new(|| {
    let check = |x: u32, y: u32| {
        if (x / 4 + y / 4).is_multiple_of(2) {
            255
        } else {
            0
        }
    };
    Arc::new(RgbaImage::from_fn(16, 16, |x, y| {
        Rgba([check(x, y), 0, check(x, y), 255])
    }))
});

/// Every asset that the game has used.
pub struct Assets {
    supply: Supply,
    images: Shelf<RgbaImage>,
    sounds: Shelf<Clip>,
    fonts: Shelf<FontVec>,
    texts: Shelf<String>,
    files: Shelf<Vec<u8>>,
}

/// A file was saved and has loaded again, or a file cannot be used.
pub struct News {
    /// Its name.
    pub name: String,
    /// Why not, if it cannot.
    pub failure: Option<String>,
}

struct Supply {
    source: Source,
    news: Vec<News>,
    missing: usize,
}

impl Assets {
    /// Nothing is loaded yet.
    pub fn new(source: Source) -> Self {
        Self {
            supply: Supply {
                source,
                news: Vec::new(),
                missing: 0,
            },
            images: Shelf::new(),
            sounds: Shelf::new(),
            fonts: Shelf::new(),
            texts: Shelf::new(),
            files: Shelf::new(),
        }
    }

    /// A picture, or the placeholder.
    pub fn image(&mut self, name: &str) -> Arc<RgbaImage> {
        self.images
            .get(name, &mut self.supply)
            .unwrap_or_else(|| PLACEHOLDER.clone())
    }

    /// A sound, unless it is missing or still being decoded.
    pub fn sound(&mut self, name: &str) -> Option<Arc<Clip>> {
        self.sounds.get(name, &mut self.supply)
    }

    /// Whether some sound is still being decoded.
    pub fn is_decoding(&self) -> bool {
        !self.sounds.decoding.is_empty()
    }

    /// A font, or `None` for the built-in one.
    pub fn font(&mut self, name: &str) -> Option<Arc<FontVec>> {
        (!name.is_empty()).then(|| self.fonts.get(name, &mut self.supply))?
    }

    /// A text file, tidied.
    pub fn text(&mut self, name: &str) -> Option<Arc<String>> {
        self.texts.get(name, &mut self.supply)
    }

    /// Any file.
    pub fn file(&mut self, name: &str) -> Option<Arc<Vec<u8>>> {
        self.files.get(name, &mut self.supply)
    }

    /// Loads files that were saved or deleted. One that fails keeps its last good version.
    pub fn reload(&mut self, source: Source, names: &[String]) {
        let supply = &mut self.supply;
        supply.source = source;
        for name in names {
            let was_used = self.images.reload(name, supply)
                | self.sounds.reload(name, supply)
                | self.fonts.reload(name, supply)
                | self.texts.reload(name, supply)
                | self.files.reload(name, supply);
            if !was_used && supply.source.has(name) {
                supply.news.push(News {
                    name: name.clone(),
                    failure: None,
                });
            }
        }
    }

    /// What has happened since the last call.
    pub fn take_news(&mut self) -> Vec<News> {
        self.sounds.collect(&mut self.supply);
        std::mem::take(&mut self.supply.news)
    }
}

/// The assets of one kind. One that has never loaded is there as `None`, so it is reported once.
struct Shelf<T> {
    loaded: HashMap<String, Option<Arc<T>>>,
    decoding: HashMap<String, Decoding<T>>,
}

struct Decoding<T> {
    thread: JoinHandle<Result<T>>,
    is_reload: bool,
}

impl<T: Decode> Shelf<T> {
    fn new() -> Self {
        Self {
            loaded: HashMap::new(),
            decoding: HashMap::new(),
        }
    }

    fn get(&mut self, name: &str, supply: &mut Supply) -> Option<Arc<T>> {
        if let Some(asset) = self.loaded.get(name) {
            return asset.clone();
        }
        if name.contains('\\') || name.starts_with("./") {
            return self.get(name.replace('\\', "/").trim_start_matches("./"), supply);
        }
        supply.missing += usize::from(!supply.source.has(name));
        if supply.missing <= MAX_MISSING || supply.source.has(name) {
            self.loaded.insert(name.to_owned(), None);
            self.load(name, supply, false);
        }
        self.loaded.get(name).cloned().flatten()
    }

    /// Returns whether the game has used it as this kind.
    fn reload(&mut self, name: &str, supply: &mut Supply) -> bool {
        self.loaded
            .contains_key(name)
            .then(|| self.load(name, supply, true))
            .is_some()
    }

    fn load(&mut self, name: &str, supply: &mut Supply, is_reload: bool) {
        self.decoding.remove(name);
        match supply.source.read(name) {
            Ok(bytes) if bytes.len() > T::MAX_WHILE_WAITING => {
                let thread = thread::spawn(|| T::decode(bytes));
                self.decoding
                    .insert(name.to_owned(), Decoding { thread, is_reload });
            }
            read => self.store(name, read.and_then(decode_guarded), is_reload, supply),
        }
    }

    fn collect(&mut self, supply: &mut Supply) {
        let done: Vec<_> = self
            .decoding
            .extract_if(|_, it| it.thread.is_finished())
            .collect();
        for (name, Decoding { thread, is_reload }) in done {
            self.store(
                &name,
                thread.join().unwrap_or_else(|_| Err(gave_up())),
                is_reload,
                supply,
            );
        }
    }

    fn store(&mut self, name: &str, result: Result<T>, is_reload: bool, supply: &mut Supply) {
        let failure = result.as_ref().err().map(|error| format!("{error:#}"));
        if is_reload || failure.is_some() {
            supply.news.push(News {
                name: name.to_owned(),
                failure,
            });
        }
        if let Ok(asset) = result {
            self.loaded.insert(name.to_owned(), Some(Arc::new(asset)));
        }
    }
}

/// A decoder that panics on a half-written file must not take the window with it.
fn decode_guarded<T: Decode>(bytes: std::borrow::Cow<'static, [u8]>) -> Result<T> {
    std::panic::catch_unwind(|| T::decode(bytes)).unwrap_or_else(|_| Err(gave_up()))
}

fn gave_up() -> anyhow::Error {
    anyhow!("it is too damaged to decode")
}
