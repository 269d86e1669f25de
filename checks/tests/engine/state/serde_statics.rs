//! Statics that hold any serde value.

use checks::*;
use serde_json::json;

fn with_world() -> Project {
    let project = Project::fixture();
    let world = "#[derive(Default, serde::Serialize, serde::Deserialize)]
        struct World { bats: Vec<Bat>, names: std::collections::HashMap<u32, String>, next: Option<Box<World>> }
        #[derive(Default, serde::Serialize, serde::Deserialize)]
        struct Bat { hp: u8, at: Vec2, seed: u64, }
        #[live_static(serde)] static WORLD: World;";
    project.add(LIB, "items", world);
    let spawn = "let mut bat = Bat::default(); (bat.hp, bat.seed) = (state.updates as u8, u64::MAX); WORLD.write(cx).bats.push(bat);";
    project.add(LIB, "update", spawn);
    project
}

#[test]
fn it_survives_reloads_faults_and_snapshots() {
    let project = with_world();
    for flags in [&[][..], &["--in-process"]] {
        project.set_trap("");
        let (mut host, library) = project.start_prebuilt(flags);
        host.ok("step 2");
        host.ok(r#"set WORLD.names {"1":"ann","2":"bo","3":"cy","4":"di"}"#);
        let world = host.get("WORLD");
        assert_eq!(
            world["bats"][1],
            json!({"hp": 2, "at": [0.0, 0.0], "seed": u64::MAX})
        );
        host.ok("save world");
        project.set_trap("update panic");
        host.error("step");
        host.wait_for("fault");
        project.set_trap("");
        project.install("tmp/game", &library);
        assert_eq!(host.reloaded(), "");
        assert_eq!(host.get("WORLD"), world);
        host.ok("reset");
        assert_eq!(host.get("WORLD.bats"), json!([]));
        host.ok("load world");
        host.ok("step");
        assert_eq!(
            [host.get("WORLD.bats[2].hp"), host.get("WORLD.names[2]")],
            [json!(3), json!("bo")]
        );
    }
}

#[test]
fn set_reaches_into_it_and_a_bad_value_changes_nothing() {
    let project = with_world();
    let mut host = project.start(&[]);
    host.ok("step");
    host.ok(r#"set WORLD.bats[0].at ["NaN", 2]"#);
    host.ok(r#"set WORLD.next {"bats":[],"names":{"7":"inf"},"next":null}"#);
    let world = host.get("WORLD");
    assert_eq!(
        [&world["bats"][0]["at"], &world["next"]["names"]],
        [&json!(["NaN", 2.0]), &json!({"7": "inf"})]
    );
    for (command, cause) in [
        (
            "set WORLD.bats[0].hp 300",
            "bats[0].hp: invalid value: integer `300`",
        ),
        ("set WORLD.bats[0].at[0] 1e99", "out of range"),
        ("set WORLD.bats[5].hp 1", "there is no `5`"),
        (
            r#"set WORLD.bats[0] {"hp":1,"at":[0,0],"seed":0,"sead":1}"#,
            "there is no `WORLD.bats[].sead`",
        ),
    ] {
        assert_says(host.error(command), cause);
    }
    host.ok("step");
    assert_eq!(host.get("WORLD.bats[0]"), world["bats"][0]);

    project.set_trap("update abort");
    host.error("step");
    host.error("set WORLD.bats[0].hp -1");
    host.ok("set WORLD.bats[0].hp 42");
    assert_eq!(host.get("WORLD.bats[0].hp"), 42);
}

#[test]
fn a_value_that_no_longer_decodes_is_explained_and_kept_for_the_next_build() {
    let project = with_world();
    let mut host = project.start(&[]);
    host.ok("step 2");
    project.edit(
        LIB,
        "struct Bat { hp: u8, at: Vec2,",
        "struct Bat { mana: f32, at: Vec2, hp: u8,",
    );
    let report = host.reloaded();
    assert_says(
        &report,
        "WORLD: no longer decodes (bats[0]: missing field `mana`)",
    );
    assert_says(&report, "add `#[serde(default)]`");
    assert_eq!(host.get("WORLD.bats"), json!([]));

    host.ok("step");
    project.set_version(2);
    host.reloaded();
    assert_eq!(host.get("WORLD.bats[0].hp"), 3, "play goes on meanwhile");

    project.edit(
        LIB,
        "mana: f32, at: Vec2,",
        r#"#[serde(default)] mana: f32, #[serde(alias = "at")] position: Vec2,"#,
    );
    let report = host.reloaded();
    assert_says(&report, "WORLD: decodes again");
    assert_says(&report, "WORLD.bats[].mana: added");
    assert_eq!(
        host.get("WORLD.bats[1]"),
        json!({"mana": 0.0, "position": [0.0, 0.0], "hp": 2, "seed": u64::MAX})
    );
}

#[test]
fn commenting_it_out_and_undoing_loses_nothing() {
    let project = Project::fixture();
    let line = r#"#[live_static(serde)] static NOTE: String = "hello";"#;
    project.add(LIB, "items", line);
    let mut host = project.start(&[]);
    assert_eq!(host.get("NOTE"), "hello");
    host.ok(r#"set NOTE "edited""#);
    project.edit(LIB, line, "// gone");
    assert_says(host.reloaded(), "NOTE: removed");
    host.ok("step");
    project.edit(LIB, "// gone", line);
    assert_says(host.reloaded(), "NOTE: returned");
    assert_eq!(host.get("NOTE"), "edited");
}

#[test]
fn a_field_works_at_any_depth_and_in_a_player_save() {
    let project = Project::fixture();
    let types = r#"#[derive(Live)] pub enum Peer<T> { Nobody, At { port: u16, #[live(serde, default = vec![])] tags: Vec<T>,
        #[live(serde, default = std::net::Ipv4Addr::new(1, 2, 3, 4))] address: std::net::Ipv4Addr } }"#;
    project.add(STATE, "items", types);
    project.add(STATE, "fields", "pub peers: Vec<Peer<std::path::PathBuf>>,");
    project.add(
        LIB,
        "start",
        r#"state.peers = cx.saved("peers").unwrap_or_default();"#,
    );
    project.add(LIB, "update", r#"cx.save("peers", &state.peers);"#);
    let mut host = project.start(&[]);
    host.ok(r#"add peers {"At":{"tags":["a/b"]}}"#);
    assert_says(
        host.error("set peers[0].address[1] 256"),
        "`peers[0].address` cannot hold that",
    );
    host.ok("set peers[0].address[1] 9");
    host.ok("step");
    host.finish();
    let peer = json!({"At": {"port": 0, "tags": ["a/b"], "address": [1, 9, 3, 4]}});
    assert_eq!(project.start(&[]).get("peers[0]"), peer);
}

#[test]
fn it_becomes_ordinary_state_with_its_values_while_the_game_runs() {
    let project = with_world();
    let mut host = project.start(&[]);
    host.ok("step 2");
    host.ok(r#"set WORLD.names {"7":"ann"}"#);
    let source = project
        .read(LIB)
        .replace("serde::Serialize, serde::Deserialize", "Live");
    project.write(LIB, source.replace("live_static(serde)", "live_static"));
    assert_says(
        host.reloaded(),
        "WORLD: changed from a serde value to `World`",
    );
    let bat = json!({"hp": 2, "at": {"x": 0.0, "y": 0.0}, "seed": u64::MAX});
    assert_eq!(
        [host.get("WORLD.bats[1]"), host.get("WORLD.names[7]")],
        [bat, json!("ann")]
    );
}

#[test]
fn an_author_at_a_window_finds_the_game_paused_when_a_value_no_longer_decodes() {
    let (project, display) = (with_world(), Display::start());
    project.add(
        LIB,
        "update",
        r#"println!("update {} of {}", state.updates, VERSION);"#,
    );
    project.add(LIB, "draw", r#"println!("draw of {}", VERSION);"#);
    let mut shell = project.prepare(std::process::Command::new("sh"));
    shell
        .args(["-c", r#"exec "$0" >&2"#])
        .arg(project.executable());
    let host = Host::spawn(shell.env("DISPLAY", &display.name));
    host.wait_until_it_says("update 3 of 1");
    project.write(
        LIB,
        project
            .with_version(2)
            .replace("struct Bat {", "struct Bat { mana: u8,"),
    );
    host.wait_until_it_says("draw of 2");
    assert_says(host.said(), "no longer decodes");
    // Had it not paused, updates would have come by the time that a whole build is done.
    project.write(
        LIB,
        project
            .with_version(3)
            .replace("mana: u8", "#[serde(default)] mana: u8"),
    );
    host.wait_until_it_says("WORLD: decodes again");
    display.focus_window();
    display.xdotool("key F6");
    eventually("it plays on", || {
        host.said()
            .lines()
            .any(|it| it.starts_with("update") && it.ends_with("of 3"))
    });
    assert!(
        !host
            .said()
            .lines()
            .any(|it| it.starts_with("update") && it.ends_with("of 2"))
    );
}

/// The source of [`with_world`], with `World` and `Bat` made into ordinary state.
fn without_serde(project: &Project) -> String {
    let source = project.read(LIB);
    let derived = source.replace("serde::Serialize, serde::Deserialize", "Live");
    derived.replace("live_static(serde)", "live_static")
}

#[test]
fn a_field_that_is_renamed_as_serde_comes_off_is_reported_and_comes_back_with_was() {
    let project = with_world();
    let mut host = project.start(&[]);
    host.ok("step 2");
    let source = without_serde(&project).replace("bat.hp", "bat.health");
    project.write(LIB, source.replace("{ hp:", "{ health:"));
    assert_says(host.reloaded(), "WORLD: lost fields of its serde value");
    project.edit(LIB, "{ health:", r#"{ #[live(was = "hp")] health:"#);
    host.reloaded();
    assert_eq!(host.get("WORLD.bats[1].health"), 2);
}

#[test]
fn serde_can_move_from_a_static_to_one_of_its_fields() {
    let project = with_world();
    let mut host = project.start(&[]);
    host.ok(r#"set WORLD.names {"7":"ann"}"#);
    let source = without_serde(&project);
    project.write(LIB, source.replace(" names:", " #[live(serde)] names:"));
    host.reloaded();
    assert_eq!(host.get("WORLD.names[7]"), "ann");
}

#[test]
fn null_leaves_a_new_serde_value_at_its_default() {
    let project = Project::fixture();
    let items = "#[derive(Live)] struct Boss { #[live(serde, default = 7)] body: u8 }
        #[live_static] static BOSS: Option<Boss>;";
    project.add(LIB, "items", items);
    let mut host = project.start(&[]);
    // This is what the inspector sends when the option is ticked.
    host.ok(r#"set BOSS {"body":null}"#);
    assert_eq!(host.get("BOSS.body"), 7);
}
