//! The development host's main loop. It owns the parts side by side, and lends each what it needs.

mod background;
mod commands;
mod frontend;
mod inbox;
mod renewal;
mod start;

use std::path::PathBuf;
use std::process::ExitCode;
use std::time::{Duration, Instant, SystemTime};

use host_core::Engine;
use host_core::clock::Clock;
use host_core::game::OTHER_TABLE;
use kit::Input;

pub use background::Background;
pub use renewal::start_successor;
pub use start::start;

use super::autosave::{Autosave, Progress};
use super::control::Command;
use super::events::Event;
use super::identity;
use super::messages::Successor;
use super::project::Project;
use super::runner::Responsive;
use super::session::{Session, Status};
use crate::sdl;
use frontend::Frontend;
use inbox::LibraryNews;

/// How long the host sleeps at a time while nothing in the window moves. The window's events do not
/// wake the host, so an event may wait this long.
const DOZE: Duration = Duration::from_millis(60);

/// How long commands may keep the game from its next frame.
const TIME_FOR_COMMANDS: Duration = Duration::from_millis(5);

/// How long work on the trail may keep the window from its next frame. The trail is a preview of the
/// coming frames, shown while the game is paused in the past. If updates are fast, the whole trail is
/// worked out within this time.
const TIME_FOR_TRAIL: Duration = Duration::from_millis(20);

/// The running host. Its parts are dropped in the order of these fields.
pub struct App {
    session: Session,
    frontend: Frontend,
    engine: Engine,
    clock: Clock,
    /// Whether the game was playing in the last frame.
    was_playing: bool,
    project: Project,
    /// The game's name.
    name: String,
    /// The folder for the host's own files, `.kindling`.
    data_folder: PathBuf,
    autosave: Option<Autosave>,
    /// False only with `--no-autosave`. Even if it is true, `autosave` is `None` during a replay.
    wants_autosave: bool,
    /// When this host started.
    started_at: SystemTime,
    /// Player saves last only for this run, and the real ones are left alone.
    has_temporary_saves: bool,
    /// The host was started to play a recording.
    is_for_replay: bool,
    /// Nobody is there to fix anything, so the host quits at a fault or at the end of a replay.
    is_unattended: bool,
    is_headless: bool,
    background: Background,
}

/// How a host ends.
pub enum Exit {
    Quit(ExitCode),
    /// The host makes way for its successor. Holds the command that starts the successor.
    HandOver(anyhow::Result<std::process::Command>),
}

impl App {
    /// Runs until told to quit, or until a new host is ready.
    pub fn run(mut self) -> Exit {
        while !self.is_over() && self.frontend.inbox.ready_successor().is_none() {
            self.frontend.poll(&mut self.engine);
            self.take_edits();
            let has_more_commands = self.run_commands();
            self.run_overlay();

            let is_unthrottled = self.is_unthrottled();
            self.play(is_unthrottled);
            self.draw_for_screen();
            let is_trail_growing = self.grow_trail(TIME_FOR_TRAIL);
            self.frontend.present(&mut self.engine);

            self.note_unshipped();
            self.autosave_after_replay();
            if let Some(autosave) = &mut self.autosave
                && let Some(progress) = progress(&self.session)
            {
                autosave.save_if_due(&progress);
            }
            let is_busy = is_unthrottled || has_more_commands || is_trail_growing;
            self.rest(is_busy);
        }
        self.quit()
    }

    /// Lends the session the engine and the window for some work, and then emits the session's events.
    fn with_session<T>(
        &mut self,
        work: impl FnOnce(&mut Session, &mut Engine, &mut dyn Responsive) -> T,
    ) -> T {
        // During the work the frontend cannot ask the session for its status, so it gets a copy.
        self.frontend.status = self.status();
        let result = work(&mut self.session, &mut self.engine, &mut self.frontend);
        for (function, time) in self.session.take_call_times() {
            self.frontend.timings.add_call(function, time);
        }
        for event in self.session.take_events() {
            if let Event::Loaded { .. } = event {
                // A deleted asset is no longer a problem if the new code does not name it.
                let unused = self.frontend.unshipped.note_reload(&mut self.engine.assets);
                for name in unused {
                    self.frontend.with_notices(|it| it.forget_asset(&name));
                }
            }
            self.frontend.emit(&event);
        }
        result
    }

    fn status(&self) -> Status {
        self.session.status(self.frontend.inbox.is_building())
    }

