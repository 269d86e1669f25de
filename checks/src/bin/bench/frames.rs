//! What the host costs while nothing is being built.

use std::process::Command;
use std::thread::sleep;
use std::time::Duration;

use checks::*;

use crate::games::Folder;
use crate::{median, table, time};

pub fn run() {
    table("What | Measured");
    for mib in [1, 16] {
        println!(
            "| One frame with {mib} MiB of state, 100 entities changing | {:.2} ms |",
            frame_with(mib)
        );
    }
    swaps();
    inspector();
    demo();
}

/// An update, a draw, and the history.
fn frame_with(mib: usize) -> f64 {
    let project = Project::fixture();
    project.add(
        STATE,
        "fields",
        &format!("pub entities: [Vec4; {mib} << 16],"),
    );
    project.add(
        LIB,
        "update",
        &format!(
            "for it in state.entities.iter_mut().step_by(({mib} << 16) / 100) {{ it.x += 1.0; }}"
        ),
    );
    let mut host = project.start(&[]);
    median((0..501).map(|_| time(|| host.ok("step"))).collect())
}

fn swaps() {
    let project = Project::fixture();
    project.add(STATE, "fields", "pub last: f64, pub longest: f64,");
    project.add(
        LIB,
        "update",
        "let now = std::time::UNIX_EPOCH.elapsed().unwrap().as_secs_f64() * 1000.0;
        let before = std::mem::replace(&mut state.last, now);
        if before > 0.0 { state.longest = state.longest.max(now - before); }",
    );
    let (mut host, library) = project.start_prebuilt(&[]);
    let swap = |host: &mut Host| {
        // A save lets a runner start while the compiler would be working.
        project.add(LIB, "items", "// Saved.");
        std::fs::write(project.temporary("next"), &library).unwrap();
        sleep(Duration::from_millis(107));
        time(|| {
            std::fs::rename(project.temporary("next"), project.temporary("game")).unwrap();
            host.wait_for("loaded");
            host.ok("status")["paused"]
                .as_bool()
                .unwrap()
                .then(|| host.ok("step"))
        })
    };
    let paused = median((0..41).map(|_| swap(&mut host)).collect());
    println!("| Another builder's finished library to the first update, paused | {paused:.1} ms |");
    host.ok("set last 0");
    host.ok("set longest 0");
    host.ok("resume");
    for _ in 0..50 {
        swap(&mut host);
    }
    println!(
        "| Longest gap between two updates over 50 swaps | {:.1} ms |",
        host.get("longest").as_f64().unwrap()
    );
}

/// With the list and one page of it unfolded.
fn inspector() {
    let frame_with = |items: usize| {
        let (project, display) = (Project::fixture(), Display::start());
        project.add(STATE, "first", &format!("pub items: [Vec2; {items}],"));
        let mut host = project.start_in(&display, &["--paused"]);
        host.ok("overlay on");
        let rows = if items > 100 {
            &[100, 125, 150][..]
        } else {
            &[100]
        };
        for (x, y) in [(1022, 20)]
            .into_iter()
            .chain(rows.iter().map(|y| (975, *y)))
        {
            display.xdotool(&format!("sleep 0.3 mousemove {x} {y} sleep 0.3 click 1"));
        }
        host.ok("resume");
        sleep(Duration::from_secs(3));
        host.ok("timings")["host_ms"].as_f64().unwrap()
    };
    println!(
        "| The host's share of a frame with 100, and 100,000, items in the inspector | {:.1} and {:.1} ms |",
        frame_with(100),
        frame_with(100_000)
    );
}

fn demo() {
    const FRAMES: u32 = 20_000;
    let (folder, display) = (Folder::kit("host"), Display::start());
    let in_window = || {
        Host::spawn(
            folder
                .host("--control --paused")
                .env("DISPLAY", &display.name)
                .env("SDL_AUDIODRIVER", "dummy"),
        )
    };
    let mut host = in_window();
    host.wait_for("loaded");
    sleep(Duration::from_secs(8));
    let busy = |host: &Host| cpu_ms(host.id()) + cpu_ms(host.runner());
    let before = busy(&host);
    sleep(Duration::from_secs(10));
    println!(
        "| CPU while paused and idle, in a window | {:.2}% |",
        (busy(&host) - before) / 100.0
    );
    host.finish();

    let start = |_| {
        let mut host = None;
        let ms = time(|| host.insert(in_window()).ok("step"));
        host.unwrap().finish();
        ms
    };
    println!(
        "| Start to first frame in a window, already built | {:.0} ms |",
        median((0..11).map(start).collect())
    );

    let shipped = succeed(cargo(&template(), &["ship"]).env("CARGO_TARGET_DIR", target()));
    let per_frame = |run: &dyn Fn(u32)| {
        median(
            (0..5)
                .map(|_| time(|| run(FRAMES + 1)) - time(|| run(1)))
                .collect(),
        ) * 1000.0
            / f64::from(FRAMES)
    };
    let shipped = per_frame(&|frames| {
        let flags = format!("--headless --hold Space --hold Right --frames {frames}");
        succeed(
            Command::new(shipped.trim())
                .env("XDG_DATA_HOME", folder.0.join("data"))
                .args(flags.split(' ')),
        );
    });
    let [in_process, in_runner] = [" --in-process --history 0", ""].map(|flags| {
        per_frame(&|frames| {
            let mut host = Host::spawn(&mut folder.host(&format!(
                "--headless --control --paused --no-build --frames {frames}{flags}"
            )));
            host.send("press Space\npress Right\nresume\n");
            assert!(host.wait_for_exit().success());
        })
    });
    println!(
        "| The demo's update and draw: shipped, and in development | {shipped:.0} and {in_process:.0} µs |"
    );
    println!("| The same through the runner, with history | {in_runner:.0} µs |");
}

/// The time that all of a process's threads have run for.
fn cpu_ms(process: u32) -> f64 {
    let threads = std::fs::read_dir(format!("/proc/{process}/task"))
        .unwrap()
        .flatten();
    let stats = threads.filter_map(|it| std::fs::read_to_string(it.path().join("schedstat")).ok());
    stats
        .map(|it| it.split(' ').next().unwrap().parse::<f64>().unwrap() / 1e6)
        .sum()
}
