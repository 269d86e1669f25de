//! `cargo kit-update`.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Output;

use checks::generated::*;
use checks::*;
use serde_json::{Value, json};
use tempfile::TempDir;

/// A generated game, and the repository of the kit that it is from.
struct Game {
    root: PathBuf,
    kit: TempDir,
    parent: TempDir,
}

impl Game {
    fn generate(kit: TempDir, name: &str, starter: &str) -> Self {
        let parent = tempfile::tempdir().unwrap();
        let starter = format!("starter={starter}");
        let arguments = [
            "--path",
            text(kit.path()),
            "--name",
            name,
            "--define",
            &starter,
        ];
        let root = generate(parent.path(), &arguments);
        Self { root, kit, parent }
    }

    /// A blank game of the checkout's, committed. The kit has since changed the heading of a page.
    fn behind_by_one_commit() -> Self {
        let kit = repository();
        // Neither the first commit of the release nor the last is the game's.
        edit(kit.path(), PAGE, "# Game API", "# The API");
        commit_all(kit.path());
        let game = Self::generate(kit, "Cave", "blank");
        game.change_kit(PAGE, "# The API", "# Our API");
        commit_all(&game.root);
        game
    }

    /// One of the last release, not yet committed. The kit has since become the checkout.
    fn of_last_release(starter: &str) -> Self {
        let kit = tempfile::tempdir().unwrap();
        git(kit.path(), "init --quiet");
        unpack(RELEASE, kit.path());
        commit_all(kit.path());
        let game = Self::generate(kit, "Zoë's $(cave)", starter);
        commit_checkout(game.kit.path());
        game
    }

    fn change_kit(&self, file: &str, from: &str, to: &str) {
        edit(self.kit.path(), file, from, to);
        commit_all(self.kit.path());
    }

    fn update_with(&self, flags: &[&str]) -> Output {
        task(&self.root, "kit-update").args(flags).output().unwrap()
    }

    fn update(&self) -> Output {
        self.update_with(&["--from", text(self.kit.path())])
    }

    /// The update that a game of the last release runs first: its own.
    fn update_by_itself(&self) {
        let mut command = cargo(&self.root, &["kit-update", "--from", text(self.kit.path())]);
        succeed(command.env("CARGO_TARGET_DIR", target().join("last-release")));
    }

    fn read(&self, file: &str) -> String {
        read(&self.root, file)
    }

    fn record(&self) -> Value {
        serde_json::from_str(&self.read("kit.json")).unwrap()
    }

    fn changes(&self) -> String {
        git(&self.root, "status --porcelain")
    }

    /// Its sources, built where their dependencies have been compiled before.
    fn built(&self) -> Project {
        let project = Project::whole_kit("updated", |files| *files = contents(&self.root));
        succeed(&mut project.cargo(&["build", "--locked", "-p", "game"]));
        project
    }
}

const PAGE: &str = "docs/api.md";

#[track_caller]
fn assert_refused(output: Output, expected: &str) {
    assert!(!output.status.success(), "{output:?}");
    assert_says(String::from_utf8_lossy(&output.stderr), expected);
}

#[track_caller]
fn assert_done(output: Output) {
    assert!(output.status.success(), "{output:?}");
}

fn read(root: &Path, file: &str) -> String {
    fs::read_to_string(root.join(file)).unwrap()
}

#[track_caller]
fn edit(root: &Path, file: &str, from: &str, to: &str) {
    assert_says(read(root, file), from);
    fs::write(root.join(file), read(root, file).replacen(from, to, 1)).unwrap();
}

fn text(path: &Path) -> &str {
    path.to_str().unwrap()
}

#[track_caller]
fn assert_replays(project: &Project, fixture: &str) {
    project.write("tmp/before", fixture_file(fixture));
    succeed(&mut project.host_command(&["--headless", "--replay", "before"]));
}

