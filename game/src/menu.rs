//! The pause menu: two volume sliders and two buttons, for the mouse, the keys and a gamepad.

use shared::prelude::*;
use shared::state::*;

use crate::SCREEN;
use crate::hud::{AMBER, CREAM, SHADOW};

#[derive(Clone, Copy, PartialEq)]
enum Item {
    Music,
    Effects,
    Resume,
    Quit,
}

const ITEMS: [(Item, &str); 4] = [
    (Item::Music, "Music"),
    (Item::Effects, "Effects"),
    (Item::Resume, "Resume"),
    (Item::Quit, "Quit"),
];

/// How far one press moves a slider.
const NOTCH: f32 = 0.1;

/// Opens, runs and closes the menu. Returns whether it has taken this update from the game.
pub fn update(state: &mut GameState, input: &Input, cx: &Context) -> bool {
    let pad = &input.gamepads[0];
    let is_toggled = input.pressed(Key::Escape) || pad.pressed(Button::Start);
    let Some(menu) = &mut state.menu else {
        state.menu = is_toggled.then(|| Menu {
            last_mouse: input.mouse.position,
            ..Menu::fresh()
        });
        return is_toggled;
    };

    // The keys, the cross and the stick each move one step at a time.
    let stick = pad.left_stick().round().as_ivec2();
    let flick = IVec2::select(stick.cmpne(menu.last_stick), stick, IVec2::ZERO);
    let pressed = |key, button| i32::from(input.pressed(key) || pad.pressed(button));
    let across = pressed(Key::Right, Button::Right) - pressed(Key::Left, Button::Left) + flick.x;
    let down = pressed(Key::Down, Button::Down) - pressed(Key::Up, Button::Up) + flick.y;
    menu.row = (menu.row as i32 + down).rem_euclid(ITEMS.len() as i32) as usize;

    // A mouse that lies still leaves the choice to them, and one that drags keeps its slider.
    let mouse = input.mouse.position;
    let hovered = (0..ITEMS.len()).find(|&row| row_area(row).contains(mouse));
    let is_clicked = input.mouse.pressed(MouseButton::Left) && hovered.is_some();
    menu.is_dragging &= input.mouse.held(MouseButton::Left);
    if !menu.is_dragging && (is_clicked || mouse != menu.last_mouse) {
        menu.row = hovered.unwrap_or(menu.row);
    }
    menu.is_dragging |= is_clicked && track(menu.row).grown(6.0).contains(mouse);
    (menu.last_mouse, menu.last_stick) = (mouse, stick);

    let (item, track, before) = (ITEMS[menu.row].0, track(menu.row), state.volumes);
    let slide = |volume: &mut f32| {
        let wanted = match menu.is_dragging {
            true => (mouse.x - track.x) / track.width,
            false => *volume + across as f32 * NOTCH,
        };
        *volume = wanted.clamp(0.0, 1.0);
    };
    let is_chosen =
        is_clicked || pressed(Key::Return, Button::South) > 0 || input.pressed(Key::Space);
    match item {
        Item::Music => slide(&mut state.volumes.music),
        Item::Effects => slide(&mut state.volumes.effects),
        Item::Quit if is_chosen => cx.quit(),
        Item::Resume | Item::Quit => {}
    }
    if state.volumes != before {
        cx.save("volumes", &state.volumes);
    }
    // A sample, at each notch that the slider passes.
    if (state.volumes.effects / NOTCH).round() != (before.effects / NOTCH).round() {
        cx.play("twig.wav");
    }
    if is_toggled || pad.pressed(Button::East) || (is_chosen && item == Item::Resume) {
        state.menu = None;
    }
    true
}

pub fn draw(menu: &Menu, volumes: Volumes, canvas: &mut Canvas) {
    canvas.rect(Rect::at(Vec2::ZERO, SCREEN), SHADOW.faded(0.8));
    let centered = |size, color| TextStyle {
        align: Align::Center,
        ..TextStyle::new(size, color)
    };
    canvas.text("PAUSED", vec2(SCREEN.x / 2.0, 34.0), centered(16.0, AMBER));
    for (row, (item, label)) in ITEMS.into_iter().enumerate() {
        let (area, track) = (row_area(row), track(row));
        let color = if row == menu.row { AMBER } else { CREAM };
        if row == menu.row {
            canvas.rect_outline(area, 1.0, AMBER.faded(0.5));
        }
        let volume = match item {
            Item::Music => volumes.music,
            Item::Effects => volumes.effects,
            Item::Resume | Item::Quit => {
                canvas.text(label, area.center() - vec2(0.0, 4.0), centered(8.0, color));
                continue;
            }
        };
        canvas.text(label, area.top_left() + 5.0, TextStyle::new(8.0, color));
        let filled = Rect::new(track.x, track.y, track.width * volume, track.height);
        let knob = vec2(filled.right(), track.center().y);
        canvas.rect(track, CREAM.faded(0.25));
        canvas.rect(filled, color);
        canvas.rect(Rect::centered(knob, vec2(4.0, 10.0)), color);
    }
}

/// Both `update` and `draw` take the layout from here, so they agree.
fn row_area(row: usize) -> Rect {
    let center = vec2(SCREEN.x / 2.0, 72.0 + 20.0 * row as f32);
    Rect::centered(center, vec2(160.0, 18.0))
}

fn track(row: usize) -> Rect {
    let area = row_area(row);
    Rect::new(area.right() - 90.0, area.center().y - 1.0, 80.0, 2.0)
}
