//! Gives a game its serde values. Only its own code can tell whether one decodes.

use std::collections::HashMap;

use anyhow::{Result, bail};
use host_core::game::Call;
use store::migrate::{Migration, Noted};
use store::tree::{Difference, Tree};
use store::{Change, SerdeValue, State};

use crate::dev::runner::{Failure, Game, Waiter};

/// What a game has made of a state.
struct Adopted {
    state: State,
    /// For each slot of the state that was sent whose value did not decode, the reason.
    refused: HashMap<usize, String>,
}

/// Sends the state. This is also where serde values are migrated, set aside and brought back.
/// Returns what to tell of each that no longer decodes.
pub fn adopt(
    game: &mut Game,
    migration: &mut Migration,
    waiter: &mut dyn Waiter,
) -> Result<Vec<Noted>, Failure> {
    let Migration { state, kept, .. } = migration;
    let (layout, values) = (state.layout().clone(), state.serde_values());
    if values.is_empty() {
        game.call(Call::adopt(state), waiter)?.apply_to(state)?;
        return Ok(Vec::new());
    }

    // A value that was set aside goes first. If it still does not decode, the present one stays.
    let waiting = |it: &SerdeValue| Some((it.slot, kept.blob(&it.path, &layout)?.clone()));
    let mut returning: HashMap<_, _> = values.iter().filter_map(waiting).collect();
    let (sent, back) = loop {
        let sent = state.with_serde_values(returning.iter().map(|(&slot, it)| (slot, &**it)));
        let sent = sent.map_err(Failure::of_load)?;
        let (back, count) = (send(game, sent.clone(), waiter)?, returning.len());
        returning.retain(|slot, _| !back.refused.contains_key(slot));
        if returning.len() == count {
            break (sent, back);
        }
    };

    let (mut notes, mut refusals) = (Vec::new(), Vec::new());
    for SerdeValue {
        path,
        slot,
        encoded,
    } in values
    {
        if returning.contains_key(&slot) {
            kept.forget_blob(&path, &layout);
            let note = "decodes again, and has the value that was kept aside";
            add(&mut notes, Noted::new(path.for_all_items(), note));
        } else if let Some(reason) = back.refused.get(&slot) {
            kept.keep_blob(&path, &layout, encoded);
            add(
                &mut refusals,
                Noted::new(path.for_all_items(), explain_refusal(reason)),
            );
        }
    }
    for difference in differences(&sent, &back) {
        add(&mut notes, describe(difference));
    }
    migration.state = back.state;
    migration
        .changes
        .extend(refusals.iter().cloned().chain(notes));
    Ok(refusals)
}

/// Gives the game the first of `readings` that it can hold, or else `state` as it is. Returns what
/// it has then, and why it took none. The outer error is a fault.
pub fn set(
    game: &mut Game,
    state: &State,
    readings: &[Change],
    waiter: &mut dyn Waiter,
) -> Result<(State, Result<()>), Failure> {
    let mut verdict = Ok(());
    for reading in readings {
        let mut sent = state.clone();
        let checked = match sent.apply(reading) {
            Ok(()) => check_reading(&sent.clone(), send(game, sent, waiter)?),
            Err(error) => Err(error.into()),
        };
        match checked {
            Ok(state) => return Ok((state, Ok(()))),
            Err(objection) => verdict = verdict.and(Err(objection)),
        }
    }
    Ok((send(game, state.clone(), waiter)?.state, verdict))
}

fn send(game: &mut Game, mut state: State, waiter: &mut dyn Waiter) -> Result<Adopted, Failure> {
    let returned = game.call(Call::adopt(&state), waiter)?;
    let refused = returned.apply_to(&mut state)?.refused.into_iter().collect();
    Ok(Adopted { state, refused })
}

/// Serde skips fields that it does not know, so a misspelt one shows only by not coming back.
fn check_reading(sent: &State, back: Adopted) -> Result<State> {
    for SerdeValue { path, slot, .. } in sent.serde_values() {
        if let Some(reason) = back.refused.get(&slot) {
            bail!("`{path}` cannot hold that: {reason}");
        }
    }
    for difference in differences(sent, &back) {
        match difference {
            Difference::Added(_) => {}
            Difference::Removed(path) => bail!("there is no `{path}`"),
            Difference::Overflowed(path) => bail!("`{path}` is out of range for `f32`"),
        }
    }
    Ok(back.state)
}

/// How the fields of serde values differ after the game has decoded and encoded them.
fn differences(sent: &State, back: &Adopted) -> Vec<Difference> {
    let after = back.state.serde_values().into_iter();
    let after: HashMap<_, _> = after.map(|it| (it.path, it.encoded)).collect();
    let compare = |before: SerdeValue| {
        let after = after
            .get(&before.path)
            .filter(|it| **it != before.encoded)?;
        let (old, new) = (
            Tree::decode(before.encoded).ok()?,
            Tree::decode(after).ok()?,
        );
        Some(old.differences(&new, &before.path.for_all_items()))
    };
    let decoded = sent
        .serde_values()
        .into_iter()
        .filter(|it| !back.refused.contains_key(&it.slot));
    decoded.filter_map(compare).flatten().collect()
}

/// The items of a container share their notes.
fn add(notes: &mut Vec<Noted>, note: Noted) {
    if !notes.contains(&note) {
        notes.push(note);
    }
}

fn describe(difference: Difference) -> Noted {
    match difference {
        Difference::Added(path) => Noted::new(path, "added"),
        Difference::Removed(path) => Noted::new(path, "removed or renamed"),
        Difference::Overflowed(path) => Noted::new(path, "too large for `f32`, so infinite"),
    }
}

fn explain_refusal(reason: &str) -> String {
    let advice = if reason.contains("missing field") {
        "add `#[serde(default)]` to that field, or `#[serde(alias = \"old_name\")]` if it was renamed"
    } else if reason.contains("unknown variant") {
        "add `#[serde(alias = \"old_name\")]` to the variant that replaces it"
    } else {
        "change the type back, or rename the field and add `#[serde(default)]` to it"
    };
    format!(
        "no longer decodes ({reason}), so it has its default and the old value is kept aside; to get that back, {advice}"
    )
}
