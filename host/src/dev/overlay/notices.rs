//! Tells the author what came of saving a file. A *notice* is a short message that fades by itself. A
//! *problem*, such as a failed build, stays until it is dealt with.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::time::Instant;

use egui::{Align2, Area, Color32, Context, Rect, Ui};
use store::migrate::Note;

use super::problem::Problem;
use super::theme::{self, ACCENT, BAD, COOL, GOOD};
use crate::dev::events::Event;
use crate::dev::session::Status;

const MAX_NOTICES: usize = 5;
/// The most lines that a notice shows of a migration's changes.
const MAX_LINES: usize = 9;
/// A notice's text is cut to this many characters.
const MAX_LETTERS: usize = 1500;
const FADE_SECONDS: f32 = 0.4;
/// The gap between the notices and the edges of the game's area.
const MARGIN: f32 = 12.0;
const NO_HINT: &str = "";
/// The hint that is shown when a replay has ended.
const AFTER_REPLAY: &str = "Nothing is saved until F5 resets";

/// The notices and the problems. Unlike the rest of the overlay, these show even while it is closed.
pub struct Notices {
    /// The project's folder, from which excerpts of source are read.
    root: PathBuf,
    fading: Vec<Notice>,
    /// Why the newest code is not running: its build failed, or its library was rejected.
    build: Option<Problem>,
    fault: Option<Problem>,
    /// The game has been paused because an edit would lose some values. This problem lists those values,
    /// and stays until the game plays on or is reloaded.
    loss: Option<Problem>,
    /// Broken assets, by name.
    assets: BTreeMap<String, Problem>,
    /// When the code was last saved. Goes back to `None` when a library loads.
    saved_at: Option<Instant>,
    building_since: Instant,
}

struct Notice {
    /// A new notice replaces any older one that has the same topic.
    topic: String,
    text: String,
    /// Fainter words after the text, such as which key to press.
    hint: &'static str,
    color: Color32,
    since: Instant,
}

impl Notices {
    pub(super) fn new(root: PathBuf) -> Self {
        Self {
            root,
            fading: Vec::new(),
            build: None,
            fault: None,
            loss: None,
            assets: BTreeMap::new(),
            saved_at: None,
            building_since: Instant::now(),
        }
    }

    pub fn on_event(&mut self, event: &Event) {
        let text = event.to_string();
        match event {
            Event::BuildStarted => self.building_since = Instant::now(),
            Event::BuildFailed { message } => self.build = Some(Problem::of_build(message)),
            Event::Rejected { reason } => self.build = Some(Problem::of_rejection(reason)),
            Event::Fault { fault, .. } => {
                self.fault = Some(Problem::of_fault(&text, fault, &self.root))
            }
            Event::Loaded { build } => {
                self.loss = None;
                self.on_loaded(*build);
            }
            Event::Migrated { changes } => {
                self.loss = None;
                self.add("migrated", shortened(&text), NO_HINT, color_of(changes));
            }
            Event::SaveMigrated { name, changes } => {
                let topic = format!("save {name}");
                self.add(&topic, shortened(&text), NO_HINT, color_of(changes));
            }
            Event::PausedForLoss { risks } => {
                // The problem takes the place of the notice about the same migration.
                self.fading.retain(|it| it.topic != "migrated");
                self.loss = Some(Problem::of_risks(risks));
            }
            Event::Asset { path } => {
                self.assets.remove(path);
                self.add(path, text, NO_HINT, GOOD);
            }
            Event::AssetFailed {
                path,
                reason,
                has_errors,
            } => {
                self.assets.remove(path);
                self.fading.retain(|it| it.topic != *path);
                // A file with mistakes in it, or one that was deleted while in use, is a lasting problem.
                if *has_errors {
                    let problem = Problem::of_asset(path, reason, &self.root);
                    self.assets.insert(path.clone(), problem);
                } else {
                    self.add(path, text, NO_HINT, BAD);
                }
            }
            Event::HostRenewed => self.add("host", text, NO_HINT, GOOD),
            Event::Tuned { .. } => self.add("tuned", text, NO_HINT, ACCENT),
            Event::TrailFailed { .. } => self.add("trail", text, NO_HINT, BAD),
            Event::Replayed { .. } | Event::ReportEnded { .. } => {
                self.add("replay", text, AFTER_REPLAY, GOOD)
            }
            Event::Diverged { .. } => self.add("replay", text, AFTER_REPLAY, BAD),
        }
    }

    pub fn on_code_saved(&mut self) {
        self.saved_at = Some(Instant::now());
    }

    /// Clears the problem of a failed build. A rejected library's problem stays until a library loads.
    pub fn on_good_build(&mut self) {
        if self.build.as_ref().is_some_and(|it| it.is_of_build) {
            self.build = None;
        }
    }

    pub fn show_success(&mut self, text: String) {
        self.add("command", text, NO_HINT, GOOD);
    }

    pub fn show_error(&mut self, error: String) {
        self.add("command", error, NO_HINT, BAD);
    }

    /// Drops the problem of an asset that the game no longer uses.
    pub fn forget_asset(&mut self, name: &str) {
        self.assets.remove(name);
    }

    pub(super) fn has_problem(&self) -> bool {
        self.problem().is_some()
    }

    /// The one problem to show. A failed build comes before a fault, since the build is probably an
    /// attempt to fix that fault.
    fn problem(&self) -> Option<&Problem> {
        let in_code = [&self.build, &self.fault, &self.loss];
        let first_in_code = in_code.into_iter().find_map(Option::as_ref);
        first_in_code.or(self.assets.values().next())
    }

