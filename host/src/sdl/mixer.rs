//! Mixes voices into samples. A *voice* is one sound that the core wants played, with its volume, pitch
//! and pan.

use std::collections::VecDeque;

use host_core::assets::SoundClip;
use host_core::audio::{Changes, Voice};
use kit::{Vec2, vec2};

use super::limiter::{Block, Limiter};

/// How many frames are mixed for each second of sound. A frame is a left and a right sample.
pub const RATE: u32 = 48_000;

/// The most sound effects that play at once. If there are more, the oldest are stopped.
const MAX_EFFECTS: usize = 64;

/// How long a change of pan or of a volume setting takes, in seconds. A sudden one would click.
const GLIDE: f32 = 0.01;

/// Dividing by this brings a clip's `i16` samples into the range from -1 to 1.
const FULL_SCALE: f32 = 32768.0;

/// Everything that is playing.
#[derive(Default)]
pub struct Mixer {
    playing: Vec<Playing>,
    effects_volume: f32,
    music_volume: f32,
    is_paused: bool,
    limiter: Limiter,
    /// Samples that have been mixed and limited, but not yet asked for.
    ready: VecDeque<f32>,
}

/// A voice, and how far the mixer has got with it.
struct Playing {
    voice: Voice,
    /// How much has been played. This is in seconds, so it still holds if the clip is swapped.
    position: f64,
    /// The volume just now, which moves towards `voice.volume`.
    volume: f32,
    /// How far `volume` moves with each frame of sound.
    change_per_frame: f32,
    /// How loud the left and the right are, given the pan and the volume setting. This is `None`
    /// until the voice is first mixed, so that the voice starts with no glide.
    gains: Option<Vec2>,
}

impl Mixer {
    /// Starts, changes and ends voices.
    pub fn follow(&mut self, changes: Changes) {
        self.effects_volume = changes.effects_volume;
        self.music_volume = changes.music_volume;
        self.is_paused = changes.is_paused;
        for voice in changes.voices {
            match self.playing.iter_mut().find(|it| it.has_id_of(&voice)) {
                Some(playing) => playing.change_to(voice),
                None => self.playing.push(Playing::new(voice)),
            }
        }
        self.drop_oldest_effects();
        self.drop_ended();
    }

    /// Fills `out` with the next samples, left and right in turn.
    pub fn mix(&mut self, out: &mut [f32]) {
        out.fill(0.0);
        if self.is_paused {
            return;
        }
        while self.ready.len() < out.len() {
            let block = self.mix_block();
            if let Some(limited) = self.limiter.push(block) {
                self.ready.extend(limited.as_flattened());
            }
        }
        let ready = self.ready.drain(..out.len());
        for (place, sample) in out.iter_mut().zip(ready) {
            *place = sample;
        }
        self.drop_ended();
    }

    fn mix_block(&mut self) -> Block {
        let mut block = [[0.0; 2]; _];
        for playing in &mut self.playing {
            let volume_setting = if playing.voice.is_music {
                self.music_volume
            } else {
                self.effects_volume
            };
            playing.add_to(&mut block, volume_setting);
        }
        block
    }

    /// Stops the oldest effects, until at most [`MAX_EFFECTS`] are left.
    fn drop_oldest_effects(&mut self) {
        let effects = self.playing.iter().filter(|it| it.is_effect()).count();
        let too_many = effects.saturating_sub(MAX_EFFECTS);
        let oldest_first = self.playing.extract_if(.., |it| it.is_effect());
        // `extract_if` is lazy, so it removes only the effects that this loop reaches.
        for effect in oldest_first.take(too_many) {
            drop(effect);
        }
    }

    fn drop_ended(&mut self) {
        self.playing.retain(Playing::is_alive);
    }
}

impl Playing {
    fn new(voice: Voice) -> Self {
        Self {
            position: 0.0,
            volume: 0.0,
            change_per_frame: voice.volume / frames_of_fade(&voice),
            gains: None,
            voice,
        }
    }

    /// An effect plays once, and has no id by which the game could change it.
    fn is_effect(&self) -> bool {
        self.voice.id.is_none()
    }

    fn has_id_of(&self, voice: &Voice) -> bool {
        voice.id.is_some() && self.voice.id == voice.id
    }

    fn is_alive(&self) -> bool {
        if self.is_effect() {
            self.position < self.voice.clip.seconds()
        } else {
            // A voice with an id stays until the core ends it and it has faded out, even if its clip is
            // over. The core keeps sending such a voice, so a dropped one would start again.
            !self.voice.is_ending || self.volume > 0.0
        }
    }

    fn change_to(&mut self, voice: Voice) {
        let is_wanted_again = self.voice.is_ending && !voice.is_ending;
        if is_wanted_again && !voice.repeats {
            self.position = 0.0;
        }
        // Work out the fade's rate only for a new volume, or for a change that must be instant.
        // The core keeps sending the same voice, and a new rate each time would slow the fade down.
        if voice.volume != self.voice.volume || voice.fade_seconds == 0.0 {
            self.change_per_frame = (voice.volume - self.volume).abs() / frames_of_fade(&voice);
        }
        self.voice = voice;
    }

    /// Adds this voice's next frames to `out`, and moves its position on.
    fn add_to(&mut self, out: &mut [[f32; 2]], volume_setting: f32) {
        let voice = &self.voice;
        let clip = &*voice.clip;
        let loop_start = clip.loop_frames.start as f64 / f64::from(clip.rate);
        let loop_end = clip.loop_frames.end as f64 / f64::from(clip.rate);
        let seconds_per_frame = f64::from(voice.pitch) / f64::from(RATE);
        // Panning makes the far side quieter, and leaves the near side as it is.
        let panned = vec2(1.0 - voice.pan, 1.0 + voice.pan).min(Vec2::ONE);
        let wanted_gains = panned * volume_setting;
        let gains = self.gains.get_or_insert(wanted_gains);
        let gain_step = Vec2::splat(1.0 / (GLIDE * RATE as f32));
        let volume_step = self.change_per_frame;

        for frame in out {
            // The volume and the gains each move towards their target, by one step at most.
            self.volume += (voice.volume - self.volume).clamp(-volume_step, volume_step);
            *gains += (wanted_gains - *gains).clamp(-gain_step, gain_step);
            let sound = sample(clip, self.position, voice.repeats) * *gains * self.volume;
            *frame = (Vec2::from(*frame) + sound).into();
            self.position += seconds_per_frame;
            if voice.repeats && self.position >= loop_end {
                let into_loop = (self.position - loop_start) % (loop_end - loop_start);
                self.position = loop_start + into_loop;
            }
        }
    }
}

/// How many frames a voice's fade takes. This is at least 1, so it is safe to divide by.
fn frames_of_fade(voice: &Voice) -> f32 {
    (voice.fade_seconds * RATE as f32).max(1.0)
}

/// A clip's sound at a moment, blended from the two nearest frames.
fn sample(clip: &SoundClip, seconds: f64, repeats: bool) -> Vec2 {
    let frame = |index: usize| {
        let is_past_loop = repeats && index >= clip.loop_frames.end;
        let index = if is_past_loop {
            clip.loop_frames.start
        } else {
            index
        };
        let [left, right] = clip.frames.get(index).copied().unwrap_or_default();
        vec2(left.into(), right.into()) / FULL_SCALE
    };
    let exact_index = seconds * f64::from(clip.rate);
    let index = exact_index as usize;
    let fraction = (exact_index - index as f64) as f32;
    let before = frame(index);
    let after = frame(index.saturating_add(1));
    before.lerp(after, fraction)
}
