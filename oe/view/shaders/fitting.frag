// Eyes, claws, horns and bones.
#include "lighting.glsl"
#include "glow.glsl"

in vec3 position, normal;
in vec4 painted;  // red, green, blue, gloss
in vec2 accents;
out vec4 colour;

void main() {
    vec3 n = normalize(normal), view = normalize(eye - position);
    vec3 light = shade(linear(painted.rgb), position, n, 0.9, painted.a);
    // A wet eye always holds a catchlight, even under its brow.
    float catchlight = smoothstep(0.975, 0.985, dot(n, normalize(view * 1.6 + towards_sun)));
    light += step(0.95, painted.a) * catchlight * 1.6;
    colour = vec4(glowing(develop(veiled(light, position)), accents.y, n, view), 1.0);
}
