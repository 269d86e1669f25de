//! What is decoded, and what is mixed.

use std::f32::consts::TAU;
use std::fs;
use std::sync::Arc;

use checks::*;
use host_core::assets::{Clip, Decode};
use host_core::audio::{Mixer, RATE};
use shared::Sound;

/// A WAV of these samples, which are between -1.0 and 1.0. With 32 bits it holds floats.
fn wav(rate: u32, channels: u16, bits: u16, samples: impl Iterator<Item = f32>) -> Vec<u8> {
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
fn tone(rate: u32, channels: u16, bits: u16) -> Vec<u8> {
    wav(
        rate,
        channels,
        bits,
        (0..rate / 2).map(|at| 0.5 * (TAU * 440.0 * at as f32 / rate as f32).sin()),
    )
}

fn clip(file: Vec<u8>) -> Arc<Clip> {
    Arc::new(Clip::decode(file.into()).unwrap())
}

fn steady(level: f32) -> Arc<Clip> {
    clip(wav(1000, 1, 16, std::iter::repeat_n(level, 100)))
}

fn mix(mixer: &mut Mixer, seconds: f32) -> Vec<[f32; 2]> {
    let mut frames = vec![[9.0; 2]; (seconds * RATE as f32) as usize];
    mixer.mix(frames.as_flattened_mut());
    frames
}

/// The frequency and the amplitude of a sine on one side.
fn hear(frames: &[[f32; 2]], side: usize) -> (f32, f32) {
    let rises = frames
        .array_windows()
        .filter(|[a, b]| a[side] < 0.0 && b[side] >= 0.0)
        .count();
    let power = frames.iter().map(|it| it[side].powi(2)).sum::<f32>() / frames.len() as f32;
    (
        rises as f32 * RATE as f32 / frames.len() as f32,
        (2.0 * power).sqrt(),
    )
}

#[track_caller]
fn assert_near(found: f32, expected: f32) {
    assert!(
        (found - expected).abs() <= 0.07 * expected + 0.001,
        "{found} is not {expected}"
    );
}

#[test]
fn every_format_gives_the_same_tone_and_half_a_file_is_refused() {
    let mut files = vec![
        fixture_file("assets/tone.ogg"),
        fixture_file("assets/tone.mp3"),
    ];
    for (rate, bits) in [(8000, 8), (22_050, 16), (44_100, 24), (96_000, 32)] {
        files.extend([1, 2].map(|channels| tone(rate, channels, bits)));
    }
    for (index, file) in files.into_iter().enumerate() {
        assert!(
            Clip::decode(file[..file.len() / 2].to_vec().into()).is_err(),
            "half of file {index}"
        );
        let mut mixer = Mixer::default();
        mixer.play(clip(file), Sound::default());
        let frames = mix(&mut mixer, 0.4);
        for (frequency, amplitude) in [0, 1].map(|side| hear(&frames[RATE as usize / 10..], side)) {
            assert_near(frequency, 440.0);
            assert_near(amplitude, 0.5);
        }
    }
}

#[test]
fn an_effect_has_its_volume_pitch_and_pan_and_then_ends() {
    let mut mixer = Mixer::default();
    mixer.play(
        clip(tone(44_100, 1, 16)),
        Sound {
            volume: 0.5,
            pitch: 2.0,
            pan: 1.0,
        },
    );
    mixer.play(
        steady(0.5),
        Sound {
            volume: f32::NAN,
            pitch: f32::NAN,
            pan: f32::NAN,
        },
    );
    mixer.master_volume = 0.5;
    let frames = mix(&mut mixer, 0.25);
    assert_near(hear(&frames, 1).0, 880.0);
    assert_near(hear(&frames, 1).1, 0.125);
    assert_eq!(hear(&frames, 0).1, 0.0);
    assert_near(hear(&mix(&mut mixer, 0.1), 1).1, 0.0);
}

#[test]
fn music_loops_pauses_crossfades_and_stops() {
    let mut mixer = Mixer::default();
    let level_after = |mixer: &mut Mixer, seconds| mix(mixer, seconds).last().unwrap()[0];
    mixer.set_music("low", 1.0, 0.0);
    mixer.supply("low", &steady(0.2));
    mix(&mut mixer, 0.35)
        .iter()
        .for_each(|it| assert_near(it[0], 0.2));

    mixer.set_music("high", 1.0, 1.0);
    mixer.supply("high", &steady(0.8));
    assert_near(level_after(&mut mixer, 0.5), 0.1 + 0.4);
    mixer.is_paused = true;
    assert_eq!(level_after(&mut mixer, 1.0), 0.0);
    mixer.is_paused = false;
    mixer.set_music("high", 1.0, 1.0);
    assert_near(level_after(&mut mixer, 0.25), 0.05 + 0.6);

    mixer.set_music("", 0.0, 0.1);
    assert_eq!(level_after(&mut mixer, 0.3), 0.0);
    assert!(mixer.music().is_empty());
}

#[test]
fn music_plays_on_through_a_reload_and_is_quiet_while_paused() {
    let (project, display) = (Project::fixture(), Display::start());
    // It rises for ten minutes, so starting again would show as a fall.
    let ramp = (0..600_000).map(|at| 0.1 + at as f32 * 1.4e-6);
    project.write("game/assets/ramp.wav", wav(1000, 1, 16, ramp));
    project.add(
        LIB,
        "load",
        r#"cx.play_music("ramp.wav", Music::default());"#,
    );
    let (mut command, output) = (
        project.host_command(&["--control"]),
        project.temporary("sound"),
    );
    command
        .env("SDL_AUDIODRIVER", "disk")
        .env("SDL_DISKAUDIOFILE", &output);
    let mut host = Host::spawn(command.env("DISPLAY", &display.name));
    host.wait_for("loaded");
    let heard =
        || bytemuck::pod_collect_to_vec::<_, f32>(fs::read(&output).unwrap().as_chunks::<4>().0);
    let rises_past = |level: f32| {
        eventually("the music goes on", || {
            heard().last().is_some_and(|it| *it > level)
        })
    };
    rises_past(0.1005);
    project.set_version(2);
    host.wait_for("loaded");
    rises_past(heard().last().unwrap() + 0.0005);
    host.ok("pause");
    eventually("it is quiet", || heard().last() == Some(&0.0));
    let audible: Vec<_> = heard().into_iter().filter(|it| *it != 0.0).collect();
    assert!(
        audible
            .array_windows()
            .all(|[before, after]| after > &(before - 1e-5))
    );
}

#[test]
fn with_no_sound_device_there_is_one_warning_and_the_game_runs() {
    let (project, display) = (Project::fixture(), Display::start());
    project.write("game/assets/tone.wav", tone(8000, 1, 8));
    project.add(LIB, "update", r#"cx.play("tone.wav");"#);
    let mut command = project.host_command(&["--frames", "5"]);
    let output = command
        .env("DISPLAY", &display.name)
        .env("SDL_AUDIODRIVER", "none")
        .output()
        .unwrap();
    assert!(output.status.success());
    assert_eq!(
        String::from_utf8_lossy(&output.stderr)
            .matches("no sound device")
            .count(),
        1
    );
}
