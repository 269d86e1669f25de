//! A compile error, a fault or a broken asset, with the source that it points at.

use std::fs;
use std::path::Path;

use egui::{Align2, Area, Color32, Context, Rect, RichText, ScrollArea, TextWrapMode};

use super::theme::{self, ACCENT, BAD, COOL, DIM, TEXT};
use host_core::game::Fault;
use store::migrate::Note;

const MAX_LINES: usize = 300;
/// A longer line is cut to this many letters.
const MAX_LETTERS: usize = 400;
/// How many lines of source are shown on each side of the line at fault.
const CONTEXT: usize = 2;
const FIX_IT: &str = "Nothing is lost. Fix it and save again.";

/// Something wrong, which stays on screen until it is fixed.
pub struct Problem {
    /// Whether the problem is a failed build. Such a problem ends as soon as a build succeeds.
    pub is_of_build: bool,
    heading: String,
    lines: Vec<(Color32, String)>,
    advice: String,
}

impl Problem {
    /// `printed` is the build's whole output. If it has any errors, only those are shown.
    pub fn of_build(printed: &str) -> Self {
        let errors = errors_in(printed);
        let color_of = |line: &str| match line.trim_start() {
            line if line.starts_with("error") => BAD,
            line if line.starts_with("-->") => COOL,
            line if line.starts_with('|') => ACCENT,
            _ => TEXT,
        };
        let shown = if errors.is_empty() { printed } else { &errors };
        let lines = shown.trim_end().lines().take(MAX_LINES);
        // The host adds a hint to the output for some common mistakes.
        let hint = printed.lines().find_map(|it| it.strip_prefix("hint: "));
        Self {
            is_of_build: true,
            heading: "The build failed".to_owned(),
            lines: lines.map(|it| (color_of(it), shortened(it))).collect(),
            advice: hint.map_or(FIX_IT.to_owned(), |it| format!("Hint: {it}")),
        }
    }

    /// For a library that has built, but that the host could not use.
    pub fn of_rejection(reason: &str) -> Self {
        Self {
            is_of_build: false,
            heading: "The new library was rejected".to_owned(),
            lines: plain(TEXT, reason).collect(),
            advice: FIX_IT.to_owned(),
        }
    }

    /// `text` is the fault as the terminal shows it, and `root` is the project's folder.
    pub fn of_fault(text: &str, fault: &Fault, root: &Path) -> Self {
        let mut lines: Vec<_> = plain(BAD, &fault.message).collect();
        if let Some(location) = &fault.location {
            lines.push((COOL, format!("  --> {location}")));
            lines.extend(excerpt(location, root).unwrap_or_default());
        }
        // A blank line comes before the backtrace.
        lines.push((DIM, String::new()));
        for frame in &fault.backtrace {
            lines.push((DIM, format!("in {} ({})", frame.function, frame.location)));
        }
        Self {
            is_of_build: false,
            // The terminal's message up to its first colon, without the backticks.
            heading: text.split(':').next().unwrap_or_default().replace('`', ""),
            lines,
            advice: "The state is as it was before. Save a fix to play on; F6 tries again, and F4 goes back a second.".to_owned(),
        }
    }

    /// For an asset that has been deleted, or for errors in a shader or a parsed file.
    pub fn of_asset(name: &str, errors: &str, root: &Path) -> Self {
        if !root.join("game/assets").join(name).exists() {
            return Self {
                is_of_build: false,
                heading: format!("{name} has been deleted"),
                lines: plain(
                    BAD,
                    "The game still uses it, and a shipped game would not have it.",
                )
                .collect(),
                advice: "Its last good version stays. Put it back, or stop using it.".to_owned(),
            };
        }
        let mut lines: Vec<_> = plain(BAD, errors).collect();
        if let Some(line_number) = line_number_in(errors) {
            let location = format!("game/assets/{name}:{line_number}");
            lines.push((COOL, format!("  --> {location}")));
            lines.extend(excerpt(&location, root).unwrap_or_default());
        }
        Self {
            is_of_build: false,
            heading: format!("{name} has an error"),
            lines,
            advice: "Its last good version stays. Fix it and save again.".to_owned(),
        }
    }

    /// For an edit whose migration loses values, or looks like a mistake. Each of the `risks` describes
    /// one such change to the state.
    pub fn of_risks(risks: &[Note]) -> Self {
        let mut lines = Vec::new();
        for risk in risks.iter().take(MAX_LINES) {
            let advice = risk.advice.as_deref().unwrap_or_default();
            lines.extend(plain(TEXT, &format!("`{}` {}", risk.path, risk.change)));
            lines.extend(plain(ACCENT, &format!("  --> {advice}")));
        }
        Self {
            is_of_build: false,
            heading: "Paused, since this edit would lose values".to_owned(),
            lines,
            advice: "Nothing is lost yet: save a fix to get them back. F6 accepts the loss."
                .to_owned(),
        }
    }

