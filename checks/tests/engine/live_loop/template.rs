//! Real runs of `cargo generate`.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};

use checks::generated::{generate, repository, try_generate};
use checks::*;

/// The files of `root` that are not byte for byte as in the template.
fn differing(root: &Path) -> Vec<PathBuf> {
    let mut files = contents(root);
    files.retain(|file, content| fs::read(template().join(file)).ok().as_ref() != Some(content));
    files.into_keys().collect()
}

#[test]
fn only_the_name_and_the_authors_files_differ_whatever_the_name() {
    let source = repository();
    let source = source.path().to_str().unwrap();
    for name in [
        "MyGame",
        "my_game",
        "2048",
        "host",
        r#"Zoë's "big" {{day}} $(x)"#,
    ] {
        let parent = tempfile::tempdir().unwrap();
        let root = generate(parent.path(), &["--path", source, "--name", name]);
        // No manifest or source file differs, so one name builds if another does.
        assert_eq!(
            differing(&root),
            ["README.md", "game/name.txt", "kit.json", "scripts/test"].map(PathBuf::from)
        );
        assert_eq!(
            fs::read_to_string(root.join("game/name.txt"))
                .unwrap()
                .trim(),
            name
        );
        assert_says(
            fs::read_to_string(root.join("README.md")).unwrap(),
            &format!("# {name}"),
        );
        let for_maintainers = [
            "checks",
            "template",
            "cargo-generate",
            ".ci",
            "bench",
            "soak",
            ".kindling",
        ];
        for file in contents(&root).keys().map(|it| it.to_string_lossy()) {
            assert!(
                !for_maintainers.iter().any(|it| file.contains(it)),
                "{file} was inherited"
            );
        }
    }
}

#[test]
fn two_games_of_one_name_get_different_ids() {
    let source = repository();
    let new_id = || {
        let parent = tempfile::tempdir().unwrap();
        let path = source.path().to_str().unwrap();
        let root = generate(parent.path(), &["--path", path, "--name", "My \"Game\""]);
        let record = fs::read(root.join("kit.json")).unwrap();
        let record: serde_json::Value = serde_json::from_slice(&record).unwrap();
        record["id"].as_str().unwrap().to_owned()
    };
    let first = new_id();
    assert!(first.starts_with("my-game-"), "{first}");
    assert_ne!(first, new_id());
}

#[test]
fn below_another_workspace_both_stay_sound() {
    let (source, parent) = (repository(), tempfile::tempdir().unwrap());
    let outer = "[workspace]\nmembers = []\nresolver = \"3\"\n";
    fs::write(parent.path().join("Cargo.toml"), outer).unwrap();
    let arguments = ["--path", source.path().to_str().unwrap(), "--name"];
    // Without `--no-workspace`, cargo-generate writes the project and then fails to enrol it.
    try_generate(parent.path(), &[&arguments[..], &["one"]].concat());
    let output = try_generate(
        parent.path(),
        &[&arguments[..], &["two", "--no-workspace"]].concat(),
    );
    assert!(output.status.success(), "{output:?}");
    for name in ["one", "two"] {
        succeed(&mut cargo(
            &parent.path().join(name),
            &["tree", "--locked", "--workspace"],
        ));
    }
    assert_eq!(
        fs::read_to_string(parent.path().join("Cargo.toml")).unwrap(),
        outer
    );
}

#[test]
#[cfg(target_os = "linux")]
fn a_blank_project_from_a_git_url_builds_locked_plays_reloads_and_checks_only_its_own_code() {
    let (source, parent) = (repository(), tempfile::tempdir().unwrap());
    fs::write(parent.path().join("Cargo.toml"), "[workspace]\n").unwrap();
    let url = format!("file://{}", source.path().display());
    let root = generate(
        parent.path(),
        &[
            "--git",
            &url,
            "--name",
            "Bat Cave",
            "--define",
            "starter=blank",
        ],
    );
    assert_eq!(
        Vec::from_iter(contents(&root.join("game")).into_keys()),
        [
            "Cargo.toml",
            "assets/.keep",
            "name.txt",
            "src/exports.rs",
            "src/lib.rs"
        ]
        .map(PathBuf::from)
    );
    // The generated sources, where they have been compiled before.
    let project = Project::whole_kit("blank", |files| {
        *files = contents(&root);
        leave_engine_unoptimised(files);
        // Neither rustfmt, rustc nor clippy likes this, but it is not the author's.
        let kit = files.get_mut(Path::new("shared/kit/src/lib.rs")).unwrap();
        kit.extend(b"fn disliked()->u8{return 1;}\n");
    });
    let cargo = |words: &str| project.cargo(&words.split(' ').collect::<Vec<_>>());

    let display = Display::start();
    succeed(&mut cargo("build --locked -p host"));
    succeed(&mut cargo("build --locked -p game"));
    let mut command = cargo("run --locked -p host -- --control");
    command.env("DISPLAY", &display.name);
    let mut host = Host::spawn(command.env("XDG_DATA_HOME", parent.path()));
    host.wait_for("loaded");
    let window = display.focus_window();
    eventually("the title is the name", || {
        display.xdotool(&format!("getwindowname {window}")) == "Bat Cave"
    });

    let field = "pub struct GameState {\n    #[live(default = 7)]\n    pub luck: u8,";
    project.edit(STATE, "pub struct GameState {", field);
    assert_says(host.reloaded(), "luck: added");
    assert_eq!(host.get("luck"), 7);
    assert!(host.finish().success());
    assert_eq!(
        fs::read(project.path("Cargo.lock")).unwrap(),
        fs::read(template().join("Cargo.lock")).unwrap()
    );

    assert_says(succeed(&mut cargo("verify")), "1 passed");
    let disliked = "\npub fn disliked() -> u8 {\n    return 1;\n}\n";
    project.write(STATE, project.read(STATE) + disliked);
    let refused = cargo("verify").output().unwrap();
    assert!(!refused.status.success());
    assert_says(String::from_utf8_lossy(&refused.stderr), "needless_return");
}

/// Cargo builds a crate again for each set of features, and then all that uses it.
#[test]
fn the_first_build_compiles_no_crate_once_for_the_host_and_again_for_the_game() {
    let crates_of = |package: &str| {
        let words = format!("tree --locked -p {package} --edges normal --prefix none --no-dedupe");
        let words: Vec<&str> = words.split(' ').collect();
        succeed(cargo(&template(), &words).args(["--format", "{p} with {f}"]))
    };
    let of_host = crates_of("host");
    let of_game = crates_of("game");
    let mut only_of_game = BTreeSet::new();
    for line in of_game.lines() {
        if !of_host.lines().any(|it| it == line) {
            only_of_game.extend(line.split(' ').next());
        }
    }
    assert_eq!(only_of_game, BTreeSet::from(["game", "kit-ui", "shared"]));
}
