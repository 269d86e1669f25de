//! Turns SDL's events into egui's, and carries out what egui asks of the window.

use egui::{
    CursorIcon, Event, Key, Modifiers, OutputCommand, PlatformOutput, PointerButton, Pos2, RawInput,
};
use sdl2::event::{Event as SdlEvent, WindowEvent};
use sdl2::keyboard::{Keycode, Mod};
use sdl2::mouse::{Cursor, MouseButton, SystemCursor};
use sdl2::video::Window;

use crate::sdl::{now, pixels_per_unit};

/// The input that has come since egui last ran.
pub struct EguiInput {
    window: Window,
    events: Vec<Event>,
    modifiers: Modifiers,
    has_focus: bool,
    /// Where the mouse is, in egui's points.
    pub pointer: Pos2,
    /// The cursor that is showing. It is kept here, since SDL stops showing a dropped `Cursor`.
    cursor: Option<(CursorIcon, Cursor)>,
}

impl EguiInput {
    pub fn new(window: &Window) -> Self {
        Self {
            window: window.clone(),
            events: Vec::new(),
            modifiers: Modifiers::NONE,
            has_focus: true,
            pointer: Pos2::ZERO,
            cursor: None,
        }
    }

    /// Notes the position of a mouse event. SDL gives it in the window's units, and `zoom` is how many
    /// of those units make one of egui's points.
    pub fn follow_mouse(&mut self, event: &SdlEvent, zoom: f32) {
        if let SdlEvent::MouseMotion { x, y, .. }
        | SdlEvent::MouseButtonDown { x, y, .. }
        | SdlEvent::MouseButtonUp { x, y, .. } = *event
        {
            self.pointer = egui::pos2(x as f32, y as f32) / zoom;
        }
    }

    /// Queues an event for egui. Call [`Self::follow_mouse`] first, since a mouse event uses `pointer`.
    pub fn add(&mut self, event: &SdlEvent) {
        match *event {
            SdlEvent::MouseMotion { .. } => self.events.push(Event::PointerMoved(self.pointer)),
            SdlEvent::MouseButtonDown { mouse_btn, .. } => self.add_click(mouse_btn, true),
            SdlEvent::MouseButtonUp { mouse_btn, .. } => self.add_click(mouse_btn, false),
            SdlEvent::MouseWheel {
                precise_x,
                precise_y,
                ..
            } => self.events.push(Event::MouseWheel {
                unit: egui::MouseWheelUnit::Line,
                // SDL's x is positive for scrolling to the right, and egui's for scrolling to the left.
                delta: egui::vec2(-precise_x, precise_y),
                phase: egui::TouchPhase::Move,
                modifiers: self.modifiers,
            }),
            SdlEvent::KeyDown {
                keycode, keymod, ..
            } => self.add_key(keycode, keymod, true),
            SdlEvent::KeyUp {
                keycode, keymod, ..
            } => self.add_key(keycode, keymod, false),
            SdlEvent::TextInput { ref text, .. } => self.events.push(Event::Text(text.clone())),
            SdlEvent::Window { win_event, .. } => match win_event {
                WindowEvent::Leave => self.events.push(Event::PointerGone),
                WindowEvent::FocusGained => self.set_focus(true),
                WindowEvent::FocusLost => self.set_focus(false),
                _ => {}
            },
            _ => {}
        }
    }

    /// Takes the input for one run of egui. `zoom` is as for [`Self::follow_mouse`].
    pub fn take(&mut self, zoom: f32) -> RawInput {
        let (width, height) = self.window.size();
        let size = egui::vec2(width as f32, height as f32) / zoom;
        let mut input = RawInput {
            screen_rect: Some(egui::Rect::from_min_size(Pos2::ZERO, size)),
            time: Some(now().as_secs_f64()),
            events: std::mem::take(&mut self.events),
            focused: self.has_focus,
            ..RawInput::default()
        };
        let viewport = input.viewports.entry(input.viewport_id).or_default();
        viewport.native_pixels_per_point = Some(pixels_per_unit(&self.window));
        input
    }

