//! Player saves: values that the game stores by name, and reads back in this run or a later one.

use super::Context;
use crate::abi::NAME_END;
use crate::live::raw::{self, Decoded};
use crate::live::{Description, Live};

impl Context<'_> {
    /// Stores a value for the player, such as a score or settings. The value is stored once the host's
    /// current call into the game, such as `update`, has returned.
    pub fn save<T: Live>(&self, name: &str, value: &T) {
        let Description { json, defaults } = Description::of::<T>();
        match raw::image_of(value, name) {
            Ok(image) => self.host.save(name, &json, &defaults, image.bytes()),
            Err(problem) => self.host.warn(&format!("nothing was saved: {problem}")),
        };
    }

    /// Reads back what [`Context::save`] stored, in this run or an earlier one. The value is migrated if
    /// `T` has changed since. Gives `None` if the save is missing or cannot be read.
    pub fn saved<T: Live>(&self, name: &str) -> Option<T> {
        let layout = Description::of::<T>();
        let image = self.host.saved(name, &layout.json, &layout.defaults)?;
        // SAFETY: the host answers with a valid image of the layout that was asked for.
        let decoded = unsafe { raw::decode::<T>(image) }?;
        if decoded.has_serde {
            self.report_decoded(name, &layout, image, &decoded);
        }
        Some(decoded.value)
    }

    /// Reads one part of a save, and converts it to a `T`. Use this to recover a field that has moved
    /// since the save was made: `path` says where the field was then. Once the game has saved again, the
    /// save no longer has that path, and this gives `None`.
    ///
    /// ```
    /// # extern crate kit as shared; use shared::prelude::*;
    /// # #[derive(Live)] struct Hero { progress: Progress }
    /// # #[derive(Live)] struct Progress { depth: u32 }
    /// fn read_hero(cx: &Context) -> Option<Hero> {
    ///     let mut hero: Hero = cx.saved("hero")?;
    ///     if let Some(depth) = cx.saved_part("hero", "depth") {
    ///         hero.progress.depth = depth;
    ///     }
    ///     Some(hero)
    /// }
    /// ```
    pub fn saved_part<T: Live>(&self, name: &str, path: &str) -> Option<T> {
        let Description { json, defaults } = Description::of::<T>();
        let image = self.host.saved_part(name, path, &json, &defaults)?;
        // SAFETY: the host answers with a valid image of the layout that was asked for.
        unsafe { self.read_answer(image, name) }
    }

    /// The names of all the saves that there are, sorted.
    pub fn save_names(&self) -> Vec<String> {
        let list = self.host.save_names(&()).unwrap_or_default();
        list.split(|&byte| byte == NAME_END)
            .filter(|name| !name.is_empty())
            .map(|name| String::from_utf8_lossy(name).into_owned())
            .collect()
    }

    /// Removes a save, once the host's current call into the game has returned. If there is no such save,
    /// nothing happens.
    pub fn delete_save(&self, name: &str) {
        self.host.delete_save(name);
    }

    /// Lets the host see what serde has dropped from a save, since serde silently skips unknown fields.
    /// The host compares two images: `given`, which it answered with, and that of the decoded value.
    fn report_decoded<T: Live>(
        &self,
        name: &str,
        layout: &Description,
        given: &[u8],
        decoded: &Decoded<T>,
    ) {
        let Ok(image) = raw::image_of(&decoded.value, name) else {
            return;
        };
        // A *refusal* is a serde value that did not decode. The host expects a line for each, with the
        // offset of the value's slot and the reason.
        let mut refusals = String::new();
        for refused in &decoded.refused {
            let reason = refused.reason.replace('\n', " ");
            refusals += &format!("{} {reason}\n", refused.slot);
        }
        let Description { json, defaults } = layout;
        self.host
            .save_decoded(name, json, defaults, given, image.bytes(), &refusals);
    }
}
