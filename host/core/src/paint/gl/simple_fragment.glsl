// A quicker `fragment.glsl`, for the batches that `built_in.rs` finds to be simple.

in vec2 in_texture;
flat in vec4 tint;
flat in vec4 bounds;

uniform sampler2D kindling_texture;

out vec4 color;

void main() {
    vec2 at = in_texture;
#ifdef NUDGE
    // This reads a little right of the pixel's centre and below it. See `NUDGE` in `paint/list.rs`.
    at += (dFdx(at) + dFdy(at)) * NUDGE;
#endif
#ifndef IS_ALIGNED
    // The point is kept inside the sprite's cell, so that no neighbouring sprite bleeds in.
    at = min(max(at, bounds.xy), bounds.zw);
#endif
    color = texture(kindling_texture, at) * tint;
}
