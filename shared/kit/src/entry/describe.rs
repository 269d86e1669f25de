//! Tells the host what a library has: the layout of its state, and its tunables.

use std::thread;

use image_format::MIB;

use super::{panic, root};
use crate::abi::{self, Host, STATE_ALIGN};
use crate::live::describe::{Describer, Detail};
use crate::live::field::are_flat;
use crate::live::{Description, Kind, MAX_STATE_SIZE, Shape};
use crate::statics::Statics;
use crate::tunable;

/// The bytes of stack that describing needs, apart from room for the fields' default values.
const BASE_STACK_SIZE: usize = 8 * MIB;

/// How many copies of the largest possible default value the stack has room for.
const COPIES_ON_STACK: usize = 4;

/// Describes the state and the tunables to the host, and returns this library's fingerprint: a hash of
/// the interface between library and host. If the host's fingerprint differs, calling the host is not
/// safe, so nothing is described.
pub fn describe_to(host: &Host, host_fingerprint: u64, state: &'static Shape) -> u64 {
    let fingerprint = abi::fingerprint();
    if fingerprint != host_fingerprint {
        return fingerprint;
    }
    panic::report_to(host.callbacks.panicked);
    panic::catch(&mut || {
        if let Some(description) = describe_on_large_stack(state) {
            host.described(&description.json, &description.defaults);
            tunable::describe(host);
        }
    });
    fingerprint
}

/// Describes the state on a thread with a large stack. Returns `None` after a panic, which the panic
/// hook has already reported to the host.
///
/// The value of each `#[live(default = …)]` is built on the stack. Such a value may be as large as the
/// state, and may be copied several times.
fn describe_on_large_stack(state: &'static Shape) -> Option<Description> {
    // The web has no threads, so a web build is given a large main stack instead.
    if cfg!(target_arch = "wasm32") {
        return Some(describe_root(state));
    }
    // `Statics::size` counts `GameState` as well as the statics that come after it.
    let state_size = Statics::after(state).size().min(MAX_STATE_SIZE);
    let thread = thread::Builder::new()
        .stack_size(BASE_STACK_SIZE + COPIES_ON_STACK * state_size)
        .spawn(move || describe_root(state))
        .expect("a thread can be started");
    thread.join().ok()
}

/// Describes the fields of `GameState` and the live statics together, as one struct.
fn describe_root(state: &Shape) -> Description {
    let is_struct = matches!(state.kind, Kind::Struct { .. });
    assert!(is_struct, "`{}` must be a struct", state.name);
    let statics = Statics::after(state);
    statics.check_names();
    let fields = root::fields(state, &statics);
    let are_fields_aligned = fields.iter().all(|it| it.shape.align <= STATE_ALIGN);
    assert!(
        are_fields_aligned && state.align <= STATE_ALIGN,
        "the state cannot be aligned to more than {STATE_ALIGN} bytes"
    );
    let size_with_statics = statics.size();
    // The host will refuse a state that is too large, so its defaults are not worth building.
    let detail = if size_with_statics <= MAX_STATE_SIZE {
        Detail::Everything
    } else {
        Detail::Structure
    };
    // A state is flat if its memory can serve as its image. For any other state, `flat_size` is `None`.
    let flat_size = are_flat(&fields).then_some(size_with_statics);
    let mut describer = Describer::new(detail);
    describer.add_struct(state.name, flat_size, &fields);
    describer.finish()
}
