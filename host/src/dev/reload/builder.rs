//! Builds whenever the sources on disk are not those of the last build: with rustc alone where that
//! is sure to give what cargo would, and otherwise with cargo.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::mpsc::Receiver;
use std::time::{Duration, Instant, SystemTime};

use anyhow::Result;

use super::compiler::{Compiler, pass_on};
use super::direct::capture::RustcCapture;
use super::direct::{Direct, DirectResult, SlowSaves};
use super::inputs;
use super::sources::{SourceChange, Sources, WatchMore};
use super::stamps::Stamp;
use crate::dev::messages::{Message, Sender};
use crate::dev::project::Project;
use crate::dev::runner::{Launcher, Library};

/// How long to wait for a save before trying again what was left undone.
const RETRY: Duration = Duration::from_secs(1);

const RUSTC_CRASH: &str = "the compiler unexpectedly panicked";

const CONSTANT_HINT: &str = "hint: `tune!` cannot be a constant. Write `shared::tunable::tunables! { \
    const SPEED: f32 = 200.0; }`, and read it with `SPEED.get()`\n";

/// For the commonest error in a game that is new to the kit, whose state is in a crate of its own.
const IMPL_HINT: &str = "hint: an `impl` must be in the same crate as its type, so move it to \
    shared/src/state.rs, or move your state's types into `game`, which keeps their values. To add \
    methods to one of the kit's types, write a trait.\n";

/// The thread that builds.
pub struct Builder {
    project: Project,
    compiler: Compiler,
    launcher: Launcher,
    sender: Sender,
    watch_more: WatchMore,
    /// What was last built, and what came of it. `None` if there is no telling what that build read.
    last: Option<(Arc<Sources>, BuildResult)>,
    last_cargo: Option<CargoRun>,
    /// `None` until cargo has succeeded, and again once it has failed. An error is why every
    /// build is cargo's.
    direct: Option<Result<Direct>>,
    /// The reasons for a build by cargo that the author has been given.
    reasons_given: BTreeSet<String>,
    slow_saves: SlowSaves,
    /// The time of cargo's library, if that was the last one sent.
    sent_from_cargo: Option<SystemTime>,
    /// A library that could not be copied, as on a full disk.
    unsent: Option<PathBuf>,
}

#[derive(Clone, Copy, PartialEq)]
enum BuildResult {
    Built,
    Failed,
}

struct CargoRun {
    sources: Arc<Sources>,
    ended: SystemTime,
    /// `Cargo.lock` as the run left it.
    lock: Option<Vec<u8>>,
}

impl Builder {
    pub fn new(
        project: Project,
        compiler: Compiler,
        launcher: Launcher,
        sender: Sender,
        watch_more: WatchMore,
    ) -> Self {
        Self {
            project,
            compiler,
            launcher,
            sender,
            watch_more,
            last: None,
            last_cargo: None,
            direct: None,
            reasons_given: BTreeSet::new(),
            slow_saves: SlowSaves::default(),
            sent_from_cargo: None,
            unsent: None,
        }
    }

    /// Builds `disk`, and then keeps up with each newer view of it.
    pub fn run(mut self, mut disk: Arc<Sources>, saves: &Receiver<Arc<Sources>>) {
        self.build_first(&disk);
        loop {
            let is_cold = self.is_built() && self.direct.iter().flatten().any(Direct::is_cold);
            let next = saves.recv_timeout(if is_cold { Duration::ZERO } else { RETRY });
            if self.compiler.is_stopped() {
                return;
            }
            self.compiler.catch_up();
            disk = saves.try_iter().last().or(next.ok()).unwrap_or(disk);
            if self.needs_build(&disk) {
                self.build(&disk);
                continue;
            }
            self.last = self.last.take().map(|it| (disk.clone(), it.1));
            if let Some(file) = self.unsent.take() {
                match self.launcher.copy(&file) {
                    Err(_) if file.exists() => self.unsent = Some(file),
                    // It has been cleaned away meanwhile, perhaps to make room.
                    Err(_) => self.last = None,
                    copy => self.send(&file, copy),
                }
            }
            if let (true, Some(Ok(direct))) = (is_cold, &mut self.direct) {
                direct.warm_up();
            }
        }
    }

