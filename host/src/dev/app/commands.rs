//! Carries out commands, from `--control` and from the overlay.

use std::time::Duration;

use anyhow::{Context, Result};
use serde_json::value::{RawValue, to_raw_value};
use store::migrate::Kept;
use store::{Verb, snapshot};

use super::parts::Parts;
use crate::dev::control::{Command, Reply};
use crate::dev::overlay::{PASSES, View};
use crate::dev::session::Session;
use crate::files::{read_snapshot, write_atomically};

/// How long `status` waits for a trail to be complete, in a window.
const WAIT_FOR_TRAIL: Duration = Duration::from_millis(100);

/// Lays the overlay out, and returns what its user has asked for.
pub fn run_overlay(session: &Session, parts: &mut Parts) -> Vec<Command> {
    let Some(overlay) = &mut parts.overlay else {
        return Vec::new();
    };
    let timeline = session.timeline();
    let view = View {
        state: timeline.state().ok(),
        tunables: session.tunables(),
        history: timeline.history(),
        plot: timeline.plot(),
        status: &session.status(parts.inbox.is_building()),
        timings: parts.timings,
        data: parts.data,
    };
    overlay.run(&view, parts.platform)
}

/// Carries out a command of the overlay's, whose user sees only an error.
pub fn run_unanswered(command: Command, session: &mut Session, parts: &mut Parts) {
    if let Err(error) = run(command, session, parts) {
        parts.show_error(&error);
    }
}

pub fn run(command: Command, session: &mut Session, parts: &mut Parts) -> Result<Reply> {
    // What the overlay shows may change.
    parts.with_notices(|_| {});
    let frame = |session: &Session| {
        Ok(Reply::Frame {
            frame: session.timeline().frame(),
        })
    };
    match command {
        Command::Status => {
            // A picture that cannot be drawn is a fault, and a script should see it at once.
            session.draw(parts);
            // With no window to keep waiting, the reply tells of the whole trail.
            let time = if parts.overlay.is_some() {
                WAIT_FOR_TRAIL
            } else {
                Duration::MAX
            };
            session.grow_trail(time, parts);
            return Ok(Reply::Status(session.status(parts.inbox.is_building())));
        }
        Command::Step(count) => return session.step(count, parts).and_then(|()| frame(session)),
        Command::Seek(to) => return session.seek(to, parts).and_then(|()| frame(session)),
        Command::LastChange(path) => {
            session.seek(session.timeline().last_change(&path)?, parts)?;
            return frame(session);
        }
        Command::Get(path) => {
            let value = RawValue::from_string(session.timeline().state()?.get(&path)?)?;
            return Ok(Reply::Value { value });
        }
        Command::Tunables => {
            let tunables = session.tunables().iter().cloned().collect();
            return Ok(Reply::Tunables { tunables });
        }
        Command::Tune(name, json) => {
            json.map(|json| session.tune(&name, &json, parts))
                .transpose()?;
            let value = to_raw_value(&session.tunables().get(&name)?.value())?;
            return Ok(Reply::Value { value });
        }
        Command::SaveTunables(name) => {
            let saved = session.save_tunables(name.as_deref())?;
            return Ok(Reply::Saved { saved });
        }
        Command::Timings => {
            let [update_ms, draw_ms, host_ms] = parts.timings.means();
            return Ok(Reply::Timings {
                update_ms,
                draw_ms,
                host_ms,
            });
        }
        Command::History => {
            let (first, last) = session.timeline().frames()?.into_inner();
            let history = session.timeline().history();
            let (bytes, marks) = (history.size(), history.marks().collect());
            return Ok(Reply::History {
                first,
                last,
                bytes,
                marks,
            });
        }
        Command::Plot(path) => {
            session.set_plot(path)?;
            if let Some(plot) = session.timeline().plot() {
                let (first, values) = (plot.first, plot.numbers.iter().copied().collect());
                return Ok(Reply::Plot { first, values });
            }
        }
        Command::Loop(Some(frames)) => session.start_loop(frames, parts)?,
        Command::Loop(None) => session.stop_playing_back(parts),
        Command::Trail(seconds) => session.set_trail(seconds),
        Command::Record(frames, file) => {
            session.record(frames, &file, parts)?;
            parts.with_notices(|it| it.show_success(format!("recorded {}", file.display())));
        }
        Command::Determinism(frames) => {
            session.check_determinism(frames, parts)?;
            parts.with_notices(|it| it.show_success(format!("{frames} frames ran the same twice")));
        }
        Command::Speed(factor) => session.set_speed(factor),
        Command::Overlay { is_open } => {
            let overlay = parts.overlay.as_mut();
            overlay.context("a headless host has no overlay")?.is_open = is_open;
        }
        Command::Screenshot(file) => {
            session.draw(parts);
            parts.platform.screen().screenshot(parts.engine, &file)?;
        }
        Command::Capture(file) => {
            // The game may have asked for another size of window.
            parts.poll();
            session.draw(parts);
            session.grow_trail(Duration::MAX, parts);
            for _ in 0..PASSES {
                for command in run_overlay(session, parts) {
                    run_unanswered(command, session, parts);
                }
            }
            // The panels may have taken some of the game's room.
            parts.platform.show_to_game(parts.engine);
            session.draw(parts);
            let screen = parts.platform.screen();
            screen.capture(parts.engine, &file, |painter, target| {
                parts
                    .overlay
                    .iter_mut()
                    .for_each(|it| it.paint(painter, target));
            })?;
        }
        Command::Pause => session.set_paused(true),
        Command::Resume => session.resume(parts)?,
        Command::Set(path, json) => session.edit(Verb::Set, &path, &json, parts)?,
        Command::Add(path, json) => session.edit(Verb::Add, &path, &json, parts)?,
        Command::Remove(path) => session.edit(Verb::Remove, &path, "", parts)?,
        Command::Input(gesture) => gesture.make(parts.platform, parts.engine),
        Command::Reset => session.replace_state(None, &Kept::default(), parts)?,
        Command::Revert => session.revert(parts)?,
        Command::Save(file) => {
            let saved = write_atomically(&file, &snapshot::encode(session.timeline().state()?)?);
            saved.with_context(|| format!("cannot write {}", file.display()))?;
            parts.with_notices(|it| it.show_success("saved the state".to_owned()));
        }
        Command::Load(file) => {
            let read = read_snapshot(&file);
            let (state, kept) = read.with_context(|| format!("cannot load {}", file.display()))?;
            session.replace_state(Some(&state), &kept, parts)?;
        }
        Command::Quit | Command::EndOfInput => parts.engine.wants_to_quit = true,
    }
    Ok(Reply::Done {})
}
