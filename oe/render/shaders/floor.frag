// The lab's floor: dark tiles with a line at each body length, which fade into the wall.
#include "lighting.glsl"

uniform vec4 tiling;  // the middle of the light, a tile's side, and how far the floor can be seen
uniform vec3 tint;
in vec3 position;
out vec4 colour;

float lines(vec2 at) {
    vec2 blur = fwidth(at), near = 1.0 - smoothstep(0.004, 0.004 + 1.2 * max(blur.x, blur.y), abs(fract(at + 0.5) - 0.5));
    return max(near.x, near.y) * (1.0 - smoothstep(0.02, 0.2, max(blur.x, blur.y)));
}

void main() {
    vec2 at = position.xy / tiling.z, square = floor(at);
    float away = distance(position.xy, tiling.xy) / tiling.w;
    float checker = 1.0 + 0.14 * (mod(square.x + square.y, 2.0) - 0.5) * (1.0 - smoothstep(0.1, 0.5, fwidth(at.y)));
    vec3 albedo = mix(tint * checker * (1.0 + 0.7 * lines(at)), vec3(0.42, 0.27, 0.1), 0.45 * lines(at / 5.0) * lines(at));
    vec3 up = vec3(0.0, 0.0, 1.0), sun = sun_colour * 0.55 * towards_sun.z * mix(1.0, sunlight(position, up, 0.004), 0.9);
    colour = vec4(tone_map(albedo * (sun + 0.7 * ambient(up))), 1.0 - smoothstep(0.15, 1.0, away));
}
