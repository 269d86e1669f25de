//! The manual's examples for hecs and rapier.

use checks::*;

#[test]
fn hecs_and_rapier_are_rolled_back_rewound_and_reloaded_exactly() {
    let project = Project::fixture_in("other-crates");
    project.add(LIB, "items", "mod entities; mod physics;");
    project.add(LIB, "start", "physics::start(cx);");
    project.add(LIB, "update", "physics::update(cx); entities::update(cx);");
    project.add(LIB, "draw", "physics::draw(canvas);");
    project.build_with_examples("docs/other-crates.md");

    let mut host = project.start(&[]);
    let everything = |host: &mut Host| (host.screenshot(), host.get("WORLD"));
    let at_start = everything(&mut host);
    host.ok("step 150");
    let expected = everything(&mut host);
    assert!(expected.0 != at_start.0 && expected.1["rows"].as_array().unwrap().len() > 10);

    host.ok("seek 60");
    host.ok("step 40");
    project.set_trap("update segfault");
    host.error("step");
    host.wait_for("fault");
    project.set_trap("");
    project.add(LIB, "items", "// Mended.");
    assert_eq!(host.reloaded(), "");
    host.ok("step 50");
    assert!(everything(&mut host) == expected);
    host.ok("determinism 30");
}

#[test]
fn a_hecs_component_that_the_row_lacks_is_a_fault() {
    let project = Project::fixture_in("other-crates");
    project.add(LIB, "items", "mod entities;");
    project.add(LIB, "update", "entities::update(cx);");
    project.build_with_examples("docs/other-crates.md");
    let spawn = "world.spawn((Position(Vec2::ZERO), ";
    project.edit("game/src/entities.rs", spawn, &format!("{spawn}true, "));

    let mut host = project.start(&[]);
    host.error("step");
    let message = &host.wait_for("fault")["message"];
    assert_says(message, "has a component that `Row` lacks");
}
