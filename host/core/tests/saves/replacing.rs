//! What is kept when one version of a game saves over the file of another.

use std::collections::BTreeMap;
use std::sync::Arc;

use host_core::saves::SaveStatus;
use shared::live::Description;
use shared::prelude::*;
use store::{Layout, State};

use crate::device::Device;
use crate::model::{Json, state_with};

#[derive(Live)]
struct Older {
    gold: u32,
    pet: Option<OlderPet>,
}

#[derive(Live)]
struct OlderPet {
    age: u8,
}

#[derive(Live)]
struct Newer {
    gold: u32,
    gems: u32,
    pet: Option<NewerPet>,
}

#[derive(Live)]
struct NewerPet {
    age: u8,
    tricks: u8,
}

const NEWER: &str = r#"{"gold":1,"gems":2,"pet":{"age":3,"tricks":4}}"#;
const OLDER: &str = r#"{"gold":10,"pet":{"age":30}}"#;

fn layout_of<T: Live>() -> Arc<Layout> {
    let Description { json, defaults } = Description::of::<T>();
    Arc::new(Layout::read(&json, &defaults).unwrap())
}

fn state<T: Live>(json: &str) -> State {
    state_with(&layout_of::<T>(), &Json::parse(json))
}

fn device_with<T: Live>(json: &str) -> Device {
    let mut device = Device::default();
    device.write(state::<T>(json));
    device
}

fn read<T: Live>(device: &Device) -> String {
    device.read(&layout_of::<T>()).state.root().json()
}

#[test]
fn fields_that_an_older_version_does_not_know_are_still_there_for_the_newer() {
    let mut device = device_with::<Newer>(NEWER);
    device.write(state::<Older>(OLDER));
    device.write(state::<Older>(OLDER));
    let expected = r#"{"gold":10,"gems":2,"pet":{"age":30,"tricks":4}}"#;
    assert_eq!(read::<Newer>(&device), expected);
}

#[test]
fn a_save_is_not_replaced_if_its_copy_cannot_be_made() {
    let mut device = device_with::<Newer>(NEWER);
    let before = device.file();
    device.set_full(true);
    device.queue_write(state::<Older>(OLDER));
    device.flush();
    assert_eq!(device.file(), before);
}

#[test]
fn a_copy_that_cannot_be_made_is_given_as_the_cause() {
    let mut device = device_with::<Newer>(NEWER);
    device.set_full(true);
    device.queue_write(state::<Older>(OLDER));
    let SaveStatus::Failing(cause) = device.flush() else {
        panic!("the save counts as written");
    };
    let expected = "cannot write progress, since no copy of it can be kept: the storage is full";
    assert_eq!(cause, expected);
}

#[test]
fn a_save_that_waited_for_its_copy_is_written_once_there_is_room() {
    let mut device = device_with::<Newer>(NEWER);
    let before = device.file().unwrap();
    device.set_full(true);
    device.queue_write(state::<Older>(OLDER));
    device.flush();
    device.set_full(false);
    assert!(device.flush() == SaveStatus::Written);
    assert_eq!(read::<Older>(&device), OLDER);
    assert_eq!(Vec::from_iter(device.copies().into_values()), [before]);
}

#[test]
fn deleting_a_save_drops_the_fields_that_it_kept() {
    let mut device = device_with::<Newer>(NEWER);
    device.write(state::<Older>(OLDER));
    device.queue_delete();
    device.write(state::<Older>(OLDER));
    let expected = r#"{"gold":10,"gems":0,"pet":{"age":30,"tricks":0}}"#;
    assert_eq!(read::<Newer>(&device), expected);
}

#[test]
fn writing_none_and_then_some_in_one_flush_drops_what_was_kept_inside_the_option() {
    let mut device = device_with::<Newer>(NEWER);
    device.queue_write(state::<Older>(r#"{"pet":null}"#));
    device.write(state::<Older>(OLDER));
    let expected = r#"{"gold":10,"gems":2,"pet":{"age":30,"tricks":0}}"#;
    assert_eq!(read::<Newer>(&device), expected);
}

#[test]
fn a_field_that_an_older_version_writes_under_its_was_name_is_not_kept() {
    #[derive(Live)]
    struct Renamed {
        #[live(was = "gold")]
        coins: u32,
    }
    #[derive(Live)]
    struct Unrelated {
        coins: u32,
    }
    let mut device = device_with::<Renamed>(r#"{"coins":500}"#);
    device.write(state::<Older>(OLDER));
    assert_eq!(read::<Renamed>(&device), r#"{"coins":10}"#);
    // With no `was`, it could only have a value that the file had kept.
    assert_eq!(read::<Unrelated>(&device), r#"{"coins":0}"#);
}

#[test]
fn a_field_inside_an_option_is_kept_though_a_map_beside_it_changes() {
    #[derive(Live)]
    struct NewerBag {
        pet: Option<NewerPet>,
        counts: BTreeMap<u16, u8>,
    }
    #[derive(Live)]
    struct OlderBag {
        pet: Option<OlderPet>,
        counts: BTreeMap<u8, u8>,
    }
    let saved =
        r#"{"pet":{"age":3,"tricks":4},"counts":[{"key":1,"value":1},{"key":2,"value":2}]}"#;
    let mut device = device_with::<NewerBag>(saved);
    device.write(device.read(&layout_of::<OlderBag>()).state);
    assert_eq!(read::<NewerBag>(&device), saved);
}

#[derive(Live)]
struct Counted {
    keys: u8,
}

#[test]
fn a_field_that_is_renamed_and_retyped_at_once_comes_back_for_the_older_version() {
    #[derive(Live)]
    struct Flagged {
        #[live(was = "keys")]
        has_key: bool,
    }
    let mut device = device_with::<Counted>(r#"{"keys":3}"#);
    device.write(state::<Flagged>("{}"));
    assert_eq!(read::<Counted>(&device), r#"{"keys":3}"#);
}

#[test]
fn a_stored_value_that_gives_way_to_a_kept_one_is_reported() {
    #[derive(Live)]
    struct Named {
        keys: Vec<String>,
    }
    let mut device = device_with::<Counted>(r#"{"keys":3}"#);
    device.write(state::<Named>(r#"{"keys":["red"]}"#));
    let notes = device.read(&layout_of::<Counted>()).notes;
    assert!(notes.iter().any(|it| it.is_loss()), "{notes:?}");
}
