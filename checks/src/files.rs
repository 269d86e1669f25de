//! The sets of files that projects are made from.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use walkdir::WalkDir;

use crate::template;

/// The fixture's gameplay.
pub const LIB: &str = "game/src/lib.rs";

/// The fixture's state.
pub const STATE: &str = "shared/src/state.rs";

/// By their paths from a project's root.
pub type Files = BTreeMap<PathBuf, Vec<u8>>;

/// The kit's library crates, with the fixture as the game.
pub fn fixture_files() -> Files {
    let template = template();
    let read = |file: &str| fs::read_to_string(template.join(file)).unwrap();
    let mut wanted = Files::new();
    for (from, to) in [("shared", "shared"), ("checks/fixtures/game", "game")] {
        for file in files_in(&template.join(from)) {
            let content = fs::read(template.join(from).join(&file)).unwrap();
            wanted.insert(Path::new(to).join(file), content);
        }
    }
    let state = wanted.remove(Path::new("game/state.rs")).unwrap();
    wanted.insert(STATE.into(), state);
    let manifest = read("Cargo.toml");
    let members = manifest
        .lines()
        .find(|it| it.starts_with("members"))
        .unwrap();
    // Cargo warns about settings for packages that the fixture does not have.
    let is_for_another = |line: &&str| {
        let packages = ["host", "store =", "maps ="];
        line.contains(".opt-level") || packages.iter().any(|it| line.starts_with(it))
    };
    let lines = manifest.lines().filter(|it| !is_for_another(it));
    let manifest = lines
        .collect::<Vec<_>>()
        .join("\n")
        .replace(members, r#"members = ["game"]"#);
    wanted.insert("Cargo.toml".into(), manifest.into());
    for file in [
        "Cargo.lock",
        ".gitignore",
        ".cargo/config.toml",
        "game/src/exports.rs",
    ] {
        wanted.insert(file.into(), read(file).into());
    }
    wanted
}

/// The checkout's own, less what a game does not need to build.
pub fn kit_files() -> Files {
    let folders = ["game", "host", "scripts", "shared", ".cargo"].map(Path::new);
    let files = folders
        .into_iter()
        .flat_map(|folder| files_in(&template().join(folder)).map(|it| folder.join(it)));
    let files = files.chain(["Cargo.toml", "Cargo.lock"].map(PathBuf::from));
    files
        .map(|it| (it.clone(), fs::read(template().join(it)).unwrap()))
        .collect()
}

/// Those of a generated game.
pub fn contents(root: &Path) -> Files {
    let files = files_in(root).filter(|it| !it.starts_with(".git"));
    files
        .map(|it| (it.clone(), fs::read(root.join(it)).unwrap()))
        .collect()
}

/// For a test that builds the host, and does not need it to be fast.
pub fn leave_engine_unoptimised(files: &mut Files) {
    let crates = [
        "host",
        "host-core",
        "host-playtest",
        "host-wire",
        "store",
        "kit",
    ];
    let quick = crates.map(|it| {
        format!(
            "[profile.dev.package.{it}]\nopt-level = 0\nincremental = true\ncodegen-units = 256\n"
        )
    });
    let config = files.get_mut(Path::new(".cargo/config.toml")).unwrap();
    config.extend(quick.concat().bytes());
}

/// Every file below a folder but for those in `target`, by its path from there.
pub fn files_in(folder: &Path) -> impl Iterator<Item = PathBuf> + use<> {
    let folder = folder.to_owned();
    let entries = WalkDir::new(&folder).min_depth(1).into_iter();
    let entries = entries
        .filter_entry(|it| it.file_name() != "target")
        .flatten();
    let files = entries.filter(|it| !it.file_type().is_dir());
    files.map(move |it| it.path().strip_prefix(&folder).unwrap().to_owned())
}
