//! Parsed assets, listing a folder, and hearing that a file has been saved.

use checks::*;
use serde_json::json;

const INDEX: &str = "game/assets/sum.txt";
const PART: &str = "game/assets/parts/a.txt";

/// `sum.txt` names files of numbers. The game keeps their sum in `x`.
fn adder() -> Project {
    let project = Project::fixture();
    project.write(INDEX, "parts/a.txt");
    project.write(PART, "1\n2");
    project.write("game/assets/other.txt", "unused");
    let parser = r#"fn sum(assets: Assets, name: &str) -> Result<f32, String> {
        println!("parsing");
        let numbers = assets.text(name).lines().flat_map(|file| assets.text(file).lines());
        numbers.map(|it| match it {
            "panic" => panic!("the parser gave up"),
            "hang" => loop {},
            _ => it.parse::<f32>().map_err(|_| format!("`{it}` is no number")),
        }).sum()
    }"#;
    project.add(LIB, "items", parser);
    project.add(
        LIB,
        "update",
        r#"state.x = cx.assets().parsed("sum.txt", sum).map_or(-1.0, |it| *it);"#,
    );
    project
}

#[track_caller]
fn sum_after_saving(
    project: &Project,
    host: &mut Host,
    file: &str,
    text: &str,
) -> serde_json::Value {
    project.install(file, text.as_bytes());
    host.wait_for("asset");
    host.ok("step 3");
    host.get("x")
}

/// Whether an error covers the top of the game.
fn is_covered(host: &mut Host) -> bool {
    host.capture()[(640, 40)][2] != 100
}

