//! The host's shortcuts, F1 to F8. The keys work whether or not the overlay is open, and the overlay
//! has a button for each.

use egui::{Button, Ui};
use kit::STEPS_PER_SECOND;
use sdl2::keyboard::Scancode;

use super::view::View;
use crate::dev::control::Command;
use crate::dev::session::Status;

const SLOW_SPEED: f64 = 0.25;

/// One of the host's keys. In development, the game never sees these keys.
#[derive(Clone, Copy, PartialEq)]
pub enum Shortcut {
    Overlay,
    QuickSave,
    QuickLoad,
    Rewind,
    Reset,
    Pause,
    Step,
    SlowMotion,
}

impl Shortcut {
    /// The row of buttons above the timeline. It leaves out `Overlay`, whose button stands apart.
    pub const BUTTONS: [Self; 7] = [
        Self::QuickSave,
        Self::QuickLoad,
        Self::Rewind,
        Self::Reset,
        Self::Pause,
        Self::Step,
        Self::SlowMotion,
    ];

    /// The shortcut that has this key, if any.
    pub fn for_key(key: Scancode) -> Option<Self> {
        let mut all = Self::BUTTONS.into_iter().chain([Self::Overlay]);
        all.find(|it| it.key() == key)
    }

    /// The command that the shortcut gives just now. `is_open` says whether the overlay is open.
    pub(super) fn command(self, view: &View, is_open: bool) -> Command {
        let status = view.status;
        let quick_snapshot = view.data_folder.join("quick.snapshot");
        match self {
            Self::Overlay => Command::Overlay { is_open: !is_open },
            Self::QuickSave => Command::Save(quick_snapshot),
            Self::QuickLoad => Command::Load(quick_snapshot),
            Self::Rewind => {
                let first = view.history.frames().map_or(0, |it| *it.start());
                let earlier = status.frame.saturating_sub(STEPS_PER_SECOND.into());
                Command::Seek(earlier.max(first))
            }
            Self::Reset => Command::Reset,
            // After a fault, `Resume` tries again.
            Self::Pause if status.paused || status.fault.is_some() => Command::Resume,
            Self::Pause => Command::Pause,
            Self::Step => Command::Step(1),
            Self::SlowMotion if status.speed == 1.0 => Command::Speed(SLOW_SPEED),
            Self::SlowMotion => Command::Speed(1.0),
        }
    }

    /// Shows the shortcut's button. A click adds the shortcut's command to `commands`.
    pub(super) fn button(self, ui: &mut Ui, view: &View, commands: &mut Vec<Command>) {
        let button = Button::new(self.label(view.status))
            .shortcut_text(self.key().name())
            .selected(self.is_on(view.status));
        if ui.add(button).clicked() {
            // Only an open overlay has buttons.
            let is_open = true;
            commands.push(self.command(view, is_open));
        }
    }

    fn label(self, status: &Status) -> &'static str {
        match self {
            Self::Overlay => "Close",
            Self::QuickSave => "Quick save",
            Self::QuickLoad => "Quick load",
            Self::Rewind => "Back 1 s",
            Self::Reset => "Reset",
            Self::Pause if status.fault.is_some() => "Try again",
            Self::Pause => "Pause",
            Self::Step => "Step",
            Self::SlowMotion => "Slow motion",
        }
    }

    /// Whether the shortcut's button is lit.
    fn is_on(self, status: &Status) -> bool {
        match self {
            Self::Pause => status.paused || status.fault.is_some(),
            Self::SlowMotion => status.speed != 1.0,
            _ => false,
        }
    }

    /// Whether holding the key down repeats the command.
    pub(super) fn repeats(self) -> bool {
        matches!(self, Self::Step | Self::Rewind)
    }

    fn key(self) -> Scancode {
        match self {
            Self::Overlay => Scancode::F1,
            Self::QuickSave => Scancode::F2,
            Self::QuickLoad => Scancode::F3,
            Self::Rewind => Scancode::F4,
            Self::Reset => Scancode::F5,
            Self::Pause => Scancode::F6,
            Self::Step => Scancode::F7,
            Self::SlowMotion => Scancode::F8,
        }
    }
}
