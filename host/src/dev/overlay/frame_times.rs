//! The overlay's chart of how long each recent frame spent in `update`, in `draw` and in the host.

use egui::{Color32, Rect, RichText, Sense, Ui, pos2, vec2};
use host_core::clock::STEP_DURATION;

use super::theme::{ACCENT, COOL, DIM, WELL};
use crate::dev::timings::{FRAMES, Timings};

const CHART_HEIGHT: f32 = 28.0;

/// The name and colour of each part of a frame, in the order that [`Timings`] gives them.
const PARTS: [(&str, Color32); 3] = [("update", ACCENT), ("draw", COOL), ("host", DIM)];

/// Shows the mean time of each part of a frame, with a chart below.
pub fn show(ui: &mut Ui, timings: &Timings) {
    ui.add_space(6.0);
    ui.horizontal(|ui| {
        for ((name, color), mean) in PARTS.into_iter().zip(timings.mean_milliseconds()) {
            let text = RichText::new(format!("{name} {mean:.2} ms"));
            ui.label(text.small().color(color));
        }
    });
    show_chart(ui, timings);
}

/// Draws a bar for each frame, with the frame's parts stacked. The chart's full height stands for the
/// time from one update to the next.
fn show_chart(ui: &mut Ui, timings: &Timings) {
    let size = vec2(ui.available_width(), CHART_HEIGHT);
    let (area, _) = ui.allocate_exact_size(size, Sense::hover());
    let painter = ui.painter_at(area);
    let bar_width = area.width() / FRAMES as f32;
    let corner_radius = 0;
    painter.rect_filled(area, corner_radius, WELL);
    for (index, frame) in timings.frames.iter().enumerate() {
        let mut bottom_left = pos2(area.left() + index as f32 * bar_width, area.bottom());
        for (time, (_, color)) in frame.parts().into_iter().zip(PARTS) {
            let height = time.div_duration_f32(STEP_DURATION) * area.height();
            let bar = Rect::from_two_pos(bottom_left, bottom_left + vec2(bar_width, -height));
            painter.rect_filled(bar, corner_radius, color.gamma_multiply(0.7));
            bottom_left.y -= height;
        }
    }
}
