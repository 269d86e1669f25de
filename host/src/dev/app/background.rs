//! Starts the host's background work, such as watching and building, and clears away its processes and
//! files when the host quits.

use std::sync::Arc;
use std::time::{Duration, Instant, SystemTime};

use anyhow::{Context, Result};
use host_core::assets::AssetFiles;

use crate::dev::args::Args;
use crate::dev::messages::{Message, Sender};
use crate::dev::project::Project;
use crate::dev::reload::{Processes, Reloader, Renewer};
use crate::dev::runner::{self, Launcher};
use crate::dev::scratch::Scratch;
use crate::os;

/// Signals within this time of the first one count as the same Ctrl-C. One press can arrive twice: from
/// the terminal, and again from `cargo run` or a shell that passes it on.
const SAME_INTERRUPT: Duration = Duration::from_millis(500);

/// The compilers, the runners and their files. Dropping this clears them away.
pub struct Background {
    /// The compilers and other tools that are running.
    pub processes: Processes,
    /// This run's temporary folder.
    pub scratch: Arc<Scratch>,
    /// Starts the runners.
    pub launcher: Launcher,
}

impl Background {
    pub fn new(args: &Args, project: &Project, sender: &Sender) -> Result<Self> {
        let data_folder = project.data_folder();
        let scratch = Scratch::create(&data_folder).map(Arc::new);
        let scratch =
            scratch.with_context(|| format!("cannot write in {}", data_folder.display()))?;
        let launcher = Launcher::new(scratch.clone(), args.in_process, args.hang_timeout)?;
        quit_on_interrupt(sender.clone(), scratch.clone())?;
        Ok(Self {
            processes: Processes::default(),
            scratch,
            launcher,
        })
    }

    /// Starts the thread that builds a new host, if the running host may be replaced.
    ///
    /// If an earlier host built the running one, `build_began` is when that build began.
    pub fn build_successors(
        &self,
        args: &Args,
        project: &Project,
        sender: &Sender,
        build_began: Option<SystemTime>,
    ) {
        let has_source = project.root.join("host/Cargo.toml").exists();
        let may_build = !args.no_build && args.library.is_none();
        if has_source && may_build && !args.is_unattended() {
            let renewer = Renewer {
                project: project.clone(),
                processes: self.processes.clone(),
                sender: sender.clone(),
                poll: args.poll,
                build_began,
            };
            renewer.start();
        }
    }

    /// Starts the threads that watch and build the game. Returns the game's assets.
    pub fn watch_game(&self, args: &Args, project: &Project, sender: Sender) -> Result<AssetFiles> {
        // The file in which another tool puts each new library, or `None` if the host builds them.
        let library = match &args.library {
            Some(path) => Some(std::path::absolute(path)?),
            None if args.no_build => Some(project.library()),
            None => None,
        };
        let reloader = Reloader {
            library,
            processes: self.processes.clone(),
            project: project.clone(),
            poll: args.poll,
            launcher: self.launcher.clone(),
            sender,
        };
        Ok(reloader.start())
    }
}

impl Drop for Background {
    fn drop(&mut self) {
        self.processes.stop();
        self.launcher.dismiss_spare();
        runner::wait_until_all_are_gone();
        self.scratch.remove();
    }
}

/// The first Ctrl-C quits in good order. A second exits at once, in case a game in this process
/// is stuck.
fn quit_on_interrupt(sender: Sender, scratch: Arc<Scratch>) -> Result<()> {
    let mut first_signal = None;
    let handler = move || {
        sender.send(Message::Interrupted);
        let first_signal_at = *first_signal.get_or_insert_with(Instant::now);
        if first_signal_at.elapsed() > SAME_INTERRUPT {
            scratch.remove();
            os::exit_now();
        }
    };
    Ok(ctrlc::set_handler(handler)?)
}
