//! Buttons and sticks on a touch screen.

use kit::input::{Device, Touch};
use kit::prelude::*;

use crate::Look;
use crate::look::TEXT_SIZE;

/// A finger counts as on a control within this many radii of its centre, since thumbs often miss.
const REACH: f32 = 1.4;

/// A stick does nothing within this share of its radius.
const STICK_START: f32 = 0.15;

/// A stick is fully pushed at this share of its radius.
const STICK_END: f32 = 0.6;

/// A round button or stick that triggers actions, for [`crate::Actions::touch`]. Its centre and
/// radius are in the pixels of the game's picture.
#[derive(Clone, Copy, Debug)]
pub struct TouchControl<A> {
    center: Vec2,
    radius: f32,
    kind: Kind<A>,
}

#[derive(Clone, Copy, Debug)]
enum Kind<A> {
    Button {
        action: A,
        label: &'static str,
    },
    Stick {
        left_right: [A; 2],
        up_down: Option<[A; 2]>,
    },
}

/// What a player's fingers are doing.
#[derive(Clone, Debug, PartialEq, Live)]
pub(super) struct TouchScreen {
    /// Whether the touch screen is the device that the player used last.
    pub is_in_use: bool,
    grips: Vec<StickGrip>,
}

/// A finger's hold on a stick. It lasts until the finger is lifted, even if the finger slides away.
#[derive(Clone, Copy, Debug, PartialEq, Live)]
struct StickGrip {
    finger: u32,
    /// The stick's index in the list of touch controls.
    index: usize,
    /// From the stick's centre to the finger, in radii. Its length is at most 1.
    tilt: Vec2,
}

impl<A: Copy> TouchControl<A> {
    /// A button, with a letter or a short word on it.
    pub fn button(action: A, label: &'static str, center: Vec2, radius: f32) -> Self {
        let kind = Kind::Button { action, label };
        Self {
            center,
            radius,
            kind,
        }
    }

    /// A stick, with its actions for left, right, up and down.
    pub fn stick([left, right, up, down]: [A; 4], center: Vec2, radius: f32) -> Self {
        let kind = Kind::Stick {
            left_right: [left, right],
            up_down: Some([up, down]),
        };
        Self {
            center,
            radius,
            kind,
        }
    }

    /// A stick that goes only left and right, as for a platformer.
    pub fn sideways_stick(left_right: [A; 2], center: Vec2, radius: f32) -> Self {
        let kind = Kind::Stick {
            left_right,
            up_down: None,
        };
        Self {
            center,
            radius,
            kind,
        }
    }

    /// A stick shows its `tilt`, from [`TouchScreen::tilt`]. A button lights up if its action is held.
    pub(super) fn draw(
        &self,
        tilt: Vec2,
        is_held: impl Fn(A) -> bool,
        look: &Look,
        canvas: &mut Canvas,
    ) {
        let Self { center, radius, .. } = *self;
        let unit = look.unit(canvas.viewport().resolution());
        let color_if = |is_lit| if is_lit { look.accent } else { look.text };
        canvas.circle(center, radius, look.background.faded(0.4));
        canvas.circle_outline(center, radius, unit, look.text.faded(0.5));
        match self.kind {
            Kind::Button { action, label } => {
                let color = color_if(is_held(action));
                let style = look.style(TEXT_SIZE * unit, color, Align::Center);
                let height = canvas.assets().text_size(label, style).y;
                canvas.circle(center, radius, color.faded(0.15));
                canvas.text(label, center - Vec2::Y * height / 2.0, style);
            }
            Kind::Stick { .. } => {
                // At full tilt, the knob just touches the stick's outline.
                let knob = center + tilt * radius * STICK_END;
                let color = color_if(tilt != Vec2::ZERO);
                canvas.circle(knob, radius * (1.0 - STICK_END), color.faded(0.6));
            }
        }
    }

    /// Where a point is, in radii from the centre.
    fn offset_of(&self, point: Vec2) -> Vec2 {
        (point - self.center) / self.radius
    }
}

impl TouchScreen {
    /// Follows the fingers. Returns each action that they push, and how far. All of a held stick's
    /// actions are listed: when it is pushed right, for example, its left action has a negative amount.
    pub fn update<A: Copy>(
        &mut self,
        controls: &[TouchControl<A>],
        input: &Input,
    ) -> Vec<(A, f32)> {
        self.is_in_use = input.last_device() == Device::Touch;
        let last_grips = std::mem::take(&mut self.grips);
        let mut amounts = Vec::new();
        for finger in input.touches() {
            // A finger stays on the stick that it held in the last update. A new finger holds nothing
            // yet, even if it has the id of one that was just lifted.
            let is_its_grip = |grip: &&StickGrip| grip.finger == finger.id && !finger.is_new();
            let gripped = last_grips.iter().find(is_its_grip).map(|it| it.index);
            let Some(index) = gripped.or_else(|| nearest(controls, finger)) else {
                continue;
            };
            // An edit of the game's code may have removed the control while it was held.
            let Some(control) = controls.get(index) else {
                continue;
            };
            match control.kind {
                Kind::Button { action, .. } => amounts.push((action, 1.0)),
                Kind::Stick {
                    left_right,
                    up_down,
                } => {
                    let mut offset = control.offset_of(finger.position);
                    if up_down.is_none() {
                        offset.y = 0.0;
                    }
                    let tilt = offset.clamp_length_max(1.0);
                    self.grips.push(StickGrip {
                        finger: finger.id,
                        index,
                        tilt,
                    });
                    let push = push_of(tilt);
                    amounts.extend(left_right.into_iter().zip([-push.x, push.x]));
                    if let Some(up_down) = up_down {
                        amounts.extend(up_down.into_iter().zip([-push.y, push.y]));
                    }
                }
            }
        }
        amounts
    }

    /// The tilt of the touch control with this index: zero for a button, or a stick that is not held.
    pub fn tilt(&self, index: usize) -> Vec2 {
        let grip = self.grips.iter().find(|it| it.index == index);
        grip.map_or(Vec2::ZERO, |it| it.tilt)
    }
}

/// The index of the control that is nearest to a finger, or `None` if none is within [`REACH`]. Each
/// distance is measured in that control's own radii.
fn nearest<A: Copy>(controls: &[TouchControl<A>], finger: Touch) -> Option<usize> {
    let mut nearest = None;
    let mut least_distance = REACH;
    for (index, control) in controls.iter().enumerate() {
        let distance = control.offset_of(finger.position).length();
        if distance <= least_distance {
            nearest = Some(index);
            least_distance = distance;
        }
    }
    nearest
}

/// How hard a tilt pushes its stick: a length of 0 at [`STICK_START`], rising to 1 at [`STICK_END`].
fn push_of(tilt: Vec2) -> Vec2 {
    let strength = (tilt.length() - STICK_START) / (STICK_END - STICK_START);
    tilt.normalize_or_zero() * strength.clamp(0.0, 1.0)
}
