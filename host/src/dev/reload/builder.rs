//! Runs cargo.

use std::io::{self, BufRead, BufReader, IsTerminal, Write};
use std::process::{Child, Stdio};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use crate::dev::project::Project;
use crate::os;

/// Builds the game. Clones share the build that is under way, so one can stop it.
#[derive(Clone, Default)]
pub struct Builder(Arc<Mutex<Cargo>>);

#[derive(Default)]
enum Cargo {
    #[default]
    Idle,
    Running(Child),
    Stopped,
}

impl Builder {
    /// Builds, passing on what cargo prints. On failure, returns that text.
    pub fn build(&self, project: &Project) -> Result<(), String> {
        self.run(project).unwrap_or_else(|error| {
            let message = format!("cannot run cargo: {error}");
            say!("{message}");
            Err(message)
        })
    }

    /// Ends the build that is under way, and lets no other start.
    pub fn stop(&self) {
        if let Cargo::Running(mut child) = std::mem::replace(&mut *self.cargo(), Cargo::Stopped) {
            os::kill_all(&mut child);
            let _ = child.wait();
        }
    }

    fn run(&self, project: &Project) -> io::Result<Result<(), String>> {
        let (output, writer) = io::pipe()?;
        {
            let mut command = project.build_command();
            command
                .stdin(Stdio::null())
                .stdout(writer.try_clone()?)
                .stderr(writer);
            if io::stderr().is_terminal() {
                command.arg("--color=always");
            }
            let mut cargo = self.cargo();
            if let Cargo::Idle = *cargo {
                *cargo = Cargo::Running(os::spawn_apart(&mut command)?);
            }
        }
        let mut printed = Vec::new();
        for line in BufReader::new(output).split(b'\n').map_while(Result::ok) {
            let line = [&line[..], b"\n"].concat();
            let _ = io::stderr().write_all(&line);
            printed.extend(line);
        }
        let mut cargo = self.cargo();
        let Cargo::Running(child) = &mut *cargo else {
            return Ok(Ok(()));
        };
        let status = child.wait();
        *cargo = Cargo::Idle;
        let text = || anstream::adapter::strip_str(&String::from_utf8_lossy(&printed)).to_string();
        Ok(status?.success().then_some(()).ok_or_else(text))
    }

    fn cargo(&self) -> MutexGuard<'_, Cargo> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
