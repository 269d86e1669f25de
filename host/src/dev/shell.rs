//! Everything round the game: the window, the terminal, the control stream and the other threads.
//!
//! It is apart from the `Session` so that it can be tended while a call into the game is under way.

use std::collections::VecDeque;
use std::path::PathBuf;
use std::sync::mpsc::{self, Receiver, Sender};
use std::time::{Duration, Instant};

use super::control::{Control, Status};
use super::events::Event;
use super::runner::Game;
use super::tunables::Literal;
use crate::assets::{News, Source};
use crate::clock;
use crate::stage::Stage;

/// With a long hang timeout or none, a new library or `quit` ends a call that has taken this long.
const GIVE_UP_AFTER: Duration = Duration::from_secs(2);

/// News from another thread.
pub enum Message {
    BuildStarted,
    /// With what cargo printed, if it failed.
    BuildFinished(Result<(), String>),
    /// A proved library, or why it is unfit.
    Library(Result<Box<Game>, String>),
    /// There is nothing at this path to start with.
    NoLibrary(PathBuf),
    /// The asset folder as it is now, and the names that have changed.
    Assets(Source, Vec<String>),
    /// Tunables whose literals were edited.
    Literals(Vec<(String, Literal)>),
    /// A line of `--control` is waiting.
    Typed,
    /// Ctrl-C.
    Interrupted,
}

/// Lets another thread wake the main loop.
#[derive(Clone)]
pub struct Postbox(Sender<Message>);

impl Postbox {
    pub fn send(&self, message: Message) {
        let _ = self.0.send(message);
    }
}

/// The host, less the game.
pub struct Shell {
    pub stage: Stage,
    pub control: Option<Control>,
    /// As of the last time that the game was not being called.
    pub status: Status,
    /// Libraries that the main loop has yet to take, or why they are unfit.
    pub libraries: VecDeque<Result<Box<Game>, String>>,
    /// Nothing has yet come of the first build, or of the first look at the library.
    pub is_starting: bool,
    pub has_build_failed: bool,
    /// Edited literals that the main loop has yet to take.
    pub literals: Vec<(String, Literal)>,
    postbox: Postbox,
    inbox: Receiver<Message>,
    tended_at: Instant,
}

impl Shell {
    pub fn new(stage: Stage) -> Self {
        let (sender, inbox) = mpsc::channel();
        Self {
            stage,
            control: None,
            status: Status::default(),
            libraries: VecDeque::new(),
            is_starting: true,
            has_build_failed: false,
            literals: Vec::new(),
            postbox: Postbox(sender),
            inbox,
            tended_at: Instant::now(),
        }
    }

    pub fn postbox(&self) -> Postbox {
        self.postbox.clone()
    }

    /// Tells people and scripts.
    pub fn emit(&mut self, event: &Event) {
        say!("{event}");
        if let Some(control) = &mut self.control {
            control.write(event);
        }
    }

    /// Takes in the window's events and the other threads' news.
    pub fn take_news(&mut self) {
        self.stage.poll();
        while let Ok(message) = self.inbox.try_recv() {
            self.hear(message);
        }
        self.report_assets();
        self.tended_at = Instant::now();
    }

    fn report_assets(&mut self) {
        for News {
            name: path,
            failure,
        } in self.stage.assets.take_news()
        {
            let Some(reason) = failure else {
                self.stage.outdate_answers();
                self.stage.renderer.repaint();
                self.emit(&Event::Asset { path });
                continue;
            };
            self.emit(&Event::AssetFailed { path, reason });
        }
    }

    /// Sleeps until there is news, but no longer than `limit`.
    pub fn wait(&mut self, limit: Duration) {
        if let Ok(message) = self.inbox.recv_timeout(limit) {
            self.hear(message);
        }
    }

    /// Keeps the window alive during long work. Returns false if the host should quit.
    pub fn stay_responsive(&mut self) -> bool {
        if self.tended_at.elapsed() >= clock::STEP {
            self.take_news();
            self.stage.present();
        }
        !self.stage.platform.wants_to_quit
    }

    /// The same during a call into the game. Returns false to give the call up.
    pub fn keep_waiting(&mut self, waited: Duration) -> bool {
        let was_told_to_quit = self
            .control
            .as_mut()
            .is_some_and(|it| it.answer_while_busy(&self.status));
        let has_better =
            !self.stay_responsive() || was_told_to_quit || self.libraries.iter().any(Result::is_ok);
        !has_better || waited < GIVE_UP_AFTER
    }

    fn hear(&mut self, message: Message) {
        match message {
            Message::BuildStarted => {
                self.show_building(true);
                self.emit(&Event::BuildStarted);
            }
            Message::BuildFinished(result) => {
                self.show_building(false);
                self.has_build_failed = result.is_err();
                if let Err(message) = result {
                    self.emit(&Event::BuildFailed { message });
                }
            }
            Message::Library(game) => self.libraries.push_back(game),
            Message::NoLibrary(path) => {
                self.is_starting = false;
                say!(
                    "waiting for {} to be built, as by `cargo build -p game`",
                    path.display()
                );
            }
            Message::Assets(source, names) => self.stage.assets.reload(source, &names),
            Message::Literals(edited) => self.literals.extend(edited),
            Message::Typed => {}
            Message::Interrupted => self.stage.platform.wants_to_quit = true,
        }
    }

    fn show_building(&mut self, is_building: bool) {
        self.status.building = is_building;
        let note = if is_building { " (building…)" } else { "" };
        self.stage.platform.window.set_note(note);
    }
}
