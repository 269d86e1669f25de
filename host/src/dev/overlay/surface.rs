//! Egui on SDL: who gets each event, and when to lay it out.

use std::time::Instant;

use egui::{Context, Order, Popup, Pos2, Rect, Ui, ViewportId};
use egui_sdl2::{EguiRunOutput, State};
use host_core::paint::{Painter, TextureId};
use sdl2::event::{Event, WindowEvent};
use sdl2::keyboard::Scancode;
use sdl2::video::Window;

use super::paint::Meshes;

/// In a larger window than this, everything is drawn larger.
const ROOMY: egui::Vec2 = egui::vec2(1440.0, 810.0);

/// Egui places some things a pass after it has measured them.
pub const PASSES: u8 = 3;

/// One egui context, at the window's real resolution.
pub struct Surface {
    ctx: Context,
    input: State,
    output: EguiRunOutput,
    window: Window,
    /// Kept, so that they can be painted again while the game keeps the host waiting.
    meshes: Meshes,
    /// What the panels leave, if there are any.
    game: Option<Rect>,
    pointer: Pos2,
    passes_owed: u8,
    /// When egui has asked to be run again.
    due: Option<Instant>,
    is_new: bool,
}

impl Surface {
    pub fn new(window: &Window) -> Self {
        let ctx = Context::default();
        super::theme::apply(&ctx);
        Self {
            input: State::new(window, ctx.clone(), ViewportId::ROOT),
            ctx,
            output: EguiRunOutput::default(),
            window: window.clone(),
            meshes: Meshes::default(),
            game: None,
            pointer: Pos2::ZERO,
            passes_owed: 0,
            due: None,
            is_new: false,
        }
    }

    pub fn wake(&mut self) {
        self.passes_owed = PASSES;
    }

    pub fn is_due(&self) -> bool {
        self.passes_owed > 0 || self.due.is_some_and(|it| it <= Instant::now())
    }

    /// Passes an event on to egui if it `has_controls`. Returns whether the game should not get it.
    pub fn intercept(&mut self, event: &Event, has_controls: bool) -> bool {
        let (mut event, ctx) = (event.clone(), self.ctx.clone());
        if let Event::MouseMotion { x, y, .. }
        | Event::MouseButtonDown { x, y, .. }
        | Event::MouseButtonUp { x, y, .. } = &mut event
        {
            // SDL gives the window's units, and egui-sdl2 takes them for pixels.
            let scale = self.window.drawable_size().0 as f32 / self.window.size().0.max(1) as f32;
            (*x, *y) = ((*x as f32 * scale) as i32, (*y as f32 * scale) as i32);
            self.pointer = egui::pos2(*x as f32, *y as f32) / ctx.pixels_per_point();
        }
        let has_keyboard = has_controls && ctx.egui_wants_keyboard_input();
        let (is_for_egui, is_taken) = match event {
            Event::Window { .. } => (true, false),
            // Letting go always reaches the game too, so that nothing stays held.
            Event::KeyUp { .. } | Event::MouseButtonUp { .. } => (has_controls, false),
            Event::KeyDown { scancode, .. } => {
                let closes_menu = scancode == Some(Scancode::Escape) && Popup::is_any_open(&ctx);
                let is_taken = has_keyboard || has_controls && closes_menu;
                (is_taken, is_taken)
            }
            Event::TextInput { .. } => (has_keyboard, has_keyboard),
            Event::MouseMotion { .. }
            | Event::MouseButtonDown { .. }
            | Event::MouseWheel { .. } => (has_controls, has_controls && self.has_mouse()),
            _ => (false, false),
        };
        if let Event::Window {
            win_event: WindowEvent::FocusLost,
            ..
        } = event
        {
            // The button's release may go to another window.
            ctx.stop_dragging();
            ctx.input_mut(|it| it.pointer = Default::default());
        }
        if is_for_egui {
            let _ = self.input.on_event(&self.window, &event);
            self.wake();
        }
        is_taken
    }

    /// Lays out one frame. `show` returns what it leaves for the game, unless that is everything.
    pub fn run(&mut self, mut show: impl FnMut(&mut Ui) -> Option<Rect>) {
        self.passes_owed = self.passes_owed.saturating_sub(1);
        let (width, height) = self.window.size();
        let size = egui::vec2(width as f32, height as f32);
        let zoom = (size / ROOMY).min_elem().max(1.0);
        self.ctx.set_zoom_factor((zoom * 4.0).round() / 4.0);
        let output = &mut self.output;
        output.update_ui(&self.ctx, &mut self.input, |ui| self.game = show(ui));
        let shapes = std::mem::take(&mut output.shapes);
        let shapes = self.ctx.tessellate(shapes, output.pixels_per_point);
        self.is_new |= !(shapes.is_empty() && self.meshes.is_empty());
        let pixels = self.window.drawable_size().into();
        self.meshes.set(shapes, output.pixels_per_point, pixels);
        self.due = Instant::now().checked_add(output.repaint_delay);
    }

    /// Whether it looks different since this was last asked.
    pub fn take_is_new(&mut self) -> bool {
        std::mem::take(&mut self.is_new)
    }

    pub fn has_text_box(&self) -> bool {
        self.ctx.text_edit_focused()
    }

    /// What the panels leave, in pixels.
    pub fn game_area(&self) -> Option<kit::Rect> {
        let area = self.game? * self.output.pixels_per_point;
        let (min, size) = (area.min.round(), area.size().round());
        Some(kit::Rect::new(min.x, min.y, size.x, size.y))
    }

    pub fn paint(&mut self, painter: &mut dyn Painter, target: TextureId) {
        self.meshes
            .paint(&mut self.output.textures_delta, painter, target);
    }

    /// By where the pointer is now. Egui itself only knows where it was in the last frame.
    fn has_mouse(&self) -> bool {
        let ctx = &self.ctx;
        let layer = ctx.layer_id_at(self.pointer);
        self.game.is_some_and(|it| !it.contains(self.pointer))
            || layer.is_some_and(|it| it.order != Order::Background)
            || ctx.egui_is_using_pointer()
    }
}
