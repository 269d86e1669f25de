//! One run of rustc, and what it reports as JSON.

use std::io;
use std::path::PathBuf;
use std::time::{Duration, Instant};

use serde::Deserialize;

use super::graph::CrateId;
use crate::dev::reload::build::diagnostics::{Diagnostics, RustcMessage};
use crate::dev::reload::build::outcome::{Damage, Ending};
use crate::dev::reload::build::rustc_command::RustcCommand;
use crate::dev::reload::processes::{Exit, OnSave, Processes};

/// The error codes that mean that a crate is missing, or is not the one expected. They are matched as
/// prefixes, so `E046` covers `E0460` to `E0469`.
const CRATE_ERRORS: [&str; 3] = ["E046", "E0514", "E0786"];

/// One crate to compile.
pub struct Job<'a> {
    pub id: CrateId,
    pub rustc: &'a RustcCommand,
    pub arguments: Vec<String>,
    /// The other crates in this build that this crate depends on, directly or not.
    pub waits_for: Vec<CrateId>,
}

/// A file that rustc has written.
#[derive(Deserialize)]
pub struct Artifact {
    pub artifact: PathBuf,
    pub emit: Emit,
}

/// What kind of file an [`Artifact`] is.
#[derive(Clone, Copy, PartialEq, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Emit {
    /// The list of the files that rustc has read.
    DepInfo,
    /// The crate's metadata. That is enough for most crates that depend on this one to start. A crate
    /// that runs the linker needs the compiled code too, and so waits for `Link`.
    Metadata,
    /// The finished crate. Rustc still has its cache to tidy, but nothing need wait for that.
    Link,
    #[serde(other)]
    Other,
}

/// How a job ended.
pub struct Report {
    pub id: CrateId,
    pub ending: Ending,
    pub diagnostics: Diagnostics,
    /// The file in which rustc has listed what it read.
    pub dep_info: Option<PathBuf>,
    pub time: Duration,
}

impl Job<'_> {
    /// Compiles the crate, and calls `on_artifact` for each file as soon as rustc has written it.
    pub fn run(&self, processes: &Processes, mut on_artifact: impl FnMut(Artifact)) -> Report {
        let began = Instant::now();
        let mut diagnostics = Diagnostics::default();
        let mut dep_info = None;
        let mut is_linked = false;
        let exit = self.run_rustc(processes, |line| {
            if let Ok(artifact) = serde_json::from_str::<Artifact>(line) {
                match artifact.emit {
                    Emit::Link => is_linked = true,
                    Emit::DepInfo => dep_info = Some(artifact.artifact.clone()),
                    Emit::Metadata | Emit::Other => {}
                }
                on_artifact(artifact);
            } else if let Ok(message) = serde_json::from_str::<RustcMessage>(line) {
                diagnostics.add_message(message);
            } else if !line.starts_with(r#"{"$message_type""#) {
                // All of rustc's JSON begins with `$message_type`, so this line is plain text.
                diagnostics.add_line(line);
            }
        });
        let ending = match exit {
            Ok(Exit::Cancelled) => Ending::Cancelled,
            Ok(Exit::Succeeded) if is_linked => Ending::Built,
            Ok(_) => failure_of(&diagnostics),
            Err(error) => {
                let complaint = format!("cannot start `{}`: {error}", self.rustc.program);
                Ending::Broken(Damage::Rustc(complaint))
            }
        };
        if ending == Ending::Failed {
            let package = self.rustc.package();
            diagnostics.add_line(&format!("error: could not compile `{package}`"));
        }
        Report {
            id: self.id,
            ending,
            diagnostics,
            dep_info,
            time: began.elapsed(),
        }
    }

    /// Starts rustc ahead of this crate's next build, since starting up is a tenth of a small build's
    /// time. Rustc waits for its arguments on standard input, and ends by itself if the host exits.
    pub fn start_next_ahead(&self, processes: &Processes) {
        // This cannot be done through a wrapper, which needs the arguments on its command line.
        if cfg!(target_os = "linux") && !self.rustc.is_wrapped() {
            let mut command = self.rustc.bare();
            // `@FILE` tells rustc to read its arguments from that file.
            command.arg("@/dev/stdin");
            processes.start_ahead(self.rustc.stem(), command);
        }
    }

    fn run_rustc(&self, processes: &Processes, mut on_line: impl FnMut(&str)) -> io::Result<Exit> {
        // Use the rustc that was started ahead, if there is one. It reads one argument from each line,
        // so it cannot be given an argument that has a line break.
        let has_line_break = self.arguments.iter().any(|it| it.contains(['\n', '\r']));
        if !has_line_break {
            let input = self.arguments.join("\n");
            if let Some(exit) = processes.run_waiting(&self.rustc.stem(), &input, &mut on_line) {
                return exit;
            }
        }
        let mut command = self.rustc.bare();
        command.args(&self.arguments);
        processes.run(command, OnSave::Cancel, on_line)
    }
}

/// Works out from rustc's messages why it has failed.
fn failure_of(diagnostics: &Diagnostics) -> Ending {
    let complaint = diagnostics.complaint.as_deref();
    let complaint = complaint.unwrap_or("rustc gave no reason");
    let is_about_crate = |code: &String| CRATE_ERRORS.iter().any(|it| code.starts_with(it));
    // The error "extern location ... does not exist" has no code, so it is found by its text.
    let is_crate_missing = diagnostics.error_codes.iter().any(is_about_crate)
        || diagnostics.plain_text().contains("error: extern location");
    if is_crate_missing {
        Ending::Broken(Damage::FilesGone)
    } else if diagnostics.has_code_errors {
        Ending::Failed
    } else {
        Ending::Broken(Damage::Rustc(complaint.to_owned()))
    }
}
