//! Keeps each gamepad in its seat as others come and go.

use kit::Gamepad;
use kit::input::GAMEPADS;
use sdl2::controller::GameController;
use sdl2::event::Event;
use sdl2::{GameControllerSubsystem, Sdl};

/// The open gamepads.
pub struct Gamepads {
    seats: [Option<GameController>; GAMEPADS],
    subsystem: Option<GameControllerSubsystem>,
}

impl Gamepads {
    pub fn new(sdl: &Sdl) -> Self {
        let subsystem = sdl
            .game_controller()
            .inspect_err(|error| say!("warning: no gamepads ({error})"));
        Self {
            seats: Default::default(),
            subsystem: subsystem.ok(),
        }
    }

    /// SDL announces a pad by its index, which changes, and speaks of it later by its instance id.
    pub fn handle(&mut self, event: &Event, pads: &mut [Gamepad; GAMEPADS]) {
        match *event {
            Event::ControllerDeviceAdded { .. } => self.fill_seats(pads),
            Event::ControllerDeviceRemoved { which, .. } => {
                if let Some(seat) = self.seat_of(which) {
                    self.seats[seat] = None;
                    pads[seat].disconnect();
                }
                self.fill_seats(pads);
            }
            Event::ControllerButtonDown { which, button, .. } => {
                self.seat_of(which)
                    .inspect(|&seat| pads[seat].buttons.press(button as usize));
            }
            Event::ControllerButtonUp { which, button, .. } => {
                self.seat_of(which)
                    .inspect(|&seat| pads[seat].buttons.release(button as usize));
            }
            Event::ControllerAxisMotion {
                which, axis, value, ..
            } => {
                let value = (f32::from(value) / f32::from(i16::MAX)).max(-1.0);
                self.seat_of(which)
                    .inspect(|&seat| pads[seat].raw_axes[axis as usize] = value);
            }
            _ => {}
        }
    }

    fn fill_seats(&mut self, pads: &mut [Gamepad; GAMEPADS]) {
        let Some(subsystem) = self.subsystem.clone() else {
            return;
        };
        let indices = 0..subsystem.num_joysticks().unwrap_or(0);
        for pad in indices.filter_map(|index| subsystem.open(index).ok()) {
            let free = self.seats.iter().position(Option::is_none);
            if let (None, Some(seat)) = (self.seat_of(pad.instance_id()), free) {
                self.seats[seat] = Some(pad);
                pads[seat].connect();
            }
        }
    }

    fn seat_of(&self, instance: u32) -> Option<usize> {
        self.seats
            .iter()
            .position(|seat| seat.as_ref().is_some_and(|it| it.instance_id() == instance))
    }
}
