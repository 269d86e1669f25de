//! The `extern "C"` functions that the host calls. Each passes on to its namesake in `lib.rs`.
//!
//! `no_mangle` is sound here because nothing else in the process uses these names.

// This file is the kit's, so a new lint should not fail your checks.
#![allow(clippy::all)]

use shared::abi::Host;
use shared::entry::{self, Call, Outcome, Values};
use shared::prelude::Input;

// Wherever it is defined, `lib.rs` has it.
use crate::GameState;

#[unsafe(no_mangle)]
extern "C" fn game_describe(fingerprint: u64, host: &Host) -> u64 {
    entry::describe::<GameState>(fingerprint, host)
}

#[unsafe(no_mangle)]
extern "C" fn game_adopt(call: Call<GameState>, values: Values) -> Outcome {
    call.adopt(values)
}

#[unsafe(no_mangle)]
extern "C" fn game_tune(settings: Values) {
    entry::tune(settings);
}

#[unsafe(no_mangle)]
extern "C" fn game_start(call: Call<GameState>) -> Outcome {
    call.change(crate::start)
}

#[unsafe(no_mangle)]
extern "C" fn game_load(call: Call<GameState>) -> Outcome {
    call.change(crate::load)
}

#[unsafe(no_mangle)]
extern "C" fn game_update(call: Call<GameState>, input: &Input) -> Outcome {
    call.change(|state, cx| crate::update(state, input, cx))
}

#[unsafe(no_mangle)]
extern "C" fn game_draw(call: Call<GameState>) -> Outcome {
    call.draw(crate::draw)
}

#[unsafe(no_mangle)]
extern "C" fn game_unload(call: Call<GameState>) -> Outcome {
    call.change(crate::unload)
}

/// `cargo ship` builds this crate as an executable, with the host linked in.
#[cfg(feature = "ship")]
pub fn main() -> std::process::ExitCode {
    let find = |name: &str| match name {
        "game_describe" => Ok(game_describe as *const ()),
        "game_adopt" => Ok(game_adopt as *const ()),
        "game_tune" => Ok(game_tune as *const ()),
        "game_start" => Ok(game_start as *const ()),
        "game_load" => Ok(game_load as *const ()),
        "game_update" => Ok(game_update as *const ()),
        "game_draw" => Ok(game_draw as *const ()),
        "game_unload" => Ok(game_unload as *const ()),
        missing => Err(missing.to_owned()),
    };
    // SAFETY: these are the functions that the development host would find by the same names.
    let entries = unsafe { shared::abi::Entries::find(find) };
    host::ship::main(entries.expect("every export is listed"))
}
