//! Paints how one number of the state has changed over the frames that the timeline shows.

use egui::{Align2, FontId, Painter, Pos2, Rect, Stroke, pos2, vec2};
use store::history::Plot;

use super::scale::Scale;
use crate::dev::overlay::theme::{ACCENT, DIM};

/// The room that the curve leaves free for the title, at the top of the area.
const TITLE_HEIGHT: f32 = 16.0;

/// The width of the curve's line, and the radius of a dot.
const THICKNESS: f32 = 1.5;

/// The lowest and the highest of some numbers.
#[derive(Clone, Copy)]
struct Extremes {
    low: f64,
    high: f64,
}

/// Paints the curve, and a title that gives the number's value in the frame `now`.
pub fn paint(painter: &Painter, area: Rect, scale: Scale, plot: &Plot, now: u64) {
    let shown = scale.first_frame()..=scale.last_frame();
    let range = extremes_in(plot, shown);
    if let Some(range) = range {
        paint_curve(painter, area, scale, plot, range);
    }
    paint_title(painter, area, plot, now, range);
}

fn paint_curve(painter: &Painter, area: Rect, scale: Scale, plot: &Plot, range: Extremes) {
    let shown = scale.first_frame()..=scale.last_frame();
    // A column is a strip of the area that is one unit wide.
    let columns = area.width().max(1.0) as usize;
    let frame_count = shown.clone().count();
    let frames_per_column = (frame_count / columns).max(1);
    let paint_line = |mut points: Vec<Pos2>| {
        // A column gives the same point twice if its lowest and highest numbers are equal.
        points.dedup();
        // A line of only one point would not show, so a dot is painted instead.
        if let [point] = points[..] {
            painter.circle_filled(point, THICKNESS, ACCENT);
        } else {
            painter.line(points, Stroke::new(THICKNESS, ACCENT));
        }
    };

    let mut points = Vec::new();
    for frame in shown.step_by(frames_per_column) {
        // Where several frames share a column, their lowest and highest numbers are both drawn, so that
        // no spike is lost.
        let in_column = (frame..=scale.last_frame()).take(frames_per_column);
        match extremes_in(plot, in_column) {
            Some(Extremes { low, high }) => {
                let x = scale.x_of(frame);
                points.push(pos2(x, y_of(low, range, area)));
                points.push(pos2(x, y_of(high, range, area)));
            }
            // The curve has a gap where there is no number.
            None => {
                paint_line(points);
                points = Vec::new();
            }
        }
    }
    paint_line(points);
}

/// The y at which a number is plotted. `range` has the extremes of all the frames that are shown. If
/// those extremes are equal, the curve runs through the area's middle.
fn y_of(number: f64, range: Extremes, area: Rect) -> f32 {
    if range.low < range.high {
        let fraction = (number - range.low) / (range.high - range.low);
        let y_of_low = area.bottom();
        let y_of_high = area.top() + TITLE_HEIGHT;
        egui::lerp(y_of_low..=y_of_high, fraction as f32)
    } else {
        area.center().y
    }
}

fn paint_title(painter: &Painter, area: Rect, plot: &Plot, now: u64, range: Option<Extremes>) {
    let font = FontId::proportional(13.0);
    let write = |at, text, color| painter.text(at, Align2::LEFT_TOP, text, font.clone(), color);
    let value = match number_at(plot, now) {
        Some(number) => number.to_string(),
        None => "nothing".to_owned(),
    };
    let corner = area.left_top() + vec2(8.0, -2.0);
    let title_area = write(corner, format!("{} = {value}", plot.path), ACCENT);
    if let Some(Extremes { low, high }) = range {
        let beside = title_area.right_top() + vec2(14.0, 0.0);
        write(beside, format!("from {low} to {high}"), DIM);
    }
}

/// The extremes of the finite numbers in these frames, or `None` if no frame has a finite number.
fn extremes_in(plot: &Plot, frames: impl Iterator<Item = u64>) -> Option<Extremes> {
    let mut numbers = frames
        .filter_map(|frame| number_at(plot, frame))
        .filter(|number| number.is_finite());
    let mut low = numbers.next()?;
    let mut high = low;
    for number in numbers {
        low = low.min(number);
        high = high.max(number);
    }
    Some(Extremes { low, high })
}

fn number_at(plot: &Plot, frame: u64) -> Option<f64> {
    let index = frame.checked_sub(plot.first)?;
    plot.numbers.get(index as usize).copied().flatten()
}
