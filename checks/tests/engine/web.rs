//! The demo in a real browser, through a frame from another origin.

mod cases;
mod devices;
mod phone;
mod saves;
mod saves_file;

use std::path::{Path, PathBuf};
use std::sync::{LazyLock, Mutex, MutexGuard, PoisonError};

use checks::probed_demo::NAME;
use checks::*;
use serde_json::{Value, json};

const MESSAGE: &str = "document.getElementById('message').checkVisibility() && document.getElementById('message').textContent";

/// The demo with `probe.rs` in it, and its zip. Browsers are slow, so the tests take turns.
fn shipped() -> MutexGuard<'static, (Project, PathBuf)> {
    static SHIPPED: LazyLock<Mutex<(Project, PathBuf)>> =
        LazyLock::new(|| Mutex::new(probed_demo::ship()));
    SHIPPED.lock().unwrap_or_else(PoisonError::into_inner)
}

/// The game has loaded, has the keyboard, and has run no update.
fn stopped(zip: &Path, script: &str) -> Browser {
    let mut browser = Browser::start(zip);
    browser.inject(&format!("{STOPPED_CLOCK}{script}"));
    browser.open();
    browser.click(600, 20);
    browser
}

/// Runs some updates, and returns one of the probe's facts.
#[track_caller]
fn fact_after(browser: &mut Browser, updates: u32, name: &str) -> String {
    let title = browser.eval(&format!("tick(1000 / 60, {updates}), document.title"));
    probed_demo::fact(title.as_str().unwrap(), name)
}

fn picture_after(browser: &mut Browser, updates: u32) -> image::RgbImage {
    picture_after_ticks(browser, &format!("tick(1000 / 60, {updates})"))
}

fn picture_after_ticks(browser: &mut Browser, ticks: &str) -> image::RgbImage {
    let png = browser.download(&format!(
        "({ticks}, document.getElementById('game').toDataURL())"
    ));
    image::load_from_memory(&png).unwrap().into_rgb8()
}

#[test]
fn it_shows_what_the_desktop_does_at_any_size_and_after_losing_its_context() {
    let (project, zip) = &*shipped();
    let size = zip.metadata().unwrap().len();
    assert!(size < (16 << 20) / 10, "the zip has {size} bytes");
    let mut host = project.start(&["--no-autosave"]);
    let mut browser = stopped(zip, "");
    assert_eq!(
        browser.eval("[document.title, window.isHacked]"),
        json!([NAME, null])
    );
    for (key, code) in [("Space", "Space"), ("Right", "ArrowRight")] {
        host.ok(&format!("press {key}"));
        browser.set_key(code, true);
    }
    let mut assert_same = |browser: &mut Browser, updates, scale| {
        host.ok(&format!("step {updates}"));
        let (expected, found) = (host.screenshot(), picture_after(browser, updates));
        assert_eq!(found.dimensions(), (320 * scale, 180 * scale));
        let differs = |(x, y, it): &(u32, u32, &image::Rgb<u8>)| {
            (0..3).any(|at| it[at].abs_diff(expected[(x / scale, y / scale)][at]) > 4)
        };
        // Two drivers' `sin` differ a little, which moves a few pixels of the demo's shader.
        assert!(found.enumerate_pixels().filter(differs).count() as u32 <= 12 * scale * scale);
    };
    assert_same(&mut browser, 90, 2);
    browser.screenshot().save(target().join("web.png")).unwrap();

    browser.eval_outside(
        "Object.assign(document.querySelector('iframe'), { width: 960, height: 540 }), 0",
    );
    browser.wait_until("innerWidth == 960");
    assert_same(&mut browser, 1, 3);
    browser.eval_outside(
        "Object.assign(document.querySelector('iframe'), { width: 640, height: 360 }), 0",
    );
    browser.send(
        "Emulation.setDeviceMetricsOverride",
        json!({"width": 0, "height": 0, "deviceScaleFactor": 2, "mobile": false}),
    );
    browser.wait_until("innerWidth == 640 && devicePixelRatio == 2");
    assert_same(&mut browser, 1, 4);

    browser.eval(
        "(async () => {
        const canvas = document.getElementById('game');
        const loser = canvas.getContext('webgl2').getExtension('WEBGL_lose_context');
        const event = (name) => new Promise((done) => canvas.addEventListener(name, () => setTimeout(done)));
        loser.loseContext();
        await event('webglcontextlost');
        tick(1000 / 60, 5);
        loser.restoreContext();
        await event('webglcontextrestored');
    })()",
    );
    assert_same(&mut browser, 1, 4);
    let is_elsewhere =
        |it: &&String| !(it.starts_with("http://127.0.0.1:") || it.starts_with("data:"));
    assert_eq!(browser.requests.iter().find(is_elsewhere), None);
}

