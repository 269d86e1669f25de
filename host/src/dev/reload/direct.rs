//! Runs cargo's own rustc commands without cargo, which spends much of a small build on finding
//! that nothing else has changed. The results go in a folder that cargo does not use.

use std::collections::BTreeSet;
use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::process::Command;

use serde::Deserialize;

use super::compiler::{Compiler, OnSave, pass_on};
use super::recipe::{self, Recipe};
use crate::dev::project::Project;

/// How rustc's codes begin for a crate that is missing, or is not the one expected: cargo's business.
const CRATE_ERRORS: [&str; 3] = ["E046", "E0514", "E0786"];

/// The recipes that hold just now.
pub struct Direct {
    project: Project,
    circumstances: u64,
    game: Recipe,
    /// With none, the game is built against cargo's `shared`.
    shared: Option<Recipe>,
    is_shared_built: bool,
}

/// How a build ended.
pub enum Outcome {
    Built,
    /// With the errors, which are in the author's code.
    Failed(String),
    /// There has been a newer save.
    Outdated,
    /// It failed in some other way, so cargo should try.
    Doubtful,
}

/// Whether the author sees what rustc says.
#[derive(Clone, Copy, PartialEq)]
enum Output {
    Shown,
    Hidden,
}

/// One line of rustc's JSON.
#[derive(Default, Deserialize)]
#[serde(default)]
struct Said {
    level: String,
    message: String,
    code: Option<Code>,
    spans: Vec<serde::de::IgnoredAny>,
    rendered: Option<String>,
    emit: String,
}

#[derive(Deserialize)]
struct Code {
    code: String,
}

impl Direct {
    /// For a project that cargo has just built.
    pub fn new(project: &Project) -> Option<Self> {
        let circumstances = recipe::circumstances(project)?;
        let read = |name| {
            Recipe::read(project, name, circumstances)
                .filter(|it| !it.variables.contains_key("OUT_DIR"))
        };
        // Another crate of the author's might use `shared` too, and would have cargo's.
        let is_ours = |file: &PathBuf| {
            ["game/src", "shared"]
                .iter()
                .any(|it| file.starts_with(project.root.join(it)))
        };
        let has_other_crates = project
            .sources()
            .iter()
            .any(|it| it.extension() == Some("rs".as_ref()) && !is_ours(it));
        Some(Self {
            project: project.clone(),
            circumstances,
            game: read("game")?,
            shared: read("shared").filter(|_| !has_other_crates),
            is_shared_built: false,
        })
    }

    /// Whether a build after changes to these files would be the same as cargo's.
    pub fn can_build(&self, changed: &BTreeSet<PathBuf>) -> bool {
        let is_covered = |file: &PathBuf| {
            let is_in = |folder| file.starts_with(self.project.root.join(folder));
            file.extension() == Some("rs".as_ref())
                && (is_in("game/src") || self.shared.is_some() && is_in("shared/src"))
        };

        changed.iter().all(is_covered)
            && recipe::circumstances(&self.project) == Some(self.circumstances)
    }

    /// Builds, and gives the library to `take` as soon as it is linked.
    pub fn build(
        &mut self,
        compiler: &Compiler,
        changed: &BTreeSet<PathBuf>,
        take: impl FnMut(&Path),
    ) -> Outcome {
        self.is_shared_built &= !changed
            .iter()
            .any(|it| it.starts_with(self.project.root.join("shared")));
        self.build_both(compiler, Output::Shown, take)
    }

    /// Builds in silence, so that the first save finds rustc's incremental cache filled.
    pub fn warm_up(&mut self, compiler: &Compiler) {
        self.build_both(compiler, Output::Hidden, |_| {});
    }

    /// The files that the last build read.
    pub fn sources(&self) -> Vec<PathBuf> {
        self.project
            .sources_listed_in(&self.project.direct().join("game.d"))
    }

