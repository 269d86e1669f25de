//! The author's crates, and which builds of them are up to date.

use std::collections::BTreeSet;
use std::fs;
use std::ops::{Index, IndexMut};
use std::path::PathBuf;

use super::level::Level;
use super::linking::Linking;
use crate::dev::project::{Project, normalize};
use crate::dev::reload::build::reason::Reason;
use crate::dev::reload::build::rustc_command::RustcCommand;
use crate::dev::reload::build::settings::Settings;
use crate::dev::reload::watch::inputs::Inputs;

/// The crates whose rustc commands the host has captured from a build by cargo.
pub struct CrateGraph {
    pub project: Project,
    crates: Vec<Crate>,
    /// The crate whose library is loaded.
    pub game: CrateId,
    /// The files that a crate reads from outside its own folder, as with `include_str!`, and also the
    /// files that build scripts read. Only cargo knows what a change to such a file affects.
    pub outside_reads: BTreeSet<PathBuf>,
    /// The crates that have yet to be *warmed up*: compiled before any edit, to fill rustc's
    /// incremental cache. The builder pops them, so the likeliest to be edited are at the end.
    pub cold: Vec<CrateId>,
    pub linking: Linking,
}

/// A crate's position in its graph.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct CrateId(usize);

pub struct Crate {
    pub rustc: RustcCommand,
    /// The paths by which the manifests name this crate's folder. With links, there may be several.
    pub folders: BTreeSet<PathBuf>,
    /// The crates in the graph that it depends on directly.
    pub uses: Vec<CrateId>,
    /// Whether a quick build may leave this crate unoptimised.
    pub can_be_quick: bool,
    /// Whether the author has said how much debug information this crate gets.
    pub has_chosen_debug_info: bool,
    /// Whether cargo's build of this crate is out of date.
    pub is_edited: bool,
    /// The levels of optimisation at which a direct build has compiled it since its last edit.
    pub built_at: BTreeSet<Level>,
}

impl CrateGraph {
    pub fn new(
        commands: Vec<RustcCommand>,
        project: &Project,
        inputs: &Inputs,
        settings: &Settings,
    ) -> Result<Self, Reason> {
        let Some(game) = commands.iter().position(RustcCommand::is_game) else {
            return Err(Reason::CommandUnknown(project.root.join("game")));
        };
        let maker_of = |file| commands.iter().position(|it| it.makes(file)).map(CrateId);
        // For each command, find the other commands whose output it uses.
        let mut all_uses = Vec::new();
        for rustc in &commands {
            all_uses.push(rustc.dependencies().filter_map(maker_of).collect());
        }
        let mut crates = Vec::new();
        for (rustc, uses) in commands.into_iter().zip(all_uses) {
            crates.push(Crate::new(rustc, uses, inputs, settings));
        }
        let mut graph = Self {
            project: project.clone(),
            crates,
            game: CrateId(game),
            outside_reads: BTreeSet::new(),
            cold: Vec::new(),
            linking: Linking::Undecided,
        };
        graph.cold = graph.find_cold();
        // Clear away what earlier direct builds have left, which would otherwise pile up.
        for level in Level::ALL {
            level.remove_object_files(project);
        }
        Ok(graph)
    }

    /// Adds to `outside_reads` after a build by cargo. `reads` has a list for each run of rustc, of the
    /// files that it read. `all` has every file that cargo says the game is built from.
    pub fn note_cargos_reads(&mut self, reads: &[Vec<PathBuf>], all: &[PathBuf], inputs: &Inputs) {
        for files in reads {
            self.note_read(files, inputs);
        }
        // A file that no rustc has read must be one that a build script reads.
        let by_rustc: BTreeSet<_> = reads.iter().flatten().map(|it| normalize(it)).collect();
        let all = all.iter().map(|it| normalize(it));
        self.outside_reads
            .extend(all.filter(|it| !by_rustc.contains(it)));
    }

