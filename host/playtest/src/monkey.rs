//! A *monkey* is a simulated player. It presses things at random, and holds them for as long as a
//! person would.
//!
//! A monkey plays in *steps*. Here a step is some input events, and then a wait of one or more frames.

use host_core::input::{InputButton, InputEvent, Place};
use kit::input::GAMEPADS;
use kit::{Button, Input, Key, MouseButton, Rng, Vec2, vec2};

use crate::script::{Act, ScriptStep};

/// Text that games get wrong: spaces, accents, other scripts, and letters of several bytes.
const WORDS: [&str; 10] = [
    "a",
    "Ann",
    " ",
    "0",
    "-1",
    "Zoë",
    "سلمى",
    "日本",
    "🙂",
    "WWWWWWWWWWWWWWWWWWWWWWWW",
];

/// The chance that a step types a word, while the game reads text.
const TYPING_CHANCE: f32 = 0.3;

/// The chance that a monkey with a gamepad moves a stick or a trigger, instead of pressing a button.
const AXIS_CHANCE: f32 = 0.4;

/// The chance that a monkey picks from all the keys, instead of those that the game has asked about.
const ANY_KEY_CHANCE: f32 = 0.05;

/// What the game listens for at the moment.
pub struct Listening {
    /// The keys that its last update has asked about.
    pub keys: Vec<Key>,
    pub reads_text: bool,
    pub resolution: Vec2,
}

/// Makes up the input for one round, which is a short spell of play.
pub struct Monkey {
    rng: Rng,
    habits: Habits,
    held: Vec<Held>,
}

/// How a monkey plays. Different habits reach different parts of a game: for example, a monkey that
/// never presses Escape stays in the level.
#[derive(Clone, Copy)]
pub struct Habits {
    device: Device,
    /// A seed that decides which keys and gamepad buttons the monkey likes. It never presses the others.
    taste: u64,
    /// The fraction of those keys and buttons that the monkey likes, on average.
    appetite: f32,
    /// The longest that the monkey waits between two steps, in frames.
    patience: i32,
}

#[derive(Clone, Copy, PartialEq)]
enum Device {
    Keys,
    Pad(usize),
    Mouse,
    Fingers,
    /// The keys, the first gamepad or the mouse, chosen anew for each step.
    Mixed,
}

/// A button, an axis or a finger that is held, with the event that will let go of it.
struct Held {
    release: InputEvent,
    frames_left: u32,
}

impl Habits {
    pub fn random(rng: &mut Rng) -> Self {
        // The width of each range is that device's chance, in twentieths.
        let device = match rng.int(0..20) {
            0..12 => Device::Keys,
            12..14 => Device::Pad(0),
            14 => Device::Pad(rng.int(1..GAMEPADS as i32) as usize),
            15..17 => Device::Mouse,
            17 => Device::Fingers,
            _ => Device::Mixed,
        };
        Self {
            device,
            taste: rng.bits(),
            appetite: rng.float(0.3..1.0),
            // 4, 8, 16 or 32 frames.
            patience: 4 << rng.int(0..4),
        }
    }
}

impl Monkey {
    /// An earlier monkey may have left buttons held in `input`. The new monkey lets go of them later.
    pub fn new(rng: Rng, habits: Habits, input: &Input) -> Self {
        let mut monkey = Self {
            rng,
            habits,
            held: Vec::new(),
        };
        for release in releases_for(input) {
            monkey.release_later(release);
        }
        monkey
    }

    pub fn next_step(&mut self, listening: &Listening) -> ScriptStep {
        let due = self.held.extract_if(.., |it| it.frames_left == 0);
        let mut events: Vec<InputEvent> = due.map(|it| it.release).collect();
        events.extend(self.do_something(listening));
        if listening.reads_text && self.rng.chance(TYPING_CHANCE) {
            let word = self.rng.pick(&WORDS).unwrap_or(&"");
            events.push(InputEvent::Type((*word).to_owned()));
        }

        let wait = self.rng.int(1..=self.habits.patience) as u32;
        // The step ends early if a release is due.
        let until_releases = self.held.iter().map(|it| it.frames_left);
        let frames = until_releases.fold(wait, u32::min);
        for held in &mut self.held {
            held.frames_left -= frames;
        }
        let acts = events.into_iter().map(Act::Event).collect();
        ScriptStep { acts, frames }
    }