    fn build_both(
        &mut self,
        compiler: &Compiler,
        output: Output,
        mut take: impl FnMut(&Path),
    ) -> Outcome {
        let folder = self.project.direct();
        // Two hosts may share the folder, which `cargo clean` may have deleted.
        let lock = fs::create_dir_all(&folder).and_then(|()| File::create(folder.join("lock")));
        let Ok(_lock) = lock.and_then(|it| it.lock().map(|()| it)) else {
            return Outcome::Doubtful;
        };
        if output == Output::Hidden {
            remove_objects(&folder);
        }
        if let Some(shared) = self.shared.as_ref().filter(|_| !self.is_shared_built) {
            match self.compile(shared, compiler, output, || {}) {
                Outcome::Built => self.is_shared_built = true,
                other => return other,
            }
        }
        let library = folder.join(self.project.library().file_name().unwrap_or_default());
        self.compile(&self.game, compiler, output, || take(&library))
    }

    fn compile(
        &self,
        recipe: &Recipe,
        compiler: &Compiler,
        output: Output,
        mut linked: impl FnMut(),
    ) -> Outcome {
        let (mut text, mut is_authors, mut is_cargos, mut is_linked) =
            (String::new(), false, false, false);
        let result = compiler.run(self.command(recipe), OnSave::Cancel, |line| {
            let said: Said = serde_json::from_str(&line).unwrap_or(Said {
                rendered: Some(line + "\n"),
                ..Said::default()
            });
            let code = said.code.map_or(String::new(), |it| it.code);
            is_cargos |= CRATE_ERRORS.iter().any(|it| code.starts_with(it))
                || said.message.starts_with("extern location");
            is_authors |= said.level == "error" && !said.spans.is_empty();
            // Cargo leaves out the closing counts too.
            if said.level.is_empty() || said.level == "failure-note" || !said.spans.is_empty() {
                text.extend(said.rendered);
            }
            // Rustc still has its cache to tidy, and the game need not wait for that.
            if said.emit == "link" && !std::mem::replace(&mut is_linked, true) {
                linked();
            }
        });
        let mut printed = String::new();
        let mut show = |text: &str| (output == Output::Shown).then(|| pass_on(text, &mut printed));
        match result {
            Ok(None) => Outcome::Outdated,
            Ok(Some(true)) if is_linked => {
                show(&text);
                Outcome::Built
            }
            Ok(Some(false)) if is_authors && !is_cargos => {
                let name = recipe
                    .variables
                    .get("CARGO_PKG_NAME")
                    .map_or("game", |it| it);
                show(&format!("{text}error: could not compile `{name}`\n"));
                Outcome::Failed(printed)
            }
            _ => Outcome::Doubtful,
        }
    }

    /// A recipe with our folder in place of cargo's.
    fn command(&self, recipe: &Recipe) -> Command {
        let (folder, mut command) = (self.project.direct(), Command::new(&recipe.words[0]));
        command
            .current_dir(&self.project.root)
            .envs(&recipe.variables);
        for [before, word] in recipe.words.array_windows() {
            command.arg(match (before.as_str(), word.split_once('=')) {
                ("--out-dir", _) => folder.display().to_string(),
                ("-C", Some(("incremental", _))) => {
                    format!("incremental={}", folder.join("incremental").display())
                }
                ("--extern", Some(("shared", file))) if self.shared.is_some() => {
                    format!(
                        "shared={}",
                        folder
                            .join(Path::new(file).file_name().unwrap_or_default())
                            .display()
                    )
                }
                _ => word.clone(),
            });
        }
        command
    }
}

/// On macOS every build leaves its object files behind, for their debug information.
fn remove_objects(folder: &Path) {
    let files = fs::read_dir(folder).into_iter().flatten().flatten();
    for file in files.filter(|it| it.file_name().to_string_lossy().ends_with(".rcgu.o")) {
        let _ = fs::remove_file(file.path());
    }
}
