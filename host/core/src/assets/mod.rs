//! Pictures, sounds, fonts and data files, loaded when first named and again when saved.

mod aseprite;
pub(crate) mod color_key;
mod decode;
mod files;
mod limits;
pub(crate) mod parsed;
mod sheet;
mod sound;

use std::borrow::Cow;
use std::collections::{HashMap, HashSet};
use std::sync::mpsc::{self, Receiver};
use std::sync::{Arc, LazyLock};

use anyhow::{Result, anyhow};
use image::{Rgba, RgbaImage};
use kit::abi::{AnimationFrame, PLACEHOLDER_SIDE, tidy_name};
use kit::{UVec2, Vec2};

pub use decode::Decode;
pub use files::{AssetFiles, ReadFile};
pub use limits::{MAX_ASSET_BYTES, MAX_SIDE};
pub use sheet::Sheet;
pub use sound::SoundClip;

use crate::font::Font;
use crate::say::Warnings;

/// The most missing files that are reported and remembered. Without a limit, a game that makes up a
/// new name each frame would fill the memory and the terminal.
const MAX_MISSING: usize = 1000;

/// Drawn in place of a picture that is missing.
static PLACEHOLDER: LazyLock<Arc<Sheet>> = LazyLock::new(|| {
    const SQUARE_SIDE: u32 = 4;
    let pixel = |x: u32, y: u32| {
        let is_magenta = (x / SQUARE_SIDE + y / SQUARE_SIDE).is_multiple_of(2);
        if is_magenta {
            Rgba([255, 0, 255, 255])
        } else {
            Rgba([0, 0, 0, 255])
        }
    };
    Arc::new(RgbaImage::from_fn(PLACEHOLDER_SIDE, PLACEHOLDER_SIDE, pixel).into())
});

/// Every asset that the game has used.
pub struct Assets {
    loader: Loader,
    images: Cache<Sheet>,
    /// Copies of pictures with one colour made clear.
    keyed: color_key::KeyedPictures,
    sounds: Cache<SoundClip>,
    fonts: Cache<Font>,
    texts: Cache<String>,
    raw_files: Cache<Vec<u8>>,
    /// The missing animation tags that have been reported since an asset was last saved.
    missing_tags: Warnings,
}

/// Says either that a file was saved and has loaded again, or that a file cannot be used.
#[derive(PartialEq)]
pub struct AssetReport {
    /// The file's name.
    pub name: String,
    /// Why the file cannot be used, or `None` if it can.
    pub failure: Option<String>,
    /// Whether the report should show until the file is fixed. That holds for a shader or a parsed
    /// file with mistakes in it, and for a file that was deleted while the game uses it.
    pub has_errors: bool,
    /// Whether the game goes on with an earlier version of the file, which a shipped game would not have.
    pub has_earlier_version: bool,
}

impl AssetReport {
    fn new(name: &str, failure: Option<String>) -> Self {
        Self {
            name: name.to_owned(),
            failure,
            has_errors: false,
            has_earlier_version: false,
        }
    }

    fn of_deleted(name: &str) -> Self {
        Self {
            name: name.to_owned(),
            failure: Some("there is no such file any more".to_owned()),
            has_errors: true,
            has_earlier_version: true,
        }
    }
}

/// Runs some work without making the frame wait, if the platform can.
pub type InBackground = fn(Box<dyn FnOnce() + Send>);

struct Loader {
    files: AssetFiles,
    in_background: InBackground,
    reports: Vec<AssetReport>,
    /// How many times the game has asked for a missing file that was not remembered yet.
    missing: usize,
    /// Deleted files that may be unused. Each is reported again if the game asks for it.
    maybe_unused: HashSet<String>,
}

impl Assets {
    /// Loads nothing yet. Each file is loaded when it is first asked for.
    pub fn new(files: AssetFiles, in_background: InBackground) -> Self {
        Self {
            loader: Loader {
                files,
                in_background,
                reports: Vec::new(),
                missing: 0,
                maybe_unused: HashSet::new(),
            },
            images: Cache::new(),
            keyed: color_key::KeyedPictures::default(),
            sounds: Cache::new(),
            fonts: Cache::new(),
            texts: Cache::new(),
            raw_files: Cache::new(),
            missing_tags: Warnings::default(),
        }
    }

    /// A picture, or the placeholder if the picture is missing or has never loaded.
    pub fn image(&mut self, name: &str) -> Arc<Sheet> {
        self.try_image(name).unwrap_or_else(|| PLACEHOLDER.clone())
    }

