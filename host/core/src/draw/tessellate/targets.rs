//! Changes the *target*, which is what the game draws on. `Canvas::draw_to` opens an offscreen picture as
//! a target, and `Canvas::on_window` opens the window. One target may be opened inside another.

use kit::abi::{DrawState, Drawing};
use kit::{Color, UVec2};

use super::Tessellator;
use crate::draw::batcher::Target;

/// What a game draws in `on_window` is painted last, over the game's picture. Until then it is kept as a
/// list of these steps.
///
/// Between two `on_window` blocks, the game may draw to an offscreen picture again, or change a picture's
/// filter. Each block must see the pictures as they were at the time, so those changes are steps too.
pub enum WindowStep<'a> {
    /// A call from an `on_window` block, or a change of filter.
    Draw(Drawing<'a>),
    /// An offscreen picture has been finished. From here on, its name stands for this target's texture.
    Name(Target<'a>),
}

impl<'a> Tessellator<'a> {
    /// Whether any call so far has drawn on the window.
    pub fn has_calls_for_window(&self) -> bool {
        let mut steps = self.for_window.iter();
        steps.any(|it| matches!(it, WindowStep::Draw(Drawing::TargetWindow { .. })))
    }

    /// Paints the calls that [`Tessellator::paint`] has kept for the window.
    pub fn paint_window(&mut self, window: Target<'a>) {
        let no_ghosts = &[];
        self.begin_pass(window, no_ghosts);
        // A filter must not affect the calls that came before it was set. So all filters are forgotten
        // here, and the steps set them again in order.
        self.textures.forget_filters();
        self.batcher.forget_picture();
        for step in std::mem::take(&mut self.for_window) {
            match step {
                WindowStep::Draw(drawing) => self.draw(drawing),
                WindowStep::Name(target) => self.name_offscreen(target),
            }
        }
        self.end_pass();
    }

    /// Keeps the calls of one `on_window` block. `first` opens the block, and the others are taken
    /// from `rest` until the block ends.
    pub(super) fn keep_for_window(
        &mut self,
        first: Drawing<'a>,
        rest: &mut impl Iterator<Item = Drawing<'a>>,
    ) {
        // How many targets are open. An empty name marks the end of the innermost one.
        let mut depth = 0;
        for drawing in std::iter::once(first).chain(rest) {
            self.for_window.push(WindowStep::Draw(drawing));
            match drawing {
                Drawing::Target { name: "", .. } => depth -= 1,
                Drawing::Target { .. } | Drawing::TargetWindow { .. } => depth += 1,
                _ => {}
            }
            if depth == 0 {
                break;
            }
        }
    }

    pub(super) fn begin_offscreen(&mut self, name: &'a str, size: UVec2) {
        let target = match self.textures.add_offscreen(size, self.batcher.painter) {
            Ok(id) => Target {
                name: Some(name),
                id,
                size,
            },
            Err(error) => {
                self.warnings
                    .warn(format!("cannot draw to `{name}`: {error}"));
                // Nothing is drawn on a target of no size, so the outer target's id can stand in.
                Target {
                    name: Some(name),
                    id: self.batcher.target().id,
                    size: UVec2::ZERO,
                }
            }
        };
        self.begin_target(target);
        self.batcher.clear(Color::TRANSPARENT);
    }

    pub(super) fn begin_target(&mut self, target: Target<'a>) {
        self.batcher.push_target(target);
        self.set_draw_state(DrawState::PLAIN);
    }

    pub(super) fn end_target(&mut self) {
        let target = self.batcher.target();
        // Finish an offscreen picture, which is the only kind of target with a name. A size of zero means
        // that the picture could not be made.
        if let Some(name) = target.name
            && target.size != UVec2::ZERO
        {
            self.draw_ghosts(name);
            self.name_offscreen(target);
            self.for_window.push(WindowStep::Name(target));
        }
        self.batcher.pop_target();
        // Setting the same draw state again fits its clip to the size of the outer target.
        let draw_state = *self.batcher.mesh.draw_state();
        self.set_draw_state(draw_state);
    }

    /// Makes later calls that use the target's name draw with the target's texture.
    fn name_offscreen(&mut self, target: Target) {
        if let Some(name) = target.name {
            self.textures.name_offscreen(name, target.id, target.size);
            self.batcher.forget_picture();
        }
    }
}
