//! A copy of the kit with the fixture game in it, free to be edited.

use std::env::consts;
use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::{Duration, SystemTime};

use serde_json::Value;
use walkdir::WalkDir;

use crate::files::{Files, LIB, STATE, files_in, fixture_files, kit_files};
use crate::{Host, as_a_user, cargo, host_executable, succeed, target, template};

/// A project that nothing else is using. They are reused, to keep their compiled dependencies.
pub struct Project {
    pub root: PathBuf,
    _lock: File,
}

impl Project {
    /// Takes a free project, and resets it to the fixture.
    pub fn fixture() -> Self {
        Self::fixture_in("fixtures")
    }

    /// The same from a group of its own, for a test whose dependencies are slow to compile.
    pub fn fixture_in(group: &str) -> Self {
        let project = Self::claim(group);
        project.reset(fixture_files());
        project
    }

    /// The same with the demo and the host's own source, as `edit` changes them.
    pub fn whole_kit(group: &str, edit: impl FnOnce(&mut Files)) -> Self {
        let (project, mut files) = (Self::claim(group), kit_files());
        edit(&mut files);
        project.reset(files);
        project
    }

    fn claim(group: &str) -> Self {
        let folder = target().join(group);
        fs::create_dir_all(&folder).unwrap();
        let claim = |number| {
            let lock = File::create(folder.join(format!("{number}.lock"))).unwrap();
            lock.try_lock().ok()?;
            // Every test thereby has a space and an accent in its path.
            let root = folder.join(format!("mon café {number}"));
            Some(Self { root, _lock: lock })
        };
        (0..).find_map(claim).unwrap()
    }

    pub fn path(&self, file: &str) -> PathBuf {
        self.root.join(file)
    }

    /// A path for a file that is gone by the next test.
    pub fn temporary(&self, name: &str) -> PathBuf {
        self.root.join("tmp").join(name)
    }

    /// Where cargo puts the game.
    pub fn library(&self) -> PathBuf {
        self.path(&format!(
            "target/debug/{}game{}",
            consts::DLL_PREFIX,
            consts::DLL_SUFFIX
        ))
    }

    pub fn read(&self, file: &str) -> String {
        fs::read_to_string(self.path(file)).unwrap()
    }

