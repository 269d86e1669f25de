//! Ordinary Rust as the state of the running host: faults, limits, order and warnings.

use checks::*;
use serde_json::json;

fn with_things() -> Project {
    let project = Project::fixture();
    project.add(
        STATE,
        "items",
        "#[derive(Live)] pub enum Thing { Rock, Chest { holds: Option<Box<Thing>>, name: String } }",
    );
    project.add(STATE, "fields", "pub things: Vec<Thing>,");
    project.add(
        LIB,
        "items",
        "#[live_static] static LOG: std::collections::VecDeque<String>;",
    );
    project.add(
        LIB,
        "update",
        r#"let name = "x".repeat(state.updates as usize);
        LOG.write(cx).push_front(name.clone());
        state.things.push(Thing::Chest { holds: Some(Box::new(Thing::Rock)), name });"#,
    );
    project
}

#[test]
fn it_is_rolled_back_after_every_kind_of_fault() {
    let project = with_things();
    for (flags, traps) in [
        (
            &["--hang-timeout", "1"][..],
            &["panic", "segfault", "abort", "overflow", "exit", "loop"][..],
        ),
        (&["--in-process"], &["panic"]),
    ] {
        let (mut host, _) = project.start_prebuilt(flags);
        for trap in traps {
            host.ok("step 2");
            let before = [host.get("things"), host.get("LOG")];
            project.set_trap(&format!("update {trap}"));
            host.error("step");
            project.set_trap("");
            assert_eq!([host.get("things"), host.get("LOG")], before, "{trap}");
            host.send("resume\npause\n");
            assert_eq!([&host.reply()["ok"], &host.reply()["ok"]], [true; 2]);
            host.ok("step");
            let count = host.get("updates").as_u64().unwrap();
            let last = host.get(&format!("things[{}].name", count - 1));
            assert_eq!(
                [last, host.get("LOG[0]")],
                ["x".repeat(count as usize).as_str(); 2]
            );
        }
    }
}

#[test]
fn it_is_rewound_looped_plotted_recorded_and_resumed() {
    let project = with_things();
    project.add(STATE, "fields", "pub heights: Vec<Option<u32>>,");
    project.add(
        LIB,
        "update",
        "state.heights = vec![Some(state.updates * 2)];",
    );
    project.add(
        LIB,
        "draw",
        "canvas.circle(vec2(state.things.len() as f32 * 9.0, 9.0), 3.0, Color::RED);",
    );
    let mut host = project.start(&[]);
    host.ok("step 5");
    let at_five = host.get("things");
    host.ok(r#"add things {"Chest":{"name":"added"}}"#);
    host.ok("remove things[0]");
    host.ok("step 25");
    assert_eq!(host.ok("plot heights[0]")["values"][30], 60.0);
    assert_eq!(host.ok("last-change things[4].name")["frame"], 5);
    host.ok("trail 0.2");
    host.ok("seek 4");
    assert_ne!(host.ok("status")["ghosts"], 0);
    assert_eq!(host.get("things"), json!(at_five.as_array().unwrap()[..4]));
    host.ok("loop 6 9");
    host.ok("step 100");
    assert!((6..=9).contains(&host.get("LOG").as_array().unwrap().len()));
    host.ok("seek 30");
    host.ok("determinism 20");
    host.ok("record run");
    let things = host.get("things");
    assert_eq!(
        things[4],
        json!({"Chest": {"holds": null, "name": "added"}})
    );
    host.finish();

    assert_eq!(project.start(&["--resume"]).get("things"), things);
    succeed(&mut project.host_command(&["--headless", "--replay", "run"]));
    project.edit(LIB, "Some(Box::new(Thing::Rock))", "None");
    let diverged = project.spawn(&["--replay", "run"]).try_command("step 30");
    assert_eq!(diverged["frame"], 1);
}

#[test]
fn a_value_past_a_limit_is_a_fault_that_names_its_path_and_leaves_the_state_intact() {
    let project = with_things();
    project.add(
        STATE,
        "items",
        "#[derive(Live)] pub struct Level { pub name: String, pub tracks: Vec<u8> }",
    );
    project.add(
        STATE,
        "fields",
        "pub levels: std::collections::BTreeMap<String, Vec<Level>>,",
    );
    project.add(
        LIB,
        "update",
        r#"match state.presses {
            1 => {
                let levels = state.levels.entry("cave".into()).or_insert_with(|| vec![Level::fresh(), Level::fresh()]);
                let len = levels[1].tracks.len();
                levels[1].tracks.resize(len + (100 << 20), 0);
            }
            2 => {
                let link = |inner, _| Thing::Chest { holds: Some(Box::new(inner)), name: String::new() };
                state.things[1] = (0..100_000).fold(Thing::Rock, link);
            }
            _ => {}
        }"#,
    );
    let mut host = project.start(&["--no-autosave", "--history", "1", "--hang-timeout", "0"]);
    host.ok("step 2");
    let things = host.get("things");
    host.ok("set presses 2");
    host.error("step");
    let message = &host.wait_for("fault")["message"];
    assert_says(
        message,
        "`things[1].holds.holds.holds.holds.holds.holds…` is nested more than 1000 deep",
    );
    assert_eq!(host.get("things"), things);

    host.ok("set presses 1");
    host.send("resume\n");
    let message = &host.wait_for("fault")["message"];
    let path = r#"`levels["cave"][1].tracks` has grown so large that the state is past its limit of 256 MiB"#;
    assert_says(message.as_str().unwrap(), path);
    assert_eq!(
        host.get(&format!("levels.cave[1].tracks[{}]", (200 << 20) - 1)),
        0
    );
    assert_eq!(host.get("updates"), 4);
}

