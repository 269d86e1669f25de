//! Between Rust values and the store's bytes, with no library in between.

use std::sync::Arc;

use serde_json::Value;
use shared::live::{Description, Live};
use store::file::FileError;
use store::migrate::Kept;
use store::snapshot::{self, Snapshot};
use store::{Edit, Layout, PathError, State, Verb};

/// The layout that a library would describe for `T`.
pub fn layout_of<T: Live>() -> Arc<Layout> {
    let description = Description::of::<T>();
    Arc::new(Layout::read(&description.json, &description.defaults).unwrap())
}

/// A state that holds `value`, with whatever garbage its padding has.
pub fn state_of<T: Live>(value: &T) -> State {
    let mut bytes = Vec::new();
    shared::live::raw::append(&mut bytes, value);
    State::checked(layout_of::<T>(), bytes).unwrap()
}

/// The value that a library would see.
pub fn value_of<T: Live>(state: &State) -> T {
    assert!(state.layout().matches(&layout_of::<T>()));
    // SAFETY: a state is valid for its layout, which is `T`'s.
    unsafe { shared::live::raw::read(state.image()) }.unwrap()
}

#[track_caller]
pub fn get(state: &State, path: &str) -> Value {
    serde_json::from_str(&state.get(&path.parse().unwrap()).unwrap()).unwrap()
}

pub fn set(state: &mut State, path: &str, json: &str) -> Result<(), PathError> {
    edit(state, Verb::Set, path, json)
}

/// An edit that does not touch a serde value.
pub fn edit(state: &mut State, verb: Verb, path: &str, json: &str) -> Result<(), PathError> {
    let Edit::Plain { change, .. } = state.edit(verb, &path.parse()?, json)? else {
        panic!("`{path}` has a serde value");
    };
    state.apply(&change).unwrap();
    Ok(())
}

/// The bytes of a snapshot from which nothing is kept aside.
pub fn encode(state: &State) -> Vec<u8> {
    snapshot::encode(&snapshot::FORMAT, state, &Kept::default()).unwrap()
}

pub fn decode(file: &[u8]) -> Result<State, FileError> {
    Ok(Snapshot::decode(&snapshot::FORMAT, file)?.state)
}

/// Asserts that a message says something.
#[track_caller]
pub fn assert_says(message: impl ToString, expected: &str) {
    let message = message.to_string();
    assert!(
        message.contains(expected),
        "expected `{expected}` in:\n{message}"
    );
}
