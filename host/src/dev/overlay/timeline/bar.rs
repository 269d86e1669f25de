//! Paints the timeline's bar: its shaded stretches, its ticks with their times, and the history's marks.

use egui::{Align2, Color32, FontId, Painter, Rect, Stroke, pos2, vec2};
use store::history::{History, Mark};

use super::scale::{SECOND, Scale};
use crate::dev::overlay::theme::{ACCENT, BAD, COOL, DIM, GOOD};
use crate::dev::session::Status;

/// Each kind of mark, with its name in the legend and its colour.
pub const MARKS: [(Mark, &str, Color32); 3] = [
    (Mark::Reload, "reload", GOOD),
    (Mark::Edit, "edit", COOL),
    (Mark::Fault, "fault", BAD),
];
const MARK_RADIUS: f32 = 4.0;

/// The possible gaps between two ticks, in seconds. The bar uses the shortest gap that has room for a
/// label. If none has, ticks are an hour apart.
const TICK_SECONDS: [u64; 10] = [1, 2, 5, 10, 30, 60, 120, 300, 600, 1800];
const SECONDS_PER_HOUR: u64 = 3600;
const TICK_LABEL_WIDTH: f32 = 56.0;
const TICK_HEIGHT: f32 = 6.0;

/// Where to paint the bar.
pub struct Bar<'a> {
    pub painter: &'a Painter,
    pub area: Rect,
    pub scale: Scale,
}

impl Bar<'_> {
    /// `looping` has the frames at the two ends of a loop: either the loop that is playing, or the one
    /// that the user is selecting with a drag.
    pub fn paint(&self, status: &Status, history: &History, looping: Option<[u64; 2]>) {
        let now = status.frame;
        // Shade the frames up to now.
        self.shade(self.scale.first_frame(), now, DIM.gamma_multiply(0.22));
        // Shade the coming frames that the trail shows as ghosts in the game's picture.
        let is_trail_shown = status.ghosts > 0;
        if is_trail_shown {
            let trail_frames = (status.trail * SECOND) as u64;
            let trail_end = now + trail_frames;
            let shown_end = trail_end.min(self.scale.last_frame());
            self.shade(now, shown_end, ACCENT.gamma_multiply(0.18));
        }
        if let Some([from, to]) = looping {
            self.shade(from, to, COOL.gamma_multiply(0.3));
        }
        self.paint_ticks();
        for (kind, _, color) in MARKS {
            self.paint_marks(history, kind, color);
        }
    }

    fn shade(&self, from: u64, to: u64, color: Color32) {
        let across = self.scale.x_of(from)..=self.scale.x_of(to);
        let band = Rect::from_x_y_ranges(across, self.area.y_range());
        let corner_radius = 0;
        self.painter.rect_filled(band, corner_radius, color);
    }

    fn paint_ticks(&self) {
        let interval = self.frames_between_ticks();
        let first_tick = self.scale.first_frame().next_multiple_of(interval);
        for frame in (first_tick..=self.scale.last_frame()).step_by(interval as usize) {
            let foot = pos2(self.scale.x_of(frame), self.area.bottom());
            let top = foot.y - TICK_HEIGHT;
            self.painter
                .vline(foot.x, top..=foot.y, Stroke::new(1.0, DIM));

            let seconds = frame / SECOND as u64;
            let time = format!("{}:{:02}", seconds / 60, seconds % 60);
            let corner = foot + vec2(4.0, -1.0);
            let font = FontId::proportional(11.0);
            self.painter
                .text(corner, Align2::LEFT_BOTTOM, time, font, DIM);
        }
    }

    fn frames_between_ticks(&self) -> u64 {
        let first = self.scale.first_frame();
        for seconds in TICK_SECONDS {
            let frames = seconds * SECOND as u64;
            let width = self.scale.x_of(first + frames) - self.scale.x_of(first);
            if width > TICK_LABEL_WIDTH {
                return frames;
            }
        }
        SECONDS_PER_HOUR * SECOND as u64
    }

    fn paint_marks(&self, history: &History, kind: Mark, color: Color32) {
        let shown = self.scale.first_frame()..=self.scale.last_frame();
        let mut columns = Vec::new();
        for (frame, mark) in history.marks() {
            if mark == kind && shown.contains(&frame) {
                columns.push(self.scale.x_of(frame).round());
            }
        }
        // Marks that fall in the same column are painted once.
        columns.dedup();
        let y = self.area.top() + 2.0 * MARK_RADIUS;
        for x in columns {
            self.painter.circle_filled(pos2(x, y), MARK_RADIUS, color);
        }
    }
}
