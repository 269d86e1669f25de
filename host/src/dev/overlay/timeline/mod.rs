//! The history as a bar to scrub, with a plot above it.

mod bar;
mod footer;
mod plot;
mod scale;

use std::ops::RangeInclusive;

use egui::{Rangef, Sense, Stroke, Ui, WidgetInfo, WidgetType, vec2};

pub use footer::USUAL_TRAIL;

use super::theme::{TEXT, WELL};
use super::view::View;
use crate::dev::control::Command;
use crate::dev::session::Status;
use bar::Bar;
use scale::{SECOND, Scale};

const BAR_HEIGHT: f32 = 32.0;
const PLOT_HEIGHT: f32 = 84.0;
const PADDING: f32 = 6.0;

/// How many frames the timeline shows until its user zooms.
const USUAL_SPAN: f64 = 20.0 * SECOND;

/// Scrolling by this many points zooms by a factor of e, which is about 2.7.
const SCROLL_PER_ZOOM: f32 = 150.0;

/// How the user has zoomed, scrolled and dragged the timeline.
pub struct TimelineBar {
    /// The most frames that are shown at once. If all of a long history were shown, the smallest drag
    /// would skip many frames.
    span: f64,
    /// The last frame that is shown.
    end: f64,
    /// The frame at which a drag with the right mouse button began. Such a drag chooses frames to loop.
    loop_from: Option<u64>,
}

impl Default for TimelineBar {
    fn default() -> Self {
        Self {
            span: USUAL_SPAN,
            end: 0.0,
            loop_from: None,
        }
    }
}

impl TimelineBar {
    pub fn show(&mut self, ui: &mut Ui, view: &View, commands: &mut Vec<Command>) {
        let Some(frames) = view.history.frames() else {
            ui.weak("There is no history.");
            return;
        };
        let status = view.status;
        let plot_height = if view.plot.is_some() {
            PLOT_HEIGHT
        } else {
            0.0
        };
        let size = vec2(ui.available_width(), plot_height + BAR_HEIGHT);
        let (area, response) = ui.allocate_exact_size(size, Sense::click_and_drag());
        let is_enabled = true;
        response.widget_info(|| WidgetInfo::labeled(WidgetType::Slider, is_enabled, "Timeline"));

        if response.hovered() {
            let scroll = ui.input(|it| it.smooth_scroll_delta.y);
            // Scrolling up zooms in, which shows fewer frames.
            let factor = f64::from(-scroll / SCROLL_PER_ZOOM).exp();
            self.span *= factor;
        }
        let across = area.x_range().shrink(PADDING);
        let scale = self.scroll_to(status.frame, &frames, across);

        // The loop to paint. A loop that the user is still dragging out replaces the game's loop here.
        let mut looping = status.looping;
        if let Some(pointer) = response.interact_pointer_pos() {
            let frame = scale.frame_at(pointer.x);
            if ui.input(|it| it.pointer.secondary_down()) {
                looping = Some(self.drag_loop_to(frame));
            } else if let Some(from) = self.loop_from {
                // The right button has just been released.
                self.loop_from = None;
                commands.push(loop_between(from, frame));
            } else if !is_paused_at(status, frame) {
                commands.push(Command::Seek(frame));
            }
        } else {
            self.loop_from = None;
        }

        let painter = ui.painter_at(area);
        let corner_radius = 4;
        painter.rect_filled(area, corner_radius, WELL);
        let (plot_area, bar_area) = area.split_top_bottom_at_y(area.top() + plot_height);
        let bar = Bar {
            painter: &painter,
            area: bar_area,
            scale,
        };
        bar.paint(status, view.history, looping);
        if let Some(plot) = view.plot {
            let plot_area = plot_area.shrink2(vec2(0.0, PADDING));
            plot::paint(&painter, plot_area, scale, plot, status.frame);
        }
        let playhead = scale.x_of(status.frame);
        painter.vline(playhead, area.y_range(), Stroke::new(2.0, TEXT));

        ui.horizontal(|ui| footer::show(ui, view, *frames.end(), commands));
    }

    /// Chooses which of the history's frames to show. The bar scrolls only to keep the frame `now` in
    /// sight. `across` is the range of x on the screen that the frames are spread over.
    fn scroll_to(&mut self, now: u64, history: &RangeInclusive<u64>, across: Rangef) -> Scale {
        let now = now as f64;
        let first = *history.start() as f64;
        let last = *history.end() as f64;
        let longest = (last - first).max(USUAL_SPAN);
        self.span = self.span.clamp(SECOND, longest);
        // A history that is shorter than the span is stretched to fill the bar.
        let shown_span = self.span.min(last - first);
        // `now` is kept a margin away from both ends, so dragging it to either end scrolls the bar.
        let margin = shown_span / 100.0;
        let earliest_end = now + margin;
        let latest_end = now + shown_span - margin;
        self.end = self.end.clamp(earliest_end, latest_end);
        // The bar never scrolls past either end of the history.
        self.end = self.end.clamp(first + shown_span, last);
        Scale {
            first: self.end - shown_span,
            last: self.end,
            across,
        }
    }

    /// Begins or continues a drag with the right button. Returns its ends, the earlier first.
    fn drag_loop_to(&mut self, frame: u64) -> [u64; 2] {
        let from = *self.loop_from.get_or_insert(frame);
        [from.min(frame), from.max(frame)]
    }
}

/// The command for a finished drag with the right button. A drag sets a loop between its two frames,
/// and a click with no drag ends any loop.
fn loop_between(from: u64, to: u64) -> Command {
    if from == to {
        Command::Loop(None)
    } else {
        Command::Loop(Some(from.min(to)..from.max(to)))
    }
}

fn is_paused_at(status: &Status, frame: u64) -> bool {
    status.paused && status.frame == frame
}
