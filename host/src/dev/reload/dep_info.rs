//! Reads the `.d` files in which rustc and cargo list what a build has read.

use std::fs;
use std::path::{Path, PathBuf};

use crate::dev::project::Project;

/// The first rule of a `.d` file, which has the form `made_file: source1 source2`.
#[derive(Default)]
struct Rule {
    made: PathBuf,
    /// The files that were read, except those that cargo or a build script has written.
    sources: Vec<PathBuf>,
}

/// The files that one run of rustc has read, according to the `.d` file at `dep_info`. The first is the
/// crate's root, such as `lib.rs`.
pub fn read_by_rustc(project: &Project, dep_info: &Path) -> Vec<PathBuf> {
    read(project, dep_info).unwrap_or_default().sources
}

/// The files that cargo has built a library from. They include the files of build scripts, but not
/// those of published crates.
pub fn read_by_cargo(project: &Project, library: &Path) -> Vec<PathBuf> {
    let rule = read(project, &library.with_extension("d")).unwrap_or_default();
    // In a copy of a project's folder, the `.d` file still has the original folder's paths until cargo
    // runs again. So the rule is used only if the file that it makes is `library` itself.
    let is_ours = fs::canonicalize(&rule.made).ok() == fs::canonicalize(library).ok();
    if is_ours { rule.sources } else { Vec::new() }
}

fn read(project: &Project, dep_info: &Path) -> Option<Rule> {
    let text = fs::read_to_string(dep_info).ok()?;
    let first_line = text.lines().next()?;
    // A space inside a path is escaped with a backslash. Each escaped space becomes `\0` while the
    // line is split at the other spaces, and `path_of` turns it back.
    let line = first_line.replace("\\ ", "\0");
    let path_of = |word: &str| project.root.join(word.replace('\0', " "));
    let (made, sources) = line.split_once(": ")?;
    let sources = sources.split_whitespace().map(path_of);
    Some(Rule {
        made: path_of(made),
        sources: sources.filter(|it| !project.is_generated(it)).collect(),
    })
}
