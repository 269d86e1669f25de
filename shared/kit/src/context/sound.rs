//! Sound effects and music: files in `game/assets/`.

use bytemuck::{Pod, Zeroable};

use crate::sound::Voice;
use crate::{Context, Live};

/// How to play a sound effect.
#[derive(Clone, Copy, Debug, PartialEq, Live, Pod, Zeroable)]
#[repr(C)]
pub struct Sound {
    /// 1.0 is as recorded.
    #[live(default = 1.0, range = 0.0..=2.0)]
    pub volume: f32,
    /// 2.0 is an octave higher, and twice as fast.
    #[live(default = 1.0, range = 0.25..=4.0)]
    pub pitch: f32,
    /// From -1.0 at the left to 1.0 at the right.
    #[live(range = -1.0..=1.0)]
    pub pan: f32,
}

impl Default for Sound {
    fn default() -> Self {
        Self::fresh()
    }
}

/// How to play music.
#[derive(Clone, Copy, Debug, PartialEq, Live)]
#[repr(C)]
pub struct Music {
    /// 1.0 is as recorded.
    #[live(default = 1.0, range = 0.0..=2.0)]
    pub volume: f32,
    /// How long the music takes to reach `volume`. Any other music fades out over the same time.
    pub fade_seconds: f32,
}

impl Default for Music {
    fn default() -> Self {
        Self::fresh()
    }
}

impl Context<'_> {
    /// Plays a sound effect as it was recorded.
    pub fn play(&self, name: &str) {
        self.play_with(name, Sound::default());
    }

    /// Plays a sound effect: `cx.play_with("hit.wav", Sound { pitch: 1.2, ..Sound::default() })`.
    pub fn play_with(&self, name: &str, sound: Sound) {
        self.host.play(name, &sound);
    }

    /// Keeps a sound playing for as long as every `update` calls this. The sound follows the volume,
    /// pitch and pan of the latest `voice`. To stop the sound, stop calling this.
    pub fn keep_playing(&self, voice: Voice) {
        voice.send(self.host);
    }

    /// Plays music in a loop, and stops any other music. A piece that is already playing does not
    /// start again, so this can be called from `load` or in every update.
    pub fn play_music(&self, name: &str, music: Music) {
        self.host.music(name, &music.volume, &music.fade_seconds);
    }

    /// Fades the music out.
    pub fn stop_music(&self, fade_seconds: f32) {
        // An empty name stands for silence.
        self.host.music("", &0.0, &fade_seconds);
    }

    /// Scales the volume of all sound. The master volume starts at 1.0.
    pub fn set_master_volume(&self, volume: f32) {
        self.host.master_volume(&volume);
    }

    /// Scales the volume of all sound effects, including those that are playing already.
    pub fn set_effects_volume(&self, volume: f32) {
        self.host.effects_volume(&volume);
    }

    /// Scales the volume of music alone.
    pub fn set_music_volume(&self, volume: f32) {
        self.host.music_volume(&volume);
    }
}
