// As `fragment.glsl`, for the batches that `aligned.rs` finds.

in vec2 in_texture;
in vec4 tint;

uniform sampler2D kindling_texture;
uniform float kindling_opacity;

out vec4 color;

void main() {
    color = texture(kindling_texture, in_texture) * vec4(tint.rgb, 1.0) * (tint.a * kindling_opacity);
}
