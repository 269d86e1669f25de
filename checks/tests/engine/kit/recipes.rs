//! The manual's recipe for RON.

use checks::*;

#[test]
fn the_recipe_reads_its_file_and_follows_a_save() {
    const FILE: &str = "game/assets/weapons.ron";
    let project = Project::fixture_in("other-crates");
    project.add(LIB, "items", "mod weapons;");
    project.add(
        LIB,
        "update",
        r#"state.presses = weapons::weapon("sword", cx.assets()).unwrap().damage;"#,
    );
    project.build_with_examples("docs/content.md");

    let mut host = project.start(&[]);
    host.ok("step");
    assert_eq!(host.get("presses"), 3);

    project.install(FILE, project.edited(FILE, "3", "4").as_bytes());
    host.wait_for("asset");
    host.ok("step");
    assert_eq!(host.get("presses"), 4);
}
