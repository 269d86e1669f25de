//! Storms of careless saves. After each, the running game must be the one on disk.

use std::fs;
use std::ops::Range;
use std::process::Command;
use std::time::{Duration, Instant};

use serde_json::{Value, json};
use shared::Rng;

use crate::{Host, LIB, PATIENCE, Project, STATE, files_in, succeed};

/// Every number that the game shows: its file, and the text that comes before it.
const NUMBERS: [(&str, &str); 10] = [
    ("game/src/near.rs", "tune!(near = "),
    ("game/src/deep/mod.rs", "tune!(deep = "),
    ("rules/src/part.rs", "tune!(part = "),
    ("game/src/near.rs", "CODE: u32 = "),
    ("game/src/deep/mod.rs", "CODE: u32 = "),
    ("rules/src/part.rs", "CODE: u32 = "),
    (STATE, "CODE: u32 = "),
    ("game/included.txt", "number "),
    ("game/assets/asset.txt", "number "),
    ("rules/Cargo.toml", "version = \"1.0."),
];
/// The first of them are tunables, and the game panics while one is zero.
const TUNABLES: usize = 3;
/// No kind of file is valid with this at its end.
const BREAKAGE: &str = "\n{ broken";
const PAUSES_MS: [u64; 10] = [0, 0, 1, 3, 10, 30, 60, 120, 250, 450];
/// The numbers on disk are checked against a build from nothing this often.
const FRESH_BUILD_EVERY: u64 = 50;

/// Runs one storm for each seed, all on one host.
pub fn run(seeds: Range<u64>) {
    let project = Project::fixture();
    write_game(&project);
    let mut storm = Storm::new(&project);
    let mut host = project.start(&[]);
    host.ok("resume");
    for seed in seeds.clone() {
        storm.blow(seed);
        let expected = numbers_on_disk(&project);
        let began = Instant::now();
        while shown(&mut host).as_ref() != Some(&expected) {
            assert!(
                began.elapsed() < PATIENCE,
                "storm {seed} left {} running, and {expected} on disk, after:\n{}\n{}\n{}",
                host.get("numbers"),
                storm.done.join("\n"),
                host.ok("status"),
                host.said_since(storm.said_before),
            );
            std::thread::sleep(Duration::from_millis(5));
        }
        if seed % FRESH_BUILD_EVERY == FRESH_BUILD_EVERY - 1 || seed + 1 == seeds.end {
            assert_eq!(numbers_of_a_fresh_build(&project), expected);
            assert_eq!(host.get("numbers"), expected, "storm {seed} went stale");
            println!("{} storms have ended well", seed + 1 - seeds.start);
        }
        assert_eq!(host.get("starts"), 1, "storm {seed} lost the state");
        host.take_events();
        storm.said_before = host.said().len();
    }
}

/// What the game shows, unless it is at fault or a build is under way.
fn shown(host: &mut Host) -> Option<Value> {
    let status = host.ok("status");
    (status["fault"].is_null() && status["building"] == false).then(|| host.get("numbers"))
}

fn write_game(project: &Project) {
    project.add_crate(
        "rules",
        "version = \"1.0.1\"\n[dependencies]\nshared = { path = \"../shared\" }",
        r#"pub mod part; pub const PATCH: &str = env!("CARGO_PKG_VERSION_PATCH");"#,
    );
    for (name, (file, _)) in ["near", "deep", "part"].into_iter().zip(NUMBERS) {
        let tunable = format!("pub fn tuned() -> u32 {{ shared::tune!({name} = 1) }}");
        project.write(file, format!("pub const CODE: u32 = 1;\n{tunable}\n"));
    }
    project.write("game/included.txt", "number 1");
    project.write("game/assets/asset.txt", "number 1");
    project.add(STATE, "items", "pub const CODE: u32 = 1;");
    project.add(STATE, "fields", "pub numbers: [u32; 10],");
    project.add(LIB, "items", "mod deep; mod near;");
    project.add(
        LIB,
        "update",
        r#"let number = |text: &str| text.trim_start_matches("number ").parse().unwrap();
        state.numbers = [
            near::tuned(), deep::tuned(), rules::part::tuned(),
            near::CODE, deep::CODE, rules::part::CODE, CODE,
            number(include_str!("../included.txt")),
            number(cx.assets().text("asset.txt")),
            number(rules::PATCH),
        ];
        assert!(!state.numbers.contains(&0));"#,
    );
}

/// Where the number after `before` is in a text.
fn find_number(text: &str, before: &str) -> Range<usize> {
    let start = text.find(before).unwrap() + before.len();
    start..start + text[start..].bytes().take_while(u8::is_ascii_digit).count()
}

fn numbers_on_disk(project: &Project) -> Value {
    json!(NUMBERS.map(|(file, before)| {
        let text = project.read(file);
        text[find_number(&text, before)].parse::<u32>().unwrap()
    }))
}

/// Copies the files to another project, which gives each a new time, and runs that.
fn numbers_of_a_fresh_build(project: &Project) -> Value {
    let fresh = Project::fixture();
    for folder in ["game", "rules"] {
        for file in files_in(&project.path(folder)) {
            let file = format!("{folder}/{}", file.display());
            fresh.write(&file, project.read(&file));
        }
    }
    fresh.write(STATE, project.read(STATE));
    let mut host = fresh.start(&[]);
    host.ok("step");
    host.get("numbers")
}

/// What happens to the files.
struct Storm<'a> {
    project: &'a Project,
    rng: Rng,
    commits: Vec<String>,
    /// This storm's steps, for the message if it fails.
    done: Vec<String>,
    said_before: usize,
}