    /// Shows the problem on a card, at the top of the area `game`.
    pub fn show(&self, ctx: &Context, game: Rect) {
        let side_margins = 60.0;
        let width = (game.width() - side_margins).clamp(100.0, 860.0);
        // The card covers at most about three quarters of the game's height. Its lines scroll.
        let room_for_heading_and_advice = 100.0;
        let height = (game.height() * 0.75 - room_for_heading_and_advice).max(40.0);
        let area = Area::new("problem".into()).pivot(Align2::CENTER_TOP);
        let top = game.center_top() + egui::vec2(0.0, 16.0);
        area.fade_in(false).fixed_pos(top).show(ctx, |ui| {
            theme::card(BAD).inner_margin(14).show(ui, |ui| {
                ui.set_width(width);
                ui.heading(&self.heading);
                // The lines take the card's whole width, but only as much of `height` as they need.
                let scroll = ScrollArea::vertical().auto_shrink([false, true]);
                let scroll = scroll.max_height(height).min_scrolled_height(height);
                scroll.show(ui, |ui| {
                    ui.spacing_mut().item_spacing.y = 2.0;
                    ui.style_mut().wrap_mode = Some(TextWrapMode::Wrap);
                    for (color, line) in &self.lines {
                        ui.label(RichText::new(line).monospace().color(*color));
                    }
                });
                ui.weak(&self.advice);
            });
        });
    }
}

/// The lines of cargo's output that belong to errors.
fn errors_in(printed: &str) -> String {
    // Each of these begins a block of output. Only the blocks of errors are kept.
    let block_starts = [
        "error",
        "warning",
        "hint:",
        "For more information",
        "Some errors",
    ];
    let mut errors = Vec::new();
    let mut is_in_error = false;
    for line in printed.lines() {
        if block_starts.iter().any(|it| line.starts_with(it)) {
            let is_summary = line.starts_with("error: could not compile");
            is_in_error = line.starts_with("error") && !is_summary;
        }
        if is_in_error {
            errors.push(line);
        }
    }
    errors.join("\n")
}

fn shortened(line: &str) -> String {
    format!("{line:.MAX_LETTERS$}")
}

/// The first lines of a text, all in one colour, and each shortened if it is too long.
fn plain(color: Color32, text: &str) -> impl Iterator<Item = (Color32, String)> {
    text.lines()
        .take(MAX_LINES)
        .map(move |it| (color, shortened(it)))
}

/// The lines of source round a location, which is given as `file:line`. Only Rust files and assets
/// are quoted. Returns `None` for any other file, or if the file cannot be read.
fn excerpt(location: &str, root: &Path) -> Option<Vec<(Color32, String)>> {
    let (file, line) = location.rsplit_once(':')?;
    if !file.ends_with(".rs") && !file.starts_with("game/assets/") {
        return None;
    }
    let source = fs::read_to_string(root.join(file)).ok()?;
    let line: usize = line.parse().ok()?;
    let mut lines = Vec::new();
    for (text, number) in source.lines().zip(1..) {
        if number == line {
            lines.push((ACCENT, format!("> {number:>4} | {text:.MAX_LETTERS$}")));
        } else if line.abs_diff(number) <= CONTEXT {
            lines.push((TEXT, format!("  {number:>4} | {text:.MAX_LETTERS$}")));
        }
    }
    Some(lines)
}

/// Finds the line number in a parser's errors. Most parsers give it after the word "line", or at the
/// very start, as in `3:`.
fn line_number_in(errors: &str) -> Option<u32> {
    let mut after_the_word_line = errors.split("line ").skip(1);
    let number = after_the_word_line.find_map(leading_number);
    number.or_else(|| leading_number(errors))
}

fn leading_number(text: &str) -> Option<u32> {
    let digits: String = text.chars().take_while(char::is_ascii_digit).collect();
    digits.parse().ok()
}

#[cfg(test)]
mod tests {
    use super::line_number_in;

    #[test]
    fn the_line_number_is_found_past_other_uses_of_the_word() {
        assert_eq!(line_number_in("unexpected newline at line 7"), Some(7));
        assert_eq!(line_number_in("3: this line is too long"), Some(3));
        assert_eq!(line_number_in("the line is too long"), None);
    }
}