    /// Runs the updates that are due, unless paused. A host that `is_unthrottled` ignores the
    /// clock, and runs one update in each call.
    fn play(&mut self, is_unthrottled: bool) {
        self.with_session(Session::check_on_game);
        // Keys that a person taps while the game stands still are merged into one update's input.
        // Otherwise they would be played out tap by tap when the game goes on.
        let is_played_by_person = self.frontend.control.is_none();
        if is_played_by_person && !self.session.is_playing() {
            self.frontend.platform.input().merge_waiting();
        }
        // After a pause, an update runs at once. Otherwise the next picture would show a moment between
        // the last two updates, and the game would seem to jump back from where it was paused.
        if self.session.is_playing() && !self.was_playing {
            self.clock.hurry();
        }
        self.was_playing = self.session.is_playing();
        self.clock.set_speed(self.session.speed());
        let due = self.clock.take_due(sdl::now());
        let updates = if is_unthrottled { 1 } else { due };
        for _ in 0..updates {
            if self.session.is_playing() && !self.session.has_run_all_frames() {
                self.update();
            }
        }
    }

    /// Draws the window's picture, which may be of a moment between two updates. `engine.between`
    /// says how far between, from 0 to 1. Afterwards that field is set back to 1, so that any other
    /// picture, such as a screenshot, shows the state as it is.
    fn draw_for_screen(&mut self) {
        if self.session.is_playing() && !self.is_headless {
            self.engine.between = self.clock.between();
        }
        self.with_session(Session::draw);
        self.engine.between = 1.0;
    }

    fn update(&mut self) {
        // A retry ignores the player's input, so that input must wait for the update after the retry.
        let mut input = Input::default();
        if !self.session.has_update_to_retry() {
            input = self.frontend.platform.take_input(&mut self.engine);
        }
        self.with_session(|session, engine, window| session.update(input, engine, window));
    }

    /// Works on the trail for about this long. Returns whether there is more to do.
    fn grow_trail(&mut self, time: Duration) -> bool {
        self.with_session(|session, engine, window| session.grow_trail(time, engine, window))
    }

    /// Takes in what the author has edited: the game's name, tunables' literals, assets and libraries.
    fn take_edits(&mut self) {
        let has_new_name = std::mem::take(&mut self.frontend.inbox.has_new_name);
        if has_new_name && let Err(error) = self.follow_name() {
            self.frontend.show_error(&error);
        }
        if let Some(literals) = self.frontend.inbox.literals.take() {
            self.with_session(|session, _, _| session.follow_literals(literals));
        }
        // An edited asset or tunable may mend a fault, so the game is tried again. There is no need if
        // a new library is waiting, since the reload below tries the game again anyway.
        let has_saved_possible_fix =
            std::mem::take(&mut self.frontend.inbox.has_saved_possible_fix);
        if has_saved_possible_fix && !self.frontend.inbox.has_library() && !self.must_give_up() {
            let result = self.with_session(Session::on_saved_file);
            if let Err(error) = result {
                self.frontend.show_error(&error);
            }
        }
        while !self.must_give_up()
            && let Some(library) = self.frontend.inbox.libraries.pop_front()
        {
            match library {
                Ok(game) => {
                    self.frontend.inbox.last_library = LibraryNews::Loaded;
                    self.frontend.inbox.is_reloading = true;
                    self.with_session(|it, engine, window| it.reload(*game, engine, window));
                    self.frontend.inbox.is_reloading = false;
                    // The next frame runs an update, so that the edit shows at once.
                    self.clock.hurry();
                }
                Err(reason) => self.reject_library(&reason),
            }
        }
    }

    fn follow_name(&mut self) -> anyhow::Result<()> {
        let name = self.project.name();
        self.engine.set_game_name(&name);
        // Player saves are kept under the game's id, or under its name if it has no id. These calls let
        // a game with no id keep its saves. The first call notes the old name. The second sees that the
        // name has changed, and stores the old name as the id.
        identity::game_id(&self.project.root, &self.name)?;
        identity::game_id(&self.project.root, &name)?;
        self.name = name;
        Ok(())
    }

    fn reject_library(&mut self, reason: &str) {
        self.frontend.inbox.last_library = LibraryNews::Rejected;
        let is_for_other_kit = reason == OTHER_TABLE;
        let is_host_outdated = self.frontend.inbox.successor != Successor::NotNeeded;
        if is_for_other_kit && is_host_outdated {
            say!("the new library is for the new kit, so it waits until a new host is built");
            return;
        }
        let Status { build, fault, .. } = self.status();
        // Builds are numbered from 1, so 0 means that none has loaded yet.
        let meanwhile = if build > 0 && fault.is_none() {
            format!("build {build} is still running")
        } else {
            "waiting for the next build".to_owned()
        };
        let reason = format!("the new library was rejected ({meanwhile}): {reason}");
        self.frontend.emit(&Event::Rejected { reason });
    }

