//! Handing the run over to a new host.

use std::path::Path;
use std::process::{Command, ExitCode};
use std::time::SystemTime;
use std::{env, fs};

use anyhow::{Context, Result};
use host_core::settings::Settings;
use serde::{Deserialize, Serialize};
use serde_bytes::ByteBuf;
use store::snapshot::{self, Snapshot};

use super::App;
use crate::dev::session::Options;
use crate::dev::terminal;
use crate::os;
use crate::sdl::WindowPlace;

/// The flag that gives a new host its [`Handover`].
const TAKE_OVER: &str = "--take-over";

/// All that carries over to a new host. One version of the host writes this and the next version reads
/// it, so fields may be added but never renamed or removed.
#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Handover {
    snapshot: Option<ByteBuf>,
    frame: u64,
    /// How many libraries have been loaded so far, so that their numbering goes on.
    builds: u64,
    is_paused: bool,
    speed: f64,
    trail_seconds: f64,
    /// The tunables' values that are not in the source yet. See
    /// [`Tunables::unsaved`](crate::dev::tunables::Tunables::unsaved).
    pub tunables: String,
    pub settings: Settings,
    pub window: Option<WindowPlace>,
    pub is_overlay_open: bool,
    /// Whether player saves are temporary for the whole run. One cause is a start from a shipped game's
    /// recording, since a stranger's state must never reach the author's saves.
    pub has_temporary_saves: bool,
    /// Whether the state comes from a recording of any kind. If so, what the game saves is not stored.
    /// Unlike `has_temporary_saves`, this ends at the next reset.
    is_from_recording: bool,
    /// The keys and buttons that a `--control` script holds down, as the bytes of an `Input`.
    pub input: ByteBuf,
    /// The lines of `--control` that have been read, but not yet carried out.
    pub commands: ByteBuf,
    /// When the new host's build began. If the host's source was saved after that, another build is due.
    #[serde(rename = "built_from")]
    pub build_began: Option<SystemTime>,
}

impl Handover {
    /// Reads the file that an earlier host has left, and deletes it.
    pub fn take(file: &Path) -> Result<Self> {
        let bytes = fs::read(file)?;
        fs::remove_file(file)?;
        Ok(rmp_serde::from_slice(&bytes)?)
    }

    /// Sets `options` so that the new session begins where the old one left off.
    pub fn apply_to(&self, options: &mut Options) -> Result<()> {
        if let Some(bytes) = &self.snapshot {
            options.resumed = Some(Snapshot::decode(&snapshot::FORMAT, bytes)?);
        }
        options.is_from_recording = self.is_from_recording;
        options.first_frame = self.frame;
        options.earlier_builds = self.builds;
        options.is_paused = self.is_paused;
        options.speed = self.speed;
        options.trail_seconds = self.trail_seconds;
        Ok(())
    }
}

impl App {
    /// Writes the run to a file. Returns the command that starts the new host with that file.
    pub(super) fn hand_over(&mut self, build_began: SystemTime) -> Result<Command> {
        let status = self.status();
        let overlay = self.frontend.overlay.as_ref();
        let mut handover = Handover {
            frame: status.frame,
            builds: status.build,
            is_paused: status.paused,
            speed: status.speed,
            trail_seconds: status.trail,
            tunables: self.session.tunables().unsaved(),
            settings: self.engine.settings().clone(),
            is_overlay_open: overlay.is_some_and(|it| it.is_open),
            window: self.frontend.platform.window().place(),
            has_temporary_saves: self.has_temporary_saves,
            is_from_recording: self.session.is_from_recording(),
            build_began: Some(build_began),
            ..Handover::default()
        };
        // The newest frame is handed over, even if a past one is showing. The history does not
        // carry over, so from a past frame there would be no way back to the present.
        if let Some(present) = self.session.timeline().present() {
            let bytes = snapshot::encode_run(present.state, present.kept, present.seed)?;
            handover.snapshot = Some(bytes.into());
            handover.frame = present.frame;
        }
        let mut host = Command::new(self.project.host());
        // A script carries on with the new host. So that host gets the script's remaining commands, the
        // keys that the script holds down, and the stream for replies.
        if let Some(control) = self.frontend.control.take() {
            let (unread, output) = control.close();
            handover.commands = unread.into();
            let input = self.frontend.platform.input();
            // Only the next update's `Input` is handed over, so put any queued events into it.
            input.merge_waiting();
            let held_down = bytemuck::bytes_of(input.next_mut());
            handover.input = held_down.to_vec().into();
            host.stdout(output);
        }
        let file = self
            .data_folder
            .join(format!("{}.handover", std::process::id()));
        fs::create_dir_all(&self.data_folder)?;
        let bytes = rmp_serde::to_vec_named(&handover)?;
        fs::write(&file, bytes)?;
        // The new host gets this host's arguments. If this host was itself a successor, its arguments
        // end with an old `--take-over FILE`, which is left out.
        let arguments = env::args_os().skip(1).take_while(|it| it != TAKE_OVER);
        host.args(arguments).arg(TAKE_OVER).arg(file);
        Ok(host)
    }
}

/// Starts the new host in place of this one. `host` is what `App::hand_over` returned. The window and
/// the runners must be gone by now.
pub fn start_successor(host: Result<Command>) -> Result<ExitCode> {
    terminal::flush();
    let ended = host.and_then(|it| os::replace_process(it).map_err(anyhow::Error::from));
    ended.context("cannot hand over to the new host; `--resume` goes on from here")
}
