//! Starts runners, and loads libraries into them or into the host.

use std::env::{self, consts};
use std::mem::ManuallyDrop;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;
use std::{fs, io};

use anyhow::{Context, Result};
use host_core::game::{Described, Fault};
use store::Layout;

use super::debugger;
use super::game::{Game, GameLocation};
use super::library::{Library, Twin};
use super::loaded::{self, Loaded};
use super::process::Process;
use super::quick::QuickBuilds;
use crate::dev::scratch::{HeldFile, Scratch};
use crate::os;

/// Turns a [`Library`] into a [`Game`], by loading it.
#[derive(Clone)]
pub struct Launcher {
    scratch: Arc<Scratch>,
    /// A private copy of this host's executable, which runners are started from.
    executable: Arc<HeldFile>,
    in_process: bool,
    hang_timeout: Duration,
    /// A runner that has started and waits for a library.
    spare: Arc<Mutex<Option<Process>>>,
    quick_builds: Arc<Mutex<QuickBuilds>>,
}

/// Where a library is loaded.
#[derive(Clone, Copy, PartialEq)]
enum LaunchMode {
    InProcess,
    Runner,
    /// A runner whose printed output is dropped, since it would only repeat what the game has printed.
    Sandbox,
}

impl Launcher {
    pub fn new(scratch: Arc<Scratch>, in_process: bool, hang_timeout: Duration) -> Result<Self> {
        // Runners start from a copy of this executable, so that they match this host even after
        // the original is rebuilt or `cargo clean` has run.
        let ours = env::current_exe()?;
        let copy = scratch.new_path("runner", consts::EXE_SUFFIX)?;
        let executable = os::keep_executable(&ours, &copy)
            .and_then(|()| HeldFile::open(copy))
            .context("cannot keep a copy of the host to start runners from")?;
        Ok(Self {
            scratch,
            executable: Arc::new(executable),
            in_process,
            hang_timeout,
            spare: Arc::default(),
            quick_builds: Arc::default(),
        })
    }

    /// The path of this host's private copy of itself. If the copy has been deleted, this restores it.
    pub fn executable(&self) -> io::Result<PathBuf> {
        self.executable.restore(&self.scratch).map(Path::to_owned)
    }

    /// Whether a debugger may look at the game. If so, libraries need full debug information.
    pub fn may_be_debugged(&self) -> bool {
        self.in_process || debugger::was_ever_attached()
    }

    /// Whether a save should first get a quick build, which is not optimised. Under a debugger this is
    /// false, since the debugger would lose its process when the optimised twin took over.
    pub fn wants_quick_builds(&self) -> bool {
        *lock(&self.quick_builds) == QuickBuilds::Fit && !self.may_be_debugged()
    }

    /// Notes whether quick builds suit this game. Once they are judged `Faulted`, later judgements are
    /// ignored.
    pub fn judge_quick_builds(&self, judgement: QuickBuilds) {
        let mut known = lock(&self.quick_builds);
        if *known != QuickBuilds::Faulted {
            *known = judgement;
        }
    }

    /// Starts a spare runner, so that one is ready when the next library comes.
    pub fn start_spare(&self) {
        let mut spare = lock(&self.spare);
        if spare.is_none() && !self.in_process {
            *spare = self.start_runner().ok();
        }
    }

    /// Ends the runner that [`Self::start_spare`] has started, if it is still unused.
    pub fn dismiss_spare(&self) {
        let mut spare = lock(&self.spare);
        *spare = None;
    }

    /// Makes a private copy of a library. `twin` is for a quick library, and stands for the optimised
    /// build of the same source.
    pub fn copy(&self, path: &Path, twin: Option<Arc<Twin>>) -> Result<Arc<Library>, String> {
        self.keep(path, twin, |private| copy_file(path, private))
    }

    /// As [`Self::copy`], but moves the file. Use this only if nothing else needs the original.
    pub fn take(&self, path: &Path, twin: Option<Arc<Twin>>) -> Result<Arc<Library>, String> {
        self.keep(path, twin, |private| {
            fs::rename(path, private).or_else(|_| copy_file(path, private))
        })
    }

    /// As [`Self::launch`], for a library that has just been built or found. It also notes how long
    /// the library took to load.
    pub fn launch_new(&self, library: &Arc<Library>) -> Result<Game, Fault> {
        let mut game = self.launch(library)?;
        game.time_to_load = library.found_at.elapsed();
        Ok(game)
    }

