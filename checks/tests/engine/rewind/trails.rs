//! Ghosts of what comes next.

use checks::*;
use image::RgbImage;

use super::walk;

/// A white square that runs along y = 100 under a camera which follows it, past a red post.
fn runner() -> Project {
    let project = Project::fixture();
    project.add(LIB, "update", "state.x += input.axis(Key::Left, Key::Right) * tune!(boost = 0.0); assert!(state.x < 1000.0);");
    project.add(
        LIB,
        "draw",
        "canvas.clear(Color::BLACK);
        canvas.with_camera(Camera::new(vec2(state.x, 0.0), vec2(100.0, 0.0)), |canvas| {
            canvas.rect(Rect::new(state.x, 100.0, 4.0, 4.0), Color::WHITE);
            canvas.rect(Rect::new(50.0, 200.0, 4.0, 4.0), Color::RED);
        });",
    );
    project
}

/// How far right anything is drawn on a row of the game's picture, which the window doubles.
fn reach(window: &RgbImage, y: u32) -> [u32; 2] {
    let mut lit = (0..640).filter(|x| window[(2 * x, 2 * y)].0 != [0; 3]);
    [lit.next().unwrap(), lit.next_back().unwrap()]
}

#[test]
fn a_trail_shows_what_moves_follows_tunables_and_changes_nothing() {
    let project = runner();
    let mut host = project.start(&[]);
    walk(&mut host, "Right", 200);
    host.ok("seek 0");
    let (state, picture) = (host.get(""), host.screenshot());
    host.ok("trail 2");
    assert_eq!(reach(&host.capture(), 101), [100, 223]);
    assert_eq!(
        reach(&host.capture(), 201),
        [150, 153],
        "the post only seems to move"
    );
    host.ok("tune boost 1");
    assert_eq!(reach(&host.capture(), 101), [100, 343]);
    assert!(host.screenshot() == picture && host.get("") == state);

    host.ok("seek 200");
    assert_eq!(host.get("x"), 200.0);
    assert_eq!(reach(&host.capture(), 101), [100, 103]);
}

#[test]
fn a_fault_in_a_trail_is_only_reported() {
    let project = runner();
    let mut host = project.start(&[]);
    walk(&mut host, "Right", 200);
    host.ok("trail 2");
    host.ok("seek 0");
    host.ok("tune boost 50");
    assert_says(
        &host.wait_for("trail-failed")["message"],
        "state.x < 1000.0",
    );
    let status = host.ok("status");
    assert!(status["fault"].is_null() && status["ghosts"] == 4);
    host.ok("tune boost 0");
    assert_eq!(host.ok("status")["ghosts"], 30);
}

#[test]
fn a_slow_trail_keeps_nothing_waiting_gives_way_to_a_newer_one_and_prints_nothing() {
    let (project, display) = (runner(), Display::start());
    // With this tunable, a whole trail would take a minute.
    let slow = r#"println!("update {}", state.updates);
        std::thread::sleep(std::time::Duration::from_millis(tune!(slowness = 0)));"#;
    project.add(LIB, "update", slow);
    let mut host = project.start_in(&display, &["--paused"]);
    walk(&mut host, "Right", 600);
    host.wait_until_it_says("update 600\n");
    for command in ["tune slowness 100", "trail 10", "seek 0"] {
        host.ok(command);
    }
    eventually("it has begun to show", || host.ok("status")["ghosts"] != 0);
    assert_eq!(host.ok("status")["trail_growing"], true);

    host.ok("seek 592");
    eventually("the newer one is complete", || {
        host.ok("status")["trail_growing"] == false
    });
    assert_eq!(host.ok("status")["ghosts"], 2);
    host.ok("tune slowness 0");
    host.ok("determinism 20");
    host.finish();
    assert_eq!(host.said().matches("update ").count(), 600);
}

#[test]
fn with_no_window_status_waits_for_the_whole_of_a_slow_trail() {
    let project = runner();
    let slow = r#"std::fs::write("updating", "").unwrap();
        std::thread::sleep(std::time::Duration::from_millis(60));"#;
    project.add(LIB, "update", slow);
    let mut host = project.start(&[]);
    walk(&mut host, "Right", 12);
    std::fs::remove_file(project.temporary("updating")).unwrap();
    host.ok("trail 2");
    host.ok("seek 0");
    eventually("the trail has begun", || {
        project.temporary("updating").exists()
    });
    assert_eq!(host.ok("status")["ghosts"], 3);
}

#[test]
fn nothing_that_dims_the_scene_has_ghosts() {
    let project = runner();
    let darkness = r#"
        let at = vec2(200.0 + state.x * 0.37, 100.0);
        canvas.rect(Rect::new(0.0, 120.0, 640.0, 240.0), Color::WHITE);
        for cell in (0..160).map(|it| ivec2(it % 16, it / 16).as_vec2() * 40.0) {
            canvas.rect(Rect::at(cell + at % 3.0, Vec2::splat(40.0)), Color::BLACK.faded(0.2));
        }
        canvas.circle_outline(at, 300.0, 100.0, Color::rgba(90, 90, 120, 90));
        canvas.with_blend(Blend::Multiply, |canvas| canvas.circle(at + 100.0, 30.0, Color::rgb(99, 99, 99)));
        canvas.draw_to("haze", uvec2(640, 360), |canvas| {
            canvas.clear(Color::rgb(230, 230, 230));
            canvas.circle(at + 150.0, 20.0, Color::WHITE);
        });
        let haze = Sprite::new("haze", vec2(320.0, 180.0));
        canvas.with_blend(Blend::Multiply, |canvas| canvas.repeated_sprite(haze, vec2(640.0, 360.0)));
        canvas.draw_to("light", uvec2(640, 360), |canvas| {
            canvas.clear(Color::rgb(200, 200, 200));
            canvas.circle(at + 150.0, 30.0, Color::WHITE);
        });
        canvas.with_blend(Blend::Multiply, |canvas| canvas.sprite(Sprite::new("light", vec2(320.0, 180.0))));"#;
    project.add(LIB, "draw", darkness);
    let mut host = project.start(&[]);
    walk(&mut host, "Right", 120);
    host.ok("seek 0");
    let plain = host.capture();
    host.ok("trail 2");
    let with_trail = host.capture();
    let changed = plain
        .enumerate_pixels()
        .filter(|it| with_trail[(it.0, it.1)] != *it.2);
    let rows: std::collections::BTreeSet<_> = changed.map(|it| it.1 / 2).collect();
    assert_eq!(
        Vec::from_iter(rows),
        [100, 101, 102, 103],
        "only the runner has ghosts"
    );
}