#[test]
fn there_are_sixty_updates_a_second_at_any_refresh_rate_and_no_burst_after_a_stop() {
    let mut browser = stopped(
        &shipped().1,
        "WebGL2RenderingContext.prototype.drawElements = () => {};",
    );
    let mut updates_in = |ticks: &str| {
        let before: u32 = fact_after(&mut browser, 1, "updates").parse().unwrap();
        browser.eval(ticks);
        fact_after(&mut browser, 0, "updates")
            .parse::<u32>()
            .unwrap()
            - before
    };
    for hertz in [30, 50, 60, 75, 144, 240] {
        assert!(
            (119..=121).contains(&updates_in(&format!("tick(1000 / {hertz}, 2 * {hertz})"))),
            "{hertz}"
        );
    }
    assert_eq!(updates_in("tick(60000)"), 1);
    // A clock that is rounded to milliseconds.
    assert!(
        [16, 17, 17, 16, 17]
            .iter()
            .all(|it| updates_in(&format!("tick({it})")) == 1)
    );
}

#[test]
fn keys_mouse_touch_and_pads_reach_the_game_and_the_page_round_it_stays_put() {
    let pad = "navigator.getGamepads = () => [null, { mapping: 'standard', axes: [-1, 0, 0, 0], buttons: Array.from({ length: 17 }, (_, at) => ({ pressed: at == 9, value: 0 })) }];
        addEventListener('keydown', (event) => (window.wasTaken = event.defaultPrevented));";
    let mut browser = stopped(&shipped().1, pad);
    assert_eq!(fact_after(&mut browser, 1, "click"), "Some([300.0, 10.0])");
    assert_eq!(fact_after(&mut browser, 1, "pad"), "true [-1, 0]");
    browser.tap("KeyT");
    browser.eval("tick(1000 / 60)");
    browser.eval("document.getElementById('game').focus()");
    for (code, is_taken) in [
        ("KeyA", true),
        ("Space", true),
        ("KeyB", true),
        ("ArrowDown", true),
        ("F6", false),
    ] {
        browser.tap(code);
        assert_eq!(browser.eval("wasTaken"), is_taken, "{code}");
    }
    browser.send(
        "Input.dispatchKeyEvent",
        json!({"type": "keyDown", "code": "KeyL", "key": "l", "modifiers": 2}),
    );
    assert_eq!(browser.eval("wasTaken"), false);
    assert_eq!(fact_after(&mut browser, 1, "typed"), "a b");
    browser.send(
        "Input.dispatchMouseEvent",
        json!({"type": "mouseWheel", "x": 9, "y": 9, "deltaX": 0, "deltaY": 200}),
    );
    eventually("the wheel has turned", || {
        fact_after(&mut browser, 1, "wheel") == "-2"
    });
    assert_eq!(browser.eval_outside("scrollY"), 0);

    for (kind, points) in [
        ("touchStart", json!([{"x": 100, "y": 60}])),
        ("touchEnd", json!([])),
    ] {
        browser.send(
            "Input.dispatchTouchEvent",
            json!({"type": kind, "touchPoints": points}),
        );
    }
    eventually("the touch is a click", || {
        fact_after(&mut browser, 1, "click") == "Some([50.0, 30.0])"
    });
    browser.set_key("ArrowRight", true);
    assert_eq!(fact_after(&mut browser, 1, "right"), "true");
    browser.click(20, 375);
    eventually("the key is let go", || {
        fact_after(&mut browser, 1, "right") == "false"
    });

    browser.click(20, 20);
    browser.tap("KeyF");
    eventually("it fills the screen", || {
        fact_after(&mut browser, 1, "window") != "[640, 360]"
    });
    browser.wait_until("document.fullscreenElement != null");
}

