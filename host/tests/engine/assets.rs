//! Pictures and text, as real tools save them.

use host_core::assets::{Decode, Sheet};
use image::DynamicImage;
use shared::prelude::*;

use crate::support::asset;
use crate::support::in_process::InProcess;
use crate::support::messages::assert_says;
use crate::support::pictures::*;

#[test]
fn every_kind_of_picture_decodes_whatever_follows_its_end() {
    for (name, left, right) in [
        ("paletted.png", RED, BLUE),
        ("interlaced.png", RED, BLUE),
        ("16-bit.png", RED, BLUE),
        ("grey.png", [40; 3], [200; 3]),
        ("baseline.jpg", RED, BLUE),
        ("progressive.jpg", RED, BLUE),
        ("two-frames.gif", RED, BLUE),
        ("plain.bmp", RED, BLUE),
    ] {
        let mut file = asset(name);
        // A phone's photo may have a whole video there.
        file.extend(b"\xff\xd8\xff\xda more");
        let sheet = Sheet::decode(file.into()).unwrap();
        let picture = DynamicImage::from(sheet.first_frame()).into_rgb8();
        assert_pixels(&picture, &[(0, 0, left), (7, 3, right)]);
    }
}

#[test]
fn a_picture_that_is_too_wide_is_refused() {
    let file = png(8193, 1, |_, _| RED);
    let error = Sheet::decode(file.into()).err().unwrap();
    assert_says(error, "the limit is 8192");
}

#[test]
fn a_format_that_cannot_be_drawn_is_named() {
    let file = b"RIFF\0\0\0\0WEBPVP8 ".to_vec();
    let error = Sheet::decode(file.into()).err().unwrap();
    assert_says(error, "it is WEBP, which cannot be drawn. Export it as PNG");
}

#[test]
fn a_level_reads_the_same_however_it_was_saved() {
    for text in [
        " a\n\nb ",
        " a\n\nb \n",
        " a\r\n\r\nb \r\n",
        " a\r\rb \r",
        "\u{feff} a\n\nb \n\n  \n",
    ] {
        assert_eq!(String::decode(text.as_bytes().into()).unwrap(), " a\n\nb ");
    }
}

#[test]
fn text_in_utf_16_is_refused_with_advice() {
    let error = String::decode(b"\xff\xfea\0"[..].into()).unwrap_err();
    assert_says(error, "save it as UTF-8");
}

#[test]
#[cfg(unix)]
fn folders_are_listed_by_the_path_that_is_watched_and_not_by_their_canonical_one() {
    let parent = tempfile::tempdir().unwrap();
    std::fs::create_dir_all(parent.path().join("real/art")).unwrap();
    let root = parent.path().join("link");
    std::os::unix::fs::symlink("real", &root).unwrap();
    let folders = host::asset_folder::list(&root).folders;
    assert_eq!(folders, [root.clone(), root.join("art")]);
}

#[test]
fn a_picture_with_a_clear_colour_can_be_drawn_as_an_animation() {
    let mut sdl = InProcess::open(&[("ship.gif", asset("two-frames.gif"))]);
    let ship = Sprite {
        origin: Vec2::ZERO,
        ..Sprite::new("ship.gif#ff0000", Vec2::ZERO)
    };
    sdl.draw(|canvas| {
        canvas.clear(Color::GREEN);
        canvas.animated_sprite(ship, "", 0.0);
    });
    assert_pixels(&sdl.screenshot(), &[(0, 0, GREEN), (7, 3, BLUE)]);
    let mut seconds = [f32::NAN; 2];
    sdl.draw(|canvas| {
        let assets = canvas.assets();
        seconds = ["ship.gif", ship.image].map(|name| assets.animation_seconds(name, ""));
    });
    assert!(seconds[0] > 0.0);
    assert_eq!(seconds[0], seconds[1]);
}
