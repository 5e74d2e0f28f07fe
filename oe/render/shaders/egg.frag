// Eggs, their shells and their nests.
#include "lighting.glsl"

in vec3 position, normal, rest;
in vec4 painted;  // red, green, blue, gloss
in vec2 accents;  // how speckled it is, and nothing
out vec4 colour;

// 1 in a speckle. Each cell of a grid has one, of a random size and place.
float speckle(vec3 at) {
    vec3 chance = fract(sin(floor(at) * mat3(12.9, 78.2, 37.7, 39.3, 11.1, 83.2, 73.1, 52.2, 9.2)) * 437.5);
    return smoothdrop(0.25, 0.34, distance(fract(at), 0.3 + 0.4 * chance) + 0.16 * chance.x);
}

void main() {
    vec3 n = normalize(gl_FrontFacing ? normal : -normal);
    vec3 own = mix(painted.rgb, vec3(0.36, 0.22, 0.13), accents.x * max(speckle(2.6 * rest), 0.6 * speckle(6.0 * rest)));
    own = gl_FrontFacing ? own : vec3(0.95, 0.92, 0.85);
    colour = vec4(tone_map(hazed(shade(linear(own), position, n, 0.9, painted.a), position)), 1.0);
}
