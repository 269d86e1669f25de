//! Controlling a menu with the mouse, or with the finger that stands in for it.

use kit::input::Device;
use kit::prelude::*;

use super::layout::Layout;
use super::{Menu, Mode, Request, Value};

/// A press that has moved this many units up or down is a drag and no longer a click. A unit is an eighth
/// of the text's size.
const DRAG_DISTANCE: f32 = 5.0;

/// A slider or the scroll bar can be grabbed from this many units away.
const REACH: f32 = 3.0;

/// What the mouse's button, or the finger, has taken hold of.
#[derive(Clone, Copy, Debug, PartialEq, Live)]
pub enum Grip {
    Nothing,
    /// The chosen row. It is clicked only on release, since the press may become a drag of the list.
    Row {
        pressed_at: Vec2,
    },
    /// The chosen row's slider.
    Slider,
    /// The list, which is being dragged.
    List {
        /// Where the list is held, as a number of rows below the top of its first row.
        by: f32,
    },
    /// The scroll bar.
    Bar,
    /// The screen outside the panel. A tap there goes back, since a phone has no Escape.
    Backdrop,
}

impl Menu {
    /// Lets the mouse choose and scroll, and adds its clicks and drags to the request.
    pub(super) fn follow_pointer(&mut self, request: &mut Request, layout: &Layout, input: &Input) {
        let mouse = input.mouse;
        let is_pressed = mouse.pressed(MouseButton::Left);
        // A press ends the spelling of a text with a gamepad.
        if is_pressed && self.mode == Mode::Spelling {
            self.mode = Mode::Browsing;
        }
        if self.mode != Mode::Browsing {
            return;
        }
        self.scroll_goal -= mouse.wheel.y;
        if is_pressed {
            self.take_hold(mouse.position, layout);
        } else if self.grip == Grip::Nothing && mouse.position != self.last_mouse {
            // Only a moving mouse chooses a row. One that lies still would keep undoing what the keys do.
            self.point_at(mouse.position, layout);
        }
        self.drag(request, mouse.position, layout);
        if !mouse.held(MouseButton::Left) {
            self.let_go(request, layout, input);
        }
    }

    /// Chooses the row at a point, if there is one.
    fn point_at(&mut self, point: Vec2, layout: &Layout) {
        if let Some(index) = layout.row_at(point, self.scroll)
            && index != self.chosen
        {
            self.choose(index);
            // `choose` asks for a scroll to the row, but the list must not move under the mouse.
            self.must_reveal_chosen = false;
        }
    }

    fn take_hold(&mut self, point: Vec2, layout: &Layout) {
        let is_near = |area: Rect| area.grown(REACH * layout.unit).contains(point);
        self.grip = if layout.bar().is_some_and(is_near) {
            Grip::Bar
        } else if layout.row_at(point, self.scroll).is_some() {
            self.point_at(point, layout);
            if self.chosen_slider(layout).is_some_and(is_near) {
                Grip::Slider
            } else {
                Grip::Row { pressed_at: point }
            }
        } else if layout.panel.contains(point) {
            Grip::Nothing
        } else {
            Grip::Backdrop
        };
    }

    fn drag(&mut self, request: &mut Request, point: Vec2, layout: &Layout) {
        // How far a point is below the top of the list's area on the screen, in rows.
        let rows_down = |point: Vec2| (point.y - layout.list.y) / layout.row_height;
        // A press on a row becomes a drag of the list once it has moved far enough.
        if let Grip::Row { pressed_at } = self.grip
            && (point.y - pressed_at.y).abs() > DRAG_DISTANCE * layout.unit
            && layout.max_scroll() > 0.0
        {
            let by = self.scroll + rows_down(pressed_at);
            self.grip = Grip::List { by };
        }
        match (self.grip, layout.bar()) {
            (Grip::Slider, _) => {
                let track = self.chosen_slider(layout);
                request.drag = track.map(|it| layout.fraction_along(it, point));
            }
            (Grip::List { by }, _) => self.scroll_at_once(by - rows_down(point), layout),
            (Grip::Bar, Some(bar)) => {
                // The middle of the thumb follows the pointer.
                let thumb_height = layout.thumb(bar, self.scroll).height;
                let thumb_top = point.y - bar.y - thumb_height / 2.0;
                let fraction = thumb_top / (bar.height - thumb_height).max(1.0);
                self.scroll_at_once(fraction * layout.max_scroll(), layout);
            }
            _ => {}
        }
    }

    fn let_go(&mut self, request: &mut Request, layout: &Layout, input: &Input) {
        let point = input.mouse.position;
        match self.grip {
            Grip::Row { .. } if layout.row_at(point, self.scroll) == Some(self.chosen) => {
                request.click = Some(point);
            }
            Grip::Backdrop if input.last_device() == Device::Touch => request.back = true,
            _ => {}
        }
        self.grip = Grip::Nothing;
    }

    fn scroll_at_once(&mut self, scroll: f32, layout: &Layout) {
        self.scroll = scroll.clamp(0.0, layout.max_scroll());
        self.scroll_goal = self.scroll;
    }

    /// Where the chosen row's slider is, if it has one.
    fn chosen_slider(&self, layout: &Layout) -> Option<Rect> {
        let row = self.shown_row(self.chosen)?;
        let area = layout.value(layout.row(self.chosen, self.scroll), &row.label);
        matches!(row.value, Value::Slider(_)).then_some(area)
    }
}
