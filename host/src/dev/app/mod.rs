//! The development host's main loop. It owns the parts side by side, and lends each what it needs.

mod commands;
mod inbox;
mod parts;
mod renewal;
mod start;

use std::path::PathBuf;
use std::process::ExitCode;
use std::time::{Duration, Instant};

use host_core::Engine;
use host_core::clock::Clock;
use host_core::game::OTHER_TABLE;

pub use renewal::start_successor;
pub use start::start;

use super::autosave::{Autosave, Progress};
use super::control::{Command, Control};
use super::events::Event;
use super::overlay::Overlay;
use super::project::Project;
use super::reload::Successor;
use super::session::{Outside, Session};
use super::timings::Timings;
use crate::sdl::{self, Platform};
use inbox::Inbox;
use parts::Parts;
use start::Background;

/// How long the window's events may wait while nothing in it moves.
const DOZE: Duration = Duration::from_millis(60);

/// How long commands may keep the game from its next frame.
const TIME_FOR_COMMANDS: Duration = Duration::from_millis(5);

/// How long a trail may keep the window from its next frame. A quick game's is complete by then.
const TIME_FOR_TRAIL: Duration = Duration::from_millis(20);

/// The running host. The parts are dropped in this order.
pub struct App {
    session: Session,
    /// `None` if headless.
    overlay: Option<Overlay>,
    platform: Platform,
    engine: Engine,
    control: Option<Control>,
    inbox: Inbox,
    timings: Timings,
    clock: Clock,
    project: Project,
    /// The host's own folder.
    data: PathBuf,
    autosave: Option<Autosave>,
    has_temporary_saves: bool,
    /// Nobody is there to fix anything, so it ends at a fault, and when a replay does.
    is_unattended: bool,
    /// Updates follow each other without waiting for the clock.
    is_unthrottled: bool,
    background: Background,
}

/// How a host ends.
pub enum Exit {
    Quit(ExitCode),
    /// With the command that starts its successor.
    HandOver(anyhow::Result<std::process::Command>),
}

impl App {
    /// Runs until told to quit, or until a new host is ready.
    pub fn run(mut self) -> Exit {
        while !self.is_over() && self.inbox.ready_successor().is_none() {
            self.lend().1.poll();
            self.take_edits();
            let has_more_commands = self.run_commands();
            self.run_overlay();

            let is_racing = self.is_unthrottled && self.session.is_playing();
            let due = self.clock.take_due(sdl::now());
            let (session, mut parts) = self.lend();
            session.play(if is_racing { 1 } else { due }, &mut parts);
            let (session, mut parts) = self.lend();
            session.draw(&mut parts);
            let (session, mut parts) = self.lend();
            let is_trail_growing = session.grow_trail(TIME_FOR_TRAIL, &mut parts);
            parts.present();

            if let (Some(autosave), Some(progress)) = (&mut self.autosave, progress(&self.session))
            {
                autosave.save_if_due(&progress);
            }
            self.rest(is_racing || has_more_commands || is_trail_growing);
        }
        self.quit()
    }

    /// The session, and beside it all that it may use.
    fn lend(&mut self) -> (&mut Session, Parts<'_>) {
        let parts = Parts {
            status: self.session.status(self.inbox.is_building()),
            engine: &mut self.engine,
            platform: &mut self.platform,
            overlay: self.overlay.as_mut(),
            control: self.control.as_mut(),
            inbox: &mut self.inbox,
            timings: &mut self.timings,
            data: &self.data,
            polled_at: Instant::now(),
        };
        (&mut self.session, parts)
    }

