//! An X server of our own.

use std::io::{BufRead, BufReader};
use std::process::{Child, Command, Stdio};

use image::RgbImage;
use tempfile::TempDir;

use crate::{eventually, succeed};

/// Xvfb, until this is dropped.
pub struct Display {
    /// For `DISPLAY`.
    pub name: String,
    server: Child,
    /// The server keeps its screen in a file here.
    folder: TempDir,
}

impl Display {
    /// Returns once the server takes connections.
    pub fn start() -> Self {
        let mut command = Command::new("Xvfb");
        command.args([
            "-displayfd",
            "1",
            "-noreset",
            "-nocursor",
            "-nolisten",
            "tcp",
            "-screen",
            "0",
            "1280x720x24",
        ]);
        let folder = tempfile::tempdir().unwrap();
        let mut server = command
            .arg("-fbdir")
            .arg(folder.path())
            .stdout(Stdio::piped())
            .stderr(Stdio::null())
            .spawn()
            .unwrap();
        let mut number = String::new();
        BufReader::new(server.stdout.take().unwrap())
            .read_line(&mut number)
            .unwrap();
        let name = format!(":{}", number.trim());
        Self {
            name,
            server,
            folder,
        }
    }

    /// What the screen shows.
    pub fn screenshot(&self) -> RgbImage {
        let file = std::fs::read(self.folder.path().join("Xvfb_screen0")).unwrap();
        // A header and a palette come before the pixels.
        let pixels = file[file.len() - 1280 * 720 * 4..].as_chunks().0;
        let pixels = pixels
            .iter()
            .flat_map(|&[blue, green, red, _]| [red, green, blue]);
        RgbImage::from_raw(1280, 720, pixels.collect()).unwrap()
    }

    /// Runs xdotool with these words.
    #[track_caller]
    pub fn xdotool(&self, words: &str) -> String {
        let mut command = Command::new("xdotool");
        succeed(command.env("DISPLAY", &self.name).args(words.split(' ')))
            .trim()
            .to_owned()
    }

    /// Waits for the one window, gives it the keyboard, and returns its id.
    pub fn focus_window(&self) -> String {
        let window = self.xdotool("search --sync --onlyvisible --name .");
        self.xdotool(&format!("windowfocus --sync {window}"));
        window
    }

    /// Waits until a window with this title shows, and returns its id. Xdotool cannot find SDL's
    /// message boxes.
    #[track_caller]
    pub fn wait_for_window(&self, title: &str) -> String {
        let mut search = Command::new("xwininfo");
        search.env("DISPLAY", &self.name).args(["-name", title]);
        let mut found = String::new();
        eventually(&format!("there is a window called `{title}`"), || {
            found = String::from_utf8(search.output().unwrap().stdout).unwrap();
            found.contains("IsViewable")
        });
        let id = found.split_whitespace().find(|it| it.starts_with("0x"));
        id.unwrap().to_owned()
    }
}

impl Drop for Display {
    fn drop(&mut self) {
        crate::signal("TERM", self.server.id());
        let _ = self.server.wait();
    }
}
