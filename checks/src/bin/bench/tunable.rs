//! What reading a `tune!` costs, in the real library.

use checks::*;

use crate::{median, table, time};

const READS: u32 = 20_000_000;

pub fn run() {
    let project = Project::fixture();
    project.add(
        LIB,
        "update",
        &format!(
            "for _ in 0..{READS} {{
        std::hint::black_box(if state.is_lit {{ tune!(speed = 1.0f32) }} else {{ 1.0 }});
    }}"
        ),
    );
    let mut host = project.start(&["--no-autosave"]);
    table("The loop reads | One turn, ns");
    for (what, command) in [
        ("a constant", "status"),
        ("a tunable at its literal", "set is_lit true"),
        ("a tunable that is set", "tune speed 2"),
    ] {
        host.ok(command);
        let ms = median((0..9).map(|_| time(|| host.ok("step"))).collect());
        println!("| {what} | {:.2} |", ms * 1e6 / f64::from(READS));
    }
}
