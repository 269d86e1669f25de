//! Sounds that go on for as long as the game keeps asking for them.

use crate::Sound;
use crate::abi::{Host, VoiceOptions};

/// A sound for `Context::keep_playing`, with its volume and other settings.
///
/// ```
/// # extern crate kit as shared; use shared::prelude::*;
/// use shared::sound::Voice;
///
/// fn hum(speed: f32, cx: &Context) {
///     if speed > 0.0 {
///         cx.keep_playing(Voice::looped("engine.wav").pitch(1.0 + speed / 200.0).fade(0.3));
///     }
/// }
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
#[must_use]
pub struct Voice<'a> {
    name: &'a str,
    /// The volume, the pitch and the pan.
    sound: Sound,
    /// The other settings. They go to the host as plain numbers, so each flag is a `u32`.
    options: VoiceOptions,
}

impl<'a> Voice<'a> {
    /// A sound that starts again whenever it ends, such as footsteps.
    pub fn looped(name: &'a str) -> Self {
        let mut voice = Self::once(name);
        voice.options.is_looped = u32::from(true);
        voice
    }

    /// A sound that plays to its end unless it is stopped first, such as speech.
    pub fn once(name: &'a str) -> Self {
        Self {
            name,
            sound: Sound::default(),
            // All zeros: not looped, not music, with no fade and the id 0.
            options: bytemuck::Zeroable::zeroed(),
        }
    }

    /// 1.0 is as recorded.
    pub fn volume(mut self, volume: f32) -> Self {
        self.sound.volume = volume;
        self
    }

    /// 2.0 is an octave higher, and twice as fast.
    pub fn pitch(mut self, pitch: f32) -> Self {
        self.sound.pitch = pitch;
        self
    }

    /// From -1.0 at the left to 1.0 at the right.
    pub fn pan(mut self, pan: f32) -> Self {
        self.sound.pan = pan;
        self
    }

    /// How many seconds the voice takes to fade in, and to fade out once the game stops asking for it.
    pub fn fade(mut self, seconds: f32) -> Self {
        self.options.fade_seconds = seconds;
        self
    }

    /// Lets one file play as several voices at once, such as a crackle for each torch: give each its
    /// own id. The default is 0.
    pub fn id(mut self, id: u32) -> Self {
        self.options.id = id;
        self
    }

    /// Makes the voice follow the music volume, in place of the effects volume.
    pub fn music(mut self) -> Self {
        self.options.is_music = u32::from(true);
        self
    }

    pub(crate) fn send(&self, host: &Host) {
        host.keep_playing(self.name, &self.sound, &self.options);
    }
}
