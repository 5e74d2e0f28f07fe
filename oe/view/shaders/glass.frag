// The skin in the skeleton view: clear where it faces the eye, and misty at its outline.
#include "glow.glsl"

uniform vec3 eye;
in vec3 position, normal;
in vec2 accents;
out vec4 colour;

void main() {
    float edge = 1.0 - abs(dot(normalize(normal), normalize(eye - position)));
    colour = vec4(mix(vec3(0.5, 0.72, 0.85), ACCENT, min(3.0 * accents.y, 1.0)), 0.05 + 0.5 * edge * edge * edge + 0.15 * accents.y);
}
