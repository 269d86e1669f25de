//! Real runs of `cargo generate`, from a repository of the checkout's files.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Output};
use std::sync::LazyLock;

use tempfile::TempDir;

use crate::{as_a_user, cargo, files_in, succeed, target, template};

/// The commit that was last released.
pub const RELEASE: &str = "b4c63af";

/// Runs git with these words.
#[track_caller]
pub fn git(folder: &Path, words: &str) -> String {
    let mut command = Command::new("git");
    command.args([
        "-c",
        "user.name=test",
        "-c",
        "user.email=test@example.invalid",
    ]);
    succeed(command.current_dir(folder).args(words.split(' ')))
}

#[track_caller]
pub fn commit_all(folder: &Path) {
    git(folder, "add --all");
    git(folder, "commit --quiet -m test");
}

/// Writes the files of a commit in a folder. This needs the checkout's history.
pub fn unpack(commit: &str, folder: &Path) {
    let mut unpack = Command::new("sh");
    unpack.args(["-c", r#"git archive "$0" | tar -x -C "$1""#, commit]);
    succeed(unpack.arg(folder).current_dir(template()));
}

/// Makes the checkout's files the next commit of a repository, without the gigabytes in `target`.
pub fn commit_checkout(repository: &Path) {
    git(repository, "rm -r --quiet --ignore-unmatch .");
    for file in files_in(&template()).filter(|it| !it.starts_with(".git")) {
        let copy = repository.join(&file);
        fs::create_dir_all(copy.parent().unwrap()).unwrap();
        let _ = fs::copy(template().join(file), copy);
    }
    commit_all(repository);
}

/// A new repository with only that commit.
pub fn repository() -> TempDir {
    let folder = tempfile::tempdir().unwrap();
    git(folder.path(), "init --quiet");
    commit_checkout(folder.path());
    folder
}

pub fn try_generate(parent: &Path, arguments: &[&str]) -> Output {
    let mut command = cargo(parent, &["generate", "--silent"]);
    command.env("USER", "test").args(arguments);
    command.output().unwrap()
}

/// Generates a project into an empty folder, and returns its root.
#[track_caller]
pub fn generate(parent: &Path, arguments: &[&str]) -> PathBuf {
    let output = try_generate(parent, arguments);
    assert!(output.status.success(), "{output:?}");
    let mut entries = fs::read_dir(parent).unwrap().flatten().map(|it| it.path());
    entries.find(|it| it.is_dir()).unwrap()
}

/// The command that an alias such as `cargo ship` runs in `folder`, built from the checkout.
pub fn task(folder: &Path, name: &str) -> Command {
    static TASKS: LazyLock<PathBuf> = LazyLock::new(|| {
        succeed(cargo(&template(), &["build", "-p", "tasks"]).env("CARGO_TARGET_DIR", target()));
        target().join("debug/tasks")
    });
    let mut command = Command::new(&*TASKS);
    as_a_user(&mut command).env("CARGO_NET_OFFLINE", "true");
    command.env("CARGO_MANIFEST_DIR", folder.join("scripts/tasks"));
    command.current_dir(folder).arg(name);
    command
}
