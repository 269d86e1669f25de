//! The same moving sprites in a shipped game and in macroquad, each in a window of 640 by 360.

use std::process::Command;

use checks::*;

use crate::games::Folder;
use crate::program::Program;
use crate::{between, median, table};

const FRAMES: u32 = 60;

/// Both games call this in each frame, for its number, how many sprites to draw and their angle.
/// Every so many frames, it prints the processor time so far.
const COUNT_FRAME: &str = r#"
fn count_frame() -> (u32, u32, f32) {
    static FRAME: std::sync::atomic::AtomicU32 = std::sync::atomic::AtomicU32::new(0);
    let frame = FRAME.fetch_add(1, std::sync::atomic::Ordering::Relaxed);
    if frame % FRAMES == 0 {
        println!("stat {}", std::fs::read_to_string("/proc/self/stat").unwrap().trim());
    }
    let [sprites, angle] = ["SPRITES", "ANGLE"].map(|it| std::env::var(it).unwrap());
    (frame, sprites.parse().unwrap(), angle.parse().unwrap())
}"#;

const IN_KINDLING: &str = r#"
mod exports;
pub use exports::main;
use shared::prelude::*;
use shared::state::*;
fn start(_: &mut GameState, _: &Context) {}
fn load(_: &mut GameState, cx: &Context) { cx.set_window_size(uvec2(640, 360)); }
fn unload(_: &mut GameState, _: &Context) {}
fn update(_: &mut GameState, _: &Input, _: &Context) {}
fn draw(_: &GameState, canvas: &mut Canvas) {
    let (frame, sprites, rotation) = count_frame();
    for index in 0..sprites {
        let at = vec2(((index * 7 + frame) % 640) as f32, (index * 13 % 360) as f32);
        canvas.sprite(Sprite { rotation, ..Sprite::frame("bat.png", vec2(4.0, 4.0), index, at) });
    }
}"#;

const IN_MACROQUAD: &str = r#"
use macroquad::prelude::*;
fn window() -> Conf { Conf { window_width: 640, window_height: 360, ..Conf::default() } }
#[macroquad::main(window)]
async fn main() {
    let bat = Texture2D::from_file_with_format(include_bytes!("../bat.png"), None);
    bat.set_filter(FilterMode::Nearest);
    loop {
        let (frame, sprites, rotation) = count_frame();
        for index in 0..sprites {
            let at = vec2(((index * 7 + frame) % 640) as f32, (index * 13 % 360) as f32) - 2.0;
            let source = Some(Rect::new((index % 2 * 4) as f32, 0.0, 4.0, 4.0));
            draw_texture_ex(&bat, at.x, at.y, WHITE, DrawTextureParams { source, rotation, ..Default::default() });
        }
        next_frame().await;
    }
}"#;

pub fn run() {
    let (counter, bat) = (
        COUNT_FRAME.replace("FRAMES", &FRAMES.to_string()),
        fixture_file("assets/paletted.png"),
    );
    let ours = Folder::kit("shipped");
    ours.write(LIB, format!("{IN_KINDLING}{counter}"));
    ours.write("game/assets/bat.png", &bat);
    let shipped = succeed(&mut cargo(&ours.0, &["ship"]));

    let theirs = Folder::named("macroquad");
    let package = crate::peers::package("peer", "macroquad = \"=0.4.16\"");
    theirs.write(
        "Cargo.toml",
        format!("[workspace]\n{package}[profile.release]\nlto = \"thin\"\n"),
    );
    theirs.write("src/main.rs", format!("{IN_MACROQUAD}{counter}"));
    theirs.write("bat.png", &bat);
    succeed(&mut cargo(&theirs.0, &["build", "--release"]));

    let programs = [
        shipped.lines().last().unwrap().into(),
        theirs.0.join("target/release/peer"),
    ];
    let display = Display::start();
    table(
        "Sprites | Angle | From frame to frame, ms | macroquad | Ratio | Processor time, ms | macroquad | Ratio",
    );
    // The shorter a run, the more it varies.
    for (scene @ [sprites, angle], rounds) in [
        (["10000", "0"], 15),
        (["100000", "0"], 3),
        (["10000", "0.5"], 7),
    ] {
        let mut samples: [[Vec<f64>; 2]; 2] = Default::default();
        for (program, [busy, passed]) in (0..rounds)
            .flat_map(|_| 0..2)
            .map(|it| (it, measure(&programs[it], scene, &display)))
        {
            samples[program][0].push(busy);
            samples[program][1].push(passed);
        }
        let [[busy, passed], [their_busy, their_passed]] = samples.map(|it| it.map(median));
        let [passed, busy] = [(passed, their_passed), (busy, their_busy)]
            .map(|(ours, theirs)| format!("{ours:.1} | {theirs:.1} | {:.2}", ours / theirs));
        println!("| {sprites} | {angle} | {passed} | {busy} |");
    }
    println!(
        "\nKindling draws at most 60 frames a second. At 16.7 ms, compare the processor time."
    );
}

/// The processor time of a frame and the time that passes in one, in milliseconds.
fn measure(program: &std::path::Path, [sprites, angle]: [&str; 2], display: &Display) -> [f64; 2] {
    let mut command = Command::new(program);
    command
        .env("DISPLAY", &display.name)
        .envs([("SPRITES", sprites), ("ANGLE", angle)]);
    let mut program = Program::start(command);
    let [_, (began, before), _, (ended, after)] = [(); 4].map(|()| program.wait_for("stat "));
    // These fields are the user and the system time, in hundredths of a second.
    let busy = |stat: &str| -> f64 {
        let fields = stat.rsplit(')').next().unwrap().split_whitespace();
        fields
            .skip(11)
            .take(2)
            .map(|it| 10.0 * it.parse::<f64>().unwrap())
            .sum()
    };
    [busy(&after) - busy(&before), between(began, ended)].map(|it| it / f64::from(2 * FRAMES))
}
