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
        let subsystem = sdl.game_controller();
        if let Err(error) = &subsystem {
            say!("warning: no gamepads ({error})");
        }
        Self {
            seats: Default::default(),
            subsystem: subsystem.ok(),
        }
    }

    /// Applies an event to the pads. SDL announces a new pad by its index, which may change. In all
    /// later events, `which` is the pad's instance id, which does not.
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
                if let Some(seat) = self.seat_of(which) {
                    pads[seat].buttons.press(button as usize);
                }
            }
            Event::ControllerButtonUp { which, button, .. } => {
                if let Some(seat) = self.seat_of(which) {
                    pads[seat].buttons.release(button as usize);
                }
            }
            Event::ControllerAxisMotion {
                which, axis, value, ..
            } => {
                if let Some(seat) = self.seat_of(which) {
                    let fraction = f32::from(value) / f32::from(i16::MAX);
                    // `i16::MIN` is further from zero than `i16::MAX`, so it would fall below -1.
                    pads[seat].raw_axes[axis as usize] = fraction.max(-1.0);
                }
            }
            _ => {}
        }
    }

    /// Gives each pad that has no seat the first free one.
    fn fill_seats(&mut self, pads: &mut [Gamepad; GAMEPADS]) {
        let Some(subsystem) = &self.subsystem else {
            return;
        };
        for index in 0..subsystem.num_joysticks().unwrap_or(0) {
            let Ok(pad) = subsystem.open(index) else {
                continue;
            };
            let is_seated = self.seat_of(pad.instance_id()).is_some();
            if !is_seated && let Some(seat) = self.free_seat() {
                self.seats[seat] = Some(pad);
                pads[seat].connect();
            }
        }
    }

    fn free_seat(&self) -> Option<usize> {
        self.seats.iter().position(Option::is_none)
    }

    fn seat_of(&self, instance_id: u32) -> Option<usize> {
        self.seats.iter().position(|seat| match seat {
            Some(pad) => pad.instance_id() == instance_id,
            None => false,
        })
    }
}
