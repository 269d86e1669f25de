//! Which sounds are playing, and how. Each is a voice, which the platform mixes and plays.
//!
//! An *effect* plays once, to its end. A *held* sound goes on until it is told to end: it is either
//! music, or a sound that the game asks for in every update with `keep_playing`.

mod voice;

use std::collections::BTreeMap;
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};
use std::sync::Arc;

use kit::abi::VoiceOptions;
use kit::{STEP, Sound};

pub use voice::{Changes, Voice};

use crate::assets::{Assets, SoundClip};
use crate::say::Warnings;
use voice::{FADE_SECONDS, VOLUME, clamped};

/// This limits two things separately: how many effects may be waiting to start, and how many sounds
/// may be held before `keep_playing` refuses another.
const MAX_VOICES: usize = 64;

/// The shortest fade for `keep_playing`. A sudden stop or change of volume would click.
const MIN_FADE_SECONDS: f32 = STEP;

/// What is playing. This belongs to the host, so sound goes on through reloads.
#[allow(missing_docs)]
pub struct Audio {
    pub master_volume: f32,
    pub effects_volume: f32,
    pub music_volume: f32,
    /// While set, every voice is paused where it is, and new effects are dropped.
    pub is_paused: bool,
    /// The effects that the platform has yet to be given, oldest first.
    waiting_effects: Vec<Effect>,
    /// The held sounds that are playing.
    held: BTreeMap<HeldKey, Held>,
    /// The held sounds that have ended since the last [`Audio::take_changes`].
    ended: BTreeMap<HeldKey, Held>,
    warnings: Warnings,
}

/// A sound that plays once, to its end.
struct Effect {
    name: String,
    sound: Sound,
}

#[derive(PartialEq, Eq, PartialOrd, Ord, Hash)]
struct HeldKey {
    /// The name of the sound's file.
    name: String,
    started_by: StartedBy,
}

#[derive(PartialEq, Eq, PartialOrd, Ord, Hash)]
enum StartedBy {
    /// The sound goes on until other music replaces it.
    PlayMusic,
    /// The sound goes on for as long as each update asks for it.
    KeepPlaying { id: u32 },
}

/// A sound that goes on until it is told to end.
struct Held {
    sound: Sound,
    options: VoiceOptions,
    /// The number of updates since it began.
    age: u32,
    /// Whether the update that is under way has asked for it.
    is_wanted: bool,
}

impl Default for Audio {
    fn default() -> Self {
        Self {
            master_volume: 1.0,
            effects_volume: 1.0,
            music_volume: 1.0,
            is_paused: false,
            waiting_effects: Vec::new(),
            held: BTreeMap::new(),
            ended: BTreeMap::new(),
            warnings: Warnings::default(),
        }
    }
}

impl Audio {
    /// Returns the voices for the platform. There is one for each held sound that is still playing.
    /// There is also one for each effect that has begun, and each held sound that has ended, since the
    /// last call.
    pub fn take_changes(&mut self, assets: &mut Assets) -> Changes {
        let mut voices = self.take_ready_effects(assets);
        for (key, held) in std::mem::take(&mut self.ended) {
            if let Some(clip) = assets.sound(&key.name) {
                voices.push(held.ending_voice(&key, clip));
            }
        }
        for (key, held) in &self.held {
            if let Some(clip) = assets.sound(&key.name) {
                if held.options.is_looped != 0
                    && let Some(problem) = &clip.loop_problem
                {
                    self.warnings
                        .warn(format!("all of `{}` repeats, since {problem}", key.name));
                }
                voices.push(held.voice(key, clip));
            }
        }
        let master_volume = clamped(self.master_volume, VOLUME);
        Changes {
            voices,
            effects_volume: master_volume * clamped(self.effects_volume, VOLUME),
            music_volume: master_volume * clamped(self.music_volume, VOLUME),
            is_paused: self.is_paused,
        }
    }

    /// Takes the waiting effects whose clips have loaded. An effect with no clip keeps waiting while
    /// any sound is being decoded, since that sound may be its clip. If none is, the effect is dropped.
    fn take_ready_effects(&mut self, assets: &mut Assets) -> Vec<Voice> {
        let mut voices = Vec::new();
        for effect in std::mem::take(&mut self.waiting_effects) {
            if let Some(clip) = assets.sound(&effect.name) {
                voices.push(Voice::new(clip, effect.sound));
            } else if assets.is_decoding() {
                self.waiting_effects.push(effect);
            }
        }
        voices
    }

