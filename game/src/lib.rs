//! A small game: Space starts it, and the arrow keys collect coins. Edit it while it runs.

mod exports;

use shared::prelude::*;
use shared::state::*;

const SCREEN: Rect = Rect::new(0.0, 0.0, 640.0, 360.0);
const PLAYER_SPEED: f32 = 180.0;
const PLAYER_COLOR: Color = Color::hex(0xffa040);
const COIN_RADIUS: f32 = 6.0;

/// Rings that spread from collected coins: where, and for how many seconds so far.
#[live_static]
static RIPPLES: List<(Vec2, f32), 16>;

/// Called once on a fresh state, before `load`.
fn start(state: &mut GameState, _cx: &Context) {
    while state.coins.push(somewhere(&mut state.rng)).is_ok() {}
}

/// Called whenever a library takes over, and whenever the state has been migrated.
fn load(_state: &mut GameState, _cx: &Context) {}

/// Called 60 times a second.
fn update(state: &mut GameState, input: &Input, cx: &Context) {
    let Mode::Playing { seconds } = &mut state.mode else {
        if input.pressed(Key::Space) {
            state.mode = Mode::Playing { seconds: 0.0 };
        }
        return;
    };
    *seconds += STEP;

    let direction = vec2(
        input.axis(Key::Left, Key::Right),
        input.axis(Key::Up, Key::Down),
    );
    state.player += direction.normalize_or_zero() * PLAYER_SPEED * STEP;
    state.player = state.player.clamp(Vec2::ZERO, SCREEN.size());

    let mut ripples = RIPPLES.write(cx);
    for coin in &mut state.coins {
        if body(state.player).overlaps_circle(*coin, COIN_RADIUS) {
            state.score += 1;
            let _ = ripples.push((*coin, 0.0));
            *coin = somewhere(&mut state.rng);
        }
    }
    ripples.retain_mut(|(_, age)| {
        *age += STEP;
        *age < 0.5
    });
}

/// Called once for each picture shown.
fn draw(state: &GameState, canvas: &mut Canvas) {
    canvas.clear(Color::hex(0x1c1a2e));
    for &coin in &state.coins {
        canvas.circle(coin, COIN_RADIUS, Color::YELLOW);
    }
    for &(center, age) in RIPPLES.read(canvas).iter() {
        canvas.circle(center, 60.0 * age, Color::YELLOW.faded(0.5 - age));
    }
    canvas.rect(body(state.player), PLAYER_COLOR);
    canvas.rect(
        Rect::new(0.0, 0.0, 8.0 * state.score as f32, 4.0),
        Color::WHITE,
    );
    if let Mode::Title = state.mode {
        canvas.rect(SCREEN, Color::BLACK.faded(0.6));
    }
}

/// Called before a healthy library is replaced, and on quitting.
fn unload(_state: &mut GameState, _cx: &Context) {}

fn body(center: Vec2) -> Rect {
    Rect::centered(center, vec2(20.0, 20.0))
}

fn somewhere(rng: &mut Rng) -> Vec2 {
    vec2(rng.float(0.0..SCREEN.width), rng.float(0.0..SCREEN.height))
}
