//! The commands, and how they are spelt.

use std::ops::{Range, RangeInclusive};
use std::path::PathBuf;
use std::str::FromStr;

use anyhow::{Context, Error, Result, bail, ensure};

use store::Path;

use super::Gesture;

/// The end of `--help`.
pub const HELP: &str = "\
Commands for --control, one to a line:
  status               The frame, whether paused, the build, and any fault
  pause, resume        Stop and go on; after a fault, resume tries again
  step [N]             Run N updates at once, and stay paused
  get [PATH]           The state, or a part such as bats[3].position.x
  set PATH JSON        Change that part
  add PATH [JSON]      Add an item to that list, map, set or pool
  remove PATH          Take out an item, such as bats[3]
  press KEY            Hold a key or a button: Space, A, MouseLeft, Pad0South
  release KEY          Let it go
  mouse X Y            Move the mouse, in the picture's pixels
  wheel N              Turn the mouse's wheel
  type TEXT            Type a JSON string
  axis AXIS V          Move a gamepad's stick or trigger, such as Pad0LeftX
  screenshot FILE      Write the game's picture as a PNG
  capture FILE         The same of the whole window, overlay and all
  overlay on|off       Open or close the overlay
  speed FACTOR         Play slower or faster; 1 is normal
  reset                Start from a fresh state
  revert               Go back to the previous library
  save FILE, load FILE Write or read a snapshot
  tune [NAME [VALUE]]  List, read or set tunables
  tune-save [NAME]     Write changed tunables into the source
  timings              A frame's mean time in update, draw and the host
  history              Its first and last frames, size and marks
  seek FRAME           Pause at a frame of the history
  loop FROM TO|off     Play that stretch over and over with the current code
  trail SECONDS        How far ahead ghosts show while paused in the past
  plot [PATH]          A number at every frame; with no path, hide the plot
  last-change PATH     Seek to where that part last changed
  record FILE          Write the history as a recording
  record-range A B FILE  The same from frame A to frame B
  determinism [N]      Run N frames twice, and name the first field to differ
  quit                 Exit";

/// What `determinism` runs unless told otherwise.
pub const FRAMES_TO_CHECK: u64 = 600;

/// Something for the host to do.
pub enum Command {
    Status,
    Pause,
    Resume,
    Step(u64),
    Get(Path),
    Set(Path, String),
    /// The JSON may be empty.
    Add(Path, String),
    Remove(Path),
    Input(Gesture),
    Screenshot(PathBuf),
    Capture(PathBuf),
    Overlay {
        is_open: bool,
    },
    Speed(f64),
    Reset,
    Revert,
    Save(PathBuf),
    Load(PathBuf),
    Tunables,
    /// Reads, or with a value sets.
    Tune(String, Option<String>),
    SaveTunables(Option<String>),
    Timings,
    History,
    Seek(u64),
    Loop(Option<Range<u64>>),
    Trail(f64),
    Plot(Option<Path>),
    LastChange(Path),
    /// A stretch of the history, or all of it.
    Record(Option<RangeInclusive<u64>>, PathBuf),
    Determinism(u64),
    Quit,
    /// Quits with no reply.
    EndOfInput,
}

impl Command {
    /// Whether it should wait for the first library, so that a script need not.
    pub fn needs_game(&self) -> bool {
        !matches!(
            self,
            Self::Status | Self::Pause | Self::Resume | Self::Quit | Self::EndOfInput
        )
    }
}

impl FromStr for Command {
    type Err = Error;

