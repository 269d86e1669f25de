//! Connects the overlay's egui to SDL. Decides whether each event goes to the game or to the overlay,
//! and when to lay the overlay out.

use std::time::Instant;

use egui::{Context, Order, Popup, Rect, TexturesDelta, Ui, ViewportId};
use host_core::paint::{Painter, TextureId};
use sdl2::event::{Event, WindowEvent};
use sdl2::keyboard::Scancode;
use sdl2::video::Window;

use super::egui_input::EguiInput;
use super::paint::Meshes;
use super::theme;

/// In a window larger than this, the overlay is enlarged in proportion to the window.
const ROOMY: egui::Vec2 = egui::vec2(1440.0, 810.0);

/// The zoom is rounded to a multiple of this.
const ZOOM_STEP: f32 = 0.25;

/// How many times the overlay is laid out after a change. Once is not enough, since egui measures
/// some things in one pass and places them in the next.
pub const PASSES: u8 = 3;

/// One egui context, at the window's real resolution.
pub struct Surface {
    ctx: Context,
    input: EguiInput,
    /// The changes to egui's textures that have yet to be painted.
    textures: TexturesDelta,
    window: Window,
    /// The last layout, which can be painted again while the game keeps the host waiting.
    meshes: Meshes,
    /// The area that the panels leave for the game, in egui's points. `None` if the panels are closed.
    game_area_in_points: Option<Rect>,
    /// How many more times to lay out after the last change.
    passes_owed: u8,
    /// The time at which egui wants to be run again.
    due: Option<Instant>,
    /// See [`Surface::take_has_changed`].
    has_changed: bool,
}

/// Who gets an event.
#[derive(Clone, Copy, PartialEq)]
enum Recipient {
    Game,
    Overlay,
    Both,
}

impl Surface {
    pub fn new(window: &Window) -> Self {
        let ctx = Context::default();
        theme::apply(&ctx);
        Self {
            input: EguiInput::new(window),
            ctx,
            textures: TexturesDelta::default(),
            window: window.clone(),
            meshes: Meshes::default(),
            game_area_in_points: None,
            passes_owed: 0,
            due: None,
            has_changed: false,
        }
    }

    /// Asks for the overlay to be laid out again, since something has changed.
    pub fn wake(&mut self) {
        self.passes_owed = PASSES;
    }

    /// Whether it is time for [`Self::run`].
    pub fn is_due(&self) -> bool {
        self.passes_owed > 0 || self.due.is_some_and(|it| it <= Instant::now())
    }

    /// Passes an event to egui if it concerns the overlay. Returns true to keep it from the game.
    /// `has_controls` says whether the overlay shows anything that can be clicked or scrolled.
    pub fn intercept(&mut self, event: &Event, has_controls: bool) -> bool {
        self.input.follow_mouse(event, self.ctx.zoom_factor());
        let recipient = self.recipient_of(event, has_controls);
        if let Event::Window {
            win_event: WindowEvent::FocusLost,
            ..
        } = event
        {
            // Any drag ends here, since the button's release may go to another window.
            self.ctx.stop_dragging();
            self.ctx
                .input_mut(|input| input.pointer = Default::default());
        }
        if recipient != Recipient::Game {
            self.input.add(event);
            self.wake();
        }
        recipient == Recipient::Overlay
    }

    fn recipient_of(&self, event: &Event, has_controls: bool) -> Recipient {
        match event {
            Event::Window { .. } => Recipient::Both,
            _ if !has_controls => Recipient::Game,
            // The release of a key or a button always reaches the game too, so that none stays held.
            Event::KeyUp { .. } | Event::MouseButtonUp { .. } => Recipient::Both,
            Event::KeyDown { .. } | Event::TextInput { .. }
                if self.ctx.egui_wants_keyboard_input() =>
            {
                Recipient::Overlay
            }
            Event::KeyDown {
                scancode: Some(Scancode::Escape),
                ..
            } if Popup::is_any_open(&self.ctx) => Recipient::Overlay,
            Event::MouseMotion { .. }
            | Event::MouseButtonDown { .. }
            | Event::MouseWheel { .. } => {
                if self.has_mouse() {
                    Recipient::Overlay
                } else {
                    // Egui needs these too: a click outside a menu, for example, closes the menu.
                    Recipient::Both
                }
            }
            _ => Recipient::Game,
        }
    }

    /// Lays out one frame. `show` adds the widgets and returns the area that is left for the game, or
    /// `None` if the game has the whole window.
    pub fn run(&mut self, mut show: impl FnMut(&mut Ui) -> Option<Rect>) {
        self.passes_owed = self.passes_owed.saturating_sub(1);
        let zoom = self.zoom();
        self.ctx.set_zoom_factor(zoom);
        let input = self.input.take(zoom);
        let output = self.ctx.run_ui(input, |ui| {
            self.game_area_in_points = show(ui);
        });
        self.input.carry_out(output.platform_output);
        self.textures.append(output.textures_delta);

        let shapes = self.ctx.tessellate(output.shapes, output.pixels_per_point);
        let stays_blank = shapes.is_empty() && self.meshes.is_empty();
        if !stays_blank {
            self.has_changed = true;
        }
        let window_size = self.window.drawable_size().into();
        self.meshes
            .set(shapes, output.pixels_per_point, window_size);
        let viewport = output.viewport_output.get(&ViewportId::ROOT);
        // Egui gives an endless delay if it wants no repaint. The sum then overflows, and gives `None`.
        self.due = viewport.and_then(|it| Instant::now().checked_add(it.repaint_delay));
    }

    fn zoom(&self) -> f32 {
        let (width, height) = self.window.size();
        let zoom_to_fit = f32::min(width as f32 / ROOMY.x, height as f32 / ROOMY.y);
        let zoom = zoom_to_fit.max(1.0);
        (zoom / ZOOM_STEP).round() * ZOOM_STEP
    }

    /// Whether the overlay's look may have changed since this function was last called.
    pub fn take_has_changed(&mut self) -> bool {
        std::mem::take(&mut self.has_changed)
    }

    /// Whether a text field has the focus.
    pub fn is_typing(&self) -> bool {
        self.ctx.text_edit_focused()
    }

    /// The area that the panels leave for the game, in pixels. `None` if the panels are closed.
    pub fn game_area(&self) -> Option<kit::Rect> {
        let in_points = self.game_area_in_points?;
        let area = in_points * self.ctx.pixels_per_point();
        let min = area.min.round();
        let size = area.size().round();
        Some(kit::Rect::new(min.x, min.y, size.x, size.y))
    }

    pub fn paint(&mut self, painter: &mut dyn Painter, target: TextureId) {
        self.meshes.paint(&mut self.textures, painter, target);
    }

    /// Whether the mouse is over the overlay, or is dragging a part of it. This uses the pointer's latest
    /// position, since egui itself knows only where the pointer was in the last frame.
    fn has_mouse(&self) -> bool {
        let pointer = self.input.pointer;
        // While the panels are open, they cover all that is outside the game's area.
        let is_over_panel = self
            .game_area_in_points
            .is_some_and(|it| !it.contains(pointer));
        let layer = self.ctx.layer_id_at(pointer);
        let is_over_popup = layer.is_some_and(|it| it.order != Order::Background);
        is_over_panel || is_over_popup || self.ctx.egui_is_using_pointer()
    }
}
