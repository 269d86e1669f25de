//! The history as a bar to scrub, with a plot above it.

use std::ops::RangeInclusive;

use egui::{
    Align2, Color32, FontId, Painter, Rangef, Rect, RichText, Sense, Stroke, Ui, WidgetInfo,
    WidgetType, pos2, vec2,
};
use kit::STEPS_PER_SECOND;
use store::history::{Mark, Plot};

use super::theme::{ACCENT, BAD, COOL, DIM, GOOD, TEXT, WELL};
use super::{View, widgets};
use crate::dev::control::Command;

/// The seconds of a trail in a window, until a command says otherwise.
pub const USUAL_TRAIL: f64 = 2.0;

const SECOND: f64 = STEPS_PER_SECOND as f64;
const MARKS: [(Mark, &str, Color32); 3] = [
    (Mark::Reload, "reload", GOOD),
    (Mark::Edit, "edit", COOL),
    (Mark::Fault, "fault", BAD),
];

/// What the user has done with it.
pub struct TimelineBar {
    /// How many frames it shows at most. Ten minutes across the window would be too coarse to drag.
    span: f64,
    /// The last frame that it shows.
    end: f64,
    /// Where a drag with the right button began.
    loop_from: Option<u64>,
}

impl Default for TimelineBar {
    fn default() -> Self {
        Self {
            span: 20.0 * SECOND,
            end: 0.0,
            loop_from: None,
        }
    }
}

/// From frames to points across, and back.
#[derive(Clone, Copy)]
struct Scale {
    frames: [f64; 2],
    across: Rangef,
}

impl Scale {
    fn x(self, frame: u64) -> f32 {
        let [first, last] = self.frames;
        let along = (frame as f64 - first) / (last - first).max(1.0);
        egui::lerp(self.across, along as f32)
    }

    fn frame(self, x: f32) -> u64 {
        let along = ((x - self.across.min) / self.across.span()).clamp(0.0, 1.0);
        egui::lerp(self.frames[0]..=self.frames[1], f64::from(along)).round() as u64
    }
}

impl TimelineBar {
    pub fn show(&mut self, ui: &mut Ui, view: &View, commands: &mut Vec<Command>) {
        let Some(frames) = view.history.frames() else {
            return drop(ui.weak("There is no history."));
        };
        let (status, plot_height) = (view.status, view.plot.map_or(0.0, |_| 84.0));
        let size = vec2(ui.available_width(), plot_height + 32.0);
        let (area, response) = ui.allocate_exact_size(size, Sense::click_and_drag());
        response.widget_info(|| WidgetInfo::labeled(WidgetType::Slider, true, "Timeline"));
        if response.hovered() {
            self.span *= f64::from(-ui.input(|it| it.smooth_scroll_delta.y) / 150.0).exp();
        }
        let scale = Scale {
            frames: self.shown(&frames, status.frame),
            across: area.x_range().shrink(6.0),
        };
        let pointed = response.interact_pointer_pos().map(|it| scale.frame(it.x));

        let mut stretch = status.looping;
        match pointed {
            Some(frame) if ui.input(|it| it.pointer.secondary_down()) => {
                let from = *self.loop_from.get_or_insert(frame);
                stretch = Some([from.min(frame), from.max(frame)]);
            }
            Some(frame) => match self.loop_from.take() {
                Some(from) => commands.push(Command::Loop(
                    (from != frame).then(|| from.min(frame)..from.max(frame)),
                )),
                None if frame != status.frame || !status.paused => {
                    commands.push(Command::Seek(frame))
                }
                None => {}
            },
            None => self.loop_from = None,
        }

        let painter = ui.painter_at(area);
        let (above, bar) = area.split_top_bottom_at_y(area.top() + plot_height);
        painter.rect_filled(area, 4, WELL);
        paint_bar(&painter, bar, scale, view, stretch);
        if let Some(plot) = view.plot {
            let above = above.shrink2(vec2(0.0, 6.0));
            paint_plot(&painter, above, scale, plot, status.frame);
        }
        let now = scale.x(status.frame);
        painter.vline(now, area.y_range(), Stroke::new(2.0, TEXT));
        ui.horizontal(|ui| footer(ui, view, &frames, commands));
    }

    /// The first and last frames to show. They hold still unless `frame` leaves them.
    fn shown(&mut self, frames: &RangeInclusive<u64>, frame: u64) -> [f64; 2] {
        let (first, last, frame) = (*frames.start() as f64, *frames.end() as f64, frame as f64);
        let longest = (last - first).max(Self::default().span);
        self.span = self.span.clamp(SECOND, longest);
        let span = self.span.min(last - first);
        // The margin makes a drag to either end scroll.
        let margin = span / 100.0;
        let end = self.end.clamp(frame + margin, frame + span - margin);
        self.end = end.clamp(first + span, last);
        [self.end - span, self.end]
    }
}