    /// Carries out the commands that have come from `--control`. Returns true if more may be waiting.
    fn run_commands(&mut self) -> bool {
        let began = Instant::now();
        while began.elapsed() < TIME_FOR_COMMANDS && !self.is_over() {
            let is_starting = self.frontend.inbox.last_library == LibraryNews::Awaited;
            let can_run = |command: &Command| !is_starting || !command.needs_game();
            let control = self.frontend.control.as_mut();
            let Some(line) = control.and_then(|it| it.take_if(can_run)) else {
                return false;
            };
            let wants_reply = !matches!(line, Ok(Command::EndOfInput));
            let reply = line.and_then(|command| self.carry_out(command));
            // The list of unshipped changes is written before the reply, since a script may run
            // `cargo ship` as soon as it has the reply.
            self.note_unshipped();
            if wants_reply && let Some(control) = &mut self.frontend.control {
                control.reply(reply);
            }
        }
        true
    }

    /// A host that began with a replay starts to autosave once a reset has made the run the author's own.
    fn autosave_after_replay(&mut self) {
        if self.autosave.is_none() && self.wants_autosave && !self.session.is_from_recording() {
            let scratch = self.background.scratch.clone();
            let is_resumed = false;
            self.autosave = Some(Autosave::new(self.data_folder.clone(), scratch, is_resumed));
        }
    }

    /// Writes the list of the ways in which the running game differs from what `cargo ship` would
    /// ship, such as tunables that have not been saved.
    fn note_unshipped(&mut self) {
        if !self.session.is_from_recording() && self.session.tunables().has_library() {
            self.frontend.unshipped.write(self.session.tunables());
        }
    }

    /// Sleeps until there is something to do.
    fn rest(&mut self, is_busy: bool) {
        let is_moving = self.session.is_playing() || self.frontend.timings.has_recent_frame();
        if is_busy || self.is_over() {
            // This does not sleep, but it still takes a waiting message and starts timing the next frame.
            self.frontend.wait(Duration::ZERO, &mut self.engine);
        } else if is_moving {
            // A game that draws between updates gets a frame at every refresh of the screen.
            let is_smooth = self.engine.has_read_between && self.session.is_playing();
            let limit = self
                .frontend
                .platform
                .until_next_frame(&self.clock, is_smooth);
            self.frontend.wait(limit, &mut self.engine);
        } else {
            self.frontend.wait(DOZE, &mut self.engine);
        }
    }

    /// Whether the game is playing as fast as it can, without waiting for the clock.
    fn is_unthrottled(&self) -> bool {
        let is_replaying = self.session.is_replaying();
        self.is_headless && (self.is_unattended || is_replaying) && self.session.is_playing()
    }

    fn is_over(&self) -> bool {
        let has_replayed = self.is_unattended && self.session.replay_matched().is_some();
        let has_run_all_frames = self.session.has_run_all_frames();
        self.engine.wants_to_quit || has_run_all_frames || has_replayed || self.must_give_up()
    }

    /// Whether the run cannot go on, since something is wrong and nobody is there to mend it.
    fn must_give_up(&self) -> bool {
        self.is_unattended && self.is_anything_wrong()
    }

    fn exit_code(&self) -> ExitCode {
        let is_test = self.is_unattended || (self.is_for_replay && self.is_headless);
        if is_test && self.is_anything_wrong() {
            ExitCode::FAILURE
        } else {
            ExitCode::SUCCESS
        }
    }

    fn is_anything_wrong(&self) -> bool {
        let Status { build, fault, .. } = self.status();
        let cannot_start = build == 0 && self.frontend.inbox.has_failed();
        let has_replay_diverged = self.session.replay_matched() == Some(false);
        fault.is_some() || cannot_start || has_replay_diverged
    }

    fn quit(mut self) -> Exit {
        // If the run is not over, the main loop has ended because a new host is ready.
        let mut successor_build_began = None;
        if !self.is_over() {
            successor_build_began = self.frontend.inbox.ready_successor();
        }
        self.background.processes.stop();
        self.with_session(Session::end);
        if let Some(autosave) = self.autosave.take()
            && let Some(progress) = progress(&self.session)
        {
            autosave.finish(&progress);
        }
        match successor_build_began {
            Some(build_began) => Exit::HandOver(self.hand_over(build_began)),
            None => Exit::Quit(self.exit_code()),
        }
    }
}

/// What to autosave: the newest frame, even if a past frame is showing. `None` until there is a state.
fn progress(session: &Session) -> Option<Progress<'_>> {
    let present = session.timeline().present()?;
    Some(Progress {
        state: present.state,
        kept: present.kept,
        seed: present.seed,
        tunables: session.tunables(),
    })
}
