//! Files that earlier releases have written, sound and damaged.
//!
//! Never write these fixtures anew: they stand for what users have on their disks.

use std::fs;

use checks::layouts::*;
use checks::{assert_says, fixture_file, template};
use host::files::read_snapshot;
use host_core::saves::{SaveBundle, SaveFiles, TemporarySaves};
use serde_json::json;
use shared::prelude::*;
use store::Value;
use store::history::UpdateInput;
use store::migrate::{Owner, Rules, migrate};
use store::recording::Recording;
use store::snapshot::Snapshot;

const SNAPSHOT: &str = "version-1.snapshot";

/// An autosave of [`Whole`], made after `gold` and `is_awake` had been removed.
const AUTOSAVE: &str = "version-1-kept.snapshot";

const RECORDINGS: [&str; 4] = [
    "version-1.recording",
    "version-2.recording",
    "version-2-report.recording",
    "version-3.recording",
];

#[derive(Live)]
struct Whole {
    gold: u32,
    bats: Vec<Bat>,
}

#[derive(Live)]
struct Bat {
    is_awake: bool,
}

fn open(fixture: &str) -> Snapshot {
    read_snapshot(&template().join("checks/fixtures").join(fixture)).unwrap()
}

/// Why a file of these bytes does not open.
#[track_caller]
fn refusal(bytes: &[u8]) -> String {
    let file = tempfile::NamedTempFile::new().unwrap();
    fs::write(&file, bytes).unwrap();
    read_snapshot(file.path()).err().unwrap().to_string()
}

fn mend_checksum(file: &mut [u8]) {
    let checksum = xxhash_rust::xxh3::xxh3_64(&file[32..]);
    file[24..32].copy_from_slice(&checksum.to_le_bytes());
}

fn damaged(rng: &mut Rng, file: &[u8]) -> Vec<u8> {
    let mut bytes = file.to_vec();
    for _ in 0..rng.int(1..4) {
        let at = rng.int(0..bytes.len() as i32) as usize;
        let values = if rng.chance(0.6) { 4 } else { 256 };
        bytes[at] = rng.int(0..values) as u8;
    }
    bytes
}

#[test]
fn a_version_1_snapshot_still_opens_whole() {
    let expected = json!({
        "starts": 1, "loads": 1, "unloads": 0, "updates": 3, "version": 1, "presses": 0,
        "x": "NaN", "is_lit": true, "mode": {"Playing": {"seconds": 1.5}}, "marks": [1, 2],
        "wide": [u64::MAX, i64::MIN, "-inf"], "name": "Zoë", "letter": "é",
        "target": {"x": 1.0, "y": 2.0}, "grid": [[1, 2], [3, 4]],
        "bats": {"1": 7}, "scores": [{"key": "ann", "value": 9}],
        "LIVES": 3, "NOTES": {"first": [1, null]},
    });
    assert_eq!(get(&open(SNAPSHOT).state, ""), expected);
}

#[test]
fn a_version_2_snapshot_still_has_its_seed() {
    assert_eq!(open("version-2-seed.snapshot").seed, Some(u64::MAX - 1));
}

fn open_recording(fixture: &str) -> Recording {
    Recording::decode(&fixture_file(fixture), &layout_of::<Input>()).unwrap()
}

#[test]
fn a_version_3_recording_still_has_each_updates_input() {
    let describe = |given: &UpdateInput| {
        let input: Input = bytemuck::pod_read_unaligned(&given.input);
        let fingers = Vec::from_iter(input.touches().map(|it| (it.id, it.position.x)));
        let label = input.key_label(Key::W);
        format!(
            "{} {} {label} {fingers:?}",
            input.seed(),
            input.pressed(Key::W)
        )
    };
    let recording = open_recording("version-3.recording");
    let inputs = recording.entries.iter().filter_map(|it| it.update_input());
    let expected = ["7 true W []", "7 false É []", "7 false É [(3, 1.5)]"];
    assert_eq!(Vec::from_iter(inputs.map(describe)), expected);
}

#[test]
fn a_version_3_recording_still_has_its_finding_and_its_reports_seed() {
    let recording = open_recording("version-3-finding.recording");
    assert_says(recording.finding.unwrap(), "panic in `start`");
    assert_eq!(recording.report.unwrap().seed % 2, 1);
}

