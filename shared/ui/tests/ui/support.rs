use kit_ui::{Actions, Axis, Bindings, Defaults, Look, Menu, Rows, TouchControl, bindings};
use shared::input::Device;
use shared::prelude::*;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Live)]
pub enum Action {
    Left,
    Right,
    Jump,
    Fire,
}

pub const STICK: Vec2 = vec2(50.0, 300.0);
pub const JUMP_BUTTON: Vec2 = vec2(600.0, 300.0);

impl Actions for Action {
    const PLAYERS: usize = 2;

    fn defaults(player: usize) -> Defaults<Self> {
        bindings! {
            Self::Left => [[Key::A, Key::Left][player], Button::Left, Axis::LeftStickLeft],
            Self::Right => [[Key::D, Key::Right][player], Button::Right, Axis::LeftStickRight],
            Self::Jump => [[Key::Space, Key::Up][player], Button::South],
            Self::Fire => [MouseButton::Left, Axis::RightTrigger],
        }
    }

    fn touch(_player: usize) -> Vec<TouchControl<Self>> {
        vec![
            TouchControl::sideways_stick([Self::Left, Self::Right], STICK, 40.0),
            TouchControl::button(Self::Jump, "A", JUMP_BUTTON, 30.0),
        ]
    }
}

/// Rows are 14 high. Their contents run from x 8 to 192, and their values from 100.
pub const LOOK: Look = Look {
    text_size: Some(8.0),
    area: Some(Rect::new(0.0, 0.0, 200.0, 78.0)),
    ..Look::DEFAULT
};

/// A point in a row of a menu that has not scrolled.
pub fn in_row(row: u32, x: f32) -> Vec2 {
    vec2(x, 11.0 + 14.0 * row as f32)
}

/// What a test's rows can change.
#[derive(Default)]
pub struct Values {
    pub labels: Vec<String>,
    pub pressed: Vec<String>,
    pub is_on: bool,
    pub number: f32,
    pub index: u32,
    pub text: String,
    pub bindings: Bindings<Action>,
    pub backs: u32,
}

/// A menu that is open, and a player.
pub struct Open {
    pub menu: Menu,
    pub values: Values,
    pub input: Input,
    cx: Context<'static>,
    declare: fn(&mut Rows, &mut Values),
}

impl Open {
    pub fn new(declare: fn(&mut Rows, &mut Values)) -> Self {
        let mut open = Self::unshown(declare);
        open.update();
        open
    }

    /// A menu that has had no update yet.
    pub fn unshown(declare: fn(&mut Rows, &mut Values)) -> Self {
        Self {
            menu: Menu::fresh(),
            values: Values::default(),
            input: Input::default(),
            cx: Context::for_test(),
            declare,
        }
    }

    /// A button for each of `values.labels`, which start as the numbers below `count`.
    pub fn buttons(count: u32) -> Self {
        let mut open = Self::unshown(|rows, values| {
            for label in &values.labels {
                if rows.button(label) {
                    values.pressed.push(label.clone());
                }
            }
        });
        open.values.labels = (0..count).map(|it| it.to_string()).collect();
        open.update();
        open
    }

    pub fn update(&mut self) {
        self.menu.update(&LOOK, &self.input, &self.cx, |rows| {
            (self.declare)(rows, &mut self.values);
            self.values.backs += u32::from(rows.back());
        });
        self.input.end_step();
    }

    pub fn wait(&mut self, updates: u32) {
        for _ in 0..updates {
            self.update();
        }
    }

    pub fn tap(&mut self, key: Key) {
        self.input.set_last_device(Device::Keyboard);
        self.input.press(key);
        self.input.release(key);
        self.update();
    }

    pub fn tap_pad(&mut self, button: Button) {
        self.input.set_last_device(Device::Gamepad);
        self.input.gamepads[0].buttons.press(button as usize);
        self.input.gamepads[0].buttons.release(button as usize);
        self.update();
    }

    pub fn point(&mut self, at: Vec2) {
        self.input.mouse.position = at;
        self.update();
    }

    pub fn drag(&mut self, from: Vec2, to: Vec2) {
        self.input.mouse.buttons.press(MouseButton::Left as usize);
        self.point(from);
        self.point(to);
        self.input.mouse.buttons.release(MouseButton::Left as usize);
        self.update();
    }

    /// A click that falls between two updates.
    pub fn click(&mut self, at: Vec2) {
        self.input.mouse.buttons.press(MouseButton::Left as usize);
        self.input.mouse.buttons.release(MouseButton::Left as usize);
        self.point(at);
    }
}
