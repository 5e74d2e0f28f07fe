#include "lighting.glsl"

uniform sampler2D p3d_TextureModulate;  // panda3d-gltf puts the base colour here.
in vec3 position, normal;
in vec4 tint;
in vec2 uv;
out vec4 colour;

void main() {
    vec4 albedo = tint * texture(p3d_TextureModulate, uv);
    if (albedo.a < 0.3) discard;
    vec3 n = normalize(normal) * (gl_FrontFacing ? 1.0 : -1.0);
    colour = vec4(tone_map(hazed(shade(albedo.rgb, position, n, 0.9, 0.1), position)), 1.0);
}
