//! `a..b` and `a..=b` in the state.

use std::time::Duration;

use crate::reloaded;

#[test]
fn a_range_keeps_its_ends() {
    assert_eq!(reloaded(&(-1.5..2.0)), -1.5..2.0);
    assert_eq!(reloaded(&(3_u8..=200)), 3..=200);
}

#[test]
fn a_range_may_have_ends_that_are_not_flat() {
    let words = "ant".to_owned().."bee".to_owned();
    assert_eq!(reloaded(&words), words);
    let waits = Duration::ZERO..=Duration::MAX;
    assert_eq!(reloaded(&waits), waits);
}

#[test]
fn a_range_with_one_item_left_still_has_it() {
    let mut range = 4..=5;
    range.next();
    assert_eq!(Vec::from_iter(reloaded(&range)), [5]);
}

#[test]
fn a_range_that_is_used_up_stays_empty() {
    let mut bytes = 254..=u8::MAX;
    let mut negative = i128::MIN..=i128::MIN;
    let mut letters = 'a'..='b';
    bytes.nth(1);
    negative.next_back();
    letters.nth(1);
    assert!(reloaded(&bytes).is_empty());
    assert!(reloaded(&negative).is_empty());
    assert!(reloaded(&letters).is_empty());
}
