//! Telling parsers apart, and telling updates of many changes.

use shared::input::WaitingChanges;
use shared::prelude::*;

use crate::support::in_process::InProcess;

type Parser = fn(Assets, &str) -> Result<usize, String>;

fn letters(assets: Assets, name: &str) -> Result<usize, String> {
    Ok(assets.text(name).len())
}

fn lines(assets: Assets, name: &str) -> Result<usize, String> {
    Ok(assets.text(name).lines().count())
}

fn refuse(_: Assets, _: &str) -> Result<usize, String> {
    Err("refused".to_owned())
}

/// What each parser makes of one file, and the reason in each report on that file.
fn parse_with(parsers: &[Parser]) -> (Vec<Option<usize>>, Vec<Option<String>>) {
    let mut game = InProcess::open(&[("a.txt", b"one\ntwo".to_vec())]);
    let mut results = Vec::new();
    game.update(|cx| {
        for &parser in parsers {
            results.push(cx.assets().parsed("a.txt", parser).map(|it| *it));
        }
    });
    let reports = game.engine.poll_assets().into_iter();
    (results, reports.map(|it| it.failure).collect())
}

#[test]
fn each_fn_pointer_has_a_result_of_its_own() {
    let (results, _) = parse_with(&[letters, lines, letters]);
    assert_eq!(results, [Some(7), Some(2), Some(7)]);
}

#[test]
fn one_parsers_success_leaves_anothers_error() {
    let (_, reports) = parse_with(&[refuse, lines]);
    assert_eq!(reports, [Some("refused".to_owned())]);
}

#[test]
fn each_of_many_changes_is_told_once_and_no_other_name_is() {
    let mut names: Vec<_> = (0..40).map(|it| format!("art/{it}.png")).collect();
    let mut waiting = WaitingChanges::default();
    names.iter().for_each(|it| waiting.add(it));
    let mut inputs = [Input::default(); 4];
    for input in &mut inputs {
        input.take_changes(&mut waiting);
    }
    let times_told = |name: &str| inputs.iter().filter(|it| it.asset_changed(name)).count();
    names.push("art".to_owned());
    assert!(names.iter().all(|it| times_told(it) == 1));
    assert_eq!(times_told("level.txt"), 0);
}

#[test]
fn an_old_recordings_count_of_over_15_changes_still_stands_for_every_name() {
    let mut input = Input::default();
    let untouched = input;
    input.change_asset("a");
    // The count is the first word that a change alters.
    let before: &[u32] = bytemuck::cast_slice(bytemuck::bytes_of(&untouched));
    let words: &mut [u32] = bytemuck::cast_slice_mut(bytemuck::bytes_of_mut(&mut input));
    let count = words.iter().zip(before).position(|(a, b)| a != b).unwrap();
    words[count] = 16;
    assert!(input.asset_changed("anything"));
}
