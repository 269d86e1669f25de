//! Mixes the core's voices into samples.

use host_core::assets::Clip;
use host_core::audio::{Changes, Voice};
use kit::{Vec2, vec2};

/// Frames a second of what is mixed.
pub const RATE: u32 = 48_000;

/// Past this many effects, the oldest gives way.
const MAX_EFFECTS: usize = 64;

/// How long a change of pan or of a volume setting takes, in seconds. A sudden one would click.
const GLIDE: f32 = 0.01;

/// Everything that is playing.
#[derive(Default)]
pub struct Mixer {
    playing: Vec<Playing>,
    effects_volume: f32,
    music_volume: f32,
    is_paused: bool,
}

struct Playing {
    voice: Voice,
    /// In seconds, so that it means the same when the clip is swapped.
    position: f64,
    /// On its way to the voice's volume.
    volume: f32,
    change_per_frame: f32,
    /// For the left and the right, once it has begun.
    gains: Option<Vec2>,
}

impl Mixer {
    /// Starts, changes and ends voices.
    pub fn follow(&mut self, changes: Changes) {
        (self.effects_volume, self.music_volume) = (changes.effects_volume, changes.music_volume);
        self.is_paused = changes.is_paused;
        for voice in changes.voices {
            let is_same = |it: &&mut Playing| voice.id.is_some() && it.voice.id == voice.id;
            match self.playing.iter_mut().find(is_same) {
                Some(playing) => playing.change_to(voice),
                None => self.playing.push(Playing::new(voice)),
            }
        }
        let is_effect = |it: &Playing| it.voice.id.is_none();
        let spare = self
            .playing
            .iter()
            .filter(|it| is_effect(it))
            .count()
            .saturating_sub(MAX_EFFECTS);
        self.playing
            .extract_if(.., |it| is_effect(it))
            .take(spare)
            .for_each(drop);
        self.drop_ended();
    }

    /// Fills `out` with what comes next: left and right in turn.
    pub fn mix(&mut self, out: &mut [f32]) {
        out.fill(0.0);
        if self.is_paused {
            return;
        }
        for playing in &mut self.playing {
            let setting = if playing.voice.is_music {
                self.music_volume
            } else {
                self.effects_volume
            };
            playing.add_to(out.as_chunks_mut().0, setting);
        }
        out.iter_mut().for_each(|it| *it = it.clamp(-1.0, 1.0));
        self.drop_ended();
    }

    /// One with an id stays after its clip has ended, or being asked for would start it again.
    fn drop_ended(&mut self) {
        self.playing.retain(
            |Playing {
                 voice,
                 position,
                 volume,
                 ..
             }| match voice.id {
                Some(_) => !voice.is_ending || *volume > 0.0,
                None => *position < voice.clip.seconds(),
            },
        );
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

    fn change_to(&mut self, voice: Voice) {
        if self.voice.is_ending && !voice.is_ending && !voice.repeats {
            self.position = 0.0;
        }
        // Being asked again in every frame must not slow a fade that is under way.
        if voice.volume != self.voice.volume || voice.fade_seconds == 0.0 {
            self.change_per_frame = (voice.volume - self.volume).abs() / frames_of_fade(&voice);
        }
        self.voice = voice;
    }

    fn add_to(&mut self, out: &mut [[f32; 2]], setting: f32) {
        let Voice {
            clip,
            volume,
            pitch,
            pan,
            repeats,
            ..
        } = &self.voice;
        let wanted = vec2(1.0 - pan, 1.0 + pan).min(Vec2::ONE) * setting;
        let gains = self.gains.get_or_insert(wanted);
        let (tick, seconds) = (f64::from(*pitch) / f64::from(RATE), clip.seconds());
        let period = if *repeats {
            clip.frames.len()
        } else {
            usize::MAX
        };
        let glide = Vec2::splat(1.0 / (GLIDE * RATE as f32));
        for frame in out {
            self.volume +=
                (volume - self.volume).clamp(-self.change_per_frame, self.change_per_frame);
            *gains += (wanted - *gains).clamp(-glide, glide);
            *frame = (Vec2::from(*frame)
                + sample(clip, self.position, period) * *gains * self.volume)
                .into();
            self.position += tick;
            if *repeats && self.position >= seconds {
                self.position %= seconds;
            }
        }
    }
}

fn frames_of_fade(voice: &Voice) -> f32 {
    (voice.fade_seconds * RATE as f32).max(1.0)
}

/// The sound at a moment, between two frames. After `period` frames it starts again.
fn sample(clip: &Clip, seconds: f64, period: usize) -> Vec2 {
    let exact = seconds * f64::from(clip.rate);
    let frame = |index: usize| {
        let [left, right] = clip.frames.get(index % period).copied().unwrap_or_default();
        vec2(left.into(), right.into()) / 32768.0
    };
    let index = exact as usize;
    frame(index).lerp(
        frame(index.saturating_add(1)),
        (exact - index as f64) as f32,
    )
}
