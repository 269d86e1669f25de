//! What `#[derive(Live)]` describes is what Rust lays out.

use serde_json::json;
use shared::glam::{Affine2, Affine3A, BVec3, DVec2, Mat3A, Quat, Vec3A};
use shared::live::Description;
use shared::picture::{Border, Filter};
use shared::prelude::*;
use store::{Layout, State};

use crate::layouts::*;

#[derive(Clone, Copy, Debug, PartialEq, Live)]
#[repr(C)]
struct Pair<T, const N: usize>(T, #[live(default = [7; N])] [u8; N]);

#[derive(Clone, Copy, Debug, PartialEq, Live)]
#[repr(transparent)]
struct Meters(f32);

#[derive(Clone, Copy, Debug, PartialEq, Live)]
#[repr(C)]
enum CLike {
    Small(u8),
    Large { first: u8, wide: u64 },
}

#[derive(Clone, Copy, Debug, PartialEq, Live)]
#[repr(i16)]
enum Numbered<T> {
    Low(#[live(default = 9)] u8, T) = -3,
    Next,
    High { r#type: T } = 300,
}

#[derive(Clone, Copy, Debug, PartialEq, Live)]
#[repr(C)]
struct Nothing {}

#[derive(Debug, PartialEq, Live)]
#[repr(C)]
struct Everything {
    flag: bool,
    huge: (u128, i8, i128),
    size: usize,
    #[live(default = 'é')]
    letter: char,
    pair: Pair<u16, 3>,
    distance: Meters,
    c_like: [CLike; 2],
    numbered: [Numbered<u32>; 3],
    #[live(default = "Zoë")]
    name: String,
    maybe: Option<DVec2>,
    empties: Vec<Nothing>,
    glam: (Quat, Vec3A, Mat3A, Affine2, Affine3A, BVec3, IVec2),
    kit: (Color, Rect, Key, Rng),
    settings: (Align, Blend, Border, Filter, Music, Scaling, Source),
}

#[test]
fn the_host_and_the_game_agree_on_starting_values() {
    let fresh = State::fresh(layout_of::<Everything>());
    assert_eq!(value_of::<Everything>(&fresh), Everything::fresh());
    assert_eq!(get(&fresh, "numbered[2]"), json!({"Low": [9, 0]}));
    assert_eq!(
        get(&fresh, "glam.0"),
        json!({"x": 0.0, "y": 0.0, "z": 0.0, "w": 1.0})
    );
    assert_eq!([get(&fresh, "name"), get(&fresh, "letter")], ["Zoë", "é"]);
}

/// A value that is far from its starting one.
fn everything() -> Everything {
    Everything {
        flag: true,
        huge: (u128::MAX, -1, i128::MIN),
        size: usize::MAX,
        pair: Pair(5, [1, 2, 3]),
        distance: Meters(0.1),
        c_like: [
            CLike::Small(4),
            CLike::Large {
                first: 1,
                wide: u64::MAX,
            },
        ],
        numbered: [
            Numbered::Low(1, 2),
            Numbered::Next,
            Numbered::High { r#type: 6 },
        ],
        maybe: Some(DVec2::new(f64::MAX, f64::NEG_INFINITY)),
        empties: vec![Nothing {}; 3],
        glam: (
            Quat::from_rotation_x(1.0),
            Vec3A::Z,
            Mat3A::from_rotation_y(1.0),
            Affine2::from_translation(Vec2::Y),
            Affine3A::from_translation(Vec3::X),
            BVec3::TRUE,
            IVec2::MIN,
        ),
        kit: (
            Color::ORANGE,
            Rect::new(1.0, 2.0, 3.0, 4.0),
            Key::RightGui,
            Rng::new(3),
        ),
        ..Everything::fresh()
    }
}

#[test]
fn every_kind_of_type_has_its_json() {
    let state = state_of(&everything());
    assert_eq!(
        get(&state, "c_like"),
        json!([{"Small": 4}, {"Large": {"first": 1, "wide": u64::MAX}}])
    );
    assert_eq!(
        get(&state, "numbered"),
        json!([{"Low": [1, 2]}, "Next", {"High": {"type": 6}}])
    );
}

#[test]
fn paths_lead_into_every_kind_of_type() {
    let state = state_of(&everything());
    assert_eq!(
        [
            get(&state, "numbered[2].High.type"),
            get(&state, "numbered[2].type")
        ],
        [6, 6]
    );
    assert_eq!(
        [get(&state, "maybe.y"), get(&state, "kit.2")],
        ["-inf", "RightGui"]
    );
    assert_eq!(
        [get(&state, "distance"), get(&state, "glam.3.translation.y")],
        [0.1, 1.0]
    );
}

#[test]
fn every_kind_of_type_comes_back_from_json() {
    let json = state_of(&everything()).root().json();
    let mut copy = State::fresh(layout_of::<Everything>());
    set(&mut copy, "", &json).unwrap();
    assert_eq!(value_of::<Everything>(&copy), everything());
}

#[test]
fn every_kind_of_type_comes_back_from_a_snapshot() {
    let file = encode(&state_of(&everything()));
    let stored = decode(&file).unwrap();
    assert_eq!(value_of::<Everything>(&stored), everything());
}

#[test]
fn types_nest_64_deep_and_no_deeper() {
    let nested = |depth: usize| {
        let mut types = vec![json!({"name": "u8", "size": 1, "kind": {"scalar": "u8"}})];
        for inner in 0..depth {
            let items = json!({"item": inner, "capacity": 1, "start": 0, "stride": 1});
            types.push(json!({"name": "a", "size": 1, "kind": {"array": items}}));
        }
        Layout::read(&json!({"types": types, "heap": []}).to_string(), &[])
    };
    assert!(nested(64).is_ok());
    assert_says(nested(65).unwrap_err(), "more than 64 deep");
}

#[test]
fn a_type_that_is_too_large_is_refused_with_the_limit() {
    let large = Description::of::<[u8; (256 << 20) + 1]>();
    let error = Layout::read(&large.json, &[]).unwrap_err();
    assert_says(error, "limit for the state is 256 MiB");
}

#[test]
fn an_enum_with_a_tag_of_128_bits_comes_back_from_a_snapshot() {
    #[derive(Debug, PartialEq, Live)]
    #[repr(u128)]
    enum Plain {
        Low,
        High = u128::MAX,
    }
    #[derive(Debug, PartialEq, Live)]
    #[repr(C, i128)]
    enum WithData {
        Empty,
        Full(u8),
    }
    let value = (Plain::High, Plain::Low, WithData::Full(7), WithData::Empty);
    let stored = decode(&encode(&state_of(&value))).unwrap();
    assert_eq!(value, value_of(&stored));
}