    /// Loads a library, with its ordinary statics at their starting values.
    pub fn launch(&self, library: &Arc<Library>) -> Result<Game, Fault> {
        let mode = if self.in_process {
            LaunchMode::InProcess
        } else {
            LaunchMode::Runner
        };
        self.launch_in(library, mode)
    }

    /// Loads a library in a sandbox: a runner whose printed output is dropped. A sandbox is a separate
    /// process even with `--in-process`, so that the game leaves nothing behind in the host.
    pub fn launch_sandbox(&self, library: &Arc<Library>) -> Result<Game> {
        self.launch_in(library, LaunchMode::Sandbox)
            .map_err(anyhow::Error::msg)
    }

    fn launch_in(&self, library: &Arc<Library>, mode: LaunchMode) -> Result<Game, Fault> {
        let result = self.try_launch(library, mode);
        // `try_launch` begins by restoring the library and the runner's executable if they have been
        // deleted. So if either file is missing now, it was deleted during the launch, and a second try
        // may work.
        let has_files = || library.path().exists() && self.executable.path().exists();
        if result.is_err() && !has_files() {
            return self.try_launch(library, mode);
        }
        result
    }

    fn try_launch(&self, library: &Arc<Library>, mode: LaunchMode) -> Result<Game, Fault> {
        let restored = library.file.restore(&self.scratch);
        restored.map_err(cannot_restore)?;
        if mode == LaunchMode::InProcess {
            return self.load_in_process(library);
        }
        let mut process = self.spare_or_new_runner()?;
        if mode == LaunchMode::Sandbox {
            process.mute();
        }
        let described = process.load(library)?;
        let layout = loaded::check(&described)?;
        let place = GameLocation::Runner(process);
        Ok(new_game(library, described, layout, place))
    }

    fn load_in_process(&self, library: &Arc<Library>) -> Result<Game, Fault> {
        // Each load gets a new copy. Given the same path again, the system would hand back the
        // library that is already loaded.
        let copy = self.copy(library.path(), None).map_err(Fault::crash)?;
        // Dropping the copy would delete its file, which debuggers read. So the copy is never dropped,
        // and the file stays until the host quits.
        let copy = ManuallyDrop::new(copy);
        let (entries, described) = loaded::open(copy.path())?;
        let layout = loaded::check(&described)?;
        let place = GameLocation::InProcess(Loaded::new(entries));
        Ok(new_game(library, described, layout, place))
    }

    fn spare_or_new_runner(&self) -> Result<Process, Fault> {
        let spare = lock(&self.spare).take();
        if let Some(mut spare) = spare {
            // The spare may have been killed while it waited.
            let fault = spare.take_fault();
            if fault.is_none() {
                return Ok(spare);
            }
        }
        self.start_runner()
    }

    fn start_runner(&self) -> Result<Process, Fault> {
        let executable = self.executable().map_err(cannot_restore)?;
        Process::start(&executable, self.hang_timeout)
    }

    /// Makes a private [`Library`] from the file at `path`. `write` puts the file in its new place.
    fn keep(
        &self,
        path: &Path,
        twin: Option<Arc<Twin>>,
        write: impl FnOnce(&Path) -> io::Result<()>,
    ) -> Result<Arc<Library>, String> {
        match Library::new(&self.scratch, path, twin, write) {
            Ok(library) => Ok(Arc::new(library)),
            Err(error) => Err(format!("it cannot be copied: {error}")),
        }
    }
}

fn lock<T>(shared: &Mutex<T>) -> MutexGuard<'_, T> {
    shared.lock().unwrap_or_else(PoisonError::into_inner)
}

fn new_game(
    library: &Arc<Library>,
    described: Described,
    layout: Layout,
    place: GameLocation,
) -> Game {
    Game {
        library: library.clone(),
        size: layout.size(),
        layout: Arc::new(layout),
        sites: described.tunables,
        time_to_load: Duration::ZERO,
        tunables: None,
        integer_types: Default::default(),
        place,
    }
}

fn copy_file(from: &Path, to: &Path) -> io::Result<()> {
    fs::copy(from, to)?;
    Ok(())
}

fn cannot_restore(error: io::Error) -> Fault {
    Fault::crash(format!(
        "`.kindling` was deleted, and cannot be written again: {error}"
    ))
}
