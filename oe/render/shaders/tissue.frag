// What lies under the skin, as on an anatomy plate: fine fibres, a little mottling, and an inked edge.
#include "lighting.glsl"
#include "glow.glsl"

uniform float repeats;  // of the mottling, a metre

in vec3 position, normal, rest;
in vec4 painted;  // red, green, blue, gloss
in vec2 accents;  // a count of the fibres across it, and the glow
out vec4 colour;

void main() {
    vec3 n = normalize(normal), view = normalize(eye - position), p = rest * repeats;
    float mottle = dot(sin(p + 1.3 * sin(p.yzx * 1.7)), cos(p.zxy * 1.31));
    float fibre = cos(6.2832 * accents.x + 0.5 * mottle) + 0.6 * cos(2.3 * accents.x);
    float clear = (1.0 - smoothstep(0.25, 0.6, fwidth(accents.x))) * step(1e-6, fwidth(accents.x));
    vec3 tissue = painted.rgb * (1.0 + 0.085 * fibre * clear + 0.018 * mottle);
    tissue *= mix(0.5, 1.0, smoothstep(0.08, 0.42, abs(dot(n, view))));
    vec3 light = shade(linear(tissue), position, n, 0.95, painted.a) + 0.2 * linear(tissue);
    colour = vec4(glowing(tone_map(light), accents.y, n, view), 1.0);
}
