//! What the game's calls sound like.

use host::sdl::{Mixer, RATE};
use shared::prelude::*;
use shared::sound::Voice;

use crate::support::hearing::{LEFT, RIGHT, assert_near, hear};
use crate::support::in_process::InProcess;
use crate::support::wav_file::{steady, tone};

/// The engine, with a mixer in place of a sound device.
pub struct Speaker {
    pub sdl: InProcess,
    mixer: Mixer,
}

impl Speaker {
    /// `low.wav` and `high.wav` stay at 0.2 and 0.8 for a tenth of a second.
    fn new() -> Self {
        let files = [
            ("low.wav", steady(0.2)),
            ("high.wav", steady(0.8)),
            ("tone.wav", tone(44_100, 1, 16)),
        ];
        Self::with_files(&files)
    }

    pub fn with_files(files: &[(&str, Vec<u8>)]) -> Self {
        Self {
            sdl: InProcess::open(files),
            mixer: Mixer::default(),
        }
    }

    /// The same once this code has run as a game's `load`.
    fn after(load: impl FnMut(&Context)) -> Self {
        let mut speaker = Self::new();
        speaker.sdl.load(load);
        speaker
    }

    /// Runs some code as each update of so many seconds, and returns what is heard.
    pub fn play(&mut self, seconds: f32, mut update: impl FnMut(&Context)) -> Vec<[f32; 2]> {
        let updates = (seconds * 60.0).round() as u32;
        let mut heard = Vec::new();
        for _ in 0..updates {
            self.sdl.update(&mut update);
            let engine = &mut self.sdl.engine;
            let changes = engine.audio.take_changes(&mut engine.assets);
            self.mixer.follow(changes);
            // A device's buffer holds anything, and the mixer must overwrite it all.
            let mut frames = [[9.0; 2]; RATE as usize / 60];
            self.mixer.mix(frames.as_flattened_mut());
            heard.extend(frames);
        }
        heard
    }

    /// The last sample on the left.
    fn level_after(&mut self, seconds: f32, update: impl FnMut(&Context)) -> f32 {
        let frames = self.play(seconds, update);
        frames.last().unwrap()[LEFT]
    }
}

pub fn nothing(_: &Context) {}

fn low_music(cx: &Context) {
    cx.play_music("low.wav", Music::default());
}

fn fade_to_high_music(cx: &Context) {
    let music = Music {
        volume: 1.0,
        fade_seconds: 1.0,
    };
    cx.play_music("high.wav", music);
}

/// The tone at half its volume and twice its pitch, all on the right. So it lasts for 0.25 s.
fn beep(cx: &Context) {
    let sound = Sound {
        volume: 0.5,
        pitch: 2.0,
        pan: 1.0,
    };
    cx.play_with("tone.wav", sound);
}

fn keep(voice: Voice<'static>) -> impl Fn(&Context) {
    move |cx| cx.keep_playing(voice)
}

#[test]
fn an_effect_has_its_pitch() {
    let frames = Speaker::after(beep).play(0.25, nothing);
    assert_near(hear(&frames, RIGHT, RATE).frequency, 880.0);
}

#[test]
fn an_effect_has_its_volume_times_the_master_volume() {
    let mut speaker = Speaker::after(|cx| {
        beep(cx);
        cx.set_master_volume(0.5);
    });
    let frames = speaker.play(0.25, nothing);
    assert_near(hear(&frames, RIGHT, RATE).amplitude, 0.125);
}

#[test]
fn an_effect_that_is_panned_right_is_silent_on_the_left() {
    let frames = Speaker::after(beep).play(0.25, nothing);
    assert_eq!(hear(&frames, LEFT, RATE).amplitude, 0.0);
    assert_near(hear(&frames, RIGHT, RATE).amplitude, 0.25);
}

#[test]
fn an_effect_ends() {
    let mut speaker = Speaker::after(beep);
    speaker.play(0.25, nothing);
    let frames = speaker.play(0.1, nothing);
    assert_near(hear(&frames, RIGHT, RATE).amplitude, 0.0);
}

#[test]
fn an_effect_whose_numbers_are_nan_is_silent_and_spoils_no_other() {
    let nonsense = Sound {
        volume: f32::NAN,
        pitch: f32::NAN,
        pan: f32::NAN,
    };
    let alone = Speaker::after(beep).play(0.35, nothing);
    let mut speaker = Speaker::after(|cx| {
        beep(cx);
        cx.play_with("low.wav", nonsense);
    });
    assert!(speaker.play(0.35, nothing) == alone);
}

