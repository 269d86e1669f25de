//! The voices that the core gives to the platform's mixer. A *voice* is one sound that is playing.

use std::ops::RangeInclusive;
use std::sync::Arc;

use kit::Sound;

use crate::assets::SoundClip;

// What the game asks for is clamped to these.
pub const VOLUME: RangeInclusive<f32> = 0.0..=16.0;
const PITCH: RangeInclusive<f32> = 0.01..=100.0;
const PAN: RangeInclusive<f32> = -1.0..=1.0;
pub const FADE_SECONDS: RangeInclusive<f32> = 0.0..=3600.0;

/// The voices that the mixer should start or change, and the settings for all voices.
#[allow(missing_docs)]
pub struct Changes {
    /// Each voice is new, or replaces the playing voice that has the same id.
    pub voices: Vec<Voice>,
    /// Both this and `music_volume` are already multiplied by the master volume.
    pub effects_volume: f32,
    pub music_volume: f32,
    pub is_paused: bool,
}

/// One sound as it should play. All its numbers are in range.
pub struct Voice {
    /// Lets a later `Voice` change this one. An *effect*, which simply plays once to its end, has no id.
    pub id: Option<u64>,
    /// The decoded sound. If its file is edited, the voice goes on from the same moment in the new clip.
    pub clip: Arc<SoundClip>,
    /// The volume to fade to. A new voice starts from silence.
    pub volume: f32,
    /// How long the fade takes. A later `Voice` with the same `volume` does not restart the fade.
    pub fade_seconds: f32,
    /// How fast the clip is played. 1.0 is normal.
    pub pitch: f32,
    /// From -1.0 at the left to 1.0 at the right.
    pub pan: f32,
    /// Whether the voice loops over its clip's `loop_frames`.
    pub repeats: bool,
    /// Whether the voice follows the music's volume, and not that of effects.
    pub is_music: bool,
    /// Whether the voice is over once it has faded to nothing. If the game asks for the same sound again
    /// during that fade, a looping voice carries on from where it is, and any other starts anew.
    pub is_ending: bool,
}

impl Voice {
    pub(super) fn new(clip: Arc<SoundClip>, sound: Sound) -> Self {
        Self {
            id: None,
            clip,
            volume: clamped(sound.volume, VOLUME),
            fade_seconds: 0.0,
            pitch: clamped(sound.pitch, PITCH),
            pan: clamped(sound.pan, PAN),
            repeats: false,
            is_music: false,
            is_ending: false,
        }
    }
}

/// Like `clamp`, but NaN counts as zero.
pub fn clamped(value: f32, range: RangeInclusive<f32>) -> f32 {
    let value = if value.is_nan() { 0.0 } else { value };
    value.clamp(*range.start(), *range.end())
}
