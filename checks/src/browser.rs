//! Headless Chromium, with a shipped game in a frame from another origin, as on itch.io.

use std::collections::HashMap;
use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpListener;
use std::path::Path;
use std::process::{Child, ChildStdin, Command, Stdio};
use std::sync::mpsc::{self, Receiver};
use std::{env, fs, thread};

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use image::RgbImage;
use serde_json::{Value, json};
use tempfile::TempDir;

use crate::{PATIENCE, eventually, succeed};

/// Where the game is on its server.
const FOLDER: &str = "/html/1234/";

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
    page: String,
    game: String,
    /// The address of each request so far.
    pub requests: Vec<String>,
    _profile: TempDir,
}

impl Browser {
    /// Serves a zip with no special headers, and starts a browser with a blank page.
    pub fn start(zip: &Path) -> Self {
        let mut zip = zip::ZipArchive::new(fs::File::open(zip).unwrap()).unwrap();
        let count = zip.len();
        let unzip = |index| {
            let (mut file, mut bytes) = (zip.by_index(index).unwrap(), Vec::new());
            file.read_to_end(&mut bytes).unwrap();
            (format!("{FOLDER}{}", file.name().unwrap()), bytes)
        };
        let game = serve((0..count).map(unzip).collect());
        let page = format!(
            r#"<!doctype html><link rel="icon" href="data:,"><body style="margin: 0; height: 9999px">
            <iframe src="{game}{FOLDER}index.html" width="640" height="360" style="border: 0" allow="fullscreen; gamepad"></iframe>
            <input style="display: block">"#
        );
        let page = serve([("/index.html".to_owned(), page.into())].into());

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
        command
            .args((succeed(Command::new("id").arg("-u")).trim() == "0").then_some("--no-sandbox"));
        let mut child = command
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .spawn()
            .unwrap();
        let (output, (sender, messages)) = (
            BufReader::new(child.stdout.take().unwrap()),
            mpsc::channel(),
        );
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
            page,
            game,
            requests: Vec::new(),
            _profile: profile,
        };
        let target =
            browser.send("Target.createTarget", json!({"url": "about:blank"}))["targetId"].take();
        browser.session = browser.send(
            "Target.attachToTarget",
            json!({"targetId": target, "flatten": true}),
        )["sessionId"]
            .take();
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
        self.wait_until("document.getElementById('progress')?.hidden");
    }

    /// The same, but it waits only until the game's frame is there.
    pub fn begin_opening(&mut self) {
        self.contexts.clear();
        self.send(
            "Page.navigate",
            json!({"url": format!("{}/index.html", self.page)}),
        );
        eventually("the game's frame is there", || {
            self.send("Browser.getVersion", json!({}));
            self.contexts.contains_key(&self.game)
        });
    }

    /// The value of some JavaScript in the game's frame.
    #[track_caller]
    pub fn eval(&mut self, code: &str) -> Value {
        self.eval_in(self.contexts[&self.game].clone(), code)
    }

    /// The same in the page round it.
    #[track_caller]
    pub fn eval_outside(&mut self, code: &str) -> Value {
        self.eval_in(self.contexts[&self.page].clone(), code)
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

/// Serves files on the loopback address for as long as the process lives, and returns the origin.
fn serve(files: HashMap<String, Vec<u8>>) -> String {
    let (listener, files) = (
        TcpListener::bind("127.0.0.1:0").unwrap(),
        &*Box::leak(Box::new(files)),
    );
    let origin = format!("http://{}", listener.local_addr().unwrap());
    let answer = move |mut stream: std::net::TcpStream| {
        let lines = BufReader::new(&stream).lines().map_while(Result::ok);
        let request: Vec<_> = lines.take_while(|it| !it.is_empty()).collect();
        let path = request.first()?.split(' ').nth(1)?;
        let (status, body) = files.get(path).map_or((404, &[][..]), |it| (200, it));
        // Some hosts do not know the type of a module.
        let kinds = [
            (".html", "text/html"),
            (".js", "text/javascript"),
            (".css", "text/css"),
        ];
        let kind = kinds
            .iter()
            .find(|it| path.ends_with(it.0))
            .map_or("text/plain", |it| it.1);
        write!(stream, "HTTP/1.0 {status} \r\nContent-Type: {kind}\r\n\r\n").ok()?;
        stream.write_all(body).ok()
    };
    thread::spawn(move || {
        listener
            .incoming()
            .flatten()
            .for_each(|it| drop(thread::spawn(move || answer(it))))
    });
    origin
}
