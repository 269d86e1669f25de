//! The manual says what the product does.

use std::fs;
use std::path::Path;

use checks::*;

fn read(file: &str) -> String {
    fs::read_to_string(template().join(file)).unwrap()
}

/// Does as the tutorial says: each item replaces its namesake, or is added.
fn with_items(source: &str, block: &str) -> String {
    let split = |text: &str| {
        text.trim_end()
            .split("\n\n")
            .map(str::to_owned)
            .collect::<Vec<_>>()
    };
    let name = |item: &str| {
        let line = item
            .lines()
            .find(|it| it.starts_with("fn ") || it.starts_with("pub struct "))?;
        line.split(['(', '{']).next().map(str::to_owned)
    };
    let mut items = split(source);
    for item in split(block) {
        let tests = items.iter().position(|it| it.starts_with("#[cfg(test)]"));
        match items
            .iter()
            .position(|it| name(it).is_some() && name(it) == name(&item))
        {
            Some(index) => items[index] = item,
            None => items.insert(tests.unwrap_or(items.len()), item),
        }
    }
    items.join("\n\n") + "\n"
}

#[test]
fn the_tutorial_works_without_one_restart() {
    let project = Project::fixture();
    project.write(LIB, read("template/blank/game/src/lib.rs"));
    project.write(STATE, read("template/blank/state.rs"));
    let mut blocks = code_blocks("docs/tutorial.md").into_iter();
    let mut save_next = || {
        let (file, code) = blocks.next().unwrap();
        let is_rust = file.ends_with(".rs");
        project.write(
            &file,
            if is_rust {
                with_items(&project.read(&file), &code)
            } else {
                code
            },
        );
    };
    let mut host = project.start(&[]);
    host.ok("press Right");
    host.ok("step 30");
    host.ok("release Right");
    let position = host.get("position");

    save_next();
    host.reloaded();
    assert_eq!(host.screenshot()[(420, 180)].0, [0, 255, 255]);

    save_next();
    assert_says(host.reloaded(), "stars: added");
    save_next();
    host.reloaded();
    host.ok("tune star_chance 0.3");
    assert_eq!(host.ok("tune-save")["saved"][0], "star_chance");
    host.ok("step 600");
    let points = host.get("points");
    assert_ne!(points, 0);

    save_next();
    assert_says(&host.wait_for("fault")["message"], "out of bounds");
    save_next();
    host.reloaded();
    assert_eq!(
        (host.get("points"), host.get("position")),
        (points.clone(), position)
    );

    host.ok("trail 2");
    host.ok("seek 570");
    assert_ne!(host.ok("status")["ghosts"], 0);
    host.ok("step 60");

    save_next();
    save_next();
    host.reloaded();
    let picture = host.screenshot();
    project.write("game/assets/goal.txt", "Go!");
    eventually("the new text shows", || host.screenshot() != picture);

    save_next();
    host.reloaded();
    host.ok("step");
    let points = host.get("points");
    host.ok("reset");
    assert_eq!((host.get("points"), host.get("RECORD")), (0.into(), points));
    assert_eq!(blocks.next(), None);
    assert!(!host.said().contains("warning:"), "{}", host.said());
}

#[test]
fn every_flag_and_command_is_in_the_manual() {
    let help = succeed(std::process::Command::new(host_executable()).arg("--help"));
    let (flags, commands) = help.split_once("one to a line:\n").unwrap();
    let flags = flags.split_whitespace().filter(|it| it.starts_with("--"));
    for flag in flags
        .map(|it| it.trim_end_matches([':', ',', '.']))
        .filter(|it| !["--help", "--version"].contains(it))
    {
        assert_says(read("docs/tools.md"), &format!("| `{flag}"));
    }
    for command in commands
        .lines()
        .filter_map(|it| it.split([' ', ',']).find(|it| !it.is_empty()))
    {
        assert_says(read("docs/control.md"), &format!(" `{command}"));
    }
}

#[test]
fn every_link_and_every_path_of_the_code_map_leads_somewhere() {
    let docs = files_in(&template().join("docs")).map(|it| Path::new("docs").join(it));
    for page in docs
        .filter(|it| it.extension().unwrap() == "md")
        .chain(["README.md".into()])
    {
        let text = read(page.to_str().unwrap());
        let links = text
            .split("](")
            .skip(1)
            .filter_map(|it| it.split(')').next());
        for link in links.filter(|it| !it.starts_with("http")) {
            let (file, anchor) = link.split_once('#').unwrap_or((link, ""));
            let file = if file.is_empty() {
                page.clone()
            } else {
                page.with_file_name(file)
            };
            let linked = fs::read(template().join(file))
                .unwrap_or_else(|_| panic!("{page:?} links to {link}"));
            let headings = String::from_utf8_lossy(&linked)
                .to_lowercase()
                .replace('\'', "")
                .replace(' ', "-");
            assert!(
                anchor.is_empty() || headings.contains(&format!("#-{anchor}\n")),
                "{page:?} links to {link}"
            );
        }
    }
    let map = read("docs/architecture.md");
    for path in map.split('`').filter(|it| {
        ["host/", "shared/", "scripts/"]
            .iter()
            .any(|top| it.starts_with(top))
    }) {
        assert!(template().join(path).exists(), "there is no {path}");
    }
}
