//! How each command is spelt, and its line of `--help`.

use std::fmt::Write;
use std::str::FromStr;

use anyhow::{Context, Error, Result, bail, ensure};
use store::Path;

use super::arguments::{file, first_word, on_or_off, whole_number, whole_number_or, within};
use super::command::{Command, FRAMES_TO_CHECK};
use super::gesture;

/// One command of `--control`.
struct Word {
    /// The command's name, and then its arguments. The parser reads this too: it matches the name, and
    /// refuses arguments if none are listed.
    usage: &'static str,
    help: &'static str,
    /// Makes the command from the rest of the line, after the name.
    parse: fn(&str) -> Result<Command>,
}

const WORDS: &[Word] = &[
    Word {
        usage: "status",
        help: "The frame, whether paused, the build, and any fault",
        parse: |_| Ok(Command::Status),
    },
    Word {
        usage: "pause",
        help: "Stop running updates",
        parse: |_| Ok(Command::Pause),
    },
    Word {
        usage: "resume",
        help: "Go on; after a fault, try again",
        parse: |_| Ok(Command::Resume),
    },
    Word {
        usage: "step [N]",
        help: "Run N updates at once, and stay paused",
        parse: |rest| whole_number_or(rest, 1).map(Command::Step),
    },
    Word {
        usage: "get [PATH]",
        help: "The state, or a part such as bats[3].position.x",
        parse: |rest| Ok(Command::Get(rest.parse()?)),
    },
    Word {
        usage: "set PATH JSON",
        help: "Change that part",
        parse: set,
    },
    Word {
        usage: "add PATH [JSON]",
        help: "Add an item to that list, map, set or pool",
        parse: add,
    },
    Word {
        usage: "remove PATH",
        help: "Take out an item, such as bats[3]",
        parse: remove,
    },
    Word {
        usage: "press KEY",
        help: "Hold a key or a button: Space, A, MouseLeft, Pad0South",
        parse: |rest| gesture::press(rest).map(Command::Input),
    },
    Word {
        usage: "release KEY",
        help: "Let it go",
        parse: |rest| gesture::release(rest).map(Command::Input),
    },
    Word {
        usage: "mouse X Y",
        help: "Move the mouse, in the picture's pixels",
        parse: |rest| gesture::mouse(rest).map(Command::Input),
    },
    Word {
        usage: "wheel N",
        help: "Turn the mouse's wheel",
        parse: |rest| gesture::wheel(rest).map(Command::Input),
    },
    Word {
        usage: "type TEXT",
        help: "Type a JSON string",
        parse: |rest| gesture::type_text(rest).map(Command::Input),
    },
    Word {
        usage: "axis AXIS V",
        help: "Move a gamepad's stick or trigger, such as Pad0LeftX",
        parse: |rest| gesture::axis(rest).map(Command::Input),
    },
    Word {
        usage: "touch ID X Y",
        help: "Put a finger down, or move it",
        parse: |rest| gesture::touch(rest).map(Command::Input),
    },
    Word {
        usage: "untouch ID",
        help: "Lift it",
        parse: |rest| gesture::untouch(rest).map(Command::Input),
    },
    Word {
        usage: "focus on|off",
        help: "Give the game the focus, or take it away",
        parse: |rest| gesture::focus(rest).map(Command::Input),
    },
    Word {
        usage: "fullscreen on|off",
        help: "Enter or leave fullscreen, as the player would",
        parse: |rest| gesture::fullscreen(rest).map(Command::Input),
    },
    Word {
        usage: "layout KEY LETTER",
        // Imitates another keyboard layout: after `layout W z`, the W key is labelled with a z.
        help: "Put a letter on a key, for its label",
        parse: |rest| gesture::layout(rest).map(Command::Input),
    },
    Word {
        usage: "screenshot FILE",
        help: "Write the game's picture as a PNG",
        parse: |rest| file(rest).map(Command::Screenshot),
    },
    Word {
        usage: "capture FILE",
        help: "The same of the whole window, overlay and all",
        parse: |rest| file(rest).map(Command::Capture),
    },
    Word {
        usage: "overlay on|off",
        help: "Open or close the overlay",
        parse: overlay,
    },
    Word {
        usage: "speed FACTOR",
        help: "Play slower or faster; 1 is normal",
        parse: |rest| within(rest, 0.01..=8.0).map(Command::Speed),
    },
    Word {
        usage: "reset",
        help: "Start from a fresh state",
        parse: |_| Ok(Command::Reset),
    },
    Word {
        usage: "revert",
        help: "Go back to the previous library",
        parse: |_| Ok(Command::Revert),
    },
    Word {
        usage: "save FILE",
        help: "Write a snapshot",
        parse: |rest| file(rest).map(Command::Save),
    },
    Word {
        usage: "load FILE",
        help: "Read a snapshot",
        parse: |rest| file(rest).map(Command::Load),
    },
    Word {
        usage: "clear-saves",
        help: "Delete development's player saves",
        parse: |_| Ok(Command::ClearSaves),
    },
    Word {
        usage: "tune [NAME [VALUE]]",
        help: "List, read or set tunables",
        parse: tune,
    },
    Word {
        usage: "tune-save [NAME]",
        help: "Write changed tunables into the source",
        parse: save_tunables,
    },
    Word {
        usage: "timings",
        help: "A frame's mean time in update, draw and the host",
        parse: |_| Ok(Command::Timings),
    },
    Word {
        usage: "history",
        help: "The history's first and last frames, size and marks",
        parse: |_| Ok(Command::History),
    },
    Word {
        usage: "seek FRAME",
        help: "Pause at a frame of the history",
        parse: |rest| whole_number(rest).map(Command::Seek),
    },
    Word {
        usage: "loop FROM TO|off",
        help: "Play that stretch over and over with the current code",
        parse: play_loop,
    },
    Word {
        usage: "trail SECONDS",
        help: "How far ahead ghosts show while paused in the past",
        parse: |rest| within(rest, 0.0..=10.0).map(Command::Trail),
    },
    Word {
        usage: "plot [PATH]",
        help: "A number at every frame; with no path, hide the plot",
        parse: plot,
    },
    Word {
        usage: "last-change PATH",
        help: "Seek to where that part last changed",
        parse: |rest| Ok(Command::LastChange(rest.parse()?)),
    },
    Word {
        usage: "record FILE",
        help: "Write the history as a recording",
        // With no range of frames, the whole history is written.
        parse: |rest| Ok(Command::Record(None, file(rest)?)),
    },
    Word {
        usage: "record-range A B FILE",
        help: "The same from frame A to frame B",
        parse: record_range,
    },
    Word {
        usage: "determinism [N]",
        help: "Run N frames twice, and name the first field to differ",
        parse: |rest| whole_number_or(rest, FRAMES_TO_CHECK).map(Command::Determinism),
    },
    Word {
        usage: "quit",
        help: "Exit",
        parse: |_| Ok(Command::Quit),
    },
];

