//! The games that are measured: the demo, and generated ones that every reloader can run.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use checks::*;

use crate::peers::package;

/// The file with the function that is edited.
pub const EDITED: &str = "game/src/edited.rs";

/// The file with the live static that is edited. The peers have none, so it is another.
pub const COUNTED: &str = "game/src/counted.rs";

/// Which game.
#[derive(Clone, Copy, PartialEq)]
pub enum Game {
    Demo,
    TwoTorches,
    /// With this many lines.
    Generated(usize),
    /// 10,000 lines in ten crates, the first of which the others use. `game` only calls them.
    TenCrates,
}

/// The name of one of [`Game::TenCrates`].
pub fn part(index: usize) -> String {
    format!("part{index}")
}

/// A whole copy of the kit, or a peer's project, with a target folder of its own.
pub struct Folder(pub PathBuf);

impl Folder {
    pub fn named(name: &str) -> Self {
        Self(target().join("bench").join(name))
    }

    /// A copy of the kit, with the demo in it and the checkout's host.
    pub fn kit(name: &str) -> Self {
        let folder = Self::named(name);
        let _ = fs::remove_dir_all(folder.0.join("game/src"));
        folder.write_all(kit_files());
        folder.use_host(host_executable());
        folder
    }

    /// Gives a copy of the baseline that commit's host.
    pub fn use_baselines_host(&self) {
        let baseline = Self::baseline("baseline");
        succeed(&mut cargo(&baseline.0, &["build", "-p", "host"]));
        self.use_host(&baseline.0.join("target/debug/host"));
    }

    fn use_host(&self, executable: &Path) {
        // By this file a host knows a folder of cargo's.
        self.write("target/debug/.cargo-lock", "");
        let host = self.0.join("target/debug/host");
        let _ = fs::remove_file(&host);
        fs::hard_link(executable, host).unwrap();
    }

    pub fn write_all(&self, files: Files) {
        for (file, content) in files {
            self.write(file.to_str().unwrap(), content);
        }
    }

    /// A copy of the commit that the checkout is compared with.
    pub fn baseline(name: &str) -> Self {
        let commit = crate::baseline::commit();
        let hash = generated::git(&template(), &format!("rev-parse --short {commit}"));
        let folder = Self::named(&format!("{name}-{}", hash.trim()));
        let _ = fs::remove_dir_all(folder.0.join("game/src"));
        fs::create_dir_all(&folder.0).unwrap();
        generated::unpack(&commit, &folder.0);
        folder
    }

    /// Leaves a file that is right alone, so that cargo has little to rebuild.
    pub fn write(&self, file: &str, content: impl AsRef<[u8]>) {
        let path = self.0.join(file);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        if fs::read(&path).ok().as_deref() != Some(content.as_ref()) {
            fs::write(path, content).unwrap();
        }
    }

    pub fn read(&self, file: &str) -> String {
        fs::read_to_string(self.0.join(file)).unwrap()
    }

    #[track_caller]
    pub fn edit(&self, file: &str, from: &str, to: &str) {
        assert_says(self.read(file), from);
        self.write(file, self.read(file).replacen(from, to, 1));
    }

    pub fn host(&self, flags: &str) -> Command {
        let mut command = Command::new(self.0.join("target/debug/host"));
        as_a_user(&mut command)
            .env("CARGO", env!("CARGO"))
            .env("XDG_DATA_HOME", self.0.join("data"));
        command.args(flags.split(' '));
        command
    }

