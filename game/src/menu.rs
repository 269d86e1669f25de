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

const ITEMS: [Item; 4] = [Item::Music, Item::Effects, Item::Resume, Item::Quit];

impl Item {
    fn label(self) -> &'static str {
        match self {
            Self::Music => "Music",
            Self::Effects => "Effects",
            Self::Resume => "Resume",
            Self::Quit => "Quit",
        }
    }
}

/// How far one press moves a slider.
const NOTCH: f32 = 0.1;

/// Opens, runs and closes the menu. Returns whether it has taken this update from the game.
pub fn update(state: &mut GameState, input: &Input, cx: &Context) -> bool {
    let pad = &input.gamepads[0];
    let is_toggled = is_pressed(input, Key::Escape, Button::Start);
    let Some(menu) = &mut state.menu else {
        if is_toggled {
            state.menu = Some(Menu {
                last_mouse: input.mouse.position,
                ..Menu::fresh()
            });
        }
        return is_toggled;
    };

    let steps = read_steps(menu, input);
    let row = menu.row as i32 + steps.y;
    menu.row = row.rem_euclid(ITEMS.len() as i32) as usize;
    let is_clicked = follow_mouse(menu, &input.mouse);
    let is_confirmed = is_pressed(input, Key::Return, Button::South) || input.pressed(Key::Space);
    let is_chosen = is_clicked || is_confirmed;

    let item = ITEMS[menu.row];
    let before = state.volumes;
    match item {
        Item::Music => slide(&mut state.volumes.music, menu, steps.x),
        Item::Effects => slide(&mut state.volumes.effects, menu, steps.x),
        Item::Quit if is_chosen => cx.quit(),
        Item::Resume | Item::Quit => {}
    }
    if state.volumes != before {
        cx.save("volumes", &state.volumes);
    }
    // A sample, at each notch that the slider passes.
    if nearest_notch(state.volumes.effects) != nearest_notch(before.effects) {
        cx.play("twig.wav");
    }

    let is_resumed = is_chosen && item == Item::Resume;
    if is_toggled || is_resumed || pad.pressed(Button::East) {
        state.menu = None;
    }
    true
}

fn is_pressed(input: &Input, key: Key, button: Button) -> bool {
    input.pressed(key) || input.gamepads[0].pressed(button)
}

/// How many steps the player has asked to go, across and down.
fn read_steps(menu: &mut Menu, input: &Input) -> IVec2 {
    let presses = |key, button| i32::from(is_pressed(input, key, button));
    let mut steps = ivec2(
        presses(Key::Right, Button::Right) - presses(Key::Left, Button::Left),
        presses(Key::Down, Button::Down) - presses(Key::Up, Button::Up),
    );
    // The stick gives one step as it is pushed, and no more while it is held.
    let stick = input.gamepads[0].left_stick().round().as_ivec2();
    if stick.x != menu.last_stick.x {
        steps.x += stick.x;
    }
    if stick.y != menu.last_stick.y {
        steps.y += stick.y;
    }
    menu.last_stick = stick;
    steps
}

/// Lets the mouse choose a row and take hold of its slider. Returns whether it has clicked a row.
fn follow_mouse(menu: &mut Menu, mouse: &Mouse) -> bool {
    let hovered = (0..ITEMS.len()).find(|&row| row_area(row).contains(mouse.position));
    let is_clicked = mouse.pressed(MouseButton::Left) && hovered.is_some();
    if !mouse.held(MouseButton::Left) {
        menu.is_dragging = false;
    }
    // A mouse that lies still leaves the choice to the keys, and one that drags keeps its slider.
    let is_active = is_clicked || mouse.position != menu.last_mouse;
    if is_active && !menu.is_dragging {
        menu.row = hovered.unwrap_or(menu.row);
    }
    let is_on_slider = track(menu.row).grown(6.0).contains(mouse.position);
    if is_clicked && is_on_slider {
        menu.is_dragging = true;
    }
    menu.last_mouse = mouse.position;
    is_clicked
}

/// Moves the chosen row's slider to the mouse that drags it, or else by some notches.
fn slide(volume: &mut f32, menu: &Menu, notches: i32) {
    let wanted = if menu.is_dragging {
        let track = track(menu.row);
        (menu.last_mouse.x - track.x) / track.width
    } else {
        *volume + notches as f32 * NOTCH
    };
    *volume = wanted.clamp(0.0, 1.0);
}

fn nearest_notch(volume: f32) -> f32 {
    (volume / NOTCH).round()
}

pub fn draw(menu: &Menu, volumes: Volumes, canvas: &mut Canvas) {
    canvas.rect(Rect::at(Vec2::ZERO, SCREEN), SHADOW.faded(0.8));
    let centered = |size, color| TextStyle {
        align: Align::Center,
        ..TextStyle::new(size, color)
    };
    canvas.text("PAUSED", vec2(SCREEN.x / 2.0, 34.0), centered(16.0, AMBER));
    for (row, item) in ITEMS.into_iter().enumerate() {
        let area = row_area(row);
        let label = item.label();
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
        draw_slider(track(row), volume, color, canvas);
    }
}

fn draw_slider(track: Rect, volume: f32, color: Color, canvas: &mut Canvas) {
    let filled = Rect::new(track.x, track.y, track.width * volume, track.height);
    let knob = vec2(filled.right(), track.center().y);
    canvas.rect(track, CREAM.faded(0.25));
    canvas.rect(filled, color);
    canvas.rect(Rect::centered(knob, vec2(4.0, 10.0)), color);
}

/// Both `update` and `draw` take the layout from here, so they agree.
fn row_area(row: usize) -> Rect {
    let center = vec2(SCREEN.x / 2.0, 72.0 + 20.0 * row as f32);
    Rect::centered(center, vec2(160.0, 18.0))
}

/// The line that a row's slider moves along.
fn track(row: usize) -> Rect {
    let area = row_area(row);
    Rect::new(area.right() - 90.0, area.center().y - 1.0, 80.0, 2.0)
}