impl<'a> Storm<'a> {
    fn new(project: &'a Project) -> Self {
        let mut storm = Self {
            project,
            rng: Rng::new(0),
            commits: Vec::new(),
            done: Vec::new(),
            said_before: 0,
        };
        storm.git(&["init"]);
        storm.git(&[&["add"][..], &NUMBERS.map(|it| it.0)].concat());
        storm
    }

    /// Some steps at random intervals, and then whatever it takes to leave a game that works.
    fn blow(&mut self, seed: u64) {
        (self.rng, self.done) = (Rng::new(seed), Vec::new());
        self.git(&["commit", "--all", "--allow-empty", "--message=works"]);
        let commit = self.git(&["rev-parse", "HEAD"]);
        self.commits.push(commit);
        // An edit to another crate takes every build through cargo, so half the storms make none.
        let stays_in_game = self.rng.chance(0.5);
        for _ in 0..self.rng.int(2..=8) {
            let index = self.rng.int(0..NUMBERS.len() as i32) as usize;
            if !stays_in_game || NUMBERS[index].0.starts_with("game") {
                self.step(index);
                self.pause();
            }
        }
        for (file, before) in NUMBERS {
            let works =
                |text: String| !text.contains(BREAKAGE) && &text[find_number(&text, before)] != "0";
            if !fs::read_to_string(self.project.path(file)).is_ok_and(works) {
                self.mend(file);
                self.pause();
            }
        }
    }

    fn step(&mut self, index: usize) {
        let (project, (file, before)) = (self.project, NUMBERS[index]);
        let Ok(text) = fs::read_to_string(project.path(file)) else {
            return self.mend(file);
        };
        match self.rng.int(0..13) {
            0 => self.save(file, &(text + BREAKAGE)),
            1 if index < TUNABLES => self.set_number(file, before, 0),
            2 => {
                self.done.push(format!("delete {file}"));
                fs::remove_file(project.path(file)).unwrap();
            }
            3 => {
                self.done.push(format!("move {file} aside"));
                project.rename(file, &file.replace('.', "_old."));
            }
            4 => {
                let folder = *self.rng.pick(&["game/src/deep", "game/assets"]).unwrap();
                if project.path(folder).exists() {
                    self.done.push(format!("move {folder} away and back"));
                    project.rename(folder, "tmp/away");
                    self.pause();
                    project.rename("tmp/away", folder);
                }
            }
            5 => drop(self.git(&["stash"])),
            6 => {
                let commit = self.rng.pick(&self.commits).unwrap().clone();
                self.git(&["checkout", "--force", "--detach", &commit]);
            }
            7 => {
                self.done.push("delete .kindling".to_owned());
                let _ = fs::remove_dir_all(project.path(".kindling"));
            }
            _ => {
                let number = self.rng.int(1..100_000);
                self.set_number(file, before, number);
            }
        }
    }

    fn mend(&mut self, file: &str) {
        let aside = file.replace('.', "_old.");
        if !self.project.path(file).exists() && self.project.path(&aside).exists() {
            self.done.push(format!("move {aside} back"));
            self.project.rename(&aside, file);
            // It may have been broken when it was moved aside.
            self.pause();
        }
        match fs::read_to_string(self.project.path(file)) {
            Ok(text) if text.contains(BREAKAGE) && self.rng.chance(0.5) => {
                self.save(file, &text.replace(BREAKAGE, ""));
            }
            Ok(text) if !text.contains(BREAKAGE) => {}
            _ => drop(self.git(&["checkout", "HEAD", "--", file])),
        }
        for (_, before) in NUMBERS.iter().filter(|it| it.0 == file) {
            let text = self.project.read(file);
            if &text[find_number(&text, before)] == "0" {
                self.set_number(file, before, 1);
            }
        }
    }

    fn set_number(&mut self, file: &str, before: &str, number: i32) {
        let mut text = self.project.read(file);
        text.replace_range(find_number(&text, before), &number.to_string());
        self.done.push(format!("{before}{number}"));
        self.save(file, &text);
    }

    /// In one of the ways that editors and people do.
    fn save(&mut self, file: &str, text: &str) {
        let project = self.project;
        let how = match self.rng.int(0..4) {
            0 => {
                project.install(file, text.as_bytes());
                "by renaming"
            }
            1 => {
                project.install_older(file, text.as_bytes(), Duration::from_secs(3600));
                "by moving in an older file"
            }
            2 => {
                project.write(file, "");
                self.pause();
                project.write(file, text);
                "slowly"
            }
            _ => {
                project.write(file, text);
                "in place"
            }
        };
        let broken = if text.contains(BREAKAGE) {
            "broken "
        } else {
            ""
        };
        self.done.push(format!("save {broken}{file} {how}"));
    }

    fn pause(&mut self) {
        let ms = *self.rng.pick(&PAUSES_MS).unwrap();
        self.done.push(format!("  wait {ms} ms"));
        std::thread::sleep(Duration::from_millis(ms));
    }

    fn git(&mut self, words: &[&str]) -> String {
        self.done.push(format!("git {}", words.join(" ")));
        let mut git = Command::new("git");
        git.current_dir(&self.project.root)
            .args(["--git-dir=tmp/git", "--work-tree=.", "-c", "gc.auto=0"])
            .args([
                "-c",
                "user.name=test",
                "-c",
                "user.email=test@example.invalid",
            ]);
        succeed(git.args(words)).trim().to_owned()
    }
}
