//! Runs cargo and rustc, and keeps a list of their processes so that other threads can end them.
//!
//! The *builder* is the thread that builds the game. A save of the code is noted here at once, so that
//! it can cancel a run. The builder hears of that save only later, when it is between runs.

use std::io::{self, BufRead, BufReader, PipeReader, Write};
use std::process::{Child, Command, Stdio};
use std::sync::{Arc, Mutex, MutexGuard, OnceLock, PoisonError};
use std::time::SystemTime;

use crate::os;

/// How many processes may be waiting at once. See [`Processes::start_ahead`].
const MAX_WAITING: usize = 4;

/// A handle to the running processes. All of its clones share the same ones.
#[derive(Clone, Default)]
pub struct Processes {
    shared: Arc<Mutex<Shared>>,
    /// Set once the first process is being started. See [`Self::wait_until_begun`].
    has_begun: Arc<OnceLock<()>>,
}

#[derive(Default)]
struct Shared {
    running: Vec<Running>,
    /// The processes that were started ahead and wait for their input, oldest first.
    waiting: Vec<Waiting>,
    is_stopped: bool,
    newest_save: SaveNumber,
    /// The newest save that the builder has heard of.
    known_save: SaveNumber,
    /// When cargo last ended. Every run with [`OnSave::Finish`] is taken to be a run of cargo.
    cargo_ended: Option<SystemTime>,
}

/// Counts the saves that have changed the game's code.
#[derive(Clone, Copy, Default, PartialEq)]
pub struct SaveNumber(u64);

struct Started {
    child: Child,
    /// What the child prints, on both standard output and standard error.
    output: PipeReader,
}

struct Running {
    child: Child,
    on_save: OnSave,
}

struct Waiting {
    name: String,
    process: Started,
}

/// What becomes of a run when the game's code is saved again.
#[derive(Clone, Copy, PartialEq)]
pub enum OnSave {
    Cancel,
    /// The run goes on. This suits cargo, since most of its work will still be of use. It also suits
    /// a short run that only asks another tool a question.
    Finish,
}

/// How a run ended.
#[derive(Clone, Copy, PartialEq)]
pub enum Exit {
    Succeeded,
    Failed,
    /// A newer save has ended the run, or the host has stopped building.
    Cancelled,
}

impl Processes {
    /// Runs a command to its end, and gives `on_line` each line that it prints, errors included.
    pub(super) fn run(
        &self,
        mut command: Command,
        on_save: OnSave,
        on_line: impl FnMut(&str),
    ) -> io::Result<Exit> {
        command.stdin(Stdio::null());
        let started = self.start(command)?;
        self.follow(started, on_save, on_line)
    }

    /// Starts a command before it is needed, to save time later. The command then waits for its input,
    /// from [`Self::run_waiting`]. Does nothing if a command of this name is waiting already.
    pub(super) fn start_ahead(&self, name: String, mut command: Command) {
        if self.shared().waiting.iter().any(|it| it.name == name) {
            return;
        }
        command.stdin(Stdio::piped());
        let Ok(process) = self.start(command) else {
            return;
        };
        let waiting = &mut self.shared().waiting;
        waiting.push(Waiting { name, process });
        if waiting.len() > MAX_WAITING {
            let oldest = waiting.remove(0);
            end(oldest.process.child);
        }
    }

    /// Gives a waiting command its input, and goes on as [`Self::run`] does. Returns `None` if no
    /// command of this name is waiting, or if it cannot be given the input.
    pub(super) fn run_waiting(
        &self,
        name: &str,
        input: &str,
        on_line: impl FnMut(&str),
    ) -> Option<io::Result<Exit>> {
        let mut shared = self.shared();
        let position = shared.waiting.iter().position(|it| it.name == name)?;
        let mut process = shared.waiting.remove(position).process;
        drop(shared);

        let mut stdin = process.child.stdin.take()?;
        let written = stdin.write_all(input.as_bytes());
        // Closing the pipe tells the command that its input is complete.
        drop(stdin);
        if written.is_err() {
            end(process.child);
            return None;
        }
        Some(self.follow(process, OnSave::Cancel, on_line))
    }

    /// Ends all the commands that are waiting, since their environment may be out of date.
    pub(super) fn dismiss_waiting(&self) {
        for waiting in self.shared().waiting.drain(..) {
            end(waiting.process.child);
        }
    }

