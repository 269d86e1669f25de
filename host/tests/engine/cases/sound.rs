//! Sound that is too loud together, and music with an intro.

use std::iter;

use host::sdl::RATE;
use host_core::assets::{Decode, SoundClip};
use shared::prelude::*;

use super::file_of;
use crate::sound::{Speaker, nothing};
use crate::support::hearing::{LEFT, assert_near, hear};
use crate::support::messages::assert_says;
use crate::support::wav_file::{wav, with_loop};

fn with_half_level_sound() -> Speaker {
    Speaker::with_files(&[("c.wav", file_of("clip", "c.wav"))])
}

/// What is heard when the sound starts so many times at once.
fn at_once(speaker: &mut Speaker, count: u32) -> Vec<[f32; 2]> {
    speaker.play(STEP, nothing);
    let mut frames = speaker.play(STEP, |cx| {
        for _ in 0..count {
            cx.play("c.wav");
        }
    });
    frames.extend(speaker.play(0.2, nothing));
    frames
}

fn peak(frames: &[[f32; 2]]) -> f32 {
    frames.iter().map(|it| it[LEFT].abs()).fold(0.0, f32::max)
}

#[test]
fn sounds_that_are_too_loud_together_keep_their_shape() {
    let alone = at_once(&mut with_half_level_sound(), 1);
    for count in [3, 64] {
        let together = at_once(&mut with_half_level_sound(), count);
        assert!(peak(&together) <= 1.000001);
        // The gain needs a few milliseconds to settle.
        let settled = together.iter().zip(&alone).skip(RATE as usize / 100);
        for (together, alone) in settled {
            let expected = alone[LEFT] / 0.5;
            assert!(
                (together[LEFT] - expected).abs() < 0.02,
                "{together:?} is not {expected}"
            );
        }
    }
}

#[test]
fn a_sound_has_its_own_level_again_after_a_loud_moment() {
    let mut speaker = with_half_level_sound();
    at_once(&mut speaker, 10);
    speaker.play(1.5, nothing);
    assert_near(peak(&at_once(&mut speaker, 1)), 0.5);
}

fn play_at_once(name: &'static str) -> impl Fn(&Context) {
    let music = Music {
        volume: 1.0,
        fade_seconds: 0.0,
    };
    move |cx| cx.play_music(name, music)
}

#[test]
fn the_intro_of_an_ogg_plays_only_once() {
    let mut speaker = Speaker::with_files(&[("m.ogg", file_of("loop", "m.ogg"))]);
    let intro = speaker.play(0.25, play_at_once("m.ogg"));
    assert_near(hear(&intro, LEFT, RATE).frequency, 880.0);
    for _ in 0..12 {
        assert_near(
            hear(&speaker.play(0.25, nothing), LEFT, RATE).frequency,
            440.0,
        );
    }
}

/// A hundred frames each at 0.2, 0.4 and 0.8. It has an odd number of bytes if it has 8 bits.
fn three_steps(bits: u16) -> Vec<u8> {
    let steps = [(0.2, 100), (0.4, 100), (0.8, 101)];
    wav(
        1000,
        1,
        bits,
        steps
            .into_iter()
            .flat_map(|(level, count)| iter::repeat_n(level, count)),
    )
}

#[test]
fn a_wav_repeats_exactly_the_frames_that_it_marks() {
    for bits in [8, 16] {
        let mut speaker = Speaker::with_files(&[("m.wav", with_loop(three_steps(bits), 100, 199))]);
        assert_near(speaker.play(0.05, play_at_once("m.wav"))[99][LEFT], 0.2);
        speaker.play(0.1, nothing);
        for frame in speaker.play(1.0, nothing) {
            assert_near(frame[LEFT], 0.4);
        }
    }
}

#[test]
fn an_effect_plays_past_its_loop_to_its_end() {
    let mut speaker = Speaker::with_files(&[("m.wav", with_loop(three_steps(16), 100, 199))]);
    speaker.sdl.load(|cx| cx.play("m.wav"));
    assert_near(speaker.play(0.25, nothing).last().unwrap()[LEFT], 0.8);
}

#[test]
fn a_loop_that_starts_past_the_end_is_told_of_and_the_whole_sound_repeats() {
    let clip = SoundClip::decode(with_loop(three_steps(16), 400, 500).into()).unwrap();
    assert_eq!(clip.loop_frames, 0..301);
    assert_says(clip.loop_problem.unwrap(), "starts at frame 400");
}

/// The frames that repeat in `tone.flac`, once it has been given these comments.
fn loop_of_flac(comments: &[&str]) -> std::ops::Range<usize> {
    let sized = |bytes: &[u8]| [&(bytes.len() as u32).to_le_bytes(), bytes].concat();
    let mut content = sized(b"no vendor");
    content.extend((comments.len() as u32).to_le_bytes());
    for comment in comments {
        content.extend(sized(comment.as_bytes()));
    }
    // The file has its magic number, then its stream's details, and then its own comments.
    let mut flac = crate::support::asset("tone.flac");
    let size_at = 4 + 38 + 1;
    let old_size = u32::from_be_bytes([0, flac[size_at], flac[size_at + 1], flac[size_at + 2]]);
    let new_size = &(content.len() as u32).to_be_bytes()[1..];
    flac.splice(
        size_at..size_at + 3 + old_size as usize,
        [new_size, &content].concat(),
    );
    SoundClip::decode(flac.into()).unwrap().loop_frames
}

#[test]
fn loop_points_are_read_however_programs_spell_them() {
    let whole = loop_of_flac(&[]);
    assert_eq!(loop_of_flac(&["LOOPSTART=100", "LOOPLENGTH=50"]), 100..150);
    assert_eq!(loop_of_flac(&["Loop_Start=100", "Loop_End= 150"]), 100..150);
    assert_eq!(
        loop_of_flac(&["LOOPSTART=100", "LOOPLENGTH=0"]),
        100..whole.end
    );
    // The tone lasts half a second.
    assert_eq!(
        loop_of_flac(&["LOOPSTART=0:00.25"]),
        whole.end / 2..whole.end
    );
}
