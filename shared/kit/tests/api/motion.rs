//! Easing, the camera, and sliding.

use shared::motion::{Curve, FollowCamera, Solid, chase, move_towards, slide};
use shared::prelude::*;

const BODY: Rect = Rect::new(0.0, 0.0, 10.0, 10.0);

#[test]
fn each_curve_has_its_usual_values_and_exact_ends() {
    // `ease_out` at a quarter of the time, worked out from the usual formulas.
    let quarters = [
        (Curve::Linear, 0.25),
        (Curve::Sine, 0.38268),
        (Curve::Quad, 0.4375),
        (Curve::Cubic, 0.57813),
        (Curve::Quart, 0.68359),
        (Curve::Quint, 0.7627),
        (Curve::Expo, 0.82322),
        (Curve::Circ, 0.66144),
        (Curve::Back, 0.81741),
        (Curve::Elastic, 0.91161),
        (Curve::Bounce, 0.47266),
    ];
    for (curve, quarter) in quarters {
        assert!((curve.ease_out(0.25) - quarter).abs() < 1e-4, "{curve:?}");
        let ends = [-1.0, 0.0, 0.5, 1.0, 2.0].map(|it| curve.ease_in_out(it));
        assert_eq!(ends, [0.0, 0.0, 0.5, 1.0, 1.0], "{curve:?}");
    }
}

#[test]
fn a_bounce_never_jumps_or_goes_below_the_floor() {
    let heights: Vec<_> = (0..=1000)
        .map(|it| Curve::Bounce.ease_out(it as f32 / 1000.0))
        .collect();
    assert!(heights.windows(2).all(|it| (it[1] - it[0]).abs() < 0.006));
    assert!(heights.iter().all(|&it| it <= 1.0));
}

#[test]
fn moving_towards_a_number_stops_on_it() {
    assert_eq!(move_towards(5.0, 1.0, 3.0), 2.0);
    assert_eq!(move_towards(2.0, 1.0, 3.0), 1.0);
}

#[test]
fn a_chase_at_rate_ten_covers_two_thirds_in_a_tenth_of_a_second() {
    let reached = (0..6).fold(0.0, |at: f32, _| chase(at, 1.0, 10.0));
    assert!((reached - 0.632).abs() < 0.001);
}

#[test]
fn a_camera_stays_within_its_bounds_and_centres_what_is_too_small() {
    let mut camera = FollowCamera::new(vec2(320.0, 180.0));
    camera.zoom = 2.0;
    camera.bounds = Some(Rect::new(0.0, 0.0, 1000.0, 50.0));
    camera.follow(vec2(5000.0, 5000.0), 1e6);
    assert_eq!(camera.position, vec2(920.0, 25.0));
}

#[test]
fn a_shake_dies_away_and_leaves_the_position_alone() {
    let mut camera = FollowCamera::fresh();
    camera.shake(5.0);
    camera.shake(1.0);
    assert_eq!(camera.shaking, 5.0);
    for _ in 0..16 {
        camera.follow(Vec2::ZERO, 8.0);
    }
    assert_eq!((camera.shaking, camera.position), (0.0, Vec2::ZERO));
}

#[test]
fn a_thin_box_that_has_sunk_into_a_tiled_floor_comes_out_on_top() {
    let tile = |x: i32, y: i32| Rect::new(16.0 * x as f32, 16.0 * y as f32, 16.0, 16.0);
    let floor = (-3..4).flat_map(|x| (0..4).map(move |y| tile(x, y)));
    for x in 0..16 {
        for depth in 1..30 {
            let body = Rect::new(x as f32, depth as f32 - 14.0, 6.0, 14.0);
            let slid = slide(body, Vec2::Y, floor.clone());
            assert_eq!(slid.body.top_left(), vec2(body.x, -14.0), "{body:?}");
        }
    }
}

#[test]
fn a_box_in_a_corner_is_pushed_out_of_both_the_floor_and_the_wall() {
    let floor = Rect::new(-50.0, 9.0, 100.0, 5.0);
    let wall = Rect::new(8.0, -50.0, 5.0, 59.0);
    let slid = slide(BODY, Vec2::ZERO, [floor, wall]);
    assert_eq!(slid.body.top_left(), vec2(-2.0, -1.0));
}

