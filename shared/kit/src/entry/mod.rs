//! The library's side of each entry point: from the host's raw call to the game's safe functions.

mod panic;
mod root;

use std::sync::atomic::Ordering::Relaxed;
use std::thread;

use root::Root;

use crate::abi::{self, Argument, Bytes, Host, Link};
pub use crate::abi::{Call, Outcome, Values};
use crate::collections::overflow;
use crate::live::{Description, LiveValue, MAX_STATE_SIZE, Shape};
use crate::statics::Statics;
use crate::{Canvas, Context, input, tunable};

/// Checks that the host speaks the same interface, and tells it the layout of the state `S`.
pub fn describe<S: LiveValue>(host_fingerprint: u64, host: &Host) -> u64 {
    describe_shape(S::live_shape(), host_fingerprint, host)
}

fn describe_shape(state: &'static Shape, host_fingerprint: u64, host: &Host) -> u64 {
    let fingerprint = abi::fingerprint();
    if fingerprint != host_fingerprint {
        return fingerprint;
    }
    panic::report_to(host.callbacks.panicked);
    panic::catch(&mut || {
        if let Some(description) = describe_with_room(state) {
            host.described(&description.json, &description.defaults);
            tunable::describe(host);
        }
    });
    fingerprint
}

/// A `default` is built on the stack, several times over, and may be as large as the state.
fn describe_with_room(state: &'static Shape) -> Option<Description> {
    // The web has no threads, so there the one stack is made large.
    if cfg!(target_arch = "wasm32") {
        return Some(root::describe(state));
    }
    let stack = (8 << 20) + 4 * Statics::after(state).size().min(MAX_STATE_SIZE);
    let describer = thread::Builder::new().stack_size(stack);
    let describer = describer.spawn(move || root::describe(state));
    describer.expect("a thread can be started").join().ok()
}

/// Takes in the host's settings for the tunables.
pub fn tune(settings: Values) {
    tunable::adopt(settings.get());
}

impl<S: LiveValue> Call<'_, S> {
    /// Runs game code that may change the state.
    pub fn change(self, mut code: impl FnMut(&mut S, &Context)) -> Outcome {
        self.run(true, &mut |state, cx| {
            // SAFETY: the memory starts with an `S`, and is lent for this call alone.
            code(unsafe { &mut *state.cast() }, cx)
        })
    }

    /// Runs game code that draws.
    pub fn draw(self, mut code: impl FnMut(&S, &mut Canvas)) -> Outcome {
        self.run(false, &mut |state, cx| {
            // SAFETY: as in `change`.
            code(unsafe { &*state.cast() }, &mut Canvas::new(cx))
        })
    }

    /// Takes in a state from the host. See [`abi::Entries::adopt`].
    pub fn adopt(self, values: Values) -> Outcome {
        // SAFETY: `Call::new`'s caller promised the link, and a valid image.
        unsafe { adopt(S::live_shape(), &mut *self.link, self.host, values) }
    }

    fn run(&self, may_change: bool, code: &mut dyn FnMut(*mut u8, &Context)) -> Outcome {
        // SAFETY: `Call::new`'s caller promised the link.
        unsafe {
            run(
                S::live_shape(),
                &mut *self.link,
                self.host,
                may_change,
                code,
            )
        }
    }
}

// The rest is not generic, so that it is compiled once rather than with every edit to the game.
// Each function needs a link that is all zeros, or that it left itself for the same shape.

unsafe fn run(
    state: &Shape,
    link: &mut Link,
    host: &Host,
    may_change: bool,
    code: &mut dyn FnMut(*mut u8, &Context),
) -> Outcome {
    let mut call = |root: &mut Root| {
        root.require_values();
        let (statics, parsed) = (&root.statics, &root.parsed);
        code(
            statics.memory(),
            &Context {
                host,
                statics,
                parsed,
            },
        );
        if input::WAS_TYPED_READ.swap(false, Relaxed) {
            host.text_input(&());
        }
        // Only the development host keeps a copy of the state.
        if !cfg!(feature = "ship") {
            overflow::report(host);
            tunable::report_types(host);
            if may_change {
                root.follow_game();
            }
        }
    };
    // SAFETY: the caller's promise.
    unsafe { with_root(state, link, &mut call) }
}

unsafe fn adopt(state: &Shape, link: &mut Link, host: &Host, values: Values) -> Outcome {
    if host.wants_checkpoint {
        let mut image = None;
        let mut write = |root: &mut Root| image = root.checkpoint().map(std::ptr::from_ref);
        // SAFETY: the caller's promise. The image stays as it is until the link is next lent.
        unsafe {
            let outcome = with_root(state, link, &mut write);
            link.image = Bytes::new(image.map(|it| &*it));
            return outcome;
        }
    }
    let mut values = values.get().iter().filter_map(|it| it.get());
    let Some(image) = values.next() else {
        let root = std::mem::take(link).root.cast::<Root>();
        return panic::catch(&mut || {
            // SAFETY: `with_root` boxed it, and the link no longer has it.
            drop((!root.is_null()).then(|| unsafe { Box::from_raw(root) }))
        });
    };
    let only = values.next().and_then(<u32 as Argument>::from_bytes);
    let only = only.map(|&position| position as usize);
    // SAFETY: the caller's promises; no game code runs that could hold a borrow.
    unsafe { with_root(state, link, &mut |root| root.adopt(image, only, host)) }
}

unsafe fn with_root(state: &Shape, link: &mut Link, code: &mut dyn FnMut(&mut Root)) -> Outcome {
    (link.image, link.touched) = (Bytes::new(None), Bytes::new(None));
    panic::catch(&mut || {
        if link.root.is_null() {
            link.root = Box::into_raw(Box::new(Root::new(state))).cast();
        }
        // SAFETY: this is the root from above. It stays as it is until the link is next lent.
        let root = unsafe { &mut *link.root.cast::<Root>() };
        code(root);
        if !cfg!(feature = "ship") {
            let (image, touched) = root.image();
            (link.image, link.touched) = (Bytes::new(Some(image)), Bytes::new(touched));
        }
    })
}
