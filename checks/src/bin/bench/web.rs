//! The demo and 10,000 sprites in a browser.

use std::path::PathBuf;

use checks::*;

use crate::games::Folder;
use crate::{median, table};

const SPRITES: &str = r#"
mod exports;
pub use exports::main;
use shared::prelude::*;
use shared::state::*;
fn start(_: &mut GameState, _: &Context) {}
fn load(_: &mut GameState, _: &Context) {}
fn unload(_: &mut GameState, _: &Context) {}
fn update(state: &mut GameState, _: &Input, _: &Context) { state.clock += 1.0; }
fn draw(state: &GameState, canvas: &mut Canvas) {
    for index in 0..10_000 {
        let at = vec2(((index * 7 + state.clock as u32) % 640) as f32, (index * 13 % 360) as f32);
        canvas.sprite(Sprite::frame("sprites.png", vec2(4.0, 4.0), index, at));
    }
}"#;

/// Notes the time at which the first frame has been drawn.
const FIRST_FRAME: &str = "{
    const request = requestAnimationFrame;
    window.requestAnimationFrame = (call) => request((time) => { call(time); window.firstFrame ??= performance.now(); });
}";

pub fn run() {
    let folder = Folder::kit("shipped");
    let ship = || {
        PathBuf::from(
            succeed(&mut cargo(&folder.0, &["ship", "--web"]))
                .lines()
                .last()
                .unwrap(),
        )
    };
    let zip = ship();
    let first_frame = |_| {
        let mut browser = Browser::start(&zip);
        // A player's browser has long since started.
        std::thread::sleep(std::time::Duration::from_secs(4));
        browser.inject(FIRST_FRAME);
        browser.open();
        browser.wait_until("window.firstFrame > 0");
        browser.eval("firstFrame").as_f64().unwrap()
    };
    table("On the web | Measured");
    println!(
        "| The demo's zip | {:.2} MiB |",
        zip.metadata().unwrap().len() as f64 / f64::from(1 << 20)
    );
    println!(
        "| Its first frame, with nothing cached | {:.0} ms |",
        median((0..5).map(first_frame).collect())
    );

    folder.write(LIB, SPRITES);
    let mut browser = Browser::start(&ship());
    // The driver's share is left out, as on the desktop.
    browser.inject(&format!("{STOPPED_CLOCK} for (const name of ['drawElements', 'bufferData']) WebGL2RenderingContext.prototype[name] = () => {{}};"));
    browser.open();
    let frames = "{ const began = performance.now(); tick(1000 / 60, 100); (performance.now() - began) / 100 }";
    let web = median(
        (0..21)
            .map(|_| browser.eval(frames).as_f64().unwrap())
            .collect(),
    );
    drop(browser);
    let desktop: f64 = crate::sprites::measure(10_000).iter().sum();
    let ratio = web / desktop;
    println!(
        "| Our share of a frame with 10,000 sprites | {web:.2} ms, beside {desktop:.2} ms on the desktop: {ratio:.1} times |"
    );
}
