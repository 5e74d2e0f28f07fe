// The skin in the skeleton view, or outside a bubble: clear where it faces the eye, and misty at its outline.
#include "glow.glsl"

uniform vec3 eye;
uniform float all_glass;
in vec3 position, normal;
in vec2 accents;
out vec4 colour;

void main() {
    if (all_glass < 0.5 && accents.y >= FADED) discard;
    float edge = 1.0 - abs(dot(normalize(normal), normalize(eye - position))), lit = max(accents.y, 0.0);
    colour = vec4(mix(vec3(0.5, 0.72, 0.85), ACCENT, min(3.0 * lit, 1.0)), 0.06 + 0.5 * edge * edge * edge + 0.15 * lit);
}
