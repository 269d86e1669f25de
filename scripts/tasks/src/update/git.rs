//! Runs git.

use std::path::Path;
use std::process::Command;

use anyhow::{Context, Result, ensure};

/// Makes a git command that will run in `folder`.
pub fn git(folder: &Path, arguments: &[&str]) -> Command {
    let mut command = Command::new("git");
    command.current_dir(folder).args(arguments);
    command
}

/// Runs a command, and returns what it prints. If the command fails, the error's message is what the
/// command wrote to standard error.
pub fn output(command: &mut Command) -> Result<String> {
    let program = command.get_program().display().to_string();
    let output = command.output();
    let output = output.with_context(|| format!("cannot start {program}; is it installed?"))?;
    let printed = String::from_utf8_lossy(&output.stdout);
    let complaint = String::from_utf8_lossy(&output.stderr);
    ensure!(output.status.success(), "{}", complaint.trim());
    Ok(printed.trim_end().to_owned())
}
