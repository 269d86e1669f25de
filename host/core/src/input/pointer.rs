//! Where the mouse and the fingers are.

use kit::input::{Device, FINGERS};
use kit::{Input, MouseButton, Vec2};

use super::Place;
use crate::Engine;

/// The positions of the mouse and the fingers, as the platform gave them. [`Pointers::place`] converts
/// them to the game's pixels.
#[derive(Clone, Default)]
pub struct Pointers {
    /// Where the mouse is for the next update.
    mouse: Option<Place>,
    /// Where the mouse really is. This can be ahead of `mouse`, since moves that follow a click wait in
    /// the input queue until an update has seen the click.
    pub latest_mouse: Option<Place>,
    fingers: Vec<Finger>,
}

#[derive(Clone)]
struct Finger {
    id: u32,
    place: Place,
    /// Whether this finger also moves the mouse and holds the left button. That is so for a finger that
    /// went down while no other was down.
    is_mouse: bool,
}

impl Pointers {
    pub fn move_mouse(&mut self, place: Place, input: &mut Input) {
        // The first move does not count as using the mouse. The system sends one when a window opens
        // under the mouse, though nobody has touched the mouse.
        if self.mouse.is_some_and(|last| last != place) {
            input.set_last_device(Device::Mouse);
        }
        self.mouse = Some(place);
    }

    /// Puts a finger down, or moves it.
    pub fn touch(&mut self, id: u32, place: Place, input: &mut Input) {
        let is_new = self.finger(id).is_none();
        if is_new && self.fingers.len() < FINGERS {
            let is_mouse = self.fingers.is_empty();
            self.fingers.push(Finger {
                id,
                place,
                is_mouse,
            });
            // `Pointers::place` gives the finger its true position before any update sees it.
            input.touch(id, Vec2::ZERO);
        }
        // If too many fingers were down already, this one has not been added and is ignored.
        let Some(finger) = self.finger(id) else {
            return;
        };
        finger.place = place;
        if finger.is_mouse {
            self.mouse = Some(place);
            self.latest_mouse = Some(place);
            input.mouse.buttons.press(MouseButton::Left as usize);
        }
    }

    pub fn untouch(&mut self, id: u32, input: &mut Input) {
        if self.finger(id).is_some_and(|it| it.is_mouse) {
            input.mouse.buttons.release(MouseButton::Left as usize);
        }
        self.fingers.retain(|it| it.id != id);
        input.untouch(id);
    }

    pub fn release_all(&mut self, input: &mut Input) {
        for finger in self.fingers.drain(..) {
            input.untouch(finger.id);
        }
        for &button in MouseButton::ALL {
            input.mouse.buttons.release(button as usize);
        }
    }

    /// Sets the positions of the mouse and the fingers in `input`, in the game's pixels. Also sets
    /// `engine.mouse`, which is the mouse that `draw` sees.
    pub fn place(&self, input: &mut Input, engine: &mut Engine) {
        let viewport = engine.viewport();
        let corner = engine.game_area().rect.top_left();
        let in_picture = |place| match place {
            Place::Window(pixel) => viewport.to_picture(pixel - corner),
            Place::Picture(point) => point,
        };
        // `input.touch` also notes touch as the last device used. Nobody has touched anything here, so
        // the last device is put back afterwards.
        let last_device = input.last_device();
        for finger in &self.fingers {
            input.touch(finger.id, in_picture(finger.place));
        }
        input.set_last_device(last_device);
        if let Some(place) = self.mouse {
            input.mouse.position = in_picture(place);
        }
        // `draw` sees where the mouse really is, even while its moves wait in the queue.
        engine.mouse = input.mouse;
        if let Some(place) = self.latest_mouse {
            engine.mouse.position = in_picture(place);
        }
    }

    fn finger(&mut self, id: u32) -> Option<&mut Finger> {
        self.fingers.iter_mut().find(|it| it.id == id)
    }
}
