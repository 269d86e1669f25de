//! The manual's recipes for RON, Tiled and LDtk.

use checks::*;

use super::*;

const MAP: &str = "game/assets/maps/cave.tmx";
const TILESET: &str = "game/assets/tilesets/stone.tsx";

/// The second tile, with each of Tiled's flips: diagonal, vertical and horizontal.
fn map() -> String {
    let tiles: Vec<_> = (0..8_u32)
        .map(|flips| (flips << 29 | 2).to_string())
        .collect();
    let layer = |more: &str, tiles: &str| {
        format!(
            r#"<layer id="1" name="L" width="8" height="1" {more}><data encoding="csv">{tiles}</data></layer>"#
        )
    };
    format!(
        r#"<?xml version="1.0" encoding="UTF-8"?>
<map version="1.10" orientation="orthogonal" renderorder="right-down" width="8" height="1" tilewidth="2" tileheight="2">
 <tileset firstgid="1" source="../tilesets/stone.tsx"/>{}{}{}
 <objectgroup id="4" name="things"><object id="1" name="start" x="3" y="1"/></objectgroup>
</map>"#,
        layer("", &tiles.join(",")),
        layer(r#"offsety="4""#, "1,0,0,0,0,0,0,0"),
        layer(r#"visible="0""#, "1,1,1,1,1,1,1,1"),
    )
}

#[test]
fn each_recipe_reads_its_files_and_follows_a_save() {
    let project = Project::fixture_in("other-crates");
    // The first tile is grey, and the second has a colour in each corner.
    let corners = [[RED, GREEN], [BLUE, WHITE]];
    let tile = |x: u32, y: u32| {
        if x < 2 {
            [99; 3]
        } else {
            corners[y as usize][x as usize - 2]
        }
    };
    project.write("game/assets/art/tiles.png", png(4, 2, tile));
    project.write("game/assets/art/other.png", png(4, 2, |_, _| BLUE));
    project.write(MAP, map());
    let tileset = r#"<tileset version="1.10" name="stone" tilewidth="2" tileheight="2" tilecount="2" columns="2">
        <image source="../art/tiles.png" width="4" height="2"/></tileset>"#;
    project.write(TILESET, tileset);
    project.write("game/assets/world.ldtk", fixture_file("assets/world.ldtk"));
    project.add(LIB, "items", "mod map; mod weapons; mod world;");
    project.add(
        LIB,
        "update",
        r#"state.presses = weapons::weapon("sword", cx.assets()).unwrap().damage;"#,
    );
    let draw = r#"canvas.clear(Color::BLACK);
        map::draw(&map::read("maps/cave.tmx", canvas.assets()).unwrap(), canvas);
        let cave = map::read("maps/cave.tmx", canvas.assets()).unwrap();
        let start = map::place_of(&cave, "start").unwrap();
        assert!(map::has_tile(&cave, "L", start) && !map::has_tile(&cave, "L", -start));
        world::draw("Cave", canvas);"#;
    project.add(LIB, "draw", draw);
    project.build_with_examples("docs/content.md");

    let mut host = project.start(&[]);
    let picture = host.screenshot();
    for (flips, x, y) in (0..32).map(|it| (it / 4, it % 2, it / 2 % 2)) {
        // Tiled swaps the axes first, and so that is the last thing to undo.
        let (across, down) = (x ^ flips >> 2, y ^ flips >> 1 & 1);
        let (across, down) = if flips & 1 == 1 {
            (down, across)
        } else {
            (across, down)
        };
        assert_eq!(
            picture[(2 * flips + x, y)].0,
            tile(2 + across, down),
            "flips {flips}"
        );
    }
    assert_pixels(
        &picture,
        &[
            (1, 5, [99; 3]),
            (2, 5, BLACK),
            (20, 20, RED),
            (22, 20, GREEN),
            (24, 20, BLUE),
        ],
    );
    host.ok("step");
    assert_eq!(host.get("presses"), 3);

    let mut save = |file, from, to| {
        project.install(file, project.edited(file, from, to).as_bytes());
        host.wait_for("asset");
        host.ok("step");
        (host.screenshot(), host.get("presses"), host.take_events())
    };
    assert_eq!(save("game/assets/weapons.ron", "3", "4").1, 4);
    assert_pixels(&save(MAP, "1,0,0", "1,1,0").0, &[(2, 5, [99; 3])]);
    assert_pixels(&save(TILESET, "tiles.png", "other.png").0, &[(2, 5, BLUE)]);
    let (picture, _, events) = save(TILESET, "<image", "<image <");
    assert_pixels(&picture, &[(2, 5, BLUE)]);
    let failure = events.first().cloned().unwrap_or_else(|| host.next_event());
    assert_eq!(
        [&failure["event"], &failure["path"]],
        ["asset-failed", "tilesets/stone.tsx"]
    );
}
