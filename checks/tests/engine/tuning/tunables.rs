//! `tune!`, from commands and from edits to its literal.

use checks::*;
use serde_json::json;

const KNOBS: &str = "game/src/knobs.rs";
/// With a byte-order mark, CRLF and accents, which all move a literal's bytes.
const SOURCE: &str = "\u{feff}use shared::prelude::*;\r
// Café: tune!(speed = 1.0) is only a comment.\r
pub fn speed() -> f32 { let _ = \"é tune!(speed = 2.0)\"; tune!(speed = 420.0, -900.0..=900.0) }\r
pub fn count() -> i64 { tune!(count = 3) }\r
pub fn lit() -> bool { tune!(lit = false) }\r
pub fn sky() -> Color { tune!(sky = Color::hex(0x102030)) }\r
pub fn unused() -> u8 { tune!(never_run = 7u8) }\r
";

fn tuned_game() -> Project {
    let project = Project::fixture();
    project.write(KNOBS, SOURCE);
    project.add(STATE, "fields", "pub count: i64,");
    project.add(LIB, "items", "mod knobs;");
    project.add(
        LIB,
        "update",
        "(state.x, state.count, state.is_lit) = (knobs::speed(), knobs::count(), knobs::lit());",
    );
    project.add(LIB, "draw", "canvas.clear(knobs::sky());");
    project
}

fn speed(host: &mut Host) -> f64 {
    host.ok("step");
    host.get("x").as_f64().unwrap()
}

#[test]
fn each_is_listed_before_it_runs_and_can_be_set() {
    let project = tuned_game();
    let mut host = project.start(&[]);
    let listed = host.ok("tune")["tunables"].take();
    let names: Vec<_> = listed
        .as_array()
        .unwrap()
        .iter()
        .map(|it| it["name"].as_str().unwrap())
        .collect();
    assert_eq!(names, ["speed", "count", "lit", "sky", "never_run"]);
    assert_eq!(
        (&listed[0]["file"], &listed[0]["range"]),
        (&json!(KNOBS), &json!([-900.0, 900.0]))
    );

    for command in [
        "tune speed 12.5",
        "tune count -9000000000",
        "tune lit true",
        r#"tune sky {"r":1,"g":2,"b":3}"#,
    ] {
        host.ok(command);
    }
    assert_eq!(host.screenshot()[(0, 0)].0, [1, 2, 3]);
    assert_eq!(speed(&mut host), 12.5);
    assert_eq!(
        (host.get("count"), host.get("is_lit")),
        (json!(-9_000_000_000_i64), json!(true))
    );

    assert_says(
        host.error("tune speed 901"),
        "outside the range of `speed`, -900 to 900",
    );
    assert_says(host.error("tune speed NaN"), "out of range");
    assert_says(host.error("tune count 1.5"), "whole number");
    assert_says(host.error("tune never_run 256"), "out of range");
    assert_says(host.error("tune sped 1"), "no tunable `sped`");
    assert_eq!(host.ok("tune speed")["value"], 12.5);
}

#[test]
fn an_edited_literal_applies_with_no_build_however_it_is_spelt() {
    let project = tuned_game();
    let mut host = project.start(&[]);
    let mut text = SOURCE.to_owned();
    for (from, to, name, value) in [
        ("420.0", "4_2.5", "speed", json!(42.5)),
        ("4_2.5", "-1e2", "speed", json!(-100.0)),
        ("-1e2", "7.", "speed", json!(7.0)),
        ("= 3)", "= 0xff)", "count", json!(255)),
        ("0xff", "-0b1_01", "count", json!(-5)),
        ("-0b1_01", "0o17", "count", json!(15)),
        ("false", "true", "lit", json!(true)),
        ("7u8", "b'a'", "never_run", json!(97)),
        (
            "Color::hex(0x102030)",
            "Color::rgba(1, 2, 3, 4)",
            "sky",
            json!({"r": 1, "g": 2, "b": 3, "a": 4}),
        ),
        (
            "Color::rgba(1, 2, 3, 4)",
            "Color::RED",
            "sky",
            json!({"r": 255, "g": 0, "b": 0, "a": 255}),
        ),
    ] {
        text = text.replacen(from, to, 1);
        project.install(KNOBS, text.as_bytes());
        assert_eq!(
            host.next_event(),
            json!({"event": "tuned", "name": name, "value": value})
        );
    }
    assert_eq!((speed(&mut host), host.get("count")), (7.0, json!(15)));

    project.edit(KNOBS, "= 7.,", "= 7,");
    assert_says(&host.wait_for("build-failed")["message"], "expected `f32`");
}

#[test]
fn the_latest_change_wins_across_reloads_and_faults() {
    let project = tuned_game();
    let mut host = project.start(&[]);
    host.ok("tune speed 5");
    project.set_version(2);
    host.reloaded();
    assert_eq!(speed(&mut host), 5.0);

    project.set_trap("update abort");
    host.error("step");
    host.wait_for("fault");
    project.set_trap("");
    host.ok("resume");
    assert_eq!(speed(&mut host), 5.0);

    project.edit(KNOBS, "420.0", "6.0");
    host.wait_for("tuned");
    assert_eq!(speed(&mut host), 6.0);
    host.ok("tune speed 7");
    project.set_version(3);
    host.reloaded();
    assert_eq!(speed(&mut host), 7.0);
}

#[test]
fn saving_replaces_only_the_literals_and_refuses_a_changed_line() {
    let project = tuned_game();
    let (mut host, _) = project.start_prebuilt(&[]);
    host.ok("tune speed -0.25");
    host.ok("tune never_run 9");
    assert_eq!(host.ok("tune-save")["saved"], json!(["speed", "never_run"]));
    let saved = SOURCE.replace("420.0", "-0.25").replace("7u8", "9u8");
    assert_eq!(project.read(KNOBS), saved);
    assert_eq!(host.ok("tune")["tunables"][0]["unsaved"], false);

    host.ok("tune speed 1");
    host.ok("tune count 4");
    let changed = saved.replace("= 3)", "= 3) * 2");
    project.write(KNOBS, &changed);
    assert_says(host.error("tune-save"), "the line of `count`");
    assert_eq!(project.read(KNOBS), changed);
}

#[test]
fn unsaved_values_are_kept_with_the_autosave() {
    let project = tuned_game();
    let mut host = project.start(&[]);
    host.ok("tune speed 5");
    host.finish();
    assert_eq!(
        project.read(".kindling/autosave.tunables"),
        "speed = 5.0, not 420.0\n"
    );
    let mut host = project.start(&["--resume"]);
    assert_eq!(speed(&mut host), 5.0);
    assert_eq!(host.ok("tune")["tunables"][0]["unsaved"], true);
}

#[test]
fn one_name_twice_is_rejected_with_both_places() {
    let project = tuned_game();
    let mut host = project.start(&[]);
    project.edit(KNOBS, "never_run", "count");
    let reason = host.wait_for("rejected")["reason"].take();
    for part in ["two tunables are named `count`", "knobs.rs:4", "knobs.rs:7"] {
        assert_says(&reason, part);
    }
}

#[test]
fn unsaved_values_outlast_a_run_whose_build_is_broken() {
    for has_library in [true, false] {
        let project = tuned_game();
        let mut host = project.start(&[]);
        // Cargo's library still has the old literal.
        project.edit(KNOBS, "420.0", "400.0");
        host.wait_for("tuned");
        host.ok("tune speed 5");
        host.finish();

        let source = project.read(KNOBS);
        project.write(KNOBS, format!("{source} {{"));
        if !has_library {
            std::fs::remove_file(project.library()).unwrap();
        }
        let mut host = project.spawn(&["--resume"]);
        host.wait_for("build-failed");
        host.get("x");
        host.finish();

        project.write(KNOBS, source);
        assert_eq!(speed(&mut project.start(&["--resume"])), 5.0);
    }
}

#[test]
fn constants_and_vectors_are_tuned_with_no_build() {
    let project = Project::fixture();
    project.add(STATE, "fields", "pub wind: Vec2,");
    project.add(LIB, "items", "mod numbers;");
    project.add(
        LIB,
        "update",
        "state.wind = numbers::WIND.get() * numbers::GUST.get() + tune!(drift = Vec2::ZERO);",
    );
    let (file, wind) = (
        "game/src/numbers.rs",
        "pub(crate) const WIND: Vec2 = vec2(-1.5, 2.0), -9.0..=9.0;",
    );
    let constants = format!(
        "use shared::prelude::*;\nshared::tunable::tunables! {{\n/// A = B: C\npub const GUST: f32 = 1.0;\n{wind}\n}}"
    );
    project.write(file, constants);
    let mut host = project.start(&[]);
    let listed = host.ok("tune")["tunables"].take();
    assert_eq!([&listed[1]["name"], &listed[2]["name"]], ["GUST", "WIND"]);
    assert_eq!(listed[2]["line"], 5);

    project.edit(file, "f32 = 1.0", "f32 = 2.0");
    assert_eq!(host.wait_for("tuned")["name"], "GUST");
    project.edit(LIB, "Vec2::ZERO);", "Vec2::splat(0.5));");
    host.wait_for("tuned");
    assert_says(
        host.error(r#"tune WIND {"x":1,"y":10}"#),
        "outside the range",
    );
    host.ok(r#"tune WIND {"x":0.25,"y":-3}"#);
    host.ok("tune-save");
    assert_says(
        project.read(file),
        "WIND: Vec2 = vec2(0.25, -3.0), -9.0..=9.0;",
    );
    host.ok("step");
    assert_eq!(host.get("wind"), json!({"x": 1.0, "y": -5.5}));
    assert_eq!(host.ok("status")["build"], 1);

    project.add(LIB, "items", "const SPEED: f32 = tune!(speed = 2.0);");
    assert_says(
        &host.wait_for("build-failed")["message"],
        "hint: `tune!` cannot be a constant",
    );
}

#[test]
fn a_tunable_in_a_macro_is_saved_in_the_file_that_defines_the_macro() {
    const MACROS: &str = "game/src/macros.rs";
    let source = "macro_rules! pace { () => { tune!(pace = 2.0) }; }\n";
    let project = Project::fixture();
    project.write(MACROS, source);
    project.add(
        LIB,
        "items",
        "#[macro_use] mod macros; fn pace() -> f32 { pace!() }",
    );
    project.add(LIB, "update", "state.x = pace();");
    let mut host = project.start(&[]);
    host.ok("tune pace 3");
    host.ok("tune-save");
    assert_eq!(project.read(MACROS), source.replace("2.0", "3.0"));
}

#[test]
fn two_tunables_on_one_line_can_be_saved_one_after_the_other() {
    let project = Project::fixture();
    project.add(LIB, "update", "state.x = tune!(w = 1.0) * tune!(h = 2.0);");
    let mut host = project.start(&[]);
    for command in ["tune w 11", "tune h 21", "tune-save w", "tune-save"] {
        host.ok(command);
    }
    assert_says(project.read(LIB), "tune!(w = 11.0) * tune!(h = 21.0)");
}

#[test]
fn giving_a_literal_a_suffix_keeps_its_unsaved_value() {
    let project = Project::fixture();
    project.add(LIB, "update", "state.presses = tune!(gold = 3);");
    let mut host = project.start(&[]);
    host.ok("tune gold 300");
    project.edit(LIB, "gold = 3", "gold = 3u32");
    host.reloaded();
    host.ok("tune-save");
    assert_says(project.read(LIB), "tune!(gold = 300u32)");
}

#[test]
fn a_range_that_is_not_made_of_literals_gets_a_warning() {
    let project = Project::fixture();
    project.add(
        LIB,
        "update",
        "state.x = tune!(angle = 1.0, 0.0..=f32::MAX);",
    );
    let host = project.start(&[]);
    host.wait_until_it_says("the range of `angle`");
}