    /// A picture, unless it is missing or has never loaded. A name such as `ship.png#ff00ff` gives a
    /// copy of the picture in which that colour is clear.
    pub fn try_image(&mut self, name: &str) -> Option<Arc<Sheet>> {
        let Some((file, color)) = color_key::split(name) else {
            return self.images.get(name, &mut self.loader);
        };
        let original = self.images.get(file, &mut self.loader)?;
        Some(self.keyed.get(name, &original, color))
    }

    /// The frames of one of a picture's animations, with their times. `tag` is the animation's name.
    /// Returns `None` if the picture has not loaded, or has no such animation.
    pub fn animation(&mut self, name: &str, tag: &str) -> Option<Vec<AnimationFrame>> {
        // Drop a colour such as `#ff00ff` from the name, since a clear colour does not move the frames.
        let name = color_key::file_of(name);
        // If the picture is missing, `get` reports that.
        let sheet = self.images.get(name, &mut self.loader)?;
        let animation = sheet.animation(tag);
        if let Err(reason) = &animation {
            let is_first_time = self.missing_tags.note_if_new(&format!("{name} {tag}"));
            if is_first_time {
                let report = AssetReport::new(&tidy_name(name), Some(reason.clone()));
                self.loader.reports.push(report);
            }
        }
        animation.ok()
    }

    /// A sound, unless it is missing or still being decoded.
    pub fn sound(&mut self, name: &str) -> Option<Arc<SoundClip>> {
        self.sounds.get(name, &mut self.loader)
    }

    /// Whether some sound is still being decoded.
    pub fn is_decoding(&self) -> bool {
        !self.sounds.decoding.is_empty()
    }

    /// A font. `None` means that the built-in font is to be used, because the name is empty or the file
    /// has never loaded.
    pub fn font(&mut self, name: &str) -> Option<Arc<Font>> {
        if name.is_empty() {
            return None;
        }
        self.fonts.get(name, &mut self.loader)
    }

    /// A text file, with `\n` for each line break. A byte order mark at its start is dropped, and so are
    /// blank lines at its end.
    pub fn text(&mut self, name: &str) -> Option<Arc<String>> {
        self.texts.get(name, &mut self.loader)
    }

    /// The bytes of a file of any kind.
    pub fn file(&mut self, name: &str) -> Option<Arc<Vec<u8>>> {
        self.raw_files.get(name, &mut self.loader)
    }

    /// Reloads the files in `names`, which were saved or deleted. `files` is the new list of all the
    /// assets. A file that fails to load keeps its last good version.
    pub(crate) fn reload(&mut self, files: AssetFiles, names: &[String]) {
        let loader = &mut self.loader;
        loader.files = files;
        self.missing_tags = Warnings::default();
        for name in names {
            loader.maybe_unused.remove(name);
            let earlier_reports = loader.reports.len();
            // `|` is used and not `||`, so that every kind is reloaded.
            let was_used = self.images.reload(name, loader)
                | self.sounds.reload(name, loader)
                | self.fonts.reload(name, loader)
                | self.texts.reload(name, loader)
                | self.raw_files.reload(name, loader);
            // A cache reports each file that it reloads. If a saved file is in no cache, report it here.
            if !was_used && loader.files.has(name) {
                loader.reports.push(AssetReport::new(name, None));
            }
            // A file may be in several caches. If it has failed in one, a success in another must not
            // pass for a fix.
            let mut reports = loader.reports.split_off(earlier_reports);
            if reports.iter().any(|it| it.failure.is_some()) {
                reports.retain(|it| it.failure.is_some());
            }
            loader.reports.extend(reports);
        }
    }

    /// Remembers a deleted file, so that it is reported again the next time the game asks for it.
    pub fn report_if_used(&mut self, name: &str) {
        self.loader.maybe_unused.insert(name.to_owned());
    }

    /// The names of the files in a folder and its subfolders.
    pub fn list(&self, folder: &str) -> Vec<&str> {
        self.loader.files.names_within(&tidy_name(folder)).collect()
    }

    /// Reports the mistakes in a file that has loaded. `None` reports that they have been fixed.
    pub fn report_errors(&mut self, name: &str, errors: Option<String>) {
        self.loader.reports.push(AssetReport {
            has_errors: errors.is_some(),
            ..AssetReport::new(name, errors)
        });
    }

    /// Takes in the sounds that have finished decoding, and returns the reports since the last call.
    pub fn take_reports(&mut self) -> Vec<AssetReport> {
        self.sounds.collect(&mut self.loader);
        // A file that is used as two kinds of asset has loaded twice, but needs only one report.
        self.loader.reports.dedup();
        std::mem::take(&mut self.loader.reports)
    }
}

impl Loader {
    /// Call this when the game asks for a file. If the file was passed to [`Assets::report_if_used`], it
    /// is reported as deleted.
    fn note_use(&mut self, name: &str) {
        // The set is nearly always empty, and then the name need not be hashed.
        if self.maybe_unused.is_empty() {
            return;
        }
        let was_deleted = self.maybe_unused.remove(name);
        if was_deleted {
            self.reports.push(AssetReport::of_deleted(name));
        }
    }
}