    /// Takes in what the author has edited: literals, assets and libraries.
    fn take_edits(&mut self) {
        let has_failed = self.has_failed();
        let (session, mut parts) = self.lend();
        if let Some(literals) = parts.inbox.literals.take() {
            session.follow_literals(literals, &mut parts);
        }
        let is_only_fix =
            std::mem::take(&mut parts.inbox.has_saved_file) && !parts.inbox.has_library();
        if is_only_fix
            && !has_failed
            && let Err(error) = session.on_saved_file(&mut parts)
        {
            parts.show_error(&error);
        }
        while !self.has_failed()
            && let Some(library) = self.inbox.libraries.pop_front()
        {
            (self.inbox.is_starting, self.inbox.has_failed) = (false, library.is_err());
            let (session, mut parts) = self.lend();
            match library {
                Ok(game) => {
                    session.reload(*game, &mut parts);
                    self.clock.hurry(sdl::now());
                }
                Err(why) if why == OTHER_TABLE && parts.inbox.successor != Successor::NotNeeded => {
                    say!(
                        "the new library is for the new kit, so it waits until a new host is built"
                    );
                }
                Err(why) => {
                    let meanwhile = match (parts.status.build, &parts.status.fault) {
                        (build @ 1.., None) => format!("build {build} is still running"),
                        _ => "waiting for the next".to_owned(),
                    };
                    let reason = format!("the new library was rejected ({meanwhile}): {why}");
                    parts.emit(&Event::Rejected { reason });
                }
            }
        }
    }

    /// Carries out the lines of `--control` that have come. Returns whether more are waiting.
    fn run_commands(&mut self) -> bool {
        let began = Instant::now();
        while began.elapsed() < TIME_FOR_COMMANDS && !self.is_over() {
            let can_run = |command: &Command| !self.inbox.is_starting || !command.needs_game();
            let Some(line) = self.control.as_mut().and_then(|it| it.take_if(can_run)) else {
                return false;
            };
            let wants_reply = !matches!(line, Ok(Command::EndOfInput));
            let (session, mut parts) = self.lend();
            let reply = line.and_then(|it| commands::run(it, session, &mut parts));
            if let (Some(control), true) = (&mut self.control, wants_reply) {
                control.reply(reply);
            }
        }
        true
    }

    fn run_overlay(&mut self) {
        let (session, mut parts) = self.lend();
        for command in commands::run_overlay(session, &mut parts) {
            // Some of them write in the host's own folder.
            let _ = self.background.scratch.restore();
            let (session, mut parts) = self.lend();
            commands::run_unanswered(command, session, &mut parts);
        }
        // The panels may have taken some of the game's room.
        self.platform.show_to_game(&mut self.engine);
    }

    /// Sleeps until there is something to do.
    fn rest(&mut self, is_busy: bool) {
        let is_moving = self.session.is_playing() || self.timings.is_lively();
        let limit = match is_busy || self.is_over() {
            true => Duration::ZERO,
            false if is_moving => self.clock.until_next(sdl::now()),
            false => DOZE,
        };
        self.lend().1.wait(limit);
        if limit == DOZE {
            self.clock = Clock::new(sdl::now());
        }
    }

    fn is_over(&self) -> bool {
        let has_replayed = self.is_unattended && self.session.replay_matched().is_some();
        self.engine.wants_to_quit || self.session.has_run_out() || has_replayed || self.has_failed()
    }

    /// Whether the exit code should say that something is wrong.
    fn has_failed(&self) -> bool {
        self.is_unattended && {
            let status = self.session.status(false);
            let cannot_start = status.build == 0 && self.inbox.has_failed;
            status.fault.is_some() || cannot_start || self.session.replay_matched() == Some(false)
        }
    }

    fn quit(mut self) -> Exit {
        let successor = self.inbox.ready_successor().filter(|_| !self.is_over());
        self.background.compiler.stop();
        if self.is_unattended && self.session.replay_matched().is_some() {
            // The state is the recording's, so `unload` must not write a save of it.
            self.engine.use_recorded_saves(Some(Default::default()));
        }
        let (session, mut parts) = self.lend();
        session.unload(&mut parts);
        if let (Some(autosave), Some(progress)) = (self.autosave.take(), progress(&self.session)) {
            autosave.finish(&progress);
        }
        match successor {
            Some(built_from) => Exit::HandOver(self.hand_over(built_from)),
            None => Exit::Quit(ExitCode::from(u8::from(self.has_failed()))),
        }
    }
}

/// What to autosave, once there is a state.
fn progress(session: &Session) -> Option<Progress<'_>> {
    let timeline = session.timeline();
    Some(Progress {
        state: timeline.state().ok()?,
        kept: timeline.kept(),
        tunables: session.tunables(),
    })
}