    /// Shows the problem and the notices over `game_area`. `is_open` says whether the overlay is open.
    pub(super) fn show(&mut self, ctx: &Context, game_area: Rect, status: &Status, is_open: bool) {
        if status.fault.is_none() {
            self.fault = None;
        }
        if !status.paused {
            self.loss = None;
        }
        if let Some(problem) = self.problem() {
            problem.show(ctx, game_area);
        }

        self.fading.retain(|it| it.seconds_left() > 0.0);
        // The mode is a pause, a loop or a changed speed. An open overlay already shows those, on its
        // buttons and its timeline.
        let mode = if is_open { None } else { describe_mode(status) };
        if self.fading.is_empty() && !status.building && mode.is_none() {
            return;
        }
        let area = Area::new("notices".into())
            .interactable(false)
            .fade_in(false)
            .pivot(Align2::LEFT_BOTTOM);
        let corner = game_area.left_bottom() + egui::vec2(MARGIN, -MARGIN);
        // Each side needs the margin, and about as much again for the frame round a notice.
        let width = game_area.width() - 4.0 * MARGIN;
        area.fixed_pos(corner).default_width(width).show(ctx, |ui| {
            ui.set_max_width(width);
            for notice in &self.fading {
                let seconds_left = notice.seconds_left();
                let seconds_until_fade = (seconds_left - FADE_SECONDS).max(0.0);
                ctx.request_repaint_after_secs(seconds_until_fade);
                let opacity = (seconds_left / FADE_SECONDS).min(1.0);
                show_line(ui, &notice.text, notice.hint, notice.color, opacity);
            }
            if status.building {
                let seconds = self.building_since.elapsed().as_secs_f32();
                let text = format!("building… {seconds:.1} s");
                ctx.request_repaint_after_secs(0.1);
                show_line(ui, &text, NO_HINT, ACCENT, 1.0);
            }
            if let Some((text, hint)) = mode {
                show_line(ui, &text, hint, COOL, 1.0);
            }
        });
    }

    fn on_loaded(&mut self, build: u64) {
        let saved_at = self.saved_at.take();
        // Loading a library usually ends the problem in `self.build`. But the command `revert` loads a
        // library though no code has been saved, and then a failed build is still a problem.
        let has_failed_build = self.build.as_ref().is_some_and(|it| it.is_of_build);
        let is_still_broken = has_failed_build && saved_at.is_none();
        if !is_still_broken {
            self.build = None;
        }
        let is_first_library = build == 1;
        if is_first_library {
            self.add("loaded", "running".to_owned(), "F1 opens the tools", GOOD);
            return;
        }
        let text = match saved_at {
            Some(saved_at) => format!("reloaded in {} ms", saved_at.elapsed().as_millis()),
            None => "reloaded".to_owned(),
        };
        self.add("loaded", text, "F5 resets, to run `start` again", GOOD);
    }

    fn add(&mut self, topic: &str, text: String, hint: &'static str, color: Color32) {
        self.fading.retain(|it| it.topic != topic);
        // The oldest notices make room for the new one.
        let excess = (self.fading.len() + 1).saturating_sub(MAX_NOTICES);
        self.fading.drain(..excess);
        self.fading.push(Notice {
            topic: topic.to_owned(),
            text: format!("{text:.MAX_LETTERS$}"),
            hint,
            color,
            since: Instant::now(),
        });
    }
}

impl Notice {
    /// A notice stays for two seconds, and one more for every 20 bytes of text, up to 12 seconds in all.
    fn seconds_left(&self) -> f32 {
        let length = self.text.len() + self.hint.len();
        let seconds = (2.0 + length as f32 / 20.0).min(12.0);
        seconds - self.since.elapsed().as_secs_f32()
    }
}

fn shortened(text: &str) -> String {
    let lines: Vec<_> = text.lines().take(MAX_LINES).collect();
    let shown = lines.join("\n");
    match text.lines().count() - lines.len() {
        0 => shown,
        more => format!("{shown}\n  and {more} more, in the log"),
    }
}

/// A migration's notice stands out in the accent colour if any value was lost.
fn color_of(changes: &[Note]) -> Color32 {
    if changes.iter().any(Note::is_loss) {
        ACCENT
    } else {
        COOL
    }
}

/// If the game is paused, looping or at another speed, returns a text that says so, and a hint on how to
/// go back to normal play.
fn describe_mode(status: &Status) -> Option<(String, &'static str)> {
    if status.paused {
        let text = format!("paused at frame {}", status.frame);
        Some((text, "F6 plays on"))
    } else if let Some([from, to]) = status.looping {
        let text = format!("looping frames {from} to {to}");
        Some((text, "F1 opens the timeline"))
    } else if status.speed != 1.0 {
        let text = format!("at {} times the speed", status.speed);
        Some((text, "F8 ends that"))
    } else {
        None
    }
}

fn show_line(ui: &mut Ui, text: &str, hint: &str, color: Color32, opacity: f32) {
    ui.scope(|ui| {
        ui.set_opacity(opacity);
        theme::card(color.gamma_multiply(0.5)).show(ui, |ui| {
            if hint.is_empty() {
                ui.colored_label(color, text);
                return;
            }
            ui.horizontal(|ui| {
                ui.colored_label(color, text);
                ui.weak(hint);
            });
        });
    });
}
