//! The keys that work whether or not the overlay is open, and their buttons.

use egui::{Button, Ui};
use kit::STEPS_PER_SECOND;
use sdl2::event::Event;
use sdl2::keyboard::Scancode;

use super::View;
use crate::dev::control::Command;

const SLOW: f64 = 0.25;

/// One of the host's keys. In development, the game never sees them.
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
    /// Those above the timeline.
    pub const BUTTONS: [Self; 7] = [
        Self::QuickSave,
        Self::QuickLoad,
        Self::Rewind,
        Self::Reset,
        Self::Pause,
        Self::Step,
        Self::SlowMotion,
    ];

    /// `None` if it is not one of these keys, and `Some(None)` if it is but should not repeat.
    pub fn of(event: &Event) -> Option<Option<Self>> {
        let &Event::KeyDown {
            scancode: Some(key),
            repeat,
            ..
        } = event
        else {
            return None;
        };
        let mut all = Self::BUTTONS.into_iter().chain([Self::Overlay]);
        let shortcut = all.find(|it| it.key() == key)?;
        Some(Some(shortcut).filter(|it| !repeat || matches!(it, Self::Step | Self::Rewind)))
    }

    /// What it means just now.
    pub(super) fn command(self, view: &View, is_open: bool) -> Command {
        let (status, quick) = (view.status, view.data.join("quick.snapshot"));
        match self {
            Self::Overlay => Command::Overlay { is_open: !is_open },
            Self::QuickSave => Command::Save(quick),
            Self::QuickLoad => Command::Load(quick),
            Self::Rewind => {
                let first = view.history.frames().map_or(0, |it| *it.start());
                let earlier = status.frame.saturating_sub(STEPS_PER_SECOND.into());
                Command::Seek(earlier.max(first))
            }
            Self::Reset => Command::Reset,
            Self::Pause if status.paused || status.fault.is_some() => Command::Resume,
            Self::Pause => Command::Pause,
            Self::Step => Command::Step(1),
            Self::SlowMotion => Command::Speed(if status.speed == 1.0 { SLOW } else { 1.0 }),
        }
    }

    pub(super) fn button(self, ui: &mut Ui, view: &View, commands: &mut Vec<Command>) {
        let status = view.status;
        let (name, is_on) = match self {
            Self::Overlay => ("Close", false),
            Self::QuickSave => ("Quick save", false),
            Self::QuickLoad => ("Quick load", false),
            Self::Rewind => ("Back 1 s", false),
            Self::Reset => ("Reset", false),
            Self::Pause if status.fault.is_some() => ("Try again", true),
            Self::Pause => ("Pause", status.paused),
            Self::Step => ("Step", false),
            Self::SlowMotion => ("Slow motion", status.speed != 1.0),
        };
        let button = Button::new(name).shortcut_text(self.key().name());
        if ui.add(button.selected(is_on)).clicked() {
            commands.push(self.command(view, true));
        }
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