    fn is_built(&self) -> bool {
        matches!(self.last, Some((_, BuildResult::Built)))
    }

    fn needs_build(&self, disk: &Sources) -> bool {
        let Some((last, result)) = &self.last else {
            return true;
        };
        match disk.difference_from(last) {
            SourceChange::Code => true,
            // After a failed build, a literal may be the fix.
            SourceChange::Literals if *result == BuildResult::Failed => true,
            _ => self.has_lock_changed(),
        }
    }

    /// Whatever library is there may be stale, so it only runs if this build fails.
    fn build_first(&mut self, disk: &Arc<Sources>) {
        self.sender.send(Message::BuildStarted);
        self.launcher.prepare();
        // Capturing slows cargo a little, which only matters when it has nothing to do.
        let must_capture = !self.project.library().exists();
        if self.run_cargo(disk, must_capture) != Some(BuildResult::Built) {
            match self.project.library() {
                library if library.is_file() => self.send_cargos_library(),
                library => self.sender.send(Message::NoLibrary(library)),
            }
        }
    }

    fn build(&mut self, disk: &Arc<Sources>) {
        (self.last, self.unsent) = (None, None);
        // The watcher will see the new times, and that starts the build.
        if self.touch_what_cargo_missed(disk) {
            return;
        }
        self.sender.send(Message::BuildStarted);
        if let Some(direct) = self.direct.take() {
            match direct.and_then(|it| self.run_direct(it, disk)) {
                Ok(()) => return,
                Err(why) if self.reasons_given.insert(why.to_string()) => {
                    say!("this build goes through cargo, which is slower, since {why}");
                }
                Err(_) => {}
            }
        }
        self.run_cargo(disk, true);
    }

    /// A file that was written just before cargo began, and renamed into place after rustc had read
    /// the one before, looks to cargo as if it had been built.
    fn touch_what_cargo_missed(&self, disk: &Sources) -> bool {
        self.last_cargo.as_ref().is_some_and(|cargo| {
            let changed: BTreeSet<&Path> =
                disk.changed_since(&cargo.sources).map(|it| &**it).collect();
            disk.touch(|path, stamp| {
                stamp.modified < stamp.arrived.min(cargo.ended) && changed.contains(path)
            })
        })
    }

    /// An error is why it is for cargo to do.
    fn run_direct(&mut self, mut direct: Direct, disk: &Arc<Sources>) -> Result<()> {
        let began = Instant::now();
        let result = direct.build(disk, |file| {
            self.sender.send(Message::BuildFinished(Ok(())));
            self.sent_from_cargo = None;
            self.send(file, self.launcher.take(file));
            self.remember(disk, BuildResult::Built);
        })?;
        self.watch_more.add(direct.files_read());
        self.direct = Some(Ok(direct));
        let mut printed = String::new();
        match result {
            DirectResult::Built { warnings, times } => {
                pass_on(&warnings, &mut printed);
                self.slow_saves.note(began.elapsed(), &times);
            }
            DirectResult::Failed(errors) => {
                pass_on(&errors, &mut printed);
                self.fail(disk, printed);
            }
            DirectResult::Cancelled => {}
        }
        Ok(())
    }

