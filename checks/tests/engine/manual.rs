//! The manual says what the product does.

use std::fs;
use std::path::Path;
use std::process::Command;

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
    let project = Project::fixture_in("maps");
    project.allow_maps();
    project.write(LIB, read("template/blank/game/src/lib.rs"));
    project.write(STATE, read("template/blank/state.rs"));
    let mut blocks = code_blocks("docs/tutorial.md").into_iter();
    let mut save_next = || {
        let (file, code) = blocks.next().unwrap();
        let text = match file.rsplit('.').next() {
            Some("rs") => with_items(&project.read(&file), &code),
            Some("toml") => project.edited(
                &file,
                "[dependencies]\n",
                &format!("[dependencies]\n{code}"),
            ),
            _ => code,
        };
        project.write(&file, text);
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

    // The map: its crate, its file and its code.
    save_next();
    host.reloaded();
    save_next();
    save_next();
    host.reloaded();
    host.ok("press Up");
    host.ok("step 60");
    host.ok("release Up");
    assert_eq!(host.get("position.y"), 160.0);

    // The menu, and then the record.
    for _ in 0..3 {
        save_next();
        host.reloaded();
    }
    host.ok("step");
    let points = host.get("points");
    for key in ["Escape", "Down", "Return"] {
        host.ok(&format!("press {key}"));
        host.ok("step");
    }
    assert_eq!(host.get("points"), 0);
    host.ok("reset");
    assert_eq!(host.get("record"), points);

    save_next();
    host.reloaded();
    let mut playtest = project.host_command(&["--playtest", "--seconds", "1", "--seed", "1"]);
    let mut report = String::new();
    eventually("the playtest has found the bug", || {
        report = String::from_utf8(playtest.output().unwrap().stdout).unwrap();
        report.contains("in game::hurl") || report.contains("in hurl")
    });
    save_next();
    host.reloaded();
    let mut accept = project.host_command(&["--headless", "--accept", "--replay"]);
    succeed(accept.arg(report.lines().last().unwrap()));
    succeed(&mut playtest);

    assert_eq!(blocks.next(), None);
    assert!(!host.said().contains("warning:"), "{}", host.said());
}

/// The two parts of the host's `--help`.
struct Help {
    flags: String,
    commands: String,
}

fn help() -> Help {
    let text = succeed(Command::new(host_executable()).arg("--help"));
    let (flags, commands) = text.split_once("one to a line:\n").unwrap();
    Help {
        flags: flags.to_owned(),
        commands: commands.to_owned(),
    }
}

/// The first word of each piece of code in the first column of the table under a heading row.
fn words_in_table(page: &str, heading: &str) -> Vec<String> {
    let text = read(page);
    let from_heading = text.lines().skip_while(|it| !it.starts_with(heading));
    let mut words = Vec::new();
    for row in from_heading.take_while(|it| it.starts_with('|')) {
        let first_cell = row.split(" | ").next().unwrap();
        for code in first_cell.split('`').skip(1).step_by(2) {
            words.extend(code.split_whitespace().next().map(str::to_owned));
        }
    }
    words
}

#[test]
fn every_flag_is_in_the_manual() {
    let mut known = words_in_table("docs/tools.md", "| Flag |");
    known.extend(["--help", "--version"].map(String::from));
    let help = help();
    let words = help.flags.split_whitespace();
    for flag in words.filter(|it| it.starts_with("--")) {
        let flag = flag.trim_end_matches([':', ',', '.']).to_owned();
        assert!(known.contains(&flag), "docs/tools.md lacks `{flag}`");
    }
}

#[test]
fn every_command_is_in_the_manual() {
    let known = words_in_table("docs/control.md", "| Command |");
    for line in help().commands.lines() {
        let command = line.split_whitespace().next().unwrap().to_owned();
        let is_known = known.contains(&command);
        assert!(is_known, "docs/control.md lacks `{command}`");
    }
}

#[test]
fn every_key_and_button_is_in_the_manual() {
    use shared::{Button, Key, MouseButton};
    let page = read("docs/input.md");
    let mut names = Vec::from_iter(Key::ALL.iter().map(|it| format!("{it:?}")));
    names.extend(Button::ALL.iter().map(|it| format!("{it:?}")));
    names.extend(MouseButton::ALL.iter().map(|it| format!("{it:?}")));
    // Letters and numbered keys are given as ranges.
    names.retain(|it| it.len() > 1 && !it.ends_with(|last: char| last.is_ascii_digit()));
    names.retain(|it| !page.contains(&format!("`{it}`")));
    assert!(names.is_empty(), "{names:?}");
}

#[test]
fn every_link_leads_somewhere() {
    let docs = files_in(&template().join("docs")).map(|it| Path::new("docs").join(it));
    let pages = docs.filter(|it| it.extension().unwrap() == "md");
    for page in pages.chain(["README.md".into()]) {
        let text = read(page.to_str().unwrap());
        for from_link in text.split("](").skip(1) {
            let link = from_link.split(')').next().unwrap();
            let is_sound = link.starts_with("http") || leads_somewhere(&page, link);
            assert!(is_sound, "{page:?} links to {link}");
        }
    }
}

fn leads_somewhere(page: &Path, link: &str) -> bool {
    let (file, anchor) = link.split_once('#').unwrap_or((link, ""));
    let file = match file {
        "" => page.to_owned(),
        _ => page.with_file_name(file),
    };
    let Ok(linked) = fs::read(template().join(file)) else {
        return false;
    };
    let as_anchors = String::from_utf8_lossy(&linked)
        .to_lowercase()
        .replace('\'', "")
        .replace(' ', "-");
    anchor.is_empty() || as_anchors.contains(&format!("#-{anchor}\n"))
}

#[test]
fn every_path_of_the_code_map_exists() {
    let folders = ["host/", "shared/", "scripts/"];
    let is_path = |code: &&str| folders.iter().any(|it| code.starts_with(it));
    for path in read("docs/architecture.md").split('`').filter(is_path) {
        assert!(template().join(path).exists(), "there is no {path}");
    }
}
