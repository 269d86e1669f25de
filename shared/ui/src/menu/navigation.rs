//! Controlling a menu with the keys or a gamepad.

use kit::prelude::*;

use super::layout::Layout;
use super::{Menu, Mode, Request};
use crate::{Actions, Axis, Defaults, bindings};

/// The actions that control a menu. A game can also keep a `Controls<MenuAction>` of its own, for example
/// to step through dialogue.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Live)]
#[allow(missing_docs)]
pub enum MenuAction {
    Up,
    Down,
    Left,
    Right,
    PageUp,
    PageDown,
    Accept,
    Back,
    Erase,
}

impl Actions for MenuAction {
    fn defaults(_player: usize) -> Defaults<Self> {
        bindings! {
            Self::Up => [Key::Up, Button::Up, Axis::LeftStickUp],
            Self::Down => [Key::Down, Button::Down, Axis::LeftStickDown],
            Self::Left => [Key::Left, Button::Left, Axis::LeftStickLeft],
            Self::Right => [Key::Right, Button::Right, Axis::LeftStickRight],
            Self::PageUp => [Key::PageUp, Button::LeftShoulder],
            Self::PageDown => [Key::PageDown, Button::RightShoulder],
            Self::Accept => [Key::Return, Key::KeypadEnter, Key::Space, Button::South],
            Self::Back => [Key::Escape, Button::East],
            Self::Erase => [Key::Delete, Button::West],
        }
    }
}

impl Menu {
    /// Returns what the player asks for with the keys or a gamepad. If the player moves up or down the
    /// list, this also chooses the new row.
    pub(super) fn read_navigation(&mut self, layout: &Layout) -> Request {
        let controls = &self.navigation;
        // Gives -1, 0 or 1 for a pair of opposite actions. `repeated` is true on a press, and then at
        // intervals while the action is held.
        let steps =
            |less, more| i32::from(controls.repeated(more)) - i32::from(controls.repeated(less));
        let request = Request {
            accept: controls.pressed(MenuAction::Accept),
            back: controls.pressed(MenuAction::Back),
            erase: controls.pressed(MenuAction::Erase),
            step: ivec2(
                steps(MenuAction::Left, MenuAction::Right),
                steps(MenuAction::Up, MenuAction::Down),
            ),
            ..Request::default()
        };
        let pages = steps(MenuAction::PageUp, MenuAction::PageDown);
        let is_moving = request.step.y != 0 || pages != 0;
        if self.mode != Mode::Browsing || self.count == 0 || !is_moving {
            return request;
        }

        let count = self.count as i64;
        let rows_per_page = layout.rows_in_view() as i64;
        let rows_down = i64::from(request.step.y) + i64::from(pages) * rows_per_page;
        let wanted = self.chosen as i64 + rows_down;
        // A new press of Up or Down goes round from one end of the list to the other. Paging stops at
        // the end, and so does a held key.
        let goes_round = controls.pressed(MenuAction::Up) || controls.pressed(MenuAction::Down);
        let index = if goes_round {
            wanted.rem_euclid(count)
        } else {
            wanted.clamp(0, count - 1)
        };
        self.choose(index as usize);
        request
    }
}
