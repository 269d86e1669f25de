//! The blend modes of layers. The formulas are those of the W3C's "Compositing and Blending", with
//! Aseprite's rounding, and its way of mixing colours that are not opaque.

use aseprite_loader::binary::blend_mode::BlendMode;
use kit::Color;
use kit::glam::{DVec3, dvec3};

/// A channel's highest value.
const FULL: i32 = 255;

/// How bright red, green and blue look.
const BRIGHTNESS: DVec3 = dvec3(0.3, 0.59, 0.11);

/// Lays one colour over another. `opacity` fades `over`. Alpha is straight, not premultiplied.
#[inline]
pub fn blend(mode: BlendMode, under: Color, over: Color, opacity: u8) -> Color {
    if over.a == 0 {
        return under;
    }
    let over = Color {
        a: times(over.a, opacity),
        ..over
    };
    let plain = cover(under, over);
    if mode == BlendMode::Normal || under.a == 0 {
        return plain;
    }
    let [r, g, b] = mix(mode, under, over);
    let mixed = cover(under, Color::rgba(r, g, b, over.a));
    // The more opaque `under` is, the further the result moves from `plain` towards `mixed`. The move
    // takes two steps, so that the result matches Aseprite's.
    let partly_mixed = between(plain, mixed, under.a);
    between(partly_mixed, mixed, times(under.a, over.a))
}

/// Multiplies two numbers for which 255 stands for 1.
pub fn times(a: u8, b: u8) -> u8 {
    scaled(a.into(), b.into()) as u8
}

/// `value * share / 255`, rounded. The value may be negative.
fn scaled(value: i32, share: i32) -> i32 {
    // This is the usual way to divide by 255 with shifts, which Aseprite uses too.
    let product = value * share + 128;
    (product + (product >> 8)) >> 8
}

/// Lays one colour over another, with the normal blend mode.
#[inline]
fn cover(under: Color, over: Color) -> Color {
    if under.a == 0 || over.a == u8::MAX {
        return over;
    }
    let alpha = over.a + (under.a - times(under.a, over.a));
    // Each channel moves from `under` towards `over`, by `over`'s share of the resulting alpha.
    let share = |difference: i32| difference * i32::from(over.a) / i32::from(alpha);
    let [r, g, b] = each_channel(under, over, |under, over| under + share(over - under));
    Color::rgba(r, g, b, alpha)
}

/// Goes `share / 255` of the way from one colour to another. Both must have the same alpha.
fn between(from: Color, to: Color, share: u8) -> Color {
    let [r, g, b] = each_channel(from, to, |from, to| from + scaled(to - from, share.into()));
    Color::rgba(r, g, b, from.a)
}

#[inline]
fn each_channel(a: Color, b: Color, formula: impl Fn(i32, i32) -> i32) -> [u8; 3] {
    let pairs = [(a.r, b.r), (a.g, b.g), (a.b, b.b)];
    pairs.map(|(a, b)| formula(a.into(), b.into()).clamp(0, FULL) as u8)
}

/// Mixes two colours by a mode's formula, as if both were opaque. Returns red, green and blue.
fn mix(mode: BlendMode, under: Color, over: Color) -> [u8; 3] {
    let fractions = |it: Color| DVec3::from([it.r, it.g, it.b].map(f64::from)) / 255.0;
    let below = fractions(under);
    let above = fractions(over);
    // These four modes take their hue and saturation from one colour, and their brightness from another.
    let (color, brightness_model) = match mode {
        BlendMode::Hue => (with_saturation_of(below, above), below),
        BlendMode::Saturation => (with_saturation_of(above, below), below),
        BlendMode::Color => (above, below),
        BlendMode::Luminosity => (below, above),
        _ => return each_channel(under, over, |under, over| mix_channel(mode, under, over)),
    };
    let mixed = with_brightness_of(brightness_model, color) * 255.0;
    mixed.to_array().map(|it| it as u8)
}

/// Mixes one channel by a mode's formula. The result may be outside 0 to 255, and the caller clamps it.
fn mix_channel(mode: BlendMode, under: i32, over: i32) -> i32 {
    match mode {
        BlendMode::Multiply => scaled(under, over),
        BlendMode::Screen => screen(under, over),
        // Overlay is hard light with the two colours swapped.
        BlendMode::Overlay => hard_light(over, under),
        BlendMode::Darken => under.min(over),
        BlendMode::Lighten => under.max(over),
        BlendMode::ColorDodge => divide(under, FULL - over),
        BlendMode::ColorBurn => FULL - divide(FULL - under, over),
        BlendMode::HardLight => hard_light(under, over),
        BlendMode::SoftLight => soft_light(under, over),
        BlendMode::Difference => (under - over).abs(),
        BlendMode::Exclusion => under + over - 2 * scaled(under, over),
        BlendMode::Addition => under + over,
        BlendMode::Subtract => under - over,
        BlendMode::Divide => divide(under, over),
        // Only an unknown mode gets here, since `blend` and `mix` deal with the rest.
        _ => over,
    }
}

fn screen(under: i32, over: i32) -> i32 {
    under + over - scaled(under, over)
}

/// Divides two numbers for which 255 stands for 1. The result is rounded, and is at most 255.
fn divide(value: i32, divisor: i32) -> i32 {
    if value == 0 {
        0
    } else if value >= divisor {
        FULL
    } else {
        (value * FULL + divisor / 2) / divisor
    }
}

fn hard_light(under: i32, over: i32) -> i32 {
    if 2 * over <= FULL {
        scaled(under, 2 * over)
    } else {
        screen(under, 2 * over - FULL)
    }
}

fn soft_light(under: i32, over: i32) -> i32 {
    let under = f64::from(under) / 255.0;
    // The strength runs from -1 where `over` is black to 1 where it is white.
    let strength = 2.0 * f64::from(over) / 255.0 - 1.0;
    // How far the channel moves at full strength. The three cases come from the W3C's formula.
    let range = if strength <= 0.0 {
        under * (1.0 - under)
    } else if under <= 0.25 {
        ((16.0 * under - 12.0) * under + 3.0) * under
    } else {
        under.sqrt() - under
    };
    ((under + strength * range) * 255.0).round() as i32
}

/// Gives `color` the saturation of `model`.
fn with_saturation_of(model: DVec3, color: DVec3) -> DVec3 {
    let saturation = |it: DVec3| it.max_element() - it.min_element();
    if saturation(color) == 0.0 {
        return DVec3::ZERO;
    }
    (color - color.min_element()) * saturation(model) / saturation(color)
}

/// Gives `color` the brightness of `model`. If that takes a channel out of range, the colour is moved
/// towards the grey of that brightness until it fits.
fn with_brightness_of(model: DVec3, color: DVec3) -> DVec3 {
    // A colour's brightness is the weighted sum of its channels.
    let brightness = |it: DVec3| it.dot(BRIGHTNESS);
    let mut color = color + (brightness(model) - brightness(color));
    let grey = brightness(color);
    let darkest = color.min_element();
    let brightest = color.max_element();
    if darkest < 0.0 {
        color = grey + (color - grey) * grey / (grey - darkest);
    }
    if brightest > 1.0 {
        color = grey + (color - grey) * (1.0 - grey) / (brightest - grey);
    }
    color
}
