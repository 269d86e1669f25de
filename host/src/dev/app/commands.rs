//! Carries out commands, from `--control` and from the overlay.

use std::path::Path;
use std::time::Duration;

use anyhow::{Context, Result};
use serde_json::value::{RawValue, to_raw_value};
use store::history::HandEdit;
use store::{Verb, snapshot};

use super::App;
use crate::dev::control::{Command, Reply};
use crate::dev::overlay::{PASSES, View};
use crate::dev::runner::Responsive;
use crate::dev::session::Session;
use crate::files::{read_snapshot, write_atomically};

/// How long `status` waits for the trail to be complete, if the host has a window. The trail is the
/// preview of the next frames, which is shown while the game is paused in the past.
const WAIT_FOR_TRAIL: Duration = Duration::from_millis(100);

impl App {
    /// Lays the overlay out, and carries out what its user has asked for.
    pub(super) fn run_overlay(&mut self) {
        for command in self.lay_out_overlay() {
            // Some commands write in the host's own folder, which may have been deleted.
            let _ = self.background.scratch.restore();
            if let Err(error) = self.carry_out(command) {
                self.frontend.show_error(&error);
            }
        }
        // The overlay's panels may have changed the game's area of the window, so the engine is told.
        self.frontend
            .platform
            .sync_window_and_mouse(&mut self.engine);
    }

    pub(super) fn carry_out(&mut self, command: Command) -> Result<Reply> {
        // A command may change what the overlay shows, so the overlay must be laid out again. Calling
        // `with_notices` asks for that, even if no notice changes.
        self.frontend.with_notices(|_| {});
        match command {
            Command::Status => return Ok(self.settled_status()),
            Command::Step(updates) => return self.step(updates),
            Command::Seek(frame) => return self.seek(frame),
            Command::LastChange(path) => {
                let frame = self.session.timeline().last_change(&path)?;
                return self.seek(frame);
            }
            Command::Get(path) => {
                let state = self.session.timeline().state()?;
                let json = state.get(&path)?;
                let value = RawValue::from_string(json)?;
                return Ok(Reply::Value { value });
            }
            Command::Tunables => {
                let tunables = self.session.tunables().iter().cloned().collect();
                return Ok(Reply::Tunables { tunables });
            }
            Command::Tune(name, json) => {
                if let Some(json) = json {
                    self.with_session(|session, _, _| session.tune(&name, &json))?;
                }
                let tunable = self.session.tunables().get(&name)?;
                let value = to_raw_value(&tunable.value())?;
                return Ok(Reply::Value { value });
            }
            Command::SaveTunables(name) => {
                let saved = self.with_session(|session, engine, window| {
                    session.save_tunables(name.as_deref(), engine, window)
                })?;
                return Ok(Reply::Saved { saved });
            }
            Command::Timings => {
                let [update_ms, draw_ms, host_ms] = self.frontend.timings.mean_milliseconds();
                return Ok(Reply::Timings {
                    update_ms,
                    draw_ms,
                    host_ms,
                });
            }
            Command::History => return self.history(),
            Command::Plot(path) => {
                self.session.set_plot(path)?;
                if let Some(plot) = self.session.timeline().plot() {
                    return Ok(Reply::Plot {
                        first: plot.first,
                        values: plot.numbers.iter().copied().collect(),
                    });
                }
            }
            Command::Loop(Some(frames)) => {
                self.with_session(|it, engine, window| it.start_loop(frames, engine, window))?;
            }
            Command::Loop(None) => self.session.stop_playing_back(&mut self.engine),
            Command::Trail(seconds) => self.session.set_trail(seconds),
            Command::Record(frames, file) => {
                self.with_session(|it, engine, window| it.record(frames, &file, engine, window))?;
                let text = format!("recorded {}", file.display());
                self.frontend.show_success(text);
            }
            Command::Determinism(frames) => {
                self.with_session(|it, engine, window| {
                    it.check_determinism(frames, engine, window)
                })?;
                let text = format!("{frames} frames ran the same twice");
                self.frontend.show_success(text);
            }
            Command::Speed(factor) => self.session.set_speed(factor),
            Command::Overlay { is_open } => {
                let overlay = self.frontend.overlay.as_mut();
                let overlay = overlay.context("a headless host has no overlay")?;
                overlay.is_open = is_open;
            }
            Command::Screenshot(file) => {
                self.with_session(Session::draw);
                let screen = self.frontend.platform.screen();
                screen.screenshot(&mut self.engine, &file)?;
            }
            Command::Capture(file) => self.capture(&file)?,
            Command::Pause => self.session.pause(),
            Command::Resume => self.with_session(Session::resume)?,
            Command::Set(path, json) => self.edit(Verb::Set, path, json)?,
            Command::Add(path, json) => self.edit(Verb::Add, path, json)?,
            Command::Remove(path) => self.edit(Verb::Remove, path, String::new())?,
            Command::Input(gesture) => gesture.apply(&mut self.frontend.platform, &mut self.engine),
            Command::Reset => {
                self.with_session(|it, engine, window| it.replace_state(None, engine, window))?;
            }
            Command::Revert => self.with_session(Session::revert)?,
            Command::Save(file) => self.save_snapshot(&file)?,
            Command::Load(file) => self.load_snapshot(&file)?,
            Command::ClearSaves => {
                self.engine.saves.clear()?;
                let text = if self.has_temporary_saves {
                    "cleared this run's temporary saves; the development saves are as they were"
                } else {
                    "cleared the development saves"
                };
                self.frontend.show_success(text.to_owned());
            }
            Command::Quit | Command::EndOfInput => self.engine.wants_to_quit = true,
        }
        Ok(Reply::Done {})
    }