/// The assets of one kind. An asset that has been asked for but has never loaded is kept as `None`, so
/// that its failure is reported only once.
struct Cache<T> {
    loaded: HashMap<String, Option<Arc<T>>>,
    decoding: HashMap<String, Decoding<T>>,
}

struct Decoding<T> {
    result: Receiver<Result<T>>,
    is_reload: bool,
}

impl<T: Decode> Cache<T> {
    fn new() -> Self {
        Self {
            loaded: HashMap::new(),
            decoding: HashMap::new(),
        }
    }

    fn get(&mut self, name: &str, loader: &mut Loader) -> Option<Arc<T>> {
        if let Some(asset) = self.loaded.get(name) {
            loader.note_use(name);
            return asset.clone();
        }
        let tidy = tidy_name(name);
        if tidy != name {
            return self.get(&tidy, loader);
        }
        if !loader.files.has(name) {
            loader.missing += 1;
            let has_just_passed_limit = loader.missing == MAX_MISSING + 1;
            if has_just_passed_limit {
                say!("{MAX_MISSING} files have been missing, so no more are named");
            }
            if loader.missing > MAX_MISSING {
                return None;
            }
        }
        // The entry stays `None` if loading fails, or while it goes on in the background.
        self.loaded.insert(name.to_owned(), None);
        let is_reload = false;
        self.load(name, loader, is_reload);
        self.loaded.get(name).cloned().flatten()
    }

    /// Reloads a file if the game has used it as this kind of asset. Returns whether it was used.
    fn reload(&mut self, name: &str, loader: &mut Loader) -> bool {
        let is_used = self.loaded.contains_key(name);
        if is_used {
            let is_reload = true;
            self.load(name, loader, is_reload);
        }
        is_used
    }

    fn load(&mut self, name: &str, loader: &mut Loader, is_reload: bool) {
        // If an earlier version of the file is still being decoded, its result is no longer wanted.
        self.decoding.remove(name);
        match loader.files.read(name) {
            // The file has been deleted. The error from `read` is not used, since it may suggest a
            // similar name, as if this one were misspelt.
            Err(_) if is_reload && !loader.files.has(name) => {
                loader.reports.push(AssetReport::of_deleted(name));
            }
            Ok(bytes) if bytes.len() > T::MAX_FOREGROUND_BYTES => {
                let (done, result) = mpsc::channel();
                let work = move || {
                    let decoded = decode_guarded(bytes);
                    // Sending fails if the result is no longer wanted, as when the file is saved again.
                    let _ = done.send(decoded);
                };
                (loader.in_background)(Box::new(work));
                self.decoding
                    .insert(name.to_owned(), Decoding { result, is_reload });
            }
            read => {
                let decoded = read.and_then(decode_guarded);
                self.store(name, decoded, is_reload, loader);
            }
        }
    }

    /// Stores the assets that have finished decoding in the background.
    fn collect(&mut self, loader: &mut Loader) {
        // Every entry is taken out of the map, and the unfinished ones are put back.
        let under_way = std::mem::take(&mut self.decoding);
        for (name, decoding) in under_way {
            if let Ok(result) = decoding.result.try_recv() {
                self.store(&name, result, decoding.is_reload, loader);
            } else {
                self.decoding.insert(name, decoding);
            }
        }
    }

    fn store(&mut self, name: &str, result: Result<T>, is_reload: bool, loader: &mut Loader) {
        let failure = result.as_ref().err().map(|error| format!("{error:#}"));
        if is_reload || failure.is_some() {
            let had_loaded = self.loaded.get(name).is_some_and(Option::is_some);
            loader.reports.push(AssetReport {
                has_earlier_version: had_loaded && failure.is_some(),
                ..AssetReport::new(name, failure)
            });
        }
        if let Ok(asset) = result {
            self.loaded.insert(name.to_owned(), Some(Arc::new(asset)));
        }
    }
}

/// Turns a decoder's panic into an error, so that a half-written file cannot end the program.
fn decode_guarded<T: Decode>(bytes: Cow<'static, [u8]>) -> Result<T> {
    std::panic::catch_unwind(|| T::decode(bytes)).unwrap_or_else(|_| {
        // In a shipped game, the game's panic hook has recorded this panic too. That record is dropped,
        // or the next call into the game would fail with it.
        crate::game::panics::take_stray();
        Err(anyhow!("it is too damaged to decode"))
    })
}

/// A picture's width and height.
pub fn picture_size(image: &RgbaImage) -> Vec2 {
    UVec2::from(image.dimensions()).as_vec2()
}
