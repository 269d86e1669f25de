//! Carries out commands.

use std::time::{Duration, Instant};

use anyhow::{Context, Result};
use serde::Serialize;
use serde_json::value::RawValue;
use store::snapshot;

use super::{Command, Status};
use crate::dev::session::Session;
use crate::dev::tunables::Tunable;
use crate::stage::Stage;

/// How long commands may keep the game from its next frame.
const TURN: Duration = Duration::from_millis(5);

/// What a reply adds to `ok`.
#[derive(Serialize)]
#[serde(untagged)]
pub enum Answer {
    Done {},
    Status(Status),
    Frame { frame: u64 },
    Value { value: Box<RawValue> },
    Tunables { tunables: Vec<Tunable> },
    Saved { saved: Vec<String> },
    Error { error: String },
}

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

fn execute(session: &mut Session, command: Command) -> Result<Answer> {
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
        Command::Reset => session.replace_state(None)?,
        Command::Revert => session.revert()?,
        Command::Save(file) => {
            let saved = snapshot::write(&file, session.started_state()?);
            saved.with_context(|| format!("cannot write {}", file.display()))?;
        }
        Command::Load(file) => {
            let state =
                snapshot::read(&file).with_context(|| format!("cannot load {}", file.display()))?;
            session.replace_state(Some(&state))?;
        }
        Command::Quit | Command::EndOfInput => session.shell.stage.platform.wants_to_quit = true,
    }
    Ok(Answer::Done {})
}
