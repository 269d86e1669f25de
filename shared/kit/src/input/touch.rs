//! Fingers on a touch screen.

use bytemuck::{Pod, Zeroable};
use glam::Vec2;

use crate::Live;

/// How many fingers can be down at once. More are ignored.
pub const FINGERS: usize = 10;

/// A finger that is down. However short a tap is, one update sees it.
#[derive(Clone, Copy, Debug, PartialEq, Live, Pod, Zeroable)]
#[repr(C)]
pub struct Touch {
    /// Stays the same until the finger is lifted.
    pub id: u32,
    /// In the game's own pixels. A finger on the black bars around the game's picture has a position
    /// outside the picture.
    pub position: Vec2,
    /// 1 for true and 0 for false, since a `Pod` type cannot hold a `bool`.
    is_new: u32,
}

impl Touch {
    /// Whether the finger went down since the last update.
    pub fn is_new(&self) -> bool {
        self.is_new != 0
    }
}

/// The fingers that are down, oldest first.
#[derive(Clone, Copy, Debug, PartialEq, Live, Pod, Zeroable)]
#[repr(C)]
pub(super) struct Touches {
    count: u32,
    fingers: [Touch; FINGERS],
}

impl Touches {
    pub fn down(&self) -> &[Touch] {
        // The input is plain bytes, which may come from a file, so the count is not trusted.
        let count = FINGERS.min(self.count as usize);
        &self.fingers[..count]
    }

    /// Moves the finger with this id, or else adds it if there is room.
    pub fn put(&mut self, id: u32, position: Vec2) {
        if let Some(index) = self.index_of(id) {
            self.fingers[index].position = position;
        } else if let Some(free) = self.fingers.get_mut(self.count as usize) {
            *free = Touch {
                id,
                position,
                is_new: 1,
            };
            self.count += 1;
        }
    }

    pub fn lift(&mut self, id: u32) {
        if let Some(index) = self.index_of(id) {
            // The emptied place goes to the end, so the other fingers stay in order with no gap.
            self.fingers[index] = Touch::zeroed();
            self.fingers[index..].rotate_left(1);
            self.count = self.down().len() as u32 - 1;
        }
    }

    /// Gets ready for the next update, in which none of these fingers is new.
    pub fn end_step(&mut self) {
        for finger in &mut self.fingers {
            finger.is_new = 0;
        }
    }

    fn index_of(&self, id: u32) -> Option<usize> {
        self.down().iter().position(|it| it.id == id)
    }
}
