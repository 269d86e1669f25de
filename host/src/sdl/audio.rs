//! The sound device.

use std::panic::{AssertUnwindSafe, catch_unwind};

use sdl2::Sdl;
use sdl2::audio::{AudioCallback, AudioDevice, AudioSpecDesired};

use super::mixer::{Mixer, RATE};

/// How many frames of sound (pairs of samples) are mixed at a time. This is about 11 ms, too short a
/// delay for players to notice.
const BUFFER_FRAMES: u16 = 512;

impl AudioCallback for Mixer {
    type Channel = f32;

    fn callback(&mut self, out: &mut [f32]) {
        // A panic must be caught here. It cannot unwind into SDL, so it would abort the game.
        let _ = catch_unwind(AssertUnwindSafe(|| self.mix(out)));
    }
}

/// Opens the sound device, which plays a new mixer until the device is dropped. Returns `None` if there
/// is no device, and the game then runs in silence.
pub fn open(sdl: &Sdl) -> Option<AudioDevice<Mixer>> {
    match open_device(sdl) {
        Ok(device) => {
            // SDL opens a device paused.
            device.resume();
            Some(device)
        }
        Err(error) => {
            say!("warning: no sound device, so the game is silent ({error})");
            None
        }
    }
}

fn open_device(sdl: &Sdl) -> Result<AudioDevice<Mixer>, String> {
    let wanted = AudioSpecDesired {
        freq: Some(RATE as i32),
        channels: Some(2),
        // Despite its name, this counts frames.
        samples: Some(BUFFER_FRAMES),
    };
    let audio = sdl.audio()?;
    // `None` asks for the default device.
    audio.open_playback(None, &wanted, |_| Mixer::default())
}
