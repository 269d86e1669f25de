//! `cargo kit-update`.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Output};
use std::sync::LazyLock;

use checks::generated::*;
use checks::*;
use tempfile::TempDir;

/// Runs what the alias does, as the kit in `folder` would.
fn update(folder: &Path, flags: &[&str]) -> Output {
    static TASKS: LazyLock<PathBuf> = LazyLock::new(|| {
        succeed(cargo(&template(), &["build", "-p", "tasks"]).env("CARGO_TARGET_DIR", target()));
        target().join("debug/tasks")
    });
    let mut command = Command::new(&*TASKS);
    as_a_user(&mut command).env("CARGO_NET_OFFLINE", "true");
    command.env("CARGO_MANIFEST_DIR", folder.join("scripts/tasks"));
    command.current_dir(folder).arg("kit-update").args(flags);
    command.output().unwrap()
}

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

fn new_game(kit: &Path, name: &str, starter: &str) -> (TempDir, PathBuf) {
    let (parent, starter) = (tempfile::tempdir().unwrap(), format!("starter={starter}"));
    let game = generate(
        parent.path(),
        &["--path", text(kit), "--name", name, "--define", &starter],
    );
    (parent, game)
}

#[test]
fn games_of_the_last_release_take_the_new_kit_keep_their_edits_and_replay() {
    let kit = tempfile::tempdir().unwrap();
    let kit = kit.path();
    git(kit, "init --quiet");
    unpack_release(kit);
    commit_all(kit);
    let games = ["demo", "blank"].map(|starter| (starter, new_game(kit, "Zoë's $(cave)", starter)));
    commit_checkout(kit);

    for (starter, (_parent, game)) in games {
        // Gameplay, a dependency, an asset, the host, and two files that have moved since.
        edit(
            &game,
            LIB,
            "mod exports;",
            "mod exports;\npub use walkdir::WalkDir;",
        );
        edit(
            &game,
            "game/Cargo.toml",
            "\nshared = ",
            "\nwalkdir = \"2\"\nshared = ",
        );
        edit(
            &game,
            "Cargo.lock",
            "\"shared\",\n]",
            "\"shared\",\n \"walkdir\",\n]",
        );
        fs::write(game.join("game/assets/mine.txt"), "mine").unwrap();
        edit(
            &game,
            "host/src/dev/log.rs",
            "\n\n",
            "\n// Mine, in place.\n\n",
        );
        edit(
            &game,
            "host/src/game/fault.rs",
            "\n\n",
            "\n// Mine, moved.\n\n",
        );
        edit(
            &game,
            "shared/src/rng.rs",
            "impl Rng {",
            "impl Rng {\n    /// Mine.\n    pub fn mine() {}\n",
        );
        commit_all(&game);

        assert_done(update(kit, &["--game", text(&game), "--from", text(kit)]));
        let authors = "game/src game/assets game/recordings game/name.txt shared/src/state.rs";
        let changed = git(&game, &format!("diff --name-only HEAD -- {authors}"));
        assert_eq!(changed, "game/src/exports.rs\n");
        assert_says(read(&game, "host/src/dev/log.rs"), "Mine, in place.");
        assert_says(read(&game, "host/core/src/game/fault.rs"), "Mine, moved.");
        assert_says(read(&game, "shared/kit/src/rng.rs"), "pub fn mine()");
        assert_says(read(&game, "kit.json"), starter);
        assert_says(read(&game, "README.md"), "# Zoë's $(cave)\n");
        assert_eq!(
            read(&game, "host/src/dev/mod.rs"),
            read(kit, "host/src/dev/mod.rs")
        );
        assert_eq!(git(&game, "diff --name-only"), "", "all of it is staged");

        // The merged sources, where their dependencies have been compiled before.
        let project = Project::whole_kit("updated", |files| *files = contents(&game));
        succeed(&mut project.cargo(&["build", "--locked", "-p", "game"]));
        let recording = match starter {
            "demo" => "released/game/recordings/run.recording",
            _ => "version-1-blank.recording",
        };
        project.write("tmp/before", fixture_file(recording));
        let said = project
            .host_command(&["--headless", "--replay", "before"])
            .output()
            .unwrap();
        assert!(said.status.success(), "{said:?}");
        assert_says(
            String::from_utf8_lossy(&said.stderr),
            "frames match the recording",
        );
    }
}

#[test]
fn an_update_remembers_its_source_leaves_conflicts_to_git_and_otherwise_changes_nothing() {
    let kit = repository();
    let kit = kit.path();
    // Neither the first commit of the release nor the last is the game's.
    edit(kit, "docs/api.md", "# Game API", "# The API");
    commit_all(kit);
    let (parent, game) = new_game(kit, "Cave", "blank");
    edit(kit, "docs/api.md", "# The API", "# Our API");
    edit(
        kit,
        "template/blank/game/src/lib.rs",
        "mod exports;",
        "mod exports; // New.",
    );
    commit_all(kit);
    // The game is one folder of a larger repository.
    fs::remove_dir_all(game.join(".git")).unwrap();
    assert_refused(update(&game, &["--from", text(kit)]), "must be in git");
    git(parent.path(), "init --quiet");
    assert_refused(
        update(&game, &["--from", text(kit)]),
        "commit your changes first",
    );
    fs::write(game.join("game/name.txt"), "\u{feff}--洞窟 / \"2\"\r\n").unwrap();
    commit_all(parent.path());

    let other = repository();
    edit(other.path(), "scripts/tasks/release.txt", "\n", "0\n");
    git(other.path(), "commit --quiet --all --amend -m test");
    assert_refused(update(&game, &[]), "--from URL");
    assert_refused(
        update(&game, &["--from", "no-such-kit"]),
        "cannot get the kit from `no-such-kit`",
    );
    assert_refused(
        update(&game, &["--from", text(other.path())]),
        "does not have the release",
    );
    assert_refused(update(kit, &["--from", text(kit)]), "the kit itself");
    assert_eq!(git(&game, "status --porcelain"), "");

    assert_done(update(
        &game,
        &["--from", &format!("file://{}", kit.display())],
    ));
    assert_eq!(
        git(&game, "status --porcelain"),
        "M  cave/docs/api.md\nM  cave/kit.json\n"
    );
    assert_says(read(&game, "docs/api.md"), "# Our API");

    edit(&game, "docs/api.md", "# Our API", "# My API");
    fs::write(game.join("README.md"), "Mine.").unwrap();
    commit_all(parent.path());
    edit(kit, "docs/api.md", "# Our API", "# Their API");
    edit(kit, "template/project/README.md", "A game", "One game");
    commit_all(kit);
    assert_refused(update(&game, &[]), "docs/api.md");
    assert_eq!(
        git(&game, "status --porcelain"),
        "UU cave/docs/api.md\nM  cave/kit.json\n"
    );
    assert_says(read(&game, "docs/api.md"), "# My API\n=======\n# Their API");
    git(&game, "reset --merge");
    assert_eq!(git(&game, "status --porcelain"), "");

    // Files that the author does without stay away, and an older kit is no update.
    edit(&game, "docs/api.md", "# My API", "# Our API");
    fs::remove_file(game.join("README.md")).unwrap();
    commit_all(parent.path());
    assert_done(update(&game, &[]));
    assert!(!game.join("README.md").exists());
    commit_all(parent.path());
    git(kit, "reset --quiet --hard HEAD~");
    assert_refused(update(&game, &[]), "which this game has already");
}