#[test]
fn music_starts_at_the_first_gesture_and_plays_on_through_a_stall() {
    let mut browser = Browser::start(&shipped().1);
    // `heard` gives the last half second or more of one side.
    browser.inject(&format!(
        "{STOPPED_CLOCK}
        const connect = AudioNode.prototype.connect;
        AudioNode.prototype.connect = function (to, ...rest) {{
            if (to instanceof AudioDestinationNode) {{
                window.sound = this.context;
                window.split ??= sound.createChannelSplitter(2);
                window.ears ??= [0, 1].map((side) => connect.call(split, new AnalyserNode(sound, {{ fftSize: 32768 }}), side));
                connect.call(this, split);
            }}
            return connect.call(this, to, ...rest);
        }};
        window.heard = (side) => {{
            const samples = new Float32Array(32768);
            ears[side].getFloatTimeDomainData(samples);
            return samples;
        }};
        window.peak = (side) => Math.max(...heard(side).map(Math.abs));
        window.hasGap = () => heard(0).join().includes(',0'.repeat(64));"
    ));
    browser.open();
    assert_eq!(
        browser.eval("tick(1000 / 60, 3), [sound.state, peak(0)]"),
        json!(["suspended", 0])
    );
    browser.click(600, 20);
    browser.wait_until("peak(0) > 0.01 && !hasGap()");
    let stall = "{ const [began, end] = [sound.currentTime, performance.now() + 250];
        while (performance.now() < end || sound.currentTime < began + 0.25 && performance.now() < end + 9000);
        [sound.currentTime >= began + 0.25, hasGap()] }";
    assert_eq!(browser.eval(stall), json!([true, false]));

    // With the music turned down, only a voice on the right is heard, and only while it is asked for.
    for code in ["Escape"].into_iter().chain(["ArrowLeft"; 6]) {
        browser.tap(code);
        browser.eval("tick(1000 / 60)");
    }
    browser.set_key("KeyH", true);
    browser.wait_until("tick(1000 / 60), peak(0) == 0 && peak(1) > 0.01");
    browser.set_key("KeyH", false);
    browser.wait_until("tick(1000 / 60), peak(1) == 0");
}

fn turn_music_up(browser: &mut Browser) -> String {
    for code in ["Escape", "ArrowRight", "Escape"] {
        browser.tap(code);
        browser.eval("tick(1000 / 60)");
    }
    fact_after(browser, 20, "music")
}

#[test]
fn a_failed_download_and_a_lack_of_webgl_each_show_a_message() {
    let mut browser = Browser::start(&shipped().1);
    for file in ["*.wasm", "*/sound.js"] {
        browser.send("Network.setBlockedURLs", json!({"urls": [file]}));
        browser.open();
        assert_says(browser.eval(MESSAGE), "The game could not be loaded");
    }
    browser.send("Network.setBlockedURLs", json!({"urls": []}));
    let slow = |bytes: i32| json!({"offline": false, "latency": 0, "downloadThroughput": bytes, "uploadThroughput": -1});
    browser.send("Network.emulateNetworkConditions", slow(400_000));
    browser.begin_opening();
    browser.wait_until("{ const bar = document.getElementById('progress'); bar?.checkVisibility() && bar.position > 0 && bar.position < 1 }");
    browser.send("Network.emulateNetworkConditions", slow(-1));

    browser.inject("HTMLCanvasElement.prototype.getContext = () => null");
    browser.open();
    assert_says(browser.eval(MESSAGE), "This game needs WebGL 2");
    assert_eq!(
        browser.eval("getComputedStyle(document.getElementById('message')).color"),
        "rgb(1, 2, 3)"
    );
}

#[test]
fn a_panic_is_shown_and_its_replay_leads_the_development_host_to_the_same_one() {
    let (project, zip) = &*shipped();
    let mut browser = stopped(
        zip,
        "WebGL2RenderingContext.prototype.drawElements = () => {};",
    );
    turn_music_up(&mut browser);
    browser.set_key("ArrowRight", true);
    for _ in 0..13 {
        browser.tap("Space");
        browser.eval("tick(50, 100)");
    }
    let mut replay_after = |code| {
        browser.tap(code);
        browser.eval("tick(1000 / 60)");
        project.write(
            "tmp/sent",
            browser.download("document.getElementById('download').href"),
        );
        let mut host = project.spawn(&["--replay", "sent"]);
        host.wait_for("loaded");
        host.send("step 9999\n");
        (browser.eval(MESSAGE), host)
    };
    let (message, mut host) = replay_after("KeyR");
    assert_says(message, "If you send its author this file");
    assert_eq!(host.wait_for("report-ended")["missed"], Value::Null);
    host.finish();

    let (message, mut host) = replay_after("KeyP");
    let fault = host.wait_for("fault");
    assert_says(
        message.as_str().unwrap(),
        &format!(
            "The game has crashed: {}",
            fault["message"].as_str().unwrap()
        ),
    );
    assert_says(&fault["message"], "Some(0.6)");
    assert!(fault["frame"].as_u64().unwrap() > 3900);
    host.finish();
    assert!(!host.said().contains("warning"), "{}", host.said());
    browser
        .screenshot()
        .save(target().join("web-panic.png"))
        .unwrap();
}
