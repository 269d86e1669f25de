//! How the library holds the state from one call to the next.

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use shared::prelude::*;

use crate::image_of;
use crate::library::Library;

#[derive(Clone, Debug, Live, PartialEq)]
struct Town {
    name: String,
    people: Vec<u32>,
}

fn town(name: &str, people: &[u32]) -> Town {
    Town {
        name: name.to_owned(),
        people: people.to_vec(),
    }
}

#[test]
fn a_checkpoint_has_what_the_game_has_changed() {
    let mut library = Library::with_state(&town("Ash", &[1]));
    library.call(|call| call.change(|town, _| town.people.extend([2, 3])));
    assert_eq!(library.checkpoint(), town("Ash", &[1, 2, 3]));
}

#[cfg(not(feature = "ship"))]
#[test]
fn only_the_page_that_changed_is_touched() {
    let mut library = Library::with_state(&town("Ash", &[0; 5000]));
    library.call(|call| call.change(|town, _| town.people[2500] = 1));
    assert_eq!(library.link.touched().unwrap(), [0, 0, 1, 0, 0]);
}

#[cfg(not(feature = "ship"))]
#[test]
fn an_image_that_is_mostly_abandoned_is_written_afresh() {
    let mut library = Library::with_state(&town("Ash", &[0; 100_000]));
    library.call(|call| call.change(|town, _| town.people.clear()));
    assert_eq!(library.link.image().unwrap(), image_of(&town("Ash", &[])));
}

#[test]
fn replacing_one_field_leaves_the_others_alone() {
    let mut library = Library::with_state(&town("Ash", &[1]));
    let people = 1_u32.to_le_bytes();
    library.adopt(&[&image_of(&town("Elm", &[2])), &people]);
    assert_eq!(library.checkpoint(), town("Ash", &[2]));
}

#[test]
fn replacing_one_field_of_a_flat_state_leaves_the_others_alone() {
    let mut library = Library::with_state(&ivec2(1, 2));
    let y = 1_u32.to_le_bytes();
    library.adopt(&[&image_of(&ivec2(3, 4)), &y]);
    assert_eq!(library.checkpoint(), ivec2(1, 4));
}

#[test]
fn each_value_is_dropped_once() {
    static DROPS: AtomicUsize = AtomicUsize::new(0);

    #[derive(Live)]
    struct Counted(String);

    impl Drop for Counted {
        fn drop(&mut self) {
            DROPS.fetch_add(1, Relaxed);
        }
    }

    let state = (Counted::fresh(),);
    let mut library = Library::with_state(&state);
    assert_eq!(DROPS.load(Relaxed), 0);
    library.adopt(&[&image_of(&state)]);
    assert_eq!(DROPS.load(Relaxed), 1);
    drop(library);
    assert_eq!(DROPS.load(Relaxed), 2);
}
