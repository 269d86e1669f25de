//! The one cargo or rustc that is running, which other threads can end.

use std::io::{self, BufRead, BufReader};
use std::process::{Child, Command, Stdio};
use std::sync::{Arc, Mutex, MutexGuard, OnceLock, PoisonError};

use crate::dev::terminal::{self, Stream};
use crate::os;

/// Clones share the process.
#[derive(Clone, Default)]
pub struct Compiler {
    shared: Arc<Mutex<Shared>>,
    has_begun: Arc<OnceLock<()>>,
}

#[derive(Default)]
struct Shared {
    running: Option<(Child, OnSave)>,
    is_stopped: bool,
    /// There is a save that the builder has not yet heard of.
    is_outdated: bool,
}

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
        let turn = os::turn_to_spawn();
        let _ = self.has_begun.set(());
        let (output, writer) = io::pipe()?;
        command
            .stdin(Stdio::null())
            .stdout(writer.try_clone()?)
            .stderr(writer);
        match &mut *self.shared() {
            Shared {
                is_stopped: true, ..
            } => return Ok(None),
            Shared {
                is_outdated: true, ..
            } if on_save == OnSave::Cancel => return Ok(None),
            Shared { running, .. } => *running = Some((os::spawn_apart(&mut command)?, on_save)),
        }
        // The command holds the pipe open.
        drop((command, turn));
        let lines = BufReader::new(output).split(b'\n').map_while(Result::ok);
        lines
            .map(|it| String::from_utf8_lossy(&it).into_owned())
            .for_each(on_line);
        let running = self.shared().running.take();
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
        end(shared.running.take_if(|it| it.1 == OnSave::Cancel));
    }

    /// What runs from now on is for every save so far.
    pub(super) fn catch_up(&self) {
        self.shared().is_outdated = false;
    }

    /// Ends what is running, and lets nothing else start.
    pub fn stop(&self) {
        let mut shared = self.shared();
        shared.is_stopped = true;
        end(shared.running.take());
    }

    fn shared(&self) -> MutexGuard<'_, Shared> {
        self.shared.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

fn end(running: Option<(Child, OnSave)>) {
    if let Some((mut child, _)) = running {
        os::kill_all(&mut child);
        let _ = child.wait();
    }
}

/// Shows what a compiler has printed, and adds it without its colours to `kept`.
pub(super) fn pass_on(text: &str, kept: &mut String) {
    terminal::print(Stream::Colored, text.as_bytes());
    kept.extend(anstream::adapter::strip_str(text));
}
