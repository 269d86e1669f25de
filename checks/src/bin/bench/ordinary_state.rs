//! What a state of `Vec`s, `String`s and enums with no `repr` costs, in the real host and runner.

use checks::*;

use crate::{median, table, time};

const ROUNDS: usize = 21;
const STEPS: u32 = 50;

const PLAIN: &str = "#[derive(Clone, Copy, Live)] #[repr(C)]
    struct Bat { position: Vec2, velocity: Vec2, hp: u32 }";
const WITH_ENUMS: &str = "#[derive(Clone, Live)]
    struct Bat { position: Vec2, velocity: Vec2, hp: u32,
        #[live(default = Mood::Hunting { prey: 7 })] mood: Mood, #[live(default = Some(3))] target: Option<u32> }
    #[derive(Clone, Live)] enum Mood { Asleep, Hunting { prey: u32 }, Fleeing(Vec2) }";
const WITH_HEAP: &str = r#"#[derive(Live)]
    struct Bat { position: Vec2, velocity: Vec2, hp: u32,
        #[live(default = "Bartholomew")] name: String, #[live(default = vec![1, 2, 3])] items: Vec<u32> }"#;

const IN_SERDE: &str = r#"#[derive(serde::Serialize, serde::Deserialize)]
    struct Bat { position: Vec2, velocity: Vec2, hp: u32, name: String, items: Vec<u32> }
    impl Bat { fn fresh() -> Self {
        Self { position: Vec2::ZERO, velocity: Vec2::ZERO, hp: 0, name: "Bartholomew".into(), items: vec![1, 2, 3] }
    } }"#;
const SERDE_STATIC: &str = "#[live_static(serde)] static BATS: Vec<Bat>";
const ARRAY: &str = "#[live_static] static BATS: [Bat; 10_000]";

pub fn run() {
    table("Work | Measured | Beside | Ratio");
    frames();
    history();
    line_edit();
}

fn frames() {
    let project = Project::fixture();
    let start = |bat: &str, declaration: &str, count: usize| {
        project.write(LIB, game(bat, declaration, count));
        let name = format!(
            "game-{}",
            xxhash_rust::xxh3::xxh3_64(project.read(LIB).as_bytes())
        );
        project.install(&format!("tmp/{name}"), &project.build());
        let mut host = project.start(&["--no-autosave", "--library", &name]);
        host.ok("step");
        let memory = memory_kib(host.id(), "VmHWM") + memory_kib(host.runner(), "VmHWM");
        (host, memory as f64 / 1024.0)
    };
    let vec = "#[live_static] static BATS: Vec<Bat>";
    let mut hosts = [
        start(PLAIN, ARRAY, 10_000),
        start(PLAIN, vec, 10_000),
        start(WITH_ENUMS, vec, 10_000),
        start(IN_SERDE, SERDE_STATIC, 1000),
        start(WITH_HEAP, vec, 1000),
        start(WITH_HEAP, vec, 10_000),
        start(WITH_HEAP, vec, 100_000),
    ];
    let [none, most_memory] = [0, 1_000_000].map(|count| start(WITH_HEAP, vec, count).1);
    let mut samples = [const { Vec::new() }; 7];
    for _ in 0..ROUNDS {
        for ((host, _), samples) in hosts.iter_mut().zip(&mut samples) {
            samples.push(time(|| host.ok(&format!("step {STEPS}"))) / f64::from(STEPS));
        }
    }
    let [array, plain, enums, serde, heap, more, most] = samples.map(median);
    row(
        "10,000 plain entities in a `Vec`, beside an array",
        plain,
        array,
        "ms",
    );
    row(
        "The same with an enum and an `Option`, beside that array",
        enums,
        array,
        "ms",
    );
    row(
        "1,000 with a `String` and a `Vec`, beside a serde static",
        heap,
        serde,
        "ms",
    );
    row("10,000 of those, beside 1,000", more, heap, "ms");
    row("100,000, beside 10,000", most, more, "ms");
    let work = "The peak memory that 1,000,000 add to the host and the runner, beside 100,000";
    row(work, most_memory - none, hosts[6].1 - none, "MiB");
}

/// A game whose bats all move in every update.
fn game(bat: &str, declaration: &str, count: usize) -> String {
    let place_bat = match declaration {
        ARRAY => "BATS.write(cx)[n] = bat;",
        _ => "BATS.write(cx).push(bat);",
    };
    format!(
        "mod exports; use shared::prelude::*; use shared::state::*;
        {bat}
        {declaration};
        fn start(_: &mut GameState, cx: &Context) {{
            for n in 0..{count} {{
                let bat = Bat {{ velocity: vec2(n as f32, 1.0), ..Bat::fresh() }};
                {place_bat}
            }}
        }}
        fn update(_: &mut GameState, _: &Input, cx: &Context) {{
            for bat in BATS.write(cx).iter_mut() {{ bat.position += bat.velocity * STEP; }}
        }}
        fn load(_: &mut GameState, _: &Context) {{}}
        fn unload(_: &mut GameState, _: &Context) {{}}
        fn draw(_: &GameState, _: &mut Canvas) {{}}"
    )
}

fn history() {
    const FRAMES: u32 = 3600;
    let project = Project::fixture();
    project.add(
        STATE,
        "items",
        "#[derive(Live)] pub struct Cell { pub height: u8, pub sign: Option<String> }",
    );
    project.add(
        STATE,
        "fields",
        "pub track: Vec<Vec2>, pub grid: Vec<Vec<Cell>>, pub walkers: [Vec2; 4],",
    );
    let cell = r#"Cell { height: x as u8, sign: (x % 3 == 0).then(|| format!("{x}, {y}")) }"#;
    let grid =
        format!("state.grid = (0..128).map(|y| (0..128).map(|x| {cell}).collect()).collect();");
    project.add(LIB, "start", &grid);
    let step =
        "state.walkers.iter_mut().for_each(|it| *it += 0.37); state.track.push(state.walkers[0]);";
    project.add(LIB, "update", step);
    let mut host = project.start(&["--no-autosave"]);
    let size = |host: &mut Host| host.ok("history")["bytes"].as_f64().unwrap();
    let before = size(&mut host);
    let ms = time(|| host.ok(&format!("step {FRAMES}"))) / f64::from(FRAMES);
    let bytes = (size(&mut host) - before) / f64::from(FRAMES);
    println!(
        "| A frame, and its history, beside a grid of `Option<String>` | {ms:.2} ms, {bytes:.0} bytes | | |"
    );
}

fn line_edit() {
    let plain = "#[derive(Clone, Copy, Live)] #[repr(u8)] pub enum KindN { A, B([u8; 16]), C { at: Vec2 } }
        #[derive(Clone, Copy, Live)] #[repr(C)] pub struct ThingN { pub name: [u8; 16], pub kinds: [KindN; 4], pub counts: [u32; 4] }";
    let ordinary = "#[derive(Live)] pub enum KindN { A, B(String), C { at: Option<Vec2> } }
        #[derive(Live)] pub struct ThingN { pub name: String, pub kinds: Vec<KindN>, pub counts: std::collections::BTreeMap<u8, u32> }";
    for (file, place) in [(STATE, "`shared`"), ("game/src/types.rs", "`game`")] {
        let mut games =
            [(plain, "[ThingN; 4]"), (ordinary, "Vec<ThingN>")].map(|(types, field)| {
                let (project, each) = (Project::fixture(), |code: &str| {
                    (0..15)
                        .map(|it| code.replace('N', &it.to_string()) + "\n")
                        .collect::<String>()
                });
                let fields = each(&format!("pub thingsN: {field},"));
                let code = format!(
                    "{}#[derive(Live)] pub struct All {{ {fields} }}",
                    each(types)
                );
                if file == STATE {
                    project.add(STATE, "items", &code);
                    project.add(STATE, "fields", "pub all: All,");
                } else {
                    project.write(
                        file,
                        format!("use shared::prelude::*;\n{code}\n#[live_static] static ALL: All;"),
                    );
                    project.add(LIB, "items", "mod types;");
                }
                (project.start_direct(), project, Vec::new())
            });
        for round in 0..=ROUNDS {
            for (host, project, samples) in &mut games {
                std::thread::sleep(std::time::Duration::from_millis(250));
                let ms = time(|| {
                    project.add(LIB, "update", &format!("state.x += {round}.5;"));
                    host.reloaded();
                    host.ok("step")
                });
                samples.extend((round > 0).then_some(ms));
            }
        }
        let [plain, ordinary] = games.map(|it| median(it.2));
        row(
            &format!("A line edit with 30 such types in {place}, beside plain ones"),
            ordinary,
            plain,
            "ms",
        );
    }
}

fn row(work: &str, measured: f64, beside: f64, unit: &str) {
    println!(
        "| {work} | {measured:.2} {unit} | {beside:.2} {unit} | {:.2} |",
        measured / beside
    );
}
