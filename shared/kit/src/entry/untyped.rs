//! What each entry point does with the state, whatever the type of `GameState`.
//!
//! The library keeps the state in a [`Root`]. Between calls, the host holds a [`Link`], which points to
//! the root and to the state's image.

use super::panic;
use super::root::Root;
use crate::abi::{Argument, Bytes, Host, Link, Outcome, Values};
use crate::live::Shape;
use crate::{Context, input, tunable};

/// Only the development host keeps a copy of the state, and has tunables.
const IS_DEVELOPMENT: bool = !cfg!(feature = "ship");

/// One call from the host, with the shape of `GameState` in place of its type.
pub struct UntypedCall<'a> {
    state_shape: &'static Shape,
    /// `link.root` is either null or a boxed [`Root`] that was made for `state_shape`.
    link: &'a mut Link,
    host: &'a Host<'a>,
}

/// What game code may do to the state.
#[derive(Clone, Copy, PartialEq)]
pub enum Access {
    Read,
    Write,
}

impl<'a> UntypedCall<'a> {
    /// # Safety
    ///
    /// The link must be all zeros, or as an earlier call for the same shape left it.
    #[inline]
    pub unsafe fn new(state_shape: &'static Shape, link: &'a mut Link, host: &'a Host<'a>) -> Self {
        Self {
            state_shape,
            link,
            host,
        }
    }

    #[inline]
    pub fn host(&self) -> &'a Host<'a> {
        self.host
    }

    /// Runs game code, which is given the address of `GameState`.
    pub fn run(mut self, access: Access, code: &mut dyn FnMut(*mut u8, &Context)) -> Outcome {
        let host = self.host;
        self.with_root(&mut |root| {
            root.require_values();
            let cx = Context {
                host,
                statics: &root.statics,
                parsed: &root.parsed,
            };
            code(root.statics.memory(), &cx);

            // Tell the host which keys the game has asked about, and whether it has read typed text.
            input::asked::report(host);
            if IS_DEVELOPMENT {
                tunable::report_types(host);
            }
            if IS_DEVELOPMENT && access == Access::Write {
                root.update_image();
            }
        })
    }

    /// Leaves the state alone, and puts its image in the link. A state that is too large or too deeply
    /// nested has no image, so the link then has none either.
    pub fn take_checkpoint(mut self) -> Outcome {
        let mut checkpoint = Bytes::new(None);
        let outcome = self.with_root(&mut |root| {
            // SAFETY: the bytes belong to the root, which the link keeps alive. The next call takes
            // them out of the link before it changes the root.
            checkpoint = unsafe { Bytes::unbounded(root.checkpoint()) };
        });
        self.link.image = checkpoint;
        outcome
    }

    /// Replaces the state with the image that is the first of `values`. If `values` is empty, this drops
    /// the state. See [`crate::abi::Entries::adopt`].
    ///
    /// # Safety
    ///
    /// The first value, if there is one, must be a valid image of the state.
    pub unsafe fn replace_or_drop_state(mut self, values: Values) -> Outcome {
        let mut values = values.get().iter().filter_map(|it| it.get());
        let Some(image) = values.next() else {
            return self.drop_state();
        };
        // A second value, if there is one, is the index of the only field that has changed.
        let index = values.next().and_then(<u32 as Argument>::from_bytes);
        let only_field = index.map(|&index| index as usize);
        let host = self.host;
        self.with_root(&mut |root| {
            // SAFETY: the caller vouches for the image.
            unsafe { root.replace_values(image, only_field, host) }
        })
    }

    fn drop_state(self) -> Outcome {
        let root = self.link.root.cast::<Root>();
        *self.link = Link::default();
        if root.is_null() {
            return Outcome::Returned;
        }
        // The game's own types may panic as they are dropped.
        panic::catch(&mut || {
            // SAFETY: `with_root` boxed the root, and the link no longer points to it.
            drop(unsafe { Box::from_raw(root) });
        })
    }

    /// Lends the root to `code`, making the root first if there is none. If `code` returns without a
    /// panic, a development build then puts the root's image in the link, for the host.
    fn with_root(&mut self, code: &mut dyn FnMut(&mut Root)) -> Outcome {
        let link = &mut *self.link;
        // These two point into the root, which `code` may change, so clear them first.
        link.image = Bytes::new(None);
        link.touched = Bytes::new(None);
        panic::catch(&mut || {
            if link.root.is_null() {
                let root = Box::new(Root::new(self.state_shape));
                link.root = Box::into_raw(root).cast();
            }
            // SAFETY: the link owns this root, and nothing else uses the link during a call.
            let root = unsafe { &mut *link.root.cast::<Root>() };
            code(root);
            if IS_DEVELOPMENT {
                // SAFETY: the bytes belong to the root, which the link keeps alive. The next call takes
                // them out of the link before it changes the root.
                unsafe {
                    link.image = Bytes::unbounded(Some(root.image()));
                    link.touched = Bytes::unbounded(root.touched_pages());
                }
            }
        })
    }
}
