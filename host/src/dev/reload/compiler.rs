//! The runs of cargo and rustc that are under way, which other threads can end.

use std::io::{self, BufRead, BufReader, IsTerminal, PipeReader, Write};
use std::process::{Child, Command, Stdio};
use std::sync::{Arc, Mutex, MutexGuard, OnceLock, PoisonError};

use super::direct::RustcCommand;
use crate::dev::terminal::{self, Stream};
use crate::os;

/// How many rustcs may wait for their arguments.
const MAX_PRESTARTED: usize = 4;

/// Clones share the processes.
#[derive(Clone, Default)]
pub struct Compiler {
    shared: Arc<Mutex<Shared>>,
    has_begun: Arc<OnceLock<()>>,
}

#[derive(Default)]
struct Shared {
    running: Vec<(Child, OnSave)>,
    /// By [`RustcCommand::stem`], oldest first.
    prestarted: Vec<(String, Started)>,
    is_stopped: bool,
    /// There is a save that the builder has not yet heard of.
    is_outdated: bool,
}

/// A process, and what it prints on either output.
struct Started(Child, PipeReader);

/// What becomes of a run when its sources are saved again.
#[derive(Clone, Copy, PartialEq)]
pub enum OnSave {
    Cancel,
    /// Most of its work will still be of use.
    Finish,
}

impl Compiler {
    /// Runs a command, and passes on each line of either output. Returns whether it succeeded, or
    /// `None` if it was ended.
    pub(super) fn run(
        &self,
        mut command: Command,
        on_save: OnSave,
        on_line: impl FnMut(String),
    ) -> io::Result<Option<bool>> {
        command.stdin(Stdio::null());
        self.follow(self.start(command)?, on_save, on_line)
    }

    /// Runs cargo to its end, shows what it says and adds that to `printed`. Returns whether it succeeded.
    pub(super) fn run_cargo(&self, mut cargo: Command, printed: &mut String) -> bool {
        cargo.args(io::stderr().is_terminal().then_some("--color=always"));
        let result = self.run(cargo, OnSave::Finish, |it| pass_on(&(it + "\n"), printed));
        if let Err(error) = &result {
            pass_on(&format!("error: cannot run cargo: {error}\n"), printed);
        }
        matches!(result, Ok(Some(true)))
    }

    /// As [`Self::run`] for a crate, with a rustc that is waiting if there is one.
    pub(super) fn run_rustc(
        &self,
        rustc: &RustcCommand,
        arguments: &[String],
        on_line: impl FnMut(String),
    ) -> io::Result<Option<bool>> {
        let (stem, has_line_break) = (rustc.stem(), |it: &String| it.contains(['\n', '\r']));
        let prestarted = match arguments.iter().any(has_line_break) {
            true => None,
            false => self
                .shared()
                .prestarted
                .extract_if(.., |it| it.0 == stem)
                .next(),
        };
        if let Some((_, mut started)) = prestarted {
            let input = started.0.stdin.take();
            match input.map(|mut it| it.write_all(arguments.join("\n").as_bytes())) {
                Some(Ok(())) => return self.follow(started, OnSave::Cancel, on_line),
                _ => end(started.0),
            }
        }
        let mut command = rustc.bare();
        command.args(arguments);
        self.run(command, OnSave::Cancel, on_line)
    }

    /// Starts rustc ahead of a crate's next build, since loading it takes a tenth of a small one.
    /// It waits for its arguments on standard input, and ends by itself if the host goes.
    pub(super) fn prestart(&self, rustc: &RustcCommand) {
        let stem = rustc.stem();
        let is_there = self.shared().prestarted.iter().any(|it| it.0 == stem);
        // A wrapper would want to read the arguments itself.
        if is_there || !cfg!(target_os = "linux") || rustc.is_wrapped() {
            return;
        }
        let mut command = rustc.bare();
        command.arg("@/dev/stdin").stdin(Stdio::piped());
        if let Ok(started) = self.start(command) {
            let prestarted = &mut self.shared().prestarted;
            prestarted.push((stem, started));
            let surplus = prestarted.len().saturating_sub(MAX_PRESTARTED);
            prestarted.drain(..surplus).for_each(|it| end(it.1.0));
        }
    }

    /// Ends the rustcs that are waiting, whose environment may be out of date.
    pub(super) fn dismiss_prestarted(&self) {
        self.shared()
            .prestarted
            .drain(..)
            .for_each(|it| end(it.1.0));
    }

    fn start(&self, mut command: Command) -> io::Result<Started> {
        let _turn = os::turn_to_spawn();
        let _ = self.has_begun.set(());
        let (output, writer) = io::pipe()?;
        let child = os::spawn_apart(command.stdout(writer.try_clone()?).stderr(writer));
        // The command holds the pipe open.
        drop(command);
        Ok(Started(child?, output))
    }

    fn follow(
        &self,
        Started(child, output): Started,
        on_save: OnSave,
        on_line: impl FnMut(String),
    ) -> io::Result<Option<bool>> {
        let (id, mut shared) = (child.id(), self.shared());
        match shared.is_stopped || shared.is_outdated && on_save == OnSave::Cancel {
            true => end(child),
            false => shared.running.push((child, on_save)),
        }
        drop(shared);
        let lines = BufReader::new(output).split(b'\n').map_while(Result::ok);
        lines
            .map(|it| String::from_utf8_lossy(&it).into_owned())
            .for_each(on_line);
        let running = self
            .shared()
            .running
            .extract_if(.., |it| it.0.id() == id)
            .next();
        running
            .map(|(mut child, _)| Ok(child.wait()?.success()))
            .transpose()
    }

    /// Returns once the first run has had its turn to spawn.
    pub(super) fn wait_until_begun(&self) {
        self.has_begun.wait();
    }

    /// The sources have been saved again.
    pub fn outdate(&self) {
        let mut shared = self.shared();
        shared.is_outdated = true;
        let outdated = shared.running.extract_if(.., |it| it.1 == OnSave::Cancel);
        outdated.for_each(|it| end(it.0));
    }

    /// What runs from now on is for every save so far.
    pub(super) fn catch_up(&self) {
        self.shared().is_outdated = false;
    }

    /// Ends what is running, and lets nothing else start.
    pub fn stop(&self) {
        self.dismiss_prestarted();
        let mut shared = self.shared();
        shared.is_stopped = true;
        shared.running.drain(..).for_each(|it| end(it.0));
    }

    /// On Windows a host stays for as long as its successor, and must not go on building.
    pub(super) fn is_stopped(&self) -> bool {
        self.shared().is_stopped
    }

    fn shared(&self) -> MutexGuard<'_, Shared> {
        self.shared.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

fn end(mut child: Child) {
    os::kill_all(&mut child);
    let _ = child.wait();
}

/// Shows what a compiler has printed, and adds it without its colours to `kept`.
pub(super) fn pass_on(text: &str, kept: &mut String) {
    terminal::print(Stream::Colored, text.as_bytes());
    kept.extend(anstream::adapter::strip_str(text));
}
