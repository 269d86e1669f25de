//! What the game's calls sound like.

use std::fs;

use checks::*;
use host::sdl::{Mixer, RATE};
use shared::prelude::*;
use shared::sound::Voice;

use super::sound_files::{assert_near, hear, tone, wav};

/// The engine, with a mixer in place of a sound device.
struct Speaker(InProcess, Mixer);

impl Speaker {
    /// `low.wav` and `high.wav` stay at 0.2 and 0.8 for a tenth of a second.
    fn new() -> Self {
        let steady = |level| wav(1000, 1, 16, std::iter::repeat_n(level, 100));
        let files = [
            ("low.wav", steady(0.2)),
            ("high.wav", steady(0.8)),
            ("tone.wav", tone(44_100, 1, 16)),
        ];
        Self(InProcess::open(&files), Mixer::default())
    }

    /// Runs some code as each update of so many seconds, and returns what is heard.
    fn play(&mut self, seconds: f32, mut update: impl FnMut(&Context)) -> Vec<[f32; 2]> {
        let step = (RATE / 60) as usize;
        let mut frames = vec![[9.0; 2]; (seconds * 60.0).round() as usize * step];
        for frames in frames.chunks_mut(step) {
            self.0.update(&mut update);
            let engine = &mut self.0.engine;
            self.1.follow(engine.audio.take_changes(&mut engine.assets));
            self.1.mix(frames.as_flattened_mut());
        }
        frames
    }

    fn level_after(&mut self, seconds: f32, update: impl FnMut(&Context)) -> f32 {
        self.play(seconds, update).last().unwrap()[0]
    }
}

#[test]
fn an_effect_has_its_volume_pitch_and_pan_and_then_ends() {
    let mut speaker = Speaker::new();
    speaker.0.load(|cx| {
        let sound = |volume, pitch, pan| Sound { volume, pitch, pan };
        cx.play_with("tone.wav", sound(0.5, 2.0, 1.0));
        cx.play_with("low.wav", sound(f32::NAN, f32::NAN, f32::NAN));
        cx.set_master_volume(0.5);
    });
    let frames = speaker.play(0.25, |_| {});
    assert_near(hear(&frames, 1, RATE).0, 880.0);
    assert_near(hear(&frames, 1, RATE).1, 0.125);
    assert_eq!(hear(&frames, 0, RATE).1, 0.0);
    assert_near(hear(&speaker.play(0.1, |_| {}), 1, RATE).1, 0.0);
}

#[test]
fn music_loops_pauses_crossfades_and_stops() {
    let mut speaker = Speaker::new();
    speaker
        .0
        .load(|cx| cx.play_music("low.wav", Music::default()));
    speaker
        .play(0.35, |_| {})
        .iter()
        .for_each(|it| assert_near(it[0], 0.2));
    let high = |cx: &Context| {
        cx.play_music(
            "high.wav",
            Music {
                volume: 1.0,
                fade_seconds: 1.0,
            },
        )
    };
    assert_near(speaker.level_after(0.5, high), 0.1 + 0.4);
    speaker.0.engine.audio.is_paused = true;
    assert_eq!(speaker.level_after(1.0, |_| {}), 0.0);
    speaker.0.engine.audio.is_paused = false;
    assert_near(speaker.level_after(0.25, high), 0.05 + 0.6);
    assert_eq!(speaker.level_after(0.3, |cx| cx.stop_music(0.1)), 0.0);
}

#[test]
fn a_voice_loops_changes_and_fades_and_ends_when_it_is_no_longer_asked_for() {
    let (mut speaker, high) = (Speaker::new(), Voice::looped("high.wav").fade(0.5));
    assert_near(speaker.level_after(0.25, |cx| cx.keep_playing(high)), 0.4);
    assert_near(speaker.level_after(0.5, |cx| cx.keep_playing(high)), 0.8);
    assert_near(
        speaker.level_after(0.05, |cx| cx.keep_playing(high.volume(0.5))),
        0.4,
    );
    assert_near(
        speaker.level_after(0.05, |cx| cx.keep_playing(high.pan(0.75))),
        0.2,
    );
    assert_near(speaker.level_after(0.25, |_| {}), 0.1);
    assert_eq!(speaker.level_after(0.3, |_| {}), 0.0);

    for pitch in [1.0, 1.5] {
        let frames = speaker.play(1.0, |cx| {
            cx.keep_playing(Voice::looped("tone.wav").pitch(pitch))
        });
        assert_near(hear(&frames, 0, RATE).0, 440.0 * pitch);
    }
    let three = |cx: &Context| {
        [0, 1, 1]
            .into_iter()
            .for_each(|id| cx.keep_playing(Voice::looped("low.wav").id(id)))
    };
    assert_near(speaker.level_after(0.3, three), 0.4);
}

#[test]
fn a_voice_that_does_not_loop_plays_once_each_time_it_is_asked_for() {
    let (mut speaker, once) = (Speaker::new(), |cx: &Context| {
        cx.keep_playing(Voice::once("low.wav").fade(0.02))
    });
    for _ in 0..2 {
        assert_near(speaker.level_after(0.05, once), 0.2);
        assert_eq!(speaker.level_after(0.3, once), 0.0);
        speaker.play(STEP, |_| {});
    }
}

#[test]
fn effects_and_music_have_volumes_of_their_own() {
    let mut speaker = Speaker::new();
    speaker
        .0
        .load(|cx| cx.play_music("low.wav", Music::default()));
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

#[test]
fn no_voice_is_left_stuck_by_a_fault_a_rewind_or_a_reload() {
    let (project, display) = (Project::fixture(), Display::start());
    for (name, level) in [("hum", 0.25), ("air", 0.0625)] {
        project.write(
            &format!("game/assets/{name}.wav"),
            wav(1000, 1, 16, std::iter::repeat_n(level, 100)),
        );
    }
    let hum = r#"if state.is_lit { cx.keep_playing(shared::sound::Voice::looped("hum.wav")); }"#;
    project.add(LIB, "update", hum);
    project.add(
        LIB,
        "load",
        r#"cx.play_music("air.wav", Music::default());"#,
    );
    let (mut command, output) = (
        project.host_command(&["--control", "--paused"]),
        project.temporary("sound"),
    );
    command
        .env("SDL_AUDIODRIVER", "disk")
        .env("SDL_DISKAUDIOFILE", &output);
    let mut host = Host::spawn(command.env("DISPLAY", &display.name));
    host.wait_for("loaded");
    // The music starts before the first update, and the rewind needs a frame from before the hum.
    host.ok("step 2");
    host.ok("resume");
    let comes_to = |level: f32| {
        let last = || {
            Some(f32::from_ne_bytes(
                *fs::read(&output).unwrap().as_chunks().0.last()?,
            ))
        };
        eventually(&format!("the level is {level}"), || {
            last().is_some_and(|it| (it - level).abs() < 0.001)
        });
    };
    let (silence, music, both) = (0.0, 0.0625, 0.3125);
    comes_to(music);
    host.ok("set is_lit true");
    comes_to(both);
    project.set_trap("update panic");
    host.wait_for("fault");
    comes_to(silence);
    project.set_trap("");
    host.ok("seek 1");
    assert_eq!(host.get("is_lit"), false);
    host.ok("resume");
    comes_to(music);
    host.ok("set is_lit true");
    comes_to(both);
    project.edit(LIB, hum, "");
    comes_to(music);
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
