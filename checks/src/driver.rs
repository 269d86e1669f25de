//! A running host, driven through `--control`.

use std::collections::VecDeque;
use std::fs;
use std::io::{BufRead, BufReader, Read, Write};
use std::process::{Child, ChildStdin, Command, ExitStatus, Stdio};
use std::sync::mpsc::{self, Receiver};
use std::sync::{Arc, Mutex};
use std::thread;

use image::RgbImage;
use serde_json::Value;

use crate::{PATIENCE, eventually};

/// Dropping it kills the process.
pub struct Host {
    child: Child,
    input: Option<ChildStdin>,
    lines: Receiver<String>,
    /// Events that have come, and that nothing has waited for yet.
    events: VecDeque<Value>,
    said: Arc<Mutex<Vec<u8>>>,
    /// Standard error is read only while this is free.
    terminal: Arc<Mutex<()>>,
}

impl Host {
    pub fn spawn(command: &mut Command) -> Self {
        let piped = command
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::piped());
        let mut child = piped.spawn().unwrap();
        let (stdout, mut stderr) = (child.stdout.take().unwrap(), child.stderr.take().unwrap());
        let (sender, lines) = mpsc::channel();
        thread::spawn(move || {
            BufReader::new(stdout)
                .lines()
                .try_for_each(|it| sender.send(it.unwrap()))
        });
        let said = Arc::new(Mutex::new(Vec::new()));
        let terminal = Arc::new(Mutex::new(()));
        let (log, turn) = (said.clone(), terminal.clone());
        thread::spawn(move || {
            let mut buffer = [0; 8192];
            while let Ok(len @ 1..) = stderr.read(&mut buffer) {
                drop(turn.lock());
                log.lock().unwrap().extend(&buffer[..len]);
            }
        });
        Self {
            input: child.stdin.take(),
            child,
            lines,
            events: VecDeque::new(),
            said,
            terminal,
        }
    }

    pub fn id(&self) -> u32 {
        self.child.id()
    }

    /// A figure of its memory, such as `VmRSS`, in KiB. Linux only.
    pub fn memory_kib(&self, figure: &str) -> i64 {
        crate::memory_kib(self.id(), figure)
    }

    /// The processes that it has started and not yet waited for. Linux only.
    pub fn children(&self) -> Vec<u32> {
        let threads = fs::read_dir(format!("/proc/{}/task", self.id()))
            .unwrap()
            .flatten();
        let lists = threads.filter_map(|it| fs::read_to_string(it.path().join("children")).ok());
        lists
            .collect::<Vec<_>>()
            .join(" ")
            .split_whitespace()
            .map(|it| it.parse().unwrap())
            .collect()
    }

    /// Its one runner, once any others, and any compiler that is at work, have gone.
    pub fn runner(&self) -> u32 {
        let mut runners = Vec::new();
        eventually("there is one runner", || {
            runners = self.children();
            runners.retain(|it| {
                let line = fs::read_to_string(format!("/proc/{it}/cmdline"));
                // That of a zombie is empty.
                line.is_ok_and(|it| !it.contains("@/dev/stdin"))
            });
            runners.len() == 1
        });
        runners[0]
    }

    /// Writes to its standard input.
    pub fn send(&mut self, bytes: impl AsRef<[u8]>) {
        self.input
            .as_mut()
            .unwrap()
            .write_all(bytes.as_ref())
            .unwrap();
    }

    /// The next line that is not an event.
    #[track_caller]
    pub fn reply(&mut self) -> Value {
        loop {
            match self.next_line("a reply") {
                event if event.get("event").is_some() => self.events.push_back(event),
                reply => return reply,
            }
        }
    }

    /// Gives a command, and returns its reply.
    #[track_caller]
    pub fn try_command(&mut self, command: &str) -> Value {
        self.send(format!("{command}\n"));
        self.reply()
    }

    /// Gives a command that must succeed.
    #[track_caller]
    pub fn ok(&mut self, command: &str) -> Value {
        let reply = self.try_command(command);
        assert_eq!(
            reply["ok"],
            true,
            "`{command:.200}` gave {reply}\n{}",
            self.said()
        );
        reply
    }

    /// Gives a command that must fail, and returns the error.
    #[track_caller]
    pub fn error(&mut self, command: &str) -> String {
        let reply = self.try_command(command);
        assert_eq!(reply["ok"], false, "`{command:.200}` gave {reply}");
        reply["error"].as_str().unwrap().to_owned()
    }

    #[track_caller]
    pub fn get(&mut self, path: &str) -> Value {
        self.ok(&format!("get {path}"))["value"].take()
    }

    /// Runs one update, and returns the `VERSION` of the fixture code that ran it.
    #[track_caller]
    pub fn running_version(&mut self) -> Value {
        self.ok("step");
        self.get("version")
    }

    #[track_caller]
    pub fn screenshot(&mut self) -> RgbImage {
        self.picture("screenshot")
    }

    /// The whole window.
    #[track_caller]
    pub fn capture(&mut self) -> RgbImage {
        self.picture("capture")
    }

    #[track_caller]
    fn picture(&mut self, command: &str) -> RgbImage {
        let file = tempfile::Builder::new().suffix(".png").tempfile().unwrap();
        self.ok(&format!("{command} {}", file.path().display()));
        image::open(file.path()).unwrap().into_rgb8()
    }

    /// The events up to and including the next of this name. Bad news on the way is a failure.
    #[track_caller]
    pub fn events_until(&mut self, name: &str) -> Vec<Value> {
        let mut events = Vec::new();
        loop {
            let event = self.next_event();
            let is_wanted = event["event"] == name;
            let is_bad = ["build-failed", "rejected", "fault"]
                .iter()
                .any(|it| event["event"] == *it);
            assert!(
                is_wanted || !is_bad,
                "expected `{name}`, got {event}\n{}",
                self.said()
            );
            events.push(event);
            if is_wanted {
                return events;
            }
        }
    }

    #[track_caller]
    pub fn next_event(&mut self) -> Value {
        match self.events.pop_front() {
            Some(event) => event,
            None => self.next_line("an event"),
        }
    }

    /// The next event of this name.
    #[track_caller]
    pub fn wait_for(&mut self, name: &str) -> Value {
        self.events_until(name).pop().unwrap()
    }

    /// Waits for a reload, and returns what was migrated as lines of `path: change`.
    #[track_caller]
    pub fn reloaded(&mut self) -> String {
        let events = self.events_until("loaded");
        let changes = events
            .iter()
            .filter_map(|it| it["changes"].as_array())
            .flatten();
        let line = |it: &Value| {
            format!(
                "{}: {}\n",
                it["path"].as_str().unwrap(),
                it["change"].as_str().unwrap()
            )
        };
        changes.map(line).collect()
    }

    /// The events that have come so far and that nothing has waited for.
    pub fn take_events(&mut self) -> Vec<Value> {
        self.ok("status");
        self.events.drain(..).collect()
    }

    /// All that it has printed for people so far.
    pub fn said(&self) -> String {
        self.said_since(0)
    }

    /// The same, less the first so many bytes.
    pub fn said_since(&self, bytes: usize) -> String {
        String::from_utf8_lossy(&self.said.lock().unwrap()[bytes..]).into_owned()
    }

    /// Stops reading its standard error, as a console does while text is selected, during `work`.
    pub fn with_terminal_stopped<T>(&mut self, work: impl FnOnce(&mut Self) -> T) -> T {
        let terminal = self.terminal.clone();
        let _stopped = terminal.lock().unwrap();
        work(self)
    }

    #[track_caller]
    pub fn wait_until_it_says(&self, text: &str) {
        eventually(&format!("the host says `{text}`"), || {
            self.said().contains(text)
        });
    }

    /// Ends its input, and waits for it to exit.
    pub fn finish(&mut self) -> ExitStatus {
        self.input = None;
        self.wait_for_exit()
    }

    pub fn wait_for_exit(&mut self) -> ExitStatus {
        eventually("the host exits", || {
            self.child.try_wait().unwrap().is_some()
        });
        self.child.wait().unwrap()
    }

    #[track_caller]
    fn next_line(&mut self, what: &str) -> Value {
        match self.lines.recv_timeout(PATIENCE) {
            Ok(line) => serde_json::from_str(&line).unwrap_or_else(|_| panic!("not JSON: {line}")),
            Err(error) => panic!("waiting for {what}: {error}\n{}", self.said()),
        }
    }
}

impl Drop for Host {
    fn drop(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}
