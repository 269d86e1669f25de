//! The parts round the session, as the main loop lends them. They keep the window alive, also while
//! a call into the game is under way.

use std::path::Path;
use std::time::{Duration, Instant};

use host_core::Engine;
use host_core::assets::AssetReport;
use host_core::clock::STEP;
use host_core::game::{CallbackList, Function};
use host_core::saves::SaveStatus;
use kit::Input;
use store::migrate::Noted;

use super::inbox::Inbox;
use crate::dev::control::Control;
use crate::dev::events::Event;
use crate::dev::messages::Message;
use crate::dev::overlay::{Notices, Overlay};
use crate::dev::reload::Successor;
use crate::dev::runner::Waiter;
use crate::dev::session::{Outside, Status};
use crate::dev::timings::Timings;
use crate::sdl::Platform;

/// With a long hang timeout or none, a possible fix or `quit` ends a call that has taken this long.
const GIVE_UP_AFTER: Duration = Duration::from_secs(2);

/// The host, less the session.
pub struct Parts<'a> {
    pub engine: &'a mut Engine,
    pub platform: &'a mut Platform,
    /// `None` if headless.
    pub overlay: Option<&'a mut Overlay>,
    pub control: Option<&'a mut Control>,
    pub inbox: &'a mut Inbox,
    pub timings: &'a mut Timings,
    /// The host's own folder.
    pub data: &'a Path,
    /// As of when these were lent.
    pub status: Status,
    pub polled_at: Instant,
}

impl Parts<'_> {
    /// Takes in the window's events and the other threads' messages.
    pub fn poll(&mut self) {
        self.platform.poll(self.engine, |event| {
            self.overlay.as_mut().is_some_and(|it| it.intercept(event))
        });
        while let Ok(message) = self.inbox.messages.try_recv() {
            self.receive(message);
        }
        for AssetReport {
            name: path,
            failure,
            has_errors,
        } in self.platform.screen().poll_assets(self.engine)
        {
            self.inbox.has_saved_file |= failure.is_none();
            self.emit(&match failure {
                Some(reason) => Event::AssetFailed {
                    path,
                    reason,
                    has_errors,
                },
                None => Event::Asset { path },
            });
        }
        if std::mem::take(&mut self.engine.wants_report) {
            say!(
                "`report_bug` would give a player a replay now; here, use Record in the More menu"
            );
        }
        if let Some(SaveStatus::Failing(reason)) = self.engine.saves.storage.take_status() {
            self.with_notices(|it| it.show_error(reason));
        }
        self.polled_at = Instant::now();
    }

    /// Sleeps until there is a message, but no longer than `limit`.
    pub fn wait(&mut self, limit: Duration) {
        let message = self.inbox.messages.recv_timeout(limit);
        self.timings.begin_frame();
        if let Ok(message) = message {
            self.receive(message);
        }
    }

    /// Shows the last good picture and the overlay, if the window is out of date.
    pub fn present(&mut self) {
        self.platform.present(self.engine, |painter, target| {
            self.overlay
                .iter_mut()
                .for_each(|it| it.paint(painter, target));
            // What follows is the wait for the screen.
            self.timings.end_frame();
        });
    }

    /// Shows why something that nobody waits for could not be done.
    pub fn show_error(&mut self, error: &anyhow::Error) {
        say!("{error:#}");
        self.with_notices(|it| it.show_error(format!("{error:#}")));
    }

    /// Changes the overlay's notices, and has the overlay laid out again.
    pub fn with_notices(&mut self, change: impl FnOnce(&mut Notices)) {
        if let Some(overlay) = &mut self.overlay {
            change(overlay.notices());
        }
    }

    fn receive(&mut self, message: Message) {
        match message {
            Message::BuildStarted => {
                self.inbox.is_building_game = true;
                self.emit(&Event::BuildStarted);
            }
            Message::BuildFinished(result) => {
                self.inbox.is_building_game = false;
                self.inbox.has_build_errors = result.is_err();
                self.inbox.has_failed = result.is_err();
                match result {
                    Ok(()) if self.inbox.successor == Successor::Failed => {}
                    Ok(()) => self.with_notices(Notices::on_good_build),
                    Err(message) => self.emit(&Event::BuildFailed { message }),
                }
            }
            Message::Successor(successor) => {
                self.inbox.successor = successor;
                match successor {
                    Successor::Building => {
                        say!("the host's own source has changed, so a new host will take over");
                        self.emit(&Event::BuildStarted);
                    }
                    _ if self.inbox.has_build_errors => {}
                    _ => self.with_notices(Notices::on_good_build),
                }
            }
            Message::SuccessorFailed(message) => {
                self.inbox.successor = Successor::Failed;
                self.emit(&Event::BuildFailed { message });
            }
            Message::Library(game) => self.inbox.libraries.push_back(game),
            Message::NoLibrary(path) => {
                self.inbox.is_starting = false;
                say!(
                    "waiting for {} to be built, as by `cargo build -p game`",
                    path.display()
                );
            }
            Message::Assets(files, names) => self.engine.reload_assets(files, names),
            Message::Literals(literals) => self.inbox.literals = Some(literals),
            Message::LiteralsSaved => self.inbox.has_saved_file = true,
            Message::CodeSaved => self.with_notices(Notices::on_save),
            Message::Wake => {}
            Message::Interrupted => self.engine.wants_to_quit = true,
        }
        let is_building = self.inbox.is_building();
        if std::mem::replace(&mut self.status.building, is_building) != is_building {
            let note = if is_building { " (building…)" } else { "" };
            self.platform.window().set_note(note);
        }
    }
}

impl Outside for Parts<'_> {
    fn engine(&mut self) -> &mut Engine {
        self.engine
    }

    fn take_input(&mut self) -> Input {
        self.platform.take_input(self.engine)
    }

    fn emit(&mut self, event: &Event) {
        // A slider would fill the terminal.
        let is_open = self.overlay.as_ref().is_some_and(|it| it.is_open);
        if !(is_open && matches!(event, Event::Tuned { .. })) {
            say!("{event}");
        }
        self.control.iter_mut().for_each(|it| it.write(event));
        self.with_notices(|it| it.on_event(event));
    }

    fn show_lost_values(&mut self, refusals: &[Noted]) -> bool {
        // A script has the event, and would not expect the game to stop.
        let is_for_author = self.overlay.is_some() && self.control.is_none();
        if is_for_author {
            self.with_notices(|it| it.show_lost_values(refusals));
        }
        is_for_author
    }

    fn add_time(&mut self, function: Function, time: Duration) {
        self.timings.add_call(function, time);
    }

    fn stay_responsive(&mut self) -> bool {
        if self.polled_at.elapsed() >= STEP {
            self.poll();
            self.present();
        }
        !self.engine.wants_to_quit
    }
}

impl Waiter for Parts<'_> {
    fn answers_version(&self) -> u64 {
        self.engine.answers_version()
    }

    fn answer(&mut self, question: &CallbackList) -> Option<Vec<u8>> {
        self.engine.answer(question)
    }

    fn keep_waiting(&mut self, waited: Duration) -> bool {
        // With no window, `status` waits for a trail unless that seems stuck.
        let must_wait =
            self.overlay.is_none() && self.status.trail_growing && waited < GIVE_UP_AFTER;
        let control = self.control.as_mut().filter(|_| !must_wait);
        let is_quit_next = control.is_some_and(|it| it.reply_while_busy(&self.status));
        let may_have_fix = self.inbox.has_saved_file || self.inbox.has_library();
        (self.stay_responsive() && !is_quit_next && !may_have_fix) || waited < GIVE_UP_AFTER
    }
}
