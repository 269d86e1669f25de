//! What a canvas says is in view, and what it leaves out of a trail.

use host_core::draw::Ghosts;
use shared::prelude::*;

use crate::support::in_process::InProcess;

/// What `ask` finds in a game of 320 by 180, whose window is 1280 by 720.
fn seen(ask: impl Fn(&mut Canvas, &mut Rect)) -> Rect {
    let mut game = InProcess::open(&[]);
    game.load(|cx| cx.set_resolution(uvec2(320, 180), Scaling::Crisp));
    let mut view = Rect::new(-1.0, -1.0, 0.0, 0.0);
    game.draw(|canvas| ask(canvas, &mut view));
    view
}

fn zoomed() -> Camera {
    Camera {
        zoom: 2.0,
        ..Camera::new(vec2(1000.0, 500.0), vec2(160.0, 90.0))
    }
}

#[test]
fn the_view_is_what_the_camera_sees() {
    let view = seen(|canvas, view| canvas.with_camera(zoomed(), |it| *view = it.view()));
    assert_eq!(view, Rect::new(920.0, 455.0, 160.0, 90.0));
}

#[test]
fn a_turned_camera_sees_the_box_round_its_corners() {
    let camera = Camera {
        rotation: std::f32::consts::FRAC_PI_4,
        ..zoomed()
    };
    let view = seen(|canvas, view| canvas.with_camera(camera, |it| *view = it.view()));
    let side = (160.0 + 90.0) / 2.0_f32.sqrt();
    assert!(view.size().abs_diff_eq(Vec2::splat(side), 0.01), "{view:?}");
    assert!(view.center().abs_diff_eq(camera.target, 0.01), "{view:?}");
}

#[test]
fn a_clip_narrows_the_view() {
    let view = seen(|canvas, view| {
        canvas.with_camera(zoomed(), |canvas| {
            canvas.with_clip(Rect::new(160.0, -50.0, 900.0, 70.0), |it| *view = it.view());
        });
    });
    assert_eq!(view, Rect::new(1000.0, 455.0, 80.0, 10.0));
}

#[test]
fn another_target_has_a_view_of_its_own_size_and_no_camera() {
    let offscreen = seen(|canvas, view| {
        canvas.with_camera(zoomed(), |it| {
            it.draw_to("a", uvec2(2000, 8), |it| *view = it.view())
        });
    });
    let window = seen(|canvas, view| {
        canvas.with_camera(zoomed(), |it| it.on_window(|it| *view = it.view()));
    });
    assert_eq!(offscreen, Rect::new(0.0, 0.0, 2000.0, 8.0));
    assert_eq!(window, Rect::new(0.0, 0.0, 1280.0, 720.0));
}

#[test]
fn the_view_is_as_before_once_a_scope_has_ended() {
    let view = seen(|canvas, view| {
        canvas.with_camera(zoomed(), |canvas| {
            canvas.draw_to("a", uvec2(8, 8), |it| {
                it.with_camera(Camera::fresh(), |_| {})
            });
            *view = canvas.view();
        });
    });
    assert_eq!(view, Rect::new(920.0, 455.0, 160.0, 90.0));
}

#[test]
fn what_is_drawn_without_a_trail_has_no_ghosts() {
    let mut game = InProcess::open(&[]);
    let mut frame = |x: f32| {
        let dot = |canvas: &mut Canvas, y| canvas.circle(vec2(x, y), 2.0, Color::WHITE);
        game.draw(|canvas| {
            canvas.without_trail(|canvas| {
                dot(canvas, 10.0);
                canvas.with_camera(zoomed(), |it| dot(it, 20.0));
                canvas.draw_to("a", uvec2(64, 64), |it| dot(it, 30.0));
            });
            dot(canvas, 40.0);
        });
        game.engine.frame.drawings().clone()
    };
    let mut ghosts = Ghosts::new(&frame(0.0));
    ghosts.add(&frame(9.0), 0.5);
    assert_eq!(ghosts.calls, 1);
}
