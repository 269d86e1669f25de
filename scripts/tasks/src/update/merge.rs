//! Uses git to merge the difference between two generated games into the author's game.

use std::path::Path;

use anyhow::Result;
use serde_json::{Map, Value};

use super::git::{git, output};
use super::kit::{Generation, Kit};
use crate::identity::{self, RECORD};
use crate::project::cargo;

/// The files that belong to the author alone, so the kit's changes to them are never merged. These
/// are git's patterns, in which `:!` makes an exception.
const AUTHORS_FILES: [&str; 7] = [
    "game/assets",
    "game/name.txt",
    "game/recordings",
    "game/src",
    ":!game/src/exports.rs",
    "shared/src/state.rs",
    RECORD,
];

/// In a conflict, the author's version of these files is kept, since it works with any kit.
const KEPT_ON_CONFLICT: [&str; 3] = ["Cargo.lock", "README.md", "game/Cargo.toml"];

/// Generates a game from `commit`, which is one of the kit's. Stores the result as a new commit, on no
/// branch, in the repository of the author's `game`. Returns the new commit's hash.
pub fn commit_generated(
    game: &Path,
    kit: &Kit,
    commit: &str,
    generation: Generation,
    parent: Option<&str>,
) -> Result<String> {
    // The game may be one folder of a larger repository.
    let subfolder = output(&mut git(game, &["rev-parse", "--show-prefix"]))?;
    let repository = output(&mut git(game, &["rev-parse", "--absolute-git-dir"]))?;
    let top = kit.generate(commit, generation, &subfolder)?;
    // `run` runs git on the generated files, but stores them in the author's repository. It uses an
    // index (a staging area) of its own, so that the author's is left alone.
    let run = |arguments: &[&str]| {
        let mut command = git(&top.join(&subfolder), arguments);
        command.env("GIT_DIR", &repository);
        command.env("GIT_WORK_TREE", &top);
        command.env("GIT_INDEX_FILE", top.with_extension("index"));
        // Git makes no commit without a name and an email address.
        for variable in [
            "AUTHOR_NAME",
            "AUTHOR_EMAIL",
            "COMMITTER_NAME",
            "COMMITTER_EMAIL",
        ] {
            command.env(format!("GIT_{variable}"), "kit-update");
        }
        output(&mut command)
    };
    run(&["add", "--all", "--force"])?;
    // Leave `AUTHORS_FILES` out of the commit. Also leave out any file of `KEPT_ON_CONFLICT` that the
    // author has deleted or keeps out of git.
    let tracked = output(git(game, &["ls-files", "--"]).args(KEPT_ON_CONFLICT))?;
    let is_tracked = |file: &str| tracked.lines().any(|it| it == file);
    let untracked = KEPT_ON_CONFLICT.into_iter().filter(|it| !is_tracked(it));
    let mut remove = vec!["rm", "-rf", "--cached", "--ignore-unmatch", "--"];
    remove.extend(AUTHORS_FILES);
    remove.extend(untracked);
    run(&remove)?;
    let tree = run(&["write-tree"])?;
    let message = format!("Update the kit to {commit:.7}");
    let mut arguments = vec!["commit-tree", &tree, "-m", &message];
    if let Some(parent) = parent {
        arguments.extend(["-p", parent]);
    }
    run(&arguments)
}

/// Merges what a commit changes, writes `record` to the file [`RECORD`], and stages the result. Returns
/// the files with conflicts, one on each line.
pub fn merge(game: &Path, commit: &str, record: Map<String, Value>) -> Result<String> {
    let run = |arguments: &[&str]| output(&mut git(game, arguments));
    let list_conflicts = || run(&["diff", "--name-only", "--relative", "--diff-filter=U"]);
    // Make git detect renames, whatever the author's settings are. Then, if the kit has moved a file,
    // the author's edits move with it. A `renameLimit` of 0 means no limit.
    let mut pick = vec!["-c", "merge.renames=true", "-c", "merge.renameLimit=0"];
    pick.extend(["cherry-pick", "--no-commit", commit]);
    let picked = run(&pick);
    // Git reports a conflict as a failure. Conflicts are expected, so a failure counts as an error only
    // if there are none.
    let conflicts = list_conflicts()?;
    if conflicts.is_empty() {
        picked?;
    }
    for file in conflicts.lines().filter(|it| KEPT_ON_CONFLICT.contains(it)) {
        run(&["restore", "--source=HEAD", "--staged", "--worktree", file])?;
        println!("Kept your own {file}, where the kit's has changed too.");
    }
    identity::write_record(game, record)?;
    run(&["add", "--force", RECORD])?;
    // Add the new kit's dependencies to `Cargo.lock`. If that fails, the next build adds them.
    let mut update = cargo()?;
    update.current_dir(game).args(["update", "--workspace"]);
    let updated = output(&mut update);
    if updated.is_ok() {
        let _ = run(&["add", "Cargo.lock"]);
    }
    list_conflicts()
}
