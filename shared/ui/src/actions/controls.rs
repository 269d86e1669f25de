//! Turns one player's keys, buttons, sticks and touches into actions, such as jumping.

use kit::input::{Device, Repeat};
use kit::prelude::*;

use super::touch::TouchScreen;
use super::{Actions, Bindings, Control};
use crate::Look;

/// A stick or a trigger presses its action once it has travelled this far.
const PRESS_AT: f32 = 0.5;

/// A held action is released once its amount falls below this. The gap between this and [`PRESS_AT`]
/// keeps a trembling thumb from pressing the action again.
const RELEASE_AT: f32 = 0.35;

/// One player's actions, to keep in the state. Call [`Controls::update`] at the start of each update.
#[derive(Clone, Debug, PartialEq, Live)]
pub struct Controls<A: Actions> {
    /// The state of each action that is in use. One that is at rest is left out.
    readings: Vec<(A, Reading)>,
    touch: TouchScreen,
    player: usize,
}

/// The state of one action in one update. `Reading::fresh()` is an action at rest.
#[derive(Clone, Copy, Debug, PartialEq, Live)]
struct Reading {
    amount: f32,
    is_held: bool,
    is_pressed: bool,
    is_released: bool,
    repeat: Repeat,
}

/// What all of one action's controls are doing in this update.
#[derive(Clone, Copy, Default)]
struct Push {
    /// The greatest amount of any control.
    amount: f32,
    /// The greatest amount of a stick, a trigger or a finger. These do not report their own presses.
    analog_amount: f32,
    /// Whether a key or a button has gone down. After a quick tap it is up again, and its amount is 0.
    was_pressed: bool,
}

impl<A: Actions> Controls<A> {
    /// Reads one update's input, for the player with this number.
    pub fn update(&mut self, player: usize, bindings: &Bindings<A>, input: &Input) {
        self.player = player;
        let touch_controls = A::touch(player);
        // Each action that a finger is pushing, with how far.
        let touched = self.touch.update(&touch_controls, input);
        // The first finger also acts as the mouse. So while touch controls are in use, mouse buttons
        // are ignored, or a tap on a touch button would count as a click too.
        let ignores_mouse = input.last_device() == Device::Touch && !touch_controls.is_empty();

        let mut actions_to_read = bindings.all(player);
        // An action with no bindings may need a reading too. It may be only on the touch screen, or it
        // may have lost its controls while it was held.
        let touched_actions = touched.iter().map(|&(action, _)| action);
        let active_actions = self.readings.iter().map(|&(action, _)| action);
        for action in touched_actions.chain(active_actions) {
            let is_listed = actions_to_read.iter().any(|&(listed, _)| listed == action);
            if !is_listed {
                actions_to_read.push((action, Vec::new()));
            }
        }

        let pads = pads_of::<A>(player, input);
        let mut readings = Vec::new();
        for (action, mut controls) in actions_to_read {
            if ignores_mouse {
                controls.retain(|it| !matches!(it, Control::Mouse(_)));
            }
            let mut push = Push::default();
            for &control in &controls {
                push.add_control(control, input, pads);
            }
            for &(_, amount) in touched.iter().filter(|&&(it, _)| it == action) {
                push.add_analog(amount);
            }
            let reading = self.reading(action).next(push);
            if reading != Reading::fresh() {
                readings.push((action, reading));
            }
        }
        self.readings = readings;
    }

    /// Whether any of the action's controls is down.
    pub fn held(&self, action: A) -> bool {
        self.reading(action).is_held
    }

    /// Whether one of the action's controls went down since the last update.
    pub fn pressed(&self, action: A) -> bool {
        self.reading(action).is_pressed
    }

    /// Whether the action stopped being held since the last update.
    pub fn released(&self, action: A) -> bool {
        self.reading(action).is_released
    }

    /// True on a press, and then again and again while the action is held.
    pub fn repeated(&self, action: A) -> bool {
        let reading = self.reading(action);
        reading.is_pressed || reading.repeat.is_due()
    }

    /// How far the action is pushed, from 0.0 to 1.0. Only a stick or a trigger gives values in between.
    pub fn amount(&self, action: A) -> f32 {
        self.reading(action).amount
    }

    /// From -1.0, when `negative` is fully pushed, to 1.0, when `positive` is.
    pub fn axis(&self, negative: A, positive: A) -> f32 {
        self.amount(positive) - self.amount(negative)
    }

    /// Where to walk, with a length of at most 1.
    pub fn direction(&self, left: A, right: A, up: A, down: A) -> Vec2 {
        vec2(self.axis(left, right), self.axis(up, down)).clamp_length_max(1.0)
    }

    /// Whether the player is using a touch screen.
    pub fn is_touch(&self) -> bool {
        self.touch.is_in_use
    }

    /// Draws the touch buttons and sticks, if the player is using a touch screen.
    pub fn draw(&self, look: &Look, canvas: &mut Canvas) {
        if !self.is_touch() {
            return;
        }
        for (index, control) in A::touch(self.player).iter().enumerate() {
            let is_held = |action| self.held(action);
            control.draw(self.touch.tilt(index), is_held, look, canvas);
        }
    }

    fn reading(&self, action: A) -> Reading {
        let found = self.readings.iter().find(|(it, _)| *it == action);
        found.map_or(Reading::fresh(), |&(_, reading)| reading)
    }
}

impl Push {
    fn add_control(&mut self, control: Control, input: &Input, pads: &[Gamepad]) {
        let amount = control.amount(input, pads);
        if let Control::Axis(_) = control {
            self.add_analog(amount);
        } else {
            self.amount = self.amount.max(amount);
            self.was_pressed |= control.was_pressed(input, pads);
        }
    }

    fn add_analog(&mut self, amount: f32) {
        self.amount = self.amount.max(amount);
        self.analog_amount = self.analog_amount.max(amount);
    }
}

impl Reading {
    /// The reading of the next update.
    fn next(self, push: Push) -> Self {
        let Push {
            amount,
            analog_amount,
            was_pressed,
        } = push;
        let threshold = if self.is_held { RELEASE_AT } else { PRESS_AT };
        let is_held = amount >= threshold;
        // A key that is merely down is no press, even if this action has not seen it before. It may have
        // just been bound to the action, or have opened the screen that these controls are for.
        let has_analog_press = analog_amount >= PRESS_AT && !self.is_held;
        let is_pressed = was_pressed || has_analog_press;
        let mut repeat = self.repeat;
        if !is_held {
            repeat = Repeat::IDLE;
        } else if is_pressed {
            repeat = Repeat::PRESSED;
        } else {
            repeat.step();
        }
        Self {
            amount,
            is_held,
            is_pressed,
            is_released: !is_held && (self.is_held || was_pressed),
            repeat,
        }
    }
}

/// The gamepads that a player can use. In a game for one player, that is all of them.
pub(crate) fn pads_of<A: Actions>(player: usize, input: &Input) -> &[Gamepad] {
    if A::PLAYERS == 1 {
        return &input.gamepads;
    }
    // A slice of the player's own gamepad, which is empty if there is no such gamepad.
    input.gamepads.get(player..=player).unwrap_or_default()
}
