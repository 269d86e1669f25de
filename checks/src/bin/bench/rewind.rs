//! What the history costs, and how quickly it answers.

use checks::*;
use shared::Rng;

use crate::games::Folder;
use crate::{median, percentile, table, time};

const TEN_MINUTES: i32 = 36_000;
const MIB: f64 = (1 << 20) as f64;

pub fn run() {
    let folder = Folder::kit("host");
    let mut hosts = ["256", "0"].map(|it| {
        Host::spawn(&mut folder.host(&format!("--headless --control --paused --history {it}")))
    });
    hosts.iter_mut().for_each(|it| drop(it.ok("press Right")));
    std::thread::sleep(std::time::Duration::from_secs(5));
    let empty = resident_mib(&hosts[0], "VmRSS");
    // Both run, jump, fall and start again in turn.
    let mut per_frame = [Vec::new(), Vec::new()];
    for round in 0..TEN_MINUTES / 20 {
        for (host, times) in hosts.iter_mut().zip(&mut per_frame) {
            host.ok(["press Space", "release Space"][round as usize % 2]);
            times.push(time(|| host.ok("step 20")) / 20.0);
        }
    }
    let ([with, without], [mut host, _]) = (per_frame.map(median), hosts);
    table("The demo, after ten minutes | Measured");
    let counted = host.ok("history")["bytes"].as_f64().unwrap() / MIB;
    println!(
        "| History, as counted and as the host has grown | {counted:.1} and {:.1} MiB |",
        resident_mib(&host, "VmRSS") - empty
    );
    println!("| One update with history, and without | {with:.3} and {without:.3} ms |");

    let mut rng = Rng::new(1);
    let mut seek = |host: &mut Host| {
        time(|| {
            (
                host.ok(&format!("seek {}", rng.int(0..TEN_MINUTES - 200))),
                host.ok("status"),
            )
        })
    };
    let seeks: Vec<_> = (0..500).map(|_| seek(&mut host)).collect();
    println!(
        "| Seek and draw: median, and slowest of 500 | {:.1} and {:.1} ms |",
        median(seeks.clone()),
        percentile(seeks, 100)
    );
    host.ok("trail 2");
    host.ok("status");
    let trails: Vec<_> = (0..100)
        .map(|it| {
            time(|| {
                (
                    host.ok(&format!("tune gravity {}", 600 + it)),
                    host.ok("status"),
                )
            })
        })
        .collect();
    println!(
        "| A two-second trail after a tunable changes: median, and slowest of 100 | {:.1} and {:.1} ms |",
        median(trails.clone()),
        percentile(trails, 100)
    );
    println!(
        "| Plotting a number | {:.0} ms |",
        time(|| host.ok("plot player.position.y"))
    );
    let file = folder.0.join("bench.recording");
    println!(
        "| Writing the recording | {:.0} ms |",
        time(|| host.ok(&format!("record {}", file.display())))
    );

    println!();
    table("16 MiB that all change each frame | Frames kept | Counted, MiB | The host's peak, MiB");
    let project = Project::fixture();
    project.add(STATE, "fields", "pub cells: [u32; 4 << 20],");
    project.add(LIB, "update", "state.cells.fill(state.updates);");
    for limit in ["0", "256"] {
        let mut host = project.start(&["--history", limit]);
        host.ok("step 120");
        let history = match limit {
            "0" => serde_json::Value::Null,
            _ => host.ok("history"),
        };
        let [first, last, bytes] =
            ["first", "last", "bytes"].map(|it| history[it].as_f64().unwrap_or(0.0));
        println!(
            "| `--history {limit}` | {} | {:.0} | {:.0} |",
            last - first,
            bytes / MIB,
            resident_mib(&host, "VmHWM")
        );
    }
}

fn resident_mib(host: &Host, figure: &str) -> f64 {
    host.memory_kib(figure) as f64 / 1024.0
}