#[test]
fn a_version_1_download_of_saves_still_loads_and_only_into_its_own_game() {
    let bytes = fixture_file("version-1.saves");
    let mut files = TemporarySaves::default();
    let bundle = SaveBundle::decode("demo-1f2e", &bytes).unwrap();
    bundle.store(&mut files).unwrap();
    let save = files.read("volumes", None).unwrap().unwrap();
    let save = Snapshot::decode(&store::snapshot::SAVE_FORMAT, &save).unwrap();
    assert_eq!(get(&save.state, "music"), 0.6);
    let refusal = SaveBundle::decode("another", &bytes).err().unwrap();
    assert_says(refusal, "another game's saves");
}

#[test]
fn each_kind_of_bad_file_gets_its_own_error() {
    let good = fixture_file(SNAPSHOT);
    let with = |at: usize, bytes: &[u8]| [&good[..at], bytes, &good[at + bytes.len()..]].concat();
    for (bytes, cause) in [
        (Vec::new(), "cut short"),
        (good[..good.len() - 1].to_vec(), "cut short"),
        ([&good[..], b"more"].concat(), "past its end"),
        (with(100, b"\xff"), "checksum"),
        (with(12, &[3]), "format version 3"),
        (with(16, &[0xff; 8]), "limit of 1024 MiB"),
        (b"\x89PNG".to_vec(), "not a snapshot"),
    ] {
        assert_says(refusal(&bytes), cause);
    }
}

#[test]
fn a_file_that_is_too_large_is_refused_with_the_limit() {
    let file = tempfile::NamedTempFile::new().unwrap();
    file.as_file().set_len(1 << 33).unwrap();
    let error = read_snapshot(file.path()).err().unwrap();
    assert_says(error, "limit of 1024 MiB");
}

#[test]
fn a_version_1_autosave_still_has_what_was_kept_aside() {
    let Snapshot { state, kept, .. } = open(AUTOSAVE);
    assert_eq!(get(&state, ""), json!({"bats": [{}, {}]}));
    let rules = Rules::new(Owner::Author, &kept);
    let whole = migrate(&state, &layout_of::<Whole>(), rules).unwrap().state;
    let expected = json!({"gold": 77, "bats": [{"is_awake": false}, {"is_awake": true}]});
    assert_eq!(get(&whole, ""), expected);
}

#[test]
fn an_autosave_whose_kept_values_are_forged_is_refused() {
    let forgeries: [(&[u8], &[u8]); 3] = [
        (b"values\xc4\x02\x00\x01", b"values\xc4\x02\x00\x07"),
        (b"count\x02", b"count\x03"),
        (b"layout\x00", b"layout\x01"),
    ];
    for (from, to) in forgeries {
        let mut bytes = fixture_file(AUTOSAVE);
        let at = bytes.windows(from.len()).position(|it| it == from).unwrap();
        bytes[at..][..to.len()].copy_from_slice(to);
        mend_checksum(&mut bytes);
        assert_says(refusal(&bytes), "kept aside is not valid");
    }
}

#[test]
fn a_damaged_recording_is_refused() {
    let input = layout_of::<Input>();
    let files = RECORDINGS.map(fixture_file);
    let rng = &mut Rng::new(0);
    for file in files.iter().cycle().take(2000) {
        let bytes = damaged(rng, file);
        assert_eq!(Recording::decode(&bytes, &input).is_ok(), bytes == *file);
    }
}

#[test]
fn a_damaged_recording_whose_checksum_is_mended_is_refused_or_valid() {
    let input = layout_of::<Input>();
    let files = RECORDINGS.map(fixture_file);
    let rng = &mut Rng::new(0);
    for file in files.iter().cycle().take(2000) {
        let mut bytes = damaged(rng, file);
        mend_checksum(&mut bytes);
        let Ok(recording) = Recording::decode(&bytes, &input) else {
            continue;
        };
        let mut state = recording.start;
        for entry in &recording.entries {
            entry.redo(&mut state);
        }
        Value::checked(state.layout(), state.layout().root(), state.image()).unwrap();
    }
}
