//! Sound files, as real programs write them.

use host_core::assets::{Decode, SoundClip};

use crate::support::asset;
use crate::support::hearing::{LEFT, RIGHT, assert_near, hear};
use crate::support::messages::assert_says;
use crate::support::wav_file::tone;

#[track_caller]
fn seconds(file: Vec<u8>) -> f32 {
    SoundClip::decode(file.into()).unwrap().seconds() as f32
}

/// The file's seconds, once it has been found to hold 440 Hz on both sides.
#[track_caller]
fn seconds_of_tone(file: Vec<u8>) -> f32 {
    let clip = SoundClip::decode(file.into()).unwrap();
    let to_floats = |frame: &[i16; 2]| frame.map(|sample| f32::from(sample) / 32768.0);
    let frames: Vec<_> = clip.frames.iter().map(to_floats).collect();
    let middle = &frames[frames.len() / 5..frames.len() * 4 / 5];
    for side in [LEFT, RIGHT] {
        let sine = hear(middle, side, clip.rate);
        assert_near(sine.frequency, 440.0);
        assert!((0.3..0.55).contains(&sine.amplitude), "{}", sine.amplitude);
    }
    clip.seconds() as f32
}

#[track_caller]
fn refusal(file: Vec<u8>) -> String {
    SoundClip::decode(file.into()).err().unwrap().to_string()
}

fn the_tone_in_every_format() -> Vec<Vec<u8>> {
    let names = ["tone.ogg", "tone.mp3", "tone.flac", "tone.aiff"];
    let mut files = Vec::from(names.map(asset));
    for (rate, bits) in [(8000, 8), (22_050, 16), (44_100, 24), (96_000, 32)] {
        files.push(tone(rate, 1, bits));
        files.push(tone(rate, 2, bits));
    }
    files
}

#[test]
fn every_format_gives_the_same_tone() {
    for file in the_tone_in_every_format() {
        let seconds = seconds_of_tone(file);
        assert!((0.49..0.6).contains(&seconds), "{seconds}");
    }
}

#[test]
fn a_tag_at_either_end_changes_nothing() {
    for file in the_tone_in_every_format() {
        let mut tagged = b"ID3\x03\0\0\0\0\0\x14".to_vec();
        tagged.extend([0; 20]);
        tagged.extend(&file);
        tagged.extend(b"TAG");
        tagged.extend([b'x'; 125]);
        assert_near(seconds_of_tone(tagged), seconds(file));
    }
}

#[test]
fn unusual_kinds_of_wav_are_played_whole() {
    for name in ["ima-adpcm.wav", "piped.wav", "centre51.wav"] {
        let seconds = seconds_of_tone(asset(name));
        assert!((0.2..0.26).contains(&seconds), "{name}: {seconds}");
    }
}

#[test]
fn an_mp3_that_does_not_give_its_length_is_played_whole() {
    assert!(seconds(asset("vbr-no-header.mp3")) > 1.0);
}

#[test]
fn two_oggs_in_one_file_are_both_played() {
    assert_near(seconds(asset("tone.ogg").repeat(2)), 1.0);
}

#[test]
fn a_wav_whose_header_has_the_wrong_sizes_is_played_whole() {
    for (file_size, data_size) in [
        (0, 0),
        (36, 0),
        (100, 8000),
        (u32::MAX, u32::MAX),
        (1 << 30, 1 << 30),
        (8036, 9000),
    ] {
        let mut wav = tone(8000, 1, 16);
        wav[4..8].copy_from_slice(&file_size.to_le_bytes());
        wav[40..44].copy_from_slice(&data_size.to_le_bytes());
        assert_eq!(seconds_of_tone(wav), 0.5, "{file_size} and {data_size}");
    }
}

#[test]
fn a_file_that_is_damaged_near_its_end_is_still_played() {
    for name in ["tone.mp3", "tone.flac"] {
        let mut file = asset(name);
        let near_the_end = file.len() * 9 / 10;
        file[near_the_end..near_the_end + 12].fill(0x55);
        assert!(seconds(file) > 0.3, "{name}");
    }
}

#[test]
fn a_format_that_cannot_be_played_is_named() {
    let advice = "it is Opus, which cannot be played. Export it as Ogg Vorbis";
    assert_says(refusal(asset("opus.ogg")), advice);
    let m4a = b"\0\0\0\x20ftypM4A \0\0\0\0M4A mp42isom".to_vec();
    assert_says(refusal(m4a), "it is M4A, which");
    assert_says(refusal(asset("grey.png")), "it is PNG, which");
}

#[test]
fn a_wav_with_half_a_header_is_said_to_be_damaged() {
    let file = tone(8000, 1, 16)[..30].to_vec();
    assert_says(refusal(file), "a damaged or unusual kind of WAV");
}

#[test]
fn a_sound_that_would_fill_the_memory_is_refused() {
    let file = asset("hours-of-silence.flac");
    assert_says(refusal(file), "over the limit of 256 MiB");
}
