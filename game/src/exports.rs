//! The `extern "C"` functions that the host calls. Each passes on to its namesake in `lib.rs`.
//!
//! `no_mangle` is sound here because nothing else in the process uses these names.

use shared::abi::Host;
use shared::entry::{self, Call, HeapValues, Outcome};
use shared::prelude::Input;
use shared::state::GameState;

#[unsafe(no_mangle)]
extern "C" fn game_describe(fingerprint: u64, host: &Host) -> u64 {
    entry::describe::<GameState>(fingerprint, host)
}

#[unsafe(no_mangle)]
extern "C" fn game_adopt(call: Call<GameState>, heap: HeapValues) -> Outcome {
    call.adopt(heap)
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
