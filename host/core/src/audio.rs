//! Which voices sound, and how. The platform plays them.

use std::collections::BTreeMap;
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};
use std::sync::Arc;

use kit::abi::Sustain;
use kit::{STEP, Sound};

use crate::assets::{Assets, Clip};
use crate::say::Warnings;

/// The most effects that wait for the platform or for their decoding, and the most sounds that the
/// game can keep playing.
const MAX_VOICES: usize = 64;

/// Belongs to the host, so sound goes on through reloads.
#[allow(missing_docs)]
pub struct Audio {
    pub master_volume: f32,
    pub effects_volume: f32,
    pub music_volume: f32,
    /// While set, there is silence, nothing moves on, and new effects are dropped.
    pub is_paused: bool,
    /// Those that the platform has yet to be given.
    effects: Vec<(String, Sound)>,
    held: BTreeMap<Key, Held>,
    /// Those that have ended since the platform last asked.
    ended: BTreeMap<Key, Held>,
    warnings: Warnings,
}

/// A file's name, and the id that `keep_playing` was given. `play_music` has none.
type Key = (String, Option<u32>);

/// A sound that goes on until it is told to end.
struct Held {
    sound: Sound,
    sustain: Sustain,
    /// For how many updates it has gone on, and whether the one under way has asked for it.
    age: u32,
    is_wanted: bool,
}

/// What the platform should do now.
#[allow(missing_docs)]
pub struct Changes {
    /// Each is new, or replaces the one with its id.
    pub voices: Vec<Voice>,
    /// Both have the master volume in them.
    pub effects_volume: f32,
    pub music_volume: f32,
    pub is_paused: bool,
}

/// One sound as it should play. All its numbers are in range.
pub struct Voice {
    /// An effect has none, and simply plays to its end.
    pub id: Option<u64>,
    /// If its file is saved, it goes on from the same moment of the new clip.
    pub clip: Arc<Clip>,
    /// What to fade to. A new voice starts from nothing.
    pub volume: f32,
    /// How long that takes. While the volume stays the same, a fade that is under way goes on.
    pub fade_seconds: f32,
    /// Its speed.
    pub pitch: f32,
    /// From -1.0 at the left to 1.0 at the right.
    pub pan: f32,
    /// It loops.
    pub repeats: bool,
    /// Which of the two volumes it has.
    pub is_music: bool,
    /// Once it has faded to nothing, it is over. If its id comes again before that, a loop carries
    /// on, and any other sound starts anew.
    pub is_ending: bool,
}

impl Default for Audio {
    fn default() -> Self {
        Self {
            master_volume: 1.0,
            effects_volume: 1.0,
            music_volume: 1.0,
            is_paused: false,
            effects: Vec::new(),
            held: BTreeMap::new(),
            ended: BTreeMap::new(),
            warnings: Warnings::default(),
        }
    }
}

impl Audio {
    /// The effects that have begun since this was last asked, and every voice that has an id.
    pub fn take_changes(&mut self, assets: &mut Assets) -> Changes {
        let mut voices = Vec::new();
        // An effect waits for as long as its file may be being decoded.
        self.effects
            .retain(|(name, sound)| match assets.sound(name) {
                Some(clip) => {
                    voices.push(Voice::new(clip, *sound));
                    false
                }
                None => assets.is_decoding(),
            });
        let ended = std::mem::take(&mut self.ended);
        for (all, is_ending) in [(&ended, true), (&self.held, false)] {
            voices.extend(
                all.iter()
                    .filter_map(|(key, it)| Some(it.voice(key, assets.sound(&key.0)?, is_ending))),
            );
        }
        Changes {
            voices,
            effects_volume: loudness(self.master_volume) * loudness(self.effects_volume),
            music_volume: loudness(self.master_volume) * loudness(self.music_volume),
            is_paused: self.is_paused,
        }
    }

    pub(crate) fn play(&mut self, name: &str, sound: Sound, assets: &mut Assets) {
        // A missing file is reported even while paused.
        let may_play = assets.sound(name).is_some() || assets.is_decoding();
        if may_play && !self.is_paused {
            self.effects
                .drain(..self.effects.len().saturating_sub(MAX_VOICES - 1));
            self.effects.push((name.to_owned(), sound));
        }
    }

    pub(crate) fn keep_playing(&mut self, name: &str, sound: Sound, sustain: Sustain) {
        let key = (name.to_owned(), Some(sustain.id));
        if self.held.len() < MAX_VOICES || self.held.contains_key(&key) {
            self.hold(key, sound, sustain);
        } else {
            self.warnings.warn(format!(
                "`keep_playing` is over the limit of {MAX_VOICES} sounds at once"
            ));
        }
    }

    /// Fades this music to a volume and all other music out. No name means silence.
    pub(crate) fn set_music(&mut self, name: &str, volume: f32, fade_seconds: f32) {
        for (key, mut other) in self
            .held
            .extract_if(.., |key, _| key.1.is_none() && key.0 != name)
        {
            other.sustain.fade_seconds = fade_seconds;
            self.ended.insert(key, other);
        }
        if !name.is_empty() {
            let sustain = Sustain {
                id: 0,
                repeats: 1,
                is_music: 1,
                fade_seconds,
            };
            self.hold(
                (name.to_owned(), None),
                Sound {
                    volume,
                    ..Sound::default()
                },
                sustain,
            );
        }
    }

    /// Ends each sound that this update has not kept playing.
    pub(crate) fn end_update(&mut self) {
        self.ended.extend(
            self.held
                .extract_if(.., |key, it| key.1.is_some() && !it.is_wanted),
        );
        for held in self.held.values_mut() {
            (held.age, held.is_wanted) = (held.age.saturating_add(1), false);
        }
    }

    fn hold(&mut self, key: Key, sound: Sound, sustain: Sustain) {
        let (age, is_wanted) = (self.held.get(&key).map_or(0, |it| it.age), true);
        self.held.insert(
            key,
            Held {
                sound,
                sustain,
                age,
                is_wanted,
            },
        );
    }
}

impl Held {
    fn voice(&self, key: &Key, clip: Arc<Clip>, is_ending: bool) -> Voice {
        let fade = within(self.sustain.fade_seconds, 0.0, 3600.0);
        let voice = Voice::new(clip, self.sound);
        Voice {
            id: Some(BuildHasherDefault::<DefaultHasher>::new().hash_one(key)),
            volume: if is_ending { 0.0 } else { voice.volume },
            // A sudden stop, or a sudden change of volume, would click.
            fade_seconds: match key.1 {
                None => fade,
                Some(_) if is_ending => fade.max(STEP),
                Some(_) if self.age <= 1 => fade,
                Some(_) => (fade - self.age as f32 * STEP).max(STEP),
            },
            repeats: self.sustain.repeats != 0,
            is_music: self.sustain.is_music != 0,
            is_ending,
            ..voice
        }
    }
}

impl Voice {
    fn new(clip: Arc<Clip>, sound: Sound) -> Self {
        Self {
            id: None,
            clip,
            volume: loudness(sound.volume),
            fade_seconds: 0.0,
            pitch: within(sound.pitch, 0.01, 100.0),
            pan: within(sound.pan, -1.0, 1.0),
            repeats: false,
            is_music: false,
            is_ending: false,
        }
    }
}

fn loudness(volume: f32) -> f32 {
    within(volume, 0.0, 16.0)
}

/// Like `clamp`, but NaN counts as zero.
fn within(value: f32, least: f32, most: f32) -> f32 {
    if value.is_nan() { 0.0 } else { value }.clamp(least, most)
}
