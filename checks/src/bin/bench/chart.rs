//! The stages of a reload as stacked bars, in SVG.

use crate::reload::STAGES;

const COLORS: [&str; 6] = [
    "#8a8499", "#e8923a", "#4f9fd6", "#58b368", "#b06fd0", "#d6556b",
];
const LEFT: f64 = 230.0;
const WIDTH: f64 = 520.0;

pub fn stacked(bars: &[(String, [f64; 6])]) -> String {
    let longest = bars.iter().map(|it| it.1.iter().sum()).fold(0.0, f64::max);
    let text =
        |x: f64, y: f64, text: &str| format!(r#"<text x="{x:.0}" y="{}">{text}</text>"#, y + 13.0);
    let block = |x: f64, y: f64, width: f64, color| {
        format!(r#"<rect x="{x:.1}" y="{y}" width="{width:.1}" height="16" fill="{color}"/>"#)
    };
    let mut parts = vec![r#"<rect width="100%" height="100%" fill="white"/>"#.to_owned()];
    for ((name, color), x) in STAGES
        .into_iter()
        .zip(COLORS)
        .zip((0..).map(|it| LEFT + 98.0 * f64::from(it)))
    {
        parts.extend([block(x, 10.0, 12.0, color), text(x + 16.0, 10.0, name)]);
    }
    for ((name, stages), y) in bars.iter().zip((0..).map(|it| 42.0 + 24.0 * f64::from(it))) {
        let mut x = LEFT;
        for (ms, color) in stages.iter().zip(COLORS) {
            parts.push(block(x, y, ms / longest * WIDTH, color));
            x += ms / longest * WIDTH;
        }
        parts.extend([
            text(10.0, y, name),
            text(x + 6.0, y, &format!("{:.0} ms", stages.iter().sum::<f64>())),
        ]);
    }
    let size = format!(r#"width="830" height="{}""#, 46 + 24 * bars.len());
    format!(
        "<svg xmlns=\"http://www.w3.org/2000/svg\" {size} font-family=\"sans-serif\" font-size=\"13\">\n{}\n</svg>\n",
        parts.join("\n")
    )
}
