//! Mixes sounds into samples. It knows nothing of devices or files.

use std::sync::Arc;

use kit::{Sound, Vec2, vec2};

use crate::assets::Clip;

/// Frames a second of what is mixed.
pub const RATE: u32 = 48_000;

/// Past this many, the oldest effect gives way.
const MAX_EFFECTS: usize = 64;

/// Everything that is playing.
pub struct Mixer {
    /// Scales it all.
    pub master_volume: f32,
    /// While set, there is silence and nothing moves on.
    pub is_paused: bool,
    effects: Vec<Effect>,
    tracks: Vec<Track>,
}

struct Effect {
    clip: Arc<Clip>,
    /// In seconds, so that it means the same when the clip is swapped.
    position: f64,
    pitch: f64,
    gains: Vec2,
}

/// Music that is playing, or fading out.
struct Track {
    name: String,
    /// `None` until it is decoded.
    clip: Option<Arc<Clip>>,
    position: f64,
    volume: f32,
    target: f32,
    change_per_frame: f32,
    is_current: bool,
}

impl Default for Mixer {
    fn default() -> Self {
        Self {
            master_volume: 1.0,
            is_paused: false,
            effects: Vec::new(),
            tracks: Vec::new(),
        }
    }
}

impl Mixer {
    /// Starts an effect.
    pub fn play(&mut self, clip: Arc<Clip>, sound: Sound) {
        if self.effects.len() == MAX_EFFECTS {
            self.effects.remove(0);
        }
        let pan = within(sound.pan, -1.0, 1.0);
        self.effects.push(Effect {
            clip,
            position: 0.0,
            pitch: within(sound.pitch, 0.01, 100.0).into(),
            gains: vec2(1.0 - pan, 1.0 + pan).min(Vec2::ONE) * loudness(sound.volume),
        });
    }

    /// Fades this music to a volume and all other music out. No name means silence.
    pub fn set_music(&mut self, name: &str, volume: f32, fade_seconds: f32) {
        if !name.is_empty() && !self.tracks.iter().any(|it| it.name == name) {
            // Only what was audible last is worth fading out.
            self.tracks.retain(|it| it.volume > 0.0);
            self.tracks.push(Track {
                name: name.to_owned(),
                clip: None,
                position: 0.0,
                volume: 0.0,
                target: 0.0,
                change_per_frame: 0.0,
                is_current: true,
            });
        }
        let frames = (within(fade_seconds, 0.0, 3600.0) * RATE as f32).max(1.0);
        for track in &mut self.tracks {
            track.is_current = track.name == name;
            let target = if track.is_current {
                loudness(volume)
            } else {
                0.0
            };
            // Asking again in every update must not slow a fade that is under way.
            if std::mem::replace(&mut track.target, target) != target || frames == 1.0 {
                track.change_per_frame = (target - track.volume).abs() / frames;
            }
        }
    }

    /// The names of the music that is playing.
    pub fn music(&self) -> Vec<String> {
        self.tracks.iter().map(|it| it.name.clone()).collect()
    }

    /// Gives a piece of music its sound, or a newer version of it, from the same moment on.
    pub fn supply(&mut self, name: &str, clip: &Arc<Clip>) {
        for track in self.tracks.iter_mut().filter(|it| it.name == name) {
            track.clip = Some(clip.clone());
        }
    }

    /// Fills `out` with what comes next: left and right in turn.
    pub fn mix(&mut self, out: &mut [f32]) {
        out.fill(0.0);
        if self.is_paused {
            return;
        }
        let tick = 1.0 / f64::from(RATE);
        for frame in out.as_chunks_mut::<2>().0 {
            let mut sum = Vec2::ZERO;
            for effect in &mut self.effects {
                sum += effect.clip.at(effect.position, usize::MAX) * effect.gains;
                effect.position += effect.pitch * tick;
            }
            for track in &mut self.tracks {
                let Some(clip) = &track.clip else { continue };
                let most = track.change_per_frame;
                track.volume += (track.target - track.volume).clamp(-most, most);
                sum += clip.at(track.position, clip.frames.len()) * track.volume;
                track.position = (track.position + tick) % clip.seconds();
            }
            *frame = (sum * loudness(self.master_volume))
                .clamp(Vec2::NEG_ONE, Vec2::ONE)
                .into();
        }
        self.effects.retain(|it| it.position < it.clip.seconds());
        self.tracks.retain(|it| it.is_current || it.volume > 0.0);
    }
}

impl Clip {
    /// Its length.
    pub fn seconds(&self) -> f64 {
        self.frames.len() as f64 / f64::from(self.rate)
    }

    /// The sound at a moment, between two frames. After `period` frames it starts again.
    fn at(&self, seconds: f64, period: usize) -> Vec2 {
        let exact = seconds * f64::from(self.rate);
        let frame = |index: usize| {
            let [left, right] = self.frames.get(index % period).copied().unwrap_or_default();
            vec2(left.into(), right.into()) / 32768.0
        };
        let index = exact as usize;
        frame(index).lerp(
            frame(index.saturating_add(1)),
            (exact - index as f64) as f32,
        )
    }
}

fn loudness(volume: f32) -> f32 {
    within(volume, 0.0, 16.0)
}

/// Like `clamp`, but NaN counts as zero.
fn within(value: f32, least: f32, most: f32) -> f32 {
    if value.is_nan() { 0.0 } else { value }.clamp(least, most)
}
