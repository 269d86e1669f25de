//! Three slots. An empty one is a saved `None`.

use shared::collections::IndexMap;
use shared::prelude::*;
use shared::state::*;

const VERSION: u32 = 2;

fn name(slot: usize) -> String {
    format!("slot{}", slot + 1)
}

fn read_slot(slot: usize, cx: &Context) -> Option<Hero> {
    let name = name(slot);
    let mut hero = cx.saved::<Option<Hero>>(&name)??;
    if hero.version < VERSION {
        // These have moved since the first release, whose bag had only counts.
        hero.progress.depth = cx.saved_part(&name, "depth")?;
        hero.progress.seconds = cx.saved_part(&name, "seconds")?;
        let counts: IndexMap<String, u32> = cx.saved_part(&name, "bag")?;
        for (item, count) in counts {
            hero.bag.insert(item, Stack { count, level: 0 });
        }
    }
    Some(hero)
}

/// How earlier releases kept a binding.
#[derive(Live)]
struct OldBinding {
    key: Key,
    button: Button,
}

pub fn read_settings(cx: &Context) -> Settings {
    let mut settings = cx.saved("settings").unwrap_or_else(Settings::fresh);
    let old: Option<Vec<Vec<OldBinding>>> = cx.saved_part("settings", "bindings");
    for (player, bindings) in old.into_iter().flatten().enumerate() {
        for ((action, _), binding) in ACTIONS.into_iter().zip(bindings) {
            settings.keys.bind(player, action, binding.key);
            settings.keys.bind(player, action, binding.button);
        }
    }
    settings
}

pub fn read(state: &mut GameState, cx: &Context) {
    state.slots = std::array::from_fn(|slot| read_slot(slot, cx));
}

pub fn write(state: &mut GameState, slot: usize, hero: Option<Hero>, cx: &Context) {
    let hero = hero.map(|it| Hero {
        version: VERSION,
        ..it
    });
    cx.save(&name(slot), &hero);
    state.slots[slot] = hero;
}
