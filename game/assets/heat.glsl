// Makes the air shimmer above the flame, and dims the corners. Change a number, and save.

// `scene.rs` sets these in each frame.
uniform float time;
uniform vec2 screen; // The picture's size, in pixels.
uniform vec2 flame;  // Where the flame is in it.

// Gives one pixel its colour. `uv` runs from (0, 0) at the top left to (1, 1).
vec4 shade(vec2 uv, vec4 tint) {
    vec2 pixel = uv * screen;

    // 1 in a tall oval above the flame, falling to 0 round it.
    vec2 away = (pixel - flame + vec2(0.0, 32.0)) / vec2(12.0, 20.0);
    float heat = smoothstep(0.0, 0.7, 1.0 - length(away));
    pixel.x += 1.3 * heat * sin(pixel.y * 0.7 + time * 9.0);

    vec4 color = texel(pixel / screen);
    color.rgb *= 1.0 - 0.45 * smoothstep(0.4, 0.8, distance(uv, vec2(0.5)));
    return color * tint;
}
