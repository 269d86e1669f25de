//! Editing the state's types and statics while the game runs.

use checks::*;
use serde_json::json;

#[test]
fn an_edit_to_the_struct_is_migrated_reported_and_can_be_undone() {
    let project = Project::fixture();
    project.add(STATE, "fields", "pub hp: u8, pub gold: u32,");
    let mut host = project.start(&[]);
    host.ok("set hp 9");
    host.ok("set gold 77");
    let original = project.read(STATE);
    let fields = r#"#[live(default = 3)] pub lives: u32, #[live(was = "hp")] pub health: f32,"#;
    project.edit(STATE, "pub hp: u8, pub gold: u32,", fields);
    assert_eq!(
        host.reloaded(),
        "lives: added, with its default\nhealth: renamed from `hp`\n\
         health: changed from `u8` to `f32`\ngold: removed; its value is kept aside\n"
    );
    host.wait_until_it_says("  gold: removed");
    assert_eq!(
        [host.get("lives"), host.get("health")],
        [json!(3), json!(9.0)]
    );
    host.ok("step 5");
    project.write(STATE, original);
    host.reloaded();
    assert_eq!(["hp", "gold", "starts"].map(|it| host.get(it)), [9, 77, 1]);
}

#[test]
fn inside_a_list_a_removed_field_is_kept_only_until_an_update() {
    let project = Project::fixture();
    project.add(
        STATE,
        "items",
        "#[derive(Clone, Copy, Live)] #[repr(C)] pub struct Bat { pub hp: u8, }",
    );
    project.add(STATE, "fields", "pub bats: Vec<Bat>,");
    let mut host = project.start(&[]);
    host.ok(r#"set bats [{"hp":5}]"#);
    for (meanwhile, hp) in [("set x 1", 5), ("step", 0)] {
        project.edit(STATE, "pub hp: u8,", "/* hp */");
        host.reloaded();
        host.ok(meanwhile);
        project.edit(STATE, "/* hp */", "pub hp: u8,");
        host.reloaded();
        assert_eq!(host.get("bats[0].hp"), hp);
    }
}

#[test]
fn load_reads_the_old_state_only_after_a_migration() {
    let project = Project::fixture();
    project.add(STATE, "fields", "pub left: i16, pub top: f32,");
    let code = r#"
        if let (Some(x), Some(y)) = (cx.old("left"), cx.old("top")) { state.x = vec2(x, y).length(); }
        state.is_lit = cx.old::<i16>("left").is_some();"#;
    project.add(LIB, "load", code);
    project.add(
        LIB,
        "update",
        r#"assert!(cx.old::<i16>("left").is_none());"#,
    );
    let mut host = project.start(&[]);
    host.ok("set left 3");
    host.ok("set top 4");
    project.edit(STATE, "pub left: i16, pub top: f32,", "");
    host.reloaded();
    assert_eq!(
        [host.get("x"), host.get("is_lit")],
        [json!(5.0), json!(true)]
    );
    host.ok("step");
    host.ok("set x 1");
    project.set_version(2);
    assert_eq!(host.reloaded(), "");
    assert_eq!(
        [host.get("x"), host.get("is_lit")],
        [json!(1.0), json!(false)]
    );
}

#[test]
fn a_live_static_survives_moves_and_rolls_back_while_an_ordinary_one_starts_again() {
    let project = Project::fixture();
    let mut host = project.start(&[]);
    let statics = "#[live_static] static COUNT: u8 = 10;
        #[live_static] static SEEN: shared::collections::IndexMap<String, u32>;
        static PLAIN: std::sync::atomic::AtomicU32 = std::sync::atomic::AtomicU32::new(1);";
    let code = r#"*COUNT.write(cx) += 1;
        *SEEN.write(cx).entry("bat".into()).or_insert(0) += 1;
        state.version = PLAIN.fetch_add(1, std::sync::atomic::Ordering::Relaxed);"#;
    let text = project
        .edited(LIB, "// + items", statics)
        .replace("// + update", code);
    project.write(LIB, text);
    assert_says(host.reloaded(), "COUNT: added");
    assert!(
        !host
            .said()
            .split("loaded build 1")
            .last()
            .unwrap()
            .contains("Compiling shared")
    );
    host.ok("step 2");

    let moved = r#"mod elsewhere { use super::*; #[live_static(was = "COUNT")] pub static TOTAL: u64 = 10; }
        use elsewhere::TOTAL as COUNT;"#;
    project.edit(LIB, "#[live_static] static COUNT: u8 = 10;", moved);
    assert_says(host.reloaded(), "TOTAL: renamed from `COUNT`");
    assert_eq!(
        [
            host.running_version(),
            host.get("TOTAL"),
            host.get("SEEN.bat")
        ],
        [1, 13, 3]
    );

    host.ok(r#"set SEEN [{"key":"moth","value":1},{"key":"bat","value":50}]"#);
    host.ok("step");
    project.set_trap("update segfault");
    host.error("step");
    assert_eq!([host.get("TOTAL"), host.get(r#"SEEN["bat"]"#)], [14, 51]);
}

#[test]
fn two_statics_of_one_name_and_an_oversized_state_are_rejected() {
    let project = Project::fixture();
    let mut host = project.start(&[]);
    let twins = "#[live_static] static A: u8; mod b { use super::*; #[live_static] static A: u8; }";
    project.add(LIB, "items", twins);
    assert_says(
        &host.wait_for("rejected")["reason"],
        "two live statics are named `A`",
    );
    project.edit(LIB, twins, "#[live_static] static A: [u8; 300 << 20];");
    assert_says(
        &host.wait_for("rejected")["reason"],
        "limit for the state is 256 MiB",
    );
    host.ok("step");
}

#[test]
fn a_state_of_64_mib_starts_migrates_and_resets() {
    let project = Project::fixture();
    project.add(
        STATE,
        "fields",
        "#[live(default = [7; 16 << 20])] pub grid: [u32; 16 << 20],",
    );
    project.add(LIB, "update", "state.grid[16_000_000] += 1;");
    for flags in [&["--in-process", "--no-autosave"][..], &["--no-autosave"]] {
        let mut host = project.start(flags);
        host.ok("step 2");
        project.add(STATE, "first", &format!("pub new{}: u64,", flags.len()));
        host.reloaded();
        host.ok("step");
        assert_eq!(host.get("grid[16000000]"), 10);
        host.ok("reset");
        assert_eq!(host.get("grid[16000000]"), 7);
    }
}
