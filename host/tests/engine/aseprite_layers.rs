//! How an Aseprite file's layers are flattened: blend modes, groups, palettes and tilemaps.

use host_core::assets::{Decode, Sheet};

use crate::aseprite::refusal;
use crate::support::aseprite_file::*;
use crate::support::messages::assert_says;
use crate::support::pictures::*;

const NORMAL: u16 = 0;
const MULTIPLY: u16 = 1;

/// The pixels of all the frames, row by row.
fn pixels_of(file: Vec<u8>) -> Vec<[u8; 4]> {
    let sheet = Sheet::decode(file.into()).unwrap();
    sheet.pixels.pixels().map(|it| it.0).collect()
}

fn opaque([r, g, b]: [u8; 3]) -> [u8; 4] {
    [r, g, b, 255]
}

fn plain_layer(depth: u16) -> Vec<u8> {
    layer(SHOWN, LayerKind::Plain, depth)
}

/// The results were worked out from the formulas in the W3C's "Compositing and Blending".
#[test]
fn each_blend_mode_follows_its_formula() {
    let in_order_of_their_numbers = [
        [230, 90, 90],   // Normal
        [36, 39, 71],    // Multiply
        [234, 161, 219], // Screen
        [72, 78, 184],   // Overlay
        [40, 90, 90],    // Darken
        [230, 110, 200], // Lighten
        [255, 170, 255], // Color dodge
        [17, 0, 99],     // Color burn
        [213, 78, 141],  // Hard light
        [89, 92, 187],   // Soft light
        [190, 20, 110],  // Difference
        [198, 122, 149], // Exclusion
        [211, 51, 51],   // Hue
        [47, 109, 187],  // Saturation
        [197, 57, 57],   // Color
        [73, 143, 233],  // Luminosity
        [255, 200, 255], // Addition
        [0, 20, 110],    // Subtract
        [44, 255, 255],  // Divide
    ];
    for (mode, expected) in (0..).zip(in_order_of_their_numbers) {
        let chunks = [
            plain_layer(0),
            with_look(plain_layer(0), mode, 255),
            cel(0, 0, [40, 110, 200], 255),
            cel(1, 0, [230, 90, 90], 255),
        ];
        let found = pixels_of(file(1, 1, &[frame(100, &chunks)]))[0];
        let is_near = found
            .iter()
            .zip(opaque(expected))
            .all(|(a, b)| a.abs_diff(b) <= 1);
        assert!(is_near, "mode {mode} gives {found:?}");
    }
}

/// Blue, and over it a group with this look, whose two layers are red and then green.
fn group_over_blue(mode: u16, opacity: u8) -> Vec<u8> {
    let chunks = [
        plain_layer(0),
        with_look(layer(SHOWN, LayerKind::Group, 0), mode, opacity),
        plain_layer(1),
        plain_layer(1),
        cel(0, 0, BLUE, 255),
        cel(2, 0, RED, 255),
        cel(3, 0, GREEN, 255),
    ];
    file(1, 1, &[frame(100, &chunks)])
}

#[test]
fn a_group_is_flattened_before_it_is_faded_or_blended() {
    let composed = |mode, opacity| pixels_of(with_composed_groups(group_over_blue(mode, opacity)));
    assert_eq!(composed(NORMAL, 128), [opaque([0, 128, 127])]);
    assert_eq!(composed(MULTIPLY, 255), [opaque(BLACK)]);
}

/// Files from before groups had an opacity hold 0 there.
#[test]
fn a_groups_opacity_counts_only_if_the_file_says_so() {
    assert_eq!(pixels_of(group_over_blue(NORMAL, 0)), [opaque(GREEN)]);
}

#[test]
fn a_change_to_the_palette_holds_from_its_frame_on() {
    let pair = || indexed_cel(&[1, 2]);
    let frames = [
        frame(
            100,
            &[palette(0, &[BLACK, RED, WHITE]), plain_layer(0), pair()],
        ),
        frame(100, &[palette(1, &[GREEN]), pair()]),
        frame(100, &[pair()]),
    ];
    let expected = [RED, WHITE, GREEN, WHITE, GREEN, WHITE].map(opaque);
    assert_eq!(pixels_of(indexed(file(2, 1, &frames))), expected);
}

/// The tile has red and green above blue and white.
fn with_one_tile(tilemap: Vec<u8>) -> Vec<u8> {
    let empty = [[0; 4]; 4];
    let tile = [RED, GREEN, BLUE, WHITE].map(opaque);
    let chunks = [
        tileset(2, 2, &[empty, tile].concat()),
        layer(SHOWN, LayerKind::Tilemap, 0),
        tilemap,
    ];
    file(2, 2, &[frame(100, &chunks)])
}

#[test]
fn a_tile_is_flipped_as_its_place_says() {
    for (flips, expected) in [
        (0, [RED, GREEN, BLUE, WHITE]),
        (FLIP_X, [GREEN, RED, WHITE, BLUE]),
        (FLIP_Y, [BLUE, WHITE, RED, GREEN]),
        (FLIP_DIAGONAL, [RED, BLUE, GREEN, WHITE]),
        (FLIP_DIAGONAL | FLIP_X, [BLUE, RED, WHITE, GREEN]),
    ] {
        let pixels = pixels_of(with_one_tile(tilemap(1, 1, &[1 | flips])));
        assert_eq!(pixels, expected.map(opaque), "{flips:x}");
    }
}

#[test]
fn a_place_with_no_tile_is_clear() {
    for place in [0, u32::MAX] {
        assert_eq!(
            pixels_of(with_one_tile(tilemap(1, 1, &[place]))),
            [[0; 4]; 4]
        );
    }
}

#[test]
fn a_tilemap_that_would_fill_the_memory_is_refused() {
    assert_says(
        refusal(with_one_tile(tilemap(5000, 5000, &[]))),
        "over the limit of 256 MiB",
    );
}

#[test]
fn a_tileset_that_would_fill_the_memory_is_refused() {
    let bytes = file(9, 9, &[frame(100, &[tileset(u32::MAX, u16::MAX, &[])])]);
    assert_says(refusal(bytes), "over the limit of 256 MiB");
}

#[test]
fn a_tilemap_that_holds_more_than_it_claims_is_refused() {
    assert_says(
        refusal(with_one_tile(tilemap(1, 1, &[1; 99]))),
        "do not decode",
    );
}
