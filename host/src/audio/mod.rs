//! Sound: the mixer, and the device that it feeds.

mod mixer;

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use sdl2::Sdl;
use sdl2::audio::{AudioCallback, AudioDevice, AudioSpecDesired};
use shared::Sound;

pub use mixer::{Mixer, RATE};

use crate::assets::Assets;

/// About 11 ms, which is below what a player notices.
const BUFFER_FRAMES: u16 = 512;

/// The most effects that wait for their file to be decoded.
const MAX_WAITING: usize = 16;

/// Belongs to the host, so music plays on through reloads.
pub struct Audio {
    mixer: Arc<Mutex<Mixer>>,
    waiting: Vec<(String, Sound)>,
    _device: Option<AudioDevice<Feed>>,
}

struct Feed(Arc<Mutex<Mixer>>);

impl AudioCallback for Feed {
    type Channel = f32;

    fn callback(&mut self, out: &mut [f32]) {
        let mut mixer = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        // A panic cannot unwind into SDL, and would abort before anyone was told of it.
        let _ = catch_unwind(AssertUnwindSafe(|| mixer.mix(out)));
    }
}

impl Audio {
    /// With no SDL, or no sound device, the game runs in silence.
    pub fn open(sdl: Option<&Sdl>) -> Self {
        let mixer = Arc::<Mutex<Mixer>>::default();
        let open = |sdl: &Sdl| {
            let wanted = AudioSpecDesired {
                freq: Some(RATE as i32),
                channels: Some(2),
                samples: Some(BUFFER_FRAMES),
            };
            let device = sdl
                .audio()
                .and_then(|it| it.open_playback(None, &wanted, |_| Feed(mixer.clone())));
            let device = device.inspect_err(|error| {
                say!("warning: no sound device, so the game is silent ({error})")
            });
            device.inspect(AudioDevice::resume).ok()
        };
        Self {
            _device: sdl.and_then(open),
            mixer,
            waiting: Vec::new(),
        }
    }

    /// What is playing.
    pub fn mixer(&self) -> MutexGuard<'_, Mixer> {
        self.mixer.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Starts an effect, as soon as its file is decoded. While paused, effects are dropped.
    pub fn play(&mut self, name: &str, sound: Sound, assets: &mut Assets) {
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
    pub fn set_music(&mut self, name: &str, volume: f32, fade_seconds: f32, assets: &mut Assets) {
        self.mixer().set_music(name, volume, fade_seconds);
        self.tend(assets);
    }

    /// Scales all sound.
    pub fn set_master_volume(&mut self, volume: f32) {
        self.mixer().master_volume = volume;
    }

    /// Hands the mixer whatever has been decoded or saved again.
    pub fn tend(&mut self, assets: &mut Assets) {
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