    fn do_something(&mut self, listening: &Listening) -> Vec<InputEvent> {
        let device = match self.habits.device {
            Device::Mixed => {
                let all = [Device::Keys, Device::Pad(0), Device::Mouse];
                *self.rng.pick(&all).unwrap_or(&Device::Keys)
            }
            device => device,
        };
        // Now and then the monkey points just outside the picture, where a window may have black bars.
        let fraction = vec2(self.rng.float(-0.05..1.05), self.rng.float(-0.05..1.05));
        let place = Place::Picture((fraction * listening.resolution).round());
        match device {
            Device::Pad(pad) if self.rng.chance(AXIS_CHANCE) => vec![self.push_axis(pad)],
            Device::Pad(pad) => {
                let button = self.pick_to_taste(Button::ALL, |it| it as u64);
                self.hold(button.map(|button| InputButton::Pad { pad, button }))
            }
            Device::Mouse => self.use_mouse(place),
            Device::Fingers => {
                let id = self.rng.int(0..3) as u32;
                self.release_later(InputEvent::LiftFinger(id));
                vec![InputEvent::Touch(id, place)]
            }
            Device::Keys | Device::Mixed => {
                let is_aimless = listening.keys.is_empty() || self.rng.chance(ANY_KEY_CHANCE);
                let keys = if is_aimless {
                    Key::ALL
                } else {
                    &listening.keys
                };
                let key = self.pick_to_taste(keys, |it| it as u64);
                self.hold(key.map(InputButton::Key))
            }
        }
    }

    fn use_mouse(&mut self, place: Place) -> Vec<InputEvent> {
        let mut events = vec![InputEvent::MoveMouse(place)];
        // Out of ten: six left clicks, one click of any button, one turn of the wheel and two bare moves.
        let button = match self.rng.int(0..10) {
            0..6 => Some(MouseButton::Left),
            6 => self.rng.pick(MouseButton::ALL).copied(),
            7 => {
                let notches = self.rng.int(-3..=3) as f32;
                events.push(InputEvent::TurnWheel(vec2(0.0, notches)));
                None
            }
            _ => None,
        };
        events.extend(self.hold(button.map(InputButton::Mouse)));
        events
    }

    fn push_axis(&mut self, pad: usize) -> InputEvent {
        // Axes 0 and 1 are the left stick, which matters most and so is listed three times. 2 and 3 are
        // the right stick. 4 and 5 are triggers, which go one way.
        let axis = *self.rng.pick(&[0, 0, 0, 1, 1, 1, 2, 3, 4, 5]).unwrap_or(&0);
        let is_trigger = axis >= 4;
        // The random range goes past the axis's limits, so that the axis is often pushed all the way.
        let least = if is_trigger { 0.0 } else { -1.5 };
        let value = self.rng.float(least..1.5).clamp(-1.0, 1.0);
        self.release_later(at_rest(pad, axis));
        InputEvent::MoveAxis { pad, axis, value }
    }

    /// Presses a button, and plans its release. A button that is held already gives no event.
    fn hold(&mut self, button: Option<InputButton>) -> Vec<InputEvent> {
        let Some(button) = button else {
            return Vec::new();
        };
        let release = InputEvent::Button(button, false);
        if self.held.iter().any(|it| it.release == release) {
            return Vec::new();
        }
        self.release_later(release);
        vec![InputEvent::Button(button, true)]
    }

    fn release_later(&mut self, release: InputEvent) {
        // Half of the presses are taps, and only a few are long.
        let frames = match self.rng.int(0..10) {
            0..5 => self.rng.int(2..8),
            5..8 => self.rng.int(8..40),
            _ => self.rng.int(40..150),
        };
        self.held.retain(|it| it.release != release);
        self.held.push(Held {
            release,
            frames_left: frames as u32,
        });
    }

    /// Picks one of the buttons that this monkey likes. Returns `None` if it likes none of `all`.
    /// `number` gives each button a number of its own.
    fn pick_to_taste<T: Copy>(&mut self, all: &[T], number: fn(T) -> u64) -> Option<T> {
        // The seed is the same each time for a given button, so the monkey never changes its mind.
        let is_liked =
            |&it: &T| Rng::new(self.habits.taste ^ number(it)).chance(self.habits.appetite);
        let liked: Vec<T> = all.iter().copied().filter(is_liked).collect();
        self.rng.pick(&liked).copied()
    }
}

/// The events that would let go of all that is held.
fn releases_for(input: &Input) -> Vec<InputEvent> {
    let mut events = Vec::from_iter(input.touches().map(|it| InputEvent::LiftFinger(it.id)));

    let mut buttons = Vec::new();
    let keys = Key::ALL.iter().filter(|&&it| input.held(it));
    buttons.extend(keys.map(|&it| InputButton::Key(it)));
    let mouse_buttons = MouseButton::ALL.iter().filter(|&&it| input.mouse.held(it));
    buttons.extend(mouse_buttons.map(|&it| InputButton::Mouse(it)));
    for (pad, gamepad) in input.gamepads.iter().enumerate() {
        let held = Button::ALL.iter().filter(|&&it| gamepad.held(it));
        buttons.extend(held.map(|&button| InputButton::Pad { pad, button }));
        let axes = 0..gamepad.raw_axes.len();
        let pushed = axes.filter(|&axis| gamepad.raw_axes[axis] != 0.0);
        events.extend(pushed.map(|axis| at_rest(pad, axis)));
    }
    events.extend(buttons.into_iter().map(|it| InputEvent::Button(it, false)));
    events
}

fn at_rest(pad: usize, axis: usize) -> InputEvent {
    let value = 0.0;
    InputEvent::MoveAxis { pad, axis, value }
}
