//! 2,000 reloads and 200 mixed faults of a game with threads and thread-locals, then 1,000
//! storms of saves, and then the demo in Firefox. Linux only.

mod in_firefox;

use std::fs;

use checks::*;

const RELOADS: u64 = 2000;
const STORMS: u64 = 1000;
const WARM_UP: u64 = 100;
const FAULT_EVERY: u64 = 10;
const MAX_GROWTH_KIB: i64 = 5 << 10;
const TRAPS: [&str; 10] = [
    "panic",
    "segfault",
    "abort",
    "overflow",
    "allocation",
    "exit",
    "loop",
    "deadlock",
    "killed",
    "garbage",
];

/// Patching this number in the built library makes new code without waiting for a compiler.
const MARK: u64 = 0x5ca1_ab1e_0dd5_0a4b;

fn main() {
    let words: Vec<_> = std::env::args().skip(1).collect();
    match words.iter().map(String::as_str).collect::<Vec<_>>()[..] {
        [] => {
            reload_and_fail();
            storm::run(0..STORMS);
            in_firefox::play();
        }
        ["reloads"] => reload_and_fail(),
        ["firefox"] => in_firefox::play(),
        ["storms", from, to] => storm::run(from.parse().unwrap()..to.parse().unwrap()),
        _ => panic!("expected nothing, `reloads`, `firefox`, or `storms FIRST_SEED END_SEED`"),
    }
    println!("passed");
}

fn reload_and_fail() {
    let project = Project::fixture();
    project.add(LIB, "items", &format!(
        "static BUILD: u64 = {MARK};
        thread_local! {{ static NAME: String = unsafe {{ (&raw const BUILD).read_volatile() }}.to_string(); }}"
    ));
    project.add(
        LIB,
        "load",
        "std::thread::spawn(|| loop { NAME.with(String::len); std::thread::park(); });",
    );
    project.add(
        LIB,
        "update",
        "state.version = NAME.with(|it| it.parse::<u64>().unwrap()) as u32;",
    );
    let (mut host, mut library) = project.start_prebuilt(&["--hang-timeout", "0.5"]);
    let mark = library
        .windows(8)
        .position(|it| it == MARK.to_le_bytes())
        .unwrap();

    let (mut warm, mut faults) = (None, 0);
    for build in 1..=RELOADS {
        if build % FAULT_EVERY == 0 {
            let (trap, on_thread) = (
                TRAPS[faults % TRAPS.len()],
                ["", "thread "][faults / TRAPS.len() % 2],
            );
            project.set_trap(&format!("update {on_thread}{trap}"));
            host.error("step");
            host.wait_for("fault");
            project.set_trap("");
            faults += 1;
        }
        library[mark..][..8].copy_from_slice(&build.to_le_bytes());
        project.install("tmp/game", &library);
        host.wait_for("loaded");
        assert_eq!(host.running_version(), build, "stale code ran");
        if build == WARM_UP {
            warm = Some(Usage::of(&project, &host));
        }
    }

    let counts = ["starts", "loads", "unloads", "updates"].map(|it| host.get(it));
    assert_eq!(counts, [1, RELOADS + 1, RELOADS - faults as u64, RELOADS]);
    let (warm, end) = (warm.unwrap(), Usage::of(&project, &host));
    println!(
        "{RELOADS} reloads and {faults} faults\nafter {WARM_UP}: {warm:?}\nat the end: {end:?}"
    );
    assert!(
        end.resident_kib - warm.resident_kib < MAX_GROWTH_KIB,
        "the host grew"
    );
    assert_eq!(
        (end.descriptors, end.threads, end.files),
        (warm.descriptors, warm.threads, warm.files)
    );

    let runner = host.runner();
    assert!(host.finish().success() && !is_alive(runner));
    assert_eq!(
        fs::read_dir(project.path(".kindling")).unwrap().count(),
        2,
        "only the autosave and the faults' folder are left"
    );
    assert_eq!(
        fs::read_dir(project.path(".kindling/faults"))
            .unwrap()
            .count(),
        10
    );
}

#[derive(Debug)]
struct Usage {
    resident_kib: i64,
    descriptors: usize,
    threads: usize,
    files: usize,
}

impl Usage {
    /// The least of several looks, since an autosave or an old runner may be passing through.
    fn of(project: &Project, host: &Host) -> Self {
        host.runner();
        let process = format!("/proc/{}", host.id());
        let least = |look: &dyn Fn() -> usize| {
            let pause = || std::thread::sleep(std::time::Duration::from_millis(20));
            (0..10).inspect(|_| pause()).map(|_| look()).min().unwrap()
        };
        let count =
            |folder: &str| least(&|| fs::read_dir(format!("{process}/{folder}")).unwrap().count());
        let is_private = |it: &walkdir::DirEntry| {
            it.depth() > 1 && it.path().extension().is_none_or(|it| it != "recording")
        };
        Self {
            resident_kib: host.memory_kib("VmRSS"),
            descriptors: count("fd"),
            threads: count("task"),
            files: least(&|| {
                walkdir::WalkDir::new(project.path(".kindling"))
                    .into_iter()
                    .flatten()
                    .filter(is_private)
                    .count()
            }),
        }
    }
}
