//! Between Rust values and the store's bytes, with no library in between.

use std::sync::Arc;

use serde_json::Value;
use shared::Live;
use shared::live::Description;
use store::{Edit, Layout, PathError, State};

/// The layout that a library would describe for `T`.
pub fn layout_of<T: Live>() -> Arc<Layout> {
    let description = Description::of::<T>();
    Arc::new(Layout::read(&description.json, &description.defaults).unwrap())
}

/// A state that holds `value`, with whatever garbage its padding has.
pub fn state_of<T: Live>(value: &T) -> State {
    let mut bytes = Vec::new();
    shared::live::raw::append(&mut bytes, value);
    State::checked(layout_of::<T>(), bytes, Vec::new()).unwrap()
}

/// The value that a library would see.
pub fn value_of<T: Live>(state: &State) -> T {
    assert!(state.layout().matches(&layout_of::<T>()));
    // SAFETY: a state is valid for its layout, which is `T`'s.
    unsafe { shared::live::raw::read(state.root().bytes()) }.unwrap()
}

#[track_caller]
pub fn get(state: &State, path: &str) -> Value {
    serde_json::from_str(&state.get(&path.parse().unwrap()).unwrap()).unwrap()
}

pub fn set(state: &mut State, path: &str, json: &str) -> Result<(), PathError> {
    let Edit::Plain(plain) = state.edit(&path.parse()?, json)? else {
        panic!("`{path}` is a serde static");
    };
    state.apply(&plain.into()).unwrap();
    Ok(())
}
