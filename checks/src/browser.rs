//! Headless Chromium, with a shipped game in a frame from another origin, as on itch.io.

use std::collections::HashMap;
use std::io::{BufRead, BufReader, Write};
use std::path::Path;
use std::process::{Child, ChildStdin, Command, Stdio};
use std::sync::mpsc::{self, Receiver};
use std::{env, thread};

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use image::RgbImage;
use serde_json::{Value, json};
use tempfile::TempDir;

use crate::site::Site;
use crate::{PATIENCE, eventually, succeed};

const HAS_LOADED: &str = "document.getElementById('progress')?.hidden";

/// Gives the game's frame a clock that only `tick(milliseconds, frames)` moves.
pub const STOPPED_CLOCK: &str = "{
    let [waiting, now] = [[], 0];
    window.requestAnimationFrame = (call) => waiting.push(call);
    window.tick = (milliseconds, frames = 1) => {
        for (let frame = 0; frame < frames; frame++) {
            now += milliseconds;
            waiting.splice(0).forEach((call) => call(now));
        }
    };
}";

/// Dropping it ends the browser.
pub struct Browser {
    child: Child,
    input: ChildStdin,
    messages: Receiver<Value>,
    session: Value,
    last_id: u64,
    /// The script context of each origin's page.
    contexts: HashMap<String, Value>,
    site: Site,
    /// The address of each request so far.
    pub requests: Vec<String>,
    _profile: TempDir,
}

impl Browser {
    /// Serves a zip with no special headers, and starts a browser with a blank page.
    pub fn start(zip: &Path) -> Self {
        let profile = tempfile::tempdir().unwrap();
        let flags = "--headless --remote-debugging-pipe --use-angle=swiftshader --enable-unsafe-swiftshader \
            --autoplay-policy=document-user-activation-required --window-size=1000,700 --disable-quic --no-first-run \
            --disable-background-networking --disable-component-update --disable-sync";
        // Chromium takes its commands on these two descriptors.
        let mut command = Command::new("sh");
        command.args([
            "-c",
            r#"exec "$0" "$@" 3<&0 4>&1 </dev/null >/dev/null 2>&1"#,
        ]);
        command
            .arg(env::var_os("CHROMIUM").unwrap_or("chromium".into()))
            .args(flags.split_whitespace());
        command.arg(format!("--user-data-dir={}", profile.path().display()));
        let is_root = succeed(Command::new("id").arg("-u")).trim() == "0";
        if is_root {
            command.arg("--no-sandbox");
        }
        let mut child = command
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .spawn()
            .unwrap();
        let output = BufReader::new(child.stdout.take().unwrap());
        let (sender, messages) = mpsc::channel();
        thread::spawn(move || {
            output
                .split(0)
                .map_while(Result::ok)
                .try_for_each(|it| sender.send(serde_json::from_slice(&it).unwrap()))
        });
        let mut browser = Self {
            input: child.stdin.take().unwrap(),
            child,
            messages,
            session: Value::Null,
            last_id: 0,
            contexts: HashMap::new(),
            site: Site::serve(zip),
            requests: Vec::new(),
            _profile: profile,
        };
        let target = browser.send("Target.createTarget", json!({"url": "about:blank"}));
        let attach = json!({"targetId": target["targetId"], "flatten": true});
        browser.session = browser.send("Target.attachToTarget", attach)["sessionId"].take();
        for domain in ["Page", "Runtime", "Network"] {
            browser.send(&format!("{domain}.enable"), json!({}));
        }
        browser
    }

    /// Runs a script before those of each page that is opened from now on.
    pub fn inject(&mut self, script: &str) {
        self.send(
            "Page.addScriptToEvaluateOnNewDocument",
            json!({"source": script}),
        );
    }

    /// Opens the page anew, and waits until the game has loaded or has given up.
    pub fn open(&mut self) {
        self.begin_opening();
        self.wait_until(HAS_LOADED);
    }

    /// The same, but it waits only until the game's frame is there.
    pub fn begin_opening(&mut self) {
        self.go_to(&format!("{}/index.html", self.site.page));
    }

    /// Opens the game with no page round it.
    pub fn open_alone(&mut self) {
        self.go_to(&self.site.game_alone());
        self.wait_until(HAS_LOADED);
    }

    /// Does something that makes the game's frame load again, and waits until it has.
    pub fn wait_for_reload_after(&mut self, cause: impl FnOnce(&mut Self)) {
        let old = self.contexts[&self.site.game].clone();
        cause(self);
        self.wait_for_context_other_than(&old);
        self.wait_until(HAS_LOADED);
    }

    fn go_to(&mut self, url: &str) {
        self.contexts.clear();
        self.send("Page.navigate", json!({"url": url}));
        self.wait_for_context_other_than(&Value::Null);
    }

    fn wait_for_context_other_than(&mut self, old: &Value) {
        eventually("the game's frame is there", || {
            self.send("Browser.getVersion", json!({}));
            let context = self.contexts.get(&self.site.game);
            context.is_some_and(|it| it != old)
        });
    }

