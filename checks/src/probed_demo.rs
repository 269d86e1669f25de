//! The demo as browsers are tested with it: `probe.rs` shows what the game sees, in the page's title.

use std::path::{Path, PathBuf};

use serde_json::json;

use crate::{LIB, Project, cargo, fixture_file, succeed};

pub const NAME: &str = r#"</title><script>window.isHacked = true</script> "Zoë" &amp; GAME_BYTES"#;
pub const ID: &str = "demo-1f2e";

/// The assets that `web_cases.rs` uses.
const CASE_FILES: [&str; 9] = [
    "ase-blend-hue/a.aseprite",
    "clip/c.wav",
    "glow-shader/s.glsl",
    "loop/m.ogg",
    "shader-data/p.png",
    "shader-data/s.glsl",
    "shader-texture/p.png",
    "shader-texture/s.glsl",
    "shrink/p.png",
];

/// Ships it for the web. Returns its project and its zip.
pub fn ship() -> (Project, PathBuf) {
    let project = Project::whole_kit("web", |files| {
        let mut lib = String::from_utf8(files[Path::new(LIB)].clone()).unwrap();
        for (before, added) in [
            ("mod rules;", "mod probe;\nmod web_cases;\n"),
            ("    cx.set_icon(", "    probe::load(_state, cx);\n"),
            (
                "    let is_paused",
                "    probe::update(state, input, cx);\n    web_cases::update(input, cx);\n",
            ),
            (
                "    scene::draw(",
                "    if probe::draw(canvas) || web_cases::draw(canvas) { return; }\n",
            ),
        ] {
            assert!(lib.contains(before), "the demo has no `{before}`");
            lib = lib.replace(before, &format!("{added}{before}"));
        }
        files.insert(LIB.into(), lib.into());
        files.insert("game/src/probe.rs".into(), fixture_file("probe.rs"));
        files.insert("game/src/web_cases.rs".into(), fixture_file("web_cases.rs"));
        for name in CASE_FILES {
            let content = fixture_file(&format!("cases/{name}"));
            files.insert(Path::new("game/assets").join(name), content);
        }
        files.insert("game/name.txt".into(), format!("\u{feff}{NAME}\r\n").into());
        files.insert("kit.json".into(), json!({"id": ID}).to_string().into());
        let style = "\u{feff}#message { color: rgb(1, 2, 3); }";
        files.insert("game/web.css".into(), style.into());
    });
    let printed = succeed(&mut cargo(&project.root, &["ship", "--web"]));
    (project, printed.lines().last().unwrap().into())
}

/// One of the probe's facts, from the page's title.
#[track_caller]
pub fn fact(title: &str, name: &str) -> String {
    let mut facts = title.split(';');
    let value = facts.find_map(|it| it.strip_prefix(name)?.strip_prefix('='));
    value.unwrap_or_default().to_owned()
}
