// Colours every pixel. `author.glsl` and an author's shader may follow this text,
// so each name here has a prefix, to keep it from clashing with the author's names.
// The uniforms come from a batch's `Style`.

in vec2 kindling_uv;
in vec4 kindling_tint;
// In texels: `xy` is the cell's top left, and `zw` is its size.
flat in vec4 kindling_cell;
// `xy` is the centre of the cell's top left texel, and `zw` is that of its bottom right texel.
flat in vec4 kindling_bounds;

uniform sampler2D kindling_texture;
// The size of a texel, as a fraction of the texture's.
uniform vec2 kindling_texel_size;
// How far from a pixel's centre the texture is read, in pixels. See `NUDGE` in `paint/list.rs`.
uniform float kindling_nudge;
uniform float kindling_opacity;
uniform bool kindling_is_sharp;
uniform bool kindling_repeats;
uniform bool kindling_has_premultiplied_colors;

out vec4 kindling_color;

// From this pixel to the next on its right and the next below it, in texels.
vec2 kindling_across;
vec2 kindling_down;

// Reads only those texels of a mipmap that lie wholly inside the cell.
vec4 kindling_read_level(vec2 at, int level) {
    // The side of one of this level's texels, measured in the full-size texture's texels.
    float side = float(1 << level);
    // The centres of the first and the last of this level's texels that are wholly inside the cell.
    vec2 first = ceil((kindling_bounds.xy - 0.5) / side) + 0.5;
    vec2 last = floor((kindling_bounds.zw + 0.5) / side) - 0.5;
    vec2 size = vec2(textureSize(kindling_texture, 0) >> level);
    vec2 in_cell = min(max(at / side, first), last);
    return textureLod(kindling_texture, in_cell / size, float(level));
}

// Mixes the two levels whose texels are nearest to a pixel's size. Where a picture is shrunk more in one
// direction, it takes up to 8 reads, or taps, along that direction, so that the other stays sharp.
// `software/shrunk_reader.rs` takes the same steps, and explains their numbers.
vec4 kindling_read_shrunk(vec2 at) {
    vec2 longer = length(kindling_across) > length(kindling_down) ? kindling_across : kindling_down;
    float shorter_length = min(length(kindling_across), length(kindling_down));
    float ratio = length(longer) / max(shorter_length, 1.0);
    float taps = clamp(floor(ratio + 0.49), 1.0, 8.0);

    vec2 cell_size = kindling_bounds.zw - kindling_bounds.xy + 1.0;
    vec2 texture_size = vec2(textureSize(kindling_texture, 0));
    // Up to this level, at least one texel lies wholly inside the cell.
    float top_level = floor(log2(min(cell_size.x, cell_size.y) + 1.5)) - 1.0;
    float mipmap_count = floor(log2(min(texture_size.x, texture_size.y) + 0.5));
    top_level = min(top_level, mipmap_count);
    float texels_per_tap = length(longer) / taps;
    float level = max(min(log2(texels_per_tap), top_level), 0.0);

    vec4 sum = vec4(0.0);
    for (float tap = 0.5; tap < taps; tap += 1.0) {
        // The taps are spread evenly along `longer`, and are centred on `at`.
        vec2 point = at + longer * (tap / taps - 0.5);
        vec4 larger = kindling_read_level(point, int(floor(level)));
        vec4 smaller = kindling_read_level(point, int(ceil(level)));
        sum += mix(larger, smaller, fract(level));
    }
    return sum / taps;
}

// The cell's colour, premultiplied.
vec4 kindling_read(vec2 uv) {
    vec2 at = kindling_cell.xy + uv * kindling_cell.zw;
    if (kindling_is_sharp) {
        // Moves the point to its texel's centre, unless the seam between two texels runs through this
        // pixel. So texels are mixed only along their seams.
        vec2 seam = floor(at + 0.5);
        // How many texels one pixel spans.
        vec2 footprint = abs(kindling_across) + abs(kindling_down);
        vec2 pixels_past_seam = (at - seam) / clamp(footprint, 1e-6, 1.0);
        at = seam + clamp(pixels_past_seam, -0.5, 0.5);
    }
#ifdef KINDLING_HAS_MIPMAPS
    return kindling_read_shrunk(at);
#else
    // The point is kept inside the cell, so that no neighbouring sprite bleeds in.
    at = min(max(at, kindling_bounds.xy), kindling_bounds.zw);
    return textureLod(kindling_texture, at * kindling_texel_size, 0.0);
#endif
}

vec4 kindling_premultiplied(vec4 color) {
    return vec4(color.rgb * color.a, color.a);
}

#ifdef KINDLING_HAS_SHADER
// `author.glsl` defines this.
vec4 kindling_shaded(vec2 uv);
#endif

void main() {
    vec2 across = dFdx(kindling_uv);
    vec2 down = dFdy(kindling_uv);
    kindling_across = across * kindling_cell.zw;
    kindling_down = down * kindling_cell.zw;
    vec2 uv = kindling_uv + (across + down) * kindling_nudge;
    uv = kindling_repeats ? fract(uv) : uv;
#ifdef KINDLING_HAS_SHADER
    vec4 color = kindling_shaded(uv);
#else
    vec4 tint = kindling_has_premultiplied_colors ? kindling_tint : kindling_premultiplied(kindling_tint);
    vec4 color = kindling_read(uv) * tint;
#endif
    kindling_color = color * kindling_opacity;
}
