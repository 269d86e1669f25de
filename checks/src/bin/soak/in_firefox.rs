//! The web's main path in a second browser, with real keys and a real mouse.

use checks::{Display, Firefox, eventually, probed_demo, target};

struct Game {
    firefox: Firefox,
    display: Display,
}

impl Game {
    fn fact(&mut self, name: &str) -> String {
        let title = self.firefox.eval("document.title");
        probed_demo::fact(title.as_str().unwrap(), name)
    }

    #[track_caller]
    fn wait_for(&mut self, name: &str, value: &str) {
        eventually(&format!("{name} is {value}"), || self.fact(name) == value);
    }

    /// At a point of the game's frame, which shows the picture at twice its size.
    fn click(&mut self, x: u32, y: u32) {
        let [left, top] = self.firefox.corner();
        let words = format!("mousemove {} {} click 1", left + x, top + y);
        self.display.xdotool(&words);
    }

    fn keep_picture(&self, name: &str) {
        let file = target().join(format!("firefox-{name}.png"));
        self.display.screenshot().save(file).unwrap();
    }
}

/// Plays, types, changes a setting, reloads the page, and panics.
pub fn play() {
    let (_project, zip) = probed_demo::ship();
    let display = Display::start();
    let firefox = Firefox::start(&zip, &display);
    let mut game = Game { firefox, display };
    game.wait_for("window", "[640, 360]");
    game.click(600, 20);
    game.wait_for("click", "Some([300.0, 10.0])");

    game.display.xdotool("key space keydown Right");
    eventually("the player runs", || {
        game.fact("x").parse::<f32>().unwrap() > 80.0
    });
    game.display.xdotool("keyup Right");
    game.wait_for("right", "false");
    game.keep_picture("playing");
    let [left, top] = game.firefox.corner();
    let picture = game.display.screenshot();
    let column = (0..360).map(|y| picture[(left + 320, top + y)].0);
    let colors = std::collections::BTreeSet::from_iter(column);
    assert!(colors.len() > 10, "the picture is blank");

    game.display.xdotool("key t");
    game.wait_for("reads_text", "true");
    eventually("the hidden field has the focus", || {
        game.firefox.eval("document.activeElement.id") == "text"
    });
    game.display.xdotool("key a dead_acute e Return");
    game.wait_for("typed", "aé");
    game.wait_for("reads_text", "false");

    game.display.xdotool("key Escape");
    game.wait_for("menu", "true");
    game.display.xdotool("key Right");
    game.wait_for("music", "0.6");
    game.keep_picture("menu");
    eventually("the setting is stored", || {
        game.firefox.eval("localStorage.length") == 1
    });
    game.firefox.open();
    game.wait_for("music", "0.6");

    game.click(600, 20);
    game.display.xdotool("key p");
    eventually("the panic is shown, with its replay", || {
        let is_offered = "document.getElementById('download').checkVisibility()";
        game.firefox.eval(is_offered) == true
    });
}
