//! Calls the kit's entry points as a host would.

use std::marker::PhantomData;

use shared::abi::{Bytes, Call, Group, Host, Link, Outcome, Panic, Receiver, Values};
use shared::live::raw;
use shared::prelude::*;

use crate::image_of;

/// A game library whose state is an `S`.
pub struct Library<S: Live> {
    pub link: Link,
    pub heard: Heard,
    wants_checkpoint: bool,
    state: PhantomData<S>,
}

/// Every callback that the game has made.
#[derive(Default)]
pub struct Heard {
    pub callbacks: Vec<Callback>,
}

pub struct Callback {
    pub group: Group,
    pub id: u32,
    pub arguments: Vec<Vec<u8>>,
}

impl<S: Live> Library<S> {
    pub fn with_state(state: &S) -> Self {
        let mut library = Self {
            link: Link::default(),
            heard: Heard::default(),
            wants_checkpoint: false,
            state: PhantomData,
        };
        library.adopt(&[&image_of(state)]);
        library
    }

    pub fn adopt(&mut self, values: &[&[u8]]) {
        let values: Vec<_> = values.iter().map(|it| Bytes::new(Some(it))).collect();
        self.call(|call| call.adopt(Values::new(&values)));
    }

    /// The state that the host would keep. It asks as a shipped game's host must, by a checkpoint.
    pub fn checkpoint(&mut self) -> S {
        self.wants_checkpoint = true;
        self.adopt(&[]);
        self.wants_checkpoint = false;
        // SAFETY: the kit has written this image, of an `S`.
        unsafe { raw::read(self.link.image().unwrap()) }.unwrap()
    }

    /// Fails the test if the game panics.
    pub fn call(&mut self, entry: impl FnOnce(Call<S>) -> Outcome) {
        // SAFETY: there are no answers.
        let mut host = unsafe { Host::new(&mut self.heard) };
        host.wants_checkpoint = self.wants_checkpoint;
        // SAFETY: the link is this library's own, and the tests give it only the kit's own images.
        let call = unsafe { Call::new((&raw mut self.link).cast(), &host) };
        // SAFETY: a `Call` is the same whatever its state's type, which the real exports rely on too.
        let call = unsafe { std::mem::transmute::<Call<u8>, Call<S>>(call) };
        assert_eq!(entry(call), Outcome::Returned);
    }
}

impl<S: Live> Drop for Library<S> {
    fn drop(&mut self) {
        self.adopt(&[]);
    }
}

impl Receiver for Heard {
    fn record(&mut self, group: Group, id: u32, arguments: &[&[u8]]) {
        self.callbacks.push(Callback {
            group,
            id,
            arguments: arguments.iter().map(|it| it.to_vec()).collect(),
        });
    }

    fn question(&mut self, _: u32, _: &[&[u8]]) -> Option<&[u8]> {
        None
    }

    fn panicked(_: &Panic) {}
}
