//! Asking about the files in `game/assets/`.

mod animation;
pub(crate) mod litter;
pub(crate) mod names;
mod parsed;

use std::any::{self, Any, TypeId};
use std::fmt::Display;
use std::rc::Rc;

use glam::Vec2;

pub(crate) use animation::Animation;
pub(crate) use parsed::ParsedCache;

use crate::abi::{Host, PLACEHOLDER_SIDE};
use crate::canvas::within_limit;
use crate::{Source, TextStyle};
use parsed::{Parser, ParserId, Parsing};

/// Reads and measures the files in `game/assets/`. Get it from `cx.assets()` or `canvas.assets()`.
///
/// Answers are cached, so it is cheap to ask in every frame. If you do, an edit to a file shows at once.
/// A missing file gets one warning in the terminal.
#[derive(Clone, Copy)]
pub struct Assets<'a> {
    host: &'a Host<'a>,
    cache: &'a ParsedCache,
    /// Notes which files a *parser* reads. A parser is the function that a game passes to
    /// [`Assets::parsed`]. This is `None` except in the `Assets` that a parser is given.
    parsing: Option<&'a Parsing<'a>>,
}

/// How a file is read.
#[derive(Clone, Copy, PartialEq)]
enum Format {
    /// Tidied, as [`Assets::text`] says.
    Text,
    Bytes,
}

impl<'a> Assets<'a> {
    pub(crate) fn new(host: &'a Host<'a>, cache: &'a ParsedCache) -> Self {
        Self {
            host,
            cache,
            parsing: None,
        }
    }

    /// Returns the value that `parse` makes from a file. The value is cached, so ask in every frame.
    /// `parse` is given an `Assets` to read files with, and runs again only when such a file changes.
    ///
    /// If `parse` fails, the window shows why. The result is then the value from the last time that
    /// `parse` succeeded, or `None` if it never has.
    ///
    /// ```
    /// # extern crate kit as shared; use shared::prelude::*;
    /// fn parse_prices(assets: Assets, name: &str) -> Result<Vec<u32>, std::num::ParseIntError> {
    ///     assets.text(name).lines().map(str::parse).collect()
    /// }
    ///
    /// fn dearest(cx: &Context) -> Option<u32> {
    ///     cx.assets().parsed("prices.txt", parse_prices)?.iter().copied().max()
    /// }
    /// ```
    pub fn parsed<T, E, F>(self, name: &str, parse: F) -> Option<Rc<T>>
    where
        T: 'static,
        E: Display + 'static,
        F: Fn(Assets, &str) -> Result<T, E> + 'static,
    {
        // Each named function and each closure has a type of its own, but `fn` pointers share one type.
        // So if `parse` is a `fn` pointer, its address is needed to tell it from other parsers.
        let pointer = (&parse as &dyn Any).downcast_ref::<fn(Assets, &str) -> Result<T, E>>();
        let parser = Parser {
            id: ParserId {
                of_type: TypeId::of::<F>(),
                address: pointer.map(|&function| function as usize),
            },
            type_name: any::type_name::<T>(),
            parse: &|assets| match parse(assets, name) {
                Ok(value) => Ok(Rc::new(value) as Rc<dyn Any>),
                Err(error) => Err(format!("{error:#}")),
            },
        };
        // The cache keeps values of every type as `dyn Any`, so this one is turned back into a `T`.
        let value = self.cache.get(self, name, &parser)?;
        value.downcast().ok()
    }

    /// Prints a warning. A parser can use this for something odd in a file that is not worth failing for.
    /// The terminal shows each message once.
    pub fn warn(self, message: &str) {
        self.host.warn(message);
    }

