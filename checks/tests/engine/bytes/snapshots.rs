//! Snapshot files, sound and damaged.

use std::fs;

use checks::layouts::*;
use checks::{assert_says, template};
use host::files::read_snapshot;
use serde_json::json;
use shared::prelude::*;
use store::migrate::migrate;

/// Never change this file: it stands for what users have on their disks.
const VERSION_1: &str = "checks/fixtures/version-1.snapshot";

#[test]
fn a_version_1_snapshot_still_opens_whole() {
    let (state, _) = read_snapshot(&template().join(VERSION_1)).unwrap();
    let expected = json!({
        "starts": 1, "loads": 1, "unloads": 0, "updates": 3, "version": 1, "presses": 0,
        "x": "NaN", "is_lit": true, "mode": {"Playing": {"seconds": 1.5}}, "marks": [1, 2],
        "wide": [u64::MAX, i64::MIN, "-inf"], "name": "Zoë", "letter": "é",
        "target": {"x": 1.0, "y": 2.0}, "grid": [[1, 2], [3, 4]],
        "bats": {"1": 7}, "scores": [{"key": "ann", "value": 9}],
        "LIVES": 3, "NOTES": {"first": [1, null]},
    });
    assert_eq!(get(&state, ""), expected);
}

#[test]
fn each_kind_of_bad_file_gets_its_own_error() {
    let good = fs::read(template().join(VERSION_1)).unwrap();
    let with = |at: usize, bytes: &[u8]| [&good[..at], bytes, &good[at + bytes.len()..]].concat();
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("bad");
    for (bytes, cause) in [
        (Vec::new(), "cut short"),
        (good[..good.len() - 1].to_vec(), "cut short"),
        ([&good[..], b"more"].concat(), "past its end"),
        (with(100, b"\xff"), "checksum"),
        (with(12, &[3]), "format version 3"),
        (with(16, &[0xff; 8]), "limit of 1024 MiB"),
        (b"\x89PNG".to_vec(), "not a snapshot"),
    ] {
        fs::write(&path, bytes).unwrap();
        assert_says(read_snapshot(&path).map(drop).unwrap_err(), cause);
    }
    fs::File::create(&path).unwrap().set_len(1 << 33).unwrap();
    assert_says(
        read_snapshot(&path).map(drop).unwrap_err(),
        "limit of 1024 MiB",
    );
}

#[derive(Clone, Copy, Live)]
#[repr(C)]
struct Whole {
    gold: u32,
    bats: List<Bat, 4>,
}

#[derive(Clone, Copy, Live)]
#[repr(C)]
struct Bat {
    is_awake: bool,
}

/// The fixture is an autosave of `Whole`, made after `gold` and `is_awake` had been removed.
#[test]
fn a_version_1_autosave_still_has_what_was_kept_aside_and_a_forged_one_is_refused() {
    let file = template().join("checks/fixtures/version-1-kept.snapshot");
    let (state, kept) = read_snapshot(&file).unwrap();
    assert_eq!(get(&state, ""), json!({"bats": [{}, {}]}));
    let whole = migrate(&state, &layout_of::<Whole>(), &kept).state;
    let expected = json!({"gold": 77, "bats": [{"is_awake": false}, {"is_awake": true}]});
    assert_eq!(get(&whole, ""), expected);

    let good = fs::read(file).unwrap();
    let forged = tempfile::NamedTempFile::new().unwrap();
    for (from, to) in [
        (
            &b"values\xc4\x02\x00\x01"[..],
            &b"values\xc4\x02\x00\x07"[..],
        ),
        (b"count\x02", b"count\x03"),
        (b"layout\x00", b"layout\x01"),
    ] {
        let mut bytes = good.clone();
        let at = bytes.windows(from.len()).position(|it| it == from).unwrap();
        bytes[at..][..to.len()].copy_from_slice(to);
        let sum = xxhash_rust::xxh3::xxh3_64(&bytes[32..]);
        bytes[24..32].copy_from_slice(&sum.to_le_bytes());
        fs::write(&forged, bytes).unwrap();
        let error = read_snapshot(forged.path()).map(drop).unwrap_err();
        assert_says(error, "kept aside is not valid");
    }
}
