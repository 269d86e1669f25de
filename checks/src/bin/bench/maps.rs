//! What a map's size costs: in drawing, in loading, and in the wait for an edit.

use std::path::Path;

use checks::*;
use image::RgbaImage;
use shared::Rng;

use crate::contender::Contender;
use crate::games::{Folder, Game};
use crate::reload::ROUNDS;
use crate::side_by_side::{random_line, start_a_run};
use crate::turns::by_turns;
use crate::{median, table, time};

const DEPENDENCY: &str = "[dependencies]\nmaps = { path = \"../shared/maps\" }";
const MAP: &str = "game/assets/map.tmx";
const LAYERS: u32 = 5;
const DRAWS: u32 = 20;

/// The side of each map, in cells. The last has ten times the cells of the one before.
const SIDES: [u32; 3] = [100, 316, 1000];

/// Draws a view of the map whose side is `x`.
const CODE: &str = r#"fn show(state: &GameState, canvas: &mut Canvas) {
    let map = maps::load(canvas.assets(), &format!("{}.tmx", state.x)).unwrap();
    let camera = Camera::new(vec2(803.0, 805.0), vec2(320.0, 180.0));
    canvas.with_camera(camera, |canvas| map.draw(canvas, 0.0));
}"#;

pub fn run() {
    table("Work | Small, ms | Large, ms | Ratio");
    let row = |work: &str, small: f64, large: f64| {
        println!(
            "| {work} | {small:.2} | {large:.2} | {:.2} |",
            large / small
        );
    };
    let project = with_maps();
    let mut host = project.start(&["--no-autosave"]);
    let [small, large] = draw_times(&mut host);
    row("Drawing a view, 100 and 1,000 cells a side", small, large);
    let [tenth, whole] = load_times(&project, &mut host);
    row("Loading, 316 and 1,000 cells a side", tenth, whole);
    drop((host, project));
    println!();
    edits();
}

/// A map whose every cell has a random tile, in Tiled's default encoding.
fn map(side: u32) -> String {
    let mut rng = Rng::new(1);
    let size = format!(r#"width="{side}" height="{side}""#);
    let tile_size = r#"tilewidth="16" tileheight="16""#;
    let mut text = format!(
        r#"<map version="1.10" orientation="orthogonal" {size} {tile_size}>
        <tileset firstgid="1" {tile_size}><image source="sheet.png"/></tileset>"#
    );
    for _ in 0..LAYERS {
        let cells = (0..side * side).map(|_| rng.int(1..257).to_string());
        let cells = Vec::from_iter(cells).join(",");
        text += &format!(r#"<layer {size}><data encoding="csv">{cells}</data></layer>"#);
    }
    text + "</map>"
}

/// In each update, this game draws the map whose side is `x`, as many times as `presses` says.
fn with_maps() -> Project {
    let project = Project::fixture_in("maps");
    project.allow_maps();
    project.edit("game/Cargo.toml", "[dependencies]", DEPENDENCY);
    for side in SIDES {
        project.write(&format!("game/assets/{side}.tmx"), map(side));
    }
    save_sheet(&project.root);
    project.add(LIB, "items", CODE);
    let update = "for _ in 0..state.presses { cx.debug(|canvas| show(state, canvas)); }";
    project.add(LIB, "update", update);
    // With the network, and with no limit on the time that a first build takes.
    succeed(&mut cargo(&project.root, &["build", "-p", "game"]));
    project
}

/// The median time of some work with each of two maps, by turns.
fn with_each(
    host: &mut Host,
    sides: [u32; 2],
    mut work: impl FnMut(&mut Host, u32) -> f64,
) -> [f64; 2] {
    let mut samples = [Vec::new(), Vec::new()];
    for _ in 0..15 {
        for (side, samples) in sides.into_iter().zip(&mut samples) {
            host.ok(&format!("set x {side}"));
            samples.push(work(host, side));
        }
    }
    samples.map(median)
}

/// From the game's call until the host has the draw calls.
fn draw_times(host: &mut Host) -> [f64; 2] {
    host.ok(&format!("set presses {DRAWS}"));
    with_each(host, [100, 1000], |host, _| {
        time(|| host.ok("step")) / f64::from(DRAWS)
    })
}

/// The update after a save of the map.
fn load_times(project: &Project, host: &mut Host) -> [f64; 2] {
    host.ok("set presses 1");
    with_each(host, [316, 1000], |host, side| {
        let file = format!("game/assets/{side}.tmx");
        project.install(&file, (project.read(&file) + " ").as_bytes());
        host.wait_for("asset");
        time(|| host.ok("step"))
    })
}

/// A line edit in Two Torches, beside the same game with a map behind it.
fn edits() {
    let mut without = Contender::kindling("two-torches", Game::TwoTorches);
    let mut with = two_torches_with_map();
    start_a_run(&mut without);
    start_a_run(&mut with);
    table("A line in Two Torches | With no map, ms | With the map, ms | Ratio");
    for (side, rounds) in [(100, 2 * ROUNDS), (1000, ROUNDS / 2)] {
        with.folder.write(MAP, map(side));
        let times = by_turns(
            rounds,
            [
                &mut |round| random_line(&mut without, round),
                &mut |round| random_line(&mut with, round),
            ],
        );
        let [without, with] = times.map(median);
        let ratio = with / without;
        println!("| {side} cells a side | {without:.0} | {with:.0} | {ratio:.2} |");
    }
}

fn two_torches_with_map() -> Contender {
    let folder = Folder::kit("two-torches-with-map");
    folder.install(Game::TwoTorches);
    folder.edit("game/Cargo.toml", "[dependencies]", DEPENDENCY);
    folder.write(MAP, map(100));
    save_sheet(&folder.0);
    // The map is loaded before the line that says that an edit has arrived.
    let load = r#"maps::load(cx.assets(), "map.tmx").unwrap();"#;
    folder.edit(LIB, "show(1000);", &format!("{load}\nshow(1000);"));
    let start = "canvas: &mut Canvas) {";
    let draw = r#"maps::load(canvas.assets(), "map.tmx").unwrap().draw(canvas, 0.0);"#;
    folder.edit(LIB, start, &format!("{start}\n{draw}"));
    Contender::hosted(folder)
}

/// Gives a project the picture of [`map`]'s 256 tiles.
fn save_sheet(root: &Path) {
    let file = root.join("game/assets/sheet.png");
    RgbaImage::new(256, 256).save(file).unwrap();
}
