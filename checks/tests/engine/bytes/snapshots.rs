//! Snapshot files, sound and damaged.

use std::fs;

use checks::layouts::*;
use checks::{assert_says, template};
use serde_json::json;
use store::snapshot;

/// Never change this file: it stands for what users have on their disks.
const VERSION_1: &str = "checks/fixtures/version-1.snapshot";

#[test]
fn a_version_1_snapshot_still_opens_whole() {
    let state = snapshot::read(&template().join(VERSION_1)).unwrap();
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
        (with(12, &[2]), "format version 2"),
        (with(16, &[0xff; 8]), "limit of 1024 MiB"),
        (b"\x89PNG".to_vec(), "not a snapshot"),
    ] {
        fs::write(&path, bytes).unwrap();
        assert_says(snapshot::read(&path).unwrap_err(), cause);
    }
    fs::File::create(&path).unwrap().set_len(1 << 33).unwrap();
    assert_says(snapshot::read(&path).unwrap_err(), "limit of 1024 MiB");
}
