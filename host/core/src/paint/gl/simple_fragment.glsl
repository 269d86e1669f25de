// As `fragment.glsl`, for the batches that `aligned.rs` finds.

in vec2 in_texture;
flat in vec4 tint;

uniform sampler2D kindling_texture;

out vec4 color;

void main() {
    color = texture(kindling_texture, in_texture) * tint;
}
