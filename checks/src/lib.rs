//! Drives the real host against a fixture game, for the tests, the benchmarks and the soak.

mod browser;
mod display;
mod driver;
mod files;
mod firefox;
pub mod generated;
#[path = "../../host/tests/engine/support/in_process.rs"]
mod in_process;
#[path = "../../host/store/tests/store/layouts.rs"]
pub mod layouts;
#[path = "../../host/tests/engine/support/messages.rs"]
mod messages;
pub mod probed_demo;
mod project;
mod site;
pub mod storm;
pub mod two_torches;

use std::env;
use std::path::{Path, PathBuf};
use std::process::{Command, Output};
use std::sync::OnceLock;
use std::time::{Duration, Instant};

pub use browser::{Browser, STOPPED_CLOCK};
pub use display::Display;
pub use driver::Host;
pub use files::{Files, LIB, STATE, contents, files_in, kit_files, leave_engine_unoptimised};
pub use firefox::Firefox;
pub use in_process::InProcess;
pub use messages::assert_says;
pub use project::Project;

/// Only reached when something is wrong. A cold build has to fit in it.
pub const PATIENCE: Duration = Duration::from_secs(180);

/// The template's checkout.
pub fn template() -> PathBuf {
    let checks = env::var_os("CARGO_MANIFEST_DIR").expect("run this through cargo");
    Path::new(&checks).parent().unwrap().to_owned()
}

/// The bytes of a file in `checks/fixtures`, or else in `host/tests`.
pub fn fixture_file(name: &str) -> Vec<u8> {
    let places = ["checks/fixtures", "host/tests"].map(|it| template().join(it).join(name));
    let Some(file) = places.iter().find(|it| it.exists()) else {
        panic!("there is no fixture `{name}`");
    };
    std::fs::read(file).unwrap()
}

/// The code blocks of a page of the manual that name a file, each with that file.
pub fn code_blocks(page: &str) -> Vec<(String, String)> {
    let page = std::fs::read_to_string(template().join(page)).unwrap();
    let block = |block: &str| {
        let (info, code) = block.split_once('\n')?;
        Some((info.split_once(' ')?.1.to_owned(), code.to_owned()))
    };
    let blocks = page.split("```").skip(1).step_by(2);
    blocks.filter_map(block).collect()
}

/// The target folder that this program was built in.
pub fn target() -> PathBuf {
    let executable = env::current_exe().unwrap();
    let debug = executable.ancestors().find(|it| it.ends_with("debug"));
    debug.and_then(Path::parent).unwrap().to_owned()
}

/// Cargo as a user would run it, with nothing left over from the cargo that is running us.
pub fn cargo(folder: &Path, arguments: &[&str]) -> Command {
    let mut command = Command::new(env!("CARGO"));
    as_a_user(command.current_dir(folder).args(arguments));
    command
}

/// Takes out of a command's environment what a terminal would not have.
pub fn as_a_user(command: &mut Command) -> &mut Command {
    for (name, _) in env::vars_os() {
        let text = name.to_string_lossy();
        if ["CARGO_PKG_", "CARGO_MANIFEST_", "CARGO_TARGET_DIR"]
            .iter()
            .any(|it| text.starts_with(it))
        {
            command.env_remove(name);
        }
    }
    command
        .env_remove("DISPLAY")
        .env_remove("WAYLAND_DISPLAY")
        .env_remove("RUST_BACKTRACE")
}

/// Runs a command that must succeed, and returns its standard output.
#[track_caller]
pub fn succeed(command: &mut Command) -> String {
    let Output {
        status,
        stdout,
        stderr,
    } = command.output().unwrap();
    let (stdout, stderr) = (
        String::from_utf8_lossy(&stdout),
        String::from_utf8_lossy(&stderr),
    );
    assert!(status.success(), "{command:?} failed:\n{stdout}\n{stderr}");
    stdout.into_owned()
}

/// The host, built from the checkout.
pub fn host_executable() -> &'static Path {
    static BUILT: OnceLock<PathBuf> = OnceLock::new();
    BUILT.get_or_init(|| {
        // Fixtures build offline, and use features that the demo does not.
        succeed(&mut cargo(&template(), &["fetch", "--locked"]));
        succeed(cargo(&template(), &["build", "-p", "host"]).env("CARGO_TARGET_DIR", target()));
        target().join(format!("debug/host{}", env::consts::EXE_SUFFIX))
    })
}

/// Waits for something that sends no event.
#[track_caller]
pub fn eventually(what: &str, mut holds: impl FnMut() -> bool) {
    let began = Instant::now();
    while !holds() {
        assert!(began.elapsed() < PATIENCE, "gave up waiting until {what}");
        std::thread::sleep(Duration::from_millis(5));
    }
}

/// Whether a process exists and is not a zombie. Linux only.
pub fn is_alive(process: u32) -> bool {
    let stat = std::fs::read_to_string(format!("/proc/{process}/stat"));
    stat.is_ok_and(|stat| !stat.contains(") Z "))
}

/// A figure of a process's memory, such as `VmRSS`, in KiB. Linux only.
pub fn memory_kib(process: u32, figure: &str) -> i64 {
    let status = std::fs::read_to_string(format!("/proc/{process}/status")).unwrap();
    let kib = status
        .lines()
        .find_map(|it| it.strip_prefix(figure)?.strip_prefix(':'));
    kib.unwrap().trim().trim_end_matches(" kB").parse().unwrap()
}

/// Sends a signal, such as `KILL`, to a process that the caller has started.
pub fn signal(name: &str, process: u32) {
    succeed(Command::new("sh").args(["-c", r#"kill -s "$0" "$1""#, name, &process.to_string()]));
}