    /// Puts a game in a copy of the kit. It prints a line in the first update after each edit.
    pub fn install(&self, game: Game) {
        let lib = match game {
            Game::TwoTorches => return self.install_two_torches(),
            Game::Demo => {
                let hook = "    announce(cx);\n    rules::step(";
                self.write(
                    EDITED,
                    edited_module(
                        &self.read("game/src/player.rs"),
                        "    run(player, controls);",
                    ),
                );
                fs::remove_file(self.0.join("game/src/player.rs")).unwrap();
                fs::rename(self.0.join("game/src/slimes.rs"), self.0.join(COUNTED)).unwrap();
                self.read(LIB)
                    .replace("mod slimes;", "mod counted;\nuse counted as slimes;")
                    .replace("mod player;", "mod edited;\nuse edited as player;")
                    .replace("    rules::step(", hook)
            }
            Game::Generated(_) | Game::TenCrates => {
                let (lines, (modules, calls)) = match game {
                    Game::Generated(lines) => (
                        lines,
                        self.write_modules("game/src", lines, PRELUDE, "Live"),
                    ),
                    _ => (1000, self.write_ten_crates()),
                };
                let fields = (0..lines / MODULE_LINES)
                    .map(|it| format!("    pub flock{it}: [Vec4; 8],\n"))
                    .collect::<String>();
                self.write(STATE, format!("use crate::prelude::*;\n#[derive(Clone, Copy, Live)]\n#[repr(C)]\npub struct GameState {{\n{fields}}}\n"));
                format!(
                    "mod exports;\nuse shared::prelude::*;\nuse shared::state::*;\n{modules}
fn start(_: &mut GameState, _: &Context) {{}}
fn load(_: &mut GameState, _: &Context) {{}}
fn unload(_: &mut GameState, _: &Context) {{}}
fn draw(state: &GameState, canvas: &mut Canvas) {{ canvas.circle(state.flock0[0].truncate().truncate(), 4.0, Color::RED); }}
fn update(state: &mut GameState, _: &Input, cx: &Context) {{\n    announce(cx);\n{calls}}}\n"
                )
            }
        };
        self.write(LIB, lib + ANNOUNCE);
        self.write(COUNTED, self.read(COUNTED) + STATICS);
        self.write(
            STATE,
            self.read(STATE).replace(
                "pub struct GameState {",
                "pub struct GameState {\n    // + field",
            ),
        );
        self.write("game/assets/note.txt", "0");
    }

    fn install_two_torches(&self) {
        let exports = "game/src/exports.rs";
        let mut files = Files::from([(exports.into(), self.read(exports).into())]);
        // A copy of another commit has its own Two Torches, and a copy of the kit has none.
        let has_own = self.0.join("checks/two-torches").exists();
        let checkout = if has_own { self.0.clone() } else { template() };
        two_torches::lay_over_from(&checkout, &mut files);
        fs::remove_dir_all(self.0.join("game")).unwrap();
        self.write_all(files);
        let clock = "    state.clock += STEP;";
        self.edit(LIB, clock, &format!("    show(1000);\n{clock}"));
        self.write(LIB, self.read(LIB) + SHOW);
    }

    /// Returns the game's own declarations, and its calls to the crates.
    fn write_ten_crates(&self) -> (String, String) {
        let mut calls = String::new();
        for index in 0..10 {
            let name = part(index);
            let (modules, own) = self.write_modules(&format!("{name}/src"), 1000, PRELUDE, "Live");
            let (mut uses, mut own) = (
                KIT.to_owned(),
                own.replace("state.flock", "flocks[").replace(");", "]);"),
            );
            if index > 0 {
                uses += "\npart0 = { path = \"../part0\" }";
                own += "    part0::step(flocks);\n";
            }
            self.write(&format!("{name}/Cargo.toml"), package(&name, &uses));
            let lib =
                format!("{modules}pub fn step(flocks: &mut [[shared::Vec4; 8]; 10]) {{\n{own}}}\n");
            self.write(&format!("{name}/src/lib.rs"), lib);
            let dependency = format!("[dependencies]\n{name} = {{ path = \"../{name}\" }}");
            self.edit("game/Cargo.toml", "[dependencies]", &dependency);
            calls += &format!("    {name}::step(&mut [state.flock{index}; 10]);\n");
        }
        self.write(COUNTED, PRELUDE);
        ("mod counted;\n".to_owned(), calls)
    }

