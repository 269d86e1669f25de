//! All that people and scripts see of the host: the window, the overlay and `--control`. The
//! frontend keeps all three responsive, even while a call into the game is under way.

use std::time::{Duration, Instant};

use host_core::Engine;
use host_core::assets::AssetReport;
use host_core::clock::STEP_DURATION;
use host_core::saves::SaveStatus;

use super::inbox::{Inbox, LibraryNews};
use crate::dev::control::Control;
use crate::dev::events::Event;
use crate::dev::messages::{Message, NewLibrary, Successor};
use crate::dev::overlay::{Notices, Overlay};
use crate::dev::runner::Responsive;
use crate::dev::session::Status;
use crate::dev::timings::Timings;
use crate::dev::unshipped::Unshipped;
use crate::sdl::Platform;

/// A call into the game that takes this long seems stuck. The host then stops waiting as soon as a
/// possible fix is saved, or the user asks to quit. This matters when the hang timeout is long or
/// turned off.
const SEEMS_STUCK_AFTER: Duration = Duration::from_secs(2);

/// The order of the fields matters: `overlay` uses the platform's window, so `overlay` must be dropped
/// before `platform`.
pub struct Frontend {
    /// `None` if headless.
    pub overlay: Option<Overlay>,
    pub platform: Platform,
    pub control: Option<Control>,
    pub inbox: Inbox,
    pub timings: Timings,
    /// How the running game differs from the one that `cargo ship` would make.
    pub unshipped: Unshipped,
    /// The reply to a `status` command that comes while the session is busy.
    pub status: Status,
    pub title_says_building: bool,
    pub polled_at: Instant,
}

impl Frontend {
    /// Takes in the window's events and the other threads' messages.
    pub fn poll(&mut self, engine: &mut Engine) {
        // The overlay sees each event first, and may keep it from the game.
        self.platform.poll(engine, |event| {
            self.overlay.as_mut().is_some_and(|it| it.intercept(event))
        });
        while let Ok(message) = self.inbox.messages.try_recv() {
            self.receive(message, engine);
        }
        self.show_building();
        for report in self.platform.screen().poll_assets(engine) {
            self.tell_of_asset(report, engine);
        }
        if engine.wants_report {
            engine.wants_report = false;
            say!(
                "`report_bug` would give a player a replay now; here, use Record in the More menu"
            );
        }
        if let Some(SaveStatus::Failing(reason)) = engine.saves.storage().take_status() {
            self.with_notices(|it| it.show_error(reason));
        }
        self.polled_at = Instant::now();
    }

    /// Sleeps until there is a message, but no longer than `limit`.
    pub fn wait(&mut self, limit: Duration, engine: &mut Engine) {
        let message = self.inbox.messages.recv_timeout(limit);
        // The next frame's time begins here, so that it leaves out the sleep.
        self.timings.begin_frame();
        if let Ok(message) = message {
            self.receive(message, engine);
        }
    }

    /// Shows the last good picture and the overlay, if the window is out of date.
    pub fn present(&mut self, engine: &mut Engine) {
        self.platform.present(engine, |painter, target| {
            if let Some(overlay) = &mut self.overlay {
                overlay.paint(painter, target);
            }
            // The frame's time ends here, so that it leaves out the wait for the screen.
            self.timings.end_frame();
        });
    }

    /// Sends an event to the terminal, to `--control` and to the overlay.
    pub fn emit(&mut self, event: &Event) {
        // `Tuned` is not printed while the overlay is open, since a slider would fill the terminal.
        let is_overlay_open = self.overlay.as_ref().is_some_and(|it| it.is_open);
        let is_silent = is_overlay_open && matches!(event, Event::Tuned { .. });
        if !is_silent {
            say!("{event}");
        }
        if let Some(control) = &mut self.control {
            control.write(event);
        }
        self.with_notices(|it| it.on_event(event));
    }

    /// Shows an error in the terminal and the overlay. Use it when the error cannot go into a reply to
    /// a `--control` command.
    pub fn show_error(&mut self, error: &anyhow::Error) {
        say!("{error:#}");
        self.with_notices(|it| it.show_error(format!("{error:#}")));
    }

    /// Confirms a command whose effect cannot otherwise be seen.
    pub fn show_success(&mut self, text: String) {
        self.with_notices(|it| it.show_success(text));
    }

