//! Firefox in a real window, driven by its Marionette protocol.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;
use std::path::Path;
use std::process::{Child, Command, Stdio};
use std::{env, fs};

use serde_json::{Value, json};
use tempfile::TempDir;

use crate::site::Site;
use crate::{Display, PATIENCE, eventually};

/// With the port 0, Firefox picks a free one and writes it to its profile. Marionette's own way to
/// fake the focus would turn dead keys off.
const PREFERENCES: &str = r#"
user_pref("marionette.port", 0);
user_pref("focusmanager.testmode", false);
user_pref("webgl.force-enabled", true);
user_pref("network.captive-portal-service.enabled", false);
user_pref("network.connectivity-service.enabled", false);
"#;

/// Dropping it ends the browser.
pub struct Firefox {
    child: Child,
    stream: BufReader<TcpStream>,
    site: Site,
    _profile: TempDir,
}

impl Firefox {
    /// Serves a zip, and opens it. Scripts then run in the game's frame.
    pub fn start(zip: &Path, display: &Display) -> Self {
        let profile = tempfile::tempdir().unwrap();
        fs::write(profile.path().join("user.js"), PREFERENCES).unwrap();
        let mut command = Command::new(env::var_os("FIREFOX").unwrap_or("firefox-esr".into()));
        command.args(["--marionette", "--no-remote", "--profile"]);
        command.arg(profile.path()).env("DISPLAY", &display.name);
        command.stdout(Stdio::null()).stderr(Stdio::null());
        let child = command.spawn().expect("Firefox is installed");

        let mut port = None;
        eventually("Firefox listens", || {
            let text = fs::read_to_string(profile.path().join("MarionetteActivePort"));
            port = text.ok().and_then(|it| it.trim().parse::<u16>().ok());
            port.is_some()
        });
        let stream = TcpStream::connect(("127.0.0.1", port.unwrap())).unwrap();
        stream.set_read_timeout(Some(PATIENCE)).unwrap();
        let mut firefox = Self {
            child,
            stream: BufReader::new(stream),
            site: Site::serve(zip),
            _profile: profile,
        };
        let _greeting = firefox.receive();
        firefox.send("WebDriver:NewSession", json!({}));
        firefox.open();
        firefox
    }

    /// Opens the page anew, and waits until the game has loaded or has given up.
    pub fn open(&mut self) {
        let url = format!("{}/index.html", self.site.page);
        self.send("WebDriver:Navigate", json!({"url": url}));
        self.send("WebDriver:SwitchToFrame", json!({"id": 0}));
        eventually("the game has loaded", || {
            self.eval("document.getElementById('progress')?.hidden") == true
        });
    }

    /// The value of a JavaScript expression.
    #[track_caller]
    pub fn eval(&mut self, code: &str) -> Value {
        let script = json!({"script": format!("return {code}"), "args": []});
        self.send("WebDriver:ExecuteScript", script)["value"].take()
    }

    /// Where the game's frame is on the screen.
    pub fn corner(&mut self) -> [u32; 2] {
        let corner = self.eval("[mozInnerScreenX, mozInnerScreenY].map(Math.round)");
        serde_json::from_value(corner).unwrap()
    }

    #[track_caller]
    fn send(&mut self, command: &str, parameters: Value) -> Value {
        let message = json!([0, 1, command, parameters]).to_string();
        write!(self.stream.get_mut(), "{}:{message}", message.len()).unwrap();
        let mut reply = self.receive();
        assert!(reply[2].is_null(), "{message} gave {reply}");
        reply[3].take()
    }

    /// A message is its length, a colon, and JSON.
    fn receive(&mut self) -> Value {
        let mut length = Vec::new();
        self.stream.read_until(b':', &mut length).unwrap();
        length.pop();
        let mut json = vec![0; str::from_utf8(&length).unwrap().parse().unwrap()];
        self.stream.read_exact(&mut json).unwrap();
        serde_json::from_slice(&json).unwrap()
    }
}

impl Drop for Firefox {
    fn drop(&mut self) {
        crate::signal("TERM", self.child.id());
        let _ = self.child.wait();
    }
}