    /// `None` if the failure was not the sources' fault, and cargo is to run again.
    fn run_cargo(&mut self, disk: &Arc<Sources>, must_capture: bool) -> Option<BuildResult> {
        let began = SystemTime::now();
        let mut printed = String::new();
        // These vanish with the folders that the build works in, as under `git clean`.
        let markers = [
            self.launcher.executable().ok(),
            self.project.make_direct().ok(),
        ];
        self.compiler.dismiss_prestarted();
        let capture = RustcCapture::new(&self.project, disk.inputs()).filter(|_| must_capture);
        let mut has_fresh_cache = false;
        let (succeeded, lock) = loop {
            // Cargo may rewrite the lock file, but so may a checkout. A second run tells which.
            let lock = self.read_lock();
            let succeeded = self.run_cargo_once(capture.as_ref(), &mut printed);
            // Rustc crashes on a damaged cache for ever, and on Windows it can do the damage itself.
            if printed.contains(RUSTC_CRASH) && !std::mem::replace(&mut has_fresh_cache, true) {
                say!("rustc has crashed, so cargo's incremental cache is being made anew");
                let _ = fs::remove_dir_all(self.project.incremental_cache());
                printed.clear();
                continue;
            }
            match self.read_lock() {
                now if now == lock || !succeeded => break (succeeded, now),
                _ => {}
            }
        };
        let (sources, ended) = (disk.clone(), SystemTime::now());
        self.last_cargo = Some(CargoRun {
            sources,
            ended,
            lock,
        });
        self.direct = None;
        if succeeded {
            self.watch_more.add(self.project.sources());
            self.remember(disk, BuildResult::Built);
            self.sender.send(Message::BuildFinished(Ok(())));
            let stored = capture.map_or(Ok(()), |it| it.store(&self.project, disk.inputs()));
            self.send_cargos_library();
            let direct = |()| Direct::new(&self.project, disk, &self.compiler, &self.launcher);
            self.direct = Some(stored.and_then(direct));
            return Some(BuildResult::Built);
        }
        if markers.iter().flatten().any(|it| !it.exists()) {
            return None;
        }
        let read = self.project.sources_compiled_since(began).into_iter();
        let own = read.filter(|files| {
            files
                .first()
                .is_some_and(|it| disk.inputs().crate_of(it).is_some())
        });
        self.watch_more.add(own.flatten().collect());
        self.fail(disk, printed);
        Some(BuildResult::Failed)
    }

    fn run_cargo_once(&self, capture: Option<&RustcCapture>, printed: &mut String) -> bool {
        let mut command = self.project.build_command("game");
        if let (Some(capture), Ok(host)) = (capture, self.launcher.executable()) {
            capture.attach(&mut command, &host);
        }
        self.compiler.run_cargo(command, printed)
    }

    fn remember(&mut self, disk: &Arc<Sources>, result: BuildResult) {
        self.last = disk.are_still_on_disk().then(|| (disk.clone(), result));
    }

    /// Reports a failed build. Unless it is the sources' own fault, the build is soon tried again.
    fn fail(&mut self, disk: &Arc<Sources>, mut errors: String) {
        if !inputs::has_missed_file_returned(&errors, &self.project) {
            self.remember(disk, BuildResult::Failed);
        }
        if errors.contains("error[E0116]") {
            pass_on(IMPL_HINT, &mut errors);
        } else if errors.contains("error[E0015]") && errors.contains("Setting::or") {
            pass_on(CONSTANT_HINT, &mut errors);
        }
        self.watch_more
            .add(inputs::named_in_errors(&errors, &self.project));
        self.sender.send(Message::BuildFinished(Err(errors)));
    }

    /// Unless cargo had nothing to do, and its library is running already.
    fn send_cargos_library(&mut self) {
        let file = self.project.library();
        let built_at = Stamp::of(&file).map(|it| it.modified);
        if std::mem::replace(&mut self.sent_from_cargo, built_at) != built_at || built_at.is_none()
        {
            self.send(&file, self.launcher.copy(&file));
        }
    }

    /// Loads the private copy of a file, and passes it to the main loop.
    fn send(&mut self, file: &Path, copy: Result<Arc<Library>, String>) {
        if copy.is_err() {
            (self.unsent, self.sent_from_cargo) = (Some(file.to_owned()), None);
        }
        let game = copy.and_then(|it| self.launcher.launch_new(&it));
        self.sender.send(Message::Library(game.map(Box::new)));
    }

    fn has_lock_changed(&self) -> bool {
        self.last_cargo
            .as_ref()
            .is_none_or(|it| it.lock != self.read_lock())
    }

    fn read_lock(&self) -> Option<Vec<u8>> {
        fs::read(self.project.lock_file()).ok()
    }
}