    /// Changes the overlay's notices. The overlay will then be laid out again.
    pub fn with_notices(&mut self, change: impl FnOnce(&mut Notices)) {
        if let Some(overlay) = &mut self.overlay {
            change(overlay.notices());
        }
    }

    fn tell_of_asset(&mut self, mut report: AssetReport, engine: &mut Engine) {
        self.unshipped.note_asset(&mut report, &mut engine.assets);
        let path = report.name;
        let Some(reason) = report.failure else {
            // The asset has reloaded, which may mend a fault.
            self.inbox.has_saved_possible_fix = true;
            self.emit(&Event::Asset { path });
            return;
        };
        self.emit(&Event::AssetFailed {
            path,
            reason,
            has_errors: report.has_errors,
        });
    }

    fn receive(&mut self, message: Message, engine: &mut Engine) {
        match message {
            Message::BuildStarted => {
                self.inbox.is_building_game = true;
                self.emit(&Event::BuildStarted);
            }
            Message::BuildSucceeded(library) => self.on_good_build(library),
            Message::BuildFailed(message) => {
                self.inbox.is_building_game = false;
                self.inbox.has_build_errors = true;
                self.emit(&Event::BuildFailed { message });
            }
            Message::Successor(successor) => self.on_successor(successor),
            Message::SuccessorFailed(message) => {
                self.inbox.successor = Successor::Failed;
                self.emit(&Event::BuildFailed { message });
            }
            Message::Library(game) => self.inbox.libraries.push_back(game),
            Message::NoLibrary(path) => {
                self.inbox.last_library = LibraryNews::Missing;
                let path = path.display();
                say!("waiting for {path} to be built, as by `cargo build -p game`");
            }
            Message::Assets(files, names) => engine.reload_assets(files, names),
            Message::NameSaved => self.inbox.has_new_name = true,
            Message::Literals(literals) => self.inbox.literals = Some(literals),
            Message::LiteralsSaved => self.inbox.has_saved_possible_fix = true,
            Message::CodeSaved => self.with_notices(Notices::on_code_saved),
            Message::Wake => {}
            Message::Interrupted => engine.wants_to_quit = true,
        }
    }

    /// Makes `status` and the window's title say whether a build is under way.
    fn show_building(&mut self) {
        self.status.building = self.inbox.is_building();
        if self.title_says_building != self.status.building {
            self.title_says_building = self.status.building;
            let note = if self.status.building {
                " (building…)"
            } else {
                ""
            };
            self.platform.window().set_title_note(note);
        }
    }

    fn on_good_build(&mut self, library: Option<NewLibrary>) {
        self.inbox.is_building_game = false;
        self.inbox.has_build_errors = false;
        self.inbox.libraries.extend(library);
        // This clears build errors from the screen, so skip it if the host's own build has failed.
        if self.inbox.successor != Successor::Failed {
            self.with_notices(Notices::on_good_build);
        }
    }

    fn on_successor(&mut self, successor: Successor) {
        self.inbox.successor = successor;
        if successor == Successor::Building {
            say!("the host's own source has changed, so a new host will take over");
            self.emit(&Event::BuildStarted);
        } else if !self.inbox.has_build_errors {
            self.with_notices(Notices::on_good_build);
        }
    }
}

impl Responsive for Frontend {
    fn stay_responsive(&mut self, engine: &mut Engine) -> bool {
        if self.polled_at.elapsed() >= STEP_DURATION {
            self.poll(engine);
            self.present(engine);
        }
        !engine.wants_to_quit
    }

    fn keep_waiting(&mut self, engine: &mut Engine, waited: Duration) -> bool {
        let seems_stuck = waited >= SEEMS_STUCK_AFTER;
        // A trail is a preview of the next frames. A headless host holds back its replies until the
        // trail is complete, so that a script's `status` describes all of it.
        let is_headless = self.overlay.is_none();
        let holds_back_replies = is_headless && self.status.trail_growing && !seems_stuck;
        let mut is_quit_next = false;
        if !holds_back_replies && let Some(control) = &mut self.control {
            is_quit_next = control.reply_while_busy(&self.status);
        }
        let may_have_fix = self.inbox.has_saved_possible_fix || self.inbox.has_library();
        let may_go_on = self.stay_responsive(engine);
        let is_quitting = !may_go_on || is_quit_next;
        let gives_up = seems_stuck && (is_quitting || may_have_fix);
        !gives_up
    }
}
