//! Aseprite files and GIFs, as pictures and as animations.

use checks::*;
use host_core::assets::{Decode, Sheet};
use shared::prelude::*;

use super::*;

fn words(numbers: &[u16]) -> Vec<u8> {
    numbers.iter().flat_map(|it| it.to_le_bytes()).collect()
}

/// Chunks and frames begin with their size and their kind.
fn sized(kind: u16, parts: &[&[u8]]) -> Vec<u8> {
    let body = parts.concat();
    [
        &(body.len() as u32 + 6).to_le_bytes()[..],
        &words(&[kind]),
        &body,
    ]
    .concat()
}

fn layer(flags: u16, kind: u16, depth: u16) -> Vec<u8> {
    sized(
        0x2004,
        &[
            &words(&[flags, kind, depth, 0, 0, 0, 255, 0, 1]),
            b"L",
            &[0; 4],
        ],
    )
}

/// One pixel, at `x`.
fn cel(layer: u16, x: u16, [r, g, b]: [u8; 3], opacity: u8) -> Vec<u8> {
    sized(
        0x2005,
        &[
            &words(&[layer, x, 0]),
            &[opacity],
            &[0; 9],
            &words(&[1, 1]),
            &[r, g, b, 255],
        ],
    )
}

/// Each has a name, a first and a last frame, a direction and a number of repeats.
fn tags(tags: &[(&str, u16, u16, u8, u16)]) -> Vec<u8> {
    let tag = |&(name, first, last, direction, repeats): &(&str, u16, u16, u8, u16)| {
        [
            &words(&[first, last])[..],
            &[direction],
            &words(&[repeats, 0, 0, 0, 0, 0, name.len() as u16]),
            name.as_bytes(),
        ]
        .concat()
    };
    sized(
        0x2018,
        &[
            &words(&[tags.len() as u16, 0, 0, 0, 0]),
            &tags.iter().flat_map(tag).collect::<Vec<_>>(),
        ],
    )
}

/// Each frame has its milliseconds and its chunks.
fn file(width: u16, height: u16, frames: &[(u16, Vec<Vec<u8>>)]) -> Vec<u8> {
    let frame = |(time, chunks): &(u16, Vec<Vec<u8>>)| {
        sized(
            0xf1fa,
            &[
                &words(&[chunks.len() as u16, *time, 0, 0, 0]),
                &chunks.concat(),
            ],
        )
    };
    let mut header = words(&[frames.len() as u16, width, height, 32, 1]);
    header.resize(122, 0);
    sized(
        0xa5e0,
        &[&header, &frames.iter().flat_map(frame).collect::<Vec<_>>()],
    )
}

/// Red for 0.1 s, green for 0.2 s, and then `last` for 0.1 s.
fn hero(last: [u8; 3]) -> Vec<u8> {
    let all = tags(&[
        ("run", 0, 2, 0, 0),
        ("back", 1, 2, 1, 0),
        ("sway", 0, 2, 2, 0),
        ("fall", 0, 1, 0, 1),
        ("nod", 0, 1, 3, 2),
    ]);
    let first = vec![layer(1, 0, 0), all, cel(0, 0, RED, 255)];
    file(
        2,
        1,
        &[
            (100, first),
            (200, vec![cel(0, 0, GREEN, 255)]),
            (100, vec![cel(0, 0, last, 255)]),
        ],
    )
}

#[test]
fn a_tag_plays_with_its_durations_direction_and_repeats() {
    let mut sdl = InProcess::open(&[
        ("hero.aseprite", hero(BLUE)),
        ("two.gif", fixture_file("assets/two-frames.gif")),
    ]);
    // One letter for each tenth of a second.
    for (name, tag, expected, seconds) in [
        ("hero.aseprite", "run", "rggbrggbrg", 0.4),
        ("hero.aseprite", "", "rggbrggbrg", 0.4),
        ("hero.aseprite", "back", "bggbggbggb", 0.3),
        ("hero.aseprite", "sway", "rggbggrggb", 0.6),
        ("hero.aseprite", "fall", "rggggggggg", 0.3),
        ("hero.aseprite", "nod", "ggrggggggg", 0.5),
        ("hero.aseprite", "misspelt", "rrrrrrrrrr", 0.0),
        ("two.gif", "", "rggrggrggr", 0.3),
    ] {
        sdl.draw(|canvas| {
            assert!(
                (canvas.assets().animation_seconds(name, tag) - seconds).abs() < 1e-5,
                "{tag}"
            );
            for tenth in (0..10).map(|it| it as f32) {
                let sprite = Sprite {
                    origin: Vec2::ZERO,
                    ..Sprite::new(name, vec2(10.0 * tenth, 0.0))
                };
                canvas.animated_sprite(sprite, tag, tenth / 10.0 + 0.05);
            }
        });
        let picture = sdl.screenshot();
        let letter = |it: u32| {
            ['r', 'g', 'b'][picture[(10 * it, 0)]
                .0
                .iter()
                .position(|it| *it == 255)
                .unwrap()]
        };
        assert_eq!((0..10).map(letter).collect::<String>(), expected, "{tag}");
    }
}

