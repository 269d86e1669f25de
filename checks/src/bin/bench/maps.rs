//! What a map's size costs: in drawing, in loading, and in the wait for an edit.

use checks::*;
use image::RgbaImage;
use shared::Rng;

use crate::turns::by_turns;
use crate::{median, table, time};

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
    table("A line edit | ms | Ratio");
    let [without, small, large] = edit_times();
    for (game, wait) in [
        ("With no map", without),
        ("With a map of 100 cells a side", small),
        ("With one of 1,000", large),
    ] {
        println!("| {game} | {wait:.0} | {:.2} |", wait / without);
    }
}

/// A map whose every cell has a random tile, in Tiled's default encoding.
fn map(side: u32) -> String {
    let mut rng = Rng::new(1);
    let size = format!(r#"width="{side}" height="{side}""#);
    let tile_size = r#"tilewidth="16" tileheight="16""#;
    let mut text = format!(
        r#"<map version="1.10" orientation="orthogonal" {size} {tile_size}>
        <tileset firstgid="1" {tile_size}><image source="tiles.png"/></tileset>"#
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
    let dependency = "[dependencies]\nmaps = { path = \"../shared/maps\" }";
    project.edit("game/Cargo.toml", "[dependencies]", dependency);
    for side in SIDES {
        project.write(&format!("game/assets/{side}.tmx"), map(side));
    }
    let tiles = project.path("game/assets/tiles.png");
    RgbaImage::new(256, 256).save(tiles).unwrap();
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

/// From a save until the new code has run an update: with no map, the small one and the large one.
fn edit_times() -> [f64; 3] {
    let projects = [Project::fixture(), with_maps(), with_maps()];
    let mut hosts = projects.each_ref().map(Project::start_direct);
    for (host, side) in hosts[1..].iter_mut().zip([100, 1000]) {
        host.ok(&format!("set x {side}"));
        host.ok("set presses 1");
    }
    let edit = |project: &Project, host: &mut Host, round: usize| {
        project.set_version(round as u32 + 2);
        time(|| {
            host.wait_for("loaded");
            host.ok("step")
        })
    };
    let [without, small, large] = &mut hosts;
    let samples = by_turns(
        15,
        [
            &mut |round| edit(&projects[0], without, round),
            &mut |round| edit(&projects[1], small, round),
            &mut |round| edit(&projects[2], large, round),
        ],
    );
    samples.map(median)
}
