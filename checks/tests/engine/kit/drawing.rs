//! Drawing, where it takes a real host.

use checks::*;

use super::*;

/// A game whose `draw` runs `code` on black.
fn drawing(code: &str) -> Project {
    let project = Project::fixture();
    project.add(LIB, "draw", &format!("canvas.clear(Color::BLACK);\n{code}"));
    project
}

#[test]
fn an_offscreen_picture_that_is_too_large_is_refused_by_name() {
    let project = drawing(r#"canvas.draw_to("huge", UVec2::MAX, |it| it.clear(Color::RED));"#);
    let mut host = project.start(&[]);
    assert_pixels(&host.screenshot(), &[(9, 9, BLACK)]);
    host.wait_until_it_says("cannot draw to `huge`");
}

#[test]
fn invalid_text_in_a_callback_is_a_fault_of_the_game() {
    let project = drawing(
        "if state.is_lit {
            let text = unsafe { str::from_utf8_unchecked(std::hint::black_box(&[0xff, 0xfe])) };
            canvas.text(text, Vec2::ZERO, TextStyle::default());
        }",
    );
    let mut host = project.start(&[]);
    host.ok("set is_lit true");
    assert_says(&host.wait_for("fault")["message"], "invalid text");
}

#[test]
fn debug_shapes_last_until_the_next_update() {
    let project = drawing("");
    let code =
        "if state.updates == 1 { cx.debug(|it| it.circle(vec2(9.0, 9.0), 5.0, Color::RED)); }";
    project.add(LIB, "update", code);
    let mut host = project.start(&[]);
    for color in [RED, BLACK] {
        host.ok("step");
        assert_pixels(&host.screenshot(), &[(9, 9, color)]);
    }
}

#[test]
fn the_game_sets_its_resolution() {
    let project = drawing("");
    let code = "cx.set_resolution(uvec2(100, 50), Scaling::Smooth);";
    project.add(LIB, "load", code);
    let mut host = project.start(&[]);
    assert_eq!(host.screenshot().dimensions(), (100, 50));
}

#[test]
fn the_game_may_quit() {
    let project = Project::fixture();
    project.add(LIB, "update", "cx.quit();");
    let mut host = project.start(&[]);
    host.ok("resume");
    assert!(host.wait_for_exit().success());
}