    /// Waits until another thread has taken the lock [`os::lock_spawning`] to start the first process.
    /// Opening the window needs the same lock, so a window that is opened next cannot delay that process.
    pub(super) fn wait_until_begun(&self) {
        self.has_begun.wait();
    }

    /// Notes a save of the code, and ends each run that has [`OnSave::Cancel`]. Any new run of that kind
    /// is cancelled too, until [`Self::catch_up`] is called with the newest save's number.
    pub(super) fn note_save(&self) -> SaveNumber {
        let mut shared = self.shared();
        shared.newest_save.0 += 1;
        let is_cancelled = |it: &mut Running| it.on_save == OnSave::Cancel;
        for running in shared.running.extract_if(.., is_cancelled) {
            end(running.child);
        }
        shared.newest_save
    }

    /// Notes that the builder has heard of this save, so the save does not cancel runs that start later.
    pub(super) fn catch_up(&self, save: SaveNumber) {
        self.shared().known_save = save;
    }

    /// Whether there is a save that the builder has yet to hear of.
    pub(super) fn is_behind(&self) -> bool {
        self.shared().is_behind()
    }

    /// The last moment at which cargo, as run by this host, may have read a file. If cargo is still
    /// running, that is now.
    pub(super) fn cargo_worked_until(&self) -> Option<SystemTime> {
        let shared = self.shared();
        if shared.running.iter().any(|it| it.on_save == OnSave::Finish) {
            return Some(SystemTime::now());
        }
        shared.cargo_ended
    }

    /// Ends what is running, and lets nothing else start.
    pub fn stop(&self) {
        self.dismiss_waiting();
        let mut shared = self.shared();
        shared.is_stopped = true;
        for running in shared.running.drain(..) {
            end(running.child);
        }
    }

    /// Whether [`Self::stop`] has been called. The host may live on long after that: on Windows, an old
    /// host waits for its successor to exit, and must not build meanwhile.
    pub(super) fn is_stopped(&self) -> bool {
        self.shared().is_stopped
    }

    fn start(&self, mut command: Command) -> io::Result<Started> {
        let _turn = os::lock_spawning();
        let _ = self.has_begun.set(());
        let (output, writer) = io::pipe()?;
        command.stdout(writer.try_clone()?);
        command.stderr(writer);
        let child = os::spawn_apart(&mut command)?;
        // The command holds the pipe open, so until it is dropped the output would never end.
        drop(command);
        Ok(Started { child, output })
    }

    /// Passes on a process's output line by line, and waits for the process to end.
    fn follow(
        &self,
        Started { child, output }: Started,
        on_save: OnSave,
        mut on_line: impl FnMut(&str),
    ) -> io::Result<Exit> {
        let id = child.id();
        self.shared().admit(Running { child, on_save });
        for line in BufReader::new(output).split(b'\n').map_while(Result::ok) {
            on_line(&String::from_utf8_lossy(&line));
        }
        let Some(mut child) = self.shared().release(id) else {
            // The process is not in the list, so it was killed because of a save or a stop.
            return Ok(Exit::Cancelled);
        };
        let status = child.wait()?;
        if status.success() {
            Ok(Exit::Succeeded)
        } else {
            Ok(Exit::Failed)
        }
    }

    fn shared(&self) -> MutexGuard<'_, Shared> {
        self.shared.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Shared {
    fn is_behind(&self) -> bool {
        self.known_save != self.newest_save
    }

    /// Adds a process to those that are running. The process is ended instead if building has stopped,
    /// or if a save has already made the run out of date.
    fn admit(&mut self, running: Running) {
        let is_outdated = self.is_behind() && running.on_save == OnSave::Cancel;
        if self.is_stopped || is_outdated {
            end(running.child);
        } else {
            self.running.push(running);
        }
    }

    /// Removes a process from those that are running, and returns it. `None` if it has been ended.
    fn release(&mut self, id: u32) -> Option<Child> {
        let position = self.running.iter().position(|it| it.child.id() == id)?;
        let Running { child, on_save } = self.running.remove(position);
        if on_save == OnSave::Finish {
            self.cargo_ended = Some(SystemTime::now());
        }
        Some(child)
    }
}

fn end(mut child: Child) {
    os::kill_child(&mut child);
    let _ = child.wait();
}