    /// Gives the browser a touch screen of this size.
    pub fn become_phone(&mut self, width: u32, height: u32) {
        let screen =
            json!({"width": width, "height": height, "deviceScaleFactor": 1, "mobile": true});
        self.send("Emulation.setDeviceMetricsOverride", screen);
        let touch = json!({"enabled": true, "maxTouchPoints": 5});
        self.send("Emulation.setTouchEmulationEnabled", touch);
    }

    /// Sends a `touchStart`, a `touchMove` or a `touchEnd`, with every finger that is then down.
    pub fn touch(&mut self, kind: &str, fingers: &[[u32; 2]]) {
        let point = |(id, [x, y]): (usize, &[u32; 2])| json!({"id": id, "x": x, "y": y});
        let points: Vec<_> = fingers.iter().enumerate().map(point).collect();
        let event = json!({"type": kind, "touchPoints": points});
        self.send("Input.dispatchTouchEvent", event);
    }

    /// The value of some JavaScript in the game's frame.
    #[track_caller]
    pub fn eval(&mut self, code: &str) -> Value {
        self.eval_in(self.contexts[&self.site.game].clone(), code)
    }

    /// The same in the page round it.
    #[track_caller]
    pub fn eval_outside(&mut self, code: &str) -> Value {
        self.eval_in(self.contexts[&self.site.page].clone(), code)
    }

    #[track_caller]
    pub fn wait_until(&mut self, code: &str) {
        eventually(code, || self.eval(code) == true);
    }

    /// Presses or releases a key, by the browser's name for it.
    pub fn set_key(&mut self, code: &str, is_down: bool) {
        let letter = code.strip_prefix("Key").map(str::to_lowercase);
        let (key, number) = match code {
            "Space" => (" ", 32),
            "ArrowDown" => (code, 40),
            _ => (letter.as_deref().unwrap_or(code), 0),
        };
        let (kind, text) = if is_down {
            ("keyDown", if key.len() == 1 { key } else { "" })
        } else {
            ("keyUp", "")
        };
        self.send("Input.dispatchKeyEvent", json!({"type": kind, "code": code, "key": key, "text": text, "windowsVirtualKeyCode": number}));
    }

    pub fn tap(&mut self, code: &str) {
        self.set_key(code, true);
        self.set_key(code, false);
    }

    /// At a point of the outer page.
    pub fn click(&mut self, x: u32, y: u32) {
        for kind in ["mousePressed", "mouseReleased"] {
            self.send(
                "Input.dispatchMouseEvent",
                json!({"type": kind, "x": x, "y": y, "button": "left", "clickCount": 1}),
            );
        }
    }

    /// The file at an address that some JavaScript in the game's frame gives.
    pub fn download(&mut self, address: &str) -> Vec<u8> {
        let read = format!(
            "fetch({address}).then((it) => it.bytes()).then((it) => btoa(Array.from(it, (it) => String.fromCharCode(it)).join('')))"
        );
        BASE64_STANDARD
            .decode(self.eval(&read).as_str().unwrap())
            .unwrap()
    }

    /// What the browser shows of the outer page.
    pub fn screenshot(&mut self) -> RgbImage {
        let png = self.send("Page.captureScreenshot", json!({}))["data"].take();
        let png = BASE64_STANDARD.decode(png.as_str().unwrap()).unwrap();
        image::load_from_memory(&png).unwrap().into_rgb8()
    }

    /// A command of Chromium's DevTools protocol, which must succeed.
    #[track_caller]
    pub fn send(&mut self, method: &str, params: Value) -> Value {
        self.last_id += 1;
        let mut command = json!({"id": self.last_id, "method": method, "params": params});
        if !self.session.is_null() {
            command["sessionId"] = self.session.clone();
        }
        self.input
            .write_all(format!("{command}\0").as_bytes())
            .unwrap();
        loop {
            let mut message = self
                .messages
                .recv_timeout(PATIENCE)
                .expect("Chromium is installed, and answers");
            let about = &message["params"];
            match message["method"].as_str() {
                Some("Runtime.executionContextCreated") => {
                    let origin = about["context"]["origin"].as_str().unwrap().to_owned();
                    self.contexts.insert(origin, about["context"]["id"].clone());
                }
                Some("Network.requestWillBeSent") => self
                    .requests
                    .push(about["request"]["url"].as_str().unwrap().to_owned()),
                _ if message["id"] == self.last_id => {
                    assert!(message["error"].is_null(), "{command} gave {message}");
                    return message["result"].take();
                }
                _ => {}
            }
        }
    }

    #[track_caller]
    fn eval_in(&mut self, context: Value, code: &str) -> Value {
        let params = json!({"expression": code, "contextId": context, "returnByValue": true, "awaitPromise": true});
        let mut reply = self.send("Runtime.evaluate", params);
        assert!(reply["exceptionDetails"].is_null(), "`{code}` gave {reply}");
        reply["result"]["value"].take()
    }
}

impl Drop for Browser {
    fn drop(&mut self) {
        crate::signal("TERM", self.child.id());
        let _ = self.child.wait();
    }
}
