//! Carries out commands, from `--control` and from the overlay.

use std::time::{Duration, Instant};

use anyhow::{Context, Result};
use serde_json::value::RawValue;
use store::migrate::Kept;
use store::snapshot;

use super::control::{Answer, Command};
use super::overlay::{PASSES, View};
use super::session::Session;
use crate::stage::Stage;

/// How long commands may keep the game from its next frame.
const TURN: Duration = Duration::from_millis(5);

/// Carries out the commands that have come. Returns whether it stopped with more waiting.
pub fn obey(session: &mut Session) -> bool {
    let began = Instant::now();
    while began.elapsed() < TURN && !session.is_over() {
        let is_ready = !session.shell.is_starting;
        let can_run = |command: &Command| is_ready || !command.needs_game();
        let Some(line) = session
            .shell
            .control
            .as_mut()
            .and_then(|it| it.take_if(can_run))
        else {
            return false;
        };
        let wants_reply = !matches!(line, Ok(Command::EndOfInput));
        let answer = line.and_then(|command| execute(session, command));
        if let (Some(control), true) = (&mut session.shell.control, wants_reply) {
            control.reply(answer);
        }
    }
    true
}

/// Lets the overlay have its turn, and carries out what its user has asked for.
pub fn obey_overlay(session: &mut Session) {
    let Some(mut overlay) = session.shell.overlay.take() else {
        return;
    };
    let shell = &session.shell;
    let view = View {
        state: session.state(),
        tunables: &session.tunables,
        history: &session.past.history,
        plot: session.past.plot.as_ref(),
        status: &shell.status,
        timings: &shell.timings,
    };
    let commands = overlay.run(&view);
    overlay.make_room(&mut session.shell.stage);
    session.shell.overlay = Some(overlay);
    for command in commands {
        // Some of the overlay's commands write in the host's own folder.
        let _ = session.launcher.scratch().restore();
        if let Err(error) = execute(session, command) {
            session.shell.complain(&error);
        }
    }
}

fn execute(session: &mut Session, command: Command) -> Result<Answer> {
    session.shell.wake_overlay();
    match command {
        Command::Status => {
            // A picture that cannot be drawn is a fault, and a script should see it at once.
            session.draw();
            return Ok(Answer::Status(session.shell.status.clone()));
        }
        Command::Step(count) => {
            session.step(count)?;
            let frame = session.shell.status.frame;
            return Ok(Answer::Frame { frame });
        }
        Command::Get(path) => {
            let value = RawValue::from_string(session.started_state()?.get(&path)?)?;
            return Ok(Answer::Value { value });
        }
        Command::Tunables => {
            return Ok(Answer::Tunables {
                tunables: session.tunables.iter().cloned().collect(),
            });
        }
        Command::Tune(name, json) => {
            json.map(|json| session.tune(&name, &json)).transpose()?;
            let value = serde_json::value::to_raw_value(&session.tunables.get(&name)?.value())?;
            return Ok(Answer::Value { value });
        }
        Command::SaveTunables(name) => {
            return Ok(Answer::Saved {
                saved: session.tunables.save(name.as_deref())?,
            });
        }
        Command::Timings => {
            let [update_ms, draw_ms, host_ms] = session.shell.timings.means();
            return Ok(Answer::Timings {
                update_ms,
                draw_ms,
                host_ms,
            });
        }
        Command::History => {
            let ((first, last), history) = (session.frames()?.into_inner(), &session.past.history);
            return Ok(Answer::History {
                first,
                last,
                bytes: history.size(),
                marks: history.marks().collect(),
            });
        }
        Command::Seek(frame) => {
            session.seek(frame)?;
            return Ok(Answer::Frame { frame });
        }
        Command::LastChange(path) => {
            session.seek_last_change(&path)?;
            return Ok(Answer::Frame {
                frame: session.shell.status.frame,
            });
        }
        Command::Plot(Some(path)) => {
            let plot = session.plot(path)?;
            return Ok(Answer::Plot {
                first: plot.first,
                values: plot.numbers.iter().copied().collect(),
            });
        }
        Command::Plot(None) => session.past.plot = None,
        Command::Loop(Some(frames)) => session.start_loop(frames)?,
        Command::Loop(None) => session.stop_playing_back(),
        Command::Trail(seconds) => session.set_trail(seconds),
        Command::Record(file) => {
            session.record(&file)?;
            session.shell.tell(format!("recorded {}", file.display()));
        }
        Command::Determinism(frames) => {
            session.check_determinism(frames)?;
            session
                .shell
                .tell(format!("{frames} frames ran the same twice"));
        }
        Command::Speed(factor) => session.shell.status.speed = factor,
        Command::Overlay { is_open } => {
            session
                .shell
                .overlay
                .as_mut()
                .context("a headless host has no overlay")?
                .is_open = is_open;
        }
        Command::Capture(file) => {
            session.draw();
            (0..PASSES).for_each(|_| obey_overlay(session));
            session.shell.capture(&file)?;
        }
        Command::Pause => session.set_paused(true),
        Command::Resume => session.resume()?,
        Command::Set(path, json) => session.set(&path, &json)?,
        Command::Press(key) => session.shell.stage.platform.input.press(key),
        Command::Release(key) => session.shell.stage.platform.input.release(key),
        Command::Screenshot(file) => {
            session.draw();
            let Stage {
                renderer, assets, ..
            } = &mut session.shell.stage;
            renderer.screenshot(assets, &file)?;
        }
        Command::Reset => session.replace_state(None, &Kept::default())?,
        Command::Revert => session.revert()?,
        Command::Save(file) => {
            let saved = snapshot::write(&file, session.started_state()?);
            saved.with_context(|| format!("cannot write {}", file.display()))?;
            session.shell.tell("saved the state");
        }
        Command::Load(file) => {
            let (state, kept) = snapshot::read_with_kept(&file)
                .with_context(|| format!("cannot load {}", file.display()))?;
            session.replace_state(Some(&state), &kept)?;
        }
        Command::Quit | Command::EndOfInput => session.shell.stage.platform.wants_to_quit = true,
    }
    Ok(Answer::Done {})
}