    /// A text file, such as a level, or `""` if it is missing. The text is tidied, so that each line
    /// break is `\n`, there is no byte-order mark, and there is no blank line or line break at the end.
    pub fn text(self, name: &str) -> &'a str {
        as_text(self.read(name, Format::Text))
    }

    /// Any file as it is, or `None` if it is missing.
    pub fn bytes(self, name: &str) -> Option<&'a [u8]> {
        self.read(name, Format::Bytes)
    }

    /// The names of the files in a folder and its subfolders, sorted, such as `levels/1.txt`. Pass `""`
    /// to list every asset.
    pub fn list(self, folder: &str) -> Vec<&'a str> {
        self.note_read(folder);
        as_text(self.host.list(folder)).lines().collect()
    }

    /// A picture's width and height. For an animated picture, this is the size of one frame. For a
    /// missing picture, it is the size of the placeholder that is drawn instead.
    pub fn image_size(self, name: &str) -> Vec2 {
        let placeholder = Vec2::splat(PLACEHOLDER_SIDE as f32);
        self.try_image_size(name).unwrap_or(placeholder)
    }

    /// Like [`Assets::image_size`], but `None` if the picture is missing or cannot be read.
    pub fn try_image_size(self, name: &str) -> Option<Vec2> {
        if self.reads_last_good() {
            // A parser is being run on older versions of its files. `host.image_size` would measure the
            // file as it is now, so the size is read from the older version's own header.
            let file = self.bytes(name)?;
            return size_in_header(file);
        }
        self.note_read(name);
        let answer = self.host.image_size(name)?;
        bytemuck::try_pod_read_unaligned(answer).ok()
    }

    /// How long a tag (a named animation) of an Aseprite file plays before it ends or starts again.
    #[track_caller]
    pub fn animation_seconds(self, name: &str, tag: &str) -> f32 {
        self.assert_can_measure();
        self.animation(name, tag).seconds()
    }

    /// The frame that a tag of an Aseprite file shows after some seconds. Use it as a sprite's `source`
    /// to animate a `nine_slice`, a `sized_sprite` or a `repeated_sprite`.
    #[track_caller]
    pub fn animation_frame(self, name: &str, tag: &str, seconds: f32) -> Source {
        self.assert_can_measure();
        self.animation(name, tag).source_at(seconds)
    }

    /// The width and height that `Canvas::text` would cover.
    #[track_caller]
    pub fn text_size(self, text: &str, style: TextStyle) -> Vec2 {
        self.wrapped_text_size(text, f32::INFINITY, style)
    }

    /// The width and height that `Canvas::wrapped_text` would cover.
    #[track_caller]
    pub fn wrapped_text_size(self, text: &str, width: f32, style: TextStyle) -> Vec2 {
        self.assert_can_measure();
        let font = self.font_of(style);
        let text = within_limit(text, self.host);
        as_size(self.host.text_size(text, font, &style.size, &width))
    }

    /// The text with a `\n` wherever `Canvas::wrapped_text` would start a new line. Use this to split a
    /// text into pages, or to reveal it letter by letter with no word jumping down a line.
    #[track_caller]
    pub fn wrap(self, text: &str, width: f32, style: TextStyle) -> &'a str {
        self.assert_can_measure();
        let font = self.font_of(style);
        let text = within_limit(text, self.host);
        as_text(self.host.wrapped(text, font, &style.size, &width))
    }

    pub(crate) fn animation(self, name: &str, tag: &str) -> Animation<'a> {
        self.note_read(name);
        Animation::new(self.host.animation(name, tag).unwrap_or_default())
    }

    fn read(self, file: &str, format: Format) -> Option<&'a [u8]> {
        self.note_read(file);
        if let Some(parsing) = self.parsing
            && let Some(key) = parsing.last_good
        {
            // This parser is to see each file as it was when the parser last succeeded.
            let is_text = u32::from(format == Format::Text);
            return self.host.last_good(key.name, key.label, file, &is_text);
        }
        match format {
            Format::Text => self.host.text_file(file),
            Format::Bytes => self.host.file(file),
        }
    }

    /// Panics in a unit test whose context cannot measure texts and animations. A made-up size would let
    /// the test pass or fail for the wrong reason.
    #[track_caller]
    fn assert_can_measure(self) {
        assert!(
            self.host.can_measure,
            "`Context::for_test()` cannot measure texts or animations. Add `host-core = {{ path = \"../host/core\" }}` \
             under `[dev-dependencies]` in game/Cargo.toml, and use `Context::for_test_with::<host_core::Measurer>()`"
        );
    }

    /// The name of a style's font, which is empty for the built-in one.
    fn font_of(self, style: TextStyle<'_>) -> &str {
        let Some(font) = style.font else {
            return "";
        };
        self.note_read(font);
        font
    }

    /// Whether a parser is running on its *last good* files: the versions that it read when it last
    /// succeeded. A shipped game's files never change, so there this is the constant `false`, and the
    /// compiler drops the code that reads old versions.
    fn reads_last_good(self) -> bool {
        !cfg!(feature = "ship") && self.parsing.is_some_and(|it| it.last_good.is_some())
    }

    /// If a parser is running, notes that it must run again when this file or folder changes.
    fn note_read(self, name: &str) {
        if let Some(parsing) = self.parsing {
            parsing.reads.borrow_mut().insert(name.to_owned());
        }
    }
}

/// A picture's size as its file states it.
pub(crate) fn size_in_header(file: &[u8]) -> Option<Vec2> {
    let pixels = imagesize::blob_size(file).ok()?;
    Some(Vec2::new(pixels.width as f32, pixels.height as f32))
}

/// The host's answer as text, which is empty if there is no answer.
fn as_text(answer: Option<&[u8]>) -> &str {
    str::from_utf8(answer.unwrap_or_default()).unwrap_or_default()
}

/// The host's answer as a size, which is zero if there is no answer.
fn as_size(answer: Option<&[u8]>) -> Vec2 {
    bytemuck::try_pod_read_unaligned(answer.unwrap_or_default()).unwrap_or_default()
}
