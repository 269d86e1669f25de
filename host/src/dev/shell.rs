//! Everything round the game: the window, the terminal, the control stream and the other threads.
//!
//! It is apart from the `Session` so that it can be tended while a call into the game is under way.

use std::collections::VecDeque;
use std::path::Path;
use std::sync::mpsc::Receiver;
use std::time::{Duration, Instant};

use super::control::{Control, Status};
use super::events::Event;
use super::overlay::{Notices, Overlay, USUAL_TRAIL};
use super::postbox::Message;
use super::runner::Game;
use super::timings::Timings;
use super::tunables::source::Literals;
use crate::assets::News;
use crate::clock;
use crate::saves::SaveStatus;
use crate::stage::Stage;

/// With a long hang timeout or none, a possible fix or `quit` ends a call that has taken this long.
const GIVE_UP_AFTER: Duration = Duration::from_secs(2);

/// The host, less the game.
pub struct Shell {
    pub stage: Stage,
    pub control: Option<Control>,
    /// `None` if headless.
    pub overlay: Option<Overlay>,
    pub timings: Timings,
    /// As of the last time that the game was not being called.
    pub status: Status,
    /// Libraries that the main loop has yet to take, or why they are unfit.
    pub libraries: VecDeque<Result<Box<Game>, String>>,
    /// Nothing has yet come of the first build, or of the first look at the library.
    pub is_starting: bool,
    pub has_build_failed: bool,
    /// The literals on disk, until the main loop has taken them.
    pub literals: Option<Literals>,
    /// A literal or an asset has been saved, which may mend a fault with no new library.
    pub has_possible_fix: bool,
    inbox: Receiver<Message>,
    tended_at: Instant,
    shown_at: Instant,
}

impl Shell {
    pub fn new(
        stage: Stage,
        overlay: Option<Overlay>,
        control: Option<Control>,
        inbox: Receiver<Message>,
    ) -> Self {
        Self {
            stage,
            control,
            status: Status {
                speed: 1.0,
                trail: if overlay.is_some() { USUAL_TRAIL } else { 0.0 },
                ..Status::default()
            },
            overlay,
            timings: Timings::default(),
            libraries: VecDeque::new(),
            is_starting: true,
            has_build_failed: false,
            literals: None,
            has_possible_fix: false,
            inbox,
            tended_at: Instant::now(),
            shown_at: Instant::now(),
        }
    }

    /// Tells people and scripts.
    pub fn emit(&mut self, event: &Event) {
        // A slider would fill the terminal.
        if !(matches!(event, Event::Tuned { .. })
            && self.overlay.as_ref().is_some_and(|it| it.is_open))
        {
            say!("{event}");
        }
        if let Some(control) = &mut self.control {
            control.write(event);
        }
        self.with_notices(|notices| notices.hear(event));
    }

    /// Shows some good news in the window.
    pub fn tell(&mut self, news: impl Into<String>) {
        self.with_notices(|notices| notices.tell(news.into()));
    }

    /// Shows why something that was asked of the overlay could not be done.
    pub fn complain(&mut self, error: &anyhow::Error) {
        say!("{error:#}");
        self.with_notices(|notices| notices.complain(format!("{error:#}")));
    }

    /// Something that the overlay shows may have changed.
    pub fn wake_overlay(&mut self) {
        self.with_notices(|_| {});
    }

    /// Shows the last good picture and the overlay, if the window is out of date.
    pub fn present(&mut self) {
        self.stage
            .renderer
            .present(&mut self.stage.assets, |canvas| {
                self.overlay.iter_mut().for_each(|it| it.paint(canvas));
                // What follows is the wait for the screen.
                self.timings.end_frame();
                self.shown_at = Instant::now();
            });
    }

    /// Whether the window's picture has changed in the last second.
    pub fn is_lively(&self) -> bool {
        self.shown_at.elapsed() < Duration::from_secs(1)
    }

    /// Writes the same as a PNG.
    pub fn capture(&mut self, file: &Path) -> anyhow::Result<()> {
        let on_top = |canvas: &mut _| self.overlay.iter_mut().for_each(|it| it.paint(canvas));
        self.stage
            .renderer
            .capture(&mut self.stage.assets, on_top, file)
    }

    /// Takes in the window's events and the other threads' news.
    pub fn take_news(&mut self) {
        self.stage
            .poll(|event| self.overlay.as_mut().is_some_and(|it| it.intercept(event)));
        while let Ok(message) = self.inbox.try_recv() {
            self.hear(message);
        }
        self.report_assets();
        if let Some(SaveStatus::Failing(reason)) = self.stage.saves.folder.take_status() {
            self.with_notices(|notices| notices.complain(reason));
        }
        self.tended_at = Instant::now();
    }

    fn report_assets(&mut self) {
        for News {
            name: path,
            failure,
        } in self.stage.assets.take_news()
        {
            let Some(reason) = failure else {
                self.has_possible_fix = true;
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
        let message = self.inbox.recv_timeout(limit);
        self.timings.begin_frame();
        if let Ok(message) = message {
            self.hear(message);
        }
    }

    /// Keeps the window alive during long work. Returns false if the host should quit.
    pub fn stay_responsive(&mut self) -> bool {
        if self.tended_at.elapsed() >= clock::STEP {
            self.take_news();
            self.present();
        }
        !self.stage.platform.wants_to_quit
    }

    /// The same during a call into the game. Returns false to give the call up.
    pub fn keep_waiting(&mut self, waited: Duration) -> bool {
        let was_told_to_quit = self
            .control
            .as_mut()
            .is_some_and(|it| it.answer_while_busy(&self.status));
        let has_better = !self.stay_responsive()
            || was_told_to_quit
            || self.has_possible_fix
            || self.libraries.iter().any(Result::is_ok);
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
                match result {
                    Ok(()) => self.with_notices(Notices::hear_of_good_build),
                    Err(message) => self.emit(&Event::BuildFailed { message }),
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
            Message::Literals(literals) => self.literals = Some(literals),
            Message::LiteralsSaved => self.has_possible_fix = true,
            Message::CodeSaved => self.with_notices(Notices::hear_of_save),
            Message::Typed => {}
            Message::Interrupted => self.stage.platform.wants_to_quit = true,
        }
    }

    fn with_notices(&mut self, change: impl FnOnce(&mut Notices)) {
        if let Some(overlay) = &mut self.overlay {
            change(overlay.notices());
        }
    }

    fn show_building(&mut self, is_building: bool) {
        self.status.building = is_building;
        let note = if is_building { " (building…)" } else { "" };
        self.stage.platform.window.set_note(note);
    }
}
