//! Gives a game its serde values: the parts of the state that the host holds only as encoded bytes.
//! Only the game's own code can tell whether such a value decodes. The game *refuses* one that does not.

use std::collections::HashMap;

use anyhow::{Error, Result, bail};
use host_core::Engine;
use host_core::game::Call;
use store::migrate::{Effect, Note, Refusals, Reload, serde_differences, serde_notes};
use store::tree::Difference;
use store::{Blob, Change, SerdeValue, State};

use crate::dev::runner::{Failure, Game, Responsive};

/// A state that a game was given, and the state after the game has decoded it.
struct Exchange {
    given: State,
    decoded: State,
    /// For each value that did not decode, the game's reason. The key is the offset of the value's slot
    /// in the image.
    refusals: Refusals,
}

/// The result of [`try_readings`]: the state that the game is left with.
pub struct Tried {
    pub state: State,
    /// Why the game has refused the edit, if it has.
    pub objection: Option<Error>,
}

/// Gives a game the migrated state in `reload`. The game migrates the serde values itself, by decoding
/// them, and `reload` is updated with the result. A value that the game refuses is kept aside in
/// `reload.kept`, and is brought back in a later reload if it decodes then.
pub fn send_state(
    game: &mut Game,
    reload: &mut Reload,
    engine: &mut Engine,
    window: &mut dyn Responsive,
) -> Result<(), Failure> {
    let layout = reload.state.layout().clone();
    let values = reload.state.serde_values();
    if values.is_empty() {
        let returned = game.call(Call::adopt(&reload.state), engine, window)?;
        returned.apply_to(&mut reload.state)?;
        return Ok(());
    }

    // `returning` holds the values that earlier reloads have kept aside, since they may decode now.
    let mut returning: HashMap<usize, Blob> = HashMap::new();
    for SerdeValue { path, slot, .. } in &values {
        if let Some(encoded) = reload.kept.blob(path, &layout) {
            returning.insert(*slot, encoded.clone());
        }
    }
    // Send the state with the returning values in place of the present ones. If the game refuses some of
    // the returning values, take those out of `returning` and try again.
    let exchange = loop {
        let replacements = returning
            .iter()
            .map(|(&slot, encoded)| (slot, &encoded[..]));
        let given = reload.state.with_serde_values(replacements);
        let given = given.map_err(Failure::of_load)?;
        let exchange = send(game, given, engine, window)?;
        let count_tried = returning.len();
        returning.retain(|slot, _| !exchange.refusals.contains_key(slot));
        let have_all_decoded = returning.len() == count_tried;
        if have_all_decoded {
            break exchange;
        }
    };

    let Exchange {
        given,
        decoded,
        refusals,
    } = exchange;
    let mut notes = serde_notes(&given, &decoded, &refusals, "is kept aside");
    for value in values {
        if returning.contains_key(&value.slot) {
            reload.kept.forget_blob(&value.path, &layout);
            let change = "decodes again, and has the value that was kept aside";
            let note = Note::new(value.path.for_all_items(), change, Effect::Returned);
            if !notes.contains(&note) {
                notes.push(note);
            }
        } else if refusals.contains_key(&value.slot) {
            reload.kept.keep_blob(&value.path, &layout, value.encoded);
        }
    }
    reload.state = decoded;
    for note in notes {
        reload.add_note(note);
    }
    Ok(())
}

/// Tries an edit that the author has typed as JSON. Each of `readings` is one way to understand the edit.
/// This stops at the first reading that the game accepts. If there is none, the game gets `state` back.
pub fn try_readings(
    game: &mut Game,
    state: &State,
    readings: &[Change],
    engine: &mut Engine,
    window: &mut dyn Responsive,
) -> Result<Tried, Failure> {
    let mut first_objection = None;
    for reading in readings {
        let mut edited = state.clone();
        let checked = match edited.apply(reading) {
            Ok(()) => {
                let exchange = send(game, edited, engine, window)?;
                check_reading(exchange)
            }
            Err(error) => Err(error.into()),
        };
        match checked {
            Ok(state) => {
                let objection = None;
                return Ok(Tried { state, objection });
            }
            Err(objection) if first_objection.is_none() => first_objection = Some(objection),
            Err(_) => {}
        }
    }
    // No reading has worked, so the game gets back the state that it had before.
    let restored = send(game, state.clone(), engine, window)?;
    Ok(Tried {
        state: restored.decoded,
        objection: first_objection,
    })
}

fn send(
    game: &mut Game,
    given: State,
    engine: &mut Engine,
    window: &mut dyn Responsive,
) -> Result<Exchange, Failure> {
    let mut decoded = given.clone();
    let returned = game.call(Call::adopt(&given), engine, window)?;
    let returned = returned.apply_to(&mut decoded)?;
    Ok(Exchange {
        given,
        decoded,
        refusals: returned.refusals,
    })
}

/// Returns the decoded state if the game has kept all that it was given. Serde skips unknown fields,
/// so the only sign of a misspelt field is that the decoded state lacks it.
fn check_reading(exchange: Exchange) -> Result<State> {
    for SerdeValue { path, slot, .. } in exchange.given.serde_values() {
        if let Some(reason) = exchange.refusals.get(&slot) {
            bail!("`{path}` cannot hold that: {reason}");
        }
    }
    for difference in serde_differences(&exchange.given, &exchange.decoded, &exchange.refusals) {
        match difference {
            // The game has filled in a field that the JSON left out, which does no harm.
            Difference::Added(_) => {}
            Difference::Removed(path) => bail!("there is no `{path}`"),
            Difference::Overflowed(path) => bail!("`{path}` is out of range for `f32`"),
        }
    }
    Ok(exchange.decoded)
}
