//! Files of format version 2, which has the heap. Never write them anew: they stand for what users
//! have on their disks.

use checks::*;
use serde_json::{Value, json};

/// The game that wrote them.
fn game() -> Project {
    let project = Project::fixture();
    project.add(
        STATE,
        "items",
        "#[derive(Live)] pub enum Thing { Rock, Chest { holds: Option<Box<Thing>>, name: String } }
        #[derive(Live)] pub struct Bag {
            pub things: Vec<Thing>,
            pub counts: std::collections::HashMap<String, u32>,
            #[live(serde)] pub steps: Vec<i8>,
        }",
    );
    project.add(STATE, "fields", "pub bag: Bag, pub motto: String,");
    project.add(
        LIB,
        "start",
        r#"cx.saved("bag").into_iter().for_each(|it| state.bag = it);"#,
    );
    project.add(
        LIB,
        "update",
        r#"let (bag, name) = (&mut state.bag, "é".repeat(state.updates as usize));
        bag.counts.insert(name.clone(), state.updates);
        bag.steps.push(-(state.updates as i8));
        bag.things.push(Thing::Chest { holds: Some(Box::new(Thing::Rock)), name });
        cx.save("bag", bag);"#,
    );
    project
}

/// The bag after two updates and `add bag.things "Rock"`, and then one update more.
fn bag() -> Value {
    let chest = |name| json!({"Chest": {"holds": "Rock", "name": name}});
    json!({
        "things": [chest("é"), chest("éé"), "Rock", chest("ééé")],
        "counts": [{"key": "é", "value": 1}, {"key": "éé", "value": 2}, {"key": "ééé", "value": 3}],
        "steps": [-1, -2, -3],
    })
}

#[test]
fn a_version_2_recording_plays() {
    let project = game();
    // Its `List` is now a `Vec`. A migration calls `load`, so counting those would be a real
    // difference.
    project.edit(LIB, "state.loads += 1;", "");
    project.write("tmp/run", fixture_file("version-2.recording"));
    let mut host = project.spawn(&["--replay", "run"]);
    host.send("step 3\n");
    host.wait_until_it_says("all 3 frames match");
    assert!(host.finish().success());
}

#[test]
fn a_version_2_save_opens_whole() {
    let project = game();
    project.write("tmp/data/Fixture/bag.save", fixture_file("version-2.save"));
    assert_eq!(project.start(&[]).get("bag"), bag());
}

/// The fixture is an autosave, made after `motto` had been removed.
#[test]
fn a_version_2_snapshot_opens_whole_with_what_was_kept_aside() {
    let project = game();
    let snapshot = fixture_file("version-2.snapshot");
    project.write(".kindling/autosave.snapshot", snapshot);
    let mut host = project.start(&["--resume"]);
    assert_eq!(
        [host.get("bag"), host.get("motto")],
        [bag(), json!("Onward")]
    );
}
