//! The manual's examples for hecs and rapier.

use checks::*;

#[test]
fn hecs_and_rapier_are_rolled_back_rewound_and_reloaded_exactly() {
    let project = Project::fixture_in("other-crates");
    for (file, code) in code_blocks("docs/other-crates.md") {
        let before = std::fs::read_to_string(project.path(&file)).unwrap_or_default();
        let new = code
            .lines()
            .filter(|line| before.lines().all(|it| it != *line));
        project.write(
            &file,
            format!("{before}{}\n", new.collect::<Vec<_>>().join("\n")),
        );
    }
    project.write(
        "Cargo.lock",
        std::fs::read(template().join("checks/Cargo.lock")).unwrap(),
    );
    project.add(LIB, "items", "mod entities; mod physics;");
    project.add(LIB, "start", "physics::start(cx);");
    project.add(LIB, "update", "physics::update(cx); entities::update(cx);");
    project.add(LIB, "draw", "physics::draw(canvas);");
    // With the network, and with no limit on the time that a first build takes.
    succeed(&mut cargo(&project.root, &["build", "-p", "game"]));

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