#[test]
fn the_last_releases_demo_takes_the_new_kit_and_keeps_the_authors_edits() {
    let game = Game::of_last_release("demo");
    let root = &game.root;
    edit(
        root,
        LIB,
        "mod exports;",
        "mod exports;\npub use walkdir::WalkDir;",
    );
    edit(
        root,
        "game/Cargo.toml",
        "\nshared = ",
        "\nwalkdir = \"2\"\nshared = ",
    );
    succeed(&mut cargo(root, &["update", "--workspace"]));
    fs::write(root.join("game/assets/mine.txt"), "mine").unwrap();
    edit(root, "host/src/main.rs", "\n}\n", "\n}\n// Mine.\n");
    commit_all(root);

    game.update_by_itself();
    let authors = "game/src game/assets game/recordings game/name.txt shared/src/state.rs";
    let changed = git(root, &format!("diff --name-only HEAD -- {authors}"));
    assert_eq!(changed.replace("game/src/exports.rs\n", ""), "");
    assert_says(game.read("host/src/main.rs"), "// Mine.");
    assert_says(game.read("README.md"), "# Zoë's $(cave)\n");
    assert_eq!(git(root, "diff --name-only"), "", "all of it is staged");

    assert_says(game.read("CHANGELOG.md"), "with_blend(Blend::Multiply, ");
    edit(
        root,
        "game/src/lights.rs",
        "with_multiply(",
        "with_blend(Blend::Multiply, ",
    );
    let project = game.built();
    let replay = ["--headless", "--replay", "../game/recordings/run.recording"];
    succeed(&mut project.host_command(&replay));

    // This is from a demo that had one more field, so it has to be accepted.
    project.write("tmp/first", fixture_file("version-1-demo.recording"));
    let mut replay = project.host_command(&["--headless", "--replay", "first"]);
    assert_refused(replay.output().unwrap(), "recording's `slimes_placed`");
    succeed(replay.arg("--accept"));
}

#[test]
fn a_game_that_had_the_fixed_containers_opens_all_that_it_has_stored() {
    let game = Game::of_last_release("blank");
    commit_all(&game.root);
    game.update_by_itself();
    assert_eq!(game.record()["id"], Value::Null);
    assert_replays(&game.built(), "version-1-blank.recording");

    // The game that wrote the files, after the steps of the changelog.
    for (fixture, file) in [("upgraded/lib.rs", LIB), ("upgraded/state.rs", STATE)] {
        fs::write(game.root.join(file), fixture_file(fixture)).unwrap();
    }
    let project = game.built();
    assert_replays(&project, "fixed-containers.recording");

    let visit = |number: i32| json!({"key": {"x": -number, "y": 7}, "value": number});
    let bat = |number: u8| json!({"name": format!("bat {number}"), "meals": [number, null]});
    let bag = json!({
        "steps": [1, 1, 1, -1, -1, -1],
        "name": "éééééé",
        "best": 3.0,
        "visits": [visit(4), visit(2), visit(3), visit(5), visit(6)],
        "bats": {"0": bat(1), "1": bat(4), "2": bat(3), "4": bat(6)},
        "leader": {"slot": 4, "generation": 6},
    });
    let save = "tmp/data/Zoë%27s %24%28cave%29/bag.save";
    project.write(save, fixture_file("fixed-containers.save"));
    let mut host = project.start(&[]);
    assert_eq!(host.get("bag"), bag);

    project.write("tmp/before", fixture_file("fixed-containers.snapshot"));
    host.ok("load before");
    assert_eq!(host.get(""), json!({"updates": 6, "bag": bag}));
}

#[test]
fn an_update_merges_what_is_new_since_the_games_own_commit() {
    let game = Game::behind_by_one_commit();
    game.change_kit(
        "template/blank/game/src/lib.rs",
        "mod exports;",
        "mod exports; // New.",
    );
    assert_done(game.update());
    assert_eq!(game.changes(), "M  docs/api.md\nM  kit.json\n");
    assert_says(game.read(PAGE), "# Our API");
}

#[test]
fn an_edit_follows_a_file_that_the_kit_has_moved() {
    let game = Game::behind_by_one_commit();
    git(game.kit.path(), "mv host/src/stack.rs host/src/moved.rs");
    commit_all(game.kit.path());
    edit(&game.root, "host/src/stack.rs", "\n\n", "\n// Mine.\n\n");
    commit_all(&game.root);
    assert_done(game.update());
    assert_says(game.read("host/src/moved.rs"), "// Mine.");
}