    pub fn write(&self, file: &str, content: impl AsRef<[u8]>) {
        let path = self.path(file);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, content).unwrap();
    }

    /// The text of a file, with the first `from` replaced.
    #[track_caller]
    pub fn edited(&self, file: &str, from: &str, to: &str) -> String {
        let text = self.read(file);
        assert!(text.contains(from), "no `{from}` in {file}");
        text.replacen(from, to, 1)
    }

    #[track_caller]
    pub fn edit(&self, file: &str, from: &str, to: &str) {
        self.write(file, self.edited(file, from, to));
    }

    /// Adds code at one of the fixture's `// + name` marks.
    #[track_caller]
    pub fn add(&self, file: &str, mark: &str, code: &str) {
        let mark = format!("// + {mark}\n");
        self.edit(file, &mark, &format!("{code}\n{mark}"));
    }

    /// The gameplay with another number for `update` to write in `version`.
    pub fn with_version(&self, version: u32) -> String {
        let text = self.read(LIB);
        let old = text
            .lines()
            .find(|it| it.starts_with("const VERSION"))
            .unwrap();
        text.replace(old, &format!("const VERSION: u32 = {version};"))
    }

    pub fn set_version(&self, version: u32) {
        self.write(LIB, self.with_version(version));
    }

    /// Makes the fixture fail from now on, as in `update segfault`; or, given nothing, stop failing.
    pub fn set_trap(&self, trap: &str) {
        self.install("tmp/trap", trap.as_bytes());
    }

    /// Replaces a file all at once.
    pub fn install(&self, file: &str, bytes: &[u8]) {
        fs::write(self.temporary("incoming"), bytes).unwrap();
        fs::rename(self.temporary("incoming"), self.path(file)).unwrap();
    }

    /// The same with a file that was last changed some time ago, as a backup was.
    pub fn install_older(&self, file: &str, bytes: &[u8], age: Duration) {
        self.write("tmp/incoming", bytes);
        let older = File::options().write(true).open(self.temporary("incoming"));
        older
            .unwrap()
            .set_modified(SystemTime::now() - age)
            .unwrap();
        self.rename("tmp/incoming", file);
    }

    pub fn rename(&self, from: &str, to: &str) {
        fs::rename(self.path(from), self.path(to)).unwrap();
    }

    /// Gives the game a crate to depend on. `manifest` follows the crate's name and edition.
    pub fn add_crate(&self, name: &str, manifest: &str, code: &str) {
        let package = format!("[package]\nname = \"{name}\"\nedition = \"2024\"\n{manifest}\n");
        self.write(&format!("{name}/Cargo.toml"), package);
        self.write(&format!("{name}/src/lib.rs"), code);
        let dependency = format!("[dependencies]\n{name} = {{ path = \"../{name}\" }}");
        self.edit("game/Cargo.toml", "[dependencies]", &dependency);
    }

    /// Lets the game depend on `maps`, which it has yet to name.
    pub fn allow_maps(&self) {
        // That crate's tests need the host's crates, which are not here.
        let manifest = self.read("shared/maps/Cargo.toml");
        let (without_tests, _) = manifest.split_once("[dev-dependencies]").unwrap();
        self.write("shared/maps/Cargo.toml", without_tests);
        self.edit("Cargo.toml", r#"["game"]"#, r#"["game", "shared/maps"]"#);
        let root = fs::read_to_string(template().join("Cargo.toml")).unwrap();
        let level = root.lines().find(|it| it.starts_with("maps =")).unwrap();
        self.edit("Cargo.toml", "\nkit = {", &format!("\n{level}\nkit = {{"));
    }

    /// Adds the code blocks of a page of the manual to the files that they name, and builds the game
    /// with the versions of `checks/Cargo.lock`.
    #[track_caller]
    pub fn build_with_examples(&self, page: &str) {
        for (file, code) in crate::code_blocks(page) {
            let before = fs::read_to_string(self.path(&file)).unwrap_or_default();
            let new = code
                .lines()
                .filter(|line| before.lines().all(|it| it != *line));
            self.write(
                &file,
                format!("{before}{}\n", new.collect::<Vec<_>>().join("\n")),
            );
        }
        self.write(
            "Cargo.lock",
            fs::read(template().join("checks/Cargo.lock")).unwrap(),
        );
        // With the network, and with no limit on the time that a first build takes.
        succeed(&mut cargo(&self.root, &["build", "-p", "game"]));
    }

    /// A part of the state in `.kindling/NAME.snapshot`, or null if there is no such file.
    pub fn in_snapshot(&self, name: &str, path: &str) -> Value {
        let state = host::files::read_snapshot(&self.path(&format!(".kindling/{name}.snapshot")));
        state.map_or(Value::Null, |it| crate::layouts::get(&it.state, path))
    }

    pub fn cargo(&self, arguments: &[&str]) -> Command {
        let mut command = cargo(&self.root, arguments);
        command.env("CARGO_NET_OFFLINE", "true");
        command
    }

    /// Builds the game as another terminal would, and returns the library.
    #[track_caller]
    pub fn build(&self) -> Vec<u8> {
        succeed(&mut self.cargo(&["build", "-p", "game"]));
        fs::read(self.library()).unwrap()
    }

    /// Keeps cargo waiting, until the result is dropped.
    pub fn hold_cargo(&self) -> File {
        let lock = File::create(self.path("target/debug/.cargo-lock")).unwrap();
        lock.lock().unwrap();
        lock
    }

    /// The host in this project's target folder, to be started from somewhere else.
    pub fn host_command(&self, flags: &[&str]) -> Command {
        let mut command = Command::new(self.executable());
        command.args(flags);
        self.prepare(command)
    }

    /// Gives a command the surroundings that the host expects.
    pub fn prepare(&self, mut command: Command) -> Command {
        as_a_user(&mut command).current_dir(self.temporary(""));
        command
            .env("CARGO_NET_OFFLINE", "true")
            .env("XDG_DATA_HOME", self.temporary("data"));
        command.env("FIXTURE_TRAP", self.temporary("trap"));
        command
    }

    pub fn executable(&self) -> PathBuf {
        self.path(&format!("target/debug/host{}", consts::EXE_SUFFIX))
    }

    /// Starts a paused, headless host under control.
    pub fn spawn(&self, flags: &[&str]) -> Host {
        Host::spawn(
            self.host_command(flags)
                .args(["--headless", "--control", "--paused"]),
        )
    }

    /// The same, once its first library has loaded.
    #[track_caller]
    pub fn start(&self, flags: &[&str]) -> Host {
        let mut host = self.spawn(flags);
        host.wait_for("loaded");
        host
    }

    /// The same for a host that has seen cargo build both crates, and so builds without it.
    #[track_caller]
    pub fn start_direct(&self) -> Host {
        self.add(STATE, "items", "// Cargo must build this again.");
        let _ = fs::remove_file(self.library());
        self.start(&[])
    }

    /// The command for such a host, under which every run of rustc begins with this shell script.
    pub fn host_with_wrapper(&self, script: &str) -> Command {
        let wrapper = self.temporary("wrapper");
        // A file that this process had open for writing might be too busy to run.
        let mut write = Command::new("sh");
        write.args([
            "-c",
            r#"printf '#!/bin/sh\n%s\nexec "$@"\n' "$1" >"$0" && chmod +x "$0""#,
        ]);
        succeed(write.arg(&wrapper).arg(script));
        self.add(STATE, "items", "// Cargo must build this again.");
        let _ = fs::remove_file(self.library());
        let mut command = self.host_command(&["--headless", "--control", "--paused"]);
        command.env("RUSTC_WRAPPER", wrapper);
        command
    }

    /// Starts a host under control in a window, and waits for its first library.
    #[track_caller]
    pub fn start_in(&self, display: &crate::Display, flags: &[&str]) -> Host {
        let mut command = self.host_command(flags);
        let mut host = Host::spawn(command.arg("--control").env("DISPLAY", &display.name));
        host.wait_for("loaded");
        host
    }

    /// A headless host with `tmp/game` as its library, so that a test can reload with no build.
    #[track_caller]
    pub fn start_prebuilt(&self, flags: &[&str]) -> (Host, Vec<u8>) {
        let library = self.build();
        self.install("tmp/game", &library);
        (
            self.start(&[&["--library", "game"], flags].concat()),
            library,
        )
    }

    /// Leaves files that are right alone, so that cargo has little to rebuild.
    fn reset(&self, wanted: Files) {
        for leftover in [".kindling", "tmp"] {
            let _ = fs::remove_dir_all(self.path(leftover));
        }
        for file in files_in(&self.root).filter(|it| !wanted.contains_key(it)) {
            fs::remove_file(self.root.join(file)).unwrap();
        }
        remove_empty_folders(&self.root);
        for (file, content) in wanted {
            if fs::read(self.root.join(&file)).ok().as_ref() != Some(&content) {
                self.write(file.to_str().unwrap(), content);
            }
        }
        fs::create_dir_all(self.path("tmp")).unwrap();
        // By this file the host knows a folder of cargo's.
        self.write("target/debug/host.d", "");
        let _ = fs::remove_file(self.executable());
        fs::hard_link(host_executable(), self.executable()).unwrap();
    }
}

fn remove_empty_folders(root: &Path) {
    let entries = WalkDir::new(root).min_depth(1).into_iter();
    let entries = Vec::from_iter(entries.filter_entry(|it| it.file_name() != "target"));
    for entry in entries.into_iter().rev().flatten() {
        // This fails for anything else.
        let _ = fs::remove_dir(entry.path());
    }
}
