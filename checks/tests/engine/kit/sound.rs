//! What a real host sends to its sound device.

use std::fs;

use checks::*;

use super::wav_file::{steady, tone, wav};

/// Starts a host whose sound device is a file.
fn start_with_sound(project: &Project, display: &Display, flags: &[&str]) -> Host {
    let mut command = project.host_command(flags);
    command
        .arg("--control")
        .env("DISPLAY", &display.name)
        .env("SDL_AUDIODRIVER", "disk")
        .env("SDL_DISKAUDIOFILE", project.temporary("sound"));
    let mut host = Host::spawn(&mut command);
    host.wait_for("loaded");
    host
}

/// The samples that such a host has played.
fn heard(project: &Project) -> Vec<f32> {
    let bytes = fs::read(project.temporary("sound")).unwrap();
    let (samples, _) = bytes.as_chunks::<4>();
    bytemuck::pod_collect_to_vec(samples)
}

#[track_caller]
fn wait_for_level(project: &Project, what: &str, is_right: impl Fn(f32) -> bool) {
    eventually(what, || heard(project).pop().is_some_and(&is_right));
}

#[test]
fn no_voice_is_left_stuck_by_a_fault_a_rewind_or_a_reload() {
    let (project, display) = (Project::fixture(), Display::start());
    project.write("game/assets/hum.wav", steady(0.25));
    project.write("game/assets/air.wav", steady(0.0625));
    let hum = r#"if state.is_lit { cx.keep_playing(shared::sound::Voice::looped("hum.wav")); }"#;
    project.add(LIB, "update", hum);
    project.add(
        LIB,
        "load",
        r#"cx.play_music("air.wav", Music::default());"#,
    );
    let mut host = start_with_sound(&project, &display, &["--paused"]);
    // The music starts before the first update, and the rewind needs a frame from before the hum.
    host.ok("step 2");
    host.ok("resume");
    let comes_to = |level: f32| {
        let what = format!("the level is {level}");
        wait_for_level(&project, &what, |it| (it - level).abs() < 0.001);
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

/// Its music rises for ten minutes, so starting again would show as a fall.
fn with_rising_music() -> Project {
    let project = Project::fixture();
    let ramp = (0..600_000).map(|at| 0.1 + at as f32 * 1.4e-6);
    project.write("game/assets/ramp.wav", wav(1000, 1, 16, ramp));
    let play = r#"cx.play_music("ramp.wav", Music::default());"#;
    project.add(LIB, "load", play);
    project
}

#[track_caller]
fn assert_never_fell(project: &Project) {
    let mut audible = heard(project);
    audible.retain(|&sample| sample != 0.0);
    for &[before, after] in audible.array_windows() {
        assert!(after > before - 1e-5, "it fell from {before} to {after}");
    }
}

#[test]
fn music_plays_on_through_a_reload() {
    let project = with_rising_music();
    let display = Display::start();
    let mut host = start_with_sound(&project, &display, &[]);
    wait_for_level(&project, "the music plays", |it| it > 0.1005);
    project.set_version(2);
    host.wait_for("loaded");
    let at_reload = heard(&project).pop().unwrap();
    wait_for_level(&project, "the music goes on", |it| it > at_reload + 0.0005);
    assert_never_fell(&project);
}

#[test]
fn music_is_quiet_while_paused() {
    let project = with_rising_music();
    let display = Display::start();
    let mut host = start_with_sound(&project, &display, &[]);
    wait_for_level(&project, "the music plays", |it| it > 0.1005);
    host.ok("pause");
    wait_for_level(&project, "it is quiet", |it| it == 0.0);
    assert_never_fell(&project);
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