#[test]
fn an_update_leaves_the_id_as_it_is_whatever_the_name_has_become() {
    let game = Game::behind_by_one_commit();
    let id = game.record()["id"].take();
    assert_says(&id, "cave-");
    fs::write(
        game.root.join("game/name.txt"),
        "\u{feff}--洞窟 / \"2\"\r\n",
    )
    .unwrap();
    commit_all(&game.root);
    assert_done(game.update());
    assert_eq!(game.record()["id"], id);
}

#[test]
fn an_update_prints_only_the_steps_that_are_new_to_the_game() {
    let game = Game::behind_by_one_commit();
    let step = "### Frogs are gone\n\nWrite `Toad`.\n";
    game.change_kit(
        "CHANGELOG.md",
        "\n## ",
        &format!("\n## Later\n\n{step}\n## "),
    );
    let printed = String::from_utf8(game.update().stdout).unwrap();
    assert_says(&printed, step);
    assert_eq!(printed.matches("### ").count(), 1);
}

#[test]
fn a_game_remembers_where_its_kit_is() {
    let game = Game::behind_by_one_commit();
    assert_refused(game.update_with(&[]), "--from URL");
    let url = format!("file://{}", game.kit.path().display());
    assert_done(game.update_with(&["--from", &url]));
    commit_all(&game.root);
    game.change_kit(PAGE, "# Our API", "# Their API");
    assert_done(game.update_with(&[]));
    assert_says(game.read(PAGE), "# Their API");
}

#[test]
fn a_game_may_be_one_folder_of_a_larger_repository() {
    let game = Game::behind_by_one_commit();
    fs::remove_dir_all(game.root.join(".git")).unwrap();
    assert_refused(game.update(), "must be in git");
    git(game.parent.path(), "init --quiet");
    commit_all(game.parent.path());
    assert_done(game.update());
    assert_eq!(game.changes(), "M  cave/docs/api.md\nM  cave/kit.json\n");
}

#[test]
fn a_conflict_is_left_to_git_unless_any_kit_works_with_the_authors_version() {
    let game = Game::behind_by_one_commit();
    game.change_kit("template/project/README.md", "A game", "One game");
    edit(&game.root, PAGE, "# The API", "# My API");
    fs::write(game.root.join("README.md"), "Mine.").unwrap();
    commit_all(&game.root);
    assert_refused(game.update(), PAGE);
    assert_eq!(game.changes(), "UU docs/api.md\nM  kit.json\n");
    assert_says(game.read(PAGE), "# My API\n=======\n# Our API");
    git(&game.root, "reset --merge");
    assert_eq!(game.changes(), "");
}

#[test]
fn a_file_that_the_author_does_without_stays_away() {
    let game = Game::behind_by_one_commit();
    game.change_kit("template/project/README.md", "A game", "One game");
    fs::remove_file(game.root.join("README.md")).unwrap();
    commit_all(&game.root);
    assert_done(game.update());
    assert!(!game.root.join("README.md").exists());
}

#[test]
fn a_source_that_is_not_this_games_kit_changes_nothing() {
    let game = Game::behind_by_one_commit();
    let missing = game.update_with(&["--from", "no-such-kit"]);
    assert_refused(missing, "cannot get the kit from `no-such-kit`");

    let other = repository();
    edit(other.path(), "scripts/tasks/release.txt", "\n", "0\n");
    git(other.path(), "commit --quiet --all --amend -m test");
    let of_other_release = game.update_with(&["--from", text(other.path())]);
    assert_refused(of_other_release, "does not have the release");
    assert_eq!(game.changes(), "");
}

#[test]
fn an_older_kit_is_no_update() {
    let game = Game::behind_by_one_commit();
    assert_done(game.update());
    commit_all(&game.root);
    git(game.kit.path(), "reset --quiet --hard HEAD~");
    assert_refused(game.update(), "which this game has already");
}

#[test]
fn a_folder_that_is_not_ready_for_an_update_is_refused() {
    let game = Game::behind_by_one_commit();
    let in_kit = task(game.kit.path(), "kit-update").output().unwrap();
    assert_refused(in_kit, "the kit itself");
    fs::remove_file(game.root.join("kit.json")).unwrap();
    assert_refused(game.update(), "commit your changes first");
    commit_all(&game.root);
    assert_refused(game.update(), "first update it with commit b4c63af");
}