#[test]
fn a_chain_a_thousand_deep_is_migrated_shown_and_resumed() {
    let project = Project::fixture();
    project.add(
        STATE,
        "items",
        "#[derive(Live)] pub struct Link { pub next: Option<Box<Link>>, pub n: u16 }",
    );
    project.add(STATE, "fields", "pub chain: Link,");
    let chain =
        "state.chain = (1..=1000).fold(Link::fresh(), |it, n| Link { next: Some(it.into()), n });";
    project.add(LIB, "start", chain);
    project.add(LIB, "update", r#"cx.save("chain", &state.chain);"#);
    let (mut host, deep) = (
        project.start(&[]),
        format!("chain{}.n", ".next".repeat(999)),
    );
    project.edit(STATE, "pub n: u16", "pub n: u64");
    assert_says(host.reloaded(), "chain.next.n: changed from `u16` to `u64`");
    host.ok("step");
    host.ok("record run");
    host.finish();
    assert_eq!(project.start(&["--resume"]).get(&deep), 1);
    project.edit(LIB, chain, r#"state.chain = cx.saved("chain").unwrap();"#);
    assert_eq!(project.start(&[]).get(&deep), 1);
}

#[test]
fn equal_maps_give_equal_files_and_play_that_depends_on_their_order_is_caught() {
    let project = Project::fixture();
    project.add(
        STATE,
        "fields",
        "pub gems: std::collections::HashMap<String, u32>,",
    );
    project.add(
        LIB,
        "start",
        "state.gems = (0..50).map(|it| (it.to_string(), it)).collect();",
    );
    project.add(
        LIB,
        "update",
        "if state.presses > 0 { state.x = *state.gems.values().next().unwrap() as f32; }",
    );
    project.start(&["--seed", "1"]).ok("save first");
    let mut second = project.start(&["--seed", "1"]);
    second.ok("remove gems.17");
    second.ok(r#"add gems {"key":"17","value":17}"#);
    second.ok("save second");
    let [first, again] =
        ["first", "second"].map(|it| std::fs::read(project.temporary(it)).unwrap());
    assert!(first == again);

    second.ok("determinism 20");
    second.ok("set presses 1");
    let error = second.error("determinism 20");
    assert_says(&error, "`x` is");
    assert_says(&error, "use a `BTreeMap`");
}

#[test]
fn a_shipped_game_encodes_nothing_until_it_saves() {
    let project = with_things();
    project.edit("game/Cargo.toml", r#"["serde"]"#, r#"["serde", "ship"]"#);
    project.add(
        STATE,
        "items",
        r#"#[derive(Default, serde::Deserialize)] pub struct Loud;
        impl serde::Serialize for Loud {
            fn serialize<S: serde::Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
                println!("encoded");
                out.serialize_unit()
            }
        }"#,
    );
    project.add(STATE, "fields", "#[live(serde)] pub loud: Loud,");
    project.add(
        LIB,
        "update",
        r#"if state.things.len() == 50 { cx.save("all", state); println!("saved"); }"#,
    );
    let printed = succeed(crate::kit::shipped(&project).args(["--headless", "--frames", "60"]));
    assert_eq!(printed, "encoded\nsaved\n");
}
