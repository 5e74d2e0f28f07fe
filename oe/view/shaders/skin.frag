// Countershading and a pattern, worked out from the rest pose so that they stay put on a moving body.
#include "lighting.glsl"
#include "glow.glsl"

uniform vec3 back, belly, marks;
uniform float scales;
uniform float repeats;  // a metre

in vec3 position, normal, rest;
in vec4 painted;  // paleness, openness, metres along the skeleton, distance from a seam
in vec2 accents;
out vec4 colour;

vec3 scatter(vec3 cell) {
    cell = fract(cell * vec3(0.1372, 0.1091, 0.0893) + 0.31);
    cell += dot(cell, cell.yzx + 27.17);
    return fract((cell.xxy + cell.yzz) * cell.zyx);
}

float ripple(vec3 p) {
    p += 0.6 * sin(p.yzx * 1.7 + 1.3);
    return dot(sin(p), cos(p.zxy * 1.13 + 0.7)) / 1.5;
}

// The distances to the two nearest of a jittered lattice of points, and a random number for the nearest.
vec3 cells(vec3 p) {
    vec3 corner = floor(p), found = vec3(9.0, 9.0, 0.0);
    for (int k = 0; k < 8; k++) {
        vec3 cell = corner + vec3(k & 1, (k >> 1) & 1, k >> 2), chance = scatter(cell);
        float away = length(cell + (chance - 0.5) * 0.62 - p);
        found = away < found.x ? vec3(away, found.x, chance.x) : vec3(found.x, min(found.y, away), found.z);
    }
    return found;
}

float marking(vec3 p, float wobble, float pale) {
    const mat3 ASKEW = mat3(0.8, 0.36, -0.48, -0.6, 0.48, -0.64, 0.0, 0.8, 0.6);  // hides the lattice
#if defined(STRIPES)
    float band = sin(6.2832 * (painted.z * repeats + 0.17 * wobble + 0.07 * ripple(p * 4.7)));
    return band - 0.12 - 1.15 * smoothstep(-0.75, 0.45, pale) + 0.22 * ripple(p * 1.3 + 4.0);
#elif defined(SPOTS)
    vec3 found = cells(ASKEW * p * 1.25 + 0.05 * wobble);
    return 3.0 * (0.33 + 0.14 * found.z - found.x - 0.4 * smoothstep(-0.35, 0.5, pale));
#elif defined(PATCHES)
    vec3 found = cells(ASKEW * p * 0.85 + 0.06 * wobble);
    return 3.0 * (found.y - found.x - 0.1 - 0.7 * smoothstep(-0.25, 0.6, pale));
#else
    return -1.0;
#endif
}

void main() {
    vec3 n = normalize(normal), p = vec3(abs(rest.x), rest.yz) * repeats;
    float wobble = ripple(p * 2.1), pale = painted.x + 0.05 * wobble;
    vec3 coat = back * (0.96 + 0.05 * scales * wobble + 0.2 * min(pale + 0.35, 0.3));
    float ink = marking(p, wobble, pale), blur = 0.1 + fwidth(ink);
    coat = mix(coat, belly, smoothstep(0.12, 0.55, pale));
    coat = mix(coat, marks, 0.92 * smoothstep(-blur, blur, ink));
    float gloss = 0.3;
#if QUALITY > 0
    // A fine grain, like small scales, that fades before it can shimmer.
    vec3 grain = cells(rest * repeats * 11.0);
    float visible = 1.4 * scales * (1.0 - smoothstep(0.25, 0.7, length(fwidth(rest)) * repeats * 11.0));
    coat *= 1.0 + visible * (0.09 * smoothstep(0.0, 0.25, grain.y - grain.x) + 0.05 * grain.z - 0.075);
    gloss += 0.12 * visible * (grain.z - 0.3);
#endif
    float seam = abs(accents.x) * (1.0 - smoothstep(0.015, 0.045 + fwidth(painted.w), abs(painted.w)));
    coat = mix(coat, vec3(0.55, 0.17, 0.19), max(-accents.x, 0.0) * step(painted.w, 0.0));
    coat = mix(coat, vec3(0.16, 0.06, 0.05), 0.92 * seam);
    vec3 lit = develop(veiled(shade(linear(coat), position, n, painted.y, gloss), position));
    colour = vec4(glowing(lit, accents.y, n, normalize(eye - position)), 1.0);
}
