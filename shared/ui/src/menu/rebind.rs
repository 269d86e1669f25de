//! The menu row that lets the player bind an action, such as jumping, to another key, button or stick.

use kit::input::Device;
use kit::prelude::*;

use super::{Mode, Rows, Value};
use crate::actions::pads_of;
use crate::{Actions, Axis, Bindings, Control};

/// A stick or a trigger must travel this fraction of its full way to be bound.
const CLEARLY_PUSHED: f32 = 0.7;

impl Rows<'_> {
    /// Shows an action's controls on the device in use. Once pressed, the row waits for a key, a button
    /// or a push of a stick to bind. Escape, a pad's Start button or a tap cancels the wait.
    ///
    /// Returns whether the bindings have changed.
    pub fn rebind<A: Actions>(
        &mut self,
        label: &str,
        bindings: &mut Bindings<A>,
        player: usize,
        action: A,
    ) -> bool {
        let new_control = self.wait_for_control(label, pads_of::<A>(player, self.input));
        if let Some(control) = new_control {
            bindings.bind(player, action, control);
        }
        self.add_controls_row(label, &|| bindings.controls(player, action));
        let has_changed = new_control.is_some();
        self.play_move_sound_if(has_changed);
        has_changed
    }

    /// Begins to wait when the row is pressed. In a later update, returns the control to bind.
    ///
    /// The wait lasts only while each update sets `stays_busy`, so an early return ends it.
    fn wait_for_control(&mut self, label: &str, pads: &[Gamepad]) -> Option<Control> {
        // The "next" row is this one, which is about to be added. Only the chosen row takes input.
        if !self.is_new_row_chosen(label) {
            return None;
        }
        let input = self.input;
        let mut axes = Axis::ALL.into_iter().map(Control::Axis);
        let pushed_axis = axes.find(|it| it.amount(input, pads) >= CLEARLY_PUSHED);

        if let Mode::Rebinding { were_axes_at_rest } = self.menu.mode {
            if is_called_off(input) {
                return None;
            }
            if let Some(control) = pressed_control(input, pads) {
                return Some(control);
            }
            // A stick that was already pushed when the wait began must be let go first.
            if were_axes_at_rest && pushed_axis.is_some() {
                return pushed_axis;
            }
        } else {
            let is_pressed = self.read_press(label);
            if !is_pressed {
                return None;
            }
        }
        // Begin to wait, or go on waiting.
        let were_axes_at_rest = pushed_axis.is_none();
        self.menu.mode = Mode::Rebinding { were_axes_at_rest };
        self.stays_busy = true;
        None
    }

    /// Adds the row, which shows the prompt while it waits, and otherwise the action's controls.
    fn add_controls_row(&mut self, label: &str, get_controls: &dyn Fn() -> Vec<Control>) {
        let input = self.input;
        let prompt = self.look.prompt;
        let is_waiting = self.stays_busy && self.is_new_row_chosen(label);
        self.add(label, || {
            if is_waiting {
                return Value::Detail(prompt.to_owned());
            }
            let uses_gamepad = input.last_device() == Device::Gamepad;
            let mut controls = get_controls();
            controls.retain(|it| it.is_on_gamepad() == uses_gamepad);
            let labels: Vec<_> = controls.iter().map(|it| it.label(input)).collect();
            Value::Detail(labels.join(" / "))
        });
    }
}

fn is_called_off(input: &Input) -> bool {
    let is_start_pressed = input.gamepads.iter().any(|pad| pad.pressed(Button::Start));
    let is_touched = input.touches().any(|finger| finger.is_new());
    input.pressed(Key::Escape) || is_start_pressed || is_touched
}

fn pressed_control(input: &Input, pads: &[Gamepad]) -> Option<Control> {
    let keys = input.pressed_keys().map(Control::Key);
    let mouse_buttons = input.mouse.pressed_buttons().map(Control::Mouse);
    let pad_buttons = pads.iter().flat_map(Gamepad::pressed_buttons);
    let mut all = keys
        .chain(mouse_buttons)
        .chain(pad_buttons.map(Control::Button));
    all.next()
}
