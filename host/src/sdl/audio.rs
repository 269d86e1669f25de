//! The sound device.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::{Arc, Mutex, PoisonError};

use host_core::audio::{Mixer, RATE};
use sdl2::Sdl;
use sdl2::audio::{AudioCallback, AudioDevice, AudioSpecDesired};

/// About 11 ms, which is below what a player notices.
const BUFFER_FRAMES: u16 = 512;

/// Gives SDL its samples.
pub struct Feed(Arc<Mutex<Mixer>>);

impl AudioCallback for Feed {
    type Channel = f32;

    fn callback(&mut self, out: &mut [f32]) {
        let mut mixer = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        // A panic cannot unwind into SDL, and would abort before anyone was told of it.
        let _ = catch_unwind(AssertUnwindSafe(|| mixer.mix(out)));
    }
}

/// Plays the mixer until the result is dropped. With no sound device, the game runs in silence.
pub fn open(sdl: &Sdl, mixer: Arc<Mutex<Mixer>>) -> Option<AudioDevice<Feed>> {
    let wanted = AudioSpecDesired {
        freq: Some(RATE as i32),
        channels: Some(2),
        samples: Some(BUFFER_FRAMES),
    };
    let device = sdl
        .audio()
        .and_then(|it| it.open_playback(None, &wanted, |_| Feed(mixer)));
    let warn = |error: &_| say!("warning: no sound device, so the game is silent ({error})");
    device.inspect_err(warn).inspect(AudioDevice::resume).ok()
}
