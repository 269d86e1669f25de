//! Sound: the mixer, and the clips that it waits for.

mod mixer;

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use kit::Sound;

pub use mixer::{Mixer, RATE};

use crate::assets::Assets;

/// The most effects that wait for their file to be decoded.
const MAX_WAITING: usize = 16;

/// Belongs to the host, so music plays on through reloads.
#[derive(Default)]
pub struct Audio {
    mixer: Arc<Mutex<Mixer>>,
    waiting: Vec<(String, Sound)>,
}

impl Audio {
    /// For the platform's sound device to take samples from.
    pub fn shared_mixer(&self) -> Arc<Mutex<Mixer>> {
        self.mixer.clone()
    }

    /// What is playing.
    pub fn mixer(&self) -> MutexGuard<'_, Mixer> {
        self.mixer.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Starts an effect, as soon as its file is decoded. While paused, effects are dropped.
    pub(crate) fn play(&mut self, name: &str, sound: Sound, assets: &mut Assets) {
        match assets.sound(name) {
            _ if self.mixer().is_paused => {}
            Some(clip) => self.mixer().play(clip, sound),
            None if assets.is_decoding() && self.waiting.len() < MAX_WAITING => {
                self.waiting.push((name.to_owned(), sound))
            }
            None => {}
        }
    }

    /// See [`Mixer::set_music`].
    pub(crate) fn set_music(
        &mut self,
        name: &str,
        volume: f32,
        fade_seconds: f32,
        assets: &mut Assets,
    ) {
        self.mixer().set_music(name, volume, fade_seconds);
        self.supply_clips(assets);
    }

    /// Hands the mixer whatever has been decoded or saved again.
    pub(crate) fn supply_clips(&mut self, assets: &mut Assets) {
        let music = self.mixer().music();
        for name in music {
            assets
                .sound(&name)
                .inspect(|clip| self.mixer().supply(&name, clip));
        }
        for (name, sound) in std::mem::take(&mut self.waiting) {
            self.play(&name, sound, assets);
        }
    }
}