    /// Adds to `outside_reads` the files that one run of rustc has read from outside the crate that it
    /// compiled. `files` lists all that it read, beginning with the crate's root file, such as `lib.rs`.
    pub fn note_read(&mut self, files: &[PathBuf], inputs: &Inputs) {
        let mut files = files.iter().map(|it| normalize(it));
        let root = files.next();
        if let Some(own_crate) = root.and_then(|it| inputs.crate_of(&it)) {
            let others = files.filter(|it| inputs.crate_of(it) != Some(own_crate));
            self.outside_reads.extend(others);
        }
    }

    /// Marks crates as edited, so that none of their builds counts as up to date.
    pub fn outdate(&mut self, crates: &BTreeSet<CrateId>) {
        for &id in crates {
            self[id].is_edited = true;
            self[id].built_at.clear();
        }
    }

    /// Whether a quick build would leave any edited crate unoptimised. If not, a quick build and an
    /// optimised build give the same library.
    pub fn has_edited_quick_crate(&self) -> bool {
        self.crates.iter().any(|it| it.is_edited && it.can_be_quick)
    }

    /// The given crates, and all that depend on them, directly or not.
    pub fn with_users(&self, crates: Vec<CrateId>) -> BTreeSet<CrateId> {
        reach(crates, |id| self.ids_where(|it| it.uses.contains(&id)))
    }

    /// All the crates that this crate depends on, directly or not.
    pub fn all_used_by(&self, id: CrateId) -> BTreeSet<CrateId> {
        reach(self[id].uses.clone(), |id| self[id].uses.clone())
    }

    pub fn ids_where(&self, is_wanted: impl Fn(&Crate) -> bool) -> Vec<CrateId> {
        let ids = (0..self.crates.len()).map(CrateId);
        ids.filter(|&id| is_wanted(&self[id])).collect()
    }

    /// The crates that are worth compiling ahead of any edit, to fill rustc's incremental cache.
    fn find_cold(&self) -> Vec<CrateId> {
        // On Windows, compiling a crate that has not changed can damage an existing cache. So on
        // Windows, crates are warmed up only while there is no cache yet.
        let has_cache = |level: &Level| level.cache(&self.project).exists();
        if cfg!(windows) && Level::ALL.iter().any(has_cache) {
            return Vec::new();
        }
        let mut cold = self.ids_where(|Crate { rustc, .. }| {
            rustc.option("incremental").is_some() && !rustc.has_build_script() && !rustc.is_macro()
        });
        // The highest number ends up last, and so is warmed up first.
        cold.sort_by_key(|&id| match self[id].rustc.package() {
            "game" => 2,
            "shared" => 1,
            _ => 0,
        });
        cold
    }
}

impl Crate {
    fn new(rustc: RustcCommand, uses: Vec<CrateId>, inputs: &Inputs, settings: &Settings) -> Self {
        let is_its_folder =
            |path: &&PathBuf| fs::canonicalize(path).is_ok_and(|it| it == rustc.package_folder);
        // Cargo passes no `opt-level` for level 0.
        let is_optimised = rustc.option("opt-level").is_some();
        Self {
            folders: inputs.crates().filter(is_its_folder).cloned().collect(),
            uses,
            can_be_quick: is_optimised && !settings.has_chosen_opt_level(&rustc),
            has_chosen_debug_info: settings.has_chosen_debug_info(&rustc),
            is_edited: false,
            built_at: BTreeSet::new(),
            rustc,
        }
    }
}

/// The crates in `waiting`, and all that can be reached from them by following `next` again and again.
fn reach(mut waiting: Vec<CrateId>, next: impl Fn(CrateId) -> Vec<CrateId>) -> BTreeSet<CrateId> {
    let mut found = BTreeSet::new();
    while let Some(id) = waiting.pop() {
        let is_new = found.insert(id);
        if is_new {
            waiting.extend(next(id));
        }
    }
    found
}

impl Index<CrateId> for CrateGraph {
    type Output = Crate;

    fn index(&self, CrateId(position): CrateId) -> &Crate {
        &self.crates[position]
    }
}

impl IndexMut<CrateId> for CrateGraph {
    fn index_mut(&mut self, CrateId(position): CrateId) -> &mut Crate {
        &mut self.crates[position]
    }
}