#[test]
fn music_loops_with_no_gap() {
    for frame in Speaker::after(low_music).play(0.35, nothing) {
        assert_near(frame[LEFT], 0.2);
    }
}

#[test]
fn new_music_fades_in_as_the_old_fades_out() {
    let mut speaker = Speaker::after(low_music);
    speaker.play(0.35, nothing);
    assert_near(speaker.level_after(0.5, fade_to_high_music), 0.1 + 0.4);
}

#[test]
fn a_pause_silences_music_and_holds_its_fade() {
    let mut speaker = Speaker::after(low_music);
    speaker.play(0.35, nothing);
    speaker.play(0.5, fade_to_high_music);
    speaker.sdl.engine.audio.is_paused = true;
    assert_eq!(speaker.level_after(1.0, nothing), 0.0);
    speaker.sdl.engine.audio.is_paused = false;
    assert_near(speaker.level_after(0.25, fade_to_high_music), 0.05 + 0.6);
}

#[test]
fn music_stops_also_in_the_middle_of_a_crossfade() {
    let mut speaker = Speaker::after(low_music);
    speaker.play(0.35, nothing);
    speaker.play(0.75, fade_to_high_music);
    assert_eq!(speaker.level_after(0.3, |cx| cx.stop_music(0.1)), 0.0);
}

fn hum() -> Voice<'static> {
    Voice::looped("high.wav").fade(0.5)
}

#[test]
fn a_voice_fades_in_and_loops() {
    let mut speaker = Speaker::new();
    assert_near(speaker.level_after(0.25, keep(hum())), 0.4);
    assert_near(speaker.level_after(0.5, keep(hum())), 0.8);
}

#[test]
fn a_voice_follows_its_volume_and_pan_at_once() {
    let mut speaker = Speaker::new();
    speaker.play(0.75, keep(hum()));
    assert_near(speaker.level_after(0.05, keep(hum().volume(0.5))), 0.4);
    assert_near(speaker.level_after(0.05, keep(hum().pan(0.75))), 0.2);
}

#[test]
fn a_voice_follows_its_pitch() {
    let mut speaker = Speaker::new();
    for pitch in [1.0, 1.5] {
        let frames = speaker.play(1.0, keep(Voice::looped("tone.wav").pitch(pitch)));
        assert_near(hear(&frames, LEFT, RATE).frequency, 440.0 * pitch);
    }
}

#[test]
fn a_voice_fades_out_when_it_is_no_longer_asked_for() {
    let mut speaker = Speaker::new();
    speaker.play(0.75, keep(hum().pan(0.75)));
    assert_near(speaker.level_after(0.25, nothing), 0.1);
    assert_eq!(speaker.level_after(0.3, nothing), 0.0);
}

#[test]
fn a_sound_has_one_voice_for_each_id() {
    let two_ids = |cx: &Context| {
        for id in [0, 1, 1] {
            cx.keep_playing(Voice::looped("low.wav").id(id));
        }
    };
    assert_near(Speaker::new().level_after(0.3, two_ids), 0.4);
}

#[test]
fn a_voice_that_does_not_loop_plays_once_each_time_it_is_asked_for() {
    let mut speaker = Speaker::new();
    let once = Voice::once("low.wav").fade(0.02);
    for _ in 0..2 {
        assert_near(speaker.level_after(0.05, keep(once)), 0.2);
        assert_eq!(speaker.level_after(0.3, keep(once)), 0.0);
        speaker.play(STEP, nothing);
    }
}

#[test]
fn effects_and_music_have_volumes_of_their_own() {
    let mut speaker = Speaker::after(low_music);
    for (effects, music, level) in [(0.5, 1.0, 0.8), (0.0, 0.5, 0.2), (1.0, 0.0, 0.8)] {
        let update = |cx: &Context| {
            cx.keep_playing(Voice::looped("high.wav"));
            cx.keep_playing(Voice::looped("low.wav").music());
            cx.set_effects_volume(effects);
            cx.set_music_volume(music);
        };
        assert_near(speaker.level_after(0.1, update), level);
    }
}
