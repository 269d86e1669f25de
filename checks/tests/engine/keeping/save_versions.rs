//! A player's save, as one version of a game after another reads and writes it.

use std::fs;

use checks::*;
use serde_json::{Value, json};

use super::{SAVES, names_in, save_file, stored};

/// A game that reads a `P` in `start`, and saves it in each update.
struct Versions {
    project: Project,
    plain_state: String,
}

impl Versions {
    fn new() -> Self {
        let project = Project::fixture();
        project.add(STATE, "fields", "pub p: P,");
        let read = r#"state.p = cx.saved("p").unwrap_or_else(P::fresh);"#;
        project.add(LIB, "start", read);
        project.add(LIB, "update", r#"cx.save("p", &state.p);"#);
        let plain_state = project.read(STATE);
        Self {
            project,
            plain_state,
        }
    }

    /// Starts the version that has these types. Commands wait until it has loaded.
    fn start(&self, types: &str) -> Host {
        let source = format!("{}\n{types}", self.plain_state);
        self.project.write(STATE, source);
        self.project.spawn(&[])
    }

    /// Has that version read the save, make some changes, save, and quit. Returns what it read.
    fn play(&self, types: &str, commands: &[&str]) -> Value {
        let mut host = self.start(types);
        let read = host.get("p");
        for command in commands {
            host.ok(command);
        }
        host.ok("step");
        host.finish();
        read
    }

    fn file(&self) -> Vec<u8> {
        fs::read(save_file(&self.project, "p")).unwrap()
    }

    /// The bytes of each file beside the save.
    fn copies(&self) -> Vec<Vec<u8>> {
        let mut names = names_in(&self.project, SAVES);
        names.retain(|it| it != "p.save");
        let read = |name| fs::read(self.project.path(SAVES).join(name)).unwrap();
        names.into_iter().map(read).collect()
    }
}

fn with_fields(fields: &str) -> String {
    format!("#[derive(Live)] pub struct P {{ {fields} }}")
}

#[test]
fn a_stored_value_never_follows_a_default() {
    let game = Versions::new();
    game.play(
        &with_fields("#[live(default = 3)] lives: u8, gold: u32"),
        &[],
    );
    let second = "#[live(default = 5)] lives: u8, #[live(default = 100)] gold: u32";
    let read = game.play(&with_fields(second), &[]);
    assert_eq!(read, json!({"lives": 3, "gold": 0}));
    assert!(game.copies().is_empty());
}

#[test]
fn each_kind_of_loss_is_told_and_leaves_a_copy_of_the_file() {
    let serde = "#[derive(Default, serde::Serialize, serde::Deserialize)]";
    let in_serde = |inner: &str| {
        let p = with_fields("#[live(serde)] it: S");
        format!("{p} {serde} struct S {{ {inner} }}")
    };
    let in_enum = |variants: &str| {
        let p = with_fields("it: E");
        format!("{p} #[derive(Live)] enum E {{ {variants} }}")
    };
    let versions = [
        (with_fields("gold: u32"), "", "set p.gold 900"),
        (
            with_fields("coins: u32"),
            "gold: removed",
            "set p.coins 900",
        ),
        (with_fields("coins: u8"), "coins: rounded", "set p.coins 7"),
        (in_enum("A, B"), "coins: removed", r#"set p.it "B""#),
        (in_enum("A"), "it.B: removed as a variant", "status"),
        (in_serde("a: u8"), "does not convert", "set p.it.a 4"),
        (in_serde("b: u8"), "missing field `b`", "set p.it.b 5"),
        (
            in_serde("#[serde(default)] c: u8"),
            "it.b: removed",
            "status",
        ),
        ("pub type P = String;".to_owned(), "to `String`", "status"),
    ];
    let game = Versions::new();
    let mut replaced_files = Vec::new();
    for (types, loss, command) in versions {
        let mut host = game.start(&types);
        let told = losses_told(&mut host);
        if !loss.is_empty() {
            replaced_files.push(game.file());
            assert_says(told, loss);
        }
        host.ok(command);
        host.ok("step 2");
        host.finish();
        let mut copies = game.copies();
        copies.sort();
        replaced_files.sort();
        assert!(copies == replaced_files, "after `{types}`");
    }
}

/// What the events `save-migrated` have said of `p`, as lines of `path: change`.
fn losses_told(host: &mut Host) -> String {
    let mut lines = String::new();
    for event in host.events_until("loaded") {
        if event["event"] == "save-migrated" && event["name"] == "p" {
            for change in event["changes"].as_array().unwrap() {
                let [path, change] = ["path", "change"].map(|it| change[it].as_str().unwrap());
                lines += &format!("{path}: {change}\n");
            }
        }
    }
    lines
}

#[test]
fn a_copy_is_never_replaced() {
    let game = Versions::new();
    let wide = with_fields("gold: u32");
    let narrow = with_fields("gold: u8");
    game.play(&wide, &["set p.gold 900"]);
    let first = game.file();
    game.play(&narrow, &[]);
    game.play(&wide, &["set p.gold 901"]);
    game.play(&narrow, &[]);
    assert!(game.copies() == [first]);
}

#[test]
fn a_save_that_cannot_be_copied_is_not_replaced() {
    let game = Versions::new();
    game.play(&with_fields("gold: u32"), &["set p.gold 900"]);
    let original = game.file();
    game.play(&with_fields("gold: u8"), &[]);

    // The same again, with a folder where the copy would go.
    let names = names_in(&game.project, SAVES);
    let copy = game.project.path(SAVES).join(&names[0]);
    fs::rename(&copy, save_file(&game.project, "p")).unwrap();
    fs::create_dir(copy).unwrap();
    let mut host = game.start(&with_fields("gold: u8"));
    host.ok("step");
    host.wait_until_it_says("no copy of it can be kept");
    host.finish();
    assert!(game.file() == original);
}

#[test]
fn an_older_version_leaves_the_newer_ones_fields_in_the_file() {
    let hero = |fields: &str| {
        format!("pub type P = Option<Hero>; #[derive(Live)] pub struct Hero {{ {fields} }}")
    };
    let older = hero("gold: u32");
    let newer = hero(r#"#[live(was = "gold")] coins: u32, pets: Vec<String>"#);
    let game = Versions::new();
    game.play(&newer, &[r#"set p {"coins": 5, "pets": ["Rex"]}"#]);
    assert_eq!(game.play(&older, &["set p.gold 6"]), json!({"gold": 5}));
    game.play(&older, &["set p.gold 7"]);
    assert_eq!(game.play(&newer, &[]), json!({"coins": 7, "pets": ["Rex"]}));
}

#[test]
fn deleting_a_save_drops_the_fields_of_other_versions() {
    let game = Versions::new();
    let newer = with_fields("gold: u32, pets: u8");
    game.play(&newer, &["set p.pets 2"]);
    let project = &game.project;
    project.add(
        LIB,
        "load",
        r#"if state.p.gold == 0 { cx.delete_save("p"); }"#,
    );
    game.play(&with_fields("pub gold: u32"), &["set p.gold 1"]);
    let newer = with_fields("pub gold: u32, pets: u8");
    assert_eq!(game.play(&newer, &[]), json!({"gold": 1, "pets": 0}));
}

#[test]
fn a_key_that_is_gone_does_not_replace_another() {
    let bag = |variants: &str| {
        format!(
            "pub type P = std::collections::BTreeMap<Item, u32>;
            #[derive(PartialEq, Eq, PartialOrd, Ord, Live)] pub enum Item {{ {variants} }}"
        )
    };
    let game = Versions::new();
    game.play(&bag("Stick, Gem"), &[r#"set p {"Stick": 1, "Gem": 500}"#]);
    game.play(&bag("Gem"), &[]);
    let gems = json!([{"key": "Gem", "value": 500}]);
    assert_eq!(stored(&game.project, "p"), gems);
}

#[test]
fn a_moved_field_is_read_from_where_it_was_until_the_game_has_saved() {
    let game = Versions::new();
    game.play(&with_fields("depth: u8"), &["set p.depth 4"]);
    let read = r#"if let Some(depth) = cx.saved_part("p", "depth") { state.p.run.depth = depth; }"#;
    game.project.add(LIB, "start", read);
    let moved = with_fields("pub run: Run") + "#[derive(Live)] pub struct Run { pub depth: u32 }";
    let first = game.play(&moved, &["set p.run.depth 5"]);
    assert_eq!(first, json!({"run": {"depth": 4}}));
    assert_eq!(game.play(&moved, &[]), json!({"run": {"depth": 5}}));
}

#[test]
fn a_save_with_the_fields_of_another_version_opens_whole() {
    let game = Versions::new();
    let file = fixture_file("version-2-kept.save");
    game.project.write(&format!("{SAVES}/p.save"), file);
    let read = game.play(&with_fields("gold: u32, pets: Vec<String>"), &[]);
    assert_eq!(read, json!({"gold": 7, "pets": ["Rex"]}));
}