    /// Writes a generated game's modules. Returns their declarations, and the calls to them.
    pub fn write_modules(
        &self,
        folder: &str,
        lines: usize,
        imports: &str,
        derive: &str,
    ) -> (String, String) {
        let (mut modules, mut calls) = (String::new(), String::new());
        for index in 0..lines / MODULE_LINES {
            let mut text = module(index, imports, derive);
            let name = match index {
                0 => "edited".to_owned(),
                1 => "counted".to_owned(),
                _ => format!("flock{index}"),
            };
            if index == 0 {
                text = edited_module(&text, "    let mut boids");
            }
            self.write(&format!("{folder}/{name}.rs"), text);
            modules += &format!("mod {name};\n");
            calls += &format!("    {name}::step(&mut state.flock{index});\n");
        }
        (modules, calls)
    }
}

const MODULE_LINES: usize = 100;
const PRELUDE: &str = "use shared::prelude::*;";
const KIT: &str = r#"shared = { path = "../shared/kit", package = "kit" }"#;

/// Adds, before a line of the module's main function, the number that edits change.
fn edited_module(text: &str, line: &str) -> String {
    assert_says(text, line);
    let text = text.replacen(
        line,
        &format!(
            "    let mut mark = 0_u32;\n    mark += 1000;\n    // + line\n    show(mark);\n{line}"
        ),
        1,
    );
    text + SHOW
}

const SHOW: &str = r#"
fn show(mark: u32) {
    static SHOWN: std::sync::atomic::AtomicU32 = std::sync::atomic::AtomicU32::new(0);
    if SHOWN.swap(mark, std::sync::atomic::Ordering::Relaxed) != mark {
        println!("mark {mark};");
    }
}
"#;

const STATICS: &str = "
#[live_static]
pub static COUNTS: [u32; 1];
";

const ANNOUNCE: &str = r#"
fn announce(cx: &Context) {
    static SHOWN: std::sync::atomic::AtomicUsize = std::sync::atomic::AtomicUsize::new(0);
    let (knob, note) = (tune!(knob = 0_usize), cx.assets().text("note.txt").len());
    let sum = knob + note + counted::COUNTS.read(cx).len();
    if SHOWN.swap(sum, std::sync::atomic::Ordering::Relaxed) != sum {
        println!("announced;");
    }
}
"#;

/// A hundred lines of gameplay: a derived type, and six rules with vector maths, loops and branches.
fn module(index: usize, imports: &str, derive: &str) -> String {
    let rule = |rule: usize| {
        let (near, pull) = (10 + index + rule, 1 + (index * 7 + rule) % 13);
        format!(
            "fn rule{rule}(boids: &mut [Boid]) {{
    let middle = boids.iter().map(|it| it.position).sum::<Vec2>() / boids.len() as f32;
    for boid in boids.iter_mut() {{
        let away = boid.position - middle;
        if away.length() < {near}.0 {{
            boid.velocity += away.normalize_or_zero() * {pull}.5;
        }} else {{
            boid.velocity = boid.velocity.lerp(-away.perp(), 0.0{pull});
        }}
        boid.velocity = boid.velocity.clamp_length_max({near}.0);
    }}
}}\n\n"
        )
    };
    let calls: String = (0..6)
        .map(|it| format!("    rule{it}(&mut boids);\n"))
        .collect();
    let rules: String = (0..6).map(rule).collect();
    format!(
        "{imports}

#[derive(Clone, Copy, {derive})]
#[repr(C)]
struct Boid {{
    position: Vec2,
    velocity: Vec2,
}}

{rules}pub fn step(flock: &mut [Vec4; 8]) {{
    let mut boids = flock.map(|it| Boid {{ position: vec2(it.x, it.y), velocity: vec2(it.z, it.w) }});
{calls}    for (packed, boid) in flock.iter_mut().zip(boids) {{
        *packed = (boid.position + boid.velocity / 60.0).extend(boid.velocity.x).extend(boid.velocity.y);
    }}
}}
"
    )
}
