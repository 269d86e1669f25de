//! Sound files, as real programs write them.

use std::f32::consts::TAU;

use checks::*;
use host_core::assets::{Clip, Decode};

/// A WAV of these samples, which are between -1.0 and 1.0. With 32 bits it holds floats.
pub fn wav(rate: u32, channels: u16, bits: u16, samples: impl Iterator<Item = f32>) -> Vec<u8> {
    let encode = |sample: f32| match bits {
        8 => vec![(128.0 + sample * 127.0) as u8],
        32 => sample.to_le_bytes().to_vec(),
        _ => {
            ((sample * i32::MAX as f32) as i32).to_le_bytes()[4 - usize::from(bits / 8)..].to_vec()
        }
    };
    let data: Vec<_> = samples
        .flat_map(|it| encode(it).repeat(channels.into()))
        .collect();
    let pair = |low: u16, high: u16| u32::from(low) | u32::from(high) << 16;
    let (block, len) = (channels * bits / 8, data.len() as u32);
    let format = [
        16,
        pair(if bits == 32 { 3 } else { 1 }, channels),
        rate,
        rate * u32::from(block),
        pair(block, bits),
    ];
    [
        b"RIFF",
        &(36 + len).to_le_bytes()[..],
        b"WAVEfmt ",
        bytemuck::cast_slice(&format),
        b"data",
        &len.to_le_bytes(),
        &data,
    ]
    .concat()
}

/// Half a second of 440 Hz at half the full level, as `tone.ogg` and `tone.mp3` are.
pub fn tone(rate: u32, channels: u16, bits: u16) -> Vec<u8> {
    wav(
        rate,
        channels,
        bits,
        (0..rate / 2).map(|at| 0.5 * (TAU * 440.0 * at as f32 / rate as f32).sin()),
    )
}

/// The frequency and the amplitude of a sine on one side.
pub fn hear(frames: &[[f32; 2]], side: usize, rate: u32) -> (f32, f32) {
    let rises = frames
        .array_windows()
        .filter(|[a, b]| a[side] < 0.0 && b[side] >= 0.0)
        .count();
    let power = frames.iter().map(|it| it[side].powi(2)).sum::<f32>() / frames.len() as f32;
    (
        rises as f32 * rate as f32 / frames.len() as f32,
        (2.0 * power).sqrt(),
    )
}

#[track_caller]
pub fn assert_near(found: f32, expected: f32) {
    assert!(
        (found - expected).abs() <= 0.07 * expected + 0.001,
        "{found} is not {expected}"
    );
}

fn file(name: &str) -> Vec<u8> {
    fixture_file(&format!("assets/{name}"))
}

/// The file's seconds, once it has been found to hold 440 Hz on both sides.
#[track_caller]
fn seconds_of_tone(file: Vec<u8>) -> f32 {
    let clip = Clip::decode(file.into()).unwrap();
    let frames: Vec<_> = clip
        .frames
        .iter()
        .map(|it| it.map(|it| f32::from(it) / 32768.0))
        .collect();
    let middle = &frames[frames.len() / 5..frames.len() * 4 / 5];
    for (frequency, amplitude) in [0, 1].map(|side| hear(middle, side, clip.rate)) {
        assert_near(frequency, 440.0);
        assert!((0.3..0.55).contains(&amplitude), "{amplitude}");
    }
    clip.seconds() as f32
}

#[test]
fn every_format_gives_the_same_tone_also_with_a_tag_at_either_end() {
    let mut files = Vec::from(["tone.ogg", "tone.mp3", "tone.flac", "tone.aiff"].map(file));
    for (rate, bits) in [(8000, 8), (22_050, 16), (44_100, 24), (96_000, 32)] {
        files.extend([1, 2].map(|channels| tone(rate, channels, bits)));
    }
    let (first, last) = (
        [&b"ID3\x03\0\0\0\0\0\x14"[..], &[0; 20]].concat(),
        [&b"TAG"[..], &[b'x'; 125]].concat(),
    );
    for file in files {
        let seconds = seconds_of_tone(file.clone());
        assert!((0.49..0.6).contains(&seconds), "{seconds}");
        assert_near(
            seconds_of_tone([&first[..], &file, &last].concat()),
            seconds,
        );
    }
}

#[test]
fn files_that_other_programs_play_are_played_whole() {
    for name in ["ima-adpcm.wav", "piped.wav", "centre51.wav"] {
        let seconds = seconds_of_tone(file(name));
        assert!((0.2..0.26).contains(&seconds), "{name}: {seconds}");
    }
    assert!(
        Clip::decode(file("vbr-no-header.mp3").into())
            .unwrap()
            .seconds()
            > 1.0
    );
    let chain = Clip::decode(file("tone.ogg").repeat(2).into()).unwrap();
    assert_near(chain.seconds() as f32, 1.0);
    for sizes in [
        [0, 0],
        [36, 0],
        [100, 8000],
        [u32::MAX; 2],
        [1 << 30; 2],
        [8036, 9000],
    ] {
        let mut wav = tone(8000, 1, 16);
        wav[4..8].copy_from_slice(&sizes[0].to_le_bytes());
        wav[40..44].copy_from_slice(&sizes[1].to_le_bytes());
        assert_eq!(seconds_of_tone(wav), 0.5, "{sizes:?}");
    }
    for name in ["tone.mp3", "tone.flac"] {
        let mut damaged = file(name);
        let middle = damaged.len() * 9 / 10;
        damaged[middle..middle + 12].fill(0x55);
        assert!(
            Clip::decode(damaged.into()).unwrap().seconds() > 0.3,
            "{name}"
        );
    }
}

#[test]
fn what_cannot_be_played_is_named() {
    for (file, reason) in [
        (
            file("opus.ogg"),
            "it is Opus, which cannot be played. Export it as Ogg Vorbis",
        ),
        (
            b"\0\0\0\x20ftypM4A \0\0\0\0M4A mp42isom".to_vec(),
            "it is M4A, which",
        ),
        (file("grey.png"), "it is PNG, which"),
        (
            tone(8000, 1, 16)[..30].to_vec(),
            "a damaged or unusual kind of WAV",
        ),
        (file("hours-of-silence.flac"), "over the limit of 256 MiB"),
    ] {
        assert_says(Clip::decode(file.into()).err().unwrap(), reason);
    }
}