/// The list of commands, which is the last part of `--help`.
pub fn help() -> String {
    let mut text = "Commands for --control, one to a line:".to_owned();
    for Word { usage, help, .. } in WORDS {
        let _ = write!(text, "\n  {usage:<22} {help}");
    }
    text
}

impl FromStr for Command {
    type Err = Error;

    fn from_str(line: &str) -> Result<Self> {
        let (name, rest) = first_word(line).unwrap_or((line, ""));
        let has_name = |word: &&Word| word.usage.split(' ').next() == Some(name);
        let Some(word) = WORDS.iter().find(has_name) else {
            // `:.40` cuts a long name to 40 characters.
            bail!("there is no command `{name:.40}`; --help lists them");
        };
        let takes_arguments = word.usage.contains(' ');
        ensure!(
            takes_arguments || rest.is_empty(),
            "`{name}` takes no argument"
        );
        (word.parse)(rest)
    }
}

fn set(rest: &str) -> Result<Command> {
    let (path, json) = Path::split_from(rest)?;
    let usage = "`set` needs a path and a value, as in `set lives 3`";
    ensure!(!json.is_empty(), usage);
    Ok(Command::Set(path, json.to_owned()))
}

fn add(rest: &str) -> Result<Command> {
    ensure!(!rest.is_empty(), "`add` needs a path");
    let (path, json) = Path::split_from(rest)?;
    Ok(Command::Add(path, json.to_owned()))
}

fn remove(rest: &str) -> Result<Command> {
    ensure!(!rest.is_empty(), "`remove` needs a path");
    Ok(Command::Remove(rest.parse()?))
}

fn overlay(rest: &str) -> Result<Command> {
    let is_open = on_or_off("overlay", rest)?;
    Ok(Command::Overlay { is_open })
}

fn tune(rest: &str) -> Result<Command> {
    if rest.is_empty() {
        return Ok(Command::Tunables);
    }
    let Some((name, json)) = first_word(rest) else {
        // There is a name with no value after it.
        return Ok(Command::Tune(rest.to_owned(), None));
    };
    Ok(Command::Tune(name.to_owned(), Some(json.to_owned())))
}

fn save_tunables(rest: &str) -> Result<Command> {
    if rest.is_empty() {
        return Ok(Command::SaveTunables(None));
    }
    Ok(Command::SaveTunables(Some(rest.to_owned())))
}

fn play_loop(rest: &str) -> Result<Command> {
    if rest == "off" {
        return Ok(Command::Loop(None));
    }
    let (from, to) = first_word(rest).context("`loop` needs two frames, or `off`")?;
    let from = whole_number(from)?;
    let to = whole_number(to)?;
    Ok(Command::Loop(Some(from..to)))
}

fn plot(rest: &str) -> Result<Command> {
    if rest.is_empty() {
        return Ok(Command::Plot(None));
    }
    Ok(Command::Plot(Some(rest.parse()?)))
}

fn record_range(rest: &str) -> Result<Command> {
    let usage = "`record-range` needs two frames and the name of a file";
    let (from, rest) = first_word(rest).context(usage)?;
    let (to, rest) = first_word(rest).context(usage)?;
    let from = whole_number(from)?;
    let to = whole_number(to)?;
    let path = file(rest)?;
    Ok(Command::Record(Some(from..=to), path))
}