    /// Does what egui has asked for: copies text to the clipboard, and changes the cursor's shape.
    pub fn carry_out(&mut self, output: PlatformOutput) {
        for command in output.commands {
            if let OutputCommand::CopyText(text) = command {
                let clipboard = self.window.subsystem().clipboard();
                // SDL takes a C string, which cannot hold a NUL.
                let _ = clipboard.set_clipboard_text(&text.replace('\0', " "));
            }
        }
        let icon = output.cursor_icon;
        let is_new = self.cursor.as_ref().is_none_or(|(shown, _)| *shown != icon);
        if is_new && let Ok(cursor) = Cursor::from_system(system_cursor(icon)) {
            cursor.set();
            self.cursor = Some((icon, cursor));
        }
    }

    fn add_click(&mut self, button: MouseButton, pressed: bool) {
        let button = match button {
            MouseButton::Left => PointerButton::Primary,
            MouseButton::Right => PointerButton::Secondary,
            MouseButton::Middle => PointerButton::Middle,
            _ => return,
        };
        // Key presses usually go to the game and not to egui, so egui may have missed that
        // Shift is down. Ask SDL which modifiers are held.
        let held = self.window.subsystem().sdl().keyboard().mod_state();
        self.set_modifiers(held);
        self.events.push(Event::PointerButton {
            pos: self.pointer,
            button,
            pressed,
            modifiers: self.modifiers,
        });
    }

    fn add_key(&mut self, keycode: Option<Keycode>, held: Mod, pressed: bool) {
        self.set_modifiers(held);
        // Egui knows most keys by the names that SDL gives them, but not the keypad's Enter.
        let key = match keycode {
            Some(Keycode::KP_ENTER) => Some(Key::Enter),
            other => other.and_then(|it| Key::from_name(&it.name())),
        };
        let Some(key) = key else {
            return;
        };
        let is_shortcut = pressed && self.modifiers.command;
        self.events.push(match key {
            Key::C if is_shortcut => Event::Copy,
            Key::X if is_shortcut => Event::Cut,
            Key::V if is_shortcut => {
                let clipboard = self.window.subsystem().clipboard();
                Event::Paste(clipboard.clipboard_text().unwrap_or_default())
            }
            _ => Event::Key {
                key,
                physical_key: None,
                pressed,
                // Egui works out for itself whether a press is a repeat.
                repeat: false,
                modifiers: self.modifiers,
            },
        });
    }

    fn set_modifiers(&mut self, held: Mod) {
        let ctrl = held.intersects(Mod::LCTRLMOD | Mod::RCTRLMOD);
        let is_mac = cfg!(target_os = "macos");
        let mac_cmd = is_mac && held.intersects(Mod::LGUIMOD | Mod::RGUIMOD);
        self.modifiers = Modifiers {
            alt: held.intersects(Mod::LALTMOD | Mod::RALTMOD),
            ctrl,
            shift: held.intersects(Mod::LSHIFTMOD | Mod::RSHIFTMOD),
            mac_cmd,
            command: if is_mac { mac_cmd } else { ctrl },
        };
        self.events.push(Event::ModifiersChanged(self.modifiers));
    }

    fn set_focus(&mut self, has_focus: bool) {
        self.has_focus = has_focus;
        // A modifier may be released while another window has the focus, so none counts as held.
        self.set_modifiers(Mod::NOMOD);
        self.events.push(Event::WindowFocused(has_focus));
    }
}

fn system_cursor(icon: CursorIcon) -> SystemCursor {
    use CursorIcon::*;
    match icon {
        Text => SystemCursor::IBeam,
        PointingHand | Grab | Grabbing => SystemCursor::Hand,
        ResizeHorizontal | ResizeEast | ResizeWest | ResizeColumn => SystemCursor::SizeWE,
        ResizeVertical | ResizeNorth | ResizeSouth | ResizeRow => SystemCursor::SizeNS,
        _ => SystemCursor::Arrow,
    }
}
