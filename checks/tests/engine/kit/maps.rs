//! The manual's platformer, under a real host. All else about maps is tested in `shared/maps/tests`.

use checks::*;
use serde_json::json;

use super::*;

const MAP: &str = "game/assets/cave.tmx";

/// The start is above a coin, which is above a red floor.
const CAVE: &str = r#"<map version="1.10" orientation="orthogonal" width="1" height="4" tilewidth="8" tileheight="8">
    <tileset firstgid="1" tilewidth="8" tileheight="8"><image source="tiles.png"/></tileset>
    <layer name="walls" width="1" height="4"><data encoding="csv">0,0,1,0</data></layer>
    <objectgroup name="coins">
        <object id="1" name="start" x="2" y="0"><point/></object>
        <object id="2" type="coin" gid="2" x="0" y="14"/>
    </objectgroup>
</map>"#;

/// `x` is the height of a box of 4 by 4, which falls a pixel in each update.
fn falling() -> (Project, Host) {
    let project = Project::fixture_in("maps");
    project.allow_maps();
    project.write(MAP, CAVE);
    let tiles = png(16, 8, |x, _| if x < 8 { RED } else { GREEN });
    project.write("game/assets/tiles.png", tiles);
    project.add(STATE, "fields", "pub taken: Vec<String>,");
    project.add(LIB, "items", "mod level;");
    project.add(
        LIB,
        "start",
        "state.x = level::start(cx.assets()).unwrap().y;",
    );
    let update = "let body = Rect::new(2.0, state.x, 4.0, 4.0);
        state.x = level::walk(cx.assets(), body, Vec2::Y, &mut state.taken).unwrap().body.y;";
    project.add(LIB, "update", update);
    let draw = "canvas.clear(Color::BLACK); level::draw(canvas, &state.taken, 0.0);";
    project.add(LIB, "draw", draw);
    project.build_with_examples("docs/maps.md");
    let host = project.start(&[]);
    (project, host)
}

#[test]
fn the_manuals_player_takes_a_coin_and_lands() {
    let (_project, mut host) = falling();
    assert_pixels(&host.screenshot(), &[(4, 10, GREEN), (4, 20, RED)]);
    host.ok("step 30");
    assert_eq!(
        [host.get("x"), host.get("taken")],
        [json!(12.0), json!(["2"])]
    );
    assert_pixels(&host.screenshot(), &[(4, 10, BLACK), (4, 20, RED)]);
}

#[test]
fn a_saved_map_changes_the_game_and_a_broken_one_is_survived_through_a_reload() {
    let (project, mut host) = falling();
    project.install(MAP, CAVE.replace("0,0,1,0", "0,0,0,1").as_bytes());
    host.wait_for("asset");
    host.ok("step");
    project.install(MAP, CAVE.replace("0,0,1,0", "0,0,9,0").as_bytes());
    host.wait_for("asset");
    host.ok("step");
    assert_says(
        &host.wait_for("asset-failed")["reason"],
        "past the end of `tiles.png`",
    );

    project.set_version(2);
    host.reloaded();
    host.ok("step 30");
    assert_eq!(host.get("x"), 20.0);
}

#[test]
fn a_game_that_does_not_name_maps_needs_none_of_its_crates() {
    let arguments = "tree --locked -p game -p host --all-features -e normal,build --prefix none";
    let arguments: Vec<_> = arguments.split(' ').collect();
    let tree = succeed(&mut cargo(&template(), &arguments));
    let has = |name: &str| tree.lines().any(|it| it.starts_with(&format!("{name} v")));
    assert!(has("kit"), "{tree}");
    for name in ["maps", "tiled", "ldtk2", "quick-xml", "ruzstd"] {
        assert!(!has(name), "the game needs `{name}`");
    }
}
