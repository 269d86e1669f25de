//! Runs cargo's own rustc commands without cargo, which spends much of a small build on finding
//! that nothing else has changed. The results go in a folder that cargo does not use.

use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::Arc;

use serde::Deserialize;

use super::compiler::{Compiler, OnSave, pass_on};
use super::inputs::is_rust;
use super::rustc_command::{self, RustcCommand};
use super::sources::Sources;
use crate::dev::project::Project;

/// How rustc's codes begin for a crate that is missing, or is not the one expected: cargo's business.
const CRATE_ERRORS: [&str; 3] = ["E046", "E0514", "E0786"];

/// The commands that hold just now.
pub struct Direct {
    project: Project,
    config_hash: u64,
    /// What cargo built the other crates from.
    cargos_sources: Arc<Sources>,
    game: RustcCommand,
    /// With none, the game is built against cargo's `shared`.
    shared: Option<RustcCommand>,
    /// What our own `shared` is built from, if it is built.
    shared_sources: Option<Arc<Sources>>,
    is_cold: bool,
}

/// How a build ended.
pub enum DirectResult {
    Built,
    /// With the errors, which are in the author's code.
    Failed(String),
    /// There has been a newer save.
    Cancelled,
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
struct RustcMessage {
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
    /// For a project that cargo has just built from these sources.
    pub fn new(project: &Project, sources: &Arc<Sources>) -> Option<Self> {
        let config_hash = rustc_command::config_hash(project)?;
        let read = |name| {
            RustcCommand::read(project, name, config_hash)
                .filter(|it| !it.variables.contains_key("OUT_DIR"))
        };
        // Another crate of the author's might use `shared` too, and would have cargo's.
        let ours = ["game/src", "shared"].map(|it| project.root.join(it));
        let is_other =
            |file: &PathBuf| is_rust(file) && !ours.iter().any(|it| file.starts_with(it));
        let has_other_crates = project.sources().iter().any(is_other);
        Some(Self {
            project: project.clone(),
            config_hash,
            cargos_sources: sources.clone(),
            game: read("game")?,
            shared: read("shared").filter(|_| !has_other_crates),
            shared_sources: None,
            is_cold: true,
        })
    }

    /// Whether a build of these sources would be the same as cargo's.
    pub fn can_build(&self, sources: &Sources) -> bool {
        let is_covered = |file: &PathBuf| {
            let is_in = |folder| file.starts_with(self.project.root.join(folder));
            is_rust(file) && (is_in("game/src") || self.shared.is_some() && is_in("shared/src"))
        };
        sources.changed_since(&self.cargos_sources).all(is_covered)
            && rustc_command::config_hash(&self.project) == Some(self.config_hash)
    }

    /// Builds, and gives the library to `take` as soon as it is linked.
    pub fn build(
        &mut self,
        compiler: &Compiler,
        sources: &Arc<Sources>,
        take: impl FnMut(&Path),
    ) -> DirectResult {
        self.build_both(compiler, sources, Output::Shown, take)
    }

    /// Whether it has yet to fill rustc's incremental cache.
    pub fn is_cold(&self) -> bool {
        self.is_cold
    }

    /// Builds in silence, so that the first save finds that cache filled.
    pub fn warm_up(&mut self, compiler: &Compiler, sources: &Arc<Sources>) {
        self.build_both(compiler, sources, Output::Hidden, |_| {});
    }

    /// The files that the last build read.
    pub fn sources(&self) -> Vec<PathBuf> {
        self.project
            .sources_listed_in(&self.project.direct().join("game.d"))
    }

    fn build_both(
        &mut self,
        compiler: &Compiler,
        sources: &Arc<Sources>,
        output: Output,
        mut take: impl FnMut(&Path),
    ) -> DirectResult {
        self.is_cold = false;
        let folder = self.project.direct();
        // Two hosts may share the folder.
        let made = self.project.make_direct();
        let lock = made.and_then(|it| File::create(it.join("lock")));
        let Ok(_lock) = lock.and_then(|it| it.lock().map(|()| it)) else {
            return DirectResult::Doubtful;
        };
        if output == Output::Hidden {
            remove_objects(&folder);
        }
        let game = self.project.root.join("game/src");
        self.shared_sources
            .take_if(|built| !sources.changed_since(built).all(|it| it.starts_with(&game)));
        if let (Some(shared), None) = (&self.shared, &self.shared_sources) {
            match self.compile(shared, compiler, output, || {}) {
                DirectResult::Built if sources.are_still_on_disk() => {
                    self.shared_sources = Some(sources.clone());
                }
                DirectResult::Built => {}
                other => return other,
            }
        }
        let library = folder.join(self.project.library().file_name().unwrap_or_default());
        self.compile(&self.game, compiler, output, || take(&library))
    }

    fn compile(
        &self,
        rustc: &RustcCommand,
        compiler: &Compiler,
        output: Output,
        mut linked: impl FnMut(),
    ) -> DirectResult {
        let mut text = String::new();
        let mut is_authors = false;
        let mut is_cargos = false;
        let mut is_linked = false;
        let result = compiler.run(self.command(rustc), OnSave::Cancel, |line| {
            let message: RustcMessage = serde_json::from_str(&line).unwrap_or(RustcMessage {
                rendered: Some(line + "\n"),
                ..RustcMessage::default()
            });
            let code = message.code.map_or(String::new(), |it| it.code);
            is_cargos |= CRATE_ERRORS.iter().any(|it| code.starts_with(it))
                || message.message.starts_with("extern location");
            is_authors |= message.level == "error" && !message.spans.is_empty();
            // Cargo leaves out the closing counts too.
            if message.level.is_empty()
                || message.level == "failure-note"
                || !message.spans.is_empty()
            {
                text.extend(message.rendered);
            }
            // Rustc still has its cache to tidy, and the game need not wait for that.
            if message.emit == "link" && !std::mem::replace(&mut is_linked, true) {
                linked();
            }
        });
        let mut printed = String::new();
        let mut show = |text: &str| (output == Output::Shown).then(|| pass_on(text, &mut printed));
        match result {
            Ok(None) => DirectResult::Cancelled,
            Ok(Some(true)) if is_linked => {
                show(&text);
                DirectResult::Built
            }
            Ok(Some(false)) if is_authors && !is_cargos => {
                let name = rustc.variables.get("CARGO_PKG_NAME");
                let name = name.map_or("game", |it| it);
                show(&format!("{text}error: could not compile `{name}`\n"));
                DirectResult::Failed(printed)
            }
            _ => DirectResult::Doubtful,
        }
    }

    /// Cargo's command, with our folder in place of cargo's.
    fn command(&self, rustc: &RustcCommand) -> Command {
        let (folder, mut command) = (self.project.direct(), Command::new(&rustc.words[0]));
        command
            .current_dir(&self.project.root)
            .envs(&rustc.variables);
        for [before, word] in rustc.words.array_windows() {
            command.arg(match (before.as_str(), word.split_once('=')) {
                ("--out-dir", _) => folder.display().to_string(),
                ("-C", Some(("incremental", _))) => {
                    format!("incremental={}", folder.join("incremental").display())
                }
                ("--extern", Some(("shared", file))) if self.shared.is_some() => {
                    let name = Path::new(file).file_name().unwrap_or_default();
                    format!("shared={}", folder.join(name).display())
                }
                _ => word.clone(),
            });
        }
        // Merging equal strings in the debug information would take a fifth of each link.
        if cfg!(target_os = "linux") {
            command.arg("-Clink-arg=-Wl,-O0");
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