#[test]
fn it_is_parsed_again_only_when_a_file_that_it_read_has_changed() {
    let project = adder();
    project.add(LIB, "update", r#"cx.save("frame", &state.updates);"#);
    project.add(LIB, "draw", r#"canvas.assets().parsed("sum.txt", sum);"#);
    let mut host = project.start(&[]);
    assert_eq!(
        sum_after_saving(&project, &mut host, "game/assets/other.txt", "4"),
        3.0
    );
    assert_eq!(
        sum_after_saving(&project, &mut host, PART, "\u{feff}5\r\n"),
        5.0
    );
    assert_eq!(
        sum_after_saving(&project, &mut host, INDEX, "parts/../other.txt"),
        4.0
    );
    assert_eq!(sum_after_saving(&project, &mut host, PART, "6"), 4.0);
    assert_eq!(
        sum_after_saving(&project, &mut host, "game/assets/other.txt", "7"),
        7.0
    );
    host.finish();
    eventually("it has parsed four times", || {
        host.said().matches("parsing").count() == 4
    });
}

#[test]
fn an_error_names_its_file_and_the_last_good_value_outlasts_a_reload() {
    let project = adder();
    let mut host = project.start(&[]);
    host.ok("step");
    assert_eq!(sum_after_saving(&project, &mut host, PART, "1\ntwo"), 3.0);
    let failure =
        json!({"event": "asset-failed", "path": "parts/a.txt", "reason": "`two` is no number"});
    assert_eq!(host.wait_for("asset-failed"), failure);

    project.edit(LIB, "-1.0, |it| *it", "-1.0, |it| *it * 10.0");
    host.reloaded();
    host.ok("step");
    assert_eq!(
        (host.get("x"), host.wait_for("asset-failed")),
        (json!(30.0), failure)
    );
    // The mistake may be the parser's.
    let mended = project.edited(LIB, r#""hang" =>"#, r#""two" => Ok(2.5), "hang" =>"#);
    let retyped = mended
        .replace("<f32", "<f64")
        .replace("*it *", "*it as f32 *");
    project.write(LIB, retyped);
    host.reloaded();
    host.ok("step");
    assert_eq!(
        (host.get("x"), host.wait_for("asset")["path"].take()),
        (json!(35.0), json!("parts/a.txt"))
    );
}

#[test]
fn an_error_with_no_good_value_before_it_stays_in_the_window_until_it_is_fixed() {
    let project = adder();
    project.write(PART, "three");
    let display = Display::start();
    let mut host = project.start_in(&display, &["--paused"]);
    host.ok("step");
    assert_eq!(
        (host.get("x"), host.wait_for("asset-failed")["path"].take()),
        (json!(-1.0), json!("sum.txt"))
    );
    assert!(is_covered(&mut host));
    assert_eq!(sum_after_saving(&project, &mut host, PART, "3"), 3.0);
    host.wait_for("asset");
    assert!(!is_covered(&mut host));
}

/// The adder, whose `x` comes from a parser with this body in place of `sum`.
fn adder_through(outer: &str) -> Project {
    let project = adder();
    let signature = "fn outer(assets: Assets, name: &str) -> Result<f32, String>";
    project.add(LIB, "items", &format!("{signature} {{ {outer} }}"));
    project.edit(
        LIB,
        r#"("sum.txt", sum).map_or(-1"#,
        r#"("other.txt", outer).map_or(-1"#,
    );
    project
}

#[test]
fn a_parser_that_gets_by_without_another_does_not_hide_its_error() {
    let project = adder_through("Ok(assets.parsed(name, sum).map_or(9.0, |it| *it))");
    project.write("game/assets/other.txt", "parts/a.txt");
    project.write(PART, "three");
    let display = Display::start();
    let mut host = project.start_in(&display, &["--paused"]);
    host.ok("step 3");
    assert_eq!(host.get("x"), 9.0);
    assert!(is_covered(&mut host));
}

#[test]
fn a_parser_and_one_that_it_uses_both_keep_their_last_good_values_across_a_reload() {
    let project = adder_through(
        r#"let factor = assets.text(name).parse::<f32>().map_err(|it| it.to_string())?;
        let total = assets.parsed("sum.txt", sum).ok_or("there is no sum")?;
        Ok(factor * *total)"#,
    );
    let factor = "game/assets/other.txt";
    project.write(factor, "10");
    let mut host = project.start(&[]);
    host.ok("step");
    assert_eq!(sum_after_saving(&project, &mut host, PART, "two"), 30.0);
    assert_eq!(sum_after_saving(&project, &mut host, factor, "ten"), 30.0);

    project.edit(LIB, "factor * *total", "factor + *total");
    host.reloaded();
    host.ok("step");
    assert_eq!(host.get("x"), 13.0);
}

#[test]
fn a_parser_that_panics_or_hangs_is_a_fault_which_saving_the_file_mends() {
    let project = adder();
    let mut host = project.start(&["--hang-timeout", "1"]);
    for kind in ["panic", "hang"] {
        project.install(PART, kind.as_bytes());
        host.wait_for("asset");
        host.error("step");
        assert_eq!(host.wait_for("fault")["kind"], kind);
        assert_eq!(sum_after_saving(&project, &mut host, PART, "8"), 8.0);
    }
}

#[test]
fn update_hears_of_a_save_once_and_a_replay_hears_of_it_at_the_same_frame() {
    let project = adder();
    project.add(
        STATE,
        "fields",
        "pub heard: Vec<String>, pub parts: Vec<String>,",
    );
    let update = r#"for name in ["sum.txt", "parts", "./parts/b.txt", "other.txt"] {
        state.heard.extend(input.asset_changed(name).then(|| format!("{name} {}", state.updates)));
    }"#;
    project.add(LIB, "update", update);
    let mut host = project.start(&[]);
    host.ok("step 2");
    sum_after_saving(&project, &mut host, PART, "3");
    sum_after_saving(&project, &mut host, "game/assets/parts/b.txt", "0");
    assert_eq!(
        host.get("heard"),
        json!(["sum.txt 3", "parts 3", "parts 6", "./parts/b.txt 6"])
    );
    host.ok("determinism 8");
    host.ok("record run");
    host.finish();
    succeed(&mut project.host_command(&["--headless", "--replay", "run"]));
}

#[test]
fn saving_many_files_tells_of_each_and_of_no_other() {
    let project = adder();
    let update = r#"state.presses += u32::from(input.asset_changed("sum.txt"));
        state.marks.extend((0..40).filter(|it| input.asset_changed(&format!("many/{it:02}.txt"))));"#;
    project.add(LIB, "update", update);
    let mut host = project.start(&[]);
    host.ok("step");
    for number in 0..40 {
        project.write(&format!("tmp/many/{number:02}.txt"), "text");
    }
    project.rename("tmp/many", "game/assets/many");
    for _ in 0..40 {
        host.wait_for("asset");
    }
    host.ok("step 5");
    assert_eq!(host.get("marks"), json!(Vec::from_iter(0..40)));
    assert_eq!(host.get("presses"), 0);
}

/// The same game, which also keeps the names of the files below `parts/`.
fn lister() -> Project {
    let project = adder();
    project.write("game/assets/parts/deep/b.txt", "");
    project.write("game/assets/parts/.a.txt.swp", "");
    project.write("game/assets/parts.png", super::png(3, 5, |_, _| super::RED));
    project.add(STATE, "fields", "pub parts: String,");
    let list = r#"let list = |assets: Assets, name: &str| Ok::<_, String>(assets.list(name).join(" "));
        state.parts = cx.assets().parsed("parts/", list).unwrap().to_string();"#;
    project.add(LIB, "update", list);
    project
}

#[test]
fn a_unit_test_sees_the_real_assets() {
    let project = lister();
    let test = r#"#[test] fn real_assets() {
        let (mut state, cx) = (GameState::fresh(), Context::for_test());
        update(&mut state, &Input::default(), &cx);
        assert_eq!((state.x, &*state.parts), (3.0, "parts/a.txt parts/deep/b.txt"));
        assert_eq!((cx.assets().image_size("parts.png"), cx.assets().bytes("../Cargo.toml")), (vec2(3.0, 5.0), None));
    }"#;
    project.add(LIB, "items", test);
    assert_says(
        succeed(&mut project.cargo(&["test", "-p", "game"])),
        "1 passed",
    );
}

#[test]
fn a_folder_is_listed_as_it_is_now() {
    let project = lister();
    let mut host = project.start(&[]);
    host.ok("step");
    assert_eq!(host.get("parts"), "parts/a.txt parts/deep/b.txt");
    std::fs::remove_file(project.path("game/assets/parts/deep/b.txt")).unwrap();
    eventually("it has gone", || {
        host.ok("step");
        host.get("parts") == "parts/a.txt"
    });
}
