//! A value that is past a limit is refused by its path.

use std::collections::BTreeMap;
use std::thread;

use shared::live::{MAX_NESTING, MAX_STATE_SIZE};
use shared::prelude::*;

use crate::{image_of, reloaded};

/// A chain of boxes.
#[derive(Live)]
struct Link {
    next: Option<Box<Link>>,
}

impl Link {
    fn with_boxes(count: usize) -> Self {
        let mut first = Self::fresh();
        for _ in 0..count {
            first.next = Some(Box::new(Self { next: first.next }));
        }
        first
    }

    fn boxes(&self) -> usize {
        self.next.as_ref().map_or(0, |next| 1 + next.boxes())
    }
}

/// A test's own thread has too little stack for the deepest values.
fn on_large_stack<T: Send + 'static>(code: fn() -> T) -> thread::Result<T> {
    let thread = thread::Builder::new().stack_size(64 << 20).spawn(code);
    thread.unwrap().join()
}

/// What writing an image panics with.
fn refusal(write: fn() -> Vec<u8>) -> String {
    let panic = on_large_stack(write).expect_err("it is refused");
    *panic.downcast().unwrap()
}

#[test]
fn values_may_nest_as_deep_as_the_limit() {
    let boxes = on_large_stack(|| reloaded(&Link::with_boxes(MAX_NESTING)).boxes());
    assert_eq!(boxes.unwrap(), MAX_NESTING);
}

#[test]
fn a_value_that_nests_deeper_is_refused_by_the_start_of_its_path() {
    let message = refusal(|| image_of(&Link::with_boxes(MAX_NESTING + 1)));
    let expected = "`Link.next.next.next.next.next.next.next.next…` is nested more than 1000 deep";
    assert!(message.starts_with(expected), "{message}");
}

#[test]
fn the_container_that_makes_the_state_too_large_is_named() {
    #[derive(Live)]
    struct Floor {
        cells: Vec<u8>,
    }
    let message = refusal(|| {
        let mut floors: Vec<_> = (0..200).map(|_| Floor::fresh()).collect();
        floors[150].cells = vec![0; MAX_STATE_SIZE];
        image_of(&BTreeMap::from([(-2_i8, floors)]))
    });
    let expected = "`BTreeMap[-2][150].cells` has grown so large";
    assert!(message.starts_with(expected), "{message}");
}

#[test]
fn the_first_field_of_a_tuple_is_named_like_its_others() {
    let message = refusal(|| image_of(&Some((vec![0_u8; MAX_STATE_SIZE], 0_u8))));
    let expected = "`Option.0` has grown so large";
    assert!(message.starts_with(expected), "{message}");
}
