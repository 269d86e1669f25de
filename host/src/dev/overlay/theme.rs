//! The overlay's colours, text sizes and spacing.

use egui::{Color32, Context, Frame, Stroke, Style, TextStyle, Theme, Visuals};

pub const ACCENT: Color32 = Color32::from_rgb(0xff, 0xb3, 0x47);
pub const GOOD: Color32 = Color32::from_rgb(0x7e, 0xdc, 0x8f);
pub const BAD: Color32 = Color32::from_rgb(0xff, 0x6b, 0x6b);
/// A light blue for neutral things, such as a source location or an edit's mark on the timeline.
pub const COOL: Color32 = Color32::from_rgb(0x6c, 0xc4, 0xf5);
pub const TEXT: Color32 = Color32::from_rgb(0xe6, 0xe3, 0xee);
pub const DIM: Color32 = Color32::from_rgb(0x9b, 0x96, 0xab);
/// The dark background of fields, charts and cards.
pub const WELL: Color32 = Color32::from_rgb(0x10, 0x0f, 0x16);
const PANEL: Color32 = Color32::from_rgb(0x1c, 0x1a, 0x25);
/// The background of a button or a slider at rest.
const CONTROL: Color32 = Color32::from_rgb(0x35, 0x32, 0x45);
const SELECTION: Color32 = Color32::from_rgb(0x9a, 0x5a, 0x1e);

pub fn apply(ctx: &Context) {
    ctx.set_theme(Theme::Dark);
    ctx.options_mut(|it| it.zoom_with_keyboard = false);
    ctx.all_styles_mut(|style| {
        set_sizes(style);
        set_colors(&mut style.visuals);
        style.interaction.selectable_labels = false;
        style.animation_time = 0.0;
    });
}

fn set_sizes(style: &mut Style) {
    for (kind, font) in &mut style.text_styles {
        font.size = match kind {
            TextStyle::Heading => 18.0,
            TextStyle::Small => 12.0,
            TextStyle::Monospace => 13.0,
            _ => 14.0,
        };
    }
    style.spacing.item_spacing = egui::vec2(8.0, 5.0);
    style.spacing.button_padding = egui::vec2(7.0, 2.0);
    style.spacing.interact_size.y = 20.0;
    style.spacing.indent = 14.0;
}

fn set_colors(visuals: &mut Visuals) {
    visuals.panel_fill = PANEL;
    visuals.window_fill = PANEL;
    visuals.extreme_bg_color = WELL;
    visuals.weak_text_color = Some(DIM);
    visuals.slider_trailing_fill = true;
    visuals.selection.bg_fill = SELECTION;
    visuals.selection.stroke.color = Color32::WHITE;
    let widgets = &mut visuals.widgets;
    widgets.noninteractive.fg_stroke.color = TEXT;
    widgets.inactive.fg_stroke.color = TEXT;
    widgets.inactive.bg_fill = CONTROL;
    widgets.inactive.weak_bg_fill = CONTROL;
}

pub fn panel() -> Frame {
    Frame::NONE.fill(PANEL).inner_margin(10)
}

/// The background and border of a *card*: a box that floats over the game, to show a notice or a problem.
pub fn card(edge: Color32) -> Frame {
    Frame::NONE
        .fill(WELL.gamma_multiply(0.94))
        .stroke(Stroke::new(1.0, edge))
        .corner_radius(6)
        .inner_margin(egui::Margin::symmetric(10, 6))
}