    fn lay_out_overlay(&mut self) -> Vec<Command> {
        let status = self.status();
        let Some(overlay) = &mut self.frontend.overlay else {
            return Vec::new();
        };
        let timeline = self.session.timeline();
        let view = View {
            state: timeline.state().ok(),
            tunables: self.session.tunables(),
            history: timeline.history(),
            plot: timeline.plot(),
            status: &status,
            timings: &self.frontend.timings,
            data_folder: &self.data_folder,
            started_at: self.started_at,
        };
        overlay.run(&view, &mut self.frontend.platform)
    }

    /// The status, once the picture and the trail have had a chance to catch up.
    fn settled_status(&mut self) -> Reply {
        // The game draws first, so that a script sees a fault in `draw` at once.
        self.with_session(Session::draw);
        // A long wait would freeze a window. A headless host has none, so it finishes the whole trail.
        let has_window = self.frontend.overlay.is_some();
        let limit = if has_window {
            WAIT_FOR_TRAIL
        } else {
            Duration::MAX
        };
        self.grow_trail(limit);
        Reply::Status(self.status())
    }

    /// Pauses, and runs some updates at once.
    fn step(&mut self, updates: u64) -> Result<Reply> {
        self.session.require_running()?;
        self.session.pause();
        // The updates must stop if a replay ends. That shows as a change in `replay_matched`.
        let matched_before = self.session.replay_matched();
        for _ in 0..updates {
            let has_stopped = self.session.require_running().is_err()
                || self.session.replay_matched() != matched_before
                || self.session.has_run_all_frames();
            if has_stopped {
                break;
            }
            let may_go_on = self.frontend.stay_responsive(&mut self.engine);
            if !may_go_on {
                break;
            }
            self.update();
        }
        self.with_session(Session::draw);
        // If an update or the draw has had a fault, the reply is an error.
        self.session.require_running()?;
        Ok(self.frame())
    }

    fn seek(&mut self, frame: u64) -> Result<Reply> {
        self.with_session(|it, engine, window| it.seek(frame, engine, window))?;
        Ok(self.frame())
    }

    fn edit(&mut self, verb: Verb, path: store::Path, json: String) -> Result<()> {
        let edit = HandEdit { verb, path, json };
        self.with_session(|it, engine, window| it.edit(edit, engine, window))
    }

    fn frame(&self) -> Reply {
        let frame = self.session.timeline().frame();
        Reply::Frame { frame }
    }

    fn history(&self) -> Result<Reply> {
        let timeline = self.session.timeline();
        let (first, last) = timeline.frames()?.into_inner();
        Ok(Reply::History {
            first,
            last,
            bytes: timeline.history().size(),
            marks: timeline.history().marks().collect(),
        })
    }

    /// Saves a picture of the whole window, with the overlay on it.
    fn capture(&mut self, file: &Path) -> Result<()> {
        // The game may have asked for another size of window.
        self.frontend.poll(&mut self.engine);
        self.with_session(Session::draw);
        self.grow_trail(Duration::MAX);
        // The overlay needs several passes before its layout is final.
        for _ in 0..PASSES {
            self.run_overlay();
        }
        // The game draws again, since the panels may have taken some of its room.
        self.with_session(Session::draw);
        let screen = self.frontend.platform.screen();
        screen.capture(&mut self.engine, file, |painter, target| {
            if let Some(overlay) = &mut self.frontend.overlay {
                overlay.paint(painter, target);
            }
        })
    }

    fn save_snapshot(&mut self, file: &Path) -> Result<()> {
        let timeline = self.session.timeline();
        // Migrations keep aside values that have no place in the layout. The snapshot holds those values
        // too, apart from any that the next update would drop.
        let kept = timeline.kept().lasting();
        let state = timeline.state()?;
        let bytes = snapshot::encode_run(state, &kept, timeline.seed())?;
        let written = write_atomically(file, &bytes);
        written.with_context(|| format!("cannot write {}", file.display()))?;
        self.frontend.show_success("saved the state".to_owned());
        Ok(())
    }

    fn load_snapshot(&mut self, file: &Path) -> Result<()> {
        let read = read_snapshot(file);
        let snapshot = read.with_context(|| format!("cannot load {}", file.display()))?;
        self.with_session(|it, engine, window| it.replace_state(Some(snapshot), engine, window))
    }
}
