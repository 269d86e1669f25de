//! Gives a game the values of its serde statics. Only its own code can tell whether one decodes.

use anyhow::{Result, bail};
use host_core::game::Call;
use store::heap::{Difference, Tree};
use store::migrate::{Migration, Noted};
use store::{Blob, Change, Delta, Path, State};

use crate::dev::runner::{Failure, Game, Returned, Waiter};

/// Sends the state. Only the library can tell whether a serde static still decodes, so this is
/// also where those are migrated, set aside and brought back.
pub fn adopt(
    game: &mut Game,
    migration: &mut Migration,
    waiter: &mut dyn Waiter,
) -> Result<(), Failure> {
    let Migration {
        state,
        kept,
        changes,
    } = migration;
    let sent = state.heap().to_vec();
    let returned = game.call(Call::adopt(state), waiter)?;
    let refused = returned.apply_to(state)?.refused;

    for (index, names) in state.layout().clone().heap().iter().enumerate() {
        let (name, mut source) = (&names.name, sent[index].clone());
        let mut refusal = refused.iter().find(|it| it.0 == index).map(|it| &it.1);
        if let Some(waiting) = kept.blob(name).cloned() {
            let returned = send(game, index, &waiting, waiter)?;
            if returned.refused.is_empty() {
                returned.apply_to(state)?;
                kept.take_blob(names);
                let note = "decodes again, and has the value that was kept aside";
                changes.push(Noted::new(name, note));
                (source, refusal) = (waiting, None);
            } else {
                send(game, index, &state.heap()[index], waiter)?.apply_to(state)?;
            }
        }
        match refusal {
            Some(reason) => {
                changes.push(Noted::new(name, explain_refusal(reason)));
                kept.keep_blob(name, source);
            }
            None => changes.extend(differences(name, &source, &state.heap()[index]).map(describe)),
        }
    }
    Ok(())
}

/// Sets one to the first of `readings` that it can hold. The game must have `state` already. The
/// outer error is a fault, and the inner one a value that does not fit.
pub fn set(
    game: &mut Game,
    state: &State,
    index: usize,
    readings: &[Blob],
    waiter: &mut dyn Waiter,
) -> Result<Result<Change>, Failure> {
    let (name, mut first_objection) = (&state.layout().heap()[index].name, None);
    for reading in readings {
        let returned = send(game, index, reading, waiter)?;
        match check_reading(name, reading, &returned.change, &returned.refused) {
            Ok(()) => return Ok(Ok(returned.change)),
            Err(objection) => drop(first_objection.get_or_insert(objection)),
        }
    }
    send(game, index, &state.heap()[index], waiter)?;
    Ok(Err(first_objection.expect("there is at least one reading")))
}

fn send(
    game: &mut Game,
    index: usize,
    value: &Blob,
    waiter: &mut dyn Waiter,
) -> Result<Returned, Failure> {
    let patch = Call::patch(Delta::default(), index, std::slice::from_ref(value));
    game.call(patch, waiter)
}

/// Serde skips fields that it does not know, so a misspelt one shows only by not coming back.
fn check_reading(
    name: &str,
    sent: &Blob,
    back: &Change,
    refused: &[(usize, String)],
) -> Result<()> {
    if let Some((_, reason)) = refused.first() {
        bail!("`{name}` cannot hold that: {reason}");
    }
    let values = back.heap.iter();
    for difference in values.flat_map(|(_, back)| differences(name, sent, back)) {
        match difference {
            Difference::Added(_) => {}
            Difference::Removed(path) => bail!("there is no `{path}`"),
            Difference::Overflowed(path) => bail!("`{path}` is out of range for `f32`"),
        }
    }
    Ok(())
}

/// How a serde static's fields differ after the game has decoded and encoded it.
fn differences(name: &str, sent: &Blob, back: &Blob) -> impl Iterator<Item = Difference> + use<> {
    let decoded = (sent != back).then(|| Tree::decode(sent).ok().zip(Tree::decode(back).ok()));
    let at = Path::default().field(name);
    let pair = decoded.flatten().into_iter();
    pair.flat_map(move |(sent, back)| sent.differences(&back, &at))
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