    pub(crate) fn play(&mut self, name: &str, sound: Sound, assets: &mut Assets) {
        // The sound is loaded first, so that a missing file is reported even while paused. A sound with no
        // clip may still play later, if it is being decoded.
        let may_play = assets.sound(name).is_some() || assets.is_decoding();
        if !may_play || self.is_paused {
            return;
        }
        if self.waiting_effects.len() >= MAX_VOICES {
            self.waiting_effects.remove(0);
        }
        let name = name.to_owned();
        self.waiting_effects.push(Effect { name, sound });
    }

    pub(crate) fn keep_playing(&mut self, name: &str, sound: Sound, options: VoiceOptions) {
        let key = HeldKey {
            name: name.to_owned(),
            started_by: StartedBy::KeepPlaying { id: options.id },
        };
        if self.held.len() < MAX_VOICES || self.held.contains_key(&key) {
            self.hold(key, sound, options);
        } else {
            self.warnings.warn(format!(
                "`keep_playing` is over the limit of {MAX_VOICES} sounds at once"
            ));
        }
    }

    /// Fades the named music to `volume`, and fades all other music out. An empty name means silence.
    pub(crate) fn set_music(&mut self, name: &str, volume: f32, fade_seconds: f32) {
        let other_music = self
            .held
            .extract_if(.., |key, _| key.is_from_play_music() && key.name != name);
        for (key, mut held) in other_music {
            held.options.fade_seconds = fade_seconds;
            self.ended.insert(key, held);
        }
        if name.is_empty() {
            return;
        }
        let key = HeldKey {
            name: name.to_owned(),
            started_by: StartedBy::PlayMusic,
        };
        let sound = Sound {
            volume,
            ..Sound::default()
        };
        // `VoiceOptions` has numbers in place of booleans, and 1 is true. Music has no use for the id.
        let options = VoiceOptions {
            id: 0,
            is_looped: 1,
            is_music: 1,
            fade_seconds,
        };
        self.hold(key, sound, options);
    }

    /// Ends each sound of `keep_playing` that this update has not asked for.
    pub(crate) fn end_update(&mut self) {
        let is_over = |key: &HeldKey, held: &mut Held| !key.is_from_play_music() && !held.is_wanted;
        for (key, held) in self.held.extract_if(.., is_over) {
            self.ended.insert(key, held);
        }
        for held in self.held.values_mut() {
            held.age = held.age.saturating_add(1);
            held.is_wanted = false;
        }
    }

    /// Starts a held sound, or gives new settings to one that is playing.
    fn hold(&mut self, key: HeldKey, sound: Sound, options: VoiceOptions) {
        let age = self.held.get(&key).map_or(0, |it| it.age);
        let held = Held {
            sound,
            options,
            age,
            is_wanted: true,
        };
        self.held.insert(key, held);
    }
}

impl HeldKey {
    fn is_from_play_music(&self) -> bool {
        self.started_by == StartedBy::PlayMusic
    }

    fn voice_id(&self) -> u64 {
        BuildHasherDefault::<DefaultHasher>::new().hash_one(self)
    }
}

impl Held {
    fn voice(&self, key: &HeldKey, clip: Arc<SoundClip>) -> Voice {
        let mut fade_seconds = clamped(self.options.fade_seconds, FADE_SECONDS);
        // The age is already 1 at the end of the update in which a sound began.
        let is_past_first_update = self.age > 1;
        if !key.is_from_play_music() && is_past_first_update {
            // For `keep_playing`, `fade_seconds` is the length of the fade-in. A later change of volume
            // takes only the time that is left of that fade-in.
            let seconds_left = fade_seconds - self.age as f32 * STEP;
            fade_seconds = seconds_left.max(MIN_FADE_SECONDS);
        }
        Voice {
            id: Some(key.voice_id()),
            fade_seconds,
            repeats: self.options.is_looped != 0,
            is_music: self.options.is_music != 0,
            ..Voice::new(clip, self.sound)
        }
    }

    fn ending_voice(&self, key: &HeldKey, clip: Arc<SoundClip>) -> Voice {
        let mut fade_seconds = clamped(self.options.fade_seconds, FADE_SECONDS);
        if !key.is_from_play_music() {
            fade_seconds = fade_seconds.max(MIN_FADE_SECONDS);
        }
        Voice {
            volume: 0.0,
            fade_seconds,
            is_ending: true,
            ..self.voice(key, clip)
        }
    }
}