    fn from_str(line: &str) -> Result<Self> {
        let (name, rest) = first_word(line).unwrap_or((line, ""));
        let alone = |command| {
            ensure!(rest.is_empty(), "`{name}` takes no argument");
            Ok(command)
        };
        let file = |text: &str| {
            let unquoted = text.strip_prefix('"').and_then(|it| it.strip_suffix('"'));
            let file = unquoted.unwrap_or(text);
            ensure!(!file.is_empty(), "`{name}` needs the name of a file");
            Ok(PathBuf::from(file))
        };
        match name {
            "status" => alone(Self::Status),
            "pause" => alone(Self::Pause),
            "resume" => alone(Self::Resume),
            "step" if rest.is_empty() => Ok(Self::Step(1)),
            "step" => Ok(Self::Step(number(rest)?)),
            "get" => Ok(Self::Get(rest.parse()?)),
            "set" => {
                let (path, json) = Path::split_from(rest)?;
                let usage = "`set` needs a path and a value, as in `set lives 3`";
                ensure!(!json.is_empty(), usage);
                Ok(Self::Set(path, json.to_owned()))
            }
            "add" | "remove" if rest.is_empty() => bail!("`{name}` needs a path"),
            "add" => {
                let (path, json) = Path::split_from(rest)?;
                Ok(Self::Add(path, json.to_owned()))
            }
            "remove" => Ok(Self::Remove(rest.parse()?)),
            "press" | "release" | "mouse" | "wheel" | "type" | "axis" => {
                Gesture::parse(name, rest).map(Self::Input)
            }
            "screenshot" => file(rest).map(Self::Screenshot),
            "capture" => file(rest).map(Self::Capture),
            "overlay" if matches!(rest, "on" | "off") => Ok(Self::Overlay {
                is_open: rest == "on",
            }),
            "overlay" => bail!("`overlay` needs `on` or `off`"),
            "speed" => Ok(Self::Speed(within(rest, 0.01..=8.0)?)),
            "reset" => alone(Self::Reset),
            "revert" => alone(Self::Revert),
            "save" => file(rest).map(Self::Save),
            "load" => file(rest).map(Self::Load),
            "tune" if rest.is_empty() => Ok(Self::Tunables),
            "tune" => Ok(match first_word(rest) {
                Some((name, json)) => Self::Tune(name.to_owned(), Some(json.to_owned())),
                None => Self::Tune(rest.to_owned(), None),
            }),
            "tune-save" if rest.is_empty() => Ok(Self::SaveTunables(None)),
            "tune-save" => Ok(Self::SaveTunables(Some(rest.to_owned()))),
            "timings" => alone(Self::Timings),
            "history" => alone(Self::History),
            "seek" => Ok(Self::Seek(number(rest)?)),
            "loop" if rest == "off" => Ok(Self::Loop(None)),
            "loop" => {
                let (from, to) = first_word(rest).context("`loop` needs two frames, or `off`")?;
                Ok(Self::Loop(Some(number(from)?..number(to)?)))
            }
            "trail" => Ok(Self::Trail(within(rest, 0.0..=10.0)?)),
            "plot" => Ok(Self::Plot(
                Some(rest.parse::<Path>()?).filter(|it| !it.is_root()),
            )),
            "last-change" => Ok(Self::LastChange(rest.parse()?)),
            "record" => Ok(Self::Record(None, file(rest)?)),
            "record-range" => {
                let usage = "`record-range` needs two frames and the name of a file";
                let (from, rest) = first_word(rest).context(usage)?;
                let (to, rest) = first_word(rest).context(usage)?;
                Ok(Self::Record(Some(number(from)?..=number(to)?), file(rest)?))
            }
            "determinism" if rest.is_empty() => Ok(Self::Determinism(FRAMES_TO_CHECK)),
            "determinism" => Ok(Self::Determinism(number(rest)?)),
            "quit" => alone(Self::Quit),
            _ => bail!("there is no command `{name:.40}`; --help lists them"),
        }
    }
}

/// The first word and the rest, if there is more than one.
pub(super) fn first_word(text: &str) -> Option<(&str, &str)> {
    let (first, rest) = text.split_once(char::is_whitespace)?;
    Some((first, rest.trim()))
}

fn number(text: &str) -> Result<u64> {
    text.parse()
        .ok()
        .with_context(|| format!("expected a whole number, 0 or more, not `{text:.40}`"))
}

pub(super) fn within(text: &str, range: RangeInclusive<f64>) -> Result<f64> {
    let number = text.parse().ok().filter(|it| range.contains(it));
    let (low, high) = range.into_inner();
    number.with_context(|| format!("expected a number from {low} to {high}, not `{text:.40}`"))
}
