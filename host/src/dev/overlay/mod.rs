//! What the host draws over the game. The overlay reads the session through a [`View`], and never
//! changes it directly. It asks for changes with the same commands as `--control`.

mod egui_input;
mod frame_times;
mod inspector;
mod log_tab;
mod more;
mod notices;
mod paint;
mod panels;
mod problem;
mod shortcuts;
mod surface;
mod theme;
mod timeline;
mod tunables;
mod view;
mod widgets;

use std::path::PathBuf;

use host_core::paint::{Painter, TextureId};
use sdl2::event::Event;
use sdl2::video::Window;

pub use notices::Notices;
pub use panels::Panels;
pub use surface::PASSES;
pub use theme::apply as apply_theme;
pub use timeline::USUAL_TRAIL;
pub use view::View;

use super::control::Command;
use crate::sdl::Platform;
use shortcuts::Shortcut;
use surface::Surface;

/// The notices, which always show, and the panels, which show while the overlay is open.
pub struct Overlay {
    pub is_open: bool,
    /// Runs egui, the library that the overlay is made with.
    surface: Surface,
    notices: Notices,
    panels: Panels,
    /// The shortcuts that have been pressed since the last call of [`Overlay::run`].
    pressed: Vec<Shortcut>,
    /// The frame that the game was at in the last call of [`Overlay::run`].
    frame: u64,
}

impl Overlay {
    /// `root` is the project's folder.
    pub fn new(window: &Window, root: PathBuf) -> Self {
        Self {
            is_open: false,
            surface: Surface::new(window),
            notices: Notices::new(root),
            panels: Panels::default(),
            pressed: Vec::new(),
            frame: 0,
        }
    }

    /// The notices. The caller may change them, so the overlay will be laid out again.
    pub fn notices(&mut self) -> &mut Notices {
        self.surface.wake();
        &mut self.notices
    }

    /// Handles an event. Returns true to keep it from the game.
    pub fn intercept(&mut self, event: &Event) -> bool {
        if let &Event::KeyDown {
            scancode: Some(key),
            repeat,
            ..
        } = event
            && let Some(shortcut) = Shortcut::for_key(key)
        {
            if !repeat || shortcut.repeats() {
                self.pressed.push(shortcut);
            }
            self.surface.wake();
            return true;
        }
        // A problem's notice takes the mouse even while the overlay is closed.
        let has_controls = self.is_open || self.notices.has_problem();
        self.surface.intercept(event, has_controls)
    }

    /// Lays the overlay out, if anything has changed. Returns the commands that its user has given.
    pub fn run(&mut self, view: &View, platform: &mut Platform) -> Vec<Command> {
        let pressed = self.pressed.drain(..);
        let mut commands: Vec<_> = pressed.map(|it| it.command(view, self.is_open)).collect();
        let has_frame_changed = self.frame != view.status.frame;
        self.frame = view.status.frame;
        // The panels show the game's state, so they are laid out again for each of its frames.
        if self.surface.is_due() || (has_frame_changed && self.is_open) {
            self.surface.run(|ui| {
                if self.is_open {
                    self.panels.show(ui, view, &mut commands);
                }
                let game_area = ui.available_rect_before_wrap();
                self.notices
                    .show(ui.ctx(), game_area, view.status, self.is_open);
                // The closure returns the area that is left for the game, or `None` for the whole window.
                self.is_open.then_some(game_area)
            });
        }
        let is_typing = self.surface.is_typing();
        let needs_cursor = self.is_open;
        platform.window().set_needs(needs_cursor, is_typing);
        let may_look_different = self.surface.take_has_changed();
        if may_look_different {
            // The game's picture is fitted into the area that the panels leave free.
            platform.screen().set_area(self.surface.game_area());
        }
        commands
    }

    /// Paints what was last laid out.
    pub fn paint(&mut self, painter: &mut dyn Painter, target: TextureId) {
        self.surface.paint(painter, target);
    }
}
