//! Gives each gamepad a *seat*, which is its index in the game's input. A pad keeps its seat as others
//! come and go.

use host_core::input::{InputButton, InputEvent, InputQueue};
use kit::Button;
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

    /// Passes a pad's event on to `input`, and ignores any other event.
    ///
    /// An event's `which` is the pad's instance id, which never changes. `ControllerDeviceAdded` is the
    /// exception: its `which` is a device number that may change, so it is not used.
    pub fn handle(&mut self, event: &Event, input: &mut InputQueue) {
        match *event {
            Event::ControllerDeviceAdded { .. } => self.fill_seats(input),
            Event::ControllerDeviceRemoved { which, .. } => {
                if let Some(seat) = self.seat_of(which) {
                    self.seats[seat] = None;
                    input.push(InputEvent::Unplug { pad: seat });
                }
                // Another pad may be waiting for a free seat.
                self.fill_seats(input);
            }
            Event::ControllerButtonDown { which, button, .. }
            | Event::ControllerButtonUp { which, button, .. } => {
                // `Button::ALL` is in SDL's order. It leaves out SDL's last few buttons, such as paddles.
                if let Some(seat) = self.seat_of(which)
                    && let Some(&button) = Button::ALL.get(button as usize)
                {
                    let is_down = matches!(event, Event::ControllerButtonDown { .. });
                    let button = InputButton::Pad { pad: seat, button };
                    input.push(InputEvent::Button(button, is_down));
                }
            }
            Event::ControllerAxisMotion {
                which, axis, value, ..
            } => {
                if let Some(seat) = self.seat_of(which) {
                    let fraction = f32::from(value) / f32::from(i16::MAX);
                    input.push(InputEvent::MoveAxis {
                        pad: seat,
                        axis: axis as usize,
                        // `i16::MIN` is further from zero than `i16::MAX`, so its fraction is below -1.
                        value: fraction.max(-1.0),
                    });
                }
            }
            _ => {}
        }
    }

    /// Finds the pads that have no seat yet, and gives each the first free seat.
    fn fill_seats(&mut self, input: &mut InputQueue) {
        let Some(subsystem) = &self.subsystem else {
            return;
        };
        for index in 0..subsystem.num_joysticks().unwrap_or(0) {
            let Ok(controller) = subsystem.open(index) else {
                continue;
            };
            let is_seated = self.seat_of(controller.instance_id()).is_some();
            if !is_seated && let Some(seat) = self.free_seat() {
                self.seats[seat] = Some(controller);
                input.push(InputEvent::Plug { pad: seat });
            }
        }
    }

    fn free_seat(&self) -> Option<usize> {
        self.seats.iter().position(Option::is_none)
    }

    fn seat_of(&self, instance_id: u32) -> Option<usize> {
        self.seats.iter().position(|seat| match seat {
            Some(controller) => controller.instance_id() == instance_id,
            None => false,
        })
    }
}
