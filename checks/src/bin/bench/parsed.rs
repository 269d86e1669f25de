//! What asking for a parsed asset costs while its file stays the same.

use checks::*;

use crate::{median, table, time};

const ASKS: u32 = 100_000;

pub fn run() {
    let project = Project::fixture();
    project.write("game/assets/levels/cave.txt", "1\n".repeat(100_000));
    project.add(
        LIB,
        "update",
        r#"for _ in 0..state.presses {
            let parse = |assets: Assets, name: &str| assets.text(name).lines().map(str::parse).collect::<Result<Vec<u8>, _>>();
            state.x += cx.assets().parsed("levels/cave.txt", parse).unwrap().len() as f32;
        }"#,
    );
    let mut host = project.start(&[]);
    let [none, all] = [0, ASKS].map(|asks| {
        host.ok(&format!("set presses {asks}"));
        median((0..51).map(|_| time(|| host.ok("step"))).collect())
    });
    table("Asking for a parsed asset | ns");
    println!(
        "| It has not changed | {:.0} |",
        (all - none) * 1e6 / f64::from(ASKS)
    );
}
