//! The library's side of each entry point: from the host's raw call to the game's safe functions.

mod panic;

use std::cell::OnceCell;
use std::sync::atomic::Ordering::Relaxed;
use std::thread;

use crate::abi::{self, Host};
pub use crate::abi::{Call, Outcome, Values};
use crate::live::{Live, MAX_STATE_SIZE, Shape, raw};
use crate::statics::Statics;
use crate::{Canvas, Context, input, tunable};

/// Checks that the host speaks the same interface, and tells it the layout of the state `S`.
pub fn describe<S: Live>(host_fingerprint: u64, host: &Host) -> u64 {
    describe_shape(S::SHAPE, host_fingerprint, host)
}

fn describe_shape(state: &'static Shape, host_fingerprint: u64, host: &Host) -> u64 {
    let fingerprint = abi::fingerprint();
    if fingerprint != host_fingerprint {
        return fingerprint;
    }
    panic::report_to(host.callbacks.panicked);
    panic::catch(&mut || {
        // A `default` is built on the stack, several times over, and may be as large as the state.
        let stack = (8 << 20) + 4 * Statics::after(state).size().min(MAX_STATE_SIZE);
        let describer = thread::Builder::new().stack_size(stack);
        let describer = describer.spawn(move || Statics::after(state).describe(state));
        if let Ok(description) = describer.expect("a thread can be started").join() {
            host.described(&description.json, &description.defaults);
            tunable::describe(host);
        }
    });
    fingerprint
}

/// Takes in the host's settings for the tunables.
pub fn tune(settings: Values) {
    tunable::adopt(settings.get());
}

impl<S: Live> Call<'_, S> {
    /// Runs game code that may change the state.
    pub fn change(self, mut code: impl FnMut(&mut S, &Context)) -> Outcome {
        // SAFETY: the host lends its state for this call alone, and it starts with an `S`.
        self.run(&mut |cx| code(unsafe { &mut *self.state }, cx))
    }

    /// Runs game code that draws.
    pub fn draw(self, mut code: impl FnMut(&S, &mut Canvas)) -> Outcome {
        // SAFETY: as in `change`.
        self.run(&mut |cx| code(unsafe { &*self.state }, &mut Canvas::new(cx)))
    }

    /// Takes in a state that the host has written to.
    pub fn adopt(self, heap: Values) -> Outcome {
        self.run(&mut |cx| {
            // SAFETY: as in `change`.
            unsafe { raw::reindex_maps(S::SHAPE, self.state.cast()) };
            cx.statics.adopt(heap.get(), cx.host);
        })
    }

    fn run(&self, code: &mut dyn FnMut(&Context)) -> Outcome {
        // SAFETY: `Call::new`'s caller promised the layout that `describe::<S>` gave.
        unsafe { run(S::SHAPE, self.state.cast(), self.host, code) }
    }
}

thread_local! {
    /// Leaked, so that no destructor has to run in a library that may be gone.
    static STATICS: OnceCell<&'static Statics> = const { OnceCell::new() };
}

/// Not generic, so that it is compiled once rather than with every edit to the game.
///
/// # Safety
///
/// `memory` must hold the whole state, unborrowed.
unsafe fn run(
    state: &Shape,
    memory: *mut u8,
    host: &Host,
    code: &mut dyn FnMut(&Context),
) -> Outcome {
    let outcome = panic::catch(&mut || {
        let create = || &*Box::leak(Box::new(Statics::after(state)));
        let statics = STATICS.with(|cell| *cell.get_or_init(create));
        // SAFETY: the caller's promise, and every borrow of a static ends with the `Context`.
        unsafe { statics.attach(memory) };
        code(&Context { host, statics });
        if input::WAS_TYPED_READ.swap(false, Relaxed) {
            host.text_input(&());
        }
        // Only the development host keeps a copy of the state.
        if !cfg!(feature = "ship") {
            statics.flush(host);
        }
    });
    raw::freeze(memory);
    outcome
}
