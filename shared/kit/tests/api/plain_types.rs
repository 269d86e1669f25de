//! The state can hold every type of the kit's API that borrows nothing.

use std::collections::BTreeSet;
use std::fmt::Debug;
use std::hash::Hash;

use shared::picture::{Border, Filter};
use shared::prelude::*;
use shared::viewport::Viewport;

use crate::reloaded;

#[track_caller]
fn assert_survives<T: Live + Debug + PartialEq>(value: T) {
    assert_eq!(reloaded(&value), value);
}

#[test]
fn the_types_for_drawing_survive_a_reload() {
    let area = Rect::new(1.0, 2.0, 3.0, 4.0);
    assert_survives(Align::Right);
    assert_survives(Blend::Multiply);
    assert_survives(Border::new(1.0, 2.0, 3.0, 4.0));
    assert_survives(Camera::new(Vec2::X, Vec2::Y));
    assert_survives(Filter::Sharp);
    assert_survives(Source::Region(area));
    assert_survives(Vertex::fresh());
    assert_survives(Viewport::new(Vec2::X, area, Vec2::Y));
}

#[test]
fn the_types_for_sound_and_the_window_survive_a_reload() {
    assert_survives(Cursor::Hidden);
    assert_survives(Music::default());
    assert_survives(Scaling::Sharp);
    assert_survives(Sound::default());
    assert_survives(WindowMode::Fullscreen);
}

#[test]
fn input_survives_a_reload() {
    let mut input = Input::default();
    input.press(Key::RightGui);
    input.gamepads[3].connect();
    assert_survives(input);
}

#[test]
fn fresh_music_is_as_loud_as_it_was_recorded() {
    assert_eq!(Music::fresh().volume, 1.0);
}

#[test]
fn keys_and_their_like_can_be_the_keys_of_any_map() {
    fn set_of<T: Live + Ord + Hash>() -> usize {
        reloaded(&BTreeSet::from([T::fresh()])).len()
    }
    let lengths = [
        set_of::<Key>(),
        set_of::<Button>(),
        set_of::<MouseButton>(),
        set_of::<Handle<Vec2>>(),
        set_of::<Color>(),
        set_of::<(Align, Blend, Filter)>(),
        set_of::<(Cursor, Scaling, WindowMode)>(),
    ];
    assert_eq!(lengths, [1; 7]);
}
