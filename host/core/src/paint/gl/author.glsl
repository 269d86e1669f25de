// What an author's shader reads pictures with. This text is put after that of `fragment.glsl`.
//
// Textures have premultiplied alpha, and an author sees straight alpha. Light that was added to a
// transparent picture has a colour but an alpha of 0, which straight alpha cannot express. So such a
// pixel is lent some alpha as it is read, and the lent alpha is taken back from the shader's result.

// The author's shader defines this function.
vec4 shade(vec2 uv, vec4 tint);

// A summary of the pixels that the shader has read so far. `x` is the highest alpha among them,
// including any lent alpha. `y` is the highest share of a pixel's alpha that was real and not lent.
// Reads of the sprite's own cell are kept apart from those of other pictures, which are often only noise
// or a mask.
vec2 kindling_cell_reads = vec2(0.0);
vec2 kindling_other_reads = vec2(0.0);

// A lent alpha stays below 1. If a shader returns an alpha of 1, it must therefore have set that itself.
const float kindling_max_lent_alpha = 0.999;

// From premultiplied to straight alpha. It notes the pixel in `reads`.
vec4 kindling_straight(vec4 color, inout vec2 reads) {
    float brightest = max(color.r, max(color.g, color.b));
    // The alpha is raised to the brightest channel, so that dividing by it keeps the colour in range.
    float alpha = max(color.a, min(brightest, kindling_max_lent_alpha));
    // `straight.a` becomes the fraction of `alpha` that is real. The `max` avoids a division by zero.
    vec4 straight = color * (1.0 / max(alpha, 1e-9));
    // A clear pixel is uploaded with a trace of alpha, only so that it keeps its colour. For such a
    // pixel `shows` is 0, which hides the trace from the shader. For any other it is 1. The 1.5 allows
    // for rounding.
    float shows = step(1.5 * KINDLING_TRACE_OF_ALPHA, alpha);
    vec2 read = vec2(alpha, straight.a) * shows;
    reads = max(reads, read);
    return vec4(straight.rgb, read.x);
}

// Runs the author's shader, and takes the lent alpha back, unless the shader has returned a higher alpha
// than any that it read.
vec4 kindling_shaded(vec2 uv) {
    vec4 straight = clamp(shade(uv, kindling_tint), 0.0, 1.0);
    vec4 color = kindling_premultiplied(straight);
    // Other pictures count only if the shader has read nothing visible from its own cell.
    vec2 reads = kindling_cell_reads.x > 0.0 ? kindling_cell_reads : kindling_other_reads;
    float highest_alpha_read = reads.x;
    float real_share = reads.y;
    // The 0.0001 allows for rounding.
    bool has_alpha_of_its_own = color.a > highest_alpha_read + 0.0001;
    return vec4(color.rgb, has_alpha_of_its_own ? color.a : color.a * real_share);
}

// The function that an author calls to read the sprite's own cell.
vec4 texel(vec2 uv) {
    return kindling_straight(kindling_read(uv), kindling_cell_reads);
}

// GLSL's own functions for reading other pictures are wrapped, so that they give straight alpha too.
// Such a picture is read without mipmaps, so the `bias` arguments are ignored.
#define KINDLING_OTHER(color) kindling_straight(color, kindling_other_reads)

vec4 kindling_for_texture(sampler2D picture, vec2 uv) {
    return KINDLING_OTHER(texture(picture, uv));
}
vec4 kindling_for_texture(sampler2D picture, vec2 uv, float bias) {
    return kindling_for_texture(picture, uv);
}
vec4 kindling_for_textureOffset(sampler2D picture, vec2 uv, ivec2 offset) {
    return kindling_for_texture(picture, uv + vec2(offset) / vec2(textureSize(picture, 0)));
}
vec4 kindling_for_textureOffset(sampler2D picture, vec2 uv, ivec2 offset, float bias) {
    return kindling_for_textureOffset(picture, uv, offset);
}
vec4 kindling_for_textureProj(sampler2D picture, vec3 at) {
    return kindling_for_texture(picture, at.xy / at.z);
}
vec4 kindling_for_textureProj(sampler2D picture, vec3 at, float bias) {
    return kindling_for_texture(picture, at.xy / at.z);
}
vec4 kindling_for_textureProj(sampler2D picture, vec4 at) {
    return kindling_for_texture(picture, at.xy / at.w);
}
vec4 kindling_for_textureProj(sampler2D picture, vec4 at, float bias) {
    return kindling_for_texture(picture, at.xy / at.w);
}
vec4 kindling_for_textureProjOffset(sampler2D picture, vec3 at, ivec2 offset) {
    return kindling_for_textureOffset(picture, at.xy / at.z, offset);
}
vec4 kindling_for_textureProjOffset(sampler2D picture, vec3 at, ivec2 offset, float bias) {
    return kindling_for_textureOffset(picture, at.xy / at.z, offset);
}
vec4 kindling_for_textureProjOffset(sampler2D picture, vec4 at, ivec2 offset) {
    return kindling_for_textureOffset(picture, at.xy / at.w, offset);
}
vec4 kindling_for_textureProjOffset(sampler2D picture, vec4 at, ivec2 offset, float bias) {
    return kindling_for_textureOffset(picture, at.xy / at.w, offset);
}

// These four have an optional argument, which a macro cannot take. So they only rename the call to one
// of the overloaded functions above.
#define texture kindling_for_texture
#define textureOffset kindling_for_textureOffset
#define textureProj kindling_for_textureProj
#define textureProjOffset kindling_for_textureProjOffset

// A macro is not expanded inside itself, so each of these calls GLSL's function of the same name.
#define texelFetch(picture, at, level) KINDLING_OTHER(texelFetch(picture, at, level))
#define texelFetchOffset(picture, at, level, offset) KINDLING_OTHER(texelFetchOffset(picture, at, level, offset))
#define textureLod(picture, uv, level) KINDLING_OTHER(textureLod(picture, uv, level))
#define textureLodOffset(picture, uv, level, offset) KINDLING_OTHER(textureLodOffset(picture, uv, level, offset))
#define textureGrad(picture, uv, across, down) KINDLING_OTHER(textureGrad(picture, uv, across, down))
#define textureGradOffset(picture, uv, across, down, offset) KINDLING_OTHER(textureGradOffset(picture, uv, across, down, offset))
#define textureProjLod(picture, at, level) KINDLING_OTHER(textureProjLod(picture, at, level))
#define textureProjLodOffset(picture, at, level, offset) KINDLING_OTHER(textureProjLodOffset(picture, at, level, offset))
#define textureProjGrad(picture, at, across, down) KINDLING_OTHER(textureProjGrad(picture, at, across, down))
#define textureProjGradOffset(picture, at, across, down, offset) KINDLING_OTHER(textureProjGradOffset(picture, at, across, down, offset))