fn paint_bar(painter: &Painter, bar: Rect, scale: Scale, view: &View, stretch: Option<[u64; 2]>) {
    let band = |from, to| Rect::from_x_y_ranges(scale.x(from)..=scale.x(to), bar.y_range());
    let ([first, last], status) = (scale.frames.map(|it| it as u64), view.status);
    painter.rect_filled(band(first, status.frame), 0, DIM.gamma_multiply(0.22));
    if status.ghosts > 0 {
        let end = last.min(status.frame + (status.trail * SECOND) as u64);
        painter.rect_filled(band(status.frame, end), 0, ACCENT.gamma_multiply(0.18));
    }
    if let Some([from, to]) = stretch {
        painter.rect_filled(band(from, to), 0, COOL.gamma_multiply(0.3));
    }
    let intervals = [1, 2, 5, 10, 30, 60, 120, 300, 600, 1800].map(|it| it * SECOND as u64);
    let has_room = |frames: &u64| scale.x(first + frames) - scale.x(first) > 56.0;
    let interval = intervals.into_iter().find(has_room);
    let interval = interval.unwrap_or(3600 * SECOND as u64);
    for frame in (first.next_multiple_of(interval)..=last).step_by(interval as usize) {
        let (at, seconds) = (pos2(scale.x(frame), bar.bottom()), frame / SECOND as u64);
        painter.vline(at.x, at.y - 6.0..=at.y, Stroke::new(1.0, DIM));
        let time = format!("{}:{:02}", seconds / 60, seconds % 60);
        let font = FontId::proportional(11.0);
        painter.text(at + vec2(4.0, -1.0), Align2::LEFT_BOTTOM, time, font, DIM);
    }
    for (kind, _, color) in MARKS {
        let is_shown = |it: &(u64, Mark)| it.1 == kind && (first..=last).contains(&it.0);
        let marks = view.history.marks().filter(is_shown);
        let mut xs: Vec<_> = marks.map(|it| scale.x(it.0).round()).collect();
        xs.dedup();
        for x in xs {
            painter.circle_filled(pos2(x, bar.top() + 8.0), 4.0, color);
        }
    }
}

fn paint_plot(painter: &Painter, area: Rect, scale: Scale, plot: &Plot, now: u64) {
    let at = |frame: u64| *plot.numbers.get(frame.checked_sub(plot.first)? as usize)?;
    let finite = |frame| at(frame).filter(|it| it.is_finite());
    let frames = scale.frames[0] as u64..=scale.frames[1] as u64;
    let extremes = |numbers: &mut dyn Iterator<Item = f64>| {
        numbers.fold(None, |found: Option<[f64; 2]>, it| {
            Some(found.map_or([it, it], |[low, high]| [low.min(it), high.max(it)]))
        })
    };
    let [low, high] = extremes(&mut frames.clone().filter_map(finite)).unwrap_or_default();
    let heights = area.bottom()..=area.top() + 16.0;
    let y = |number: f64| match low < high {
        true => egui::lerp(heights.clone(), ((number - low) / (high - low)) as f32),
        false => area.center().y,
    };
    // Where several frames share a column, their extremes stand for them, so no spike is lost.
    let together = (frames.clone().count() / area.width().max(1.0) as usize).max(1);
    let columns = frames.step_by(together).map(|frame| {
        let ends = extremes(&mut (frame..frame + together as u64).filter_map(finite))?;
        Some(ends.map(|it| pos2(scale.x(frame), y(it))))
    });
    for run in columns.collect::<Vec<_>>().split(Option::is_none) {
        let mut points: Vec<_> = run.iter().flatten().flatten().copied().collect();
        points.dedup();
        painter.line(points, Stroke::new(1.5, ACCENT));
    }
    let value = at(now).map_or("nothing".to_owned(), |it| it.to_string());
    let font = FontId::proportional(13.0);
    let write = |at, text, color| painter.text(at, Align2::LEFT_TOP, text, font.clone(), color);
    let corner = area.left_top() + vec2(8.0, -2.0);
    let title = write(corner, format!("{} = {value}", plot.path), ACCENT);
    let beside = title.right_top() + vec2(14.0, 0.0);
    write(beside, format!("from {low} to {high}"), DIM);
}

fn footer(ui: &mut Ui, view: &View, frames: &RangeInclusive<u64>, commands: &mut Vec<Command>) {
    let status = view.status;
    let mut has_trail = status.trail > 0.0;
    let trail = ui.checkbox(&mut has_trail, "Trail");
    let about = "While paused in the past, show what comes next";
    if trail.on_hover_text(about).changed() {
        commands.push(Command::Trail(if has_trail { USUAL_TRAIL } else { 0.0 }));
    }
    let mut offer = |name: &str, is_offered: bool, command: Command| {
        if is_offered && ui.button(name).clicked() {
            commands.push(command);
        }
    };
    let (future, is_looping) = (status.frame..*frames.end(), status.looping.is_some());
    let can_loop = !future.is_empty() && !is_looping;
    offer("Loop from here", can_loop, Command::Loop(Some(future)));
    offer("End loop", is_looping, Command::Loop(None));
    offer("Hide plot", view.plot.is_some(), Command::Plot(None));
    ui.label(format!("frame {} of {}", status.frame, frames.end()));
    widgets::at_the_right(ui, |ui| {
        for (_, name, color) in MARKS.into_iter().rev() {
            ui.label(RichText::new(name).small().color(color));
        }
        let hint = RichText::new("drag to rewind, right-drag to loop, scroll to zoom");
        ui.add(egui::Label::new(hint.small().weak()).truncate());
    });
}