#[test]
fn a_frame_looks_as_its_export_would() {
    let (hidden_group, shown_group, reference) = (layer(0, 1, 0), layer(1, 1, 0), layer(65, 0, 0));
    let layers = [
        layer(0, 0, 0),
        hidden_group,
        layer(1, 0, 1),
        shown_group,
        layer(1, 0, 1),
        reference,
        layer(1, 0, 0),
    ];
    let cels = [
        cel(0, 0, RED, 255),
        cel(2, 1, RED, 255),
        cel(4, 2, GREEN, 255),
        cel(5, 3, RED, 255),
        cel(6, 4, BLUE, 128),
    ];
    let sheet = Sheet::decode(file(5, 1, &[(100, [&layers[..], &cels].concat())]).into()).unwrap();
    let expected = [[0; 4], [0; 4], [0, 255, 0, 255], [0; 4], [0, 0, 255, 128]];
    assert_eq!(*sheet.pixels, *expected.as_flattened());
}

#[test]
fn a_file_that_is_past_a_limit_or_cannot_be_drawn_says_why() {
    let empty = |count| vec![(100, Vec::new()); count];
    let huge_cel = sized(
        0x2005,
        &[&[0; 7], &words(&[2]), &[0; 7], &words(&[u16::MAX; 2]), b"x"],
    );
    for (bytes, reason) in [
        (
            file(60_000, 9, &empty(1)),
            "the limit is 8192 pixels a side",
        ),
        (file(4096, 4096, &empty(5)), "do not fit in the limit"),
        (
            file(9, 9, &[(100, vec![layer(1, 0, 0), huge_cel])]),
            "over the limit of 256 MiB",
        ),
        (
            file(
                1,
                1,
                &[vec![(100, vec![layer(1, 0, 0); 60_000])], empty(60_000)].concat(),
            ),
            "its layers times its frames",
        ),
        (
            file(9, 9, &[(100, vec![layer(1, 2, 0)])]),
            "its layer `L` is a tilemap",
        ),
        (hero(BLUE)[..200].to_vec(), "cut short"),
    ] {
        assert_says(Sheet::decode(bytes.into()).err().unwrap(), reason);
    }
}

#[test]
fn saving_in_aseprite_changes_the_running_game() {
    let project = Project::fixture();
    project.write("game/assets/hero.aseprite", hero(BLUE));
    let draw = r#"let hero = |x| Sprite { origin: Vec2::ZERO, ..Sprite::new("hero.aseprite", vec2(x, 0.0)) };
        canvas.clear(Color::BLACK);
        assert_eq!(canvas.assets().image_size("hero.aseprite"), vec2(2.0, 1.0));
        canvas.sprite(hero(0.0));
        canvas.animated_sprite(hero(10.0), "run", 0.35);
        canvas.animated_sprite(hero(20.0), "rnu", 0.35);"#;
    project.add(LIB, "draw", draw);
    let mut host = project.start(&[]);
    assert_pixels(
        &host.screenshot(),
        &[(0, 0, RED), (2, 0, BLACK), (10, 0, BLUE)],
    );
    let missing = r#"it has no tag `rnu`; its tags are ["back", "#;
    assert_says(
        host.wait_for("asset-failed")["reason"].as_str().unwrap(),
        missing,
    );
    project.install("game/assets/hero.aseprite", &hero(WHITE));
    host.wait_for("asset");
    assert_pixels(&host.screenshot(), &[(10, 0, WHITE)]);
    host.wait_for("asset-failed");
}