#[test]
fn a_box_does_not_trip_over_the_seams_of_a_floor_or_a_wall() {
    let floor = (0..20).map(|it| Rect::new(10.0 * it as f32, 10.0, 10.0, 10.0));
    let slid = slide(BODY, vec2(55.0, 3.0), floor.rev());
    assert_eq!(slid.body.top_left(), vec2(55.0, 0.0));
    let wall = (0..20).map(|it| Rect::new(10.0, 10.0 * it as f32, 10.0, 10.0));
    let slid = slide(BODY, vec2(3.0, 55.0), wall.rev());
    assert_eq!(slid.body.top_left(), vec2(0.0, 55.0));
    assert_eq!(slid.stopped(vec2(3.0, 55.0)), vec2(0.0, 55.0));
}

#[test]
fn a_box_that_starts_at_a_seam_slides_up_a_wall_and_left_along_a_floor() {
    let wall = (-5..5).map(|it| Rect::new(10.0, 10.0 * it as f32, 10.0, 10.0));
    let slid = slide(BODY, vec2(3.0, -25.0), wall);
    assert_eq!(slid.body.top_left(), vec2(0.0, -25.0));
    assert!(!slid.hit_ceiling);
    let floor = (-5..5).map(|it| Rect::new(10.0 * it as f32, 10.0, 10.0, 10.0));
    let slid = slide(BODY, vec2(-25.0, 3.0), floor);
    assert_eq!(slid.body.top_left(), vec2(-25.0, 0.0));
    assert!(!slid.hit_left);
}

#[test]
fn a_box_meets_what_lies_on_its_diagonal() {
    let post = Rect::new(500.0, 505.0, 1.0, 1.0);
    assert!(slide(BODY, vec2(1000.0, 1000.0), [post]).hit_floor);
}

#[test]
fn a_one_way_ledge_stops_only_a_fall_from_above() {
    let ledge = [Solid::one_way(Rect::new(-50.0, 20.0, 100.0, 4.0))];
    assert_eq!(slide(BODY, vec2(0.0, 1e4), ledge).body.bottom(), 20.0);
    for (start, motion) in [
        (vec2(0.0, 40.0), vec2(0.0, -100.0)),
        (vec2(-80.0, 15.0), vec2(200.0, 0.0)),
        (vec2(0.0, 12.0), vec2(0.0, 50.0)),
    ] {
        let slid = slide(BODY.moved(start), motion, ledge);
        assert_eq!(slid.body.top_left(), start + motion);
    }
}

#[test]
fn a_box_that_starts_in_the_floor_is_put_on_it() {
    let floor = [-9.5, 0.5].map(|x| Rect::new(x, 8.0, 10.0, 10.0));
    let slid = slide(BODY, vec2(0.0, 5.0), floor);
    assert_eq!(slid.body.top_left(), vec2(0.0, -2.0));
}

#[test]
fn a_box_never_leaves_a_room_with_thin_walls_at_any_speed_or_place() {
    let mut rng = Rng::new(1);
    for corner in [Vec2::ZERO, vec2(-333.3, 777.7), vec2(90_000.3, -70_000.1)] {
        let room = Rect::at(corner, vec2(200.0, 100.0));
        let solids = [
            Rect::new(room.x, room.y, room.width, 0.25),
            Rect::new(room.x, room.bottom(), room.width, 0.25),
            Rect::new(room.x, room.y, 0.25, room.height),
            Rect::new(room.right(), room.y, 0.25, room.height),
            Rect::centered(room.center(), vec2(30.1, 20.7)),
        ];
        let size = vec2(7.3, 11.9);
        let mut center = corner + 20.0;
        for _ in 0..5000 {
            let speed = 10_f32.powf(rng.float(-3.0..7.0));
            // As a game does, this keeps only the centre, so that rounding errors come in.
            let body = slide(
                Rect::centered(center, size),
                rng.direction() * speed,
                solids,
            )
            .body;
            center = body.center();
            assert!(room.contains(center), "{center} at {speed}");
            assert!(solids.iter().all(|it| !it.overlaps(body.grown(-0.1))));
        }
    }
}
