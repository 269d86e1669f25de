//! The browser as a platform for the shipped game.
//!
//! The scripts in `page/` own the page: they take its events, play sound and call `Game::frame`.
//! This crate also calls the scripts, through the functions that `page.rs` lists.

#![cfg(target_arch = "wasm32")]

#[macro_use]
extern crate host_core;

mod game;
mod input;
mod page;
mod saves;
mod sound;

use std::cell::{OnceCell, RefCell};

use host_core::assets::AssetFiles;
use host_core::game::panics;
use host_core::report::ReportLog;
use kit::abi::Entries;
use wasm_bindgen::prelude::*;

pub use game::Game;
pub use saves::Saves;

/// What the shipped game consists of.
#[allow(missing_docs)]
pub struct Shipped {
    pub entries: Entries,
    pub name: &'static str,
    /// The id under which the player's saves are kept.
    pub id: &'static str,
    pub assets: AssetFiles,
}

thread_local! {
    /// [`prepare`] puts the shipped game here, where it waits until the page makes a [`Game`] of it.
    static PREPARED: RefCell<Option<Shipped>> = const { RefCell::new(None) };
    /// A log of recent play, from which [`report_file`] makes a recording. The log is needed after a
    /// panic, and a panic leaves the [`Game`] borrowed for ever. So the log is kept outside the `Game`.
    static LOG: OnceCell<ReportLog> = const { OnceCell::new() };
}

unsafe extern "C" {
    fn __wasm_call_ctors();
}

/// Gets the game ready for the page to start. `main` calls this as the WebAssembly module loads.
/// `source_hash` identifies the game's source in the recording that [`report_file`] makes.
pub fn prepare(game: Shipped, source_hash: u64) {
    // SAFETY: the linker makes this function, which runs the constructors that register the live
    // statics. Only this line calls it, as the module loads, so no static is registered twice.
    unsafe { __wasm_call_ctors() };
    host_core::say::redirect(page::log);
    LOG.with(|log| {
        log.get_or_init(|| ReportLog::new(source_hash));
    });
    PREPARED.set(Some(game));
}

/// The last panic's message and location, or `None` if there has been no panic. After a panic, the page
/// may use only this function, [`report_file`] and [`Saves`].
#[wasm_bindgen]
pub fn panic_message() -> Option<String> {
    panics::take_stray()
        .or_else(panics::last)
        .map(|it| it.to_string())
}

/// Returns the bytes of a recording of recent play, or `None` if no recording can be made. After a
/// panic, pass its message as `panic`, and the recording ends at that panic.
#[wasm_bindgen]
pub fn report_file(panic: Option<String>) -> Option<Vec<u8>> {
    LOG.with(|it| it.get()?.file(panic).ok())
}

fn to_js(error: anyhow::Error) -> JsError {
    JsError::new(&format!("{error:#}"))
}
