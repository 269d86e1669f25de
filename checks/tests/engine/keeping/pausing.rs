//! An author at a window finds the game paused by an edit that would lose values.

use std::process::Command;

use checks::*;

/// A game that prints its state in each update, as `update VERSION BATS`.
struct Watched {
    project: Project,
    display: Display,
    host: Host,
    version: u32,
}

impl Watched {
    fn start() -> Self {
        let project = Project::fixture();
        let bat = "#[derive(Debug, Live)] struct Bat { hp: u32, mood: Mood, spare: char }
            #[derive(Debug, Live)] enum Mood { Calm, Cross, }
            #[live_static] static BATS: Vec<Bat>;";
        project.add(LIB, "items", bat);
        project.add(
            LIB,
            "start",
            "BATS.write(cx).push(Bat { hp: 1000_u32 as _, ..Bat::fresh() });",
        );
        let print = r#"println!("update {VERSION} {:?}", *BATS.read(cx));"#;
        project.add(LIB, "update", print);
        project.add(LIB, "draw", r#"println!("draw {VERSION}.");"#);

        let display = Display::start();
        let mut shell = project.prepare(Command::new("sh"));
        shell.args(["-c", r#"exec "$0" >&2"#]);
        shell.arg(project.executable());
        let host = Host::spawn(shell.env("DISPLAY", &display.name));
        host.wait_until_it_says("update 1 ");
        display.focus_window();
        Self {
            project,
            display,
            host,
            version: 1,
        }
    }

    /// Saves an edit, and waits until the new code has drawn. Unless the game has paused, an update
    /// comes before that.
    fn edit(&mut self, from: &str, to: &str) {
        self.version += 1;
        let source = self.project.with_version(self.version);
        assert_says(&source, from);
        self.project.write(LIB, source.replace(from, to));
        let drawn = format!("draw {}.", self.version);
        self.host.wait_until_it_says(&drawn);
    }

    fn has_played(&self) -> bool {
        let update = format!("update {} ", self.version);
        self.host.said().contains(&update)
    }

    /// Presses F6, and waits for an update with a bat that begins like this.
    fn play_on_with(&self, bat: &str) {
        self.display.xdotool("key F6");
        let update = format!("update {} [Bat {{ {bat}", self.version);
        self.host.wait_until_it_says(&update);
    }
}

#[test]
fn a_rename_waits_with_advice_and_following_it_loses_nothing() {
    let mut game = Watched::start();
    game.edit("hp:", "health:");
    assert!(!game.has_played());
    let advice = r#"BATS[].hp: if `health` is its new name, add `#[live(was = "hp")]`"#;
    game.host.wait_until_it_says(advice);
    game.edit("health: u32", r#"#[live(was = "hp")] health: u32"#);
    game.play_on_with("health: 1000");
}

#[test]
fn a_loss_waits_until_f6_accepts_it() {
    let mut game = Watched::start();
    game.edit("hp: u32", "hp: u8");
    assert!(!game.has_played());
    game.play_on_with("hp: 255");
}

#[test]
fn an_edit_that_puts_nothing_at_stake_does_not_pause() {
    let mut game = Watched::start();
    for (from, to) in [
        (", spare: char", ""),
        ("Cross,", ""),
        ("hp: u32", "hp: u16"),
    ] {
        game.edit(from, to);
        eventually("it plays on", || game.has_played());
    }
}

#[test]
fn a_loss_that_load_converts_does_not_pause() {
    let mut game = Watched::start();
    game.edit(
        "// + load",
        r#"if let Some(hp) = cx.old::<u32>("BATS[0].hp") { BATS.write(cx)[0].hp = (hp / 10) as _; }"#,
    );
    game.edit("hp: u32", "hp: u8");
    game.host.wait_until_it_says("update 3 [Bat { hp: 100,");
}
