//! Handing the run over to a new host.

use std::path::Path;
use std::process::{Command, ExitCode};
use std::time::SystemTime;
use std::{env, fs};

use anyhow::{Context, Result};
use host_core::settings::Settings;
use serde::{Deserialize, Serialize};
use serde_bytes::ByteBuf;
use store::snapshot;

use super::App;
use crate::dev::session::Options;
use crate::dev::terminal;
use crate::os;
use crate::sdl::WindowPlace;

/// The flag that gives a new host its [`Run`].
const TAKE_OVER: &str = "--take-over";

/// All that goes on in a new host. An older host writes it, so fields may only be added.
#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Run {
    snapshot: Option<ByteBuf>,
    frame: u64,
    builds: u64,
    is_paused: bool,
    speed: f64,
    trail_seconds: f64,
    /// See [`Tunables::unsaved`](crate::dev::tunables::Tunables::unsaved).
    pub tunables: String,
    pub settings: Settings,
    pub window: Option<WindowPlace>,
    pub is_overlay_open: bool,
    /// The state may be from a player's recording, which must not reach the author's saves.
    pub has_temporary_saves: bool,
    /// What a script holds down, as the bytes of an `Input`.
    pub input: ByteBuf,
    /// What has been read of `--control`, and not yet carried out.
    pub commands: ByteBuf,
    /// When the new host's build began.
    pub built_from: Option<SystemTime>,
}

impl Run {
    /// Reads the file that an earlier host has left, and deletes it.
    pub fn take(file: &Path) -> Result<Self> {
        let bytes = fs::read(file)?;
        fs::remove_file(file)?;
        Ok(rmp_serde::from_slice(&bytes)?)
    }

    /// Has a session begin where the earlier one was.
    pub fn apply_to(&self, options: &mut Options) -> Result<()> {
        let snapshot = self
            .snapshot
            .as_ref()
            .map(|it| snapshot::decode_with_kept(it));
        options.resumed = snapshot.transpose()?;
        (options.first_frame, options.earlier_builds) = (self.frame, self.builds);
        (options.is_paused, options.speed) = (self.is_paused, self.speed);
        options.trail_seconds = self.trail_seconds;
        Ok(())
    }
}

impl App {
    /// Writes the run to a file, and returns the command that goes on from there.
    pub(super) fn hand_over(&mut self, built_from: SystemTime) -> Result<Command> {
        let (status, timeline) = (self.session.status(false), self.session.timeline());
        let state = timeline.state().ok();
        let snapshot = state.map(|it| snapshot::encode_with_kept(it, timeline.kept()));
        let mut run = Run {
            snapshot: snapshot.transpose()?.map(ByteBuf::from),
            frame: status.frame,
            builds: status.build,
            is_paused: status.paused,
            speed: status.speed,
            trail_seconds: status.trail,
            tunables: self.session.tunables().unsaved(),
            settings: self.engine.settings().clone(),
            window: self.platform.window().place(),
            is_overlay_open: self.overlay.as_ref().is_some_and(|it| it.is_open),
            has_temporary_saves: self.has_temporary_saves,
            built_from: Some(built_from),
            ..Run::default()
        };
        let mut host = Command::new(self.project.host());
        if let Some(control) = self.control.take() {
            let (unread, output) = control.close();
            run.commands = unread.into();
            run.input = bytemuck::bytes_of(self.platform.input()).to_vec().into();
            host.stdout(output);
        }
        let file = self.data.join(format!("{}.handover", std::process::id()));
        fs::create_dir_all(&self.data)?;
        fs::write(&file, rmp_serde::to_vec_named(&run)?)?;
        let arguments = env::args_os().skip(1).take_while(|it| it != TAKE_OVER);
        host.args(arguments).arg(TAKE_OVER).arg(file);
        Ok(host)
    }
}

/// Lets the new host have this one's place, once the window and the runners have gone.
pub fn start_successor(host: Result<Command>) -> Result<ExitCode> {
    terminal::flush();
    let ended = host.and_then(|it| Ok(os::replace_process(it)?));
    ended.context("cannot hand over to the new host; `--resume` goes on from here")
}
